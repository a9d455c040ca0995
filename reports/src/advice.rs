//! What `throng advise` found, and its plot of cost against quality.

use serde::Serialize;

use crate::numbers::{count, plain};
use crate::plots::{Chart, Heading, Look, Ruler, Series, palette};
use crate::results::{Basis, Cache, Combination, Machine, Method, Stretch};
use crate::statistics::Estimate;

/// What to ship. `throng advise --json` prints it as it is.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Advice {
    /// Whether some stack fits the budget and keeps the crowd working.
    pub fits: bool,
    /// Arguments for `throng run` that select the pick; none if nothing fits.
    pub flags: Vec<String>,
    /// The truest stack that fits and works, at its worst on fresh seeds.
    pub pick: Option<Stack>,
    /// The pick's settings, as tables for a scenario file.
    pub settings: String,
    /// What each of the pick's departures from the full stack saves.
    pub compromises: Vec<Compromise>,
    /// The other working stacks that no other beats on both cost and detail, truest first.
    pub front: Vec<Stack>,
    /// What would fit, if nothing does.
    pub remedies: Vec<String>,
    /// Each other choice of a layer, tried in place of the one in `swapped_into`.
    pub swaps: Vec<Swap>,
    /// The name of the stack that those were tried in.
    pub swapped_into: String,
    /// Every stack that was timed on the first seed, the full one first.
    pub tried: Vec<Stack>,
    /// The scenario's short name.
    pub scenario: String,
    /// The crowd.
    pub agents: u64,
    /// The time allowed for a p99 tick, in milliseconds.
    pub budget_ms: f64,
    /// Measured or projected.
    pub basis: Basis,
    /// The device that times are projected onto.
    pub device: Option<String>,
    /// Where the stacks ran.
    pub machine: Machine,
    /// The state of the caches when a tick began.
    pub cache: Cache,
    /// How ticks were timed.
    pub method: Method,
    /// The simulated seconds that were timed.
    pub stretch: Stretch,
    /// Simulated seconds for which each crowd was watched.
    pub watched_s: f64,
    /// The file that holds the plot.
    pub plot: String,
    /// Reasons for doubt.
    pub warnings: Vec<String>,
}

/// One set of layers and settings, with its cost and what its crowd achieved.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Stack {
    /// How it differs from the full stack, in a few words.
    pub name: String,
    /// Arguments for `throng run` that select it.
    pub flags: Vec<String>,
    /// What ran.
    pub combination: Combination,
    /// The p99 tick on the device asked about, in milliseconds.
    pub p99_ms: f64,
    /// The least and the most that a projected time plausibly is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p99_range_ms: Option<[f64; 2]>,
    /// The same tick with warm caches, if that is cold.
    pub warm_p99_ms: Option<f64>,
    /// The same tick in a typical single replay, interruptions included.
    pub as_seen_p99_ms: Option<f64>,
    /// Whether `p99_ms` is within the budget.
    pub fits: bool,
    /// The share (0 to 1) of the full stack's looks at neighbours that it still makes.
    pub detail: f64,
    /// The share (0 to 1) of agents that steer and avoid.
    pub awake_share: f64,
    /// The largest change from the full stack, as a share, in goals, departures or time taken.
    pub drift: f64,
    /// Why its crowd does not work; none if it does.
    pub faults: Vec<String>,
}

/// One way in which the pick departs from the full stack.
#[derive(Clone, Debug, Serialize)]
pub struct Compromise {
    /// What it is.
    pub name: String,
    /// The p99 tick of the pick without it, and with it, on the first seed. Milliseconds.
    pub p99_ms: [f64; 2],
    /// The detail, likewise.
    pub detail: [f64; 2],
    /// The drift, likewise.
    pub drift: [f64; 2],
}

/// One change to a stack, and what came of it.
#[derive(Clone, Debug, Serialize)]
pub struct Swap {
    /// Such as "selector fsm".
    pub name: String,
    /// The mean tick over that of the unchanged stack, with warm caches; none if it was not timed.
    pub cost: Option<f64>,
    /// Why it was not timed, or why its crowd does not work.
    pub faults: Vec<String>,
}

impl Advice {
    /// An SVG of each stack's cost against its detail, with the budget as a line.
    pub fn draw(&self) -> String {
        let is_pick = |stack: &Stack| self.pick.as_ref().is_some_and(|it| it.flags == stack.flags);
        let others = || self.tried.iter().filter(|stack| !is_pick(stack));
        let place = |stack: &Stack| (100.0 * stack.detail, stack.p99_ms);
        let series = |name: &str, colour, shape, stacks: Vec<&Stack>| Series {
            name: name.to_owned(),
            look: Look { colour, shape, dashes: 0 },
            points: stacks
                .into_iter()
                .map(place)
                .map(|(x, y)| (x, Some(Estimate::exact(y))))
                .collect(),
        };
        let (working, failing) = others().partition(|stack| stack.faults.is_empty());
        let series = vec![
            series("the pick, on fresh seeds", palette::choice(2), 2, self.pick.iter().collect()),
            series("the crowd works", palette::choice(0), 0, working),
            series("the crowd fails", palette::ALARM, 1, failing),
        ];
        let named = self.pick.iter().chain(others()).map(|stack| {
            let (x, y) = place(stack);
            (x, y, stack.name.clone())
        });
        let device = self.device.as_ref().map(|name| format!("projected to {name}"));
        let subtitle = format!(
            "{}, {} agents, caches {}, {}",
            self.scenario,
            count(self.agents),
            self.cache.name(),
            device.unwrap_or_else(|| "measured".to_owned())
        );
        let heading = Heading::new("advice", "Cost against quality", subtitle);
        let x = Ruler::linear("Detail: % of the full stack's avoidance that still runs");
        let chart = Chart::new(heading, x, Ruler::linear("p99 tick in ms"), series);
        let budget = (self.budget_ms, format!("{} ms", plain(self.budget_ms)));
        chart.levels(vec![budget]).scattered(named.collect()).draw().svg
    }
}

#[cfg(test)]
mod tests {
    use super::{Advice, Stack};

    #[test]
    fn no_name_lies_on_the_budget_line_however_near_its_stack_is() {
        for step in 0..40 {
            let p99_ms = 1.6 + 0.02 * f64::from(step);
            let stack = |name: &str, p99_ms| Stack {
                name: name.into(),
                p99_ms,
                detail: 0.5,
                ..Stack::default()
            };
            let tried = vec![stack("near", p99_ms), stack("far", 3.0)];
            let svg = Advice { tried, budget_ms: 2.0, ..Advice::default() }.draw();
            let down = |text: &str| -> f64 {
                let (before, _) = svg.split_once(&format!("\n{text}\n")).unwrap();
                let (_, y) = before.rsplit_once(" y=\"").unwrap();
                y.split('"').next().unwrap().parse().unwrap()
            };
            // The picture has four units to a pixel, and a name is 16 pixels high.
            assert!((down("near") - down("2 ms")).abs() >= 4.0 * 8.0, "at {p99_ms} ms");
        }
    }
}
