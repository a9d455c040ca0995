//! How many agents a scenario file asks for, which is known long before its map is.

use super::Reader;
use crate::{LoadOptions, TextFile, built_in};

/// The crowd that [`load`](crate::load) will give, without making the map. `None` for anything but
/// a sound scenario file, built in or named `.toml`.
pub fn written_crowd(source: &str, options: &LoadOptions) -> Option<usize> {
    let is_toml = || source.to_ascii_lowercase().ends_with(".toml");
    let on_disk = || is_toml().then(|| TextFile::read(source).ok()).flatten();
    let file = built_in::scenario(source).or_else(on_disk)?;
    let reader = Reader { file: &file, options, has_lines: true };
    Some(reader.counts(&reader.table().ok()?.group).ok()?.iter().sum())
}
