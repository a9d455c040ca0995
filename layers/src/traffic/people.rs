//! Vehicles and people on the same ground.
//!
//! A vehicle near walkable ground lays a *zone* along its way: the ground that it will sweep. It stops
//! for anyone in that. The first part, which it is on or cannot stop short of, is its *claim*, and
//! nobody may step into it. Where people would never leave a gap, a vehicle that has waited *clears* its
//! way through the junction: newcomers wait, and those who are already crossing walk out.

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
/// Metres that every claim has before the vehicle, and the least and most that it clears.
const LEAST_CLAIM: f32 = 0.4;
const CLEARED: [f32; 2] = [9.0, 30.0];
/// Metres from a way that is being cleared within which people wait. Each picks a distance of their
/// own, so that those who walk out can pass between them.
const WAITING: [f32; 2] = [0.6, 3.0];
/// Seconds for which a vehicle waits for a gap, unless it is blocking a junction. If its way is still
/// not clear after the second figure, it lets people by for the third, as they have locked each other in.
const PATIENCE: f32 = 5.0;
const IN_VAIN: f32 = 15.0;
const RELENTING: f32 = 5.0;
/// Metres between a body and a zone: within which it is in the way, that people keep, and from which
/// they heed a vehicle and it them.
const IN_THE_WAY: f32 = 0.1;
const KEPT: f32 = 0.25;
const HEEDED: f32 = 0.8;
/// Metres from their target within which someone in the way is not passing through, and steps aside.
const ARRIVING: f32 = 1.5;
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
    clears: Option<f32>,
    /// The same to its stop line, if it can still wait there for a junction to be clear.
    line: Option<f32>,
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
    /// The zones round one person.
    near: Vec<u32>,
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
        Self {
            points,
            zones,
            squares: vec![NONE; (8 * room).next_power_of_two()],
            entries,
            near: Vec::with_capacity(64),
            barred,
        }
    }

    fn find(&mut self, point: Vec2) {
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
        let heeded = if is_clearing { WAITING[1] } else { HEEDED };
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
            zones.find(body.0);
            let Zones { points, zones, near, barred, .. } = zones;
            let points =
                |zone: &Zone| &points[zone.points.start as usize..zone.points.end as usize];
            let (wanted, is_moved) = (awake.steering[row], moved.iter().any(|it| it.0 == row));
            let is_leaving = |zone: &Zone| {
                let way = zone.clears.and_then(|end| contact(points(zone), end, body));
                way.is_some_and(|it| {
                    it.gap < IN_THE_WAY || it.gap < 2.0 * HEEDED && wanted.dot(it.outward) > 0.5
                })
            };
            let is_crossing = near.iter().any(|&at| is_leaving(&zones[at as usize]));
            for &at in &*near {
                let (zone, steering) = (&mut zones[at as usize], &mut awake.steering[row]);
                let (points, vehicle) = (points(zone), &mut vehicles[zone.vehicle as usize]);
                let Some(whole) = contact(points, f32::MAX, body) else { continue };
                let up_to = |end: f32| {
                    if whole.ahead < end - SPACING {
                        Some(whole)
                    } else {
                        contact(points, end, body)
                    }
                };
                let may_cross = whole.ahead > zone.claim + 1.0 && zone.clears.is_none();
                let would_cross =
                    may_cross && whole.gap < HEEDED && wanted.dot(whole.outward) < -0.5;
                if would_cross || (whole.gap < IN_THE_WAY && whole.ahead > -vehicle.kind.length()) {
                    let short = (whole.ahead - body.1 - SHORT).min(zone.line.unwrap_or(f32::MAX));
                    (vehicle.free, zone.is_held) = (vehicle.free.min(short), true);
                }
                if is_moved || whole.gap >= WAITING[1] {
                    continue;
                }
                let claim = (whole.gap < HEEDED).then(|| up_to(zone.claim)).flatten();
                let cleared = zone.clears.and_then(up_to);
                if cleared.or(claim).is_some_and(|it| it.gap < IN_THE_WAY) {
                    let is_open = |side: Vec2| {
                        map.in_sight(body.0, body.0 + side * (KEPT + body.1 - whole.gap), body.2)
                    };
                    let is_there = awake.targets[row].point.distance(body.0) < ARRIVING;
                    *steering = way_out(
                        if is_there { Vec2::ZERO } else { *steering },
                        &whole,
                        awake.bodies[row].speed,
                        is_open,
                    );
                } else if let Some(way) = cleared.filter(|_| !is_crossing || zone.line.is_none()) {
                    let own = crate::random::mix(awake.ids[row].0.into()) as u8;
                    let waits_at = WAITING[0] + (WAITING[1] - WAITING[0]) * f32::from(own) / 256.0;
                    if way.gap < waits_at && wanted.normalize_or_zero().dot(way.outward) < -0.5 {
                        (*steering, awake.stalls[row]) = (Vec2::ZERO, 0);
                    }
                    keep_off(way, row, steering, barred);
                    continue;
                }
                // Someone who is in the claim may walk through it, but not into the vehicle.
                match claim.filter(|it| it.gap >= IN_THE_WAY) {
                    Some(claim) => keep_off(claim, row, steering, barred),
                    None => barred.extend(
                        claim.and(up_to(LEAST_CLAIM.min(zone.claim))).map(|it| it.bar(row)),
                    ),
                }
            }
        }
        for zone in &zones.zones {
            let vehicle = &mut vehicles[zone.vehicle as usize];
            vehicle.impatience = match (zone.is_held, vehicle.speed) {
                _ if vehicle.impatience > IN_VAIN => -RELENTING,
                _ if vehicle.impatience < 0.0 => vehicle.impatience + tick.dt,
                (true, ..2.0) => vehicle.impatience + tick.dt,
                (_, 3.0..) => 0.0,
                _ if !vehicle.holds_turn() => vehicle.impatience.min(PATIENCE),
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

impl Contact {
    fn bar(&self, row: usize) -> (u32, Vec2, f32) {
        (row as u32, self.outward, (self.gap - KEPT).max(0.0))
    }
}

fn keep_off(zone: Contact, row: usize, steering: &mut Vec2, barred: &mut Vec<(u32, Vec2, f32)>) {
    if zone.gap < HEEDED {
        let pressing = (-steering.dot(zone.outward)).max(0.0);
        *steering +=
            zone.outward * (pressing * ((HEEDED - zone.gap) / (HEEDED - KEPT - 0.1)).min(1.0));
        barred.push(zone.bar(row));
    }
}

/// Someone who is crossing a claim goes on. Anyone else steps aside, if there is room.
fn way_out(steering: Vec2, zone: &Contact, speed: f32, is_open: impl Fn(Vec2) -> bool) -> Vec2 {
    let left = zone.forward.perp();
    let side = left * 1.0_f32.copysign(zone.outward.dot(left));
    match stands(steering)
        || steering.normalize_or_zero().dot(left).abs() < 0.25
        || zone.ahead < LEAST_CLAIM
    {
        false => steering,
        true if is_open(side) || zone.ahead < LEAST_CLAIM => side * speed,
        true => -side * speed,
    }
}
