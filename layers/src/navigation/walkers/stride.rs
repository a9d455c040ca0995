//! A far agent's next leg. It is not visited again until that ends.

use super::step::{Agent, Step};
use crate::avoidance::ForceParameters;
use crate::navigation::congestion::{Congestion, Leg};
use crate::navigation::router::{Aim, Router, Trip};
use crate::navigation::signals::{self, Red};
use crate::navigation::walker::{Request, Ticket};
use crate::{Arrival, MoveStatus, MoveTarget};
use glam::Vec2;

/// Metres. The crowd ahead has changed by the end of a longer leg.
const LONGEST_LEG: f32 = 40.0;
/// Metres within which setting off is a noticeable part of a walk.
const SHORT_WALK: f32 = 20.0;
/// Metres before a closed crossing at which a leg ends.
const STOP_SHORT: f32 = 1.0;
/// Metres from a door beyond which a turn at it has been taken, or is no use.
const PAST_A_DOOR: f32 = 2.0;
/// Metres by which a step that would end in a wall is lengthened, until it does not.
const NUDGE: f32 = 0.2;
/// A corner is passed in a few. A damaged snapshot can put the aim itself far off the map.
const MOST_NUDGES: usize = 500;

impl<R: Router> Step<'_, R> {
    /// What it would lose awake in getting up to speed for a new order. That decides whether someone
    /// who runs from a blow is hit. On a longer walk it is part of the far pace.
    pub(super) fn ticks_to_set_off(&self, agent: &Agent<'_, R::Trail>) -> u32 {
        let (from, goal) =
            (self.travellers.positions[agent.slot], &self.travellers.destinations[agent.slot]);
        let is_short = (goal.range..SHORT_WALK).contains(&from.distance(goal.point));
        // The first tick is loading, and takes everyone's first search.
        if goal.arrival.is_none() || !is_short || self.tick.index == 0 {
            return 0;
        }
        let heading = |to: Vec2| (to - from).normalize_or_zero();
        let kept = heading(agent.target.point).dot(heading(goal.point)) * agent.target.speed;
        let lacking = (1.0 - kept / self.free_speed(agent).max(1e-3)).clamp(0.0, 2.0);
        (lacking * ForceParameters::default().relaxation / self.tick.dt).round() as u32
    }

    /// Where the next leg leads, unless the agent has arrived or needs a route.
    pub(super) fn far_aim(&self, agent: &mut Agent<'_, R::Trail>) -> Option<Aim> {
        let mut trip = self.trip(agent);
        if self.has_arrived(agent, trip.position) {
            self.arrive(agent);
            return None;
        }
        self.aim(agent, &mut trip)
    }

    /// Asks for what [`Self::stride`] will read, in stages from 0 to 2.
    #[inline(always)]
    pub(super) fn prefetch_leg(&self, slot: usize, aim: &Aim, stage: u8) {
        let from = self.travellers.positions[slot];
        self.map.crossings.prefetch(aim.point, stage);
        self.map.crossings.prefetch(from, stage);
        if let Some(congestion) = self.congestion.filter(|_| stage == 0) {
            congestion.prefetch([from, from.move_towards(aim.point, LONGEST_LEG)], aim.level);
        }
    }

    pub(super) fn stride(&self, agent: &mut Agent<'_, R::Trail>, aim: Aim) {
        let trip = self.trip(agent);
        let (range, metres) = (self.range(&trip, agent.slot), trip.position.distance(aim.point));
        let short = if aim.point == trip.goal && metres > range { 0.9 * range } else { 0.0 };
        let free = Leg::at((metres - short).min(LONGEST_LEG), self.free_speed(agent));
        let free = if self.map.changes_pace() {
            self.over_the_ground(&trip, aim.point, free)
        } else {
            free
        };
        let Some(mut leg) = self
            .congestion
            .map_or(Some(free), |it| self.held_up(it, agent, &trip, aim.point, free))
        else {
            return;
        };

        leg = self.in_shift(agent, leg);
        let was_waiting =
            std::mem::replace(agent.status, MoveStatus::UnderWay) == MoveStatus::AtSignal;
        let ahead = trip.position.move_towards(aim.point, leg.metres + STOP_SHORT);
        let red = (leg.metres > 0.0).then(|| {
            signals::first_red(
                (self.map, self.overlay),
                self.tick.time(),
                &trip,
                ahead,
                leg.speed(),
            )
        });
        match red.flatten() {
            Some(red) if was_waiting || red.metres < 1.3 * STOP_SHORT => {
                return self.wait_for_green(agent, &trip, red, was_waiting);
            }
            Some(red) => leg = self.in_shift(agent, leg.cut_to(red.metres - STOP_SHORT)),
            None => {}
        }
        self.leave_berth(agent);
        let (towards, leg) =
            if aim.grazes { self.off_the_wall(trip.position, aim, leg) } else { (aim.point, leg) };
        self.lay(agent, trip.position, towards, leg);
    }

    /// A turn at a door is kept to the tick.
    fn in_shift(&self, agent: &Agent<'_, R::Trail>, leg: Leg) -> Leg {
        let (who, ticks) =
            ((self.travellers.ids[agent.slot], agent.slot), self.tick.steps(leg.seconds));
        match self.shifts.nearest(who, self.tick.index, ticks) {
            fitted if fitted == ticks || agent.walker.ticket.door().is_some() => leg,
            fitted => Leg { seconds: fitted as f32 * self.tick.dt, ..leg },
        }
    }

    /// What slopes and terrain make of a leg. It ends where the pace changes.
    fn over_the_ground(&self, trip: &Trip, aim: Vec2, leg: Leg) -> Leg {
        const STEP: f32 = 1.0;
        let heading = (aim - trip.position).normalize_or_zero();
        let pace = |step: u32| {
            self.map.pace(trip.position + heading * (step as f32 * STEP), trip.level, heading)
        };
        let (first, mut seconds) = (pace(0), 0.0);
        let alike = (0..(leg.metres / STEP).ceil().max(1.0) as u32)
            .map(pace)
            .take_while(|it| (it - first).abs() < 0.3);
        let steps =
            alike.map(|pace| seconds += STEP / (pace * leg.speed()).max(1e-3)).count() as f32;
        Leg { metres: steps * STEP, seconds }.cut_to(leg.metres)
    }

    fn free_speed(&self, agent: &Agent<'_, R::Trail>) -> f32 {
        self.travellers.bodies[agent.slot].speed * self.far_pace
    }

    /// What the crowd and the doors leave of a `free` leg towards `aim`. `None` if the agent has come
    /// to the queue at a door, and has asked for its turn.
    fn held_up(
        &self,
        congestion: &Congestion,
        agent: &mut Agent<'_, R::Trail>,
        trip: &Trip,
        aim: Vec2,
        mut free: Leg,
    ) -> Option<Leg> {
        let (queues, body, from) =
            (&congestion.queues, self.travellers.bodies[agent.slot], trip.position);
        let held = agent.walker.ticket.door();
        match queues.doors.first_between(from, from.move_towards(aim, free.metres), trip.level) {
            Some((door, metres)) if held == Some(door) => {
                return Some(queues.shuffle(door, metres, agent.door_wait, body, free));
            }
            Some((door, metres)) => match queues.approach(door, metres, self.tick, body) {
                Some(metres) => free = free.cut_to(metres),
                None => {
                    self.request(agent, Request::Door { door });
                    return None;
                }
            },
            None => {}
        }
        let is_behind = |door: u32| {
            queues.doors.all.get(door as usize).is_none_or(|it| it.distance(from) > PAST_A_DOOR)
        };
        if held.is_some_and(is_behind) {
            agent.walker.ticket = Ticket::NONE;
        }
        Some(congestion.density.slow(from, aim, trip.level, body, free))
    }

    /// Walks to a waiting slot, and stands there until it is time to go.
    fn wait_for_green(
        &self,
        agent: &mut Agent<'_, R::Trail>,
        trip: &Trip,
        red: Red,
        was_waiting: bool,
    ) {
        *agent.status = MoveStatus::AtSignal;
        let seat = self.wait(agent, trip, red.crossing);
        let leg = match trip.position.distance(seat) {
            metres if metres > NUDGE => Leg::at(metres, self.free_speed(agent)),
            // It has a slot on the next tick, if one is free.
            _ => Leg { metres: 0.0, seconds: if was_waiting { red.seconds } else { 0.0 } },
        };
        self.lay(agent, trip.position, seat, leg);
    }

    /// A way between two street mouths can run along the wall itself, so it begins with a step inside.
    fn off_the_wall(&self, from: Vec2, mut aim: Aim, mut leg: Leg) -> (Vec2, Leg) {
        let mesh = &self.map.mesh;
        let is_long = leg.metres > NUDGE && from.distance(aim.point) > 2.0;
        let cell = is_long.then(|| mesh.cell_at(from, aim.level, 2.0 * NUDGE)).flatten();
        let inside = cell.map(|cell| mesh.cells[cell as usize].inside(from));
        if let Some(point) = inside.filter(|point| point.distance(from) > NUDGE / 2.0) {
            (aim.point, leg) = (point, Leg::at(from.distance(point), leg.speed()));
        }
        (aim.point, self.clear_of_walls(from, &aim, leg))
    }

    /// An awake agent slides along a corner that its way clips. A far one walks up to it, and is past
    /// it on the next tick.
    fn clear_of_walls(&self, from: Vec2, aim: &Aim, mut leg: Leg) -> Leg {
        let after = |metres: f32| from.move_towards(aim.point, metres);
        while !self.map.in_sight(from, after(leg.metres), aim.level) {
            if leg.metres <= NUDGE {
                let mut steps = (1..=MOST_NUDGES).map(|step| step as f32 * NUDGE);
                let metres = steps
                    .find(|&it| after(it) == aim.point || self.map.contains(after(it), aim.level));
                return Leg { metres: metres.unwrap_or(NUDGE), seconds: 0.0 };
            }
            leg = leg.cut_to(leg.metres / 2.0);
        }
        leg
    }

    /// The leg lasts whole ticks. Its speed errs high, so that it ends exactly where it should.
    fn lay(&self, agent: &mut Agent<'_, R::Trail>, from: Vec2, towards: Vec2, leg: Leg) {
        let (point, ticks) = (from.move_towards(towards, leg.metres), self.tick.steps(leg.seconds));
        let speed = 1.0001 * from.distance(point) / (ticks as f32 * self.tick.dt);
        *agent.target = MoveTarget { point, speed, arrival: Arrival::MoveOn };
        agent.walker.wake = self.tick.index.saturating_add(ticks);
    }
}
