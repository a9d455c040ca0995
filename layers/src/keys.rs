//! World keys: the integers through which selectors and planners see the game.

use crate::Problem;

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
