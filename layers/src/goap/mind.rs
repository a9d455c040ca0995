//! One agent's state, split by how often it is read.

use super::compile::NEVER;
use super::places::NOBODY;
use super::planner::{Bookmark, Plan};
use crate::goal::Goals;
use glam::Vec2;

/// No profession, goal or action.
pub(super) const NONE: u8 = u8::MAX;

/// Where an action has got to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Phase {
    /// There is no action.
    #[default]
    Idle,
    /// On the way to its target.
    Walking,
    /// In a place's queue, or on the way to its spot in it.
    Queueing,
    /// Doing the action.
    Performing,
}

impl Phase {
    pub(super) const ALL: [Self; 4] = [Self::Idle, Self::Walking, Self::Queueing, Self::Performing];
}

/// Why an agent last had nothing to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Setback {
    #[default]
    None,
    AlreadyMet,
    NoPlan,
    NoTarget,
    NoRoute,
    OutOfPatience,
    Spoiled,
    Stopped,
}

impl Setback {
    pub(super) const ALL: [Self; 8] = [
        Self::None,
        Self::AlreadyMet,
        Self::NoPlan,
        Self::NoTarget,
        Self::NoRoute,
        Self::OutOfPatience,
        Self::Spoiled,
        Self::Stopped,
    ];
}

/// What `plan` reads every tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Request {
    /// The goals that were last planned for.
    pub(super) goals: Goals,
    /// The tick at which to plan again, or [`Self::QUEUED`].
    pub(super) at: u32,
}

impl Request {
    pub(super) const QUEUED: u32 = NEVER - 1;
    pub(super) const NONE: Self = Self { goals: Goals::NONE, at: NEVER };

    /// Whether `goals` are a change of mind. An agent's first request is not.
    pub(super) fn switches_to(&self, goals: Goals) -> bool {
        self.goals != goals && self.goals != Goals::NONE
    }

    /// Asks for a plan at `tick`, unless one has been asked for already.
    pub(super) fn renew(&mut self, tick: u32) {
        if self.at != Self::QUEUED {
            self.at = tick;
        }
    }
}

/// What `act` reads every tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pulse {
    /// The tick at which the action next needs attention.
    pub(super) wake: u32,
    /// The low bits of the tick at which the agent was last due.
    pub(super) visited: u16,
    /// The end of its walk needs attention.
    pub(super) walking: bool,
    /// Its keys have changed, so its action may no longer be valid.
    pub(super) recheck: bool,
}

impl Pulse {
    pub(super) const ASLEEP: Self =
        Self { wake: NEVER, visited: 0, walking: false, recheck: false };
}

/// What is read only when something happens.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mind {
    pub(super) home: Vec2,
    /// The running action is its first step, unless `fresh`.
    pub(super) plan: Plan,
    /// Where its script goes on after `plan`.
    pub(super) bookmark: Bookmark,
    /// The place, or the slot of the agent, that is the action's target.
    pub(super) subject: u32,
    /// The seat that it holds, its spot in the queue, or the low bits of its quarry's id.
    pub(super) holding: u16,
    /// Counts actions begun, and keys their random targets.
    pub(super) draws: u16,
    /// Idle: when the last action ended. Performing a custom action: when that began. Otherwise:
    /// when the phase is over.
    pub(super) clock: u32,
    /// The tick until which a custom action has asked to wait.
    pub(super) resume: u32,
    /// A place that it could not reach, or [`Self::EVERY_PLACE`].
    pub(super) shunned: u32,
    /// Ticks lost to not being due, which the next performance makes up.
    pub(super) lag: u16,
    pub(super) profession: u8,
    pub(super) home_level: i8,
    pub(super) action: u8,
    pub(super) phase: Phase,
    /// `plan` has left a plan that `act` has not seen.
    pub(super) fresh: bool,
    /// Setbacks in a row.
    pub(super) failures: u8,
    pub(super) setback: Setback,
}

impl Mind {
    pub(super) const EVERY_PLACE: u32 = NOBODY - 1;
    pub(super) const VACANT: Self = Self {
        home: Vec2::ZERO,
        plan: Plan::NONE,
        bookmark: Bookmark::TOP,
        subject: NOBODY,
        holding: 0,
        draws: 0,
        clock: 0,
        resume: 0,
        shunned: NOBODY,
        lag: 0,
        profession: NONE,
        home_level: 0,
        action: NONE,
        phase: Phase::Idle,
        fresh: false,
        failures: 0,
        setback: Setback::None,
    };

    /// Notes a setback, and returns the seconds to wait: a quarter at first, doubling up to four.
    pub(super) fn back_off(&mut self, setback: Setback) -> f32 {
        let seconds = 0.25 * f32::from(1_u8 << self.failures.min(4));
        (self.setback, self.failures) = (setback, self.failures.saturating_add(1));
        self.draws = self.draws.wrapping_add(1);
        self.bookmark = Bookmark::TOP;
        seconds
    }
}
