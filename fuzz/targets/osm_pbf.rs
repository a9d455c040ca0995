//! OpenStreetMap PBF. Its seed is not compressed, so that changes reach past the checksums.

#![no_main]

libfuzzer_sys::fuzz_target!(
    // The fuzzer's hook aborts on any panic, even the ones of osmpbf that the reader catches.
    // One that the reader does not catch still ends the run.
    init: drop(std::panic::take_hook()),
    |bytes: &[u8]| throng_fuzz::read_and_build("fuzz.pbf", bytes)
);
