//! Small maps that several promises are checked on.

use throng_sim::{Config, Errand, Floor, Group, Map, MapPlan, Scenario, Signal, Simulation, Speed};
use throng_sim::{Start, Street, Vec2};

pub(crate) fn point(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y)
}

pub(crate) fn rectangle(x0: f32, y0: f32, x1: f32, y1: f32) -> Vec<Vec2> {
    vec![point(x0, y0), point(x1, y0), point(x1, y1), point(x0, y1)]
}

pub(crate) fn scenario(plan: MapPlan) -> Scenario {
    Scenario::new("test", Map::new(plan).unwrap())
}

/// A floor with this outline and these holes.
pub(crate) fn floor(rings: Vec<Vec<Vec2>>) -> Scenario {
    scenario(MapPlan { floors: vec![Floor { rings, ..Floor::default() }], ..MapPlan::default() })
}

pub(crate) fn street(from: u32, to: u32, width: f32) -> Street {
    Street { ends: [from, to], width, ..Street::default() }
}

/// A square grid of streets 4 m wide and 30 m long. Every fifth has a signal.
pub(crate) fn grid(side: u32) -> Scenario {
    let nodes = (0..side * side).map(|n| point((n % side) as f32, (n / side) as f32) * 30.0);
    let mut plan = MapPlan { nodes: nodes.collect(), ..MapPlan::default() };
    for node in 0..side * side {
        plan.streets.extend((node % side + 1 < side).then(|| street(node, node + 1, 4.0)));
        plan.streets.extend((node / side + 1 < side).then(|| street(node, node + side, 4.0)));
    }
    for street in plan.streets.iter_mut().step_by(5) {
        street.signal = Some(plan.signals.len() as u32);
        plan.signals.push(Signal {
            cycle: 20.0,
            open: 10.0,
            offset: plan.signals.len() as f32 * 3.0,
            ..Signal::default()
        });
    }
    scenario(plan)
}

/// A square 60 m by 10 m, with six alleys that leave its top edge at odd angles.
pub(crate) fn square_with_alleys() -> Scenario {
    let square = Floor { rings: vec![rectangle(0.0, 0.0, 60.0, 10.0)], ..Floor::default() };
    let mut plan = MapPlan { floors: vec![square], ..MapPlan::default() };
    for alley in 0..6 {
        let (x, slant) = (5.0 + 10.0 * alley as f32, 1.5 * alley as f32 - 4.0);
        plan.nodes.extend([point(x, 10.0), point(x + slant, 14.0)]);
        plan.streets.push(street(2 * alley, 2 * alley + 1, 2.0));
    }
    scenario(plan)
}

/// `count` people wandering a grid.
pub(crate) fn roamers(side: u32, count: usize) -> Scenario {
    let mut scenario = grid(side);
    scenario.groups.push(Group::new(Start::Anywhere { count }, Errand::Roam(60.0)));
    scenario
}

/// One person at 1.4 m/s.
pub(crate) fn walker(from: Vec2, to: Vec2) -> Group {
    let mut group = Group::new(Start::Positions(vec![from]), Errand::walk_to(to));
    group.speed = Speed { mean: 1.4, sd: 0.0 };
    group
}

pub(crate) fn config(change: impl FnOnce(&mut Config)) -> Config {
    let mut config = Config::default();
    change(&mut config);
    config
}

pub(crate) fn start(scenario: &Scenario) -> Simulation {
    Simulation::new(scenario, &Config::default()).unwrap()
}

/// Ticks for `seconds`, calling `watch` after each tick.
pub(crate) fn run(simulation: &mut Simulation, seconds: f64, mut watch: impl FnMut(&Simulation)) {
    let end = simulation.time() + seconds;
    while simulation.time() < end && !simulation.finished() {
        simulation.tick();
        watch(simulation);
    }
}

/// Where the first agent is on each tick.
pub(crate) fn track(simulation: &mut Simulation, seconds: f64) -> Vec<Vec2> {
    let mut track = Vec::new();
    run(simulation, seconds, |now| track.extend(now.agents().next().map(|agent| agent.position)));
    track
}

pub(crate) fn length(track: &[Vec2]) -> f32 {
    track.windows(2).map(|step| step[0].distance(step[1])).sum()
}

/// Every built-in navigation, with everyone awake and with everyone far from the viewer.
pub(crate) fn navigations(scenario: &Scenario) -> impl Iterator<Item = (String, Simulation)> {
    let stacks = ["lanes", "navmesh", "flowfield"]
        .into_iter()
        .flat_map(|it| [(it, "off"), (it, "distance")]);
    stacks.map(|(navigation, lod)| {
        let mut scenario = scenario.clone();
        scenario.viewers = vec![throng_sim::Viewer::at(point(5000.0, 0.0))];
        let config = config(|it| (it.navigation, it.lod) = (navigation.into(), lod.into()));
        (format!("{navigation}, LOD {lod}"), Simulation::new(&scenario, &config).unwrap())
    })
}

/// Runs on for `seconds` beside a copy from a snapshot, on other threads, and holds them to one state.
pub(crate) fn assert_resumes(simulation: &mut Simulation, seconds: f64) {
    let mut snapshot = throng_sim::Snapshot::from_bytes(&simulation.snapshot().to_bytes()).unwrap();
    snapshot.run_on(2, throng_sim::Simd::Off);
    let mut copy = snapshot.resume(&throng_sim::Registry::default()).unwrap();
    run(simulation, seconds, |now| {
        copy.tick();
        assert_eq!(copy.state_hash(), now.state_hash(), "at {} s", now.time());
    });
}
