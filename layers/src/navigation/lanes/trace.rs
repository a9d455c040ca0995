//! The way that an agent will walk along its route. That is not the lanes themselves: on a floor
//! they zigzag between the middles of gates, and on a street they run down the middle.

use super::street::corner;
use super::{Lanes, Trail};
use crate::map::Link;
use crate::navigation::navigator::Visit;
use crate::navigation::router::{Router, Trip};
use std::ops::ControlFlow::{self, Continue};

impl Lanes {
    /// Visits each point at which the agent will turn, short of its goal.
    pub(super) fn trace_turns(
        &self,
        mut trail: Trail,
        trip: &Trip,
        visit: &mut Visit<'_>,
    ) -> ControlFlow<()> {
        let links = self.routes.get(trail.route);
        let Some(&link) = links.get(trail.at as usize) else { return Continue(()) };
        let mut trip = Trip { level: self.map.graph.lane(Link(link)).level, ..*trip };
        // It has walked on since it last looked at its way.
        if self.aim(&mut trail, &trip).is_ok_and(|aim| aim.point == trip.goal) {
            return Continue(());
        }
        let mut at = trail.at as usize;
        while at < links.len() {
            at = match self.map.graph.lane(Link(links[at])).is_open() {
                true => self.trace_floor(links, at, &mut trip, visit)?,
                false => self.trace_streets(links, at, &mut trip, visit)?,
            };
        }
        Continue(())
    }

    /// Moves `trip` over the streets from `links[at]`, and gives the index of the link after them.
    fn trace_streets(
        &self,
        links: &[u32],
        at: usize,
        trip: &mut Trip,
        visit: &mut Visit<'_>,
    ) -> ControlFlow<(), usize> {
        let mut leg = self.leg(links[at]);
        for (at, &link) in links.iter().enumerate().skip(at + 1) {
            let next = self.leg(link);
            trip.position = corner(&leg, &next, trip);
            visit(trip.position)?;
            if self.map.graph.lane(Link(link)).is_open() {
                return Continue(at);
            }
            leg = next;
        }
        Continue(links.len())
    }

    /// Moves `trip` across the floor from `links[at]`, and gives the index of the link after it.
    fn trace_floor(
        &self,
        links: &[u32],
        mut at: usize,
        trip: &mut Trip,
        visit: &mut Visit<'_>,
    ) -> ControlFlow<(), usize> {
        let lane = |at: usize| self.map.graph.lane(Link(links[at]));
        let cell = &self.map.mesh.cells[lane(at).cell().unwrap_or_default() as usize];
        let mut apex = cell.inside(trip.position);
        let mut off_route = cell.nearest(trip.position) != trip.position;
        trip.level = lane(at).level;
        while !self.sees_goal(trip) {
            let (corner, past) = self.first_corner(links, at..links.len(), apex, trip);
            if std::mem::take(&mut off_route)
                && !self.map.in_sight(trip.position, corner, trip.level)
            {
                visit(apex)?;
            }
            if corner == trip.goal {
                break;
            }
            visit(corner)?;
            (apex, trip.position) = (corner, corner);
            let is_here = |at: usize| lane(at).is_open() && lane(at).level == trip.level;
            match past {
                Some(past) if is_here(past) => at = past,
                _ => {
                    let street = (at..links.len()).find(|&at| !is_here(at));
                    return Continue(street.unwrap_or(links.len()));
                }
            }
        }
        Continue(links.len())
    }
}
