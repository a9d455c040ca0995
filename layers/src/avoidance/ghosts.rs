//! `none`: the baseline that shows what avoidance costs. Only walls stop anyone.

use super::batch::{AvoidBatch, Avoidance};
use super::walls::Clearance;
use crate::map::{Map, Walls};
use crate::sets::Shuffle;
use crate::{Motion, Tick};
use glam::Vec2;
use std::sync::Arc;

/// Metres beyond the body that a step must be clear by, so that rounding never decides it.
const SPARE: f32 = 0.02;

pub(super) struct Ghosts {
    walls: Arc<Walls>,
    /// The walls round where each agent last looked, on that level. It changes no result.
    clearances: Vec<(Clearance, i8)>,
}

impl Ghosts {
    pub(super) fn new(map: &Map) -> Self {
        Self { walls: Arc::clone(&map.walls), clearances: Vec::new() }
    }
}

impl Avoidance for Ghosts {
    fn reset(&mut self, slot: usize) {
        self.clearances.resize(self.clearances.len().max(slot + 1), Default::default());
    }

    fn can_rearrange(&self) -> bool {
        true
    }

    fn rearrange(&mut self, shuffle: &Shuffle) {
        shuffle.apply(&mut self.clearances);
    }

    fn congests(&self) -> bool {
        false
    }

    fn avoid(&mut self, tick: &Tick, batch: AvoidBatch<'_>) -> u64 {
        let AvoidBatch { positions, levels, bodies, steering, .. } = batch;
        let (walls, columns) = (&self.walls, (batch.motions, &mut self.clearances[..]));
        tick.each(batch.awake, columns, |chunk, (motions, clearances)| {
            for (slot, local) in chunk.indices() {
                let (from, level, radius) = (positions[slot], levels[slot], bodies[slot].radius);
                let motion = Motion { velocity: steering[slot], shift: Vec2::ZERO };
                let to = from + motion.velocity * tick.dt;
                let is_clear = |(clearance, on): &(Clearance, i8)| {
                    let holds = |point| clearance.holds(point, radius + SPARE);
                    (*on == level) & holds(from) & holds(to)
                };
                motions[local] = motion;
                if !is_clear(&clearances[local]) {
                    clearances[local] = (walls.clearance(from, level, radius), level);
                    if !is_clear(&clearances[local]) {
                        motions[local] = walls.confine(from, level, radius, motion, tick.dt);
                    }
                }
            }
        });
        0
    }
}
