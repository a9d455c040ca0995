//! One agent's look at its order, its route and the signals.

use crate::lod::Shifts;
use crate::map::{Map, Overlay};
use crate::navigation::congestion::Congestion;
use crate::navigation::detour::Detours;
use crate::navigation::navigator::{NavigateBatch, Travellers};
use crate::navigation::rides::{Rides, Stage};
use crate::navigation::router::{Aim, Astray, Router, Trip};
use crate::navigation::signals;
use crate::navigation::walker::{NO_CROSSING, Phase, Request, Walker};
use crate::{AgentId, Arrival, MoveStatus, MoveTarget, Outbox, Tick};
use glam::Vec2;

/// People hurry, or are pushed along, at up to this multiple of their free speed.
const HURRY: f32 = 1.15;
/// Seconds after arriving that an agent keeps closing in, or walks on for want of a new order.
const SETTLING: f32 = 0.5;
/// The share of what is left that steering covers in that time.
const CLOSED_IN: f32 = 0.6;
/// Metres within which a goal is looked for across the join of two levels.
const ACROSS: f32 = 5.0;
/// Seconds between looks at a closed signal: a person's reaction time.
const GLANCE: f32 = 0.4;
/// Metres per second that nobody who waits is pushed faster than.
const SHOVED: f32 = 2.0;

pub(super) struct Step<'a, R> {
    pub(super) map: &'a Map,
    pub(super) router: &'a R,
    requests: &'a Outbox<(Request, AgentId, u32)>,
    pub(super) tick: &'a Tick,
    pub(super) travellers: Travellers<'a>,
    pub(super) far_pace: f32,
    pub(super) shifts: Shifts<'a>,
    pub(super) congestion: Option<&'a Congestion>,
    pub(super) rides: &'a Rides,
    pub(super) overlay: &'a Overlay,
    pub(super) detours: &'a Detours,
}

pub(super) struct Agent<'a, T> {
    pub(super) slot: usize,
    pub(super) far: bool,
    pub(super) walker: &'a mut Walker,
    pub(super) trail: &'a mut T,
    pub(super) level: &'a mut i8,
    pub(super) target: &'a mut MoveTarget,
    pub(super) status: &'a mut MoveStatus,
    /// Seconds until its turn, if it has just joined the queue at a door.
    pub(super) door_wait: Option<f32>,
}

pub(super) fn trip(travellers: &Travellers<'_>, slot: usize, level: i8) -> Trip {
    let destination = &travellers.destinations[slot];
    Trip {
        id: travellers.ids[slot],
        position: travellers.positions[slot],
        level,
        radius: travellers.bodies[slot].radius,
        avoided: travellers.avoided[slot],
        goal: destination.point,
        goal_level: destination.level,
        far: false,
    }
}

impl<'a, R: Router> Step<'a, R> {
    pub(super) fn new<'b: 'a>(
        map: &'a Map,
        router: &'a R,
        requests: &'a Outbox<(Request, AgentId, u32)>,
        tick: &'a Tick,
        batch: &NavigateBatch<'b>,
        (congestion, rides): (Option<&'a Congestion>, &'a Rides),
        (overlay, detours): (&'a Overlay, &'a Detours),
    ) -> Self {
        Self {
            map,
            router,
            requests,
            tick,
            travellers: batch.travellers,
            far_pace: batch.far_pace,
            shifts: batch.shifts,
            congestion,
            rides,
            overlay,
            detours,
        }
    }

    /// The agent's trip, as far as its router is concerned.
    #[inline]
    pub(super) fn trip(&self, agent: &Agent<'_, R::Trail>) -> Trip {
        let whole = Trip { far: agent.far, ..trip(&self.travellers, agent.slot, *agent.level) };
        super::boarding::to_link(self.map, self.rides.stage(agent.slot), whole)
    }

    pub(super) fn request(&self, agent: &Agent<'_, R::Trail>, request: Request) {
        self.requests.push((request, self.travellers.ids[agent.slot], agent.slot as u32));
    }

    /// Returns the aim of a far agent that needs a leg, for [`Self::stride`].
    #[inline(never)]
    pub(super) fn run(&self, agent: &mut Agent<'_, R::Trail>) -> Option<Aim> {
        let destination = &self.travellers.destinations[agent.slot];
        if self.is_riding(agent) {
            return None;
        }
        let is_ordered = agent.walker.order != destination.order;
        if agent.far {
            let lost = if is_ordered { self.ticks_to_set_off(agent) } else { 0 };
            agent.walker.crossing = NO_CROSSING;
            self.stand(agent);
            if lost > 0 {
                let walker = &mut *agent.walker;
                (walker.order, walker.phase) = (destination.order, Phase::Fresh);
                walker.wake = self.tick.index + lost;
                return None;
            }
        }
        let walks_on = !is_ordered && agent.walker.phase == Phase::Walking;
        if walks_on && !self.rides.is_empty() && self.heeds_link(agent) {
            return None;
        }
        match agent.walker.phase {
            _ if is_ordered => self.take_order(agent),
            Phase::Fresh => self.take_order(agent),
            Phase::Walking if agent.far => return self.far_aim(agent),
            Phase::Walking => self.follow(agent),
            Phase::Queued if !agent.far => self.mind_signals(agent),
            Phase::Settling => self.rest(agent, Phase::Resting),
            phase => self.rest(agent, phase),
        }
        None
    }

    /// Asks for the part of the map that [`Self::run`] will read, in stages from 0 to 2.
    #[inline(always)]
    pub(super) fn prefetch(&self, slot: usize, far: bool, stage: u8) {
        let (position, goal) =
            (self.travellers.positions[slot], &self.travellers.destinations[slot]);
        if position.distance_squared(goal.point) <= goal.range * goal.range {
            self.map.walls.prefetch(position, stage);
        } else if !far {
            self.map.crossings.prefetch(position, stage);
        }
    }

    fn take_order(&self, agent: &mut Agent<'_, R::Trail>) {
        let destination = &self.travellers.destinations[agent.slot];
        agent.walker.order = destination.order;
        agent.walker.set_off = self.tick.index;
        if self.rides.stage(agent.slot) != Stage::Walking {
            self.request(agent, Request::LeaveLink);
        }
        if destination.arrival.is_none() {
            *agent.status = MoveStatus::Idle;
            self.rest(agent, Phase::Resting);
        } else if self.has_arrived(agent, self.travellers.positions[agent.slot]) {
            self.arrive(agent);
        } else {
            self.queue(agent, Astray::Blocked);
        }
    }

    fn stand(&self, agent: &mut Agent<'_, R::Trail>) {
        let point = self.travellers.positions[agent.slot];
        *agent.target = MoveTarget { point, speed: 0.0, arrival: Arrival::Stand };
    }

    fn rest(&self, agent: &mut Agent<'_, R::Trail>, phase: Phase) {
        (agent.walker.phase, agent.walker.wake) = (phase, Tick::NEVER);
        self.stand(agent);
        self.leave_berth(agent);
    }

    pub(super) fn queue(&self, agent: &mut Agent<'_, R::Trail>, why: Astray) {
        let looks_on = !agent.far && !self.map.crossings().is_empty();
        let wake = if looks_on { self.tick.index + 1 } else { Tick::NEVER };
        (agent.walker.phase, agent.walker.wake) = (Phase::Queued, wake);
        if why == Astray::Blocked {
            *agent.status = MoveStatus::Routing;
            agent.target.speed = 0.0;
        }
        self.leave_berth(agent);
        self.request(agent, Request::Route);
    }

    /// One who waits for a route is still pushed about.
    fn mind_signals(&self, agent: &mut Agent<'_, R::Trail>) {
        let trip = self.trip(agent);
        agent.walker.crossing = self.signals_ahead(agent, &trip, trip.position).guarded();
    }

    #[inline]
    fn signals_ahead(&self, agent: &Agent<'_, R::Trail>, trip: &Trip, aim: Vec2) -> signals::Ahead {
        let speed = self.travellers.bodies[agent.slot].speed;
        signals::look((self.map, self.overlay), self.tick.time(), trip, aim, signals::NOTICE, speed)
    }

    pub(super) fn leave_berth(&self, agent: &Agent<'_, R::Trail>) {
        if agent.walker.ticket.berth().is_some() {
            self.request(agent, Request::LeaveBerth);
        }
    }

    /// In range, on the level, and not merely on the other side of a wall.
    pub(super) fn has_arrived(&self, agent: &Agent<'_, R::Trail>, position: Vec2) -> bool {
        let goal = &self.travellers.destinations[agent.slot];
        position.distance_squared(goal.point) <= goal.range * goal.range
            && self.map.same_ground(goal.point, [*agent.level, goal.level])
            && self.map.in_sight(position, goal.point, *agent.level)
    }

    pub(super) fn arrive(&self, agent: &mut Agent<'_, R::Trail>) {
        *agent.status = MoveStatus::Arrived;
        self.request(agent, Request::Arrived);
        if agent.far {
            self.rest(agent, Phase::Resting);
            return self.close_in(agent);
        }
        agent.walker.phase = Phase::Settling;
        agent.walker.wake = self.tick.index + self.tick.steps(SETTLING);
        self.leave_berth(agent);
        let destination = &self.travellers.destinations[agent.slot];
        let arrival = destination.arrival.unwrap_or_default();
        let speed = self.travellers.bodies[agent.slot].speed;
        let position = self.travellers.positions[agent.slot];
        let point = match arrival {
            Arrival::Stand => destination.point,
            Arrival::MoveOn => {
                let heading = (destination.point - position).normalize_or_zero();
                position + heading * (speed * SETTLING * HURRY)
            }
        };
        *agent.target = MoveTarget { point, speed, arrival };
    }

    /// One who arrives awake takes its last steps towards where it will stand. So must a far one, or
    /// whoever it has caught would be out of reach at once.
    fn close_in(&self, agent: &mut Agent<'_, R::Trail>) {
        let (goal, from) = (&self.travellers.destinations[agent.slot], agent.target.point);
        if goal.arrival == Some(Arrival::Stand) {
            let most = self.travellers.bodies[agent.slot].speed * SETTLING;
            let metres = (from.distance(goal.point) * CLOSED_IN).min(most);
            (agent.target.point, agent.target.speed) =
                (from.move_towards(goal.point, metres), metres / SETTLING);
        }
    }

    pub(super) fn aim(&self, agent: &mut Agent<'_, R::Trail>, trip: &mut Trip) -> Option<Aim> {
        // Where two levels overlap, a goal on the other may be a few steps away on this one.
        if trip.level != trip.goal_level
            && trip.position.distance_squared(trip.goal) < ACROSS * ACROSS
            && self.map.same_ground(trip.goal, [trip.level, trip.goal_level])
            && self.map.mesh.rim.clear(trip.position, trip.goal, trip.level)
            && self.map.in_sight(trip.position, trip.goal, trip.level)
            && !self.scene().is_blocked(trip, trip.goal)
        {
            return Some(Aim {
                point: trip.goal,
                level: trip.level,
                within: 0.0,
                lasts: 0.5,
                grazes: true,
            });
        }
        let is_open = |aim: &Aim| {
            self.overlay.obstacles.is_empty()
                || !self.scene().is_blocked(&Trip { level: aim.level, ..*trip }, aim.point)
        };
        let aim = match self.detours.of(agent.slot) {
            [] => self
                .router
                .aim(agent.trail, trip)
                .and_then(|aim| Some(aim).filter(is_open).ok_or(Astray::Lost)),
            _ => self.aim_on_detour(agent, trip),
        };
        match aim {
            Ok(aim) => {
                (*agent.level, trip.level) = (aim.level, aim.level);
                Some(aim)
            }
            Err(why) => {
                self.queue(agent, why);
                None
            }
        }
    }

    /// Metres from the trip's goal at which it ends, or a link's line begins.
    #[inline]
    pub(super) fn range(&self, trip: &Trip, slot: usize) -> f32 {
        let destination = &self.travellers.destinations[slot];
        if trip.goal == destination.point { destination.range } else { 2.0 }
    }

    /// An awake agent: a point to steer at, and when to look again.
    fn follow(&self, agent: &mut Agent<'_, R::Trail>) {
        let mut trip = self.trip(agent);
        if self.has_arrived(agent, trip.position) {
            return self.arrive(agent);
        }
        let Some(aim) = self.aim(agent, &mut trip) else { return };
        let speed = self.travellers.bodies[agent.slot].speed;
        let ahead = self.signals_ahead(agent, &trip, aim.point);
        agent.walker.crossing = ahead.guarded();
        if let Some((crossing, _)) = ahead.closed {
            let seat = self.wait(agent, &trip, crossing);
            let moving = seat.distance_squared(trip.position) > 0.04;
            let speed = if moving { speed } else { 0.0 };
            *agent.target = MoveTarget { point: seat, speed, arrival: Arrival::Stand };
            let seconds = ahead.second.map_or(GLANCE, |metres| GLANCE.min(metres / SHOVED));
            let glance = self.shifts.at_most(trip.id, self.tick.index, self.tick.steps(seconds));
            let placed =
                agent.walker.ticket.berth().is_some() || *agent.status == MoveStatus::AtSignal;
            agent.walker.wake = self.tick.index + if placed { glance } else { 1 };
            *agent.status = MoveStatus::AtSignal;
            return;
        }
        self.leave_berth(agent);
        *agent.status = MoveStatus::UnderWay;

        let destination = &self.travellers.destinations[agent.slot];
        let last = aim.point == trip.goal;
        let arrival = destination.arrival.filter(|_| last).unwrap_or(Arrival::MoveOn);
        *agent.target = MoveTarget { point: aim.point, speed, arrival };

        let to_goal = trip.position.distance(trip.goal) - self.range(&trip, agent.slot);
        // Waking a little inside each mark saves waking again just short of it.
        let mut metres =
            trip.position.distance(aim.point) - if last { 0.0 } else { aim.within * 0.6 };
        if to_goal > 0.0 || last {
            metres = metres.min(to_goal + destination.range * 0.2);
        }
        if !self.map.crossings().is_empty() {
            metres = metres.min(signals::NOTICE * if ahead.nearest.is_some() { 0.3 } else { 0.8 });
            metres = ahead.second.map_or(metres, |second| metres.min(0.7 * second));
        }
        // The top bits of the id spread the wakings of a crowd that set off together.
        let lasts = aim.lasts * (1.0 - (trip.id.0.wrapping_mul(0x9e37_79b9) >> 28) as f32 / 48.0);
        let seconds = (metres / (speed * HURRY)).min(lasts);
        let (now, ticks) = (self.tick.index, ((seconds / self.tick.dt) as u32).max(1));
        agent.walker.wake = now + self.shifts.at_most(trip.id, now, ticks);
    }

    /// Where to wait for `crossing`: in a slot, or on the spot until it has one.
    pub(super) fn wait(&self, agent: &Agent<'_, R::Trail>, trip: &Trip, crossing: u32) -> Vec2 {
        let Some(berth) = agent.walker.ticket.berth().filter(|it| it.crossing() == crossing) else {
            self.request(agent, Request::Berth { crossing });
            return trip.position;
        };
        // Going round by the stop line's apron brings any slot into sight.
        let at = &self.map.crossings()[crossing as usize];
        let apron =
            [at.from - at.forward * 1.8, at.to + at.forward * 1.8][at.end_at(trip.position)];
        let visible = |point: &Vec2| self.map.in_sight(trip.position, *point, trip.level);
        berth.point(self.map).into_iter().chain([apron]).find(visible).unwrap_or(trip.position)
    }
}
