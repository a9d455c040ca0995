//! Vehicles and people on the same ground.
//!
//! A vehicle near walkable ground lays a *zone* along its way: the ground that it will sweep. It stops
//! for anyone in that. The first part, which it is on or cannot stop short of, is its *claim*, and
//! nobody may step into it. Where people would never leave a gap, a vehicle that has waited claims
//! further, and those already there walk out.

use super::vehicle::NONE;
use super::{Traffic, Vehicle};
use crate::map::{LONGEST, Network};
use crate::sets::AwakeSet;
use crate::steer::stands;
use crate::{Motion, Tick};
use glam::{IVec2, Vec2};
use std::ops::Range;

/// Metres between the points of a zone, and along a side of the squares that index zones.
const SPACING: f32 = 2.0;
const SQUARE: f32 = 8.0;
/// Metres per second squared: the braking that a claim leaves room for, and that a zone does.
const FIRM: f32 = 3.5;
const GENTLE: f32 = 1.8;
/// Metres that every claim has before the vehicle, and that one has which is meant to clear a way.
const LEAST_CLAIM: f32 = 0.4;
const CLEARING: f32 = 9.0;
/// Seconds for which a vehicle waits for a gap, unless it is blocking a junction.
const PATIENCE: f32 = 3.0;
/// Metres between a body and a zone: within which it is in the way, that people keep, and from which
/// they heed a vehicle and it them.
const IN_THE_WAY: f32 = 0.1;
const KEPT: f32 = 0.25;
const HEEDED: f32 = 0.8;
/// Metres of radius that zones are indexed for. A larger body is seen that much later.
const BODY: f32 = 0.6;
/// Metres short of a person at which a vehicle's line is drawn.
const SHORT: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
struct Point {
    at: Vec2,
    half_width: f32,
    /// Metres before the vehicle's front.
    ahead: f32,
    level: i8,
}

#[derive(Debug)]
struct Zone {
    vehicle: u32,
    points: Range<u32>,
    bounds: [Vec2; 2],
    /// Metres before the vehicle's front.
    claim: f32,
    is_clearing: bool,
    /// Whether someone has held it up on this tick.
    is_held: bool,
}

/// How a person stands to a zone, or to its claim.
#[derive(Clone, Copy, Debug)]
struct Contact {
    /// Metres between the two; negative inside it.
    gap: f32,
    /// A unit vector out of it, and one along it.
    outward: Vec2,
    forward: Vec2,
    ahead: f32,
}

/// What one tick works out. None of it lasts to the next.
#[derive(Debug)]
pub(super) struct Zones {
    points: Vec<Point>,
    zones: Vec<Zone>,
    /// By hashed square: the last entry. Each entry is a zone, and the entry before it.
    squares: Vec<u32>,
    entries: Vec<[u32; 2]>,
    /// Rows of people who must not come nearer to something: the way out of it, and the metres left.
    barred: Vec<(u32, Vec2, f32)>,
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
        Self { points, zones, squares: vec![NONE; (8 * room).next_power_of_two()], entries, barred }
    }

    fn square(&self, at: IVec2) -> usize {
        (at.y.wrapping_mul(0x9e37).wrapping_add(at.x)) as usize & (self.squares.len() - 1)
    }

    fn lay(
        &mut self,
        network: &Network,
        tick: &Tick,
        index: usize,
        vehicle: &Vehicle,
        anywhere: bool,
    ) {
        let (lane, speed) = (network.lanes[vehicle.lanes[0] as usize].line, vehicle.speed);
        let (length, front) = (vehicle.kind.length(), vehicle.front_in(vehicle.lanes[0], tick));
        let is_clearing =
            vehicle.impatience >= PATIENCE || (vehicle.holds_turn() && front > lane.length + 1.0);
        let claim = LEAST_CLAIM
            + speed * (0.3 + speed * (0.5 / FIRM))
            + if is_clearing { CLEARING } else { 0.0 };
        let sight = claim.max(5.0 + speed * (1.0 + speed * (0.5 / GENTLE)));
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
                level: sample.level,
            });
            walked = if sample.is_walked || anywhere {
                Some([walked.map_or(piece, |it| it[0]), piece])
            } else {
                walked
            };
        }
        let Some([from, to]) = walked else { return self.points.truncate(first) };
        let points = first + from.saturating_sub(1)..self.points.len().min(first + to + 2);
        let reach =
            |it: &Point| [-1.0, 1.0].map(|side| it.at + side * (it.half_width + HEEDED + BODY));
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
            points,
            bounds,
            claim,
            is_clearing,
            is_held: false,
        });
    }
}

/// How a body stands to the part of a zone that ends so many metres before its vehicle. Its ends are square.
fn contact(
    points: &[Point],
    end: f32,
    (position, radius, level): (Vec2, f32, i8),
) -> Option<Contact> {
    let pieces = points
        .windows(2)
        .take_while(|piece| piece[0].ahead < end)
        .filter(|piece| piece[0].level == level || piece[1].level == level);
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
    Some(Contact { gap: gap - radius, outward, forward, ahead: ahead + along })
}

impl Traffic {
    /// Tells each vehicle that is near a viewer where it must stop, and turns people away from vehicles.
    /// The bodies that the game moves may be anywhere on a road, and go where they like.
    pub fn meet(&mut self, tick: &Tick, awake: &mut AwakeSet, moved: &[(usize, Vec2)]) {
        let Self { zones, vehicles, map, is_near, .. } = self;
        zones.barred.clear();
        if !zones.entries.is_empty() {
            zones.squares.fill(NONE);
        }
        zones.points.clear();
        zones.zones.clear();
        zones.entries.clear();
        if awake.rows.is_empty() {
            return;
        }
        let near = vehicles
            .iter()
            .enumerate()
            .filter(|&(index, it)| is_near[index] && it.lanes[0] != NONE);
        near.for_each(|(index, vehicle)| {
            zones.lay(&map.network, tick, index, vehicle, !moved.is_empty())
        });
        for row in awake.rows.iter().map(|&row| row as usize) {
            let body = (awake.positions[row], awake.bodies[row].radius, awake.levels[row]);
            let (mut entry, mut last) =
                (zones.squares[zones.square((body.0 / SQUARE).floor().as_ivec2())], NONE);
            while let Some(&[at, before]) = zones.entries.get(entry as usize) {
                let zone = &mut zones.zones[at as usize];
                entry = before;
                if std::mem::replace(&mut last, at) == at
                    || body.0.clamp(zone.bounds[0], zone.bounds[1]) != body.0
                {
                    continue;
                }
                let (points, steering) = (
                    &zones.points[zone.points.start as usize..zone.points.end as usize],
                    &mut awake.steering[row],
                );
                let Some(whole) = contact(points, f32::MAX, body).filter(|it| it.gap < HEEDED)
                else {
                    continue;
                };
                let vehicle = &mut vehicles[zone.vehicle as usize];
                let would_cross = whole.ahead > zone.claim + 1.0
                    && !zone.is_clearing
                    && steering.dot(whole.outward) < -0.5;
                if would_cross || (whole.gap < IN_THE_WAY && whole.ahead > -vehicle.kind.length()) {
                    (vehicle.free, zone.is_held) =
                        (vehicle.free.min(whole.ahead - body.1 - SHORT), true);
                }
                let heeds = |it: &Contact| it.gap < HEEDED && moved.iter().all(|it| it.0 != row);
                let Some(claim) = contact(points, zone.claim, body).filter(heeds) else { continue };
                let is_inside = claim.gap < IN_THE_WAY;
                if is_inside {
                    let is_open = |side: Vec2| {
                        map.in_sight(body.0, body.0 + side * (KEPT + body.1 - claim.gap), body.2)
                    };
                    *steering = way_out(*steering, &whole, awake.bodies[row].speed, is_open);
                } else {
                    let pressing = (-steering.dot(claim.outward)).max(0.0);
                    *steering += claim.outward
                        * (pressing * ((HEEDED - claim.gap) / (HEEDED - KEPT - 0.1)).min(1.0));
                }
                // Someone who is in the claim may walk through it, but not into the vehicle.
                let solid = if is_inside {
                    contact(points, LEAST_CLAIM.min(zone.claim), body)
                } else {
                    Some(claim)
                };
                zones
                    .barred
                    .extend(solid.map(|it| (row as u32, it.outward, (it.gap - KEPT).max(0.0))));
            }
        }
        for zone in &zones.zones {
            let vehicle = &mut vehicles[zone.vehicle as usize];
            vehicle.impatience = match (zone.is_held, vehicle.speed) {
                (true, ..2.0) => vehicle.impatience + tick.dt,
                (_, 3.0..) => 0.0,
                _ => vehicle.impatience,
            };
        }
    }

    /// Keeps people from being pushed into a vehicle or its claim. Call it after avoidance.
    pub fn restrain(&self, tick: &Tick, awake: &mut AwakeSet) {
        for &(row, outward, room) in &self.zones.barred {
            let motion = &mut awake.motions[row as usize];
            if -(motion.velocity * tick.dt + motion.shift).dot(outward) > room + 1e-3 {
                *motion = Motion::default();
            }
        }
    }
}

/// Someone who is crossing a claim goes on. Anyone else steps aside, if there is room.
fn way_out(steering: Vec2, zone: &Contact, speed: f32, is_open: impl Fn(Vec2) -> bool) -> Vec2 {
    let left = zone.forward.perp();
    let side = left * 1.0_f32.copysign(zone.outward.dot(left));
    match stands(steering)
        || steering.normalize_or_zero().dot(left).abs() < 0.5
        || zone.ahead < LEAST_CLAIM
    {
        false => steering,
        true if is_open(side) || zone.ahead < LEAST_CLAIM => side * speed,
        true => -side * speed,
    }
}
