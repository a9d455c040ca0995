//! The sweeps inside the binary.

use super::Sweep;
use crate::device::BUILT_IN_DEVICES;
use std::path::{Path, PathBuf};
use throng_datasets::TextFile;
use throng_layers::Problem;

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
    "plans",
    "navigation",
    "lod",
    "traffic",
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

/// Writes every built-in file into `folder`, and returns their paths.
pub fn write_editable_copies(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    let names: Vec<_> = BUILT_IN_SWEEPS.iter().map(|name| format!("sweeps/{name}.toml")).collect();
    let sweeps = names.iter().map(String::as_str).zip(TEXTS.iter().copied());
    let files: Vec<_> = sweeps.chain([("devices.toml", BUILT_IN_DEVICES)]).collect();
    throng_datasets::init(folder, &files)
}
