//! A clock whose times the test decides, and a small scene to run under it.

use std::cell::Cell;
use std::path::Path;
use throng_benches::{Axis, Clock, Harness, Sweep, SweepEvent, SweepOptions, Swept};
use throng_layers::Problem;
use throng_reports::results::TickSample;
use throng_sim::Simulation;

pub(crate) const ROOM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/room.toml");

/// Charges `agent_ns(simulation, trials begun so far)` to `avoid` for each agent.
pub(crate) struct Planted<F> {
    pub(crate) agent_ns: F,
    pub(crate) workload_ms: f64,
    pub(crate) trials: Cell<u32>,
}

impl<F: Fn(&Simulation, u32) -> f64> Clock for Planted<F> {
    fn tick(&self, simulation: &mut Simulation) -> TickSample {
        self.trials.set(self.trials.get() + u32::from(simulation.ticks() == 0));
        let agents = simulation.len() as u64;
        let total_ns = (self.agent_ns)(simulation, self.trials.get()) * agents as f64;
        simulation.tick();
        let mut layer_ns = [0.0; 9];
        layer_ns[7] = total_ns;
        TickSample { total_ns, layer_ns, agents }
    }

    fn workload_ms(&self) -> f64 {
        self.workload_ms
    }
}

pub(crate) fn harness(agent_ns: impl Fn(&Simulation, u32) -> f64 + 'static) -> Harness {
    Harness::default().with_clock(Planted { agent_ns, workload_ms: 10.0, trials: Cell::new(0) })
}

/// Two sizes and two kinds of avoidance in the room, on three seeds.
pub(crate) fn small_sweep() -> Sweep {
    let mut sweep = Sweep::new("small");
    sweep.seeds = 3;
    sweep.set_axis(Axis::Scenario, [ROOM]);
    sweep.set_axis(Axis::Agents, [4, 8]);
    sweep.set_axis(Axis::Avoidance, ["force", "none"]);
    sweep
}

/// Measures into `out`, and also returns how many trials were run.
pub(crate) fn measure(
    harness: &Harness,
    sweep: &Sweep,
    out: &Path,
) -> Result<(Swept, u32), Problem> {
    let mut options = SweepOptions::default();
    options.out = Some(out.to_owned());
    let mut run = 0;
    let mut count =
        |event: SweepEvent<'_>| run += u32::from(matches!(event, SweepEvent::Recorded(_)));
    let swept = harness.sweep(&harness.plan(sweep)?, &options, &mut count)?;
    Ok((swept, run))
}
