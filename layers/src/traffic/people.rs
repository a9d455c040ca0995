//! Vehicles and people on the same ground.
//!
//! A vehicle near walkable ground lays a *zone* along its way: the ground that it will sweep. It stops
//! for anyone in that. The first part, which it is on or cannot stop short of, is its *claim*, and
//! nobody may step into it. Where people would never leave a gap, a vehicle that has waited *clears* its
//! way through the junction: newcomers wait, and those who are already crossing walk out.

use super::pedestrian::Pedestrian;
use super::vehicle::NONE;
use super::zones::{Zone, Zones, contact};
use super::{Traffic, Vehicle};
use crate::sets::AwakeSet;
use crate::{Motion, Tick};
use glam::Vec2;

/// Metres from their target within which someone in the way is not passing through, and steps aside.
const ARRIVING: f32 = 1.5;
/// Metres from a vehicle within which someone stops it dead.
const TOUCHING: f32 = 0.08;
/// Seconds for which a vehicle waits for a gap, unless it is blocking a junction. If it has not set off
/// after the second figure, it lets people by for the third.
pub(super) const PATIENCE: f32 = 5.0;
const IN_VAIN: f32 = 20.0;
const RELENTING: f32 = 5.0;
/// Seconds after other vehicles have let it go in which it begins to clear its way.
const MOMENT: f32 = 0.1;
/// Seconds of being held up from which those who wait draw back to let others out, and the most metres
/// by which they do.
const DRAWING_BACK: f32 = 7.0;
const DRAWN_BACK: f32 = 4.0;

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
            if near.is_empty() {
                continue;
            }
            let points =
                |zone: &Zone| &points[zone.points.start as usize..zone.points.end as usize];
            let mut person = Pedestrian {
                row,
                body,
                wanted: awake.steering[row],
                speed: awake.bodies[row].speed,
                share: f32::from(crate::random::mix(awake.ids[row].0.into()) as u8) / 256.0,
                is_there: awake.targets[row].point.distance(body.0) < ARRIVING,
                is_in_a_way: false,
                is_crossing: false,
                beside: Vec2::ZERO,
                steering: &mut awake.steering[row],
                stalls: &mut awake.stalls[row],
                barred,
            };
            for zone in near.iter().map(|&at| &zones[at as usize]) {
                person.note(zone.clears.and_then(|end| contact(points(zone), end, body)));
            }
            let is_moved = moved.iter().any(|it| it.0 == row);
            for &at in &*near {
                let zone = &mut zones[at as usize];
                let (points, vehicle) = (points(zone), &mut vehicles[zone.vehicle as usize]);
                let touch = zone.touch(body);
                if let Some(touch) = touch.filter(|it| it.gap < TOUCHING) {
                    if touch.gap < 0.0 || touch.ahead > -vehicle.kind.length() {
                        (vehicle.free, zone.is_held) = (0.0, true);
                    }
                    if !is_moved {
                        person.get_clear(&touch);
                    }
                    continue;
                }
                let Some(whole) = contact(points, f32::MAX, body) else { continue };
                person.hold_up(vehicle, zone, &whole);
                if !is_moved {
                    person.heed(map, vehicle, (zone, points), whole, touch);
                }
            }
        }
        zones
            .zones
            .iter()
            .for_each(|zone| vehicles[zone.vehicle as usize].lose_patience(zone, tick));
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

impl Vehicle {
    fn lose_patience(&mut self, zone: &Zone, tick: &Tick) {
        let blocks_a_junction = self.holds_turn() && zone.line.is_none();
        self.impatience = match (zone.is_held, self.speed) {
            _ if self.impatience > IN_VAIN && !blocks_a_junction => -RELENTING,
            _ if self.impatience < 0.0 => self.impatience + tick.dt,
            (true, ..2.0) => self.impatience + tick.dt,
            (_, 3.0..) => 0.0,
            (_, 1.0..) => self.impatience.min(DRAWING_BACK),
            (_, 0.5..) if !self.holds_turn() => self.impatience.min(PATIENCE),
            _ => self.impatience,
        };
    }

    /// Metres by which those who wait for it stand further off, since it has been held up so long.
    pub(super) fn drawn_back(&self) -> f32 {
        ((self.impatience - DRAWING_BACK) / 2.0).clamp(0.0, DRAWN_BACK)
    }

    /// Nobody need wait for a vehicle that other vehicles hold up, and they may be waiting for those people.
    pub(super) fn let_people_by(&mut self) {
        self.impatience = -MOMENT;
    }
}
