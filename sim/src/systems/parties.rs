//! Keeping parties together, once navigation has told their leaders where to go. A follower has no
//! route of its own unless it has lost sight of its leader.

use super::navigate::NavigateData;
use crate::components::{Slice, SliceMut};
use crate::wakes::AT_ONCE;
use throng_layers::party::{Formation, Member};
use throng_layers::{Arrival, MoveStatus, MoveTarget, Scene, Tick, Vec2};

/// Seconds between the times that an awake party closes ranks, if it walks and if it stands.
const EVERY: [f32; 2] = [0.25, 1.0];
/// Metres from its leader at which a follower's own route ends.
const FOUND: f32 = 0.8;
/// Metres per second below which a leader whom the game moves stands.
const STANDING: f32 = 0.2;

impl NavigateData<'_> {
    pub(super) fn keep_together(&mut self) {
        if self.parties.is_empty() {
            return;
        }
        let (mut leaders, tick) = (std::mem::take(&mut self.lists.leaders), *self.sets.tick);
        let visited = self.visits.near.iter().chain(&self.visits.far).chain(&self.lists.routed);
        leaders
            .extend(visited.filter_map(|&slot| Some(self.parties.of(slot as usize)?.members[0])));
        let (ids, residences, status) =
            (self.sets.ids.slice(), self.sets.residences.slice(), self.status.slice());
        let [walking, standing] = EVERY.map(|seconds| tick.steps(seconds).next_power_of_two() - 1);
        let is_due = |&slot: &u32| {
            // Ids go up in steps of a party's size, so their top bits are mixed in.
            let (slot, time) = (
                slot as usize,
                (ids[slot as usize].0.wrapping_mul(0x9e37_79b9) >> 16) + tick.index,
            );
            time & walking == 0
                && residences[slot].row().is_some()
                && (time & standing == 0
                    || status[slot] == MoveStatus::UnderWay
                    || self.charges.is_moved(slot))
        };
        leaders.extend(self.parties.iter().map(|party| party.members[0]).filter(is_due));
        leaders.sort_unstable();
        leaders.dedup();
        leaders.drain(..).for_each(|leader| self.close_ranks(leader as usize));
        self.lists.leaders = leaders;
    }

    fn member(&self, slot: usize, rank: usize) -> Member {
        let (body, level) = (self.sets.bodies.slice()[slot], self.sets.levels.slice()[slot]);
        Member {
            rank,
            position: self.sets.whereabouts().position(slot),
            level,
            radius: body.radius,
            speed: body.speed,
        }
    }

    /// The way that a leader walks, and the metres per second that it makes and tries for.
    fn course(&self, slot: usize, from: Vec2) -> (Vec2, f32, f32) {
        let (target, row) =
            (self.sets.targets.slice()[slot], self.sets.residences.slice()[slot].row());
        let ahead = (target.point - from).normalize_or_zero();
        if let Some((velocity, _)) =
            self.charges.drive(slot).and_then(|drive| drive.motion(&self.sets.tick))
        {
            let (heading, speed) = velocity.normalize_and_length();
            return if speed < STANDING { (Vec2::ZERO, 0.0, 0.0) } else { (heading, speed, speed) };
        }
        let Some(row) = row else { return (ahead, target.speed, target.speed) };
        let ground = Some(self.sets.awake.paces[row]).filter(|&pace| pace > 0.0).unwrap_or(1.0);
        let velocity = self.sets.awake.velocities[row] / ground;
        let walks = match self.status.slice()[slot] {
            MoveStatus::UnderWay => true,
            MoveStatus::Routing | MoveStatus::Arrived => {
                target.arrival == Arrival::MoveOn && target.speed > 0.0
            }
            _ => false,
        };
        let heading = if walks {
            (ahead + 0.5 * velocity.clamp_length_max(1.0)).normalize_or_zero()
        } else {
            Vec2::ZERO
        };
        (heading, velocity.dot(heading).max(0.0), target.speed)
    }

    fn station(&self, leader: usize, rank: usize) -> Option<Vec2> {
        let (tick, map, ids, levels) =
            (&*self.sets.tick, &**self.map, self.sets.ids.slice(), self.sets.levels.slice());
        let (whereabouts, parties, obstacles) =
            (self.sets.whereabouts(), &*self.parties, &self.overlay.obstacles);
        self.deciding.as_ref()?.minds.station(
            &Scene { tick, map, ids, whereabouts, levels, parties, obstacles },
            leader,
            rank,
        )
    }

    fn close_ranks(&mut self, leader: usize) {
        if self.rides.rider(leader).is_some() {
            return;
        }
        let (head, target) = (self.member(leader, 0), self.sets.targets.slice()[leader]);
        let ((heading, pace, wanted), mut patience) =
            (self.course(leader, head.position), (1.0_f32, head.position));
        let (is_awake, mut has_looked, mut is_in_the_open) =
            (self.sets.residences.slice()[leader].row().is_some(), false, false);
        for rank in 1..self.parties.people(leader) as usize {
            let slot = self.parties.followers(leader)[rank - 1] as usize;
            if self.charges.drive(slot).is_some() {
                continue;
            }
            let mut formation = Formation {
                map: &self.map,
                obstacles: &self.overlay.obstacles,
                leader: head,
                heading,
                pace,
                wanted,
                is_in_the_open,
            };
            if !std::mem::replace(&mut has_looked, true) && is_awake {
                formation.look_around();
                is_in_the_open = formation.is_in_the_open;
            }
            let (member, station) = (self.member(slot, rank), self.station(leader, rank));
            let waits = |is_in_sight| {
                let share = formation.patience(&member, is_in_sight);
                if share < patience.0 && !formation.is_on_the_road() {
                    (share, member.position)
                } else {
                    patience
                }
            };
            if self.rides.rider(slot).is_some() {
                patience = waits(false);
            } else if let Some(row) = self.sets.residences.slice()[slot].row() {
                let level = formation.level(&member);
                let own = formation.target(&Member { level, ..member }, station);
                let is_cut_off = own.is_none() && self.status.slice()[slot] == MoveStatus::NoRoute;
                patience = if is_cut_off { patience } else { waits(own.is_some()) };
                let Some(own) = own else {
                    self.seek(slot, &member, &head);
                    continue;
                };
                if !self.map.crossings().is_empty() {
                    self.sets.awake.crossings[row] = formation.crossing(member.position);
                }
                // Only its leader claims the way where two cannot pass.
                self.sets.awake.stalls[row] = 0;
                self.sets.set_level(slot, level);
                self.sets.set_target(slot, own);
                self.stop_seeking(slot);
            } else {
                let end = if target.speed > 0.0 { target.point } else { head.position };
                let [from, to] = formation.leg(&member, station, end);
                let seconds = head.position.distance(end) / target.speed;
                self.stop_seeking(slot);
                self.sets.leave(slot);
                self.sets.set_level(slot, head.level);
                self.sets.enter_on_leg(
                    slot,
                    from,
                    to,
                    if seconds > 0.1 { from.distance(to) / seconds } else { member.speed },
                );
                self.sets.wakes.walks.set(slot, Tick::NEVER);
            }
        }
        if is_awake && self.status.slice()[leader] == MoveStatus::UnderWay {
            let (share, straggler) = patience;
            let point = if share < 0.0 { straggler } else { target.point };
            self.sets.set_target(
                leader,
                MoveTarget { point, speed: head.speed * share.abs(), ..target },
            );
            if share < 0.0 {
                // Navigation gives it back its own aim on the next tick.
                self.navigating.navigator.rouse(&self.sets.tick, leader);
                self.sets.wakes.walks.wake(leader, AT_ONCE);
            }
        }
    }

    /// Sends a follower after its leader, unless it is on its way to about there.
    fn seek(&mut self, slot: usize, member: &Member, leader: &Member) {
        let (order, status) =
            (&mut self.destinations.slice_mut()[slot], &mut self.status.slice_mut()[slot]);
        let has_moved = order.point.distance(leader.position)
            > (member.position.distance(leader.position) / 2.0).max(2.0);
        if order.arrival.is_none() || *status == MoveStatus::Arrived || has_moved {
            order.go(leader.position, leader.level, FOUND, Arrival::MoveOn);
            *status = MoveStatus::Routing;
            self.sets.wakes.walks.wake(slot, AT_ONCE);
        }
    }

    fn stop_seeking(&mut self, slot: usize) {
        let order = &mut self.destinations.slice_mut()[slot];
        if order.arrival.is_some() {
            order.stop();
            self.navigating.navigator.reset(&self.sets.tick, slot);
            self.sets.wakes.walks.set(slot, Tick::NEVER);
        }
        self.rides.forget(slot);
        self.status.slice_mut()[slot] = MoveStatus::Idle;
    }
}
