//! Results files, and the comparison and report made from whatever reads.

#![no_main]

use std::sync::LazyLock;
use tempfile::TempDir;
use throng_reports::results::Results;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(results) = Results::parse(bytes) else { return };
    let _ = throng_reports::compare(&results, &results, 0.05).map(|change| change.to_string());
    let _ = throng_reports::write_report(&results, FOLDER.path());
});
