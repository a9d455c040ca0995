//! The first pass of a tick: look and accelerate.

use super::super::AvoidBatch;
use super::super::contact::{CONTACT_SLACK, Disc};
use super::super::grid::{Grid, stands, tag};
use super::super::looks::{Turns, usual_period};
use super::super::memory::{Decision, Kept, Surroundings};
use super::super::walls::Walls;
use super::ForceParameters;
use super::decision::larger;
use super::look::{GROUP, Looker, Looks};
use crate::batch::{BLOCK, those};
use crate::{Chunk, Motion, Tick, random};
use fearless_simd::Simd;
use glam::Vec2;

/// Metres by which the disc that a walker watches lies ahead of it.
const FORWARD: f32 = 0.8;
/// Metres per second below which someone standing comes to rest.
const REST: f32 = 1e-3;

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
    pub(super) fn accelerate<S: Simd>(&self, simd: S, chunk: Chunk<'_>, kept: Kept<'_>) -> u64 {
        let (decisions, surroundings, discs, motions) = kept;
        let mut looks = Looks::new(self.grid, self.model, self.turns.window(self.tick));
        let (turns, mut due, mut tests) = (self.turns, [0; BLOCK], 0);
        for slots in chunk.slots.chunks(BLOCK) {
            let looking = those(slots, chunk.base, &mut due, |slot| {
                turns.include(slot) | decisions[slot - chunk.base].is_none()
            });
            for slots in looking.slots.chunks(GROUP) {
                let group = Chunk { slots, ..chunk };
                tests += self.look(simd, group, &mut looks, decisions, surroundings);
            }
            self.relax(Chunk { slots, ..chunk }, decisions, discs, motions);
        }
        tests as u64
    }

    #[inline(always)]
    fn look<S: Simd>(
        &self,
        simd: S,
        group: Chunk<'_>,
        looks: &mut Looks<'_>,
        decisions: &mut [Decision],
        surroundings: &mut [Surroundings],
    ) -> usize {
        let AvoidBatch { positions, levels, bodies, .. } = *self.batch;
        for ((slot, _), looker) in group.indices().zip(&mut looks.lookers) {
            *looker = self.looker(slot);
            self.walls.prefetch(positions[slot], levels[slot], 0);
        }
        for (((slot, _), looker), runs) in group.indices().zip(&looks.lookers).zip(&mut looks.runs)
        {
            self.walls.prefetch(looker.position, levels[slot], 1);
            *runs = self.grid.runs(looker.position + looker.forward, levels[slot]);
        }
        for ((slot, local), runs) in group.indices().zip(&looks.runs) {
            self.grid.prefetch(runs);
            let around = &mut surroundings[local];
            around.level = levels[slot];
            around.clearance =
                self.walls.clearance(positions[slot], levels[slot], bodies[slot].radius);
        }
        let tests = looks.look(simd, group.slots.len());
        for (((slot, local), looker), sight) in
            group.indices().zip(&looks.lookers).zip(&looks.sights)
        {
            let (around, whim) = (&mut surroundings[local], self.whim(slot));
            around.contacts = sight.nearest.contacts;
            decisions[local] =
                Decision::new(self.model, bodies[slot], looker, sight, &around.clearance, whim);
        }
        tests
    }

    #[inline(always)]
    fn looker(&self, slot: usize) -> Looker {
        let batch = self.batch;
        let (steering, velocity, body) =
            (batch.steering[slot], batch.velocities[slot], batch.bodies[slot]);
        let (standing, speed) = (stands(steering), steering.length());
        let heading = if standing { Vec2::X } else { steering / speed };
        let shown = velocity + (steering - velocity) * self.model.intent;
        // Bodies touch at their full radius, which for those who stand may exceed the one on show.
        let hidden = larger(body.radius - body.standing_radius, 0.0);
        Looker {
            tag: tag(slot, batch.levels[slot]),
            position: batch.positions[slot],
            forward: heading * if standing { 0.0 } else { FORWARD },
            heading,
            speed,
            velocity: Vec2::new(heading.dot(shown), heading.perp_dot(shown)),
            radius: if standing { body.standing_radius } else { body.radius },
            slack: CONTACT_SLACK + if standing { 2.0 * hidden } else { hidden },
            standing,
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
    fn relax(
        &self,
        block: Chunk<'_>,
        decisions: &[Decision],
        discs: &mut [Disc],
        motions: &mut [Motion],
    ) {
        let AvoidBatch { positions, velocities, steering, bodies, .. } = *self.batch;
        let tick = *self.tick;
        let response = (tick.dt / self.model.relaxation).min(1.0);
        for (slot, local) in block.indices() {
            let (decision, old) = (decisions[local], velocities[slot]);
            let wanted = decision.velocity(steering[slot]);
            let velocity = old + (wanted - old) * response;
            let moving = velocity.length_squared() + wanted.length_squared() >= REST * REST;
            let velocity = velocity * f32::from(u8::from(moving)) + 0.0;
            motions[local] = Motion { velocity, shift: Vec2::ZERO };
            discs[local] = Disc::after(&tick, positions[slot], velocity, bodies[slot].radius);
        }
    }
}
