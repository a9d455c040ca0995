//! What agents keep from one look to the next, and the collisions that every tick works out from it.

mod saved;

use super::AvoidBatch;
use super::contact::{Contacts, Disc};
use super::walls::{Clearance, Walls};
use crate::batch::{BLOCK, those};
use crate::{Chunk, Motion, Tick};
use glam::Vec2;

/// What an agent decided at its last look.
#[derive(Clone, Copy, Debug)]
pub(super) struct Decision {
    /// Metres per second.
    pub(super) push: Vec2,
    /// From 0 to 1; negative until it has looked.
    pub(super) pace: f32,
}

impl Decision {
    const NONE: Self = Self { push: Vec2::ZERO, pace: -1.0 };

    #[inline(always)]
    pub(super) fn is_none(&self) -> bool {
        self.pace < 0.0
    }

    /// The velocity that it comes to. It follows a steering that has changed since the look.
    #[inline(always)]
    pub(super) fn velocity(&self, steering: Vec2) -> Vec2 {
        steering * self.pace + self.push
    }
}

/// What an agent may touch before its next look.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Surroundings {
    pub(super) contacts: Contacts,
    pub(super) clearance: Clearance,
    /// The level that they were seen on.
    pub(super) level: i8,
}

/// By slot.
#[derive(Default)]
pub(super) struct Memory {
    decisions: Vec<Decision>,
    surroundings: Vec<Surroundings>,
    discs: Vec<Disc>,
}

/// What the first pass of a tick writes: a decision and surroundings for each agent that looks, and
/// a disc and a motion for all.
pub(super) type Kept<'a> =
    (&'a mut [Decision], &'a mut [Surroundings], &'a mut [Disc], &'a mut [Motion]);

impl Memory {
    /// The agent in `slot` will look on its next tick.
    pub(super) fn reset(&mut self, slot: usize) {
        if slot >= self.decisions.len() {
            self.decisions.resize(slot + 1, Decision::NONE);
            self.surroundings.resize(slot + 1, Surroundings::default());
            self.discs.resize(slot + 1, Disc::default());
        }
        self.decisions[slot] = Decision::NONE;
    }

    pub(super) fn columns<'a>(&'a mut self, motions: &'a mut [Motion]) -> Kept<'a> {
        (&mut self.decisions, &mut self.surroundings, &mut self.discs, motions)
    }

    /// The second pass of a tick: contact with neighbours, then with walls. `resolve` turns a
    /// velocity, an overlap and the step into a motion. Returns the pairs examined.
    pub(super) fn collide(
        &self,
        tick: &Tick,
        batch: &AvoidBatch<'_>,
        walls: &Walls,
        resolve: impl Fn(Vec2, Vec2, f32) -> Motion + Copy + Sync,
        motions: &mut [Motion],
    ) -> u64 {
        tick.sum(batch.awake, motions, |chunk, motions| {
            self.collide_chunk(tick, batch, walls, resolve, chunk, motions)
        })
    }

    /// Each half begins by listing the few agents that it concerns, without a branch that the
    /// processor would often guess wrong.
    fn collide_chunk(
        &self,
        tick: &Tick,
        batch: &AvoidBatch<'_>,
        walls: &Walls,
        resolve: impl Fn(Vec2, Vec2, f32) -> Motion,
        chunk: Chunk<'_>,
        motions: &mut [Motion],
    ) -> u64 {
        let (surroundings, discs) = (&self.surroundings[..], &self.discs[..]);
        let AvoidBatch { ids, positions, levels, .. } = *batch;
        let (dt, mut tests, mut listed) = (tick.dt, 0, [0; BLOCK]);
        for slots in chunk.slots.chunks(BLOCK) {
            let near_people = |slot: usize| surroundings[slot].contacts.len > 0;
            for (slot, local) in those(slots, chunk.base, &mut listed, near_people).indices() {
                let contacts = &surroundings[slot].contacts;
                let overlap = contacts.overlap(slot, discs, ids);
                tests += u64::from(contacts.len);
                if overlap != Vec2::ZERO {
                    motions[local] = resolve(motions[local].velocity, overlap, dt);
                }
            }
            // A step shorter than the radius that ends a radius from every wall has crossed none.
            let near_walls = |slot: usize| {
                let (around, motion) = (&surroundings[slot], motions[slot - chunk.base]);
                let (step, radius) = (motion.velocity * dt + motion.shift, discs[slot].radius);
                !around.clearance.holds(positions[slot] + step, radius)
                    | (step.length_squared() >= 0.8 * radius * radius)
                    | (around.level != levels[slot])
            };
            for (slot, local) in those(slots, chunk.base, &mut listed, near_walls).indices() {
                let (from, radius) = (positions[slot], discs[slot].radius);
                motions[local] = walls.confine(from, levels[slot], radius, motions[local], dt);
            }
        }
        tests
    }
}
