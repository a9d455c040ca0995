//! The `scripted` planner: go down the goal's list, passing over what cannot be done.

use super::{Aim, Answer, Plan, Planner, PlannerSetup, Query, Repertoire};
use crate::Problem;
use crate::goap::rule::Condition;

struct Scripted {
    /// The keys as the steps so far would leave them.
    values: Vec<i32>,
    steps: usize,
}

pub(super) fn compile(setup: &PlannerSetup<'_>) -> Result<Box<dyn Planner>, Problem> {
    let longest = |goal: usize| {
        let aims = setup.repertoires.iter().filter_map(|it| it.goals[goal].as_ref());
        aims.map(|aim| aim.script.len()).max().unwrap_or_default()
    };
    let (keys, goals) =
        setup.repertoires.first().map_or((0, 0), |r| (r.ranges.len(), r.goals.len()));
    Ok(Box::new(Scripted { values: vec![0; keys], steps: (0..goals).map(longest).sum() }))
}

impl Scripted {
    fn follow(&mut self, repertoire: &Repertoire, query: &Query, goal: u8, aim: &Aim) -> Plan {
        let values = &mut self.values;
        values.copy_from_slice(&query.values);
        let steps = aim.script.iter().copied().filter(|&action| {
            let operator = &repertoire.operators[usize::from(action)];
            let holds = |condition: &Condition| condition.holds(|key| values[usize::from(key)]);
            if aim.conditions.iter().all(holds)
                || !operator.conditions.iter().all(holds)
                || query.travel(0, repertoire.targets[usize::from(action)]).is_none()
            {
                return false;
            }
            // A step that changes nothing which the goal depends on has been done already.
            let mut changes = false;
            for effect in operator.effects.iter().filter(|effect| aim.keys.contains(&effect.key)) {
                let key = usize::from(effect.key);
                let after = effect.applied(values[key], repertoire.ranges[key]);
                changes |= std::mem::replace(&mut values[key], after) != after;
            }
            changes || !aim.actions.contains(&action)
        });
        Plan::new(goal, steps)
    }
}

impl Planner for Scripted {
    fn plan(&mut self, repertoires: &[Repertoire], queries: &[Query], answers: &mut [Answer]) {
        for (query, answer) in queries.iter().zip(answers) {
            let repertoire = &repertoires[usize::from(query.profession)];
            let plans = (repertoire.aims(query.goals))
                .map(|(goal, aim)| (aim.cost, self.follow(repertoire, query, goal, aim)));
            let best = plans.filter(|(_, plan)| plan.first().is_some()).min_by_key(|it| it.0);
            *answer = Answer { plan: best.map_or(Plan::NONE, |(_, plan)| plan), ..Answer::default() };
        }
    }

    fn extra_definition_size(&self) -> usize {
        self.steps
    }
}
