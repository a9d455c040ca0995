//! How the decision layers did: unmet needs, missing plans, leaked claims, and how fast agents react.

use super::Person;
use super::overlap::Tally;
use super::person::entry;
use super::planless::Planless;
use std::collections::BTreeMap;
use throng_reports::results::Contest;
use throng_sim::{Happening, Simulation};

/// Seconds after an event within which a change of goal may be an answer to it.
const LONGEST_REACTION: f32 = 5.0;

#[derive(Debug, Default)]
pub(crate) struct Minds {
    pub(crate) leaked_claims: u64,
    pub(super) planless: Planless,
    unmet: Tally,
    reaction: Option<Reaction>,
}

impl Minds {
    pub(crate) fn new(simulation: &Simulation) -> Self {
        let scenario = simulation.scenario();
        let ticks = |seconds: f32| (seconds / scenario.dt).round() as u32;
        let keyed = scenario.events.iter().filter(|e| matches!(e.what, Happening::SetKey { .. }));
        let next =
            keyed.map(|event| ticks(event.at)).filter(|&tick| tick > simulation.ticks()).min();
        let reaction = next.map(|event| Reaction::new(event, ticks(LONGEST_REACTION)));
        Self { reaction, ..Self::default() }
    }

    /// Call after every tick.
    pub(crate) fn watch(&mut self, simulation: &Simulation) {
        if let Some(reaction) = &mut self.reaction {
            reaction
                .watch(simulation.ticks(), simulation.minds().map(|mind| (mind.id.0, mind.goal)));
        }
    }

    /// Also marks those among `people` who stand in a queue.
    pub(crate) fn sample(&mut self, simulation: &Simulation, people: &mut [Person]) {
        let time = simulation.time();
        for (person, mind) in people.iter_mut().zip(simulation.minds()) {
            person.queued = mind.queued;
            if mind.profession.is_some() {
                self.unmet.add(mind.need_unmet);
                self.planless.sample(&mind, time);
            }
        }
        self.leaked_claims = self.leaked_claims.max(simulation.leaked_claims());
    }

    pub(crate) fn contest(&self, simulation: &Simulation) -> Option<Contest> {
        simulation.decision_sizes().map(|sizes| Contest {
            goals: sizes.goals as u64,
            selector_bytes_per_agent: Some(sizes.selector_bytes_per_agent as f64),
            planner_bytes_per_agent: Some(sizes.planner_bytes_per_agent as f64),
            selector_definition_size: sizes.selector_definition_size.map(|size| size as u64),
            planner_definition_size: Some(sizes.planner_definition_size as u64),
            unmet_need_share: self.unmet.share(),
            reaction_ticks: self.reaction.as_ref().and_then(Reaction::mean_ticks),
            ..Contest::default()
        })
    }
}

/// The changes of goal that follow one event.
#[derive(Debug)]
struct Reaction {
    /// Ticks run before the one that holds the event.
    event: u32,
    longest: u32,
    /// Each agent's goal when last seen.
    goals: Vec<Option<u8>>,
    /// For each goal, the agents that took it up, and how many ticks after the event they first did.
    takers: BTreeMap<u8, BTreeMap<u32, u32>>,
}

impl Reaction {
    fn new(event: u32, longest: u32) -> Self {
        Self { event, longest, goals: Vec::new(), takers: BTreeMap::new() }
    }

    fn watch(&mut self, ticks: u32, goals: impl Iterator<Item = (u32, Option<u8>)>) {
        let Some(delay) = ticks.checked_sub(self.event).filter(|&delay| delay <= self.longest)
        else {
            return;
        };
        for (id, goal) in goals {
            let before = std::mem::replace(entry(&mut self.goals, id), goal);
            if let Some(goal) = goal.filter(|_| delay > 0 && goal != before) {
                self.takers.entry(goal).or_default().entry(id).or_insert(delay);
            }
        }
    }

    /// Agents change goals for their own reasons too. The answer to the event is taken to be the
    /// goal that most of them took up.
    fn mean_ticks(&self) -> Option<f64> {
        let delays = self.takers.values().max_by_key(|delays| delays.len())?;
        Some(delays.values().map(|&ticks| f64::from(ticks)).sum::<f64>() / delays.len() as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::Reaction;

    #[test]
    fn reaction_time_leaves_out_those_who_changed_goal_for_other_reasons() {
        let mut reaction = Reaction::new(10, 150);
        assert_eq!(reaction.mean_ticks(), None);
        // Each agent's new goal, and the tick after which it is seen.
        let changes = [(7, 11), (7, 15), (2, 100), (7, 5), (7, 400)];
        for tick in 1..500 {
            let goals = changes.map(|(goal, at)| Some(if tick >= at { goal } else { 0 }));
            reaction.watch(tick, (0..).zip(goals));
        }
        assert_eq!(reaction.mean_ticks(), Some(3.0));
    }
}
