//! Compiling a behaviour.

mod actions;
mod names;
mod professions;
mod sensors;

use super::extend::Extensions;
use super::logic::{Logic, TargetKind};
use super::rule::{Condition, Operand};
use super::spec::Behaviour;
use crate::keys::{Key, Thresholds};
use crate::{Problem, Tick};
use names::Names;

impl Logic {
    /// With no `extensions`, custom kinds are taken on trust.
    pub(crate) fn new(
        behaviour: &Behaviour,
        dt: f32,
        extensions: Option<&Extensions>,
    ) -> Result<Self, Problem> {
        let tick = Tick { dt, ..Tick::default() };
        let names = Names::new(behaviour, tick, extensions).map_err(|p| p.at(&behaviour.origin))?;
        let needs = names.needs()?;
        let (latches, sensors) = names.sensors()?;
        let targets = names.targets()?;
        let actions = names.actions()?;
        let sequels = behaviour
            .goals
            .iter()
            .map(|goal| names.effects(&goal.then).map_err(|problem| problem.at(&goal.origin)));
        let sequels = sequels.collect::<Result<_, _>>()?;
        let professions = names.professions(&actions)?;

        // A need is looked at as often as it gains a point, from once to four times a second.
        let fastest =
            professions.iter().flat_map(|t| &t.rates).fold(0.0_f64, |a, b| b.abs().max(a));
        let drift = ((1.0 / fastest) as u32).clamp(tick.steps(0.25), tick.steps(1.0));
        let remembered = targets.iter().filter(|target| target.memory.is_some());
        let memories = remembered.clone().count();
        let looked_for = remembered.filter(|target| target.used).map(|target| target.interval);
        let sense_period =
            sensors[0].iter().map(|s| s.interval).chain(looked_for).fold(drift, u32::min);
        let Names { keys, ranges, .. } = names;
        let mut logic = Self {
            behaviour: behaviour.clone(),
            item_kinds: behaviour.item_kinds(),
            keys,
            ranges,
            needs,
            latches,
            sensors,
            targets,
            actions,
            sequels,
            professions,
            sense_period,
            memories,
            thresholds: Thresholds::default(),
        };
        logic.thresholds = logic.own_thresholds();
        Ok(logic)
    }

    fn conditions(&self) -> impl Iterator<Item = &Condition> {
        // The world's own latches follow at once, with nobody woken.
        let latches = self.latches.iter().filter(|latch| usize::from(latch.key) < self.stride());
        let latches = latches.flat_map(|latch| [&latch.on, &latch.off]);
        let actions = self.actions.iter().flat_map(|action| [&action.conditions, &action.until]);
        let quarries = self.targets.iter().filter_map(|target| match &target.finds {
            TargetKind::Agent { with, .. } if target.used => Some(with),
            _ => None,
        });
        let aims = self.professions.iter().flat_map(|it| it.repertoire.goals.iter().flatten());
        (latches.chain(actions).chain(quarries).flat_map(|it| it.conditions()))
            .chain(aims.flat_map(|aim| &aim.conditions))
            .chain(self.needs.iter().flat_map(|need| &need.urgent))
    }

    fn own_thresholds(&self) -> Thresholds {
        let key =
            |key: u16| key.checked_sub(self.stride() as u16).map_or(Key::Agent(key), Key::World);
        let mut thresholds = Thresholds::default();
        for condition in self.conditions() {
            let Operand::Number(number) = condition.operand else {
                condition.keys().for_each(|it| thresholds.add_every(key(it)));
                continue;
            };
            let holds = |value: i32| condition.holds(|_| value);
            for value in [number, number.saturating_add(1)] {
                if holds(value) != holds(value.saturating_sub(1)) {
                    thresholds.add(key(condition.key), value);
                }
            }
        }
        thresholds
    }
}
