//! Files that a program holds in memory, as a game's assets and a web page's uploads are.

use crate::built_in;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

thread_local!(static MOUNTED: RefCell<Option<Mount>> = const { RefCell::new(None) });

/// Files by their paths. While they are mounted, every reader looks here before it looks on disk.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(BTreeMap<String, Arc<[u8]>>);

struct Mount {
    files: MemoryFiles,
    opened: BTreeSet<String>,
}

/// Puts back the mount that was there before, even after a panic.
struct Unmount(Option<Mount>);

impl Drop for Unmount {
    fn drop(&mut self) {
        MOUNTED.set(self.0.take());
    }
}

impl MemoryFiles {
    /// Copies of the files that `throng init` writes.
    pub fn of_built_ins() -> Self {
        let mut files = Self::default();
        built_in::FILES.iter().for_each(|(path, text)| files.insert(path, text.as_bytes()));
        files
    }

    /// Adds a file, or replaces the one with this path.
    pub fn insert(&mut self, path: &str, bytes: &[u8]) {
        self.0.insert(normalised(path), bytes.into());
    }

    /// The contents of a file.
    pub fn get(&self, path: &str) -> Option<&[u8]> {
        self.0.get(&normalised(path)).map(|bytes| &**bytes)
    }

    /// Runs `job` with these files visible to this thread. Also returns the paths that it opened.
    pub fn mount<T>(&self, job: impl FnOnce() -> T) -> (T, BTreeSet<String>) {
        let mount = Mount { files: self.clone(), opened: BTreeSet::new() };
        let _unmount = Unmount(MOUNTED.replace(Some(mount)));
        (job(), MOUNTED.take().map(|mount| mount.opened).unwrap_or_default())
    }
}

/// The mounted file with this path. One given with no folder stands for its name in any folder,
/// since a browser's file picker drops folders.
pub(crate) fn find(path: &Path) -> Option<Arc<[u8]>> {
    MOUNTED.with_borrow_mut(|mount| {
        let Mount { files, opened } = mount.as_mut()?;
        let path = normalised(&path.to_string_lossy());
        let names = [path.as_str(), path.rsplit('/').next()?];
        let (name, bytes) = names.into_iter().find_map(|name| files.0.get_key_value(name))?;
        opened.insert(name.clone());
        Some(Arc::clone(bytes))
    })
}

/// `a\.\b/../c` is `a/c`.
fn normalised(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{LoadOptions, load};

    #[test]
    fn a_scenario_finds_its_files_in_memory_and_only_while_they_are_mounted() {
        let scenario = "format = 1\nmap.file = '../maps/hall.wkt'\n[[group]]\npositions = [[1, 1]]";
        for map in ["maps\\hall.wkt", "hall.wkt"] {
            let mut files = MemoryFiles::of_built_ins();
            files.insert("./levels/hall.toml", scenario.as_bytes());
            files.insert(map, b"POLYGON ((0 0, 5 0, 5 4, 0 4, 0 0))");
            let open = || load("levels/hall.toml", &LoadOptions::default());
            let (loaded, opened) = files.mount(open);
            assert_eq!(loaded.unwrap().map.walkable_area().round(), 20.0);
            assert_eq!(opened, ["levels/hall.toml".to_owned(), normalised(map)].into());
            assert_eq!(open().unwrap_err().message, "no such file");
        }
    }
}
