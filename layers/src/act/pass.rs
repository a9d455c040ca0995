//! Picking out the visited agents whose action needs attention, and saying when each is next due.

use super::actor::{Actor, Orders, Outcome};
use crate::batch::usual_room;
use crate::mind::journal::Failure;
use crate::mind::knowledge::Scene;
use crate::mind::minds::Minds;
use crate::mind::state::{NONE, Request};
use crate::{AgentId, MoveStatus, Tick, prefetch};

/// What will next need an agent's attention, as ticks.
#[derive(Clone, Copy, Debug)]
pub struct NextVisit {
    /// Something that must be on time: an action's end, a need crossing a threshold, a retry.
    pub event: u32,
    /// A sensor falling due. This and the rest may wait for their layer's period.
    pub sense: u32,
    /// Planning again while an action runs.
    pub plan: u32,
    /// Asking a custom action.
    pub act: u32,
}

impl Minds {
    /// Moves on the actions of the agents in `due`, and tells `report` of each slot's outcomes. They
    /// are served in the order of their ids, which settles every race for a claim.
    pub fn act(
        &mut self,
        scene: &Scene<'_>,
        (due, whole_plans): (&[u32], bool),
        orders: &mut Orders<'_>,
        mut report: impl FnMut(usize, Outcome),
    ) {
        let (known, now) = (&self.known, scene.tick.index);
        let needs_attention = |&&slot: &&u32| {
            let (slot, mind) = (slot as usize, &known.minds[slot as usize]);
            let ended = matches!(orders.moves[slot], MoveStatus::Arrived | MoveStatus::NoRoute);
            (mind.wake <= now) | mind.fresh | (mind.walking & ended)
                || known
                    .action(mind)
                    .is_some_and(|it| it.code.is_some() || !known.boards.hold(slot, &it.conditions))
        };
        for slot in due.iter().map(|&slot| slot as usize) {
            prefetch(orders.moves, slot);
            prefetch(orders.destinations, slot);
        }
        let mut callers = std::mem::take(&mut self.callers);
        callers.extend(
            due.iter().filter(needs_attention).map(|&slot| (scene.ids[slot as usize], slot)),
        );
        callers.sort_unstable();
        for (_, slot) in callers.drain(..) {
            let (orders, report, slot) = (&mut *orders, &mut report, slot as usize);
            Actor { minds: self, orders, report, scene, slot, now, whole_plans }.attend();
        }
        if now == 0 {
            callers.shrink_to(usual_room(self.requests.len()));
        }
        self.callers = callers;
    }

    /// The tick at which an agent's action next needs attention, as far as it knows.
    pub fn next_action(&self, slot: usize) -> u32 {
        let mind = &self.known.minds[slot];
        // A custom action that has not asked to wait goes by its period alone.
        let is_asked =
            self.known.action(mind).is_some_and(|action| action.code.is_some()) && mind.wake == 0;
        if is_asked { Tick::NEVER } else { mind.wake }
    }

    /// When the agent in `slot`, which was just visited, is next due. Its selector, the end of its
    /// walk and what others do are not in it.
    pub fn next_visit(&self, agent: AgentId, slot: usize) -> NextVisit {
        let (known, mind) = (&self.known, &self.known.minds[slot]);
        let unless = |condition: bool, tick: u32| if condition { Tick::NEVER } else { tick };
        let request = self.requests[slot].at;
        let request = unless(request == Request::QUEUED, request);
        let is_custom = known.action(mind).is_some_and(|action| action.code.is_some());
        let look = self.next_look(agent, slot);
        let events = [
            self.next_crossing(agent, slot),
            self.next_action(slot),
            unless(mind.action != NONE, request),
            unless(known.boards.is_settled(&known.logic, slot), 0),
            // Late eyes would lose a chase or a fight.
            unless(look == Tick::NEVER || !self.is_engaged(slot), look),
        ];
        let event = events.into_iter().fold(Tick::NEVER, u32::min);
        NextVisit { event, sense: look, plan: request, act: unless(!is_custom, 0) }
    }

    /// Ends the agent's action, releases what it claimed, and forgets it.
    pub fn despawn(&mut self, scene: &Scene<'_>, slot: usize) {
        self.release(scene, slot, Some(Failure::Interrupted));
        self.forget(slot);
    }
}
