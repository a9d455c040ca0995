//! The movement step: neighbour search, steering, avoidance and integration.
//!
//! Looking at neighbours is most of its cost, so a race is fair only if every side looks as often.
//! Ours is always a whole simulation tick, navigation and bookkeeping included.

mod crowd;
mod dodgy;
mod rustsim;
mod sides;

use crate::contest::{Contest, Side};
use crate::replays::{Statistic, mean, p99};
use sides::{AGENTS, Entry, Model, Rate, Scene};

/// Steps timed: four looks each, in a crowd whose steps are all alike.
const LAP: usize = 16;
/// In a town, whose agents decide and search on some ticks only.
const TOWN_LAP: usize = 60;
const FORCE: Model = Model::Throng { navigation: "lanes", avoidance: "force" };
const ORCA: Model = Model::Throng { navigation: "lanes", avoidance: "orca" };

/// How often we look, and how often the peers do.
#[derive(Clone, Copy, PartialEq)]
enum Race {
    SameRate,
    EveryStep,
    Unequal,
}

impl Race {
    /// Ours, then the peers'.
    fn rates(self) -> [Rate; 2] {
        match self {
            Self::SameRate => [Rate::Staggered; 2],
            Self::EveryStep => [Rate::EveryStep; 2],
            Self::Unequal => [Rate::Staggered, Rate::EveryStep],
        }
    }

    fn contest(
        self,
        name: &str,
        work: &str,
        sides: impl FnOnce() -> Vec<Side> + 'static,
    ) -> Contest {
        let (ending, terms) = match self {
            Self::SameRate => (
                "same-rate",
                "Every side looks 7.5 times a second. Only Throng parts touching agents between looks",
            ),
            Self::EveryStep => ("every-step", "Every side looks on every step, 30 times a second"),
            Self::Unequal => (
                "unequal",
                "NOT LIKE FOR LIKE: each as it comes, so Throng looks 7.5 times a second and the peers 30",
            ),
        };
        let summary = format!("{work}, per agent-step.\n  {terms}.");
        Contest { name: format!("{name}-{ending}"), summary, sides: Box::new(sides) }
    }
}

/// The floors, where we claim any, are against dodgy_2d and rustsim-crowd.
fn crossing(race: Race, density: f32, [dodgy_floor, rustsim_floor]: [Option<f64>; 2]) -> Contest {
    let [ours, theirs] = race.rates();
    let side =
        move |name, model, rate| Entry(model, Scene::Crossing(density), rate).side(name, LAP);
    let work = format!("the movement step, {AGENTS} agents at {density} /m²");
    race.contest(&format!("crossing-{density}"), &work, move || {
        let rustsim = |name, simd| side(name, Model::Rustsim { simd }, theirs).floor(rustsim_floor);
        let mut sides = vec![
            side("throng", FORCE, ours),
            side("dodgy_2d over a grid", Model::Dodgy, theirs).floor(dodgy_floor),
        ];
        if race == Race::SameRate {
            sides.push(rustsim("rustsim-crowd in our loop, too stiff for this rate", false));
        } else {
            sides.push(rustsim("rustsim-crowd, social force", false));
            sides.push(rustsim("rustsim-crowd, social force, SIMD", true));
        }
        if race != Race::Unequal {
            sides.push(side("throng with orca", ORCA, ours));
            sides.push(side("a plain read and write", Model::PlainPass, Rate::EveryStep));
        }
        sides
    })
}

fn town(race: Race, floor: Option<f64>) -> Contest {
    let ([ours, theirs], town) = (race.rates(), Scene::Town { agents: AGENTS, work_budgets: true });
    let work = format!("our whole default stack against a movement step alone, {AGENTS} agents");
    race.contest("town", &work, move || {
        let dodgy = Entry(Model::Dodgy, Scene::Crossing(0.5), theirs);
        vec![
            Entry(FORCE, town, ours).side("throng on town", TOWN_LAP),
            dodgy.side("dodgy_2d on crossing at 0.5 /m²", LAP).floor(floor),
        ]
    })
}

/// Under a work budget, a slow search would show up as waiting and not as time.
fn lanes_and_navmesh(name: &str, tick: &str, statistic: Statistic, ticks: usize) -> Contest {
    const CROWD: u32 = 4000;
    let side = move |[navigation, avoidance]: [&'static str; 2]| {
        let town = Scene::Town { agents: CROWD, work_budgets: false };
        let entry = Entry(Model::Throng { navigation, avoidance }, town, Rate::Staggered);
        let side = entry.side(&format!("{navigation} and {avoidance}"), ticks);
        side.judged_by(statistic).with_tick_of(CROWD)
    };
    let stacks = [["lanes", "force"], ["navmesh", "orca"], ["lanes", "orca"], ["navmesh", "force"]];
    Contest {
        name: name.into(),
        summary: format!(
            "the {tick} tick of town, {CROWD} agents, per agent.\n  \
             Every side looks 7.5 times a second, and the work budgets are off."
        ),
        sides: Box::new(move || stacks.map(side).into()),
    }
}

pub(crate) fn contests() -> Vec<Contest> {
    vec![
        crossing(Race::SameRate, 0.5, [Some(3.5), None]),
        crossing(Race::SameRate, 2.0, [Some(3.5), None]),
        town(Race::SameRate, None),
        crossing(Race::EveryStep, 0.5, [None; 2]),
        crossing(Race::EveryStep, 2.0, [None; 2]),
        town(Race::EveryStep, None),
        crossing(Race::Unequal, 0.5, [5.0, 3.0].map(Some)),
        crossing(Race::Unequal, 2.0, [4.0, 3.0].map(Some)),
        town(Race::Unequal, Some(3.0)),
        lanes_and_navmesh("lanes-navmesh", "mean", mean, TOWN_LAP),
        lanes_and_navmesh("lanes-navmesh-p99", "p99", p99, 200),
    ]
}
