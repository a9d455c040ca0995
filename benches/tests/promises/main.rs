//! One module for each promise that the harness makes.

mod advice;
mod avoidance_failures;
mod budget_answers;
mod busiest_stretch;
mod decision_costs;
mod device_answers;
mod grid_routes;
mod honest_statistics;
mod look_rates;
mod minds_resume;
mod one_seed_one_result;
mod orca_gets_through;
mod planted;
mod replayed_times;
mod soak;
mod sweep_estimates;
mod sweep_files;
mod sweeps_survive;
mod true_progress;

#[global_allocator]
static ALLOCATOR: throng_benches::CountingAllocator = throng_benches::CountingAllocator;
