//! An action's life: it starts, walks or queues, performs while it is valid, and ends.

use super::actor::{Actor, Outcome};
use crate::behaviour::extend::{Progress, View, Written};
use crate::behaviour::logic::{CompiledAction, TargetKind};
use crate::behaviour::plan::{Bookmark, Plan};
use crate::behaviour::spec::{Fate, MoveMode};
use crate::goal::GoalStatus;
use crate::mind::journal::{Failure, News};
use crate::mind::knowledge::{Knowledge, Scene};
use crate::mind::minds::Minds;
use crate::mind::places::NOBODY;
use crate::mind::state::{Claim, Mind, NONE, Phase, Setback};
use crate::{MoveStatus, Random, Tick};

/// Seconds between looks at a quarry.
const GLANCE: f32 = 0.3;
/// Metres past its range that a quarry may get before a blow misses.
const LUNGE: f32 = 1.0;
/// Unreachable places in a row after which an agent plans once without any.
const TRIES_AT_PLACES: u8 = 3;

impl Minds {
    /// Has an agent perform its action for so many ticks, or for as long as its code or the game says.
    pub(super) fn begin_performing(&mut self, scene: &Scene<'_>, slot: usize, ticks: u32) {
        let mind = self.known.minds[slot];
        let is_timed = self.known.action(&mind).is_some_and(|it| it.code.is_none());
        let clock = scene.tick.index + if is_timed { ticks } else { 0 };
        self.known.minds[slot] = Mind { phase: Phase::Performing, clock, wake: 0, ..mind };
        self.tell(scene, slot, News::ActionPerforming(mind.action));
    }
}

impl Actor<'_, '_> {
    pub(super) fn attend(&mut self) {
        // Resolving to the running action does not restart it.
        if std::mem::take(&mut self.mind_mut().fresh)
            && self.mind().plan.first() != Some(self.mind().action)
        {
            self.end(Some(Failure::Interrupted));
            self.start();
        }
        // Each pass ends a phase, and a plan has only so many.
        while self.mind().action != NONE && self.advance() {}
        if self.mind().action == NONE {
            self.mind_mut().wake = Tick::NEVER;
        }
    }

    fn start(&mut self) {
        let Some(action) = self.mind().plan.first() else { return };
        let compiled = &self.minds.known.logic.actions[usize::from(action)];
        let CompiledAction { target, range, patience, .. } = *compiled;
        if !self.minds.known.boards.hold(self.slot, &compiled.conditions) {
            return self.fail(Setback::Spoiled);
        }
        let Some(phase) = target.map_or(Some(Phase::Walking), |it| self.engage(it, range)) else {
            return self.fail(Setback::NoTarget);
        };
        let clock = self.now + patience;
        let mind = self.mind_mut();
        *mind = Mind { action, phase, clock, draws: mind.draws.wrapping_add(1), ..*mind };
        self.minds.tell(self.scene, self.slot, News::ActionStarted(action));
        if let Some(code) = &self.action().code {
            code.start(&self.seeker().view());
        }
    }

    /// Takes the action as far as one change of phase, and returns whether there was one.
    fn advance(&mut self) -> bool {
        if let Some(setback) = self.obstacle() {
            self.fail(setback);
            return false;
        }
        let (phase, &CompiledAction { range, mode, .. }) = (self.mind().phase, self.action());
        match self.mind().claim {
            Claim::Bound { place } if !self.is_leaving() => return self.approach_line(place),
            Claim::InLine { place } => return self.move_up(place, range),
            _ => {}
        }
        let on_the_move = mode == MoveMode::WhilePerforming;
        if let Some(other) = self.quarry().filter(|_| phase == Phase::Walking || on_the_move) {
            self.follow(other, range);
        }
        let arrived = self.has_arrived();
        self.mind_mut().walking &= !arrived;
        match phase {
            Phase::Queueing if self.step_up(range).is_some() => {}
            Phase::Walking if self.batch().is_some() => {
                return self.batch().is_some_and(|it| self.start_batch(it));
            }
            Phase::Walking if arrived || on_the_move => self.begin_performing(),
            Phase::Performing => return self.perform(),
            _ => {
                self.sleep();
                return false;
            }
        }
        true
    }

    /// Whether the action's target is an exit.
    fn is_leaving(&self) -> bool {
        matches!(
            self.minds.known.target_of(self.mind()).map(|it| &it.finds),
            Some(TargetKind::Exit(_))
        )
    }

    /// Sets the next look for when the phase is over, or sooner if something has to be watched.
    pub(super) fn sleep(&mut self) {
        let watched = match self.mind().claim {
            Claim::Quarry { .. } => Some(self.now + self.scene.tick.steps(GLANCE)),
            Claim::Spot { place, .. } | Claim::InLine { place } => {
                self.minds.known.places.next_ready(place, self.now)
            }
            _ => None,
        };
        self.mind_mut().wake = self.mind().clock.min(watched.unwrap_or(Tick::NEVER));
    }

    fn obstacle(&self) -> Option<Setback> {
        let (mind, action) = (self.mind(), self.action());
        if !self.minds.known.boards.hold(self.slot, &action.conditions)
            || (self.is_hunting() && self.quarry().is_none())
            || matches!(mind.claim, Claim::Item { id } if self.minds.known.items.get(id).is_none())
            || action.code.as_ref().is_some_and(|code| !code.is_valid(&self.seeker().view()))
        {
            Some(Setback::Spoiled)
        } else if mind.walking && self.orders.moves[self.slot] == MoveStatus::NoRoute {
            Some(Setback::NoRoute)
        } else {
            (mind.phase != Phase::Performing && mind.clock <= self.now)
                .then_some(Setback::OutOfPatience)
        }
    }

    fn durations(&self) -> [u32; 2] {
        self.minds.known.profession(self.slot).durations[usize::from(self.mind().action)]
    }

    /// Draws the ticks that the action takes this time.
    pub(super) fn duration(&self) -> u32 {
        let ([least, most], keys) = (self.durations(), [self.scene.ids[self.slot].0, self.now]);
        let mut random = Random::keyed(self.scene.tick.seed, "duration", &keys);
        let ticks = least + random.below(most - least + 1);
        // Whole rounds keep a far agent in its shift. They are as long on average.
        let rounds = self
            .orders
            .shifts
            .round(self.slot, ticks)
            .map(|it| (ticks + random.below(it)) / it * it);
        rounds.filter(|ticks| (least..=most).contains(ticks)).unwrap_or(ticks)
    }

    fn begin_performing(&mut self) {
        self.minds.begin_performing(self.scene, self.slot, self.duration());
    }

    fn perform(&mut self) -> bool {
        let (Mind { action, clock, wake, .. }, tick) = (*self.mind(), self.scene.tick);
        let finished = self.minds.finishing.remove(&(self.slot as u32));
        let progress = match &self.action().code {
            _ if finished == Some(true) => Progress::Complete,
            _ if finished == Some(false) => Progress::Stop,
            None if self.action().is_ended_by_game => Progress::Wait(f32::INFINITY),
            Some(_) if self.now < wake => return false,
            Some(code) => {
                let written = Written {
                    number: action.into(),
                    ticks: self.durations(),
                    ..Written::default()
                };
                let view = View { written, ..self.seeker().view() };
                code.perform(&view, self.now.saturating_sub(clock) as f32 * tick.dt)
            }
            None if self.now < clock => {
                self.sleep();
                return false;
            }
            None => Progress::Complete,
        };
        match progress {
            Progress::Complete => return self.complete(),
            Progress::Stop => self.fail(Setback::Stopped),
            Progress::Continue => self.mind_mut().wake = 0,
            Progress::Wait(seconds) => {
                self.mind_mut().wake = self.now.saturating_add(tick.steps(seconds))
            }
        }
        false
    }

    /// Applies the action's effects to its quarry, and says whether the blow landed.
    fn strike(&mut self, other: usize) -> bool {
        let (scene, action) = (self.scene, usize::from(self.mind().action));
        if scene.position(other).distance(scene.position(self.slot)) > self.action().range + LUNGE {
            return false;
        }
        self.minds.catch_up(scene.ids[other], other, self.now);
        self.minds.stirred.push(other as u32);
        let Knowledge { logic, boards, .. } = &mut self.minds.known;
        boards.apply(logic, other, &logic.actions[action].target_effects);
        true
    }

    /// Applies the effects, and returns whether another action has started.
    fn complete(&mut self) -> bool {
        let (slot, quarry) =
            (self.slot, self.quarry().filter(|_| !self.action().target_effects.is_empty()));
        if quarry.is_some_and(|other| !self.strike(other)) {
            self.fail(Setback::Spoiled);
            return false;
        }
        let Knowledge { logic, boards, minds, items, .. } = &mut self.minds.known;
        let action = &logic.actions[usize::from(minds[slot].action)];
        boards.apply(logic, slot, &action.effects);
        let goes_on = !boards.hold(slot, &action.until) && boards.hold(slot, &action.conditions);
        let (scene, number, fate) = (self.scene, usize::from(minds[slot].action), action.fate);
        if let Some(kind) = action.drops {
            items.add(kind, scene.position(slot), scene.levels[slot]);
        }
        self.minds.share(scene, slot, |logic| &logic.actions[number].effects);
        if goes_on {
            self.begin_performing();
            if self.action().code.is_none() {
                self.sleep();
            }
            return false;
        }
        self.end(None);
        let mind = self.mind_mut();
        *mind = Mind { failures: 0, setback: Setback::None, shunned: NOBODY, ..*mind };
        mind.plan.drop_first();
        let reached = self.reach_goal();
        if fate != Fate::Stay {
            (self.report)(slot, Outcome::Leaves(fate));
            scene
                .parties
                .followers(slot)
                .iter()
                .for_each(|&it| (self.report)(it as usize, Outcome::Leaves(fate)));
        } else if !reached && self.whole_plans && self.mind().plan.first().is_some() {
            self.start();
            return true;
        }
        self.mind_mut().plan = Plan::NONE;
        self.minds.requests[slot].renew(self.now + 1);
        false
    }

    fn reach_goal(&mut self) -> bool {
        let (slot, goal) = (self.slot, self.mind().plan.goal);
        if !self.minds.known.has_reached(slot, goal) {
            return false;
        }
        self.mind_mut().bookmark = Bookmark::TOP;
        let Knowledge { logic, boards, .. } = &mut self.minds.known;
        boards.apply(logic, slot, &logic.sequels[usize::from(goal)]);
        self.minds.share(self.scene, slot, |logic| &logic.sequels[usize::from(goal)]);
        (self.report)(slot, Outcome::Reached(goal));
        // The selector may have moved on to other goals, which this is no news of.
        if self.orders.goals[slot].iter().any(|requested| requested == goal) {
            self.orders.status[slot] = GoalStatus::Completed;
        }
        true
    }

    pub(super) fn fail(&mut self, setback: Setback) {
        let mind = *self.mind();
        if matches!(setback, Setback::NoRoute | Setback::OutOfPatience | Setback::LineTooLong)
            && let Some(place) = mind.claim.place()
        {
            let enough = mind.failures >= TRIES_AT_PLACES - 1;
            self.mind_mut().shunned = if enough { Mind::EVERY_PLACE } else { place };
        }
        self.end(Some(setback.failure()));
        self.mind_mut().plan = Plan::NONE;
        let seconds = self.mind_mut().back_off(setback);
        // A changed world is no reason to wait, the first time.
        let at_once = setback == Setback::Spoiled && mind.failures == 0;
        self.minds.requests[self.slot]
            .renew(self.now + if at_once { 1 } else { self.scene.tick.steps(seconds) });
    }

    fn end(&mut self, failure: Option<Failure>) {
        if self.mind().action != NONE {
            self.minds.release(self.scene, self.slot, failure);
            self.halt();
        }
    }
}
