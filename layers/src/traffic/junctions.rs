//! Who may take a turn. A vehicle reserves its whole way through a junction, and room beyond it. Where
//! two ways meet, the one that was reserved first goes first, so no ring of vehicles can wait for itself.

use super::driving::STANDING_GAP;
use super::vehicle::NONE;
use super::{Now, Traffic};
use crate::map::{Conflict, Network, Turn};

/// Metres per second squared: the braking from whose distance a vehicle asks for its turn, and that
/// which it will use for a light.
const ASKING: f32 = 1.3;
const STOPPING: f32 = 3.0;
/// Metres from the line within which even a standing vehicle asks, and seconds of travel added to that.
const AT_THE_LINE: f32 = 6.0;
const FORESIGHT: f32 = 1.5;
/// Seconds from the line within which a vehicle with the right of way holds others back.
const ACCEPTED_GAP: f32 = 4.0;
/// Seconds of waiting that one step of rank is worth. So the right of way starves nobody.
const RANK: f32 = 4.0;
/// The same for following another vehicle through, which loses no time.
const PLATOON: f32 = 12.0;
/// Seconds of waiting at a light after which a vehicle has waited long, and those before the next green
/// from which it then holds others back. A large junction takes that long to empty.
const MISSED: f32 = 30.0;
const EARLY: f32 = 12.0;
/// Metres per second at which a vehicle is on its way out, so that another may come in behind it.
const LEAVING: f32 = 1.0;
/// Seconds for which a bid stands. A far vehicle renews its own less often.
const BID_LASTS: f32 = 0.4;
/// Seconds without room beyond after which a vehicle takes another turn, and those of any wait.
const PATIENCE: f32 = 20.0;
const GIVING_UP: f32 = 30.0;
/// Metres of room in a lane below which it is kept for whoever has waited longest.
const SCARCE: f32 = 16.0;

/// A vehicle's wish to take a turn.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bid {
    /// The tick from which it is void.
    pub(super) until: u32,
    /// Lower goes first.
    pub(super) order: u32,
    /// It waits for room, and holds back only those who want the same.
    pub(super) lacks_room: bool,
}

/// By turn.
#[derive(Debug)]
pub(super) struct Junctions {
    pub(super) holders: Vec<u16>,
    pub(super) bids: Vec<Bid>,
}

impl Junctions {
    pub(super) fn new(network: &Network) -> Self {
        Self {
            holders: vec![0; network.turns.len()],
            bids: vec![Bid::default(); network.turns.len()],
        }
    }
}

impl Traffic {
    /// Asks for the vehicle's turn, or gives it up for a light. Returns the metres to the next line
    /// that it may not pass.
    #[inline]
    pub(super) fn approach_junction(&mut self, now: Now<'_>, index: usize) -> f32 {
        let (vehicle, network) = (&self.vehicles[index], now.network);
        if vehicle.turn == NONE {
            return f32::MAX;
        }
        let (stretch, speed) = (network.stretch_of(vehicle.lanes[0]), vehicle.speed);
        let metres = stretch.length - vehicle.front;
        let is_green_in = |seconds: f32| {
            let time = now.tick.time() + f64::from(seconds);
            stretch
                .light
                .is_none_or(|it| network.lights[it as usize].green_for(now.crossings, time) > 0.0)
        };
        if vehicle.holds_turn() {
            if metres > 0.0 && speed * speed < 2.0 * STOPPING * metres && !is_green_in(0.0) {
                self.give_up_turn(index);
                return metres;
            }
            let next = network.stretch_of(vehicle.lanes[1]);
            let beyond = if next.turns.is_empty() {
                f32::MAX
            } else {
                vehicle.shift + next.length - vehicle.front
            };
            let conflicts =
                network.conflicts_of(vehicle.turn).iter().filter(|it| metres + it.from > -1.0);
            let is_taken = |conflict: &&Conflict| {
                self.in_the_way(now, conflict, (vehicle.reserved, index)).is_some()
            };
            return conflicts
                .filter(is_taken)
                .fold(beyond, |least, it| least.min(metres + it.from));
        }
        let asks_from = AT_THE_LINE + speed * (FORESIGHT + speed * (0.5 / ASKING));
        let is_next = || {
            self.vehicles.get(vehicle.leaders[0] as usize).is_none_or(|leader| leader.holds_turn())
        };
        if metres > asks_from.max(speed * ACCEPTED_GAP) || vehicle.is_changing() || !is_next() {
            return metres;
        }
        let is_green = is_green_in(0.0);
        let has_missed = (now.tick.index - vehicle.waits_since()) as f32 * now.tick.dt > MISSED;
        let is_soon = is_green || has_missed && is_green_in(EARLY);
        let is_ready = is_green && metres <= asks_from;
        if (is_soon || has_missed) && self.ask(now, index, is_soon, is_ready) {
            f32::MAX
        } else {
            metres
        }
    }

    /// Bids for the turn, or only for the room beyond unless its green `is_soon`. Takes the turn if the
    /// vehicle `is_ready` and nothing is in its way.
    fn ask(&mut self, now: Now<'_>, index: usize, is_soon: bool, is_ready: bool) -> bool {
        let (tick, network) = (now.tick, now.network);
        if network.turns[self.vehicles[index].turn as usize].from != self.vehicles[index].lanes[0]
            && is_ready
        {
            self.take_other_turn(now, index, false);
        }
        let vehicle = &mut self.vehicles[index];
        vehicle.asked = vehicle.waits_since();
        let (at, asked) = (vehicle.turn, vehicle.asked);
        let turn = &network.turns[at as usize];
        let lacks_room = !self.has_room(network, turn, index);
        let has_light = network.stretch_of(turn.from).light.is_some();
        let rank = if has_light { turn.rank % 2 } else { turn.rank };
        let lead = if self.junctions.holders[at as usize] > 0 { 0 } else { tick.steps(PLATOON) };
        let order = asked + lead + u32::from(20 - rank) * tick.steps(RANK);
        self.junctions.bids[at as usize] = Bid {
            until: tick.index + tick.steps(BID_LASTS),
            order,
            lacks_room: lacks_room || !is_soon,
        };
        if (tick.index - asked).wrapping_sub(tick.steps(GIVING_UP)) < self.period(tick, index) {
            self.take_easiest_turn(now, index);
            return false;
        }
        if lacks_room && (tick.index - asked + 1).is_multiple_of(tick.steps(PATIENCE))
            || lacks_room && !self.is_near[index] && tick.index - asked > tick.steps(PATIENCE)
        {
            self.take_other_turn(now, index, true);
        }
        let metres = network.stretch_of(turn.from).length - self.vehicles[index].front;
        let gives_way = |conflict: &Conflict| {
            let (bid, other) = (
                self.junctions.bids[conflict.turn as usize],
                &network.turns[conflict.turn as usize],
            );
            let is_before = bid.until > tick.index && (bid.order, conflict.turn) < (order, at);
            let is_scarce = || {
                other.to == turn.to
                    && self.fullness(turn.to) + SCARCE > network.stretch_of(turn.to).length
            };
            (is_before && (!bid.lacks_room || is_scarce()))
                || self.in_the_way(now, conflict, (NONE, 0)).is_some_and(|(left, speed)| {
                    speed < LEAVING || left > metres + conflict.from * 1.5
                })
        };
        if !is_ready || lacks_room || network.conflicts_of(at).iter().any(gives_way) {
            return false;
        }
        let vehicle = &mut self.vehicles[index];
        (vehicle.lanes[1], vehicle.shift) =
            (turn.to, network.lanes[turn.from as usize].line.length + turn.line.length);
        vehicle.reserved = tick.index;
        self.junctions.holders[at as usize] += 1;
        self.junctions.bids[at as usize].until = 0;
        self.join(turn.to, self.queues[turn.to as usize].members.len(), index);
        true
    }

    /// The last vehicle that reserved a conflicting turn `before` a tick and slot, if it has not passed
    /// the conflict yet: the metres that it has left to, and its speed.
    #[inline]
    fn in_the_way(
        &self,
        now: Now<'_>,
        conflict: &Conflict,
        before: (u32, usize),
    ) -> Option<(f32, f32)> {
        if self.junctions.holders[conflict.turn as usize] == 0 {
            return None;
        }
        let turn = &now.network.turns[conflict.turn as usize];
        let members = self.queues[turn.to as usize]
            .members
            .iter()
            .rev()
            .map(|&it| (it as usize, &self.vehicles[it as usize]));
        let (_, last) = members.into_iter().find(|&(slot, it)| {
            it.holds_turn() && it.turn == conflict.turn && (it.reserved, slot) < before
        })?;
        let left = conflict.until - last.rear_in(turn.to, now.tick) - turn.line.length;
        (left > 0.0).then_some((left, last.speed))
    }

    /// Whether the vehicle would fit in the lane beyond a turn, if all who cannot leave that stopped.
    pub(super) fn has_room(&self, network: &Network, turn: &Turn, index: usize) -> bool {
        let stretch = network.stretch_of(turn.to);
        stretch.turns.is_empty()
            || self.fullness(turn.to) + self.vehicles[index].kind.length() + 1.0 <= stretch.length
    }

    /// Metres that those who have no way out of a lane yet take when they stand.
    pub(super) fn fullness(&self, lane: u32) -> f32 {
        let members =
            self.queues[lane as usize].members.iter().map(|&it| &self.vehicles[it as usize]);
        members
            .filter(|it| !(it.holds_turn() && it.lanes[0] == lane))
            .map(|it| it.kind.length() + STANDING_GAP)
            .sum()
    }

    pub(super) fn give_up_turn(&mut self, index: usize) {
        let (lane, turn) = (self.vehicles[index].lanes[1], self.vehicles[index].turn);
        self.junctions.holders[turn as usize] -= 1;
        self.quit(lane, index);
        let vehicle = &mut self.vehicles[index];
        (vehicle.lanes[1], vehicle.leaders[1], vehicle.shift) = (NONE, NONE, 0.0);
    }

    /// Its rear has reached the lane beyond.
    pub(super) fn leave_junction(&mut self, now: Now<'_>, index: usize) {
        self.junctions.holders[self.vehicles[index].turn as usize] -= 1;
        self.move_over(index);
        self.vehicles[index].asked = NONE;
        self.choose_turn(now, index);
    }

    /// Makes its second lane its only one.
    pub(super) fn move_over(&mut self, index: usize) {
        self.quit(self.vehicles[index].lanes[0], index);
        let vehicle = &mut self.vehicles[index];
        vehicle.front -= std::mem::take(&mut vehicle.shift);
        (vehicle.lanes, vehicle.leaders) = ([vehicle.lanes[1], NONE], [vehicle.leaders[1], NONE]);
    }
}
