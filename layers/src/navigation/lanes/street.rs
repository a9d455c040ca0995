//! Following a route along streets, each agent on its own line within the width.

use super::{Lanes, taste};
use crate::map::{CAP_COVER, CLEARANCE, Link, nearest_on_segment};
use crate::navigation::router::{Aim, Trip};
use glam::Vec2;

/// Metres ahead that a walker aims on a long street, which draws it gently back to its line.
const LOOK_AHEAD: f32 = 8.0;
/// Metres before a corner at which it turns to the next street, so that it never brakes there.
const TURN_IN: f32 = 1.2;
/// Metres that it likes between its body and the edge.
const ELBOW_ROOM: f32 = 0.1;
/// Lines run from this far left of the middle to the right edge, as shares of the half width.
/// People keep right, and with both directions the whole width is used.
const LEFTMOST: f32 = -0.1;

/// A link's geometry.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    from: Vec2,
    to: Vec2,
    forward: Vec2,
    length: f32,
    half_width: f32,
    level: i8,
    open: bool,
    one_way: bool,
}

impl Leg {
    /// Whether `point` is on it, `margin` metres in from the edge.
    fn holds(&self, point: Vec2, margin: f32) -> bool {
        let room = (self.half_width * CAP_COVER - margin).max(self.half_width / 4.0);
        nearest_on_segment(self.from, self.to, point).distance_squared(point) <= room * room
    }

    /// How far from the middle a body can be.
    fn room(&self, trip: &Trip) -> f32 {
        (self.half_width * CAP_COVER - trip.radius - ELBOW_ROOM).max(0.0)
    }

    /// Metres right of the middle that this agent likes to walk.
    fn line(&self, trip: &Trip) -> f32 {
        let leftmost = if self.one_way { -1.0 } else { LEFTMOST };
        self.room(trip) * (leftmost + (1.0 - leftmost) * taste(trip))
    }

    fn right(&self) -> Vec2 {
        -self.forward.perp()
    }

    fn along(&self, point: Vec2) -> f32 {
        (point - self.from).dot(self.forward)
    }
}

/// Where the agent's lines on two streets meet, drawn in until it lies on both.
pub(super) fn corner(leg: &Leg, next: &Leg, trip: &Trip) -> Vec2 {
    if next.open {
        return leg.to + leg.right() * leg.line(trip);
    }
    let narrower = if next.half_width < leg.half_width { next } else { leg };
    let (line, room) = (narrower.line(trip), narrower.room(trip));
    let mitre =
        (leg.right() + next.right()) / (1.0 + leg.forward.dot(next.forward)).max(0.5) * line;
    let before = -mitre.dot(leg.forward);
    let inside_turn = before > 0.0 && before < leg.length.min(next.length) / 2.0;
    leg.to + if inside_turn { mitre } else { mitre.clamp_length_max(room) }
}

impl Lanes {
    #[inline]
    pub(super) fn leg(&self, link: u32) -> Leg {
        let graph = &self.map.graph;
        let lane = graph.lane(Link(link));
        let [from, to] = graph.ends(Link(link));
        let (from, to) = (graph.position(from), graph.position(to));
        Leg {
            from,
            to,
            forward: (to - from) / lane.length.max(1e-3),
            length: lane.length,
            half_width: lane.width / 2.0,
            level: lane.level,
            open: lane.is_open(),
            one_way: lane.one_way,
        }
    }

    /// The aim from street `links[*at]`, moving `at` past the corners that the agent has reached.
    pub(super) fn walk_street(&self, links: &[u32], at: &mut usize, trip: &Trip) -> Option<Aim> {
        let position = trip.position;
        let mut leg = self.leg(links[*at]);
        let end = loop {
            let Some(&link) = links.get(*at + 1) else { break trip.goal };
            let (next, along) = (self.leg(link), leg.along(position));
            let end = corner(&leg, &next, trip);
            // Near a junction it may be on the next street already, if that is a wide one.
            let reached = along >= leg.along(end) - TURN_IN
                || (along >= leg.length - next.half_width.min(LOOK_AHEAD) && !next.open);
            if !reached {
                break end;
            }
            if next.open {
                // The mouth of a street may lie a little outside the floor; step right up to it.
                let at_mouth = along >= leg.length - 0.5;
                let reach = if at_mouth { CLEARANCE + 0.6 } else { 1e-3 };
                let on_floor = self.map.mesh.cell_at(position, next.level, reach).is_some();
                if on_floor || position.distance(leg.to) <= 0.3 {
                    *at += 1;
                    return self.cross_floor(links, at, &Trip { level: next.level, ..*trip });
                }
                let point = if at_mouth { leg.to } else { end };
                return self.towards(&leg, point, 0.3, trip);
            }
            let passed = next.along(position) > next.length && next.level == leg.level;
            if !(next.holds(position, trip.radius / 2.0) || passed && next.length < TURN_IN) {
                return self.towards(&leg, end, 0.2, trip);
            }
            (*at, leg) = (*at + 1, next);
        };
        let (along, left) = (leg.along(position), leg.along(end) - leg.along(position));
        if trip.far || left.abs() <= LOOK_AHEAD {
            return self.towards(&leg, end, TURN_IN, trip);
        }
        // A route of one link has no direction of its own.
        let ahead = (along + LOOK_AHEAD * left.signum()).clamp(0.0, leg.length);
        let point = leg.from + leg.forward * ahead + leg.right() * (leg.line(trip) * left.signum());
        self.towards(&leg, point, TURN_IN, trip)
    }

    /// Aims at `point` if the way there is clear, or else back at the street.
    #[inline]
    fn towards(&self, leg: &Leg, point: Vec2, within: f32, trip: &Trip) -> Option<Aim> {
        let aim =
            |point, within, lasts| Aim { point, level: leg.level, within, lasts, grazes: false };
        let goal_off_street = point == trip.goal && !leg.holds(point, 0.0);
        if leg.holds(trip.position, 0.0) && !goal_off_street {
            return Some(aim(point, within, 2.0));
        }
        let sees = |point| self.map.in_sight(trip.position, point, leg.level);
        if sees(point) {
            return Some(aim(point, within, 0.5));
        }
        let abreast = if leg.holds(trip.position, 0.0) { point } else { trip.position };
        let foot = nearest_on_segment(leg.from, leg.to, abreast);
        sees(foot).then(|| aim(foot, 0.5, 0.3))
    }

    /// Whether the agent is on street `link`.
    pub(super) fn is_on(&self, link: u32, trip: &Trip) -> bool {
        self.leg(link).holds(trip.position, trip.radius / 2.0)
    }
}
