//! The part of a walk that has to do with obstacles: noticing one, and getting past it.

use super::step::{Agent, Step};
use super::{Pass, Walkers};
use crate::Work;
use crate::navigation::detour::{Mended, Scene};
use crate::navigation::router::{Aim, Astray, Router, Trip};
use crate::navigation::walker::Request;
use std::ops::ControlFlow;

/// Metres from the end of a detour at which the agent is back on its route.
const BACK: f32 = 0.6;
/// Turns of a route that are looked at for obstacles.
const MOST_TURNS: usize = 64;

impl<R: Router> Step<'_, R> {
    pub(super) fn scene(&self) -> Scene<'_> {
        Scene { map: self.map, obstacles: &self.overlay.obstacles }
    }

    /// The aim of an agent that is on a detour.
    #[inline(never)]
    pub(super) fn aim_on_detour(
        &self,
        agent: &mut Agent<'_, R::Trail>,
        trip: &Trip,
    ) -> Result<Aim, Astray> {
        let way = self.detours.of(agent.slot);
        let (mut aim, mut left) = self.scene().follow(way, trip).ok_or(Astray::Lost)?;
        if left == 1 && aim.point.distance(trip.goal) >= self.range(trip, agent.slot) {
            let mut trail = *agent.trail;
            let leads_on = |own: &Aim| {
                (own.point - trip.position).dot(aim.point - trip.position) > 0.0
                    && !self.scene().is_blocked(trip, own.point)
            };
            match self.router.aim(&mut trail, trip).ok().filter(leads_on) {
                Some(own) => (*agent.trail, aim, left) = (trail, own, 0),
                None if trip.position.distance(aim.point) < BACK => return Err(Astray::Lost),
                None => {}
            }
        }
        if left < way.len() {
            self.request(agent, Request::CutDetour { left: left as u32 });
        }
        Ok(aim)
    }
}

impl<R: Router> Walkers<R> {
    /// Gives the agent in `slot` a detour if its new route needs one. Returns whether it can go on.
    pub(super) fn mend(
        &mut self,
        pass: &mut Pass<'_, '_>,
        (slot, trip): (usize, &Trip),
        work: &mut Work,
    ) -> bool {
        let (obstacles, mut trail) = (&mut pass.overlay.obstacles, self.trails[slot]);
        let (scene, aim) =
            (Scene { map: &self.map, obstacles }, self.router.aim(&mut trail, trip).ok());
        let is_blocked =
            aim.is_some_and(|aim| scene.is_blocked(&Trip { level: aim.level, ..*trip }, aim.point));
        let Some(aim) = aim.filter(|_| is_blocked || obstacles.has_barriers()) else { return true };
        let (route, trip) = (&mut self.detours.route, &Trip { level: aim.level, ..*trip });
        route.clear();
        route.push(aim.point);
        let _ = self.router.trace(trail, trip, &mut |turn| {
            route.extend((turn.distance(aim.point) > 1.0).then_some(turn));
            if route.len() < MOST_TURNS {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        route.extend((aim.point != trip.goal).then_some(trip.goal));
        work.route_expansions += 2 * route.len() as u64;
        let is_cut = self.detours.meets_barrier(scene, trip);
        if !is_blocked && !is_cut {
            return true;
        }
        let destination = pass.batch.travellers.destinations[slot];
        let range = if trip.goal == destination.point { destination.range } else { 2.0 };
        work.detours += 1;
        let mut mend = |trip, range| {
            self.detours.mend(
                (scene, &self.closed),
                (slot, trip, range),
                !is_cut,
                &mut work.route_expansions,
            )
        };
        let whole = Trip { goal: destination.point, goal_level: destination.level, ..*trip };
        let mut mended = mend(trip, range);
        if mended == Mended::NoWay && trip.goal != whole.goal {
            // The link that it was bound for is out of reach, but there may be stairs.
            pass.rides.forget(slot);
            mended = mend(&whole, destination.range);
        }
        if let Mended::Bypass(Some(cut)) = mended {
            obstacles.mark_barrier(cut);
        }
        (self.trails[slot], pass.batch.levels[slot]) = (trail, aim.level);
        mended != Mended::NoWay
    }
}
