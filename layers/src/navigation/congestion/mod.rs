//! What holds far agents up in place of avoidance: the density round them, and the doors ahead.
//! docs/lod.md has the model, and how it was fitted to the awake crowd.

mod density;
mod leg;
mod queues;

pub(super) use leg::Leg;

use crate::map::Map;
use crate::{Archive, Problem};
use density::Density;
use glam::Vec2;
use queues::DoorQueues;

/// The far crowd, as it affects itself.
#[derive(Debug)]
pub struct Congestion {
    pub(super) density: Density,
    pub(super) queues: DoorQueues,
}

impl Congestion {
    /// With nobody on the map yet.
    pub fn new(map: &Map) -> Self {
        Self { density: Density::new(map), queues: DoorQueues::new(map) }
    }

    /// Counts a sleeper as on the leg between two points.
    #[inline]
    pub fn add(&mut self, leg: [Vec2; 2], level: i8) {
        self.density.spread(leg, level, u32::wrapping_add);
    }

    /// Asks for what adding or removing a leg will read.
    #[inline]
    pub fn prefetch(&self, leg: [Vec2; 2], level: i8) {
        self.density.prefetch(leg, level);
    }

    /// Undoes [`Self::add`].
    #[inline]
    pub fn remove(&mut self, leg: [Vec2; 2], level: i8) {
        self.density.spread(leg, level, u32::wrapping_sub);
    }

    /// The sleepers that it counts, if none is counted in part.
    pub fn sleepers(&self) -> Option<usize> {
        self.density.people()
    }

    /// Writes the doors' queues. The density follows from the legs.
    pub fn save(&self, archive: &mut Archive) {
        self.queues.save(archive);
    }

    /// Reads back what `save` wrote, if it did.
    pub fn load(&mut self, archive: &Archive) -> Result<(), Problem> {
        self.queues.load(archive)
    }
}
