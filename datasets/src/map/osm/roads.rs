//! From centre lines to where people walk: a pavement each side of a road, and crossings over it.
//!
//! The roads that meet at a node divide the ground round it into sectors. Each sector gets one
//! corner, which its two pavements and any paths in it join. A crossing links the corners on the
//! two sides of a road.

use super::extract::Extract;
use super::meaning::{self, Paving, Side, USUAL_WIDTH, Use};
use super::network::{Edge, Meetings, Network};
use super::segments::Segment;
use crate::map::tags;
use glam::Vec2;
use throng_layers::Problem;
use throng_layers::map::Groups;

/// Metres along a road in which a mapped crossing makes one at the junction needless.
const NEAR_CROSSING: f32 = 25.0;
/// A corner lies at most this many times as far out as its pavements do.
const LONGEST_MITRE: f32 = 2.5;
const MOST_ARMS: usize = 100;

/// A road, seen from the node that it leaves.
#[derive(Clone, Copy)]
struct Arm {
    /// `None` for the arm made up to turn round a dead end.
    segment: Option<u32>,
    direction: Vec2,
    half_width: f32,
    /// Left and right.
    sides: [Side; 2],
    level: i8,
}

impl Arm {
    /// From the node to the middle of one pavement.
    fn offset(&self, side: usize) -> Vec2 {
        self.direction.perp() * [1.0, -1.0][side] * (self.half_width + self.sides[side].width / 2.0)
    }
}

#[derive(Clone, Copy)]
struct Corner {
    node: u32,
    paved: bool,
    has_path: bool,
    signalled: bool,
}

struct Builder<'a> {
    extract: &'a Extract,
    segments: &'a [Segment],
    meetings: Meetings,
    network: Network,
    /// For each segment, the two ends of its left pavement, or of a path itself, and of its right.
    ends: Vec<[[u32; 2]; 2]>,
}

/// `nodes` are the extract's, in metres.
pub(super) fn lay_out(
    extract: &Extract,
    segments: &[Segment],
    nodes: Vec<Vec2>,
) -> Result<Network, Problem> {
    let count = nodes.len();
    let mut builder = Builder {
        extract,
        segments,
        meetings: Meetings::new(count, segments.iter().map(|segment| segment.ends)),
        network: Network { nodes, ..Network::default() },
        ends: segments.iter().map(|segment| [segment.ends; 2]).collect(),
    };
    if let Some(node) = (0..count as u32).find(|&node| builder.meetings.at(node).len() > MOST_ARMS)
    {
        let id = extract.nodes[node as usize].0;
        return Err(Problem::new(format!(
            "more than the limit of {MOST_ARMS} ways meet at node {id}"
        )));
    }
    (0..count as u32).for_each(|node| builder.divide(node));
    Ok(builder.join_corners())
}

impl Builder<'_> {
    /// Which end of a segment a node is, and the way from there to the other end.
    fn leaving(&self, node: u32, segment: u32) -> (usize, Vec2) {
        let ends = self.segments[segment as usize].ends;
        let end = usize::from(ends[1] == node);
        (end, self.network.at(ends[1 - end]) - self.network.at(node))
    }

    /// Anticlockwise.
    fn arms(&self, node: u32) -> Vec<Arm> {
        let arm = |&index: &u32| {
            let Segment { used: Use::Road(road), level, .. } = self.segments[index as usize] else {
                return None;
            };
            let (end, away) = self.leaving(node, index);
            let sides = [road.sides[end], road.sides[1 - end]];
            let direction = away.normalize_or(Vec2::X);
            Some(Arm { segment: Some(index), direction, half_width: road.half_width, sides, level })
        };
        let mut arms: Vec<Arm> = self.meetings.at(node).iter().filter_map(arm).collect();
        if let [only] = arms[..] {
            let sides = [only.sides[1], only.sides[0]];
            arms.push(Arm { segment: None, direction: -only.direction, sides, ..only });
        }
        arms.sort_by(|a, b| bearing(a.direction).total_cmp(&bearing(b.direction)));
        arms
    }

    fn divide(&mut self, node: u32) {
        let arms = self.arms(node);
        if arms.is_empty() {
            let walked = !self.meetings.at(node).is_empty();
            return self.network.stand_ins.extend(walked.then_some((node, node)));
        }
        let mut corners = self.corners(node, &arms);
        self.network.stand_ins.extend(corners.iter().map(|corner| (node, corner.node)));
        self.attach_paths(node, &arms, &mut corners);
        let crossed = if arms.len() == 2 { 1 } else { arms.len() };
        for (index, arm) in arms.iter().enumerate() {
            let sides = [corners[index], corners[(index + arms.len() - 1) % arms.len()]];
            if let Some(segment) = arm.segment {
                let (end, _) = self.leaving(node, segment);
                self.ends[segment as usize][end][end] = sides[0].node;
                self.ends[segment as usize][1 - end][end] = sides[1].node;
            }
            if index < crossed {
                self.cross(node, &arms, arm, sides);
            }
        }
    }

    /// Corner `i` lies between arm `i` and the next.
    fn corners(&mut self, node: u32, arms: &[Arm]) -> Vec<Corner> {
        let corner = |(before, after): (&Arm, &Arm)| {
            let (left, right) = (before.offset(0), after.offset(1));
            let turn = before.direction.perp_dot(after.direction);
            let mitre = if turn.abs() < 0.4 && before.direction.dot(after.direction) < 0.0 {
                left.midpoint(right)
            } else {
                let turn = turn.abs().max(0.01).copysign(turn);
                left + before.direction * (right - left).perp_dot(after.direction) / turn
            };
            let mitre = mitre.clamp_length_max(LONGEST_MITRE * left.length().max(right.length()));
            let paved = [before.sides[0], after.sides[1]].iter().any(|s| s.paving == Paving::Paved);
            let node = self.network.add_node(self.network.at(node) + mitre);
            Corner { node, paved, has_path: false, signalled: false }
        };
        arms.iter().zip(arms.iter().cycle().skip(1)).map(corner).collect()
    }

    /// Ends each path at the corner of its sector. A corner with no pavement moves onto the path.
    fn attach_paths(&mut self, node: u32, arms: &[Arm], corners: &mut [Corner]) {
        for &index in self.meetings.at(node) {
            let Use::Path(path) = self.segments[index as usize].used else { continue };
            let (end, away) = self.leaving(node, index);
            let after = arms.partition_point(|arm| bearing(arm.direction) <= bearing(away));
            let corner = &mut corners[(after + arms.len() - 1) % arms.len()];
            let centre = self.network.at(node);
            let reach = self.network.at(corner.node).distance(centre);
            if !corner.has_path && (!corner.paved || (0.6 * reach..reach).contains(&away.length()))
            {
                // Short of halfway, since the path's other end may be moved as well.
                let far_end = self.segments[index as usize].ends[1 - end];
                let shared = self
                    .meetings
                    .at(far_end)
                    .iter()
                    .any(|&other| matches!(self.segments[other as usize].used, Use::Road(_)));
                let most = if shared { away / 2.0 } else { away };
                self.network.nodes[corner.node as usize] = centre + most.clamp_length_max(reach);
            }
            corner.has_path = true;
            corner.signalled |= path.signalled;
            self.ends[index as usize][0][end] = corner.node;
        }
    }

    fn cross(&mut self, node: u32, arms: &[Arm], arm: &Arm, sides: [Corner; 2]) {
        let node_tags = self.extract.node_tags(node);
        let junction = arms.len() > 2;
        let dead_end = arms.iter().any(|arm| arm.segment.is_none());
        let mapped =
            node_tags.is_some_and(meaning::is_crossing) || sides.iter().all(|s| s.has_path);
        if !(junction || dead_end || mapped || sides.iter().any(|side| side.has_path)) {
            return;
        }
        let wanted = if junction { !self.has_crossing_soon(node, arm) } else { mapped || dead_end };
        let spare = !wanted || !sides.iter().all(|side| side.paved || side.has_path);
        let forbidden = node_tags.is_some_and(meaning::forbids_crossing);
        if !mapped && (forbidden || arm.sides.iter().all(|side| side.paving == Paving::Forbidden)) {
            return;
        }
        let signalled = sides.iter().any(|side| side.signalled)
            || node_tags.is_some_and(|tags| {
                let lights = tags.get("highway") == "traffic_signals"
                    && tags.get("crossing:signals") != "no";
                meaning::has_signals(tags) || (lights && !forbidden && junction)
            });
        let (ends, level) = (sides.map(|side| side.node), arm.level);
        let (width, tags) = (USUAL_WIDTH, tags::CROSSING);
        self.network.edges.push(Edge { ends, width, level, tags, signalled, spare });
    }

    fn has_crossing_soon(&self, mut node: u32, arm: &Arm) -> bool {
        let (mut segment, mut metres) = (arm.segment, 0.0);
        for _ in 0..8 {
            let Some(index) = segment else { break };
            let (end, away) = self.leaving(node, index);
            node = self.segments[index as usize].ends[1 - end];
            metres += away.length();
            if self.extract.node_tags(node).is_some_and(meaning::is_crossing) {
                return metres < NEAR_CROSSING;
            }
            segment = self.meetings.onward(node, index);
        }
        false
    }

    /// Adds the paths and pavements, now that their ends are known.
    fn join_corners(mut self) -> Network {
        let mut merged = Groups::new(self.network.nodes.len());
        for (segment, ends) in self.segments.iter().zip(&self.ends) {
            let level = segment.level;
            let edge = |ends, width, tags, signalled, spare| Edge {
                ends,
                width,
                level,
                tags,
                signalled,
                spare,
            };
            let edges = match segment.used {
                Use::Path(path) => {
                    [Some(edge(ends[0], path.width, path.tags, path.signalled, false)), None]
                }
                Use::Road(road) => [0, 1].map(|side| {
                    let Side { paving, width } = road.sides[side];
                    (paving != Paving::Forbidden).then(|| {
                        edge(ends[side], width, tags::PAVEMENT, false, paving == Paving::Spare)
                    })
                }),
            };
            let forward = self.network.at(segment.ends[1]) - self.network.at(segment.ends[0]);
            for edge in edges.into_iter().flatten() {
                // Beside a short piece of road the corners can pass each other, and the pavement
                // would double back.
                let span = self.network.span(&edge);
                if !edge.spare && span.dot(forward) < 0.0 && span.length() < 2.0 * USUAL_WIDTH {
                    merged.join(edge.ends);
                }
                self.network.edges.push(edge);
            }
        }
        self.network.redirect(|node| merged.of(node));
        self.network
    }
}

/// Rises with the angle from the x axis, from 0 to 4, without trigonometry.
fn bearing(direction: Vec2) -> f32 {
    let share = direction.x / direction.abs().element_sum().max(f32::MIN_POSITIVE);
    if direction.y >= 0.0 { 1.0 - share } else { 3.0 + share }
}
