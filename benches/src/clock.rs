//! Where every reported time comes from, so that a test can plant its own.

use crate::device::workload;
use crate::host::cpu_time::ProcessTime;
use std::cell::RefCell;
use std::hint::black_box;
use throng_layers::Instant;
use throng_reports::results::TickSample;
use throng_sim::Simulation;

/// Bytes written to clear the caches: twice the largest cache that a core of a desktop or server
/// commonly reaches, and many times a phone's.
const FRAME_BYTES: usize = 64 << 20;
const CACHE_LINE: usize = 64;

/// Times ticks, and the machine that runs them.
pub trait Clock {
    /// Runs one tick, and says what it cost.
    fn tick(&self, simulation: &mut Simulation) -> TickSample;

    /// Runs the calibration workload once, and returns its milliseconds.
    fn workload_ms(&self) -> f64;

    /// Runs a few microseconds of fixed work that leaves the caches alone, and returns its
    /// nanoseconds. It tells a slow machine from a slow tick. A coarse clock cannot, and gives 0.
    fn yardstick_ns(&self) -> f64;

    /// Does to the caches what the rest of a game's frame does.
    fn clear_caches(&self);

    /// Seconds since some fixed moment, less those for which other programs had the processor. So a
    /// busy machine takes longer over the same replays, and does not make do with fewer.
    fn seconds(&self) -> f64;

    /// Nanoseconds in one step of the clock, if that is too coarse to time a single tick; or 0.
    fn resolution_ns(&self) -> f64 {
        0.0
    }
}

/// Real time.
#[derive(Debug)]
pub struct WallClock {
    began: (Instant, ProcessTime),
    /// Stands for the rest of a game's memory. It is empty until the caches are first cleared.
    frame: RefCell<Vec<u8>>,
    resolution_ns: f64,
}

impl Default for WallClock {
    fn default() -> Self {
        let resolution_ns = if cfg!(target_family = "wasm") { step_ns() } else { 0.0 };
        let began = (Instant::now(), ProcessTime::now());
        Self { began, frame: RefCell::default(), resolution_ns }
    }
}

/// The least step of the clock, of a few. A browser's is from 0.1 to 1 ms, or more for privacy.
fn step_ns() -> f64 {
    let step = |_| {
        let began = Instant::now();
        (0..1 << 24).map(|_| began.elapsed()).find(|elapsed| !elapsed.is_zero())
    };
    (0..8).map_while(step).min().map_or(0.0, |step| step.as_nanos() as f64)
}

impl Clock for WallClock {
    fn tick(&self, simulation: &mut Simulation) -> TickSample {
        let agents = simulation.len() as u64;
        let began = Instant::now();
        simulation.tick();
        let total_ns = began.elapsed().as_nanos() as f64;
        let layer_ns = simulation.layer_times().map(|time| time.as_nanos() as f64);
        let has_vehicles = simulation.scenario().traffic.count > 0;
        let traffic_ns = has_vehicles.then(|| simulation.traffic_time().as_nanos() as f64);
        TickSample { total_ns, layer_ns, traffic_ns, agents }
    }

    fn workload_ms(&self) -> f64 {
        // A run takes 5 ms or more, and a reading should take 50 steps of the clock.
        let runs = (self.resolution_ns / 1e5).round().clamp(1.0, 10.0);
        (0..runs as u32).map(|_| workload::time_once()).sum::<f64>() / runs
    }

    /// Eight independent chains keep a core's units as busy as a tick does. One long chain would
    /// not notice another program on the same physical core, which slows a tick by half.
    fn yardstick_ns(&self) -> f64 {
        const STEPS: u64 = 3000;
        if self.resolution_ns > 0.0 {
            return 0.0;
        }
        let mut chains = [1_u64, 2, 3, 4, 5, 6, 7, 8];
        let began = Instant::now();
        for step in (0..STEPS).map(black_box) {
            for (chain, turn) in chains.iter_mut().zip(1..) {
                *chain = (*chain ^ step).rotate_left(turn);
            }
        }
        black_box(chains);
        began.elapsed().as_nanos() as f64
    }

    fn clear_caches(&self) {
        let frame = &mut *self.frame.borrow_mut();
        frame.resize(FRAME_BYTES, 0);
        frame.iter_mut().step_by(CACHE_LINE).for_each(|byte| *byte = byte.wrapping_add(1));
        black_box(frame);
    }

    fn seconds(&self) -> f64 {
        self.began.0.elapsed().min(self.began.1.elapsed()).as_secs_f64()
    }

    fn resolution_ns(&self) -> f64 {
        self.resolution_ns
    }
}
