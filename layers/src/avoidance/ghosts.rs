//! `none`: the baseline that shows what avoidance costs. Only walls stop anyone.

use super::walls::Walls;
use super::{AvoidBatch, Avoidance};
use crate::map::Map;
use crate::{Motion, Tick};
use glam::Vec2;

pub(super) struct Ghosts(Walls);

impl Ghosts {
    pub(super) fn new(map: &Map) -> Self {
        Self(Walls::new(map))
    }
}

impl Avoidance for Ghosts {
    fn reset(&mut self, _slot: usize) {}

    fn avoid(&mut self, tick: &Tick, batch: AvoidBatch<'_>) -> u64 {
        let AvoidBatch { positions, levels, bodies, steering, .. } = batch;
        tick.each(batch.awake, batch.motions, |chunk, motions| {
            for (slot, local) in chunk.indices() {
                let motion = Motion { velocity: steering[slot], shift: Vec2::ZERO };
                let radius = bodies[slot].radius;
                motions[local] =
                    self.0.confine(positions[slot], levels[slot], radius, motion, tick.dt);
            }
        });
        0
    }
}
