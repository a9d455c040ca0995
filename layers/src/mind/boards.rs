//! The blackboards: a row of keys for each agent, and one for the world.

use crate::behaviour::logic::{Latch, Logic};
use crate::behaviour::requirement::Requirement;
use crate::behaviour::rule::Effect;
use crate::keys::Key;

#[derive(Debug, Default)]
pub(crate) struct Boards {
    pub(crate) stride: usize,
    pub(crate) agents: Vec<i32>,
    pub(crate) world: Vec<i32>,
    /// A world key has crossed a threshold since `sense` last ran, so anyone may have to think again.
    pub(crate) world_changed: bool,
}

/// Key number `key`, of those in `row` and then in `world`.
#[inline]
pub(crate) fn value(row: &[i32], world: &[i32], key: u16) -> i32 {
    let key = usize::from(key);
    row.get(key).copied().unwrap_or_else(|| world[key - row.len()])
}

impl Latch {
    fn next(&self, value: impl Fn(u16) -> i32) -> i32 {
        i32::from(self.on.holds(&value) || (value(self.key) == 1 && !self.off.holds(&value)))
    }
}

/// Brings an agent's latches up to date with its other keys.
#[inline]
pub(crate) fn settle(logic: &Logic, row: &mut [i32], world: &[i32]) {
    for latch in &logic.latches {
        if usize::from(latch.key) < row.len() {
            row[usize::from(latch.key)] = latch.next(|key| value(row, world, key));
        }
    }
}

impl Boards {
    #[inline]
    pub(crate) fn row(&self, slot: usize) -> &[i32] {
        &self.agents[slot * self.stride..][..self.stride]
    }

    pub(crate) fn get(&self, slot: usize, key: u16) -> i32 {
        value(self.row(slot), &self.world, key)
    }

    #[inline]
    pub(crate) fn hold(&self, slot: usize, requirement: &Requirement) -> bool {
        let row = self.row(slot);
        requirement.holds(|key| value(row, &self.world, key))
    }

    /// A latch that reads a later one takes more than one pass to settle.
    pub(crate) fn is_settled(&self, logic: &Logic, slot: usize) -> bool {
        let mut own = logic.latches.iter().filter(|latch| usize::from(latch.key) < self.stride);
        own.all(|latch| latch.next(|key| self.get(slot, key)) == self.get(slot, latch.key))
    }

    pub(crate) fn apply(&mut self, logic: &Logic, slot: usize, effects: &[Effect]) {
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

    pub(crate) fn settle(&mut self, logic: &Logic, slot: usize) {
        settle(logic, &mut self.agents[slot * self.stride..][..self.stride], &self.world);
    }

    pub(crate) fn set_world(&mut self, logic: &Logic, key: u16, value: i32) {
        let [low, high] = logic.ranges[usize::from(key)];
        if self.write_world(logic, usize::from(key) - self.stride, value.clamp(low, high)) {
            self.settle_world(logic);
        }
    }

    pub(crate) fn settle_world(&mut self, logic: &Logic) {
        for latch in &logic.latches {
            if let Some(index) = usize::from(latch.key).checked_sub(self.stride) {
                let value = latch.next(|key| self.world[usize::from(key) - self.stride]);
                self.write_world(logic, index, value);
            }
        }
    }

    /// Returns whether that changed it.
    fn write_world(&mut self, logic: &Logic, index: usize, value: i32) -> bool {
        let old = std::mem::replace(&mut self.world[index], value);
        self.world_changed |= logic.thresholds.lie_between(Key::World(index as u16), old, value);
        old != value
    }
}
