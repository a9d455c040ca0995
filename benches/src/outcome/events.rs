//! What a stretch of ticks brought about, counted from their events. It never reads the crowd, so
//! it can run between timed ticks.

use super::places::PlaceTally;
use throng_reports::results::Measurement;
use throng_reports::statistics::quantile;
use throng_sim::{AgentId, Errand, Event, Group, Simulation};

#[derive(Clone, Debug)]
pub(crate) struct EventTally {
    exited: u64,
    despawned: u64,
    /// By the goal's number.
    goals: Vec<u64>,
    trips_s: Vec<f64>,
    has_exits: bool,
    places: PlaceTally,
}

/// What a crowd got done, in the figures by which one stack is held against another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Achievement {
    pub(crate) goals: u64,
    /// Agents that exited or were despawned.
    pub(crate) departures: u64,
    pub(crate) trips: u64,
    /// The trips' simulated seconds, summed.
    pub(crate) trips_s: f64,
    /// Simulated seconds that it ran, which are fewer if everyone left.
    pub(crate) seconds: f64,
}

fn is_bound_out(group: &Group) -> bool {
    matches!(group.errand, Errand::Exit(_))
}

impl EventTally {
    pub(crate) fn new(simulation: &Simulation) -> Self {
        let goals = simulation.scenario().behaviour.as_ref().map_or(0, |it| it.goals.len());
        let has_exits = simulation.scenario().groups.iter().any(is_bound_out);
        Self {
            has_exits,
            exited: 0,
            despawned: 0,
            goals: vec![0; goals],
            trips_s: Vec::new(),
            places: PlaceTally::default(),
        }
    }

    /// Call after every tick that counts.
    pub(crate) fn watch(&mut self, simulation: &Simulation) {
        for event in simulation.events() {
            match *event {
                Event::Exited { .. } => self.exited += 1,
                Event::Despawned { .. } => self.despawned += 1,
                Event::GoalCompleted { goal, .. } => self.goals[usize::from(goal)] += 1,
                Event::TripEnded { agent, .. } if self.is_leaving(simulation, agent) => {}
                Event::TripEnded { seconds, .. } => self.trips_s.push(seconds.into()),
                _ => self.places.watch(event),
            }
        }
    }

    /// Whether someone bound for an exit ends a trip before it leaves is chance, and depends on LOD.
    fn is_leaving(&self, simulation: &Simulation, agent: AgentId) -> bool {
        let group = || simulation.agent(agent).ok()?.group;
        self.has_exits && group().is_some_and(|it| is_bound_out(&simulation.scenario().groups[it]))
    }

    pub(crate) fn achievement(&self, simulation: &Simulation) -> Achievement {
        Achievement {
            goals: self.goals.iter().sum(),
            departures: self.exited + self.despawned,
            trips: self.trips_s.len() as u64,
            trips_s: self.trips_s.iter().sum(),
            seconds: simulation.time(),
        }
    }

    /// Adds the counts to what the observer has reported.
    pub(crate) fn report(mut self, simulation: &Simulation, figures: &mut Measurement) {
        figures.outcome.places = self.places.report(simulation, figures.seconds);
        let outcome = &mut figures.outcome;
        (outcome.exited, outcome.despawned) = (self.exited, self.despawned);
        outcome.goals_completed = self.goals.iter().sum();
        let goals = simulation.scenario().behaviour.iter().flat_map(|it| &it.goals);
        outcome.goals_by_kind = goals.map(|goal| goal.name.clone()).zip(self.goals).collect();
        self.trips_s.sort_by(f64::total_cmp);
        if let Some(town) = figures.town.as_mut().filter(|_| !self.trips_s.is_empty()) {
            town.trips = self.trips_s.len() as u64;
            town.trip_mean_s = Some(self.trips_s.iter().sum::<f64>() / town.trips as f64);
            town.trip_p95_s = Some(quantile(&self.trips_s, 0.95));
        }
    }
}
