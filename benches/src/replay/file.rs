//! The page's file: it holds an earlier replay or the whole new one, and never replaces another file.

use atomic_write_file::AtomicWriteFile;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use throng_layers::{Origin, Problem};
use throng_reports::replay::OPENING;

pub(super) struct PageFile {
    /// As the user gave it.
    named: PathBuf,
}

impl PageFile {
    pub(super) fn claim(path: &Path) -> Result<Self, Problem> {
        let file = Self { named: path.to_owned() };
        file.draft().map_err(|error| file.unwritten(&error))?;
        Ok(file)
    }

    pub(super) fn write(&self, html: &str) -> Result<(), Problem> {
        let write = || {
            let mut draft = self.draft()?;
            draft.write_all(html.as_bytes())?;
            draft.commit()
        };
        write().map_err(|error| self.unwritten(&error))
    }

    /// A new file that will take the page's place, behind any link.
    fn draft(&self) -> io::Result<AtomicWriteFile> {
        let path = self.named.canonicalize().or_else(|_| std::path::absolute(&self.named))?;
        if path.exists() && !is_replaceable(&path)? {
            return Err(io::Error::other("it exists and is not a replay; choose another name"));
        }
        AtomicWriteFile::open(path)
    }

    fn unwritten(&self, error: &io::Error) -> Problem {
        let origin = Origin::new(self.named.to_string_lossy(), 0);
        Problem::new(format!("cannot write the replay: {error}")).at(&origin)
    }
}

fn is_replaceable(path: &Path) -> io::Result<bool> {
    if !path.is_file() {
        return Ok(false);
    }
    let mut start = Vec::new();
    File::open(path)?.take(OPENING.len() as u64).read_to_end(&mut start)?;
    Ok(start.is_empty() || start == OPENING.as_bytes())
}
