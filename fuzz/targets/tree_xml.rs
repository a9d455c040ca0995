//! BehaviorTree.CPP XML.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(file) = throng_fuzz::text(bytes) else { return };
    drop(throng_datasets::read_tree(&file, None).map(|tree| tree.survey()));
});
