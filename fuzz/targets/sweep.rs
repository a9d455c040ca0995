//! Sweep files.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = throng_fuzz::text(bytes).map(|file| throng_benches::Sweep::read(&file));
});
