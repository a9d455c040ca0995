//! The `act` layer. A parallel pass picks out the few agents whose action needs attention; they are
//! then served in the order of their ids, which settles every race for a claim.

mod claims;
mod life;

use super::behaviour::Fate;
use super::compile::{Deed, Trade};
use super::mind::{Mind, NONE, Setback};
use super::minds::{Knowledge, Minds, Scene};
use crate::goal::{GoalStatus, Goals};
use crate::{Destination, MoveStatus};
use life::Actor;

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
}

/// Something that an agent has brought about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It reached the goal with this number.
    Reached(u8),
    /// It completed an action after which it is to be despawned.
    Leaves(Fate),
}

impl Knowledge {
    pub(super) fn trade(&self, slot: usize) -> &Trade {
        &self.logic.trades[usize::from(self.minds[slot].profession)]
    }

    pub(super) fn deed(&self, mind: &Mind) -> Option<&Deed> {
        (mind.action != NONE).then(|| &self.logic.deeds[usize::from(mind.action)])
    }

    fn is_spoiled(&self, slot: usize) -> bool {
        self.deed(&self.minds[slot]).is_some_and(|deed| !self.boards.hold(slot, &deed.conditions))
    }
}

impl Minds {
    /// The tick since which the agent in `slot` has had no action. `None` if it has one, or needs
    /// none because its goals are met.
    pub fn idle_since(&self, slot: usize) -> Option<u32> {
        let mind = self.known.minds.get(slot).filter(|mind| mind.profession != NONE)?;
        (mind.action == NONE && mind.setback != Setback::AlreadyMet).then_some(mind.clock)
    }

    /// Moves on the actions of the agents in `due`, and tells `report` of each slot's outcomes.
    pub fn act(
        &mut self,
        scene: &Scene<'_>,
        due: &[u32],
        mut orders: Orders<'_>,
        mut report: impl FnMut(usize, Outcome),
    ) {
        let (known, callers, moves, now) =
            (&self.known, &self.callers, &*orders.moves, scene.tick.index);
        scene.tick.each(due, &mut self.pulses[..], |chunk, pulses| {
            for (slot, index) in chunk.indices() {
                let pulse = &mut pulses[index];
                let gap =
                    (now as u16).wrapping_sub(std::mem::replace(&mut pulse.visited, now as u16));
                let ended = matches!(moves[slot], MoveStatus::Arrived | MoveStatus::NoRoute);
                // Conditions can only fail when a key changes, so that is when they are checked.
                if (pulse.wake <= now) | (pulse.walking & ended)
                    || (std::mem::take(&mut pulse.recheck) && known.is_spoiled(slot))
                {
                    callers.push((scene.ids[slot], slot as u32, gap));
                }
            }
        });
        let whole_plans = self.desk.clerks[0].planner.plans_whole();
        for (_, slot, gap) in self.callers.drain() {
            let slot = slot as usize;
            let memory = &self.memories[slot * self.known.logic.memories..];
            let mut actor = Actor {
                known: &mut self.known,
                pulses: &mut self.pulses,
                request: &mut self.requests[slot],
                orders: &mut orders,
                report: &mut report,
                scene,
                memory,
                slot,
                now,
                slept: gap.saturating_sub(1).into(),
                whole_plans,
            };
            actor.attend();
        }
    }
}
