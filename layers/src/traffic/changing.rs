//! Changing lane for a turn. A vehicle is in both lanes until it is across. One that finds no gap
//! takes another turn, and blocks nobody.

use super::driving::STANDING_GAP;
use super::vehicle::{CHANGE, NONE};
use super::{Now, Traffic};

/// Seconds of travel that must be free before a vehicle and behind it.
const HEADWAY: f32 = 0.8;
/// Metres per second squared that it may make another brake by, or brake by itself.
const BRAKING: f32 = 2.5;

impl Traffic {
    #[inline]
    pub(super) fn change_lane(&mut self, now: Now<'_>, index: usize) {
        let vehicle = &self.vehicles[index];
        if vehicle.is_changing() {
            if vehicle.front - vehicle.kind.length() >= vehicle.changed_at + CHANGE {
                self.move_over(index);
                self.aim_for_turn(now, index);
                self.counts.lane_changes += 1;
            }
        } else if let Some(turn) = now
            .network
            .turns
            .get(vehicle.turn as usize)
            .filter(|turn| turn.from != vehicle.lanes[0])
        {
            self.try_lane(
                now,
                index,
                if turn.from > vehicle.lanes[0] {
                    vehicle.lanes[0] + 1
                } else {
                    vehicle.lanes[0] - 1
                },
            );
        }
    }

    fn try_lane(&mut self, now: Now<'_>, index: usize, lane: u32) {
        let (vehicle, line) = (&self.vehicles[index], now.network.lanes[lane as usize].line);
        let (own, length) = (vehicle.lanes[0], vehicle.kind.length());
        // It must get across even if all those ahead in either lane stop.
        let needed = vehicle.front + CHANGE + length + STANDING_GAP;
        let ahead_in = |lane: u32| {
            let members =
                self.queues[lane as usize].members.iter().map(|&it| &self.vehicles[it as usize]);
            members.take_while(move |it| it.front_in(lane, now.tick) > vehicle.front)
        };
        let stopped: f32 =
            ahead_in(own).chain(ahead_in(lane)).map(|it| it.kind.length() + STANDING_GAP).sum();
        let (at, members) = (ahead_in(lane).count(), &self.queues[lane as usize].members);
        let is_clear = |gap: f32, behind: f32, ahead: f32| {
            gap > STANDING_GAP
                + behind * HEADWAY
                + (behind * behind - ahead * ahead).max(0.0) / (2.0 * BRAKING)
        };
        let leader = ahead_in(lane).last().is_none_or(|it| {
            is_clear(it.rear_in(lane, now.tick) - vehicle.front, vehicle.speed, it.speed)
        });
        let follower = members.get(at).map(|&it| &self.vehicles[it as usize]).is_none_or(|it| {
            is_clear(vehicle.front - length - it.front_in(lane, now.tick), it.speed, vehicle.speed)
                && !(it.holds_turn() && it.lanes[0] == lane)
        });
        if leader
            && follower
            && needed + stopped < line.length
            && self.fullness(lane) + length + STANDING_GAP < line.length
        {
            let vehicle = &mut self.vehicles[index];
            (vehicle.lanes[1], vehicle.changed_at, vehicle.asked) = (lane, vehicle.front, NONE);
            self.join(lane, at, index);
        }
    }
}
