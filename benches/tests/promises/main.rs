//! One module for each promise that the harness makes.

mod avoidance_failures;
mod budget_answers;
mod honest_statistics;
mod planted;
mod soak;
mod sweep_files;
mod sweeps_survive;

#[global_allocator]
static ALLOCATOR: throng_benches::CountingAllocator = throng_benches::CountingAllocator;
