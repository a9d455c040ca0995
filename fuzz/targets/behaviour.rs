//! Behaviour files with their policies, as `throng check` reads them.

#![no_main]

use std::sync::LazyLock;
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A file on disk may name others. Those that name a path outside its folder are left out.
    let text = String::from_utf8_lossy(bytes).to_lowercase();
    if text.contains("file")
        || text.contains("include")
        || text.contains("behavio") && text.contains("group")
    {
        return;
    }
    let path = FOLDER.path().join("fuzz.toml");
    std::fs::write(&path, bytes).unwrap();
    let _ = throng_datasets::check(&path);
});
