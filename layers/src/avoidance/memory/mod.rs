//! What agents keep from one look to the next, and the collisions that every tick works out from it.

mod saved;

use super::batch::AvoidBatch;
use super::contact::{self, Contacts, Disc, NearestContacts};
use super::looks::Turns;
use super::walls::Clearance;
use crate::batch::{BLOCK, those};
use crate::map::Walls;
use crate::prefetch::{prefetch, prefetch_run};
use crate::sets::Shuffle;
use crate::{AgentId, Chunk, Columns, Motion, Tick};
use fearless_simd::{Level, dispatch};
use glam::Vec2;

/// What an agent decided at its last look.
#[derive(Clone, Copy, Debug)]
pub(super) struct Decision {
    /// Metres per second.
    pub(super) push: Vec2,
    /// From 0 to 1, and negated if it is to look on the next tick whatever its turn.
    pub(super) pace: f32,
}

impl Decision {
    const NONE: Self = Self { push: Vec2::ZERO, pace: -1.0 };

    /// Metres per second from which an agent would run into others between two looks.
    const RUNNING: f32 = 2.8;

    #[inline(always)]
    pub(super) fn new(push: Vec2, pace: f32, wanted_speed: f32) -> Self {
        Self { push, pace: pace.copysign(Self::RUNNING - wanted_speed) }
    }

    #[inline(always)]
    fn is_stale(&self) -> bool {
        self.pace.is_sign_negative()
    }

    /// The velocity that it comes to. It follows a steering that has changed since the look.
    #[inline(always)]
    pub(super) fn velocity(&self, steering: Vec2) -> Vec2 {
        steering * self.pace.abs() + self.push
    }
}

/// The walls that an agent may touch before its next look.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Surroundings {
    pub(super) clearance: Clearance,
    /// The level that they were seen on.
    pub(super) level: i8,
}

/// By slot.
#[derive(Default)]
pub(super) struct Memory {
    decisions: Vec<Decision>,
    surroundings: Vec<Surroundings>,
    contacts: Vec<Contacts>,
    contact_counts: Vec<u8>,
    discs: Vec<Disc>,
}

/// What the first pass of a tick writes: a disc and a motion for everyone, and the rest for each
/// agent that looks.
pub(super) struct Kept<'a> {
    pub(super) decisions: &'a mut [Decision],
    pub(super) surroundings: &'a mut [Surroundings],
    contacts: &'a mut [Contacts],
    contact_counts: &'a mut [u8],
    pub(super) discs: &'a mut [Disc],
    pub(super) motions: &'a mut [Motion],
}

impl Columns for Kept<'_> {
    fn split(self, slots: usize) -> (Self, Self) {
        let Self { decisions, surroundings, contacts, contact_counts, discs, motions } = self;
        let halves: [_; 2] =
            (decisions, surroundings, contacts, contact_counts, discs, motions).split(slots).into();
        halves
            .map(|(decisions, surroundings, contacts, contact_counts, discs, motions)| Self {
                decisions,
                surroundings,
                contacts,
                contact_counts,
                discs,
                motions,
            })
            .into()
    }
}

impl Kept<'_> {
    /// Those of a block whose turn it is to look, who never have, or who run.
    #[inline(always)]
    pub(super) fn lookers<'b>(
        &self,
        block: Chunk<'_>,
        turns: Turns,
        ids: &[AgentId],
        listed: &'b mut [u32; BLOCK],
    ) -> Chunk<'b> {
        let mut count = 0;
        for (run, local) in block.runs() {
            for ((slot, &id), decision) in run.clone().zip(&ids[run]).zip(&self.decisions[local]) {
                listed[count % BLOCK] = slot as u32;
                count += usize::from(turns.include(id) | decision.is_stale());
            }
        }
        Chunk { slots: &listed[..count], ..block }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, first: usize, count: usize) {
        prefetch_run(self.decisions, first, count);
        prefetch_run(self.surroundings, first, count);
        prefetch_run(self.contacts, first, count);
        prefetch_run(self.discs, first, count);
        prefetch_run(self.motions, first, count);
    }

    #[inline(always)]
    pub(super) fn set_contacts(&mut self, local: usize, nearest: &NearestContacts) {
        (self.contacts[local], self.contact_counts[local]) = (nearest.contacts, nearest.len);
    }
}

impl Memory {
    /// The agent in `slot` will look on its next tick.
    pub(super) fn reset(&mut self, slot: usize) {
        if slot >= self.decisions.len() {
            self.decisions.resize(slot + 1, Decision::NONE);
            self.surroundings.resize(slot + 1, Surroundings::default());
            self.contacts.resize(slot + 1, Contacts::default());
            self.contact_counts.resize(slot + 1, 0);
            self.discs.resize(slot + 1, Disc::default());
        }
        (self.decisions[slot], self.surroundings[slot]) = (Decision::NONE, Surroundings::default());
    }

    /// The slots that it has room for.
    pub(super) fn room(&self) -> usize {
        self.decisions.capacity()
    }

    pub(super) fn rearrange(&mut self, shuffle: &Shuffle) {
        shuffle.apply(&mut self.decisions);
        shuffle.apply(&mut self.surroundings);
        shuffle.apply(&mut self.contacts);
        shuffle.apply(&mut self.contact_counts);
        // Every disc is made anew before it is read.
        self.discs.truncate(self.decisions.len());
        let mut listed = [0; BLOCK];
        for (contacts, counts) in
            self.contacts.chunks_mut(BLOCK).zip(self.contact_counts.chunks_mut(BLOCK))
        {
            let mut touching = 0;
            for (at, &count) in counts.iter().enumerate() {
                listed[touching % BLOCK] = at;
                touching += usize::from(count > 0);
            }
            for &at in &listed[..touching] {
                let old = contacts[at];
                let kept =
                    old[..counts[at].into()].iter().filter_map(|&other| shuffle.new_row(other));
                counts[at] =
                    kept.zip(&mut contacts[at]).map(|(row, held)| *held = row).count() as u8;
            }
        }
    }

    pub(super) fn columns<'a>(&'a mut self, motions: &'a mut [Motion]) -> Kept<'a> {
        let Self { decisions, surroundings, contacts, contact_counts, discs } = self;
        Kept { decisions, surroundings, contacts, contact_counts, discs, motions }
    }

    /// The second pass of a tick: contact with neighbours, then with walls. `resolve` turns a
    /// velocity, an overlap and the step into a motion. Returns the pairs examined.
    pub(super) fn collide(
        &self,
        tick: &Tick,
        instructions: Level,
        batch: &AvoidBatch<'_>,
        walls: &Walls,
        resolve: impl Fn(Vec2, Vec2, f32) -> Motion + Copy + Sync,
        motions: &mut [Motion],
    ) -> u64 {
        tick.sum(batch.awake, motions, |chunk, motions| {
            dispatch!(instructions, _ => self.collide_chunk((chunk, tick.dt), batch, walls, resolve, motions))
        })
    }

    /// Each half begins by listing the few agents that it concerns, without a branch that the
    /// processor would often guess wrong.
    #[inline(always)]
    fn collide_chunk(
        &self,
        (chunk, dt): (Chunk<'_>, f32),
        batch: &AvoidBatch<'_>,
        walls: &Walls,
        resolve: impl Fn(Vec2, Vec2, f32) -> Motion,
        motions: &mut [Motion],
    ) -> u64 {
        let (counts, discs) = (&self.contact_counts[..], &self.discs[..]);
        let (mut tests, mut listed) = (0, [0; BLOCK]);
        for slots in chunk.slots.chunks(BLOCK) {
            prefetch_run(discs, slots[0] as usize + BLOCK, slots.len());
            let touching = those(slots, chunk.base, &mut listed, |slot| counts[slot] > 0);
            touching.indices().for_each(|(slot, _)| prefetch(&self.contacts, slot));
            let block = Chunk { slots, ..chunk };
            for (slot, local) in touching.indices() {
                let contacts = &self.contacts[slot][..counts[slot].into()];
                let velocity = motions[local].velocity;
                let [overlap, pressing] =
                    contact::overlap(slot, contacts, discs, batch.ids, velocity * dt);
                tests += contacts.len() as u64;
                if overlap != Vec2::ZERO {
                    motions[local] = resolve(contact::eased(velocity, pressing / dt), overlap, dt);
                }
            }
            let near = self.near_walls(block, batch, motions, dt, &mut listed);
            walls.prefetch_all(near.slots.iter().map(|&slot| batch.positions[slot as usize]));
            for (slot, local) in near.indices() {
                let (from, radius) = (batch.positions[slot], discs[slot].radius);
                let confined = walls.confine(from, batch.levels[slot], radius, motions[local], dt);
                let (contacts, step) = (
                    &self.contacts[slot][..counts[slot].into()],
                    confined.velocity * dt + confined.shift,
                );
                let waits = confined != motions[local]
                    && contact::is_wedged(slot, contacts, discs, batch.positions, step);
                motions[local] = if waits { Motion::default() } else { confined };
            }
        }
        tests
    }

    /// A step shorter than the radius that ends a radius from every wall has crossed none.
    #[inline(always)]
    fn near_walls<'a>(
        &self,
        block: Chunk<'_>,
        batch: &AvoidBatch<'_>,
        motions: &[Motion],
        dt: f32,
        listed: &'a mut [u32; BLOCK],
    ) -> Chunk<'a> {
        let mut count = 0;
        for (run, local) in block.runs() {
            let (first, len) = (run.start, run.len());
            let (around, discs) = (&self.surroundings[first..][..len], &self.discs[first..][..len]);
            let (positions, levels) =
                (&batch.positions[first..][..len], &batch.levels[first..][..len]);
            let motions = &motions[local.start..][..len];
            for at in 0..len {
                let (step, radius) =
                    (motions[at].velocity * dt + motions[at].shift, discs[at].radius);
                let is_near = !around[at].clearance.holds(positions[at] + step, radius)
                    | (step.length_squared() >= 0.8 * radius * radius)
                    | (around[at].level != levels[at]);
                listed[count % BLOCK] = (first + at) as u32;
                count += usize::from(is_near);
            }
        }
        Chunk { slots: &listed[..count], ..block }
    }
}
