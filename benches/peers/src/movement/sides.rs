//! Who can race, and where: each starts from the same scene and seed.

use super::crowd::{Crowd, DT, Judged, PlainPass, Walker};
use super::dodgy::Dodgy;
use super::rustsim::Rustsim;
use crate::contest::Side;
use crate::remembered::Remembered;
use throng_datasets::LoadOptions;
use throng_sim::{Config, Errand, Scenario, Simulation, Start};

pub(super) const AGENTS: u32 = 10_000;

thread_local!(static CROWDS: Remembered<Judged> = Remembered::new());

/// How often each agent looks at its neighbours.
#[derive(Clone, Copy, Debug)]
pub(super) enum Rate {
    /// 7.5 times a second, a quarter of the crowd on each step: Throng's default.
    Staggered,
    EveryStep,
}

impl Rate {
    /// Steps between an agent's looks.
    pub(super) fn period(self) -> usize {
        match self {
            Self::Staggered => 4,
            Self::EveryStep => 1,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Model {
    Throng { navigation: &'static str, avoidance: &'static str },
    Dodgy,
    Rustsim { simd: bool },
    PlainPass,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Scene {
    /// At this many agents per m².
    Crossing(f32),
    /// Only Throng can run it.
    Town { agents: u32, work_budgets: bool },
}

impl Scene {
    fn load(self, rate: Rate, seed: u64) -> Scenario {
        let (name, agents, (key, value)) = match self {
            Self::Crossing(density) => ("crossing", AGENTS, ("density", density.to_string())),
            Self::Town { agents, work_budgets } => {
                ("town", agents, ("budgets.enabled", work_budgets.to_string()))
            }
        };
        let mut options = LoadOptions::default();
        (options.agents, options.seed) = (Some(agents), seed);
        options.overrides.push((key.into(), value));
        let mut scenario = throng_datasets::load(name, &options).expect("a built-in loads");
        assert_eq!(scenario.dt, DT, "every side takes the same step");
        for looks in [&mut scenario.avoidance.force, &mut scenario.avoidance.orca] {
            looks.look_interval = Some(rate.period() as f32 * DT);
        }
        scenario
    }

    /// Steps. In a town, routes are then found and queues have formed at the signals.
    fn warm_up(self) -> usize {
        match self {
            Self::Crossing(_) => 60,
            Self::Town { .. } => 900,
        }
    }
}

/// Each agent's start and goal, if the scenario gives them.
fn walkers(scenario: &Scenario) -> Option<Vec<Walker>> {
    let group = &scenario.groups[0];
    let (Start::Positions(positions), Errand::Walk { targets, .. }) = (&group.start, &group.errand)
    else {
        return None;
    };
    let (radius, speed) = (group.radius, group.speed.mean);
    let trips = positions.iter().zip(targets);
    Some(trips.map(|(&position, &goal)| Walker { position, goal, radius, speed }).collect())
}

/// A model in a scene.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry(pub(super) Model, pub(super) Scene, pub(super) Rate);

impl Entry {
    /// A side whose laps time `steps` steps.
    pub(super) fn side(self, name: &str, steps: usize) -> Side {
        Side::new(name, move |seed| {
            let key = format!("{self:?} {seed}");
            let judged = CROWDS.with(|crowds| crowds.get(key, || self.judge(seed)));
            move || judged.lap(steps)
        })
    }

    fn judge(self, seed: u64) -> Judged {
        let Self(model, scene, rate) = self;
        let scenario = scene.load(rate, seed);
        let walkers = walkers(&scenario);
        let given = || walkers.as_deref().expect("a peer's scene gives each agent a goal");
        let mut crowd: Box<dyn Crowd> = match model {
            Model::Throng { navigation, avoidance } => {
                let mut config = Config::default();
                config.seed = seed;
                (config.navigation, config.avoidance) = (navigation.into(), avoidance.into());
                Box::new(Simulation::new(&scenario, &config).expect("a built-in starts"))
            }
            Model::Dodgy => Box::new(Dodgy::new(given(), rate.period())),
            Model::Rustsim { simd } => Box::new(Rustsim::new(given(), rate.period(), simd)),
            Model::PlainPass => Box::new(PlainPass::new(given())),
        };
        (0..scene.warm_up()).for_each(|_| crowd.step());
        let goals = walkers.map(|all| all.iter().map(|walker| walker.goal).collect::<Vec<_>>());
        Judged::new(crowd, scenario.groups[0].radius, goals.as_deref())
    }
}
