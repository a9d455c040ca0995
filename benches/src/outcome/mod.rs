//! What the crowd achieved, worked out from its visible state between ticks. None of this calls the
//! layers' own geometry, grid or signal logic, so a fault in those cannot excuse itself.

mod events;
mod faults;
mod ground;
mod landmark;
mod minds;
mod neighbours;
mod overlap;
mod pavement;
mod periods;
mod person;
mod places;
mod planless;
mod progress;
mod red_light;
mod search_limit;
mod traffic;
mod warnings;

pub(crate) use events::{Achievement, EventTally};
pub(crate) use faults::{WATCHED_S, faults};
pub(crate) use person::Person;
pub(crate) use warnings::warnings;

use ground::Ground;
use minds::Minds;
use neighbours::Neighbours;
use overlap::{Overlap, Tally};
use pavement::Pavement;
use periods::Periods;
use progress::Progress;
use red_light::{RedLights, Road};
use std::collections::{BTreeMap, BTreeSet};
use throng_layers::AgentId;
use throng_layers::map::{Crossing, Signal};
use throng_reports::results::{Measurement, Outcome, Tiers, Town};
use throng_sim::Simulation;
use traffic::TrafficWatch;

// Ticks between samples. Primes, so that they never keep step with a tier's period.
const TRIAL_PERIOD: u32 = 37;
const RUN_PERIOD: u32 = 13;
/// A tick with LOD on costs a fraction of one without, and a sample costs the same.
const LOD_PERIOD: u32 = 61;
/// Agents named as examples of a fault.
const EXAMPLES: usize = 5;

pub(crate) fn run_period(simulation: &Simulation) -> u32 {
    if simulation.config().lod == "off" { RUN_PERIOD } else { LOD_PERIOD }
}

pub(crate) fn trial_period(simulation: &Simulation) -> u32 {
    run_period(simulation).max(TRIAL_PERIOD)
}

pub(crate) struct Observer {
    period: u32,
    last_tick: Option<u32>,
    people: Vec<Person>,
    neighbours: Neighbours,
    ground: Ground,
    outside: BTreeSet<u32>,
    walking: Tally,
    overlap: Overlap,
    pavement: Pavement,
    progress: Progress,
    red_lights: RedLights,
    /// Of each crossing, as `red_lights` has them, and when they were last looked at.
    timings: Vec<Signal>,
    world_version: Option<u64>,
    minds: Minds,
    periods: Periods,
    traffic: Option<TrafficWatch>,
}

fn roads(crossings: &[Crossing]) -> impl Iterator<Item = Road> {
    crossings.iter().map(|crossing| {
        let (from, to) = (crossing.from, crossing.to);
        let side = (to - from).normalize_or_zero().perp() * crossing.width / 2.0;
        let corners = [from - side, to - side, to + side, from + side];
        Road { corners, level: crossing.level, signal: crossing.signal }
    })
}

impl Observer {
    pub(crate) fn new(simulation: &Simulation, period: u32) -> Self {
        let map = simulation.map();
        let rings = map
            .areas()
            .iter()
            .flat_map(|area| area.rings.iter().map(|ring| (area.level, &ring[..])));
        Self {
            period: period.max(1),
            last_tick: None,
            people: Vec::with_capacity(simulation.len()),
            neighbours: Neighbours::default(),
            ground: Ground::new(rings),
            outside: BTreeSet::new(),
            walking: Tally::default(),
            overlap: Overlap::default(),
            pavement: Pavement::default(),
            progress: Progress::default(),
            red_lights: RedLights::new(roads(map.crossings())),
            timings: map.crossings().iter().map(|it| it.signal).collect(),
            world_version: None,
            minds: Minds::new(simulation),
            periods: Periods::default(),
            traffic: TrafficWatch::new(simulation),
        }
    }

    /// Call after every tick. It looks at the whole crowd only once in its period.
    pub(crate) fn watch(&mut self, simulation: &Simulation) {
        self.heed_held_signals(simulation);
        self.periods.watch(simulation);
        self.minds.watch(simulation);
        if simulation.ticks().is_multiple_of(self.period) {
            self.sample(simulation);
        }
        if let Some(traffic) = &mut self.traffic {
            traffic.watch(simulation);
        }
    }

    fn heed_held_signals(&mut self, simulation: &Simulation) {
        let version = Some(simulation.world_version());
        if std::mem::replace(&mut self.world_version, version) != version {
            let crossings = simulation.crossings();
            if !crossings.iter().map(|it| &it.signal).eq(&self.timings) {
                self.timings = crossings.iter().map(|it| it.signal).collect();
                let entries = self.red_lights.entries;
                self.red_lights = RedLights::new(roads(&crossings));
                self.red_lights.entries = entries;
            }
        }
    }

    /// Looks at the whole crowd now.
    pub(crate) fn sample(&mut self, simulation: &Simulation) {
        if self.last_tick.replace(simulation.ticks()) == Some(simulation.ticks()) {
            return;
        }
        let (people, time) = (&mut self.people, simulation.time());
        people.clear();
        people.extend(Person::everyone(simulation));
        self.minds.sample(simulation, people);
        for person in &*people {
            self.walking.add(person.is_walking);
            if !person.is_riding() && !self.ground.contains(person.position, person.level) {
                self.outside.insert(person.id);
            }
        }
        self.neighbours.rebuild(people);
        self.overlap.sample(people, &self.neighbours, &simulation.viewers());
        self.pavement.sample(people, &self.neighbours, &mut self.ground);
        self.red_lights.sample(people, time);
        self.progress.sample(people, time, |person, visit| {
            simulation.route_while(AgentId(person.id), visit).expect("everyone sampled is present");
        });
    }

    /// Looks once more, and frees its copy of the crowd, since the state hash is about to need room.
    pub(crate) fn sample_at_the_end(&mut self, simulation: &Simulation) {
        self.sample(simulation);
        self.people = Vec::new();
    }

    /// Fills in all that was seen.
    pub(crate) fn report(&self, simulation: &Simulation, figures: &mut Measurement) {
        figures.outcome = Outcome {
            overlap_share: self.overlap.everyone.share().unwrap_or(0.0),
            overlap_share_walkers: self.overlap.walkers.share().unwrap_or(0.0),
            overlap_share_by_tier: self.overlap.tiers.map(Tally::share).into(),
            overlap_share_near_viewers: self.overlap.near_viewers.share(),
            max_penetration_m: self.overlap.deepest.into(),
            outside_walkable: self.outside.len() as u64,
            stuck: self.progress.stuck().count() as u64,
            long_waits: self.progress.long_waits(),
            no_route: self.progress.without_route(),
            no_plan: self.minds.planless.agents().count() as u64,
            progress_m_s: self.progress.speed(),
            red_light_entries: self.red_lights.entries,
            leaked_claims: self.minds.leaked_claims,
            ..Outcome::default()
        };
        figures.town = self.pavement.density().map(|density_seen| Town {
            walking_share: self.walking.share().unwrap_or(0.0),
            density_seen,
            ..Town::default()
        });
        figures.traffic = self.traffic.as_ref().map(TrafficWatch::report);
        figures.contest = self.minds.contest(simulation);
    }

    pub(crate) fn periods(&self) -> BTreeMap<String, Tiers<Option<f64>>> {
        self.periods.achieved()
    }

    /// Each agent that is stuck, and the seconds from and to which it got nowhere. They change only
    /// with a sample, so there are none on a tick without one.
    pub(crate) fn jams(&self, simulation: &Simulation) -> impl Iterator<Item = (u32, [f64; 2])> {
        let sampled = self.last_tick == Some(simulation.ticks());
        sampled.then(|| self.progress.jams()).into_iter().flatten()
    }

    pub(crate) fn first_stuck(&self) -> Vec<u32> {
        self.progress.stuck().take(EXAMPLES).collect()
    }

    pub(crate) fn first_without_plan(&self) -> Vec<u32> {
        self.minds.planless.agents().take(EXAMPLES).collect()
    }

    pub(crate) fn first_outside(&self) -> Vec<u32> {
        self.outside.iter().copied().take(EXAMPLES).collect()
    }
}
