//! One moment of a run, and the rows of whole numbers that it is stored as.
//!
//! `scripts/film.js` and `scripts/life.js` read the rows back.

use super::{Thinning, centimetres};

/// Steps of stored speed in one metre per second.
const SPEED_STEPS: f32 = 20.0;
/// Steps of a stored score or cost in one unit.
const SCORE_STEPS: f32 = 100.0;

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
    /// Where each viewer is.
    pub viewers: Vec<[f32; 2]>,
    /// The lanes that are closed.
    pub closed_lanes: Vec<u32>,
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
    pub speed: f32,
    /// Metres.
    pub radius: f32,
    /// The level that it is on.
    pub level: i8,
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
    pub(super) fn world_row(&self) -> Vec<i32> {
        let counts = [self.crowd as i32, self.viewers.len() as i32];
        let viewers = self.viewers.iter().flat_map(|viewer| viewer.map(centimetres));
        let closed = self.closed_lanes.iter().map(|&lane| lane as i32);
        counts.into_iter().chain(viewers).chain(closed).collect()
    }
}

impl Sighting {
    pub(super) fn motion_row(&self) -> [i32; 3] {
        let [x, y] = self.position.map(centimetres);
        [x, y, (self.speed * SPEED_STEPS).round() as i32]
    }

    pub(super) fn state_row(&self) -> [i32; 8] {
        let [goal, action] = [self.goal, self.action].map(|index| index.map_or(-1, i32::from));
        let phase = self.phase.into();
        let (tier, status, level) = (self.tier.into(), self.status.into(), self.level.into());
        [self.kind as i32, tier, status, level, centimetres(self.radius), goal, action, phase]
    }
}

/// The destination comes first, so that walking a route only shortens its row.
pub(super) fn route_row(route: &[[f32; 2]]) -> Vec<i32> {
    route.iter().rev().flat_map(|point| point.map(centimetres)).collect()
}

impl Mind {
    /// The row holds its own frame, since thinning may move it to a later one.
    pub(super) fn row(&self, frame: u32) -> Vec<i32> {
        let mut row = vec![frame as i32, self.profession.into(), self.keys.len() as i32];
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
