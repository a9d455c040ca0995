//! `orca`: optimal reciprocal collision avoidance (van den Berg et al. 2011).
//!
//! It has the short cuts that `force` has, so that a contest between them is about the models: agents
//! take turns to look, and only contact and walls run on every tick. `dodgy_2d` allocates for each
//! agent, so the half-planes and the linear program are our own, and are tested against it.

mod half_plane;
mod look;
mod nearest;
mod program;

use super::batch::{AvoidBatch, Avoidance};
use super::contact::{Disc, resolve_unhurried};
use super::grid::Grid;
use super::looks::Turns;
use super::looks::{AvoidanceSettings, LookSettings};
use super::memory::Memory;
use crate::batch::BLOCK;
use crate::map::{Map, Walls};
use crate::sets::Shuffle;
use crate::{Archive, Chunk, Motion, Problem, Tick};
use fearless_simd::Level;
use glam::Vec2;
use look::{Lists, Scene};
use std::sync::Arc;

/// Metres between bodies within which a neighbour counts: 3 m between centres at a radius of 0.25.
const RANGE: f32 = 2.5;
const MOST_NEIGHBOURS: usize = 10;
/// A farther wall still stops an agent, but is not foreseen.
const MOST_WALLS: usize = 12;

pub(super) struct Orca {
    grid: Grid,
    walls: Arc<Walls>,
    looks: LookSettings,
    memory: Memory,
    instructions: Level,
}

impl Orca {
    pub(super) fn new(map: &Map, instructions: Level) -> Self {
        let (looks, memory) = Default::default();
        Self { grid: Grid::new(map), walls: Arc::clone(&map.walls), looks, memory, instructions }
    }
}

impl Avoidance for Orca {
    fn configure(&mut self, settings: &AvoidanceSettings) {
        self.looks = settings.orca;
    }

    fn reset(&mut self, slot: usize) {
        self.memory.reset(slot);
    }

    fn can_rearrange(&self) -> bool {
        true
    }

    fn rearrange(&mut self, shuffle: &Shuffle) {
        self.memory.rearrange(shuffle);
    }

    fn avoid(&mut self, tick: &Tick, mut batch: AvoidBatch<'_>) -> u64 {
        let motions = std::mem::take(&mut batch.motions);
        self.grid.make_room(&batch, self.memory.room());
        self.grid.build(tick, self.instructions, &batch, (RANGE, 0.0), false);
        let turns = Turns::new(self.looks, tick);
        let scene = Scene { tick, batch: &batch, grid: &self.grid, walls: &self.walls, turns };
        let looked = tick.sum(batch.awake, self.memory.columns(motions), |chunk, mut kept| {
            let (mut lists, mut listed, mut tests) = (Lists::new(), [0; BLOCK], 0);
            for slots in chunk.slots.chunks(BLOCK) {
                for (slot, local) in
                    kept.lookers(Chunk { slots, ..chunk }, turns, batch.ids, &mut listed).indices()
                {
                    tests += scene.find_neighbours(slot, &mut lists);
                    let touching;
                    (kept.decisions[local], kept.surroundings[local], touching) =
                        scene.decide(slot, &mut lists);
                    kept.set_contacts(local, &touching);
                }
                for (slot, local) in (Chunk { slots, ..chunk }).indices() {
                    // Adding zero turns -0 into 0, which the state hash would tell apart.
                    let velocity = kept.decisions[local].velocity(batch.steering[slot]) + 0.0;
                    kept.motions[local] = Motion { velocity, shift: Vec2::ZERO };
                    kept.discs[local] = Disc::after(
                        tick,
                        batch.positions[slot],
                        velocity,
                        batch.bodies[slot].radius,
                    );
                }
            }
            tests
        });
        looked
            + self.memory.collide(
                tick,
                self.instructions,
                &batch,
                &self.walls,
                resolve_unhurried,
                motions,
            )
    }

    fn save(&self, archive: &mut Archive) {
        self.memory.save("orca", archive);
    }

    /// In a snapshot from before `orca` kept anything, everyone is yet to look.
    fn load(&mut self, archive: &Archive) -> Result<(), Problem> {
        if archive.has("orca.pace") { self.memory.load("orca", archive) } else { Ok(()) }
    }
}
