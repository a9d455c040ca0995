//! In a real browser a report makes no request and no error, and no label is cut off or overlaps,
//! with one combination or hundreds. `browser/report.test.js` holds the checks.

use std::path::Path;
use std::process::Command;

use throng_reports::results::Results;
use throng_reports::write_report;

use crate::synthetic::{Lab, awkward, everything, hundreds};

#[test]
#[ignore = "needs chromium, node, and `npm ci` in reports/"]
fn every_report_passes_the_browser_checks() {
    passes_the_checks_in("chromium");
}

#[test]
#[ignore = "needs firefox, node, and `npm ci` in reports/"]
fn slow_every_report_passes_the_browser_checks_in_firefox() {
    passes_the_checks_in("firefox");
}

fn passes_the_checks_in(browser: &str) {
    // Kept after the test, so that a failure can be looked at.
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("reports").join(browser);
    let mut one = Lab::new(1, 0.04);
    one.repeats = 1;
    one.sweep(&[1000], &[""]);
    let reports = [
        ("one", one.results),
        ("everything", everything()),
        ("hundreds", hundreds()),
        ("awkward", awkward()),
        ("traffic", crate::traffic::city()),
        ("real", Results::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("reference")).unwrap()),
    ];
    for (name, results) in reports {
        write_report(&results, &folder.join(name)).unwrap();
    }
    let status = Command::new("node")
        .args(["--test", "browser/report.test.js"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .env("THRONG_TEST_BROWSER", browser)
        .env("THRONG_TEST_REPORTS", &folder)
        .status()
        .expect("node is on the PATH");
    assert!(status.success());
}
