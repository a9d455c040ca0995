//! What a navigator is given, and what it must do.

use super::congestion::Congestion;
use super::rides::Rides;
use super::walker::Walker;
use crate::lod::Shifts;
use crate::map::{Map, Overlay};
use crate::party::Parties;
use crate::prefetch::prefetch;
use crate::sets::Whereabouts;
use crate::{AgentId, Archive, Body, Destination, Motion, MoveStatus, MoveTarget};
use crate::{Problem, Tick, Work};
use glam::Vec2;
use std::ops::ControlFlow;
use std::sync::Arc;

/// What navigation reads of the crowd. Slices are indexed by slot.
#[derive(Clone, Copy, Debug)]
pub struct Travellers<'a> {
    /// Stable ids, for personal preferences.
    pub ids: &'a [AgentId],
    /// Metres. For a far agent that is not due, where its last step began.
    pub positions: &'a [Vec2],
    /// Sizes and speeds.
    pub bodies: &'a [Body],
    /// A mask of the lane tags that each agent keeps off.
    pub avoided: &'a [u32],
    /// The orders.
    pub destinations: &'a [Destination],
    /// Where everyone is now, for a [`Navigator::trace`] between ticks.
    #[doc(hidden)]
    pub whereabouts: Option<Whereabouts<'a>>,
    #[doc(hidden)]
    pub rides: Option<&'a Rides>,
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

impl Travellers<'_> {
    #[inline(always)]
    pub(super) fn prefetch(&self, slot: usize) {
        prefetch(self.ids, slot);
        prefetch(self.positions, slot);
        prefetch(self.bodies, slot);
        prefetch(self.avoided, slot);
        prefetch(self.destinations, slot);
    }
}

/// One run of the `navigate` layer. Slices are indexed by slot.
#[derive(Debug)]
pub struct NavigateBatch<'a> {
    /// Awake agents that are due, ascending. They get a point to steer at.
    pub near: &'a [u32],
    /// Agents without avoidance that are due, ascending. Their target is where they have got to
    /// along their route since they last moved, and `integrate` puts them there.
    pub far: &'a [u32],
    /// The share of its free speed at which a far agent walks.
    pub far_pace: f32,
    /// Search nodes that may be charged in this tick.
    pub budget: u32,
    /// The crowd.
    pub travellers: Travellers<'a>,
    /// The level that each agent is on, which changes along a route.
    pub levels: &'a mut [i8],
    /// The result.
    pub targets: &'a mut [MoveTarget],
    /// How each order is going.
    pub status: &'a mut [MoveStatus],
    /// Where to list each slot that arrives, with the ticks since its order.
    pub arrivals: &'a mut Vec<(u32, u32)>,
    /// Where to list each slot that gets its route while it is not due.
    #[doc(hidden)]
    pub routed: &'a mut Vec<u32>,
    /// To be set by a navigator whose far targets are ends of legs, to be walked at their speed.
    #[doc(hidden)]
    pub legs: &'a mut bool,
    /// What holds far agents up, unless they pass through each other even when awake.
    #[doc(hidden)]
    pub congestion: Option<&'a mut Congestion>,
    #[doc(hidden)]
    pub shifts: Shifts<'a>,
    #[doc(hidden)]
    pub rides: &'a mut Rides,
    #[doc(hidden)]
    pub overlay: &'a mut Overlay,
    #[doc(hidden)]
    pub parties: &'a Parties,
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

/// Hears of each point of a way in turn, until it breaks off.
pub(super) type Visit<'a> = dyn FnMut(Vec2) -> ControlFlow<()> + 'a;

/// A way to get a whole crowd to its destinations.
pub trait Navigator: Send + Sync {
    /// Gives `slot` a fresh state, growing storage if the slot is new. Called on a spawn, a despawn
    /// and a teleport; an order that still stands is routed again.
    fn reset(&mut self, tick: &Tick, slot: usize);

    /// The agent in `slot` changed between near and far. It must not be moved for time before this.
    fn rouse(&mut self, tick: &Tick, slot: usize);

    /// Hears, between ticks, that an agent of this radius who keeps off these tags is to come in.
    fn prepare(&mut self, _radius: f32, _avoided: u32) -> Result<(), Problem> {
        Ok(())
    }

    /// Updates the target and status of every due agent.
    fn navigate(&mut self, tick: &Tick, batch: NavigateBatch<'_>) -> Work;

    /// Keeps awake agents from being pushed over a closed stop line.
    fn restrain(&self, tick: &Tick, awake: &[u32], positions: &[Vec2], motions: &mut [Motion]);

    /// Takes the set of closed lanes, one flag per lane. Those affected look for another way.
    fn set_closed(&mut self, closed: &[bool]);

    /// Hears, every few seconds, the slots of all whom others have been holding up, in no fixed order.
    fn note_held_up(&mut self, _slots: &mut dyn Iterator<Item = u32>) {}

    /// Calls `visit` with each point at which an agent will turn, ending at its destination.
    fn trace(&self, slot: usize, travellers: &Travellers<'_>, visit: &mut dyn FnMut(Vec2));

    /// As [`trace`](Self::trace), until `visit` breaks off. The checks on a crowd read only the
    /// start of each way, so a navigator whose ways are dear to work out should stop there.
    fn trace_while(&self, slot: usize, travellers: &Travellers<'_>, visit: &mut Visit<'_>) {
        let mut goes_on = true;
        self.trace(slot, travellers, &mut |point| goes_on = goes_on && visit(point).is_continue());
    }

    /// Writes every agent's state.
    fn save(&self, archive: &mut Archive);

    /// Reads back what `save` wrote, after [`reset`](Self::reset) and [`set_closed`](Self::set_closed).
    fn load(&mut self, archive: &Archive) -> Result<(), Problem>;

    /// By slot, for a navigator that says when each agent is next due. Any other is given every agent in
    /// each of its periods.
    #[doc(hidden)]
    fn walkers(&self) -> Option<&[Walker]> {
        None
    }

    /// A copy of whatever saves time and is not saved, so that a replay can be timed truly.
    #[doc(hidden)]
    fn caches(&self) -> Option<Caches> {
        None
    }

    /// Takes up what [`caches`](Self::caches) gave, after [`load`](Self::load).
    #[doc(hidden)]
    fn restore_caches(&mut self, _caches: &Caches) {}
}

/// A navigator's caches, in a type of its own.
#[doc(hidden)]
pub type Caches = Box<dyn std::any::Any>;

/// Makes a navigator for a map.
pub type NavigatorFactory = fn(&Arc<Map>) -> Result<Box<dyn Navigator>, Problem>;
