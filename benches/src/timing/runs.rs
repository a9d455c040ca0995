//! Timing on a clock that is too coarse for one tick, as a browser's is.
//!
//! Such a clock reads a tick up to one step short, and the best of many replays would find that
//! reading. So runs of ticks are timed, and a run's time is shared among its ticks by the work that
//! each did. A spike of counted work survives that; any other is spread over its run.

use super::series::Lap;
use crate::clock::Clock;
use crate::stretch::load;
use throng_reports::results::TickSample;
use throng_sim::Simulation;

/// Steps of the clock in a run. A run is read at most two short, where a browser adds jitter.
const STEPS: f64 = 50.0;

/// How a window is cut into runs. It is the same in every replay.
#[derive(Clone, Copy, Debug)]
pub(super) struct Runs {
    count: usize,
}

impl Runs {
    /// For a window that took about as long as `ticks` say.
    pub(super) fn of(ticks: &[TickSample], resolution_ns: f64) -> Self {
        let window_ns: f64 = ticks.iter().map(|tick| tick.total_ns).sum();
        Self { count: ((window_ns / (STEPS * resolution_ns)) as usize).clamp(1, ticks.len()) }
    }

    /// Times the next `ticks`, with warm caches.
    pub(super) fn time(
        self,
        clock: &dyn Clock,
        simulation: &mut Simulation,
        ticks: usize,
    ) -> Vec<Lap> {
        let lap = |piece| {
            let (before, sample) = (simulation.work(), clock.tick(simulation));
            let load = load(simulation, &simulation.work().since(&before));
            (Lap { piece, sample, yardstick_ns: 0.0 }, load)
        };
        let (mut laps, loads): (Vec<_>, Vec<_>) = (0..ticks).map(lap).unzip();
        self.share_out(&mut laps, &loads);
        laps
    }

    /// Gives each of a window's `laps` its share of its run, by `loads`.
    fn share_out(self, laps: &mut [Lap], loads: &[f64]) {
        let ticks = laps.len();
        for run in 0..self.count {
            let part = run * ticks / self.count..(run + 1) * ticks / self.count;
            let (laps, loads) = (&mut laps[part.clone()], &loads[part]);
            let total_ns: f64 = laps.iter().map(|lap| lap.sample.total_ns).sum();
            let layer_ns: [f64; 9] = std::array::from_fn(|layer| {
                laps.iter().map(|lap| lap.sample.layer_ns[layer]).sum()
            });
            let whole: f64 = loads.iter().map(|load| load.max(1.0)).sum();
            for (lap, load) in laps.iter_mut().zip(loads) {
                let share = load.max(1.0) / whole;
                lap.sample.total_ns = total_ns * share;
                lap.sample.layer_ns = layer_ns.map(|ns| ns * share);
            }
        }
    }
}
