//! One agent being attended to, and what it says to the other layers.

use crate::behaviour::logic::CompiledAction;
use crate::behaviour::spec::Fate;
use crate::goal::{GoalStatus, Goals};
use crate::lod::Shifts;
use crate::mind::knowledge::Scene;
use crate::mind::minds::Minds;
use crate::mind::state::Mind;
use crate::sense::seeker::Seeker;
use crate::{Destination, MoveStatus};

/// What `act` reads from the selector and says to navigation. Slices are indexed by slot.
#[derive(Debug)]
pub struct Orders<'a> {
    /// The requested goals.
    pub goals: &'a [Goals],
    /// How they are going.
    pub status: &'a mut [GoalStatus],
    /// Where to go.
    pub destinations: &'a mut [Destination],
    /// How that is going.
    pub moves: &'a mut [MoveStatus],
    /// When each is best visited.
    pub shifts: Shifts<'a>,
}

/// Something that an agent has brought about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It has a new order, or has none any more.
    Ordered,
    /// It reached the goal with this number.
    Reached(u8),
    /// It completed an action after which it is to be despawned.
    Leaves(Fate),
}

pub(super) struct Actor<'a, 'b> {
    pub(super) minds: &'a mut Minds,
    pub(super) orders: &'a mut Orders<'b>,
    pub(super) report: &'a mut dyn FnMut(usize, Outcome),
    pub(super) scene: &'a Scene<'a>,
    pub(super) slot: usize,
    pub(super) now: u32,
    pub(super) whole_plans: bool,
}

impl Actor<'_, '_> {
    pub(super) fn mind(&self) -> &Mind {
        &self.minds.known.minds[self.slot]
    }

    pub(super) fn mind_mut(&mut self) -> &mut Mind {
        &mut self.minds.known.minds[self.slot]
    }

    pub(super) fn seeker(&self) -> Seeker<'_> {
        let Minds { known, memories, .. } = &*self.minds;
        Seeker::agent(known, self.scene, self.slot, &memories[self.slot * known.logic.memories..])
    }

    pub(super) fn action(&self) -> &CompiledAction {
        &self.minds.known.logic.actions[usize::from(self.mind().action)]
    }
}
