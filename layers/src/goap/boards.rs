//! The blackboards: a row of keys for each agent, and one for the world.

use super::compile::{Latch, Logic};
use super::rule::{Condition, Effect};

#[derive(Debug, Default)]
pub(super) struct Boards {
    pub(super) stride: usize,
    pub(super) agents: Vec<i32>,
    pub(super) world: Vec<i32>,
    /// A world key has changed since `sense` last ran.
    pub(super) world_changed: bool,
}

/// Key number `key`, of those in `row` and then in `world`.
#[inline]
pub(super) fn value(row: &[i32], world: &[i32], key: u16) -> i32 {
    let key = usize::from(key);
    row.get(key).copied().unwrap_or_else(|| world[key - row.len()])
}

#[inline]
pub(super) fn all_hold(conditions: &[Condition], row: &[i32], world: &[i32]) -> bool {
    conditions.iter().all(|condition| condition.holds(|key| value(row, world, key)))
}

impl Latch {
    fn next(&self, value: impl Fn(u16) -> i32) -> i32 {
        let all = |conditions: &[Condition]| conditions.iter().all(|it| it.holds(&value));
        i32::from(all(&self.on) || (value(self.key) == 1 && !all(&self.off)))
    }
}

/// Brings an agent's latches up to date with its other keys.
#[inline]
pub(super) fn settle(logic: &Logic, row: &mut [i32], world: &[i32]) {
    for latch in &logic.latches {
        if usize::from(latch.key) < row.len() {
            row[usize::from(latch.key)] = latch.next(|key| value(row, world, key));
        }
    }
}

impl Boards {
    #[inline]
    pub(super) fn row(&self, slot: usize) -> &[i32] {
        &self.agents[slot * self.stride..][..self.stride]
    }

    pub(super) fn get(&self, slot: usize, key: u16) -> i32 {
        value(self.row(slot), &self.world, key)
    }

    #[inline]
    pub(super) fn hold(&self, slot: usize, conditions: &[Condition]) -> bool {
        all_hold(conditions, self.row(slot), &self.world)
    }

    pub(super) fn apply(&mut self, logic: &Logic, slot: usize, effects: &[Effect]) {
        for effect in effects {
            let key = usize::from(effect.key);
            let value = effect.applied(self.get(slot, effect.key), logic.ranges[key]);
            if key < self.stride {
                self.agents[slot * self.stride + key] = value;
            } else {
                self.set_world(logic, effect.key, value);
            }
        }
        self.settle(logic, slot);
    }

    pub(super) fn settle(&mut self, logic: &Logic, slot: usize) {
        settle(logic, &mut self.agents[slot * self.stride..][..self.stride], &self.world);
    }

    pub(super) fn set_world(&mut self, logic: &Logic, key: u16, value: i32) {
        let [low, high] = logic.ranges[usize::from(key)];
        let value = value.clamp(low, high);
        if std::mem::replace(&mut self.world[usize::from(key) - self.stride], value) != value {
            self.world_changed = true;
            self.settle_world(logic);
        }
    }

    pub(super) fn settle_world(&mut self, logic: &Logic) {
        for latch in &logic.latches {
            if let Some(index) = usize::from(latch.key).checked_sub(self.stride) {
                self.world[index] = latch.next(|key| self.world[usize::from(key) - self.stride]);
            }
        }
    }
}
