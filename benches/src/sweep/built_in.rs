//! The sweeps inside the binary.

use super::Sweep;
use crate::device::BUILT_IN_DEVICES;
use std::io::Write;
use std::path::{Path, PathBuf};
use throng_datasets::TextFile;
use throng_layers::{Origin, Problem};

macro_rules! sweeps {
    ($($name:literal),*) => {
        /// The names of the built-in sweeps. The first is the default.
        pub const BUILT_IN_SWEEPS: &[&str] = &[$($name),*];
        const TEXTS: &[&str] = &[$(include_str!(concat!("../../data/sweeps/", $name, ".toml"))),*];
    };
}
sweeps!(
    "quick",
    "selectors",
    "goals",
    "navigation",
    "lod",
    "worst-frame",
    "threads",
    "stack",
    "mobile",
    "reference",
    "full"
);

impl Sweep {
    /// The built-in sweep or the sweep file that `source` names.
    pub fn find(source: &str) -> Result<Self, Problem> {
        match BUILT_IN_SWEEPS.iter().position(|name| name.eq_ignore_ascii_case(source)) {
            Some(index) => {
                Self::read(&TextFile::new(format!("{}.toml", BUILT_IN_SWEEPS[index]), TEXTS[index]))
            }
            None if source.contains(['.', '/', '\\']) || Path::new(source).is_file() => {
                Self::read(&TextFile::read(source)?)
            }
            None => Err(Problem::unknown("sweep", source, BUILT_IN_SWEEPS.iter().copied())),
        }
    }
}

/// Writes the built-in sweeps and devices into `folder` along with whatever `others` writes, and
/// returns the paths of all. If one of ours is there already, nothing is written.
pub fn write_editable_copies(
    folder: &Path,
    others: impl FnOnce(&Path) -> Result<Vec<PathBuf>, Problem>,
) -> Result<Vec<PathBuf>, Problem> {
    let sweeps = BUILT_IN_SWEEPS.iter().map(|name| folder.join(format!("sweeps/{name}.toml")));
    let files: Vec<(PathBuf, &str)> = sweeps
        .zip(TEXTS.iter().copied())
        .chain([(folder.join("devices.toml"), BUILT_IN_DEVICES)])
        .collect();
    let at = |path: &Path, cause| Problem::new(cause).at(&Origin::new(path.to_string_lossy(), 0));
    if let Some((path, _)) = files.iter().find(|(path, _)| path.exists()) {
        return Err(at(path, "already exists, so nothing was written; name a new folder".into()));
    }
    let mut written = others(folder)?;
    for (path, text) in files {
        std::fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| std::fs::File::create_new(&path)?.write_all(text.as_bytes()))
            .map_err(|error| at(&path, format!("cannot be written: {error}")))?;
        written.push(path);
    }
    Ok(written)
}
