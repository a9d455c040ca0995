//! What the game, a change in the world or a party's leader does to a mind from outside.

use crate::Tick;
use crate::behaviour::logic::Logic;
use crate::behaviour::plan::{Bookmark, Plan};
use crate::behaviour::rule::Effect;
use crate::mind::journal::Failure;
use crate::mind::knowledge::{Knowledge, Scene};
use crate::mind::minds::Minds;
use crate::mind::state::{NONE, Phase, Request};

impl Minds {
    /// Ends an agent's action, if it has one, and has it plan again. Its walk is for the caller to stop:
    /// see [`Self::take_halted`].
    pub fn break_off(&mut self, scene: &Scene<'_>, slot: usize, cause: Failure) {
        let Some(mind) = self.mind(slot) else { return };
        self.halted.extend((mind.action != NONE).then_some(slot as u32));
        self.release(scene, slot, Some(cause));
        let mind = &mut self.known.minds[slot];
        (mind.plan, mind.bookmark, mind.fresh) = (Plan::NONE, Bookmark::TOP, false);
        (mind.walking, mind.wake) = (false, Tick::NEVER);
        self.requests[slot].renew(scene.tick.index);
        self.stirred.push(slot as u32);
    }

    /// Has an agent that is in no plan queue want nothing, until its selector next runs.
    pub fn suspend(&mut self, scene: &Scene<'_>, slot: usize) {
        self.break_off(scene, slot, Failure::Interrupted);
        self.requests[slot] = Request::NONE;
    }

    /// The slots of those whose action was broken off, and who must stop where they are.
    pub fn take_halted(&mut self) -> impl Iterator<Item = u32> {
        self.halted.drain(..)
    }

    /// Has the action that an agent is performing end on its next visit, which is at once. Returns whether
    /// it is performing one.
    pub fn finish_action(&mut self, slot: usize, completed: bool) -> bool {
        if self.mind(slot).is_none_or(|mind| mind.phase != Phase::Performing) {
            return false;
        }
        self.finishing.insert(slot as u32, completed);
        self.stir(slot, 0);
        true
    }

    /// Passes a follower's needs on to its leader where they are the more pressing, and says when its keys
    /// are next due. It has just sensed.
    pub fn follow_up(&mut self, scene: &Scene<'_>, slot: usize) -> u32 {
        let leader = scene.parties.leader(slot);
        if leader != slot && self.mind(leader).is_some() {
            self.catch_up(scene.ids[leader], leader, scene.tick.index);
            let Knowledge { logic, boards, .. } = &mut self.known;
            for (need, spec) in logic.needs.iter().zip(&logic.behaviour.needs) {
                let [own, theirs] = [slot, leader].map(|slot| boards.get(slot, need.key));
                if if spec.rate > 0.0 { own > theirs } else { own < theirs } {
                    boards.agents[leader * boards.stride + usize::from(need.key)] = own;
                    self.stirred.push(leader as u32);
                }
            }
        }
        self.next_crossing(scene.ids[slot], slot).min(self.next_look(scene.ids[slot], slot))
    }

    /// Applies what a leader has done to its followers' own keys.
    #[inline]
    pub(super) fn share(
        &mut self,
        scene: &Scene<'_>,
        slot: usize,
        effects: impl Fn(&Logic) -> &[Effect],
    ) {
        for &follower in scene.parties.followers(slot) {
            if self.mind(follower as usize).is_some() && !effects(&self.known.logic).is_empty() {
                self.sense(scene, &[follower]);
                let Knowledge { logic, boards, .. } = &mut self.known;
                for effect in
                    effects(logic).iter().filter(|it| usize::from(it.key) < logic.stride())
                {
                    boards.apply(logic, follower as usize, &[*effect]);
                }
                self.stirred.push(follower);
            }
        }
    }
}
