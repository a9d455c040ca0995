//! The movement step on `crossing`: neighbour search, steering, avoidance and integration.
//!
//! Every side starts from the same scene and is judged by the same code. Ours is a whole
//! [`Simulation::tick`], navigation and bookkeeping included, with the default parameters.

mod dodgy;
mod rustsim;

use crate::contest::{Contest, Side};
use crate::replays::{Lap, time_step};
use dodgy::Dodgy;
use rustsim::Rustsim;
use rustsim_crowd::social_force::{step_scratch, step_scratch_simd};
use std::hint::black_box;
use throng_benches::validate::Overlaps;
use throng_datasets::LoadOptions;
use throng_sim::{Config, Errand, Scenario, Simulation, Start, Vec2};

/// Seconds in a step.
const DT: f32 = 1.0 / 30.0;
const AGENTS: u32 = 10_000;
/// Steps.
const WARM_UP: usize = 60;
const TIMED: usize = 100;
/// Steps before the town is timed: routes are found, and queues have formed at the signals.
const TOWN_WARM_UP: usize = 900;
/// Steps between samples of overlap, which are taken with the clock stopped.
const SAMPLE_PERIOD: usize = 10;

/// One agent of the scene, in metres and metres per second.
#[derive(Clone, Copy)]
struct Walker {
    position: Vec2,
    goal: Vec2,
    radius: f32,
    speed: f32,
}

trait Crowd {
    fn step(&mut self);
    /// In the order of the scene's walkers.
    fn positions(&self) -> Vec<Vec2>;
}

impl Crowd for Simulation {
    fn step(&mut self) {
        self.tick();
    }

    fn positions(&self) -> Vec<Vec2> {
        self.agents().map(|agent| agent.position).collect()
    }
}

/// The physical limit: each position and velocity is read and written, and nobody avoids anything.
struct PlainPass(Vec<[Vec2; 2]>);

impl PlainPass {
    fn new(walkers: &[Walker]) -> Self {
        let heading = |walker: &Walker| (walker.goal - walker.position).normalize_or_zero();
        Self(
            walkers
                .iter()
                .map(|walker| [walker.position, heading(walker) * walker.speed])
                .collect(),
        )
    }
}

impl Crowd for PlainPass {
    fn step(&mut self) {
        let kept = black_box(1.0);
        for [position, velocity] in &mut self.0 {
            *velocity *= kept;
            *position += *velocity * DT;
        }
    }

    fn positions(&self) -> Vec<Vec2> {
        self.0.iter().map(|&[position, _]| position).collect()
    }
}

fn load(name: &str, seed: u64, density: Option<f32>) -> Scenario {
    let mut options = LoadOptions::default();
    (options.agents, options.seed) = (Some(AGENTS), seed);
    options.overrides.extend(density.map(|density| ("density".into(), density.to_string())));
    let scenario = throng_datasets::load(name, &options).expect("a built-in scenario loads");
    assert_eq!(scenario.dt, DT, "every side takes the same step");
    scenario
}

fn simulate(scenario: &Scenario, seed: u64) -> Simulation {
    let mut config = Config::default();
    config.seed = seed;
    Simulation::new(scenario, &config).expect("a built-in scenario starts")
}

fn walkers(scenario: &Scenario) -> Vec<Walker> {
    let group = &scenario.groups[0];
    let (Start::Positions(positions), Errand::Walk { targets, .. }) = (&group.start, &group.errand)
    else {
        unreachable!("`crossing` gives each agent a start and a goal")
    };
    let (radius, speed) = (group.radius, group.speed.mean);
    positions
        .iter()
        .zip(targets)
        .map(|(&position, &goal)| Walker { position, goal, radius, speed })
        .collect()
}

/// Nanoseconds per agent-step over the timed steps, and the overlap in them.
fn time(crowd: &mut impl Crowd, radius: f32) -> Lap {
    let (mut steps, mut overlaps) = (Vec::new(), Overlaps::default());
    for _ in 0..TIMED / SAMPLE_PERIOD {
        for _ in 0..SAMPLE_PERIOD {
            steps.push(time_step(AGENTS as usize, || black_box(&mut *crowd).step()));
        }
        overlaps.sample(crowd.positions(), radius);
    }
    Lap {
        steps,
        figures: vec![("overlap share", overlaps.share()), ("deepest (m)", overlaps.deepest())],
    }
}

/// A side that runs `crossing` with the crowd that `make` builds.
fn on_crossing<C: Crowd>(
    name: &str,
    density: f32,
    make: impl Fn(&Scenario, &[Walker], u64) -> C + Copy + 'static,
) -> Side {
    let lap = move |seed| {
        let scenario = load("crossing", seed, Some(density));
        let walkers = walkers(&scenario);
        let mut crowd = make(&scenario, &walkers, seed);
        let distance_left = |crowd: &C| -> f64 {
            let each = crowd.positions().into_iter().zip(&walkers);
            each.map(|(position, walker)| f64::from(position.distance(walker.goal))).sum()
        };
        (0..WARM_UP).for_each(|_| crowd.step());
        let before = distance_left(&crowd);
        let mut lap = time(&mut crowd, walkers[0].radius);
        let progress =
            (before - distance_left(&crowd)) / f64::from(AGENTS as f32 * TIMED as f32 * DT);
        lap.figures.insert(0, ("progress (m/s)", progress));
        lap
    };
    Side::new(name, move |seed| move || lap(seed))
}

fn dodgy(name: &str, density: f32) -> Side {
    on_crossing(name, density, |_, walkers, _| Dodgy::new(walkers))
}

fn crossing(density: f32, dodgy_floor: f64) -> Contest {
    let rustsim = move |name, step| {
        on_crossing(name, density, move |_, walkers, _| Rustsim::new(walkers, step))
    };
    let sides = move || {
        vec![
            on_crossing("throng", density, |scenario, _, seed| simulate(scenario, seed)),
            dodgy("dodgy_2d over a grid", density).floor(dodgy_floor),
            rustsim("rustsim-crowd, social force", step_scratch as rustsim::Step).floor(3.0),
            rustsim("rustsim-crowd, social force, SIMD", step_scratch_simd).floor(3.0),
            on_crossing("a plain read and write", density, |_, walkers, _| PlainPass::new(walkers)),
        ]
    };
    Contest {
        name: format!("crossing-{density}"),
        summary: format!("the movement step, {AGENTS} agents at {density} /m², per agent-step"),
        sides: Box::new(sides),
    }
}

fn town() -> Contest {
    let ours = |seed| {
        let scenario = load("town", seed, None);
        let mut town = simulate(&scenario, seed);
        (0..TOWN_WARM_UP).for_each(|_| town.tick());
        let mut lap = time(&mut town, scenario.groups[0].radius);
        let speeds = town.agents().map(|agent| f64::from(agent.velocity.length()));
        lap.figures.insert(0, ("mean speed (m/s)", speeds.sum::<f64>() / f64::from(AGENTS)));
        lap
    };
    Contest {
        name: "town".into(),
        summary: format!(
            "our whole default stack against a movement step alone, {AGENTS} agents, per agent-step"
        ),
        sides: Box::new(move || {
            vec![
                Side::new("throng on town", move |seed| move || ours(seed)),
                dodgy("dodgy_2d on crossing at 0.5 /m²", 0.5).floor(3.0),
            ]
        }),
    }
}

pub(crate) fn contests() -> Vec<Contest> {
    vec![crossing(0.5, 5.0), crossing(2.0, 4.0), town()]
}
