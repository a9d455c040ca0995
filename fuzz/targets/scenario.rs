//! Scenario files. Lines after a form feed are `key=value` overrides.

#![no_main]

use throng_datasets::{LoadOptions, TextFile, read_scenario};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(file) = throng_fuzz::text(bytes) else { return };
    let (text, overrides) = file.text().split_once('\x0c').unwrap_or((file.text(), ""));
    let mut options = LoadOptions::default();
    let overrides = overrides.lines().filter_map(|line| line.split_once('='));
    options.overrides = overrides.map(|(key, value)| (key.into(), value.into())).collect();
    options.agents = Some(20);
    if let Ok(scenario) = read_scenario(&TextFile::new("fuzz", text), &options) {
        throng_fuzz::run(&scenario, &throng_sim::Config::default(), 3);
    }
});
