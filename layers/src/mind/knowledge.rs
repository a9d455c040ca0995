//! Everything that a sensor may read, so that one borrow can be shared between threads.

use super::boards::Boards;
use super::items::Items;
use super::nearby::Nearby;
use super::places::{NOBODY, Places};
use super::state::{Mind, NONE};
use crate::behaviour::logic::{CompiledAction, CompiledProfession, Logic, Target};
use crate::map::{Map, Obstacles};
use crate::party::Parties;
use crate::sets::Whereabouts;
use crate::{AgentId, Tick, prefetch};
use glam::Vec2;

/// The game, as sensors see it. Slices are indexed by slot.
#[derive(Clone, Copy, Debug)]
pub struct Scene<'a> {
    /// The step.
    pub tick: &'a Tick,
    /// The map.
    pub map: &'a Map,
    /// Who is in each slot.
    pub ids: &'a [AgentId],
    /// Where each is.
    pub whereabouts: Whereabouts<'a>,
    /// The level that each is on.
    pub levels: &'a [i8],
    /// Who goes with whom.
    pub parties: &'a Parties,
    /// What stands in the way.
    pub obstacles: &'a Obstacles,
}

impl Scene<'_> {
    #[inline]
    pub(crate) fn position(&self, slot: usize) -> Vec2 {
        self.whereabouts.position(slot)
    }

    /// Asks for an agent's position and level.
    #[inline]
    pub(crate) fn prefetch(&self, slot: usize) {
        prefetch(self.whereabouts.residences, slot);
        prefetch(self.whereabouts.anchors, slot);
        prefetch(self.whereabouts.targets, slot);
        prefetch(self.levels, slot);
    }
}

/// What a target sensor found.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Found {
    pub(crate) point: Vec2,
    pub(crate) level: i8,
    /// A place, an item, an agent's slot, or nobody.
    pub(crate) subject: u32,
    /// Who was in that slot, for an agent.
    pub(crate) agent: AgentId,
}

impl Found {
    pub(crate) fn ground((point, level): (Vec2, i8)) -> Self {
        Self { point, level, subject: NOBODY, agent: AgentId::default() }
    }
}

pub(crate) struct Knowledge {
    pub(crate) logic: Logic,
    pub(crate) boards: Boards,
    pub(crate) minds: Vec<Mind>,
    pub(crate) professions: Vec<u8>,
    pub(crate) places: Places,
    pub(crate) items: Items,
    /// Where agents lately were, with their ids and slots, if any target is an agent.
    pub(crate) neighbours: Nearby<(AgentId, u32)>,
    /// By target: what a global sensor last found.
    pub(crate) landmarks: Vec<Option<Found>>,
}

impl Knowledge {
    pub(crate) fn profession(&self, slot: usize) -> &CompiledProfession {
        &self.logic.professions[usize::from(self.professions[slot])]
    }

    pub(crate) fn action(&self, mind: &Mind) -> Option<&CompiledAction> {
        (mind.action != NONE).then(|| &self.logic.actions[usize::from(mind.action)])
    }

    pub(crate) fn target_of(&self, mind: &Mind) -> Option<&Target> {
        Some(&self.logic.targets[usize::from(self.action(mind)?.target?)])
    }

    /// Whether the agent in `slot` may pursue `goal`, and has reached it.
    pub(crate) fn has_reached(&self, slot: usize, goal: u8) -> bool {
        self.profession(slot).repertoire.is_met(goal, |key| self.boards.get(slot, key))
    }
}
