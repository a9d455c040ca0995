//! A profession's goals and actions, as a planner sees them.

use super::plan::Plan;
use super::rule::{Condition, Operator};
use crate::Origin;
use crate::goal::Goals;

/// Planners count cost in whole numbers; this many make one unit of a behaviour's.
pub const COST_UNIT: u32 = 100;

/// What one profession can want and do. Keys are numbered with the agent's first, then the world's.
///
/// An action or a goal whose conditions have an `or` comes once for each way to meet them: the first
/// under its own number, and the others after all the rest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Repertoire {
    /// Each key's lowest and highest value.
    pub ranges: Vec<[i32; 2]>,
    /// Every action, at this profession's cost. One that it cannot do has no effects.
    pub operators: Vec<Operator>,
    /// Each action's target.
    pub targets: Vec<Option<u8>>,
    /// Every goal; `None` for one that it may not pursue.
    pub goals: Vec<Option<Aim>>,
    /// For each operator, the action of the behaviour that it is a way to do.
    pub(crate) action_of: Vec<u8>,
    /// For each of `goals`, the goal of the behaviour that it is a way to reach.
    pub(crate) goal_of: Vec<u8>,
}

/// A goal, as one profession pursues it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Aim {
    /// It is reached when all hold.
    pub conditions: Vec<Condition>,
    /// Added to its plan's cost.
    pub cost: u32,
    /// The actions that bear on it, ascending.
    pub actions: Vec<u8>,
    /// The fixed list for the `scripted` planner.
    pub script: Vec<u8>,
    /// Where it was written.
    pub origin: Origin,
    /// A mask of the targets that its actions go to.
    pub(crate) targets: u32,
    /// The keys that it and its actions read.
    pub(crate) keys: Vec<u16>,
}

impl Repertoire {
    /// The goals among `goals` that this profession may pursue.
    pub fn aims(&self, goals: Goals) -> impl Iterator<Item = (u8, &Aim)> {
        goals.iter().filter_map(|goal| Some((goal, self.goals.get(usize::from(goal))?.as_ref()?)))
    }

    /// Each way to reach one of the behaviour's goals, if this profession may pursue it.
    pub(crate) fn ways_to(&self, goal: u8) -> impl Iterator<Item = (u8, &Aim)> + Clone {
        ways(&self.goal_of, goal)
            .filter_map(|way| Some((way, self.goals[usize::from(way)].as_ref()?)))
    }

    /// Each way to do one of the behaviour's actions.
    pub(crate) fn ways_of(&self, action: u8) -> impl Iterator<Item = &Operator> {
        ways(&self.action_of, action).map(|way| &self.operators[usize::from(way)])
    }

    /// Whether this profession may pursue `goal`, and has reached it.
    pub(crate) fn is_met(&self, goal: u8, value: impl Fn(u16) -> i32) -> bool {
        self.ways_to(goal).any(|(_, aim)| aim.conditions.iter().all(|it| it.holds(&value)))
    }

    /// A planner's plan in the behaviour's own numbers.
    pub(crate) fn as_written(&self, plan: Plan) -> Plan {
        let written = |of: &[u8], way: u8| of.get(usize::from(way)).copied().unwrap_or(way);
        Plan::new(
            written(&self.goal_of, plan.goal),
            plan.actions().map(|it| written(&self.action_of, it)),
        )
    }

    /// The actions with an effect that may bring `condition` about.
    pub(crate) fn providers<'a>(&'a self, condition: &'a Condition) -> impl Iterator<Item = usize> {
        (0..self.operators.len()).filter(move |&action| {
            self.operators[action].effects.iter().any(|effect| {
                effect.may_help(condition, &self.ranges) && !effect.sets_short_of(condition)
            })
        })
    }
}

/// The places in `of` that hold `number`. The extra ways come last, so few are looked at.
fn ways(of: &[u8], number: u8) -> impl Iterator<Item = u8> + Clone {
    let extra = (0..of.len()).rev().take_while(move |&way| usize::from(of[way]) != way);
    let all = std::iter::once(usize::from(number)).chain(extra);
    all.filter(move |&way| of.get(way) == Some(&number)).map(|way| way as u8)
}
