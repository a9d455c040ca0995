//! Writing editable copies of the built-in files.

use crate::built_in::FILES;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use throng_layers::{Origin, Problem};

/// Writes the built-in scenarios and behaviours under `folder`, with `more` as names and texts,
/// and returns their paths.
///
/// It never overwrites: if one of the paths holds anything else, nothing is written.
pub fn init(folder: &Path, more: &[(&str, &str)]) -> Result<Vec<PathBuf>, Problem> {
    let refuse = |path: &Path, cause: String| {
        Problem::new(cause).at(&Origin::new(path.to_string_lossy(), 0))
    };
    let files: Vec<_> =
        FILES.iter().chain(more).map(|&(name, text)| (folder.join(name), text)).collect();
    let (there, missing): (Vec<_>, Vec<_>) =
        files.iter().partition(|(path, _)| path.symlink_metadata().is_ok());
    if let Some((path, _)) = there.into_iter().find(|(path, text)| !holds(path, text)) {
        let cause = "this file exists and differs, so nothing was written; name another folder";
        return Err(refuse(path, cause.to_owned()));
    }
    for (path, text) in missing {
        create(path, text).map_err(|error| refuse(path, format!("cannot write it: {error}")))?;
    }
    Ok(files.into_iter().map(|(path, _)| path).collect())
}

fn holds(path: &Path, text: &str) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() == text.len() as u64)
        && fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes())
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes()).inspect_err(|_| {
        // Half a file would make the next attempt refuse. The first error is the one to report.
        let _ = fs::remove_file(path);
    })
}
