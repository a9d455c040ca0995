//! One person among vehicles: whom it holds up, and where it waits or steps to.

use super::Vehicle;
use super::zones::{Contact, LEAST_CLAIM, Point, SPACING, Zone, contact};
use crate::map::Map;
use crate::steer::stands;
use glam::Vec2;

/// Metres from a way that is being cleared within which people wait. Each picks a distance of their
/// own, so that those who walk out can pass between them.
pub(super) const WAITING: [f32; 2] = [0.6, 3.0];
/// Turns of being held up after which someone who can find no way round passes through a standing vehicle.
const SQUEEZING: u8 = 40;
/// Metres between a body and a zone: within which it is in the way, that people keep, and from which
/// they heed a vehicle and it them.
const IN_THE_WAY: f32 = 0.1;
const KEPT: f32 = 0.25;
pub(super) const HEEDED: f32 = 0.8;
/// Metres per second below which people walk round a vehicle, and do not wait for it to pass.
const PARKED: f32 = 0.3;
/// Metres short of a person at which a vehicle's line is drawn.
const SHORT: f32 = 0.5;
/// Metres beyond a claim from which someone on the edge of the way through a junction has time to step back.
const STEPPING_BACK: f32 = 8.0;

pub(super) struct Pedestrian<'a> {
    pub(super) row: usize,
    /// Its position, radius and level.
    pub(super) body: (Vec2, f32, i8),
    /// Metres per second: what it would take with no vehicles, and its free speed.
    pub(super) wanted: Vec2,
    pub(super) speed: f32,
    /// From 0 to 1: how far off it likes to wait.
    pub(super) share: f32,
    /// Whether it is at its target.
    pub(super) is_there: bool,
    /// Whether it is in a way that some vehicle is clearing; and in one or just walking out of it.
    pub(super) is_in_a_way: bool,
    pub(super) is_crossing: bool,
    /// Out of the last such way that it was found to be beside.
    pub(super) beside: Vec2,
    pub(super) steering: &'a mut Vec2,
    pub(super) stalls: &'a mut u8,
    /// Rows, each with a direction and the metres by which it may move against that.
    pub(super) barred: &'a mut Vec<(u32, Vec2, f32)>,
}

impl Pedestrian<'_> {
    /// Notes how it stands to a way that is being cleared.
    pub(super) fn note(&mut self, way: Option<Contact>) {
        let Some(way) = way else { return };
        if way.gap < HEEDED {
            // Between two ways there is no room to wait.
            self.is_crossing |= self.beside.dot(way.outward) < -0.5;
            self.beside = way.outward;
        }
        self.is_in_a_way |= way.gap < IN_THE_WAY;
        self.is_crossing |=
            way.gap < IN_THE_WAY || way.gap < 2.0 * HEEDED && self.wanted.dot(way.outward) > 0.5;
    }

    /// Has a vehicle stop short, if this person is in its zone or about to cross it.
    pub(super) fn hold_up(&self, vehicle: &mut Vehicle, zone: &mut Zone, whole: &Contact) {
        let may_cross = whole.ahead > zone.claim + 1.0 && zone.clears.is_none();
        let would_cross = may_cross && whole.gap < HEEDED && self.wanted.dot(whole.outward) < -0.5;
        let has_time = zone.line.is_some()
            && zone.clears.is_some()
            && whole.ahead > zone.claim + STEPPING_BACK;
        let margin = if has_time { -self.body.1 } else { IN_THE_WAY };
        let is_in_the_way =
            whole.gap < margin && (whole.ahead > -vehicle.kind.length() || whole.gap < 0.0);
        if would_cross || is_in_the_way {
            let short = (whole.ahead - self.body.1 - SHORT).min(zone.line.unwrap_or(f32::MAX));
            (vehicle.free, zone.is_held) = (vehicle.free.min(short), true);
        }
    }

    /// Steps away from a vehicle that it touches, unless it is passing through. It goes on along the
    /// vehicle meanwhile, since a wall may leave it no room to step into.
    pub(super) fn get_clear(&mut self, touch: &Contact) {
        let passes = touch.gap < 0.0 || *self.stalls > SQUEEZING / 2;
        if !passes || stands(self.wanted) {
            let along = self.wanted.reject_from_normalized(touch.outward);
            *self.steering = (touch.outward * self.speed + along).clamp_length_max(self.speed);
        }
    }

    /// Steps out of a vehicle's way, walks round it or waits for it. `whole` is its contact with the
    /// zone, and `touch` that with the vehicle.
    pub(super) fn heed(
        &mut self,
        map: &Map,
        vehicle: &Vehicle,
        (zone, points): (&Zone, &[Point]),
        whole: Contact,
        touch: Option<Contact>,
    ) {
        let (body @ (position, radius, level), drawn_back) = (self.body, vehicle.drawn_back());
        let squeezes = vehicle.speed == 0.0
            && *self.stalls > SQUEEZING / if touch.is_some_and(|it| it.gap < KEPT) { 2 } else { 1 };
        if squeezes && touch.is_some_and(|it| self.wanted.dot(it.outward) < 0.0) {
            self.squeeze();
        }
        if squeezes || whole.gap >= WAITING[1] + drawn_back {
            return;
        }
        touch.iter().for_each(|it| {
            self.barred.push((self.row as u32, it.outward, (it.gap - IN_THE_WAY).max(0.0)))
        });
        let up_to = |end: f32| {
            if whole.ahead < end - SPACING { Some(whole) } else { contact(points, end, body) }
        };
        let claim = (whole.gap < HEEDED).then(|| up_to(zone.claim)).flatten();
        let cleared = zone.clears.and_then(up_to);
        let is_parked =
            vehicle.speed < PARKED && whole.ahead < LEAST_CLAIM && !vehicle.holds_turn();
        let must_wait =
            !self.is_crossing || zone.line.is_none() && vehicle.holds_turn() && drawn_back == 0.0;
        if cleared.or(claim).is_some_and(|it| it.gap < IN_THE_WAY) {
            self.step_out(&whole, drawn_back > 0.0, |step| {
                let (end, beyond) = (zone.clears.unwrap_or(zone.claim), step.normalize() * radius);
                contact(points, end, (position + step, radius, level))
                    .is_none_or(|it| it.gap > KEPT)
                    && map.in_sight(position, position + (step + beyond), level)
            });
        } else if is_parked && (self.is_in_a_way || cleared.is_none() || drawn_back == 0.0) {
            self.walk_round(&whole);
        } else if let Some(way) = cleared.filter(|_| must_wait) {
            self.wait(&way, drawn_back);
            return self.keep_off(&way);
        }
        // Someone who is in the claim may walk through it, but not into the vehicle.
        match claim.filter(|it| it.gap >= IN_THE_WAY) {
            Some(claim) => self.keep_off(&claim),
            None => {
                claim.and(up_to(LEAST_CLAIM.min(zone.claim))).iter().for_each(|it| self.bar(it))
            }
        }
    }

    /// Sets out through a standing vehicle. Its first steps would otherwise end its stall, and turn it back.
    fn squeeze(&mut self) {
        *self.stalls = (*self.stalls).max(SQUEEZING + 1);
    }

    fn wait(&mut self, way: &Contact, drawn_back: f32) {
        let waits_at = WAITING[0] + (WAITING[1] + drawn_back - WAITING[0]) * self.share;
        if way.gap < waits_at && self.wanted.normalize_or_zero().dot(way.outward) < -0.3 {
            let backs = drawn_back > 0.0 && way.gap < waits_at - 0.3;
            *self.steering = if backs { way.outward * (self.speed / 2.0) } else { Vec2::ZERO };
            *self.stalls = 0;
        }
    }

    fn bar(&mut self, zone: &Contact) {
        self.barred.push((self.row as u32, zone.outward, (zone.gap - KEPT).max(0.0)));
    }

    fn keep_off(&mut self, zone: &Contact) {
        if zone.gap < HEEDED {
            let pressing = (-self.steering.dot(zone.outward)).max(0.0);
            *self.steering +=
                zone.outward * (pressing * ((HEEDED - zone.gap) / (HEEDED - KEPT - 0.1)).min(1.0));
            self.bar(zone);
        }
    }

    /// Someone whose way lies through a standing vehicle goes round behind it.
    fn walk_round(&mut self, zone: &Contact) {
        let (heading, left) = (self.steering.normalize_or_zero(), zone.forward.perp());
        let is_behind = zone.outward.dot(zone.forward) < -0.7;
        let side = match heading.dot(left) {
            _ if zone.gap >= HEEDED || heading.dot(zone.outward) > -0.3 => return,
            across if across.abs() > 0.4 => -across,
            _ if is_behind => -zone.aside,
            _ => return,
        };
        *self.steering = zone.outward.perp() * self.steering.length().copysign(side);
    }

    /// Someone who is crossing a vehicle's way goes on, unless that has been `in_vain`. Anyone else takes
    /// the shortest step that `is_clear`, and with none, goes on too.
    fn step_out(&mut self, zone: &Contact, in_vain: bool, is_clear: impl Fn(Vec2) -> bool) {
        let (walks, ahead) = (!self.is_there && !stands(*self.steering), zone.forward);
        let is_crossing = walks && self.steering.normalize().dot(ahead.perp()).abs() >= 0.25;
        if is_crossing && !in_vain && zone.ahead >= LEAST_CLAIM {
            return;
        }
        let side = ahead.perp() * 1.0_f32.copysign(zone.aside);
        let ways = [side, side + ahead, side - ahead, -side, ahead - side, -side - ahead];
        // Beside the vehicle, the far side is through it.
        let ways = &ways[..if zone.ahead < LEAST_CLAIM { 3 } else { 6 }];
        let mut steps = [0.7, 1.5, 2.8, 4.5]
            .into_iter()
            .flat_map(|metres| ways.iter().map(move |it| it.normalize() * metres));
        match steps.find(|&step| is_clear(step)) {
            Some(step) => *self.steering = step.normalize() * self.speed,
            // All its ground is under the vehicle's way, so waiting would find it no way round.
            None if walks && zone.ahead < HEEDED + 1.0 && self.steering.dot(ahead) < 0.0 => {
                self.squeeze()
            }
            None if walks => {}
            None => *self.steering = ahead * self.speed,
        }
    }
}
