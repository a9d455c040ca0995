//! One moment of a run, and the rows of whole numbers that it is stored as.
//!
//! `scripts/rows.js` reads the rows back.

use super::changes::items_row;
use super::traffic::lights_row;
use super::{Aspect, Changes, Item, Thinning, Vehicle, centimetres};
use std::sync::Arc;

/// Steps of stored speed in one metre per second.
pub(super) const SPEED_STEPS: f32 = 20.0;
/// Steps of stored height in one metre.
const HEIGHT_STEPS: f32 = 10.0;
/// Steps of a stored score or cost in one unit.
const SCORE_STEPS: f32 = 100.0;

/// How many rows [`Frame::world_rows`] gives.
pub(super) const WORLD_ROWS: usize = 6;

/// One moment. Indices refer to the [`Stage`](super::Stage).
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// How many times [`Stage::frame_s`](super::Stage::frame_s) has passed since the start.
    pub index: u32,
    /// What the recorder now leaves out. Earlier frames are thinned to match.
    pub thinning: Thinning,
    /// Everyone present, seen or not.
    pub crowd: u32,
    /// Those whom the thinning keeps.
    pub agents: Vec<Sighting>,
    /// Every vehicle on the map, seen or not.
    pub traffic: u32,
    /// The vehicles that the thinning keeps.
    pub vehicles: Vec<Vehicle>,
    /// What each stop line's light shows.
    pub lights: Vec<Aspect>,
    /// Where each viewer is.
    pub viewers: Vec<[f32; 2]>,
    /// The lanes that are closed.
    pub closed_lanes: Vec<u32>,
    /// Shared by the frames between one change and the next.
    pub changes: Arc<Changes>,
    /// What lies on the ground.
    pub items: Vec<Item>,
}

/// One agent in one [`Frame`].
#[derive(Clone, Debug, Default)]
pub struct Sighting {
    /// Its name for life.
    pub id: u32,
    /// Which kind of agent it is.
    pub kind: u32,
    /// Metres.
    pub position: [f32; 2],
    /// Metres per second.
    pub velocity: [f32; 2],
    /// Metres.
    pub radius: f32,
    /// The level that it is on.
    pub level: i8,
    /// Metres.
    pub height: f32,
    /// The storey that this is nearest to.
    pub storey: u8,
    /// The id of its party's leader, which may be its own.
    pub leader: Option<u32>,
    /// Whether the game or a script moves it.
    pub is_moved: bool,
    /// Its LOD tier.
    pub tier: u8,
    /// How its walk is going.
    pub status: u8,
    /// What it pursues.
    pub goal: Option<u16>,
    /// What it is doing about it.
    pub action: Option<u16>,
    /// How far that action has got.
    pub phase: u8,
    /// The rest of its way. With `None`, the last one given stands.
    pub route: Option<Vec<[f32; 2]>>,
    /// What it knows and intends. With `None`, the last one given stands.
    pub mind: Option<Box<Mind>>,
}

/// What one agent knows and intends.
#[derive(Clone, Debug, Default)]
pub struct Mind {
    /// Whose diagrams the marks belong to.
    pub profession: u8,
    /// A value for each of the stage's keys.
    pub keys: Vec<i32>,
    /// A mark for each node of the selector's diagram.
    pub selector: Vec<NodeMark>,
    /// A mark for each node of the planner's diagram.
    pub planner: Vec<NodeMark>,
    /// The actions that it means to take, in order.
    pub plan: Vec<Step>,
    /// The goal that the plan was made for, if that is no longer wanted.
    pub former_goal: Option<u16>,
    /// What holds it up, in words. Empty when nothing does.
    pub waiting: String,
}

/// One action of a plan.
#[derive(Clone, Copy, Debug, Default)]
pub struct Step {
    /// Which action.
    pub action: u16,
    /// What it costs, with the walk there.
    pub cost: f32,
}

/// How one node of a diagram stands for one agent.
#[derive(Clone, Copy, Debug, Default)]
pub struct NodeMark {
    /// Whether it is on the active path.
    pub active: bool,
    /// Whether its condition holds, if it has one.
    pub met: Option<bool>,
    /// Its score or cost, if it has one.
    pub score: Option<f32>,
}

impl Frame {
    /// A row for each kind of thing, so that one kind's comings and goings shift no other's cells.
    pub(super) fn world_rows(&self) -> [Vec<i32>; WORLD_ROWS] {
        [
            vec![self.crowd as i32, self.traffic as i32],
            self.viewers.iter().flat_map(|viewer| viewer.map(centimetres)).collect(),
            self.closed_lanes.iter().map(|&lane| lane as i32).collect(),
            self.changes.row(),
            items_row(&self.items),
            lights_row(&self.lights),
        ]
    }
}

impl Sighting {
    pub(super) fn motion_row(&self) -> [i32; 4] {
        let [x, y] = self.position.map(centimetres);
        let [east, north] = self.velocity;
        let speed = (east * east + north * north).sqrt();
        [x, y, (speed * SPEED_STEPS).round() as i32, (self.height * HEIGHT_STEPS).round() as i32]
    }

    pub(super) fn state_row(&self) -> [i32; 12] {
        let [goal, action] = [self.goal, self.action].map(|index| index.map_or(-1, i32::from));
        let phase = self.phase.into();
        let (tier, status, level) = (self.tier.into(), self.status.into(), self.level.into());
        let (kind, radius) = (self.kind as i32, centimetres(self.radius));
        let (storey, moved, in_party) =
            (self.storey.into(), self.is_moved.into(), self.leader.is_some().into());
        // Counted back from its own id, so that all parties have the same few rows.
        let leader = self.leader.map_or(0, |leader| self.id.wrapping_sub(leader) as i32);
        [kind, tier, status, level, radius, goal, action, phase, storey, moved, in_party, leader]
    }
}

pub(super) fn length_first(row: Vec<i32>) -> impl Iterator<Item = i32> {
    std::iter::once(row.len() as i32).chain(row)
}

/// The destination comes first, so that walking a route only shortens its row.
pub(super) fn route_row(route: &[[f32; 2]]) -> Vec<i32> {
    route.iter().rev().flat_map(|point| point.map(centimetres)).collect()
}

impl Mind {
    /// The row holds its own frame, since thinning may move it to a later one.
    pub(super) fn row(&self, frame: u32) -> Vec<i32> {
        let former_goal = self.former_goal.map_or(-1, i32::from);
        let mut row = vec![frame as i32, self.profession.into(), former_goal];
        row.push(self.keys.len() as i32);
        row.extend(&self.keys);
        for marks in [&self.selector, &self.planner] {
            row.push(marks.len() as i32);
            row.extend(marks.iter().flat_map(NodeMark::cells));
        }
        row.push(self.plan.len() as i32);
        row.extend(self.plan.iter().flat_map(|step| [step.action.into(), score_cell(step.cost)]));
        row.extend(self.waiting.chars().map(|character| character as i32));
        row
    }
}

impl NodeMark {
    /// Flags, then the score.
    fn cells(&self) -> [i32; 2] {
        let score = self.score.filter(|score| !score.is_nan());
        let flags = [self.active, self.met == Some(true), self.met == Some(false), score.is_some()];
        let bits = flags.iter().rev().fold(0, |bits, &flag| bits << 1 | i32::from(flag));
        [bits, score.map_or(0, score_cell)]
    }
}

/// An infinite score becomes the largest number.
fn score_cell(score: f32) -> i32 {
    (score * SCORE_STEPS).round() as i32
}
