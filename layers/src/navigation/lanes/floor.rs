//! Following a route across a floor: straight at the goal if it is in sight, or else at the first
//! corner in the way, found by pulling a string through the gates ahead (Lee and Preparata, 1984).

use super::{Lanes, taste};
use crate::map::{CLEARANCE, Link};
use crate::navigation::router::{Aim, Trip};
use glam::Vec2;
use std::ops::Range;

/// Links searched for the agent's cell, behind and ahead of where it was.
const WINDOW: [usize; 2] = [8, 48];
/// Gates that the string is pulled through.
const MOST_GATES: usize = 96;
/// Metres. Each agent gives corners its own berth of up to this, which spreads a crowd over a door.
const WIDEST_BERTH: f32 = 0.6;
/// Metres. A corner nearer than this is rounded, not walked at.
const ROUNDING: f32 = 0.5;
/// Metres by which an earlier cell must be nearer for an agent to be back in it. At a corner the way
/// on from one cell can clip the one before, whose way on leads back.
const SETBACK: f32 = 0.12;
/// Metres from a landing within which an agent changes level, so that a crowd need not pass one point.
const LANDING: f32 = 2.5;

pub(super) fn straight(trip: &Trip) -> Aim {
    Aim { point: trip.goal, level: trip.level, within: 0.0, lasts: 1.5, grazes: true }
}

impl Lanes {
    /// Whether the agent can walk straight across a floor to its goal.
    pub(super) fn sees_goal(&self, trip: &Trip) -> bool {
        let mesh = &self.map.mesh;
        let ordinary = trip.avoided & self.floor_tags == 0 && trip.level == trip.goal_level;
        if mesh.cells.is_empty() || !self.floors_are_free || !ordinary {
            return false;
        }
        // Most goals are hidden, and this finds that soonest.
        if !self.map.in_sight(trip.position, trip.goal, trip.level) {
            return false;
        }
        let on_floor = |point: Vec2| {
            let cell = mesh.cell_at(point, trip.level, 1.5 * CLEARANCE)?;
            let inside = mesh.cells[cell as usize].inside(point);
            (inside.distance(point) < 0.03 || self.map.in_sight(inside, point, trip.level))
                .then_some(inside)
        };
        let Some(from) = on_floor(trip.position) else { return false };
        let Some(to) = on_floor(trip.goal) else { return false };
        // The mesh leaves room for the default body. A larger one needs it to both sides.
        let aside = (to - from).normalize_or_zero().perp() * (trip.radius - 0.03);
        let fits = |side: Vec2| self.map.in_sight(from + side, to + side, trip.level);
        mesh.rim.clear(from, to, trip.level)
            && (trip.radius <= CLEARANCE + 0.07 || (fits(aside) && fits(-aside)))
    }

    /// The aim from the floor lane `links[*at]`, moving `at` to the cell that the agent is in.
    pub(super) fn cross_floor(&self, links: &[u32], at: &mut usize, trip: &Trip) -> Option<Aim> {
        let (graph, mesh) = (&self.map.graph, &self.map.mesh);
        let lane = |at: usize| graph.lane(Link(links[at]));
        let level = lane(*at).level;
        let is_here = |at: &usize| lane(*at).is_open() && lane(*at).level == level;
        let ahead = (*at..links.len()).take(WINDOW[1]).take_while(is_here);
        let last = ahead.last().unwrap_or(*at);
        if links.get(last + 1).is_some_and(|&link| self.has_left_floor(link, trip)) {
            *at = last + 1;
            return self.walk_street(links, at, trip);
        }
        if let Some(&link) = links.get(last + 1).filter(|&&link| self.has_landed(link, level, trip))
        {
            *at = last + 1;
            return self.cross_floor(
                links,
                at,
                &Trip { level: graph.lane(Link(link)).level, ..*trip },
            );
        }
        if self.sees_goal(trip) {
            return Some(straight(trip));
        }
        // Of the route's cells around here, the one it is in; or the nearest, if it was pushed out.
        let behind = (0..*at).rev().take(WINDOW[0]).take_while(is_here);
        let first = behind.last().unwrap_or(*at);
        let cell = |at: usize| &mesh.cells[lane(at).cell().unwrap_or_default() as usize];
        let gaps = (first..=last)
            .rev()
            .map(|at| (at, cell(at).nearest(trip.position).distance(trip.position)));
        let rank = |&(cell, gap): &(usize, f32)| gap + if cell < *at { SETBACK } else { 0.0 };
        let holds = |at: &usize| cell(*at).holds(trip.position);
        let within = (*at..=last).skip_while(|at| !holds(at)).take_while(holds).last();
        let within = within.map(|at| (at, 0.0));
        let (nearest, gap) = within.or_else(|| gaps.min_by(|a, b| rank(a).total_cmp(&rank(b))))?;
        let apex = cell(nearest).inside(trip.position);
        let aim = |point, within| Some(Aim { point, level, within, lasts: 0.4, grazes: true });
        let in_sight = |point| self.map.in_sight(trip.position, point, level);
        if gap > 0.0 && !in_sight(apex) {
            // Short of a street's mouth the cell can be round a corner, and a new route would be
            // this one again. The node that the lane starts from sees the cell.
            let node = graph.position(graph.ends(Link(links[*at]))[0]);
            return aim(node, 0.3).filter(|_| node.distance(trip.position) > 0.1 && in_sight(node));
        }
        *at = nearest;
        let gates = |from: usize| from..links.len().min(from + MOST_GATES);
        let (corner, past) = self.first_corner(links, gates(nearest), apex, trip);
        if gap > 0.0 && !in_sight(corner) {
            return aim(apex, 0.0);
        }
        let (mut point, mut past, mut left) =
            (corner, past, ROUNDING - corner.distance(trip.position));
        while left > 0.0
            && let Some(from) = past
        {
            let (next, beyond) = self.first_corner(links, gates(from), point, trip);
            let further = point.move_towards(next, left + 0.1);
            if !in_sight(further) {
                break;
            }
            (left, point, past) = (left - point.distance(next), further, beyond);
        }
        aim(point, 0.6 * ROUNDING)
    }

    /// Whether the agent has reached the street `link` that leads off the floor.
    fn has_left_floor(&self, link: u32, trip: &Trip) -> bool {
        !self.map.graph.lane(Link(link)).is_open() && self.is_on(link, trip)
    }

    /// Whether `link` starts from a landing onto another level, and the agent is on that level's ground.
    fn has_landed(&self, link: u32, level: i8, trip: &Trip) -> bool {
        let (map, lane) = (&*self.map, self.map.graph.lane(Link(link)));
        let landing = map.graph.position(map.graph.ends(Link(link))[0]);
        let metres = trip.position.distance(landing);
        let is_on_both =
            || [level, lane.level].into_iter().all(|it| map.in_sight(trip.position, landing, it));
        lane.is_open()
            && lane.level != level
            && metres <= LANDING
            && is_on_both()
            && (metres <= 0.3 || map.has_room(trip.position, lane.level, 0.9 * trip.radius))
    }

    /// The first point at which a taut string from `apex`, in the first cell of `links[gates]`,
    /// bends, and the link beyond the bend; or the string's end.
    pub(super) fn first_corner(
        &self,
        links: &[u32],
        gates: Range<usize>,
        apex: Vec2,
        trip: &Trip,
    ) -> (Vec2, Option<usize>) {
        let mut funnel: Option<[(Vec2, usize); 2]> = None;
        let mut end = apex;
        for at in gates {
            let Some((gate, is_end)) = self.gate(links, at, trip) else { continue };
            end = gate[0].midpoint(gate[1]);
            let [left, right] = funnel.get_or_insert([(gate[0], at), (gate[1], at)]);
            let turn = |from: Vec2, to: Vec2| (from - apex).perp_dot(to - apex);
            // A side that swings past the other makes that other a corner.
            if turn(right.0, gate[1]) >= 0.0 {
                if turn(left.0, gate[1]) > 0.0 {
                    return (left.0, Some(left.1 + 1).filter(|&at| at < links.len()));
                }
                *right = (gate[1], at);
            }
            if turn(left.0, gate[0]) <= 0.0 {
                if turn(right.0, gate[0]) < 0.0 {
                    return (right.0, Some(right.1 + 1).filter(|&at| at < links.len()));
                }
                *left = (gate[0], at);
            }
            if is_end {
                return (end, None);
            }
        }
        // Out of gates with no bend yet: head down the middle of what is in sight.
        let Some([left, right]) = funnel else { return (end, None) };
        let reach = left.0.distance(apex).min(right.0.distance(apex));
        let [left, right] = [left.0, right.0].map(|side| apex.move_towards(side, reach));
        (left.midpoint(right), None)
    }

    /// The goal; or, while a goal just off the floor is hidden, the point of its cell that sees it.
    fn last_stop(&self, link: Link, trip: &Trip) -> Vec2 {
        let lane = self.map.graph.lane(link);
        let cell = lane.cell().map(|cell| &self.map.mesh.cells[cell as usize]);
        let hidden = |_: &Vec2| !self.map.in_sight(trip.position, trip.goal, lane.level);
        let off_floor = cell.filter(|cell| cell.nearest(trip.goal) != trip.goal);
        off_floor.map(|cell| cell.inside(trip.goal)).filter(hidden).unwrap_or(trip.goal)
    }

    /// The left and right of the opening at the end of `links[at]`, narrowed for this agent, and
    /// whether the floor part of the route ends there. `None` if the route stays in the cell.
    fn gate(&self, links: &[u32], at: usize, trip: &Trip) -> Option<([Vec2; 2], bool)> {
        let (graph, mesh) = (&self.map.graph, &self.map.mesh);
        let Some(&next) = links.get(at + 1) else {
            return Some(([self.last_stop(Link(links[at]), trip); 2], true));
        };
        let (link, next) = (Link(links[at]), graph.lane(Link(next)));
        let (node, cell) = (graph.ends(link)[1], graph.lane(link).cell());
        if !next.is_open() || cell.is_none() || next.level != graph.lane(link).level {
            return Some(([graph.position(node); 2], true));
        }
        let gate = graph.gate(node).filter(|_| next.cell() != cell)? as u32;
        let [left, right] = mesh.cells[cell? as usize].opening(gate)?;
        let width = left.distance(right).max(1e-6);
        let needed = (trip.radius - CLEARANCE).max(0.0) + 0.02;
        let inset = needed + taste(trip) * WIDEST_BERTH.min(width * 0.4);
        let inset = (right - left) * (inset / width).min(0.5);
        Some(([left + inset, right - inset], false))
    }
}
