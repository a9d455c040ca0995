//! What the fuzz targets share. A target passes when nothing panics, hangs or eats memory.

use throng_datasets::{TextFile, read_map};
use throng_sim::{Config, Map, Scenario, Simulation};

/// Larger crowds are slow by right, and would only starve the fuzzer.
const MOST_AGENTS_RUN: usize = 200;

/// Reads a map, and builds it if it reads.
pub fn read_and_build(name: &str, bytes: &[u8]) {
    match read_map(name, bytes.to_vec()) {
        Ok(plan) => drop(Map::new(plan)),
        Err(problem) => assert_eq!(problem.origin.file, name),
    }
}

/// The bytes as a file that is not on disk, and so can open no other.
pub fn text(bytes: &[u8]) -> Option<TextFile> {
    TextFile::decode("fuzz", bytes.to_vec()).ok()
}

/// Whatever a reader accepts must also run, or be refused cleanly.
pub fn run(scenario: &Scenario, config: &Config, ticks: u32) {
    if scenario.agents() <= MOST_AGENTS_RUN
        && let Ok(mut simulation) = Simulation::new(scenario, config)
    {
        (0..ticks).for_each(|_| simulation.tick());
    }
}
