//! The coarse step of a far agent, who has no steering or avoidance.

use super::step::{Agent, Step, trip};
use crate::navigation::router::{Aim, Router};
use crate::navigation::signals;
use crate::{Arrival, MoveStatus, MoveTarget};
use glam::Vec2;

/// Aims that one coarse step may pass.
const MOST_LEGS: usize = 32;
/// Metres by which a coarse step that would end in a wall is lengthened, until it does not.
const NUDGE: f32 = 0.2;
/// A corner is passed in a few. A damaged snapshot can put the aim itself far off the map.
const MOST_NUDGES: usize = 500;

impl<R: Router> Step<'_, R> {
    /// Whether `point`, on the way to `aim`, is in a corner that the way clips.
    fn is_in_wall(&self, point: Vec2, aim: &Aim) -> bool {
        aim.grazes && !self.map.contains(point, aim.level)
    }

    /// Finds the point that it has reached since it last moved.
    pub(super) fn stride(&self, agent: &mut Agent<'_, R::Trail>) {
        let mut trip = trip(&self.travellers, agent.slot, *agent.level);
        let speed = self.travellers.bodies[agent.slot].speed * self.far_pace;
        let seconds = (self.tick.index + 1 - agent.walker.moved_to) as f32 * self.tick.dt;
        let mut metres = speed * seconds;
        agent.alarm.guarded = false;
        let was_waiting =
            std::mem::replace(agent.status, MoveStatus::UnderWay) == MoveStatus::AtSignal;
        for _ in 0..MOST_LEGS {
            let Some(aim) = self.aim(agent, &mut trip) else { break };
            let leg = trip.position.distance(aim.point);
            let reach = metres.min(leg) + 1.0;
            let ahead = signals::look(self.map, self.tick.time(), &trip, aim.point, reach, speed);
            if let Some((crossing, to_line)) = ahead.closed {
                *agent.status = MoveStatus::AtSignal;
                let stop = match was_waiting {
                    true => trip.position.move_towards(self.wait(agent, &trip, crossing), metres),
                    false => {
                        trip.position.move_towards(aim.point, (to_line - 1.0).clamp(0.0, metres))
                    }
                };
                if !self.is_in_wall(stop, &aim) {
                    trip.position = stop;
                }
                break;
            }
            trip.position = trip.position.move_towards(aim.point, metres);
            for _ in 0..MOST_NUDGES {
                if trip.position == aim.point || !self.is_in_wall(trip.position, &aim) {
                    break;
                }
                trip.position = trip.position.move_towards(aim.point, NUDGE);
            }
            metres -= leg;
            if self.has_arrived(agent, trip.position) {
                self.arrive(agent);
                break;
            } else if metres <= 0.0 {
                break;
            }
        }
        if *agent.status == MoveStatus::UnderWay {
            self.leave_berth(agent);
        }
        let moved = trip.position.distance(self.travellers.positions[agent.slot]);
        let speed = moved / seconds.max(self.tick.dt);
        *agent.target = MoveTarget { point: trip.position, speed, arrival: Arrival::MoveOn };
    }
}
