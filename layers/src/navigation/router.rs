//! The part of navigation that differs between the choices: finding a way, and following it.

use super::navigator::Visit;
use crate::{AgentId, Archive, Problem, Work};
use glam::Vec2;
use std::ops::ControlFlow;

/// One agent's journey as it stands.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trip {
    pub(super) id: AgentId,
    pub(super) position: Vec2,
    pub(super) level: i8,
    pub(super) radius: f32,
    /// A mask of the lane tags to keep off.
    pub(super) avoided: u32,
    pub(super) goal: Vec2,
    pub(super) goal_level: i8,
    /// Nobody pushes it off its line, so it can aim as far ahead as it sees.
    pub(super) far: bool,
}

/// Where to head, with nothing in the way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Aim {
    /// The trip's goal, once that is next.
    pub(super) point: Vec2,
    /// The level that the agent is on now.
    pub(super) level: i8,
    /// Ask again on coming this many metres from `point`. Standing on `point` must give a new one.
    pub(super) within: f32,
    /// Ask again after this many seconds at most.
    pub(super) lasts: f32,
    /// Whether the straight line there may clip a corner, which an awake agent slides along.
    pub(super) grazes: bool,
}

/// Why there is no aim. Either way the agent queues for a new route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Astray {
    /// Pushed off its way; it keeps walking meanwhile.
    Lost,
    /// A lane ahead has closed or jammed; it stands meanwhile.
    Blocked,
}

pub(super) const PREFETCH_STAGES: u8 = 3;

pub(super) trait Router: Send + Sync {
    /// An agent's place on its way. The default is no way.
    type Trail: Copy + Default + Send + Sync;
    /// A copy of what saves time and changes no result.
    type Caches: 'static;

    /// Makes room for a crowd of `agents`, so that ticks need not allocate.
    fn reserve(&mut self, agents: usize);

    /// Gets ready for walkers of this size who keep off these tags, so that no tick has to.
    fn prepare(&mut self, _radius: f32, _avoided: u32) -> Result<(), Problem> {
        Ok(())
    }

    /// Finds a way, or `None`. Adds its charge to `work.route_expansions`, and that must not
    /// depend on what is cached.
    fn route(&mut self, trip: &Trip, work: &mut Work) -> Option<Self::Trail>;

    /// Gives up whatever `trail` holds.
    fn release(&mut self, trail: Self::Trail);

    /// Moves `trail` up to where the agent is, and says where to head from there.
    fn aim(&self, trail: &mut Self::Trail, trip: &Trip) -> Result<Aim, Astray>;

    /// Asks for what [`Self::aim`] will read. It is called with each stage from 0 to
    /// [`PREFETCH_STAGES`] in turn, and a stage may read what the one before asked for.
    fn prefetch(&self, _trail: &Self::Trail, _stage: u8) {}

    /// Takes the set of closed lanes.
    fn set_closed(&mut self, closed: &[bool]);

    /// Takes the trails of all who have been held up for some seconds.
    fn note_held_up(&mut self, _trails: impl Iterator<Item = Self::Trail>) {}

    /// Calls `visit` with the points at which the agent will turn, short of the goal. It is on the
    /// level that `trail` says, whatever `trip` does.
    fn trace(&self, trail: Self::Trail, trip: &Trip, visit: &mut Visit<'_>) -> ControlFlow<()>;

    fn caches(&self) -> Self::Caches;

    fn restore_caches(&mut self, caches: &Self::Caches);

    fn save(&self, trails: &[Self::Trail], archive: &mut Archive);

    /// Fills in `trails`, which are all default.
    fn load(&mut self, trails: &mut [Self::Trail], archive: &Archive) -> Result<(), Problem>;
}
