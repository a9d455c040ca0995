//! Which conditions can be met at all, and what is to blame when one cannot.

use super::logic::Logic;
use super::repertoire::{Aim, Repertoire};
use super::rule::{Condition, Operand, Operation};
use super::spec::Behaviour;
use crate::Problem;

/// A relaxed view, in which no effect undoes another: what it calls unreachable certainly is.
pub(crate) struct Reach<'a> {
    logic: &'a Logic,
    repertoire: &'a Repertoire,
    holds: &'a dyn Fn(&Condition) -> bool,
    has_target: &'a dyn Fn(usize) -> bool,
    /// By action.
    doable: Vec<bool>,
}

impl<'a> Reach<'a> {
    pub(crate) fn new(
        logic: &'a Logic,
        repertoire: &'a Repertoire,
        holds: &'a dyn Fn(&Condition) -> bool,
        has_target: &'a dyn Fn(usize) -> bool,
    ) -> Self {
        let doable = vec![false; repertoire.operators.len()];
        let mut reach = Self { logic, repertoire, holds, has_target, doable };
        let opens = |reach: &Self, action: usize| {
            let mut conditions = repertoire.operators[action].conditions.iter();
            !reach.doable[action] && has_target(action) && conditions.all(|it| reach.can_meet(it))
        };
        while let Some(action) = (0..reach.doable.len()).find(|&action| opens(&reach, action)) {
            reach.doable[action] = true;
        }
        reach
    }

    fn can_meet(&self, condition: &Condition) -> bool {
        (self.holds)(condition) || self.repertoire.providers(condition).any(|it| self.doable[it])
    }

    /// The deepest condition under `goal` that nothing can meet, and why.
    pub(crate) fn blame(&self, goal: &'a [Condition]) -> Option<(String, String)> {
        let mut condition = goal.iter().find(|condition| !self.can_meet(condition))?;
        let mut seen = vec![false; self.doable.len()];
        let why = loop {
            let Some(action) = self.repertoire.providers(condition).next() else {
                break "no action that this profession has brings it about".to_owned();
            };
            let spec =
                &self.logic.behaviour.actions[usize::from(self.repertoire.action_of[action])];
            if let Some(target) = spec.target.as_ref().filter(|_| !(self.has_target)(action)) {
                break format!("`{}` would bring it about, but finds no `{target}`", spec.name);
            }
            let needs = &self.repertoire.operators[action].conditions;
            match needs.iter().find(|condition| !self.can_meet(condition)) {
                Some(deeper) if !std::mem::replace(&mut seen[action], true) => condition = deeper,
                _ => break format!("`{}` would bring it about, but depends on it", spec.name),
            }
        };
        Some((self.logic.wording(condition), why))
    }
}

impl Logic {
    pub(crate) fn wording(&self, condition: &Condition) -> String {
        let key = self.key_name(condition.key);
        let is_flag = self.ranges[usize::from(condition.key)] == [0, 1];
        match (condition.operand, [0, 1].map(|value| condition.holds(|_| value))) {
            (Operand::Number(_), [false, true]) if is_flag => key.to_owned(),
            (Operand::Number(_), [true, false]) if is_flag => format!("not {key}"),
            (Operand::Number(number), _) => {
                format!("{key} {} {number}", condition.comparison.symbol())
            }
            (Operand::Key(other), _) => {
                format!("{key} {} {}", condition.comparison.symbol(), self.key_name(other))
            }
        }
    }

    /// Whether `condition` may come to hold with no action of this profession's.
    fn may_hold_unaided(&self, profession: usize, condition: &Condition) -> bool {
        let (profession, key) = (&self.professions[profession], condition.key);
        let Some(&[mut low, mut high]) = profession.start.get(usize::from(key)) else {
            return true;
        };
        let mut sensed = self.sensors[0].iter().map(|it| it.key);
        if sensed.any(|it| it == key) || self.latches.iter().any(|latch| latch.key == key) {
            return true;
        }
        let Operand::Number(number) = condition.operand else { return true };
        let drifts = self.needs.iter().zip(&profession.rates).filter(|(need, _)| need.key == key);
        let drifts = drifts.map(|(_, &rate)| rate.partial_cmp(&0.0).map_or(0, |sign| sign as i32));
        let suffered = self.actions.iter().flat_map(|action| &action.target_effects);
        let changes = suffered.chain(self.sequels.iter().flatten()).filter(|it| it.key == key);
        let range = self.ranges[usize::from(key)];
        for operation in changes.map(|effect| effect.operation).chain(drifts.map(Operation::Add)) {
            let reached = match operation {
                Operation::Set(value) => value,
                Operation::Add(0) => low,
                Operation::Add(amount) => range[usize::from(amount > 0)],
            };
            (low, high) = (low.min(reached), high.max(reached));
        }
        [low, high, number.clamp(low, high)].iter().any(|&value| condition.holds(|_| value))
    }
}

impl Behaviour {
    /// Whether it compiles. Custom kinds are taken on trust.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<(), Problem> {
        Logic::new(self, 1.0 / 30.0, None).map(drop)
    }

    /// Whatever would keep it from running as meant: what [`Self::validate`] finds, faults in its
    /// policies, and goals that no action reaches.
    pub fn check(&self) -> Vec<Problem> {
        let logic = match Logic::new(self, 1.0 / 30.0, None) {
            Ok(logic) => logic,
            Err(problem) => return vec![problem],
        };
        let mut problems = Vec::new();
        for (index, profession) in self.professions.iter().enumerate() {
            if self.professions[..index].iter().all(|other| other.policy != profession.policy) {
                for problem in profession.policy.check(&logic.keys, &self.goal_names()) {
                    if !problems.contains(&problem) {
                        problems.push(problem);
                    }
                }
            }
            let repertoire = &logic.professions[index].repertoire;
            let unaided = |condition: &Condition| logic.may_hold_unaided(index, condition);
            let reach = Reach::new(&logic, repertoire, &unaided, &|_| true);
            for (goal, number) in self.goals.iter().zip(0..=u8::MAX) {
                let idle = |aim: &Aim| {
                    let why = "no action that this profession has brings it about".to_owned();
                    aim.actions.is_empty().then(|| (logic.wording(&aim.conditions[0]), why))
                };
                let ways = repertoire.ways_to(number);
                let blamed =
                    ways.map(|(_, aim)| reach.blame(&aim.conditions).or_else(|| idle(aim)));
                let first = blamed.collect::<Option<Vec<_>>>().into_iter().flatten().next();
                problems.extend(first.map(|(part, why)| {
                    let (who, name) = (&profession.name, &goal.name);
                    let cause =
                        format!("`{who}` cannot reach the goal `{name}`: it needs `{part}`");
                    Problem::new(format!("{cause}, and {why}")).at(&goal.origin)
                }));
            }
        }
        problems
    }
}
