//! Throng against itself on `town`: larger crowds, more threads, LOD, and its worst ticks.
//!
//! A town takes too long to warm up for every lap, so each lap resumes a snapshot of it.

use crate::contest::{Contest, Side};
use crate::remembered::Remembered;
use crate::replays::{Lap, Statistic, median, p99, time_step};
use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;
use throng_datasets::LoadOptions;
use throng_reports::statistics::quantile;
use throng_sim::{Config, Scenario, Simd, Simulation, Snapshot};

/// Ticks before timing: everyone has a plan and a route, and queues have formed.
const WARM_UP: u32 = 270;
/// Ticks after resuming that are not timed: they fill the caches and make the lists.
const LEAD_IN: usize = 4;
/// Ticks in a lap: a whole number of every tier's period.
const LAP: usize = 90;
/// With LOD off any ticks will do, and short laps let the two sides meet the same machine.
const SHORT_LAP: usize = 12;
/// Ticks timed before a scenario's event, and after it.
const BEFORE: usize = 60;
const AFTER: usize = 240;

thread_local!(static TOWNS: Remembered<Snapshot> = Remembered::new());

/// A built-in scenario, and how it is run.
#[derive(Clone, Copy)]
struct Town {
    name: &'static str,
    agents: u32,
    lod: &'static str,
    threads: usize,
    /// The tick at which a lap resumes.
    start: fn(&Scenario) -> u32,
}

impl Town {
    fn new(agents: u32, lod: &'static str) -> Self {
        Self { name: "town", agents, lod, threads: 1, start: |_| WARM_UP }
    }

    /// Threads change no result, so every warm-up uses two.
    fn warm_up(self, seed: u64) -> Snapshot {
        let (mut options, mut config) = (LoadOptions::default(), Config::default());
        (options.agents, options.seed) = (Some(self.agents), seed);
        (config.threads, config.lod, config.seed) = (2, self.lod.into(), seed);
        let scenario = throng_datasets::load(self.name, &options).expect("a built-in loads");
        let mut town = Simulation::new(&scenario, &config).expect("a built-in starts");
        (0..(self.start)(&scenario)).for_each(|_| town.tick());
        town.snapshot()
    }

    /// A lap of `ticks` on one seed.
    fn replay(self, seed: u64, ticks: usize) -> impl Fn() -> Lap {
        let key = format!("{} {} {} {seed}", self.name, self.agents, self.lod);
        let mut saved = Snapshot::clone(&TOWNS.with(|towns| towns.get(key, || self.warm_up(seed))));
        saved.run_on(self.threads, Simd::Auto);
        move || {
            let mut town = saved.resume(&Default::default()).expect("a snapshot resumes");
            (0..LEAD_IN).for_each(|_| town.tick());
            let steps =
                (0..ticks).map(|_| time_step(self.agents as usize, || town.tick())).collect();
            let awake = town.agents().filter(|agent| agent.awake).count();
            Lap { steps, figures: vec![("awake", awake as f64)] }
        }
    }

    /// A side whose time is its mean tick.
    fn side(self, name: &str, ticks: usize) -> Side {
        let side = Side::new(name, move |seed| self.replay(seed, ticks)).with_tick_of(self.agents);
        if self.agents < 1_000_000 { side } else { side.on_one_seed() }
    }

    /// Two sides that each judge some ticks of one lap. They have their turns one after the other,
    /// so the first to have one runs the lap, and leaves it for the second.
    fn two_views(self, views: [(&str, Range<usize>, Statistic); 2]) -> [Side; 2] {
        let (ticks, left) = (views[1].1.end, Rc::new(Cell::new(None)));
        views.map(|(name, part, statistic)| {
            let left = Rc::clone(&left);
            let prepare = move |seed| {
                let (replay, left, part) =
                    (self.replay(seed, ticks), Rc::clone(&left), part.clone());
                move || {
                    let lap = left.take().unwrap_or_else(|| {
                        let lap = replay();
                        left.set(Some(lap.clone()));
                        lap
                    });
                    Lap { steps: lap.steps[part.clone()].to_vec(), ..lap }
                }
            };
            Side::new(name, prepare).judged_by(statistic).with_tick_of(self.agents)
        })
    }
}

fn contest(name: &str, summary: &str, sides: impl FnOnce() -> Vec<Side> + 'static) -> Contest {
    Contest {
        name: name.into(),
        summary: format!("{summary}, per agent-tick"),
        sides: Box::new(sides),
    }
}

fn growth(name: &str, [few, many]: [u32; 2], ceiling: f64) -> Contest {
    let size = |agents| Town::new(agents, "off").side(&format!("{agents} agents"), SHORT_LAP);
    contest(name, "ten times the crowd", move || vec![size(few), size(many).ceiling(ceiling)])
}

fn threads(agents: u32, ticks: usize, floor: f64) -> Contest {
    let on = move |name, threads| Town { threads, ..Town::new(agents, "off") }.side(name, ticks);
    contest(&format!("threads-{agents}"), "two threads against one", move || {
        vec![on("two threads", 2), on("one thread", 1).floor(floor)]
    })
}

fn evenness(lod: &'static str) -> Contest {
    contest(&format!("p99-lod-{lod}"), "10000 agents, the slow ticks", move || {
        let [usual, slow] = Town::new(10_000, lod)
            .two_views([("median tick", 0..900, median), ("p99 tick", 0..900, p99)]);
        vec![usual, slow.ceiling(1.5)]
    })
}

/// The tick from which a lap has [`BEFORE`] timed ticks until the scenario's first event.
fn before_the_event(scenario: &Scenario) -> u32 {
    let events = scenario.events.iter().map(|event| event.at);
    let cues = events.chain(scenario.groups.iter().map(|group| group.enters_at));
    let cue = cues.filter(|&at| at > 0.0).fold(scenario.seconds, f32::min);
    // One to spare, since the event may be rounded to the tick before.
    (cue / scenario.dt) as u32 - (LEAD_IN + BEFORE + 1) as u32
}

/// The slowest tick in the seconds after a scenario's event, against the median before it.
fn worst_frame(name: &'static str, lod: &'static str) -> Contest {
    let town = Town { name, start: before_the_event, ..Town::new(10_000, lod) };
    let summary = format!("10000 agents, lod {lod}, the worst tick");
    contest(&name.replace("town", "worst"), &summary, move || {
        let [usual, worst] = town.two_views([
            ("median tick before", 0..BEFORE, median),
            ("slowest tick in 8 s after", BEFORE..BEFORE + AFTER, |ticks| quantile(ticks, 1.0)),
        ]);
        vec![usual, worst.ceiling(3.0)]
    })
}

pub(crate) fn contests() -> Vec<Contest> {
    vec![
        growth("growth-100k", [10_000, 100_000], 1.2),
        growth("growth-million", [100_000, 1_000_000], 1.5),
        threads(100_000, SHORT_LAP, 1.6),
        threads(3000, 5 * LAP, 1.25),
        // Both sides take the same path here, so the floor allows for noise alone.
        threads(500, 10 * LAP, 0.97),
        contest("lod-100k", "one viewer, tiers from 50, 100 and 300 m", || {
            let side = |lod, ticks| Town::new(100_000, lod).side(lod, ticks);
            vec![side("distance", LAP), side("off", SHORT_LAP).floor(5.0)]
        }),
        contest("lod-million", "a million agents on two threads", || {
            vec![Town { threads: 2, ..Town::new(1_000_000, "distance") }.side("distance", LAP)]
        }),
        evenness("off"),
        evenness("distance"),
        worst_frame("town-burst", "off"),
        worst_frame("town-alarm", "off"),
        worst_frame("town-teleport", "distance"),
    ]
}
