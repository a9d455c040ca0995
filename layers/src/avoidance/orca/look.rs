//! One agent's look: its nearest neighbours and walls, and the velocity that they leave it.

use super::super::batch::AvoidBatch;
use super::super::contact::{CONTACT_SLACK, NearestContacts, parting_direction};
use super::super::grid::{Grid, SLOT_MASK, tag};
use super::super::looks::Turns;
use super::super::memory::{Decision, Surroundings};
use super::super::walls::Clearance;
use super::half_plane::{Encounter, HalfPlane};
use super::nearest::Nearest;
use super::program::Program;
use super::{MOST_NEIGHBOURS, MOST_WALLS};
use crate::map::Walls;
use crate::steer::stands;
use crate::{Random, Tick};
use glam::Vec2;

/// Seconds.
const AGENT_HORIZON: f32 = 2.0;
/// Seconds. A longer one has people creep through doors and round corners.
const WALL_HORIZON: f32 = 0.25;
/// One who stands takes this much of the avoiding, against a walker's 1.
const STANDING_RESPONSIBILITY: f32 = 0.25;
/// Metres per second. RVO2's examples perturb the preferred velocity too, or a symmetric meeting
/// never resolves.
const PERTURBATION: f32 = 0.02;
/// The share of its speed by which a walker with someone ahead leans to the right, and what is added
/// when it is held to a standstill. Without it, two crowds that meet in a corridor lock solid.
const LEAN: f32 = 0.25;
const HELD_UP_LEAN: f32 = 0.3;

/// What the looks of one tick see.
pub(super) struct Scene<'a> {
    pub(super) tick: &'a Tick,
    pub(super) batch: &'a AvoidBatch<'a>,
    pub(super) grid: &'a Grid,
    pub(super) walls: &'a Walls,
    pub(super) turns: Turns,
}

/// Working space that one chunk reuses from look to look.
pub(super) struct Lists {
    /// Indices into the grid.
    neighbours: Nearest<MOST_NEIGHBOURS>,
    walls: Nearest<MOST_WALLS>,
    program: Program,
}

impl Lists {
    pub(super) fn new() -> Self {
        Self { neighbours: Nearest::new(), walls: Nearest::new(), program: Program::default() }
    }
}

fn responsibility(standing: bool) -> f32 {
    if standing { STANDING_RESPONSIBILITY } else { 1.0 }
}

/// From 0 to 1: how much of a walker's `steering` a velocity achieves.
fn pace(velocity: Vec2, steering: Vec2) -> f32 {
    (velocity.dot(steering) / steering.length_squared()).clamp(0.0, 1.0)
}

impl Scene<'_> {
    /// The id of whoever is at an index of the grid.
    fn id_at(&self) -> impl Fn(u32) -> u32 + Copy {
        |index| self.batch.ids[(self.grid.tags[index as usize] & SLOT_MASK) as usize].0
    }

    /// Lists the agents nearest to the one in `slot`, and returns how many it examined.
    pub(super) fn find_neighbours(&self, slot: usize, lists: &mut Lists) -> u64 {
        let (grid, position, level) =
            (self.grid, self.batch.positions[slot], self.batch.levels[slot]);
        let (own, mut tests) = (tag(slot, self.batch.storeys.map_or(level, |it| it[slot])), 0);
        let [lowest, most] = grid.meeting_tags(own);
        lists.neighbours.start(grid.reach());
        for run in grid.runs(position, level) {
            let span = || run.start as usize..run.end as usize;
            let places = grid.x[span()].iter().zip(&grid.y[span()]);
            tests += run.len() as u64;
            for (((&x, &y), &tag), index) in places.zip(&grid.tags[span()]).zip(run) {
                let is_met_by_all = grid.met_by_all() == Some(tag & !SLOT_MASK);
                let counts = (tag != own) & ((tag.wrapping_sub(lowest) <= most) | is_met_by_all);
                lists.neighbours.offer(
                    Vec2::new(x, y).distance_squared(position),
                    index,
                    counts,
                    self.id_at(),
                );
            }
        }
        tests
    }

    /// What the agent in `slot` does about the neighbours just found, until its next look.
    pub(super) fn decide(
        &self,
        slot: usize,
        lists: &mut Lists,
    ) -> (Decision, Surroundings, NearestContacts) {
        let AvoidBatch { ids, positions, velocities, levels, bodies, steering, .. } = *self.batch;
        let (grid, body, own) = (self.grid, bodies[slot], velocities[slot]);
        let (wanted, standing) = (steering[slot], stands(steering[slot]));
        let top_speed = body.speed.max(wanted.length());
        let clearance = self.walls.clearance(positions[slot], levels[slot], body.radius);
        self.start_with_walls(slot, &clearance, top_speed, lists);

        let radius = if standing { body.standing_radius } else { body.radius };
        let times = [AGENT_HORIZON, self.turns.period as f32 * self.tick.dt];
        let window = self.turns.window(self.tick);
        let (mut touching, mut alone, mut someone_ahead) =
            (NearestContacts::default(), true, false);
        for index in lists.neighbours.sorted(self.id_at()) {
            let other = (grid.tags[index] & SLOT_MASK) as usize;
            let offset = Vec2::new(grid.x[index], grid.y[index]) - positions[slot];
            let closing = own - Vec2::new(grid.vx[index], grid.vy[index]);
            let [ours, theirs] = [standing, grid.radii[index] < 0.0].map(responsibility);
            let (ours, theirs) =
                (ours * bodies[other].radius.powi(2), theirs * body.radius.powi(2));
            let (radii, share) = (radius + grid.radii[index].abs(), ours / (ours + theirs));
            let encounter = Encounter { offset, closing, radii, share };
            let parting = || parting_direction(ids[slot], ids[other]);
            lists.program.add(HalfPlane::of_neighbour(own, encounter, times, parting));

            let distance = offset.length();
            let approach = (closing.dot(offset) / (distance + 1e-6)).max(0.0);
            let gap = distance - body.radius - bodies[other].radius - approach * window;
            if gap < CONTACT_SLACK {
                touching.offer(other as u32, gap, ids);
            }
            alone = false;
            someone_ahead |= offset.dot(wanted) > 0.0;
        }

        let preferred =
            if standing || alone { wanted } else { self.preferred(slot, someone_ahead) };
        let velocity = Some(lists.program.solve(preferred, top_speed)).filter(|it| it.is_finite());
        let velocity = velocity.unwrap_or(Vec2::ZERO);
        let pace = if standing { 0.0 } else { pace(velocity, wanted) };
        (
            Decision::new(velocity - wanted * pace, pace, wanted.length()),
            Surroundings { clearance, level: levels[slot] },
            touching,
        )
    }

    /// A walker's steering, changed so that no meeting is symmetric.
    fn preferred(&self, slot: usize, someone_ahead: bool) -> Vec2 {
        let (wanted, own) = (self.batch.steering[slot], self.batch.velocities[slot]);
        let lean =
            if someone_ahead { LEAN } else { 0.0 } + (1.0 - pace(own, wanted)) * HELD_UP_LEAN;
        let keys = [self.batch.ids[slot].0, self.tick.index];
        let perturbation = Random::keyed(self.tick.seed, "orca", &keys).in_disc() * PERTURBATION;
        wanted + perturbation - wanted.perp() * lean
    }

    /// Begins the program with the walls in reach. Most looks know from `clearance` that none is.
    fn start_with_walls(&self, slot: usize, clearance: &Clearance, speed: f32, lists: &mut Lists) {
        let (position, radius) = (clearance.centre, self.batch.bodies[slot].radius);
        let range = radius + speed * WALL_HORIZON;
        lists.walls.start(range);
        if clearance.nearest < range {
            self.walls.visit_near(position, self.batch.levels[slot], range, |index, wall| {
                lists.walls.offer(
                    wall.offset(position).length_squared(),
                    index,
                    wall.faces(position),
                    |index| index,
                );
            });
        }
        lists.program.start(lists.walls.sorted(|index| index).filter_map(|index| {
            HalfPlane::of_wall(self.walls.all()[index].offset(position), radius, WALL_HORIZON)
        }));
    }
}
