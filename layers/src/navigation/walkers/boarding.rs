//! The part of a walk that has to do with a link: making for it, waiting, and going on after it.

use super::step::{Agent, Step};
use crate::map::Map;
use crate::navigation::rides::{Passage, Stage, place_in_line};
use crate::navigation::router::{Astray, Router, Trip};
use crate::navigation::walker::Request;
use crate::{Arrival, MoveStatus, MoveTarget, Tick};

/// Seconds between the times that someone in line moves up.
const SHUFFLE: f32 = 0.4;
/// Metres behind the end of a line from which someone is in it.
const JOINING: f32 = 1.5;

/// `trip`, or the part of it that leads to the link which the agent is bound for.
#[inline]
pub(super) fn to_link(map: &Map, stage: Stage, trip: Trip) -> Trip {
    let (Stage::Bound(passage) | Stage::Waiting(passage, _)) = stage else { return trip };
    let (goal, goal_level) = passage.ends(map)[0];
    Trip { goal, goal_level, ..trip }
}

impl<R: Router> Step<'_, R> {
    /// Returns whether a link has decided what a walking agent does now.
    pub(super) fn heeds_link(&self, agent: &mut Agent<'_, R::Trail>) -> bool {
        match self.rides.stage(agent.slot) {
            Stage::Landed => self.queue(agent, Astray::Blocked),
            Stage::Bound(passage) => {
                let ahead = self.rides.waiting_for(passage);
                if !self.sees_link(agent, passage, place_in_line(ahead) + JOINING) {
                    return false;
                }
                self.request(agent, Request::JoinLink);
                self.stand_in_line(agent, passage, ahead);
            }
            Stage::Waiting(passage, ahead) if self.sees_link(agent, passage, f32::INFINITY) => {
                self.stand_in_line(agent, passage, ahead)
            }
            _ => return false,
        }
        true
    }

    /// Returns whether it is on a link, where nothing can be done for it.
    #[inline]
    pub(super) fn is_riding(&self, agent: &mut Agent<'_, R::Trail>) -> bool {
        let is_riding = matches!(self.rides.stage(agent.slot), Stage::Riding(_));
        if is_riding {
            (agent.walker.wake, *agent.status) = (Tick::NEVER, MoveStatus::OnLink);
        }
        is_riding
    }

    fn sees_link(&self, agent: &Agent<'_, R::Trail>, passage: Passage, metres: f32) -> bool {
        let ((end, level), position) =
            (passage.ends(self.map)[0], self.travellers.positions[agent.slot]);
        position.distance(end) <= metres
            && self.map.same_ground(end, [*agent.level, level])
            && self.map.in_sight(position, end, *agent.level)
    }

    fn stand_in_line(&self, agent: &mut Agent<'_, R::Trail>, passage: Passage, ahead: u32) {
        let (end, from) = (passage.ends(self.map)[0].0, self.travellers.positions[agent.slot]);
        let gap = from.distance(end) - place_in_line(ahead);
        let (point, speed) = if gap > 0.3 {
            (from.move_towards(end, gap), self.travellers.bodies[agent.slot].speed)
        } else {
            (from, 0.0)
        };
        *agent.target = MoveTarget { point, speed, arrival: Arrival::Stand };
        (*agent.status, agent.walker.wake) =
            (MoveStatus::AtLink, self.tick.index + self.tick.steps(SHUFFLE));
        self.leave_berth(agent);
    }
}
