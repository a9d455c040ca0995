//! Throng against itself on `town`: larger crowds, more threads, LOD, and its worst ticks.
//!
//! A town takes too long to warm up for every lap, so each lap resumes a snapshot of it.

use crate::contest::{Contest, Side};
use crate::replays::{Lap, Statistic, mean, median, time_step};
use throng_datasets::LoadOptions;
use throng_reports::statistics::quantile;
use throng_sim::{Config, Simulation};

/// Ticks before timing: everyone has a plan and a route, and queues have formed.
const WARM_UP: u32 = 270;
/// Ticks in a lap: a whole number of every tier's period.
const LAP: u32 = 90;
/// With LOD off any ticks will do, and short laps let the two sides meet the same machine.
const SHORT_LAP: u32 = 12;

fn start(name: &str, agents: u32, config: &Config) -> Simulation {
    let mut options = LoadOptions::default();
    (options.agents, options.seed) = (Some(agents), config.seed);
    let scenario = throng_datasets::load(name, &options).expect("a built-in scenario loads");
    Simulation::new(&scenario, config).expect("a built-in scenario starts")
}

fn config(threads: usize, lod: &str) -> Config {
    let mut config = Config::default();
    (config.threads, config.lod) = (threads, lod.into());
    config
}

/// Resumes `town` as it now stands, and times `ticks` of it after `lead_in`.
fn replay(town: &Simulation, lead_in: u32, ticks: u32) -> impl Fn() -> Lap + use<> {
    let (saved, agents) = (town.snapshot(), town.scenario().agents() as usize);
    move || {
        let mut town = saved.resume(&Default::default()).expect("a snapshot resumes");
        (0..lead_in).for_each(|_| town.tick());
        let steps = (0..ticks).map(|_| time_step(agents, || town.tick())).collect();
        let awake = town.agents().filter(|agent| agent.awake).count();
        Lap { steps, figures: vec![("awake", awake as f64)] }
    }
}

fn side(name: &str, agents: u32, config: &Config, ticks: u32, statistic: Statistic) -> Side {
    let mut config = config.clone();
    let prepare = move |seed| {
        config.seed = seed;
        let mut town = start("town", agents, &config);
        (0..WARM_UP).for_each(|_| town.tick());
        replay(&town, 4, ticks)
    };
    Side::new(name, prepare).judged_by(statistic)
}

fn contest(name: &str, summary: &str, sides: impl FnOnce() -> Vec<Side> + 'static) -> Contest {
    Contest {
        name: name.into(),
        summary: format!("{summary}, per agent-tick"),
        sides: Box::new(sides),
    }
}

fn growth(name: &str, [few, many]: [u32; 2], ceiling: f64) -> Contest {
    let size =
        |agents| side(&format!("{agents} agents"), agents, &config(1, "off"), SHORT_LAP, mean);
    contest(name, "ten times the crowd", move || vec![size(few), size(many).ceiling(ceiling)])
}

fn threads(agents: u32, ticks: u32, floor: f64) -> Contest {
    let on = move |name, threads| side(name, agents, &config(threads, "off"), ticks, mean);
    contest(&format!("threads-{agents}"), "two threads against one", move || {
        vec![on("two threads", 2), on("one thread", 1).floor(floor)]
    })
}

fn evenness(lod: &'static str) -> Contest {
    let of = move |name, measure| side(name, 10_000, &config(1, lod), 900, measure);
    contest(&format!("p99-lod-{lod}"), "10000 agents, the slow ticks", move || {
        vec![of("median tick", median), of("p99 tick", |ticks| quantile(ticks, 0.99)).ceiling(1.5)]
    })
}

/// The slowest tick in the seconds after a scenario's event, against the median before it.
fn worst_frame(name: &'static str, lod: &'static str) -> Contest {
    let around = move |label, lead_in, ticks| {
        Side::new(label, move |seed| {
            let mut config = config(1, lod);
            config.seed = seed;
            let mut town = start(&format!("town-{name}"), 10_000, &config);
            let scenario = town.scenario();
            let events = scenario.events.iter().map(|event| event.at);
            let cues = events.chain(scenario.groups.iter().map(|group| group.enters_at));
            let cue = cues.filter(|&at| at > 0.0).fold(scenario.seconds, f32::min);
            while town.time() < f64::from(cue) - 6.0 {
                town.tick();
            }
            replay(&town, lead_in, ticks)
        })
    };
    let summary = format!("10000 agents, lod {lod}, the worst tick");
    contest(&format!("worst-{name}"), &summary, move || {
        let after = around("slowest tick in 8 s after", 170, 250);
        vec![
            around("median tick before", 60, 110).judged_by(median),
            after.judged_by(|ticks| quantile(ticks, 1.0)).ceiling(3.0),
        ]
    })
}

pub(crate) fn contests() -> Vec<Contest> {
    let lod = |name, agents, threads| side(name, agents, &config(threads, name), LAP, mean);
    vec![
        growth("growth-100k", [10_000, 100_000], 1.3),
        growth("growth-million", [100_000, 1_000_000], 1.5),
        threads(100_000, SHORT_LAP, 1.6),
        // Both sides take the same path here, so the floor allows for noise alone.
        threads(500, 20 * LAP, 0.97),
        contest("lod-100k", "one viewer, tiers from 50, 100 and 300 m", move || {
            vec![lod("distance", 100_000, 1), lod("off", 100_000, 1).floor(5.0)]
        }),
        contest("lod-million", "a million agents on two threads", move || {
            vec![lod("distance", 1_000_000, 2)]
        }),
        evenness("off"),
        evenness("distance"),
        worst_frame("burst", "off"),
        worst_frame("alarm", "off"),
        worst_frame("teleport", "distance"),
    ]
}
