//! What navigation keeps of one agent, apart from its route.

use super::signals::Berth;

/// For an agent that is close to no crossing.
pub const NO_CROSSING: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Phase {
    /// Has not seen its order yet.
    #[default]
    Fresh,
    /// Has no order, or is done with it.
    Resting,
    /// In the queue for a search.
    Queued,
    Walking,
    /// Has arrived, and is taking its last steps.
    Settling,
    /// Has no route until the set of closed lanes changes.
    Stranded,
}

/// A waiting slot at a crossing, a far agent's turn at a door, or neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ticket(pub(super) u32);

impl Ticket {
    pub(super) const NONE: Self = Self(u32::MAX);
    const DOOR: u32 = 1 << 31;

    pub(super) fn for_door(door: u32) -> Self {
        Self(Self::DOOR | door)
    }

    pub(super) fn berth(self) -> Option<Berth> {
        (self.0 < Self::DOOR).then_some(Berth(self.0))
    }

    pub(super) fn door(self) -> Option<u32> {
        self.0.checked_sub(Self::DOOR).filter(|_| self != Self::NONE)
    }
}

/// One agent's progress with its order.
#[derive(Clone, Copy, Debug)]
pub struct Walker {
    /// The next tick on which its aim needs another look.
    pub(super) wake: u32,
    /// The tick on which it took its order.
    pub(super) set_off: u32,
    /// The crossing that an awake agent is close to.
    pub crossing: u32,
    pub(super) ticket: Ticket,
    /// The order being followed.
    pub(super) order: u16,
    pub(super) phase: Phase,
    /// Whether its slot number is in the queue, perhaps for an order since withdrawn.
    pub(super) in_queue: bool,
}

impl Walker {
    pub(super) const FRESH: Self = Self {
        wake: 0,
        set_off: 0,
        crossing: NO_CROSSING,
        ticket: Ticket::NONE,
        order: 0,
        phase: Phase::Fresh,
        in_queue: false,
    };

    /// The tick on which it is next due. An awake one moves while it queues for a route, which must
    /// start from where it is.
    #[inline]
    pub fn next_visit(&self, awake: bool) -> u32 {
        if awake && self.phase == Phase::Queued { 0 } else { self.wake }
    }
}

/// What an agent needs from state that others share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Request {
    LeaveBerth,
    Berth { crossing: u32 },
    Door { door: u32 },
    LeaveLink,
    CutDetour { left: u32 },
    JoinLink,
    Route,
    Arrived,
}
