//! Snapshots: the input as it is, and as edits to a real snapshot whose checksum is then put right.

#![no_main]

use std::sync::LazyLock;
use throng_datasets::{LoadOptions, load};
use throng_sim::{Config, Registry, Simulation, Snapshot};

/// The body's checksum is the last four bytes of the header.
const HEADER: usize = 24;

static REAL: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut options = LoadOptions::default();
    options.agents = Some(30);
    let town = load("town", &options).unwrap();
    let mut simulation = Simulation::new(&town, &Config::default()).unwrap();
    (0..300).for_each(|_| simulation.tick());
    simulation.snapshot().to_bytes()
});

fn resume(bytes: &[u8]) {
    let resumed = Snapshot::from_bytes(bytes).and_then(|saved| saved.resume(&Registry::default()));
    if let Ok(mut simulation) = resumed {
        (0..10).for_each(|_| simulation.tick());
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    resume(bytes);
    let mut edited = REAL.clone();
    let (header, body) = edited.split_at_mut(HEADER);
    // Offsets count from the end, where the state is, and wrap round into the scenario.
    for &[low, high, value] in bytes.as_chunks().0.iter().take(4) {
        body[body.len() - 1 - usize::from(u16::from_le_bytes([low, high])) % body.len()] = value;
    }
    header[HEADER - 4..].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
    resume(&edited);
});
