//! Lists of a fixed length in files.

use serde::de::{Deserialize, Deserializer, Error};

/// Reads a list of exactly `N` items. TOML's own reader would drop any beyond those without a word.
pub fn exact_list<'de, D: Deserializer<'de>, T: Deserialize<'de>, const N: usize>(
    deserializer: D,
) -> Result<[T; N], D::Error> {
    Vec::deserialize(deserializer)?.try_into().map_err(|list: Vec<T>| {
        D::Error::custom(format!("expected a list of {N} numbers, and this has {}", list.len()))
    })
}
