//! Putting each profession's parameters into the shared goals and actions.

use super::names::{Names, each, not_negative, number, positive, within};
use super::{Deed, Trade};
use crate::Problem;
use crate::goap::behaviour::{GoalSpec, Profession, Scope};
use crate::goap::planner::{Aim, COST_UNIT, Repertoire};
use crate::goap::rule::{self, Operator};

fn cost(value: f32) -> Result<u32, Problem> {
    Ok((not_negative("cost", value)? * COST_UNIT as f32).round() as u32)
}

impl Names<'_> {
    pub(super) fn trades(&self, deeds: &[Deed]) -> Result<Vec<Trade>, Problem> {
        if self.behaviour.professions.is_empty() {
            let problem = Problem::new("a behaviour needs at least one `[[profession]]`");
            return Err(problem.at(&self.behaviour.origin));
        }
        each(&self.behaviour.professions, |it| &it.origin, |it| self.trade(it, deeds))
    }

    fn trade(&self, profession: &Profession, deeds: &[Deed]) -> Result<Trade, Problem> {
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
        Ok(Trade { repertoire: self.repertoire(profession, deeds)?, rates, durations, start })
    }

    fn duration(&self, [least, most]: [f32; 2]) -> Result<[u32; 2], Problem> {
        let ticks = [self.ticks("seconds", least)?, self.ticks("seconds", most)?];
        let refusal = || Problem::new("`seconds` must have its lower end first");
        (least <= most).then_some(ticks).ok_or_else(refusal)
    }

    fn repertoire(&self, profession: &Profession, deeds: &[Deed]) -> Result<Repertoire, Problem> {
        let behaviour = self.behaviour;
        let mut costs = each(&behaviour.actions, |it| &it.origin, |action| cost(action.cost))?;
        for (name, &value) in &profession.costs {
            costs[usize::from(self.action(name)?)] = cost(value)?;
        }
        let listed = profession.actions.iter().map(|name| self.action(name));
        let listed = listed.collect::<Result<Vec<u8>, _>>()?;
        let knows = |action: u8| listed.is_empty() || listed.contains(&action);
        let operator = |((deed, cost), action): ((&Deed, u32), u8)| Operator {
            conditions: deed.conditions.clone(),
            effects: if knows(action) { deed.effects.clone() } else { Vec::new() },
            cost,
        };
        let mut repertoire = Repertoire {
            ranges: self.ranges.clone(),
            operators: deeds.iter().zip(costs).zip(0..=u8::MAX).map(operator).collect(),
            targets: deeds.iter().map(|deed| deed.target).collect(),
            goals: Vec::new(),
        };
        for name in &profession.goals {
            number("goal", name, behaviour.goals.iter().map(|goal| &goal.name))?;
        }
        let aim = |goal: &GoalSpec| {
            let mut aim = self.aim(goal, &repertoire)?;
            aim.script.retain(|&action| knows(action));
            Ok((profession.goals.is_empty() || profession.goals.contains(&goal.name))
                .then_some(aim))
        };
        repertoire.goals = each(&behaviour.goals, |goal| &goal.origin, aim)?;
        Ok(repertoire)
    }

    fn aim(&self, goal: &GoalSpec, repertoire: &Repertoire) -> Result<Aim, Problem> {
        if goal.conditions.is_empty() {
            return Err(Problem::new(format!("the goal `{}` has no conditions", goal.name)));
        }
        let conditions = self.conditions(&goal.conditions)?;
        let relevant = rule::relevant(&self.ranges, &repertoire.operators, &conditions);
        let actions: Vec<u8> = relevant.into_iter().map(|action| action as u8).collect();
        let script = goal.script.iter().map(|name| self.action(name));
        let script = script.collect::<Result<Vec<u8>, _>>()?;
        let script = if script.is_empty() { actions.clone() } else { script };
        let used = || actions.iter().chain(&script).map(|&action| usize::from(action));
        let targets = used().filter_map(|action| repertoire.targets[action]);
        let targets = targets.fold(0, |mask, target| mask | 1 << target);
        let read = used().flat_map(|action| &repertoire.operators[action].conditions);
        let mut keys: Vec<u16> = read.chain(&conditions).flat_map(rule::Condition::keys).collect();
        keys.sort_unstable();
        keys.dedup();
        let origin = goal.origin.clone();
        Ok(Aim { conditions, cost: cost(goal.cost)?, script, actions, targets, keys, origin })
    }
}
