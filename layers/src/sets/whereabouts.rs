//! Where any agent is, awake or asleep.

use crate::{Arrival, MoveTarget, Tick};
use glam::Vec2;

/// Which set an agent is in: its row among the awake, or the tick on which its leg began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Residence(u32);

impl Residence {
    const AWAKE: u32 = 1 << 31;

    /// In this row of the awake set.
    pub fn awake(row: usize) -> Self {
        Self(Self::AWAKE | row as u32)
    }

    /// On a leg that began on this tick.
    pub fn asleep(since: u32) -> Self {
        Self(since & !Self::AWAKE)
    }

    /// `None` for a sleeper.
    #[inline]
    pub fn row(self) -> Option<usize> {
        (self.0 & Self::AWAKE != 0).then_some((self.0 & !Self::AWAKE) as usize)
    }

    /// Ticks for which a sleeper has been on its leg.
    #[inline]
    pub fn ticks_asleep(self, now: u32) -> u32 {
        now.wrapping_sub(self.0) & !Self::AWAKE
    }
}

/// The crowd's positions at the start of one tick.
#[derive(Clone, Copy, Debug)]
pub struct Whereabouts<'a> {
    /// The step.
    pub tick: &'a Tick,
    /// By slot.
    pub residences: &'a [Residence],
    /// By slot: where a sleeper's leg began.
    pub anchors: &'a [Vec2],
    /// By slot: where a sleeper's leg ends, and its speed along it.
    pub targets: &'a [MoveTarget],
    /// By row.
    pub awake: &'a [Vec2],
    /// Whether the navigator lays legs. If not, a sleeper is at its target already.
    pub legs: bool,
}

impl Whereabouts<'_> {
    /// Metres.
    #[inline]
    pub fn position(&self, slot: usize) -> Vec2 {
        let residence = self.residences[slot];
        if let Some(row) = residence.row() {
            return self.awake[row];
        }
        let target = self.targets[slot];
        let seconds = residence.ticks_asleep(self.tick.index) as f32 * self.tick.dt;
        if self.legs {
            self.anchors[slot].move_towards(target.point, target.speed * seconds)
        } else {
            target.point
        }
    }

    /// Metres per second; `None` for an agent that is awake.
    pub fn sleeper_speed(&self, slot: usize) -> Option<f32> {
        self.residences[slot].row().is_none().then(|| self.targets[slot].speed)
    }

    /// A sleeper's metres per second. A step round a corner is shown at no more than `most`.
    pub fn sleeper_velocity(&self, slot: usize, most: f32) -> Vec2 {
        let target = self.targets[slot];
        let has_stopped =
            self.legs && target.arrival == Arrival::Stand && self.position(slot) == target.point;
        let speed = if has_stopped { 0.0 } else { target.speed.min(most) };
        (target.point - self.anchors[slot]).normalize_or_zero() * speed
    }
}
