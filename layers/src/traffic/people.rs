//! Vehicles and people on the same ground.
//!
//! A vehicle near walkable ground lays a *zone* along its way: the ground that it will sweep. It stops
//! for anyone in that. The first part, which it is on or cannot stop short of, is its *claim*, and
//! nobody may step into it. Where people would never leave a gap, a vehicle that has waited *clears* its
//! way through the junction: newcomers wait, and those who are already crossing walk out.

use super::Traffic;
use super::vehicle::NONE;
use super::zones::{Contact, LEAST_CLAIM, SPACING, Zone, Zones, contact};
use crate::sets::AwakeSet;
use crate::steer::stands;
use crate::{Motion, Tick};
use glam::Vec2;

/// Metres from a way that is being cleared within which people wait. Each picks a distance of their
/// own, so that those who walk out can pass between them.
pub(super) const WAITING: [f32; 2] = [0.6, 3.0];
/// Seconds for which a vehicle waits for a gap, unless it is blocking a junction. If its way is still
/// not clear after the second figure, it lets people by for the third, as they have locked each other in.
pub(super) const PATIENCE: f32 = 5.0;
const IN_VAIN: f32 = 15.0;
const RELENTING: f32 = 5.0;
/// Metres between a body and a zone: within which it is in the way, that people keep, and from which
/// they heed a vehicle and it them.
const IN_THE_WAY: f32 = 0.1;
const KEPT: f32 = 0.25;
pub(super) const HEEDED: f32 = 0.8;
/// Metres from their target within which someone in the way is not passing through, and steps aside.
const ARRIVING: f32 = 1.5;
/// Metres per second below which people walk round a vehicle, and do not wait for it to pass.
const PARKED: f32 = 0.3;
/// Metres short of a person at which a vehicle's line is drawn.
const SHORT: f32 = 0.5;

impl Traffic {
    /// Tells each vehicle that is near a viewer where it must stop, and turns people away from vehicles.
    /// The bodies that the game moves may be anywhere on a road, and go where they like.
    pub fn meet(&mut self, tick: &Tick, awake: &mut AwakeSet, moved: &[(usize, Vec2)]) {
        let Self { zones, vehicles, map, is_near, .. } = self;
        zones.clear();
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
            let is_in_a_way = near.iter().map(|&at| &zones[at as usize]).any(|zone| {
                let way = zone.clears.and_then(|end| contact(points(zone), end, body));
                way.is_some_and(|it| it.gap < IN_THE_WAY)
            });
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
                let is_parked = vehicle.speed < PARKED && whole.ahead < LEAST_CLAIM;
                let must_wait =
                    !is_crossing || zone.line.is_none() && (vehicle.holds_turn() || !is_in_a_way);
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
                } else if is_parked && !vehicle.holds_turn() {
                    *steering = way_round(*steering, &whole);
                } else if let Some(way) = cleared.filter(|_| must_wait) {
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

/// Someone whose way lies through a standing vehicle goes round behind it.
fn way_round(steering: Vec2, zone: &Contact) -> Vec2 {
    let (heading, left) = (steering.normalize_or_zero(), zone.forward.perp());
    let is_behind = zone.outward.dot(zone.forward) < -0.7;
    let side = match heading.dot(left) {
        _ if zone.gap >= HEEDED || heading.dot(zone.outward) > -0.3 => return steering,
        across if across.abs() > 0.4 => -across,
        _ if is_behind => -zone.aside,
        _ => return steering,
    };
    zone.outward.perp() * steering.length().copysign(side)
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
