//! OBJ levels.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| throng_fuzz::read_and_build("fuzz.obj", bytes));
