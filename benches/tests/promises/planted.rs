//! A clock whose times the test decides, and a small scene to run under it.

use std::cell::Cell;
use std::path::Path;
use throng_benches::{Axis, Clock, Harness, Sweep, SweepEvent, SweepOptions, Swept};
use throng_layers::Problem;
use throng_reports::results::TickSample;
use throng_sim::Simulation;

pub(crate) const ROOM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/room.toml");

/// What a planted cost may depend on, besides the simulation.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Machine {
    /// Runs begun from time zero so far, replays included.
    pub(crate) runs: u32,
    /// Ticks timed so far.
    pub(crate) ticks: u32,
    /// Whether the caches were cleared since the last tick.
    pub(crate) cold: bool,
}

/// Charges `agent_ns` for each agent, three quarters of it to `avoid`, and a millisecond for each vehicle.
/// Its seconds pass a few at each reading.
pub(crate) struct Planted<F> {
    agent_ns: F,
    workload_ms: f64,
    machine: Cell<Machine>,
    seconds: Cell<f64>,
}

impl<F: Fn(&Simulation, Machine) -> f64> Planted<F> {
    pub(crate) fn new(agent_ns: F, workload_ms: f64) -> Self {
        Self { agent_ns, workload_ms, machine: Cell::default(), seconds: Cell::default() }
    }
}

impl<F: Fn(&Simulation, Machine) -> f64> Clock for Planted<F> {
    fn tick(&self, simulation: &mut Simulation) -> TickSample {
        let mut machine = self.machine.get();
        machine.runs += u32::from(simulation.ticks() == 0);
        self.machine.set(Machine { ticks: machine.ticks + 1, cold: false, ..machine });
        let agents = simulation.len() as u64;
        let total_ns = (self.agent_ns)(simulation, machine) * agents as f64;
        simulation.tick();
        let mut layer_ns = [0.0; 9];
        (layer_ns[5], layer_ns[7]) = (total_ns / 4.0, total_ns - total_ns / 4.0);
        let vehicles = simulation.scenario().traffic.count;
        let traffic_ns = (vehicles > 0).then_some(1e6 * vehicles as f64);
        TickSample { total_ns: total_ns + traffic_ns.unwrap_or(0.0), layer_ns, traffic_ns, agents }
    }

    fn workload_ms(&self) -> f64 {
        self.seconds.set(self.seconds.get() + self.workload_ms / 1e3);
        self.workload_ms
    }

    fn yardstick_ns(&self) -> f64 {
        1e3 * self.workload_ms
    }

    fn clear_caches(&self) {
        self.machine.set(Machine { cold: true, ..self.machine.get() });
    }

    fn seconds(&self) -> f64 {
        self.seconds.replace(self.seconds.get() + 0.25)
    }
}

pub(crate) fn harness(agent_ns: impl Fn(&Simulation, Machine) -> f64 + 'static) -> Harness {
    Harness::default().with_clock(Planted::new(agent_ns, 10.0))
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
