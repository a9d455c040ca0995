//! The id table: who is in which slot.

use crate::components::{Id, Slice};
use crate::tiers::Tiers;
use specs::{World, WorldExt};
use std::collections::HashMap;
use throng_layers::{AgentId, Problem};

#[derive(Default)]
pub(crate) struct Census {
    /// The slots of those whose slot is not their id, which most agents' is.
    displaced: HashMap<AgentId, u32>,
    pub(crate) next_id: u32,
    /// Empty slots in the order that they were emptied. specs refills the last first, and a
    /// snapshot must bring that order back.
    pub(crate) vacant: Vec<u32>,
}

impl Census {
    pub(crate) fn note(&mut self, agent: AgentId, slot: usize) {
        if agent.0 as usize != slot {
            self.displaced.insert(agent, slot as u32);
        }
    }

    pub(crate) fn forget(&mut self, agent: AgentId) {
        self.displaced.remove(&agent);
    }
}

pub(crate) fn slot_of(world: &World, agent: AgentId) -> Result<usize, Problem> {
    let slot = world.fetch::<Census>().displaced.get(&agent).copied().unwrap_or(agent.0) as usize;
    let is_there = world.fetch::<Tiers>().roster.is_live(slot)
        && world.read_storage::<Id>().slice()[slot] == agent;
    is_there
        .then_some(slot)
        .ok_or_else(|| Problem::new(format!("there is no agent {} now", agent.0)))
}
