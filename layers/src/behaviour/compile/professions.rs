//! Putting each profession's parameters into the shared goals and actions.

use super::names::{MOST_NUMBERED, Names, each, not_negative, number, positive, within};
use crate::Problem;
use crate::behaviour::logic::{CompiledAction, CompiledProfession};
use crate::behaviour::repertoire::{Aim, COST_UNIT, Repertoire};
use crate::behaviour::requirement::Requirement;
use crate::behaviour::rule::{self, Condition, Operator};
use crate::behaviour::spec::{GoalSpec, Profession, Scope};

fn cost(value: f32) -> Result<u32, Problem> {
    Ok((not_negative("cost", value)? * COST_UNIT as f32).round() as u32)
}

/// Every way to meet each of `requirements`, and which of them it meets: each one's first, then the rest.
fn ways_of<'a>(
    what: &str,
    requirements: impl Iterator<Item = &'a Requirement> + Clone,
) -> Result<(Vec<u8>, Vec<Vec<Condition>>), Problem> {
    let numbered = (0..=u8::MAX).zip(requirements);
    let firsts = numbered.clone().map(|(number, it)| (number, it.ways[0].clone()));
    let rest =
        numbered.flat_map(|(number, it)| it.ways[1..].iter().map(move |way| (number, way.clone())));
    let all: (Vec<_>, _) = firsts.chain(rest).unzip();
    let refusal = || {
        Problem::new(format!(
            "a behaviour holds at most {MOST_NUMBERED} {what}s, counting each way to meet an `or` as one"
        ))
    };
    (all.0.len() <= MOST_NUMBERED).then_some(all).ok_or_else(refusal)
}

impl Names<'_> {
    pub(crate) fn professions(
        &self,
        actions: &[CompiledAction],
    ) -> Result<Vec<CompiledProfession>, Problem> {
        if self.behaviour.professions.is_empty() {
            let problem = Problem::new("a behaviour needs at least one `[[profession]]`");
            return Err(problem.at(&self.behaviour.origin));
        }
        each(&self.behaviour.professions, |it| &it.origin, |it| self.profession(it, actions))
    }

    fn profession(
        &self,
        profession: &Profession,
        actions: &[CompiledAction],
    ) -> Result<CompiledProfession, Problem> {
        let behaviour = self.behaviour;
        profession.speed.map(|speed| positive("speed", speed)).transpose()?;
        let mut rates: Vec<f32> = behaviour.needs.iter().map(|need| need.rate).collect();
        for (name, &rate) in &profession.rates {
            let known = || behaviour.needs.iter().map(|need| &*need.key);
            let need = known().position(|known| known == name);
            not_negative("rates", rate.abs())?;
            rates[need.ok_or_else(|| Problem::unknown("need", name, known()))?] = rate;
        }
        let mut durations =
            each(&behaviour.actions, |it| &it.origin, |action| self.duration(action.seconds))?;
        for (name, &seconds) in &profession.seconds {
            durations[usize::from(self.action(name)?)] = self.duration(seconds)?;
        }
        let own_keys = behaviour.keys.iter().filter(|key| key.scope == Scope::Agent);
        let mut start: Vec<_> = own_keys.map(|key| key.start).collect();
        for (name, &values) in &profession.start {
            let key = usize::from(self.agent_key(name)?);
            within(name, values, self.ranges[key])?;
            start[key] = values;
        }
        let rates = rates.iter().map(|&rate| f64::from(rate) * f64::from(self.tick.dt)).collect();
        Ok(CompiledProfession {
            repertoire: self.repertoire(profession, actions)?,
            rates,
            durations,
            start,
        })
    }

    fn duration(&self, [least, most]: [f32; 2]) -> Result<[u32; 2], Problem> {
        let ticks = [self.ticks("seconds", least)?, self.ticks("seconds", most)?];
        let refusal = || Problem::new("`seconds` must have its lower end first");
        (least <= most).then_some(ticks).ok_or_else(refusal)
    }

    fn repertoire(
        &self,
        profession: &Profession,
        actions: &[CompiledAction],
    ) -> Result<Repertoire, Problem> {
        let behaviour = self.behaviour;
        let mut costs = each(&behaviour.actions, |it| &it.origin, |action| cost(action.cost))?;
        for (name, &value) in &profession.costs {
            costs[usize::from(self.action(name)?)] = cost(value)?;
        }
        let listed = profession.actions.iter().map(|name| self.action(name));
        let listed = listed.collect::<Result<Vec<u8>, _>>()?;
        let knows = |action: u8| listed.is_empty() || listed.contains(&action);
        let (action_of, ways) = ways_of("action", actions.iter().map(|it| &it.conditions))?;
        let operator = |(&action, conditions): (&u8, Vec<Condition>)| Operator {
            conditions,
            effects: if knows(action) {
                actions[usize::from(action)].effects.clone()
            } else {
                Vec::new()
            },
            cost: costs[usize::from(action)],
        };
        let goals = each(&behaviour.goals, |goal| &goal.origin, |goal| self.goal_conditions(goal))?;
        let (goal_of, goal_ways) = ways_of("goal", goals.iter())?;
        let mut repertoire = Repertoire {
            ranges: self.ranges.clone(),
            operators: action_of.iter().zip(ways).map(operator).collect(),
            targets: action_of.iter().map(|&action| actions[usize::from(action)].target).collect(),
            goals: Vec::new(),
            action_of,
            goal_of: goal_of.clone(),
        };
        for name in &profession.goals {
            number("goal", name, behaviour.goals.iter().map(|goal| &goal.name))?;
        }
        for (goal, conditions) in goal_of.into_iter().zip(goal_ways) {
            let goal = &behaviour.goals[usize::from(goal)];
            let mut aim =
                self.aim(goal, conditions, &repertoire).map_err(|it| it.at(&goal.origin))?;
            aim.script.retain(|&action| knows(action));
            let pursued = profession.goals.is_empty() || profession.goals.contains(&goal.name);
            repertoire.goals.push(pursued.then_some(aim));
        }
        Ok(repertoire)
    }

    fn goal_conditions(&self, goal: &GoalSpec) -> Result<Requirement, Problem> {
        if goal.conditions.is_empty() {
            return Err(Problem::new(format!("the goal `{}` has no conditions", goal.name)));
        }
        self.conditions(&goal.conditions)
    }

    fn aim(
        &self,
        goal: &GoalSpec,
        conditions: Vec<Condition>,
        repertoire: &Repertoire,
    ) -> Result<Aim, Problem> {
        let relevant = rule::relevant(&self.ranges, &repertoire.operators, &conditions);
        let actions: Vec<u8> = relevant.into_iter().map(|action| action as u8).collect();
        let script = goal.script.iter().map(|name| self.action(name));
        let script = script.collect::<Result<Vec<u8>, _>>()?;
        let written =
            actions.iter().copied().filter(|&it| repertoire.action_of[usize::from(it)] == it);
        let script = if script.is_empty() { written.collect() } else { script };
        let used = || actions.iter().chain(&script).map(|&action| usize::from(action));
        let targets = used().filter_map(|action| repertoire.targets[action]);
        let targets = targets.fold(0, |mask, target| mask | 1 << target);
        let read = used()
            .flat_map(|action| repertoire.ways_of(action as u8))
            .flat_map(|way| &way.conditions);
        let mut keys: Vec<u16> = read.chain(&conditions).flat_map(rule::Condition::keys).collect();
        keys.sort_unstable();
        keys.dedup();
        let origin = goal.origin.clone();
        Ok(Aim { conditions, cost: cost(goal.cost)?, script, actions, targets, keys, origin })
    }
}
