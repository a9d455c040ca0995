//! The first pass of a tick: look and accelerate.

use super::super::batch::AvoidBatch;
use super::super::contact::Disc;
use super::super::grid::Grid;
use super::super::looks::{Turns, usual_period};
use super::super::memory::{Decision, Kept, Surroundings};
use super::decision::decide;
use super::look::Looks;
use super::lookers::{GROUP, Lookers};
use super::parameters::ForceParameters;
use crate::batch::BLOCK;
use crate::map::Walls;
use crate::{Chunk, Motion, Tick, random};
use fearless_simd::Simd;
use glam::Vec2;

/// Metres per second below which someone standing comes to rest.
const REST: f32 = 1e-3;
/// Agents of the next block whose memory is asked for during one look.
const SHARE: usize = 4;

/// What the chunks of one tick share.
pub(super) struct Step<'a> {
    tick: &'a Tick,
    batch: &'a AvoidBatch<'a>,
    model: &'a ForceParameters,
    grid: &'a Grid,
    walls: &'a Walls,
    turns: Turns,
    /// A whim lasts two to this power of ticks.
    whim_shift: u32,
}

impl<'a> Step<'a> {
    pub(super) fn new(
        tick: &'a Tick,
        batch: &'a AvoidBatch<'a>,
        model: &'a ForceParameters,
        grid: &'a Grid,
        walls: &'a Walls,
        turns: Turns,
    ) -> Self {
        Self { tick, batch, model, grid, walls, turns, whim_shift: usual_period(tick).ilog2() + 3 }
    }

    /// Those whose turn it is look, and everyone's velocity follows their decision.
    #[inline(always)]
    pub(super) fn accelerate<S: Simd>(&self, simd: S, chunk: Chunk<'_>, mut kept: Kept<'_>) -> u64 {
        let mut looks = Looks::new(
            (self.grid, self.walls),
            self.model,
            self.batch,
            self.turns.window(self.tick),
        );
        let (mut listed, mut tests) = ([0; BLOCK], 0);
        for slots in chunk.slots.chunks(BLOCK) {
            let (block, mut unasked) =
                (Chunk { slots, ..chunk }, slots[slots.len() - 1] as usize + 1);
            for slots in
                kept.lookers(block, self.turns, self.batch.ids, &mut listed).slots.chunks(GROUP)
            {
                tests +=
                    self.look(simd, Chunk { slots, ..chunk }, &mut looks, &mut kept, &mut unasked);
            }
            self.relax(block, &mut kept);
        }
        tests as u64
    }

    #[inline(always)]
    fn look<S: Simd>(
        &self,
        simd: S,
        group: Chunk<'_>,
        looks: &mut Looks<'_>,
        kept: &mut Kept<'_>,
        unasked: &mut usize,
    ) -> usize {
        let count = group.slots.len();
        for (member, (slot, _)) in group.indices().enumerate() {
            looks.lookers.take(member, slot, self.batch);
            looks.lookers.whim[member % GROUP] = self.whim(slot);
        }
        self.look_at_walls(group, &mut looks.lookers, kept.surroundings);
        looks.lookers.turn(simd, self.model, count);
        // Looks are all arithmetic, so memory is free to bring in the next block.
        let tests = looks.look(
            simd,
            count,
            #[inline(always)]
            || {
                self.batch.prefetch(*unasked, SHARE);
                kept.prefetch(*unasked - group.base, SHARE);
                *unasked += SHARE;
            },
        );
        let [x, y, pace] = decide(simd, self.model, &looks.lookers, &looks.sights, count);
        for (member, (_, local)) in (0..GROUP).zip(group.indices()) {
            kept.decisions[local] = Decision::new(
                Vec2::new(x[member], y[member]),
                pace[member],
                looks.lookers.speed[member],
            );
            kept.set_contacts(local, &looks.sights.nearest[member]);
        }
        tests
    }

    /// Most members know from their last look that no wall is near enough to push, nor will be touched
    /// before their next. Only the others look again.
    #[inline(always)]
    fn look_at_walls(
        &self,
        group: Chunk<'_>,
        lookers: &mut Lookers,
        surroundings: &mut [Surroundings],
    ) {
        let AvoidBatch { positions, velocities, levels, bodies, .. } = *self.batch;
        let (gap, foresight) = (self.model.wall_gap, self.turns.window(self.tick));
        let (mut unsure, mut count) = ([0; GROUP], 0);
        for (member, (slot, local)) in group.indices().enumerate() {
            let (Surroundings { clearance, level }, radius) =
                (surroundings[local], bodies[slot].radius);
            let is_clear = clearance.holds(positions[slot], radius + gap)
                & clearance.holds(positions[slot] + velocities[slot] * foresight, radius)
                & (level == levels[slot]);
            unsure[count % GROUP] = member;
            lookers.is_screened[member % GROUP] = clearance.is_screened;
            count += usize::from(!is_clear);
        }
        self.walls
            .prefetch_all(unsure[..count].iter().map(|&it| positions[group.slots[it] as usize]));
        lookers.squeeze = Default::default();
        for &member in &unsure[..count] {
            let slot = group.slots[member] as usize;
            let (level, radius) = (levels[slot], bodies[slot].radius);
            let clearance = self.walls.clearance(positions[slot], level, radius);
            surroundings[slot - group.base] = Surroundings { clearance, level };
            lookers.is_screened[member] = clearance.is_screened;
            let squeeze = clearance.normal * (radius + gap - clearance.nearest).max(0.0).min(gap);
            (lookers.squeeze[0][member], lookers.squeeze[1][member]) = squeeze.into();
        }
    }

    /// From -1 to 1, and steady for about a second: long enough to step out of a deadlock.
    #[inline(always)]
    fn whim(&self, slot: usize) -> f32 {
        let id = self.batch.ids[slot].0;
        let spell = self.tick.index.wrapping_add(id.wrapping_mul(11)) >> self.whim_shift;
        let bits = random::mix(self.tick.seed ^ (u64::from(id) << 32 | u64::from(spell)));
        (bits >> 48) as i32 as f32 * (2.0 / 65_535.0) - 1.0
    }

    #[inline(always)]
    fn relax(&self, block: Chunk<'_>, kept: &mut Kept<'_>) {
        let (tick, batch) = (*self.tick, self.batch);
        let response = (tick.dt / self.model.relaxation).min(1.0);
        for (run, local) in block.runs() {
            let (first, len) = (run.start, run.len());
            let (positions, velocities) =
                (&batch.positions[first..][..len], &batch.velocities[first..][..len]);
            let (steering, bodies) =
                (&batch.steering[first..][..len], &batch.bodies[first..][..len]);
            let decisions = &kept.decisions[local.start..][..len];
            let (motions, discs) =
                (&mut kept.motions[local.start..][..len], &mut kept.discs[local.start..][..len]);
            for at in 0..len {
                let wanted = decisions[at].velocity(steering[at]);
                let velocity =
                    unless_at_rest(velocities[at] + (wanted - velocities[at]) * response, wanted);
                motions[at] = Motion { velocity, shift: Vec2::ZERO };
                discs[at] = Disc::after(&tick, positions[at], velocity, bodies[at].radius);
            }
        }
    }
}

/// Zero if there is next to no velocity and none is wanted, with no branch. Adding zero turns the -0
/// that the product can leave into 0, on which processors' `min` and `max` agree.
#[inline(always)]
fn unless_at_rest(velocity: Vec2, wanted: Vec2) -> Vec2 {
    let moving = velocity.length_squared() + wanted.length_squared() >= REST * REST;
    velocity * f32::from(u8::from(moving)) + 0.0
}
