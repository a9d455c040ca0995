//! What ticks cost: time, work, waiting and memory.

use crate::backlog::Backlog;
use crate::clock::Clock;
use crate::host::memory::{self, Heap};
use crate::inputs::{Inputs, cues};
use crate::outcome::{EventTally, Observer};
use crate::stand_ins::StandIns;
use std::collections::BTreeMap;
use std::path::Path;
use throng_layers::{Problem, Work};
use throng_reports::results::{Lod, Mark, Measurement, Memory, TickSample, Timeline, Wait};
use throng_sim::{Config, Layer, Registry, Scenario, Simulation, Snapshot, TrafficCounts};

/// Ticks for which room is made at once, so that the list seldom moves while it is timed.
const MOST_RESERVED: u32 = 1 << 16;

/// A simulation, and the heap that it holds. The harness's own memory is never counted.
pub(crate) struct Metered {
    pub(crate) simulation: Simulation,
    heap: Heap,
    peak_bytes: i64,
}

impl Metered {
    pub(crate) fn start(
        inputs: &Inputs,
        config: &Config,
        registry: &Registry,
    ) -> Result<Self, Problem> {
        let registry = &StandIns::new(&inputs.scenario, registry).registry;
        Self::built(inputs.bytes, || Simulation::with_registry(&inputs.scenario, config, registry))
    }

    pub(crate) fn resume(
        path: &Path,
        config: &Config,
        registry: &Registry,
    ) -> Result<Self, Problem> {
        Self::built(0, || {
            let mut snapshot = Snapshot::read(path)?;
            crate::host::check_room_for(snapshot.scenario(), 0, 1.0)?;
            snapshot.run_on(config.threads, config.simd);
            snapshot.resume(&StandIns::new(snapshot.scenario(), registry).registry)
        })
    }

    fn built(
        held: i64,
        build: impl FnOnce() -> Result<Simulation, Problem>,
    ) -> Result<Self, Problem> {
        let (simulation, mut heap) = Heap::change(build);
        heap.bytes += held;
        Ok(Self { simulation: simulation?, heap, peak_bytes: heap.bytes })
    }

    pub(crate) fn tick<T>(&mut self, tick: impl FnOnce(&mut Simulation) -> T) -> T {
        let (value, change) = Heap::change(|| tick(&mut self.simulation));
        self.heap.bytes += change.bytes;
        self.heap.allocations = change.allocations;
        self.peak_bytes = self.peak_bytes.max(self.heap.bytes);
        value
    }
}

/// Each budgeted queue: its name, agent-ticks spent in it, and requests served.
fn queues(work: &Work) -> [(&'static str, u64, u64); 3] {
    [
        ("plan", work.plan_wait_ticks, work.plan_requests),
        ("route", work.route_wait_ticks, work.route_searches),
        ("spawn", work.spawn_wait_ticks, work.spawns),
    ]
}

/// The counts of a timed window. Between ticks it reads a few totals, and never the crowd.
pub(crate) struct Meter {
    start_s: f64,
    ticks: Vec<TickSample>,
    first_work: Work,
    last_work: Work,
    first_traffic: TrafficCounts,
    backlogs: [Backlog; 3],
    most_agents: u64,
    awake_ticks: u64,
    allocations: i64,
    events: EventTally,
}

impl Meter {
    pub(crate) fn begin(simulation: &Simulation, ticks: u32) -> Self {
        Self {
            start_s: simulation.time(),
            ticks: Vec::with_capacity(ticks.min(MOST_RESERVED) as usize),
            first_work: simulation.work(),
            last_work: simulation.work(),
            first_traffic: simulation.traffic_counts(),
            backlogs: Default::default(),
            most_agents: simulation.len() as u64,
            awake_ticks: 0,
            allocations: 0,
            events: EventTally::new(simulation),
        }
    }

    pub(crate) fn tick(&mut self, clock: &dyn Clock, run: &mut Metered) {
        self.ticks.push(run.tick(|simulation| clock.tick(simulation)));
        let simulation = &run.simulation;
        self.allocations += run.heap.allocations;
        self.most_agents = self.most_agents.max(simulation.len() as u64);
        self.awake_ticks += simulation.layer_agents()[Layer::Avoid as usize] as u64;
        let before = std::mem::replace(&mut self.last_work, simulation.work());
        let this_tick = queues(&self.last_work.since(&before));
        for (backlog, (_, waiting, served)) in self.backlogs.iter_mut().zip(this_tick) {
            backlog.tick(waiting, served);
        }
        self.events.watch(simulation);
    }

    pub(crate) fn ticks(&self) -> &[TickSample] {
        &self.ticks
    }

    pub(crate) fn finish(self, run: &Metered, seen: &Observer, timeline: bool) -> Measurement {
        let simulation = &run.simulation;
        let (scenario, work) = (simulation.scenario(), self.last_work.since(&self.first_work));
        let dt = exact(scenario.dt);
        let mut figures = Measurement::from_ticks(&self.ticks, dt);
        figures.agents = self.most_agents;
        figures.state_hash = format!("{:016x}", simulation.state_hash());
        figures.tiers = simulation.tiers().map(|count| count as u64).into();
        figures.warm_up_s = (self.start_s * 1e3).round() / 1e3;
        figures.work = work.named().into_iter().map(|(name, n)| (name.to_owned(), n)).collect();
        figures.waits = self.waits(dt);
        figures.memory = memory::is_counted().then(|| Memory {
            peak_bytes: run.peak_bytes.max(0) as u64,
            allocations_per_tick: Some(self.allocations as f64 / figures.ticks.max(1) as f64),
        });
        let awake_share = (self.awake_ticks as f64 / figures.agent_ticks.max(1) as f64).min(1.0);
        figures.lod = Some(Lod { awake_share, periods: seen.periods() });
        figures.timeline = timeline.then(|| {
            let marks = marks(scenario, self.start_s..=self.start_s + figures.seconds);
            Timeline::from_ticks(&self.ticks, self.start_s, dt, marks)
        });

        seen.report(simulation, &mut figures);
        self.events.report(simulation, &mut figures);
        if let Some(traffic) = &mut figures.traffic {
            let (first, last) = (self.first_traffic, simulation.traffic_counts());
            (traffic.trips, traffic.removed) =
                (last.trips - first.trips, last.removed - first.removed);
            traffic.lane_km = f64::from(scenario.map.plan().roads.lane_metres().round()) / 1000.0;
        }
        figures.cost_traffic(&self.ticks);
        figures
    }

    fn waits(&self, dt: f64) -> BTreeMap<String, Wait> {
        let named = queues(&self.last_work).into_iter().zip(&self.backlogs);
        named.filter_map(|((name, ..), it)| Some((name.to_owned(), it.wait(dt)?))).collect()
    }
}

/// A step as it was meant: 1/30, and not the nearest `f32`.
pub(crate) fn exact(dt: f32) -> f64 {
    1e4 / (1e4 / f64::from(dt)).round()
}

/// The first few things that the scenario makes happen within `window`.
fn marks(scenario: &Scenario, window: std::ops::RangeInclusive<f64>) -> Vec<Mark> {
    const MOST: usize = 8;
    cues(scenario).filter(|mark| window.contains(&mark.time_s)).take(MOST).collect()
}
