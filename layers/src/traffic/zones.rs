//! The ground that each vehicle will sweep, and how a body stands to it.

use super::pedestrian::{HEEDED, WAITING};
use super::people::PATIENCE;
use super::vehicle::{NONE, Vehicle, VehicleView};
use crate::Tick;
use crate::map::{LONGEST, Network};
use glam::{IVec2, Vec2};
use std::ops::Range;

/// Metres between the points of a zone, and along a side of the squares that index zones.
pub(super) const SPACING: f32 = 2.0;
const SQUARE: f32 = 8.0;
/// Metres per second squared: the braking that a claim leaves room for, and that a zone does.
const FIRM: f32 = 3.5;
const GENTLE: f32 = 1.8;
/// Metres that every claim has before the vehicle, and the least and most that it clears.
pub(super) const LEAST_CLAIM: f32 = 0.4;
const CLEARED: [f32; 2] = [9.0, 30.0];
/// Metres of radius that zones are indexed for. A larger body is seen that much later.
const BODY: f32 = 0.6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    at: Vec2,
    half_width: f32,
    /// Metres before the vehicle's front.
    ahead: f32,
    /// Its own, and the one that the vehicle is on while its rear is still here.
    levels: [i8; 2],
}

#[derive(Debug)]
pub(super) struct Zone {
    pub(super) vehicle: u32,
    body: VehicleView,
    /// Under its rear and its front.
    levels: [i8; 2],
    pub(super) points: Range<u32>,
    bounds: [Vec2; 2],
    /// Metres before the vehicle's front.
    pub(super) claim: f32,
    pub(super) clears: Option<f32>,
    /// The same to its stop line, if it can still wait there for a junction to be clear.
    pub(super) line: Option<f32>,
    /// Whether someone has held it up on this tick.
    pub(super) is_held: bool,
}

/// How a person stands to a zone, or to its claim.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    /// Metres between the two; negative inside it.
    pub(super) gap: f32,
    /// A unit vector out of it, and one along it.
    pub(super) outward: Vec2,
    pub(super) forward: Vec2,
    /// Metres before the vehicle's front, and to the left of its middle.
    pub(super) ahead: f32,
    pub(super) aside: f32,
}

/// What one tick works out. None of it lasts to the next.
#[derive(Debug)]
pub(super) struct Zones {
    pub(super) points: Vec<Point>,
    pub(super) zones: Vec<Zone>,
    /// By hashed square: the last entry. Each entry is a zone, and the entry before it.
    squares: Vec<u32>,
    entries: Vec<[u32; 2]>,
    /// The zones round one person.
    pub(super) near: Vec<u32>,
    /// Rows of people who must not come nearer to something: the way out of it, and the metres left.
    pub(super) barred: Vec<(u32, Vec2, f32)>,
}

impl Zone {
    /// How someone stands to the vehicle itself, whose corners can stick out of its zone in a tight bend.
    pub(super) fn touch(&self, (position, radius, level): (Vec2, f32, i8)) -> Option<Contact> {
        let VehicleView { heading: forward, length, width, .. } = self.body;
        let offset = position - self.body.position;
        let local = Vec2::new(offset.dot(forward), forward.perp_dot(offset));
        let outside = local.abs() - Vec2::new(length, width) / 2.0;
        let gap = outside.max(Vec2::ZERO).length() + outside.max_element().min(0.0) - radius;
        let nearest_side = if outside.x > outside.y { Vec2::X } else { Vec2::Y };
        let way_out = || outside.max(Vec2::ZERO).normalize_or(nearest_side).copysign(local);
        let meets = level == self.body.level || self.levels.contains(&level);
        (gap < HEEDED && meets).then(|| Contact {
            gap,
            outward: forward.rotate(way_out()),
            forward,
            ahead: local.x - length / 2.0,
            aside: local.y,
        })
    }
}

impl Zones {
    pub(super) fn new(vehicles: usize) -> Self {
        let room = vehicles.min(4096) + 16;
        let (points, zones, entries, barred) = (
            Vec::with_capacity(24 * room),
            Vec::with_capacity(room),
            Vec::with_capacity(16 * room),
            Vec::with_capacity(32 * room),
        );
        Self {
            points,
            zones,
            squares: vec![NONE; (8 * room).next_power_of_two()],
            entries,
            near: Vec::with_capacity(64),
            barred,
        }
    }

    pub(super) fn clear(&mut self) {
        self.barred.clear();
        if !self.entries.is_empty() {
            self.squares.fill(NONE);
        }
        self.points.clear();
        self.zones.clear();
        self.entries.clear();
    }

    /// Lists in `near` the zones that may reach a point.
    pub(super) fn find(&mut self, point: Vec2) {
        self.near.clear();
        let mut entry = self.squares[self.square((point / SQUARE).floor().as_ivec2())];
        while let Some(&[at, before]) = self.entries.get(entry as usize) {
            let [low, high] = self.zones[at as usize].bounds;
            if point.clamp(low, high) == point && self.near.last() != Some(&at) {
                self.near.push(at);
            }
            entry = before;
        }
    }

    fn square(&self, at: IVec2) -> usize {
        (at.y.wrapping_mul(0x9e37).wrapping_add(at.x)) as usize & (self.squares.len() - 1)
    }

    pub(super) fn lay(
        &mut self,
        network: &Network,
        tick: &Tick,
        index: usize,
        vehicle: &Vehicle,
        anywhere: bool,
    ) {
        let (lane, speed) = (network.lanes[vehicle.lanes[0] as usize].line, vehicle.speed);
        let (length, front) = (vehicle.kind.length(), vehicle.front_in(vehicle.lanes[0], tick));
        let claim = LEAST_CLAIM + speed * (0.3 + speed * (0.5 / FIRM));
        let line = Some(lane.length - front)
            .filter(|&it| vehicle.holds_turn() && it >= claim - LEAST_CLAIM);
        let is_committed = vehicle.holds_turn() && line.is_none() && vehicle.impatience >= 0.0;
        let has_green =
            vehicle.holds_turn() && network.stretch_of(vehicle.lanes[0]).light.is_some();
        let is_clearing =
            is_committed || vehicle.impatience >= if has_green { tick.dt } else { PATIENCE };
        let through = (vehicle.shift - front).clamp(0.0, CLEARED[1]);
        let clears = is_clearing.then_some((claim + CLEARED[0]).max(through));
        let sight = clears.unwrap_or(through).max(5.0 + speed * (1.0 + speed * (0.5 / GENTLE)));
        let sight =
            if vehicle.holds_turn() { sight } else { sight.min(lane.length - front).max(0.0) };
        let is_walked = |metres: f32| vehicle.line_at(network, metres).0.is_walked;
        let anywhere = anywhere || vehicle.is_changing();
        if !(lane.is_walked
            || anywhere
            || is_walked(front - length)
            || is_walked(front + sight)
            || front + sight > lane.length && vehicle.holds_turn())
        {
            return;
        }
        let (first, cut, pieces) = (
            self.points.len(),
            (length / LONGEST).powi(2) / 2.0,
            ((length + sight) / SPACING).ceil(),
        );
        let mut walked: Option<[usize; 2]> = None;
        for piece in 0..=pieces as usize {
            let ahead = (length + sight) * piece as f32 / pieces - length;
            let sample = vehicle.sample(network, front + ahead);
            let half_width = vehicle.kind.width() / 2.0 + cut * sample.inward.length();
            self.points.push(Point {
                at: sample.point + sample.inward * cut,
                half_width,
                ahead,
                levels: [sample.level; 2],
            });
            walked = if sample.is_walked || anywhere {
                Some([walked.map_or(piece, |it| it[0]), piece])
            } else {
                walked
            };
        }
        let Some([from, to]) = walked else { return self.points.truncate(first) };
        let (behind, mut back) = ((length / SPACING).ceil() as usize, 1);
        for at in first..self.points.len() {
            let level = self.points[(at + behind).min(self.points.len() - 1)].levels[0];
            self.points[at].levels[1] = level;
            back = if level == self.points[at].levels[0] { back } else { behind + 1 };
        }
        let levels = self.points[first].levels;
        let points = first + from.saturating_sub(back)..self.points.len().min(first + to + 2);
        let heeded = if is_clearing { WAITING[1] + vehicle.drawn_back() } else { HEEDED };
        let reach =
            |it: &Point| [-1.0, 1.0].map(|side| it.at + side * (it.half_width + heeded + BODY));
        let bounds = crate::map::bounds(self.points[points.clone()].iter().flat_map(reach));
        let [low, high] = bounds.map(|it| (it / SQUARE).floor().as_ivec2());
        for at in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y))) {
            let square = self.square(at);
            let before = std::mem::replace(&mut self.squares[square], self.entries.len() as u32);
            self.entries.push([self.zones.len() as u32, before]);
        }
        let (points, claim) = (points.start as u32..points.end as u32, claim.min(sight));
        self.zones.push(Zone {
            vehicle: index as u32,
            body: vehicle.view(network, tick, true),
            levels,
            points,
            bounds,
            claim,
            clears: clears.map(|it| it.min(sight)),
            line,
            is_held: false,
        });
    }
}

/// How a body stands to the part of a zone that ends so many metres before its vehicle. Its ends are square.
pub(super) fn contact(
    points: &[Point],
    end: f32,
    (position, radius, level): (Vec2, f32, i8),
) -> Option<Contact> {
    let pieces = points
        .windows(2)
        .take_while(|piece| piece[0].ahead < end)
        .filter(|piece| piece.iter().any(|it| it.levels.contains(&level)));
    let nearest = |piece: &[Point]| {
        let (span, most) = (
            piece[1].at - piece[0].at,
            ((end - piece[0].ahead) / (piece[1].ahead - piece[0].ahead)).min(1.0),
        );
        let share =
            ((position - piece[0].at).dot(span) / span.length_squared().max(1e-6)).clamp(0.0, most);
        (position.distance_squared(piece[0].at + span * share), share)
    };
    let (piece, (_, share)) =
        pieces.map(|piece| (piece, nearest(piece))).min_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
    let (forward, offset) = (
        (piece[1].at - piece[0].at).normalize_or(Vec2::X),
        position - piece[0].at.lerp(piece[1].at, share),
    );
    let (along, aside, ahead) = (
        offset.dot(forward),
        forward.perp_dot(offset),
        piece[0].ahead + (piece[1].ahead - piece[0].ahead) * share,
    );
    let is_at_an_end = if along > 0.0 {
        ahead >= end.min(points[points.len() - 1].ahead) - 1e-3
    } else {
        ahead == points[0].ahead
    };
    let (beyond, beside) = (
        if is_at_an_end { along.abs() } else { 0.0 },
        aside.abs() - piece[0].half_width.max(piece[1].half_width),
    );
    let away = forward * beyond.copysign(along) + forward.perp() * beside.max(0.0).copysign(aside);
    let (gap, outward) = match away.try_normalize() {
        Some(outward) => (away.length(), outward),
        None => (beside, forward.perp() * 1.0_f32.copysign(aside)),
    };
    Some(Contact { gap: gap - radius, outward, forward, ahead: ahead + along, aside })
}
