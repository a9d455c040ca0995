//! Roads for vehicles: what a plan says of them, and the lanes and junctions that are built from that.
//!
//! Real maps are untidy, so junctions are found by geometry and not taken from the nodes. Wherever a
//! road is too near another, or people cross it, nobody may stop on it. What is left are *stretches*, on
//! which vehicles queue. Each way from one stretch to the next is a *turn*, which a vehicle reserves whole.

mod conflicts;
mod lights;
mod line;
mod stretches;
mod turns;

pub(crate) use conflicts::Conflict;
pub use lights::Light;
pub(crate) use line::{Line, Lines, Sample, approach};

use super::Map;
use super::buckets::Buckets;
use crate::Problem;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Metres.
pub(crate) const LANE_WIDTH: f32 = 3.0;
/// Metres: the length and width of the largest vehicle, which junctions are laid out for.
pub(crate) const LONGEST: f32 = 8.0;
pub(crate) const WIDEST: f32 = 2.2;
const MOST_LANES: u8 = 6;
/// Metres of lane on one map.
const MOST_METRES: f32 = 3e6;

/// A map's roads. Their lanes are 3 m wide.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Roads {
    /// Each runs from one junction or dead end to the next.
    pub all: Vec<Road>,
    /// Turns that are forbidden, as indices into `all`: from the first road onto the second.
    pub bans: Vec<[u32; 2]>,
    /// The junctions that have lights. So has any other with a signalled crossing.
    pub lights: Vec<u32>,
    /// Whether the map builds lanes from them. Vehicles need that, and people do not.
    pub is_driven: bool,
    /// Vehicles keep left, as in Britain and Japan.
    pub keep_left: bool,
    /// The signals of crossings are timed anew, so that each junction has a phase for people and
    /// phases for vehicles. Otherwise vehicles get whatever time the crossings leave.
    pub times_signals: bool,
    /// What the reader dropped, to tell a user who has vehicles.
    pub notes: Vec<String>,
}

/// A road between two junctions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Road {
    /// Its middle line, in metres.
    pub points: Vec<Vec2>,
    /// A number for the junction at each end. Roads join where they have the same.
    pub ends: [u32; 2],
    /// Lanes in the direction of its points, and against it: at most 6 each.
    pub lanes: [u8; 2],
    /// The limit, in metres per second.
    pub speed: f32,
    /// As [`Street::level`](super::Street::level).
    pub level: i8,
    /// Where there are no lights, the higher has the right of way. From 0 to 9.
    pub priority: u8,
}

impl Road {
    /// One lane each way, at 50 km/h.
    pub fn new(points: Vec<Vec2>, ends: [u32; 2]) -> Self {
        Self { points, ends, lanes: [1, 1], speed: 50.0 / 3.6, level: 0, priority: 1 }
    }

    fn half_width(&self) -> f32 {
        f32::from(self.lanes[0] + self.lanes[1]) * LANE_WIDTH / 2.0
    }

    fn length(&self) -> f32 {
        self.points.windows(2).map(|piece| piece[0].distance(piece[1])).sum()
    }
}

impl Roads {
    /// Metres of all lanes together, junctions included.
    pub fn lane_metres(&self) -> f32 {
        self.all
            .iter()
            .map(|road| f64::from(road.length() * 2.0 * road.half_width() / LANE_WIDTH))
            .sum::<f64>() as f32
    }

    pub(super) fn check(&self) -> Result<(), Problem> {
        for (index, road) in self.all.iter().enumerate() {
            super::check::points(&road.points)?;
            let has_lanes =
                road.lanes != [0; 2] && road.lanes.iter().all(|&lanes| lanes <= MOST_LANES);
            if road.length() == 0.0
                || !has_lanes
                || !(1.0..=60.0).contains(&road.speed)
                || road.priority > 9
            {
                return Err(Problem::new(format!(
                    "road {index} needs a length, from 1 to {MOST_LANES} lanes in a direction, a speed from 1 to 60 m/s, and a priority up to 9"
                )));
            }
        }
        let cause =
            format!("the roads have more than the limit of {} km of lane", MOST_METRES / 1000.0);
        (!self.is_driven || self.lane_metres() <= MOST_METRES)
            .then_some(())
            .ok_or_else(|| Problem::new(cause))
    }
}

/// Lanes side by side that run one way, and on which a vehicle may stop anywhere.
#[derive(Clone, Debug)]
pub(crate) struct Stretch {
    /// Indices into [`Network::lanes`], from the kerb.
    pub(crate) lanes: Range<u32>,
    /// Indices into [`Network::turns`]. With none, vehicles leave the map at its end.
    pub(crate) turns: Range<u32>,
    /// Metres.
    pub(crate) length: f32,
    /// The limit, in metres per second.
    pub(crate) speed: f32,
    pub(crate) priority: u8,
    /// Its first and last point.
    pub(crate) ends: [Vec2; 2],
    /// An index into [`Network::lights`].
    pub(crate) light: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RoadLane {
    pub(crate) line: Line,
    pub(crate) stretch: u32,
}

/// A way through a junction, from the end of one lane to the start of another.
#[derive(Clone, Debug)]
pub(crate) struct Turn {
    pub(crate) line: Line,
    pub(crate) from: u32,
    pub(crate) to: u32,
    /// Where there are no lights, the higher goes first.
    pub(crate) rank: u8,
    /// Indices into [`Network::conflicts`].
    pub(crate) conflicts: Range<u32>,
    /// The junctions of the plan that it passes.
    nodes: Vec<u32>,
}

#[derive(Debug, Default)]
pub(crate) struct Network {
    pub(crate) stretches: Vec<Stretch>,
    pub(crate) lanes: Vec<RoadLane>,
    pub(crate) turns: Vec<Turn>,
    pub(crate) conflicts: Vec<Conflict>,
    pub(crate) lights: Vec<Light>,
    pub(crate) lines: Lines,
    /// The lanes that no turn leads to, where vehicles come onto the map.
    pub(crate) sources: Vec<u32>,
}

impl Network {
    #[inline]
    pub(crate) fn stretch_of(&self, lane: u32) -> &Stretch {
        &self.stretches[self.lanes[lane as usize].stretch as usize]
    }

    #[inline]
    pub(crate) fn conflicts_of(&self, turn: u32) -> &[Conflict] {
        let Range { start, end } = self.turns[turn as usize].conflicts;
        &self.conflicts[start as usize..end as usize]
    }

    /// The turns from a stretch, each with its index and the stretch that it leads to.
    #[inline]
    pub(crate) fn turns_from(
        &self,
        stretch: u32,
    ) -> impl Iterator<Item = (u32, &Turn, u32)> + Clone {
        self.stretches[stretch as usize].turns.clone().map(|at| {
            let turn = &self.turns[at as usize];
            (at, turn, self.lanes[turn.to as usize].stretch)
        })
    }
}

impl Map {
    pub(super) fn build_roads(&mut self) -> Result<(), Problem> {
        let arcs = stretches::arcs(self)?;
        let mut network = turns::join(self, &arcs);
        conflicts::find(&mut network)?;
        let lines =
            network.turns.iter().map(|it| it.line).chain(network.lanes.iter().map(|it| it.line));
        // As far as a van cuts the bend. People step back for a lorry.
        let driven: Vec<(Vec2, i8, f32)> = lines
            .flat_map(|line| network.lines.of(line))
            .filter(|it| it.is_walked)
            .map(|it| {
                (it.point + it.inward / 4.0, it.level, LANE_WIDTH / 2.0 + it.inward.length() / 4.0)
            })
            .collect();
        let index = Buckets::new(
            driven.len(),
            |at| [-1.0, 1.0].map(|it| driven[at].0 + it * driven[at].2),
            |_, _| 0.0,
        );
        self.crossings = self.crossings.reaching_kerbs(self, |point, level| {
            index
                .near(point, 0.0)
                .map(|at| driven[at])
                .any(|it| it.1 == level && it.0.distance(point) < it.2)
        });
        driven
            .into_iter()
            .for_each(|(point, level, reach)| self.crossings.keep_clear(point, level, reach));
        lights::put_up(self, &mut network);
        self.network = network;
        Ok(())
    }

    /// The middle line of each lane and of each way through a junction, with its level, to draw.
    #[doc(hidden)]
    pub fn road_lines(&self) -> impl Iterator<Item = (Vec<Vec2>, i8)> {
        let Network { lanes, turns, lines, .. } = &self.network;
        let all = lanes.iter().map(|lane| lane.line).chain(turns.iter().map(|turn| turn.line));
        all.map(|line| {
            (lines.of(line).iter().map(|it| it.point).collect(), lines.of(line)[0].level)
        })
    }

    /// The end of each lane that has a light: its point, heading and level, and the light.
    #[doc(hidden)]
    pub fn stop_lines(&self) -> impl Iterator<Item = (Vec2, Vec2, i8, &Light)> {
        self.network.lanes.iter().filter_map(|lane| {
            let light = self.network.stretches[lane.stretch as usize].light?;
            let &[.., before, last] = self.network.lines.of(lane.line) else { return None };
            Some((
                last.point,
                (last.point - before.point).normalize_or_zero(),
                last.level,
                &self.network.lights[light as usize],
            ))
        })
    }
}
