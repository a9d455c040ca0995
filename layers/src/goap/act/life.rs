//! An action's life: it starts, walks or queues, performs while it is valid, and ends.

use super::{Orders, Outcome};
use crate::goal::GoalStatus;
use crate::goap::behaviour::{Fate, MoveMode};
use crate::goap::compile::{Deed, NEVER};
use crate::goap::extend::{Progress, View, Written};
use crate::goap::mind::{Mind, NONE, Phase, Pulse, Request, Setback};
use crate::goap::minds::{Knowledge, Scene};
use crate::goap::places::NOBODY;
use crate::goap::planner::Plan;
use crate::goap::sense::{Found, Seeker};
use crate::{MoveStatus, Random};

/// Seconds between looks at a queue or a quarry.
const GLANCE: f32 = 0.3;
/// Seconds of lost time that an agent can make up.
const MOST_LAG: f32 = 15.0;
/// Metres past its range that a quarry may get before a blow misses.
const LUNGE: f32 = 1.0;
/// Unreachable places in a row after which an agent plans once without any.
const TRIES_AT_PLACES: u8 = 3;

/// One agent, being attended to.
pub(super) struct Actor<'a, 'b> {
    pub(super) known: &'a mut Knowledge,
    pub(super) pulses: &'a mut [Pulse],
    pub(super) request: &'a mut Request,
    pub(super) orders: &'a mut Orders<'b>,
    pub(super) report: &'a mut dyn FnMut(usize, Outcome),
    pub(super) scene: &'a Scene<'a>,
    pub(super) memory: &'a [Option<Found>],
    pub(super) slot: usize,
    pub(super) now: u32,
    /// Ticks just past in which the agent was not due.
    pub(super) slept: u32,
    pub(super) whole_plans: bool,
}

impl Actor<'_, '_> {
    pub(super) fn mind(&mut self) -> &mut Mind {
        &mut self.known.minds[self.slot]
    }

    pub(super) fn seeker(&self) -> Seeker<'_> {
        Seeker::agent(self.known, self.scene, self.slot, self.memory)
    }

    fn deed(&self) -> &Deed {
        &self.known.logic.deeds[usize::from(self.known.minds[self.slot].action)]
    }

    pub(super) fn attend(&mut self) {
        self.pulses[self.slot].recheck = false;
        let Mind { plan, action, fresh, phase, clock, .. } = *self.mind();
        self.mind().fresh = false;
        // Resolving to the running action does not restart it.
        if fresh && plan.first() != Some(action) {
            if phase == Phase::Idle {
                // Selecting, planning and acting may each have waited for their turn.
                self.owe(self.now.saturating_sub(clock + 1).min(3 * self.slept));
            }
            self.end(false);
            self.start();
        }
        // Each pass ends a phase, and a plan has only so many.
        while self.mind().action != NONE && self.advance() {}
        if self.mind().action == NONE {
            self.pulses[self.slot].wake = NEVER;
        }
    }

    fn owe(&mut self, ticks: u32) {
        let most = self.scene.tick.steps(MOST_LAG).min(u16::MAX.into());
        self.mind().lag = u32::from(self.mind().lag).saturating_add(ticks).min(most) as u16;
    }

    fn start(&mut self) {
        let Some(action) = self.mind().plan.first() else { return };
        let deed = &self.known.logic.deeds[usize::from(action)];
        let Deed { target, range, patience, .. } = *deed;
        if !self.known.boards.hold(self.slot, &deed.conditions) {
            return self.fail(Setback::Spoiled);
        }
        let Some(phase) = target.map_or(Some(Phase::Walking), |it| self.engage(it, range)) else {
            return self.fail(Setback::NoTarget);
        };
        let clock = self.now + patience;
        let mind = self.mind();
        *mind = Mind { action, phase, clock, draws: mind.draws.wrapping_add(1), ..*mind };
        self.slept = 0;
        if let Some(code) = &self.deed().code {
            code.start(&self.seeker().view());
        }
    }

    /// Takes the action as far as one change of phase, and returns whether there was one.
    fn advance(&mut self) -> bool {
        if let Some(setback) = self.obstacle() {
            self.fail(setback);
            return false;
        }
        let (phase, Deed { range, mode, .. }) = (self.mind().phase, self.deed());
        let (range, on_the_move) = (*range, *mode == MoveMode::WhilePerforming);
        if let Some(other) = self.quarry().filter(|_| phase == Phase::Walking || on_the_move) {
            self.follow(other, range);
        }
        let arrived = self.has_arrived();
        self.pulses[self.slot].walking &= !arrived;
        let moved_on = match phase {
            Phase::Queueing if self.step_up(range).is_some() => {
                self.mind().phase = Phase::Walking;
                self.mind().clock = self.now + self.deed().patience;
                true
            }
            Phase::Walking if arrived || on_the_move => {
                self.owe(self.slept);
                self.begin_performing();
                true
            }
            Phase::Performing => return self.perform(),
            _ => false,
        };
        let clock = self.mind().clock;
        self.sleep(clock);
        moved_on
    }

    /// Sets the next look at `until`, or sooner if something has to be watched.
    fn sleep(&mut self, until: u32) {
        let watching = self.mind().phase == Phase::Queueing || self.is_hunting();
        let glance = if watching { self.now + self.scene.tick.steps(GLANCE) } else { NEVER };
        let every_tick = self.deed().code.is_some();
        self.pulses[self.slot].wake = if every_tick { 0 } else { until.min(glance) };
    }

    fn obstacle(&self) -> Option<Setback> {
        let (mind, code) = (&self.known.minds[self.slot], &self.deed().code);
        let walking = self.pulses[self.slot].walking;
        if self.known.is_spoiled(self.slot)
            || (self.is_hunting() && self.quarry().is_none())
            || code.as_ref().is_some_and(|code| !code.is_valid(&self.seeker().view()))
        {
            Some(Setback::Spoiled)
        } else if walking && self.orders.moves[self.slot] == MoveStatus::NoRoute {
            Some(Setback::NoRoute)
        } else {
            (mind.phase != Phase::Performing && mind.clock <= self.now)
                .then_some(Setback::OutOfPatience)
        }
    }

    fn begin_performing(&mut self) {
        let Mind { action, lag, .. } = *self.mind();
        let [least, most] = self.known.trade(self.slot).durations[usize::from(action)];
        let keys = [self.scene.ids[self.slot].0, self.now];
        let mut random = Random::keyed(self.scene.tick.seed, "duration", &keys);
        let ticks = least + random.below(most - least + 1);
        let ticks = if self.deed().code.is_some() { 0 } else { ticks };
        let made_up = ticks.min(lag.into());
        let clock = self.now + ticks - made_up;
        let mind = self.mind();
        *mind =
            Mind { phase: Phase::Performing, clock, resume: 0, lag: lag - made_up as u16, ..*mind };
    }

    fn perform(&mut self) -> bool {
        let (Mind { action, clock, resume, .. }, tick) = (*self.mind(), self.scene.tick);
        let progress = match &self.deed().code {
            Some(_) if self.now < resume => Progress::Continue,
            Some(code) => {
                let ticks = self.known.trade(self.slot).durations[usize::from(action)];
                let written = Written { number: action.into(), ticks, ..Written::default() };
                let view = View { written, ..self.seeker().view() };
                code.perform(&view, self.now.saturating_sub(clock) as f32 * tick.dt)
            }
            None if self.now < clock => Progress::Continue,
            None => {
                self.owe(self.now - clock);
                Progress::Complete
            }
        };
        match progress {
            Progress::Complete => return self.complete(),
            Progress::Stop => self.fail(Setback::Stopped),
            Progress::Continue => self.sleep(clock),
            Progress::Wait(seconds) => {
                self.mind().resume = self.now.saturating_add(tick.steps(seconds));
                self.sleep(clock);
            }
        }
        false
    }

    /// Applies the effects, and returns whether another action has started.
    fn complete(&mut self) -> bool {
        let (slot, quarry) = (self.slot, self.quarry());
        let Knowledge { logic, boards, minds, .. } = &mut *self.known;
        let deed = &logic.deeds[usize::from(minds[slot].action)];
        if let Some(other) = quarry.filter(|_| !deed.target_effects.is_empty()) {
            if self.scene.positions[other].distance(self.scene.positions[slot]) > deed.range + LUNGE
            {
                self.fail(Setback::Spoiled);
                return false;
            }
            boards.apply(logic, other, &deed.target_effects);
            self.pulses[other].recheck = true;
        }
        boards.apply(logic, slot, &deed.effects);
        if !boards.hold(slot, &deed.until) && boards.hold(slot, &deed.conditions) {
            self.begin_performing();
            self.sleep(self.known.minds[slot].clock);
            return false;
        }
        let fate = deed.fate;
        self.end(true);
        let mind = self.mind();
        *mind = Mind { failures: 0, setback: Setback::None, shunned: NOBODY, ..*mind };
        mind.plan.drop_first();
        let reached = self.reach_goal();
        if fate != Fate::Stay {
            (self.report)(slot, Outcome::Leaves(fate));
        } else if !reached && self.whole_plans && self.mind().plan.first().is_some() {
            self.start();
            return true;
        }
        self.mind().plan = Plan::NONE;
        self.request.renew(self.now + 1);
        false
    }

    fn reach_goal(&mut self) -> bool {
        let (slot, goal) = (self.slot, self.mind().plan.goal);
        let aim = self.known.trade(slot).repertoire.goals.get(usize::from(goal));
        let Some(Some(aim)) = aim else { return false };
        if !self.known.boards.hold(slot, &aim.conditions) {
            return false;
        }
        self.mind().bookmark = Default::default();
        let Knowledge { logic, boards, .. } = &mut *self.known;
        boards.apply(logic, slot, &logic.sequels[usize::from(goal)]);
        (self.report)(slot, Outcome::Reached(goal));
        // The selector may have moved on to other goals, which this is no news of.
        if self.orders.goals[slot].iter().any(|requested| requested == goal) {
            self.orders.status[slot] = GoalStatus::Completed;
        }
        true
    }

    fn fail(&mut self, setback: Setback) {
        let mind = *self.mind();
        if matches!(setback, Setback::NoRoute | Setback::OutOfPatience)
            && let Some(place) = self.known.place_of(&mind)
        {
            let enough = mind.failures >= TRIES_AT_PLACES - 1;
            self.mind().shunned = if enough { Mind::EVERY_PLACE } else { place };
        }
        self.end(false);
        self.mind().plan = Plan::NONE;
        let seconds = self.mind().back_off(setback);
        // A changed world is no reason to wait, the first time.
        let at_once = setback == Setback::Spoiled && mind.failures == 0;
        self.request.renew(self.now + if at_once { 1 } else { self.scene.tick.steps(seconds) });
    }

    fn end(&mut self, completed: bool) {
        if self.mind().action != NONE {
            self.known.release(self.scene, self.slot, completed);
            self.halt();
        }
    }
}
