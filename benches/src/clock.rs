//! Where every reported time comes from, so that a test can plant its own.

use crate::device::workload;
use std::time::Instant;
use throng_reports::results::TickSample;
use throng_sim::Simulation;

/// Times ticks, and the calibration workload.
pub trait Clock {
    /// Runs one tick, and says what it cost.
    fn tick(&self, simulation: &mut Simulation) -> TickSample;

    /// Runs the calibration workload once, and returns its milliseconds.
    fn workload_ms(&self) -> f64;
}

/// Real time.
#[derive(Clone, Copy, Debug, Default)]
pub struct WallClock;

impl Clock for WallClock {
    fn tick(&self, simulation: &mut Simulation) -> TickSample {
        let agents = simulation.len() as u64;
        let began = Instant::now();
        simulation.tick();
        let total_ns = began.elapsed().as_nanos() as f64;
        let layer_ns = simulation.layer_times().map(|time| time.as_nanos() as f64);
        TickSample { total_ns, layer_ns, agents }
    }

    fn workload_ms(&self) -> f64 {
        workload::time_once()
    }
}
