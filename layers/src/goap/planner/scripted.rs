//! The `scripted` planner: go down the goal's list, passing over what cannot be done.
//!
//! A list too long for one plan is handed out in parts, each from where the last was cut.

use super::query::{Answer, Planner, PlannerSetup, Query};
use crate::Problem;
use crate::behaviour::plan::{Bookmark, Plan};
use crate::behaviour::repertoire::{Aim, Repertoire};
use crate::behaviour::rule::Condition;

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
    let (keys, goal_of) =
        setup.repertoires.first().map_or((0, &[][..]), |r| (r.ranges.len(), &r.goal_of[..]));
    let written = (0..goal_of.len()).filter(|&goal| usize::from(goal_of[goal]) == goal);
    Ok(Box::new(Scripted { values: vec![0; keys], steps: written.map(longest).sum() }))
}

impl Scripted {
    /// Goes down the list from `start`. `None` if nothing in that part can be done.
    fn follow(
        &mut self,
        repertoire: &Repertoire,
        query: &Query,
        start: Bookmark,
        aim: &Aim,
    ) -> Option<Answer> {
        let values = &mut self.values;
        values.copy_from_slice(&query.values);
        let rest = aim.script.iter().enumerate().skip(start.step().into());
        let mut steps = rest.filter(|&(_, &action)| {
            let operator = &repertoire.operators[usize::from(action)];
            let holds = |condition: &Condition| condition.holds(|key| values[usize::from(key)]);
            if aim.conditions.iter().all(holds)
                || !repertoire.ways_of(action).any(|way| way.conditions.iter().all(holds))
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
        let plan = Plan::new(start.goal, steps.by_ref().take(Plan::LONGEST).map(|(_, &it)| it));
        let cut = steps.next().and_then(|(at, _)| u16::try_from(at).ok());
        let bookmark = cut.map_or(Bookmark::TOP, |at| Bookmark::new(start.goal, at));
        plan.first().map(|_| Answer { plan, bookmark, ..Answer::default() })
    }
}

impl Planner for Scripted {
    fn plan(&mut self, repertoires: &[Repertoire], queries: &[Query], answers: &mut [Answer]) {
        for (query, answer) in queries.iter().zip(answers) {
            let repertoire = &repertoires[usize::from(query.profession)];
            let plans = repertoire.aims(query.goals).filter_map(|(goal, aim)| {
                let marked = Some(query.bookmark).filter(|it| it.goal == goal && it.step() > 0);
                let mut starts = marked.into_iter().chain([Bookmark::new(goal, 0)]);
                Some((aim.cost, starts.find_map(|at| self.follow(repertoire, query, at, aim))?))
            });
            *answer = plans.min_by_key(|it| it.0).map(|it| it.1).unwrap_or_default();
        }
    }

    fn extra_definition_size(&self) -> usize {
        self.steps
    }
}
