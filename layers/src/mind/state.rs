//! One agent's state.

use super::journal::Failure;
use super::places::NOBODY;
use crate::Tick;
use crate::behaviour::plan::{Bookmark, Plan};
use crate::goal::Goals;
use glam::Vec2;

/// No profession, goal or action.
pub(crate) const NONE: u8 = u8::MAX;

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
    pub(crate) const ALL: [Self; 4] = [Self::Idle, Self::Walking, Self::Queueing, Self::Performing];
}

/// Why an agent last had nothing to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Setback {
    #[default]
    None,
    AlreadyMet,
    NoPlan,
    NoTarget,
    NoRoute,
    OutOfPatience,
    Spoiled,
    Stopped,
    LineTooLong,
}

impl Setback {
    pub(crate) const ALL: [Self; 9] = [
        Self::None,
        Self::AlreadyMet,
        Self::NoPlan,
        Self::NoTarget,
        Self::NoRoute,
        Self::OutOfPatience,
        Self::Spoiled,
        Self::Stopped,
        Self::LineTooLong,
    ];

    /// As the game hears of it.
    pub(crate) fn failure(self) -> Failure {
        match self {
            Self::NoRoute => Failure::NoRoute,
            Self::OutOfPatience => Failure::OutOfPatience,
            Self::Stopped => Failure::Stopped,
            Self::LineTooLong => Failure::LineTooLong,
            _ => Failure::Spoiled,
        }
    }
}

/// What an agent asks of the planner.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    /// The goals that were last planned for.
    pub(crate) goals: Goals,
    /// The tick at which to plan again, or [`Self::QUEUED`].
    pub(crate) at: u32,
}

impl Request {
    pub(crate) const QUEUED: u32 = Tick::NEVER - 1;
    pub(crate) const NONE: Self = Self { goals: Goals::NONE, at: Tick::NEVER };

    /// Whether `goals` are a change of mind. An agent's first request is not.
    pub(crate) fn switches_to(&self, goals: Goals) -> bool {
        self.goals != goals && self.goals != Goals::NONE
    }

    /// Asks for a plan at `tick`, unless one has been asked for already.
    pub(crate) fn renew(&mut self, tick: u32) {
        if self.at != Self::QUEUED {
            self.at = tick;
        }
    }
}

/// What an action holds while it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    Nothing,
    Seat {
        place: u32,
        seat: u16,
    },
    /// Where it stands in a place's queue.
    Spot {
        place: u32,
        spot: u16,
    },
    /// It makes for an exit or the tail of a line, and holds nothing there.
    Bound {
        place: u32,
    },
    InLine {
        place: u32,
    },
    Item {
        id: u32,
    },
    /// The low bits of the id tell its quarry from a newcomer in the same slot.
    Quarry {
        slot: u32,
        id: u16,
    },
}

impl Claim {
    /// The place at which it holds a seat or waits for one, or that it makes for.
    pub(crate) fn place(self) -> Option<u32> {
        match self {
            Self::Seat { place, .. }
            | Self::Spot { place, .. }
            | Self::Bound { place }
            | Self::InLine { place } => Some(place),
            _ => None,
        }
    }
}

/// An agent's plan and action.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mind {
    pub(crate) home: Vec2,
    /// The running action is its first step, unless `fresh`.
    pub(crate) plan: Plan,
    /// Where its script goes on after `plan`.
    pub(crate) bookmark: Bookmark,
    pub(crate) claim: Claim,
    /// Counts actions begun, and keys their random targets.
    pub(crate) draws: u16,
    /// Idle: when the last action ended. Performing a custom action: when that began. Otherwise:
    /// when the phase is over.
    pub(crate) clock: u32,
    /// The tick at which the action next needs attention.
    pub(crate) wake: u32,
    /// A place that it could not reach, or [`Self::EVERY_PLACE`].
    pub(crate) shunned: u32,
    pub(crate) home_level: i8,
    pub(crate) action: u8,
    pub(crate) phase: Phase,
    /// `plan` has left a plan that `act` has not seen.
    pub(crate) fresh: bool,
    /// The end of its walk needs attention.
    pub(crate) walking: bool,
    /// Setbacks in a row.
    pub(crate) failures: u8,
    pub(crate) setback: Setback,
}

impl Mind {
    pub(crate) const EVERY_PLACE: u32 = NOBODY - 1;
    pub(crate) const VACANT: Self = Self {
        home: Vec2::ZERO,
        plan: Plan::NONE,
        bookmark: Bookmark::TOP,
        claim: Claim::Nothing,
        draws: 0,
        clock: 0,
        wake: Tick::NEVER,
        shunned: NOBODY,
        home_level: 0,
        action: NONE,
        phase: Phase::Idle,
        fresh: false,
        walking: false,
        failures: 0,
        setback: Setback::None,
    };

    /// Notes a setback, and returns the seconds to wait: a quarter at first, doubling up to four.
    pub(crate) fn back_off(&mut self, setback: Setback) -> f32 {
        let seconds = 0.25 * f32::from(1_u8 << self.failures.min(4));
        (self.setback, self.failures) = (setback, self.failures.saturating_add(1));
        self.draws = self.draws.wrapping_add(1);
        self.bookmark = Bookmark::TOP;
        seconds
    }
}
