//! World keys: the integers through which selectors and planners see the game.

use crate::Problem;
use std::collections::BTreeSet;

/// Where a key's value lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    /// A column of each agent's blackboard.
    Agent(u16),
    /// An entry of the world's blackboard.
    World(u16),
}

/// The names of a behaviour's keys, in storage order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeyNames {
    /// Keys that each agent has.
    pub agent: Vec<String>,
    /// Keys that everyone shares.
    pub world: Vec<String>,
}

impl KeyNames {
    /// The key called `name`.
    pub fn find(&self, name: &str) -> Result<Key, Problem> {
        let index = |names: &[String]| names.iter().position(|n| n == name).map(|i| i as u16);
        index(&self.agent)
            .map(Key::Agent)
            .or_else(|| index(&self.world).map(Key::World))
            .ok_or_else(|| {
                Problem::unknown("key", name, self.agent.iter().chain(&self.world).map(|n| &**n))
            })
    }

    /// What `key` is called.
    pub fn name(&self, key: Key) -> &str {
        match key {
            Key::Agent(index) => &self.agent[usize::from(index)],
            Key::World(index) => &self.world[usize::from(index)],
        }
    }
}

/// Every key's value, for the whole crowd. A flag is 0 or 1.
#[derive(Clone, Copy, Debug)]
pub struct Facts<'a> {
    /// One row of `stride` values per slot.
    #[doc(hidden)]
    pub agents: &'a [i32],
    /// Values in a row.
    #[doc(hidden)]
    pub stride: usize,
    /// The world's values.
    #[doc(hidden)]
    pub world: &'a [i32],
}

impl Facts<'_> {
    /// The value of `key` as the agent in `slot` sees it.
    #[inline]
    pub fn get(&self, slot: usize, key: Key) -> i32 {
        match key {
            Key::Agent(index) => self.agents[slot * self.stride + usize::from(index)],
            Key::World(index) => self.world[usize::from(index)],
        }
    }
}

/// The values at which something that reads a key may answer differently. A key that moves between
/// two of them wakes nobody.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Thresholds([Vec<Marks>; 2]);

#[derive(Clone, Debug, Default)]
struct Marks {
    /// Each may be judged differently from the value just below it.
    values: BTreeSet<i32>,
    /// The key is compared with another, so any change may matter.
    every: bool,
}

impl Thresholds {
    fn place(key: Key) -> (usize, usize) {
        let (Key::Agent(index) | Key::World(index)) = key;
        (matches!(key, Key::World(_)).into(), index.into())
    }

    fn marks(&mut self, key: Key) -> &mut Marks {
        let (scope, index) = Self::place(key);
        let keys = &mut self.0[scope];
        keys.resize(keys.len().max(index + 1), Marks::default());
        &mut keys[index]
    }

    /// `value` may be judged differently from the one below it.
    pub(crate) fn add(&mut self, key: Key, value: i32) {
        self.marks(key).values.insert(value);
    }

    pub(crate) fn add_every(&mut self, key: Key) {
        self.marks(key).every = true;
    }

    /// The first value that may be judged differently, going up or down from `value`.
    pub(crate) fn next(&self, key: Key, value: i32, rising: bool) -> Option<i32> {
        let (scope, index) = Self::place(key);
        let marks = self.0[scope].get(index)?;
        match (marks.every, rising) {
            (true, _) => value.checked_add(if rising { 1 } else { -1 }),
            (false, true) => marks.values.range(value.checked_add(1)?..).next().copied(),
            (false, false) => marks.values.range(..=value).next_back()?.checked_sub(1),
        }
    }

    pub(crate) fn lie_between(&self, key: Key, a: i32, b: i32) -> bool {
        self.next(key, a.min(b), true).is_some_and(|next| next <= a.max(b))
    }
}
