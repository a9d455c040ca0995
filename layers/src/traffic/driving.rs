//! Following: IDM+ (Treiber, Hennecke and Helbing 2000; Schakel, van Arem and Netten 2010), with a
//! driver's lag. Whatever that asks for, no vehicle goes faster than it could stop from.

use super::vehicle::{NONE, Vehicle};
use super::{Now, Traffic};
use crate::map::approach;

/// Metres per second squared: from rest, in comfort, and at most.
const ACCELERATION: f32 = 1.4;
const BRAKING: f32 = 2.0;
const HARDEST: f32 = 6.0;
/// Seconds and metres kept to the vehicle ahead.
const HEADWAY: f32 = 1.1;
pub(super) const STANDING_GAP: f32 = 2.3;
/// Seconds in which acceleration follows what is wanted. This is what makes jams form by themselves.
const LAG: f32 = 0.55;
/// Metres short of a line at which a vehicle comes to rest, and short of anything at the very least.
const SHORT_OF_A_LINE: f32 = 0.6;
const LEAST_GAP: f32 = 0.2;
/// Metres per second below which it stands, and seconds of that after which it is taken away.
const STANDING: f32 = 0.2;
const GRIDLOCK: f32 = 180.0;
/// The share of its gap that a standing vehicle wants, above which it cannot set off.
const BOXED_IN: f32 = 0.85;

/// What limits a vehicle in one step.
pub(super) struct Limits {
    speed: f32,
    /// The largest share of any gap that it wants.
    crowding: f32,
    /// The square of the speed from which it can stop short of everything.
    safe: f32,
    nearest: f32,
}

impl Limits {
    #[inline]
    fn follow(&mut self, gap: f32, speed: f32, standing_gap: f32) {
        let closing = self.speed * (self.speed - speed) * (0.5 / (ACCELERATION * BRAKING).sqrt());
        self.crowding = self
            .crowding
            .max((standing_gap + (self.speed * HEADWAY + closing).max(0.0)) / gap.max(0.05));
        self.safe = self.safe.min(speed * speed + 2.0 * HARDEST * (gap - LEAST_GAP).max(0.0));
        self.nearest = self.nearest.min(gap);
    }

    #[inline]
    fn stop_in(&mut self, metres: f32) {
        // Dividing by no limit at all would give a subnormal, which is slow.
        if metres < f32::MAX {
            self.follow(metres, 0.0, SHORT_OF_A_LINE);
        }
    }
}

impl Traffic {
    /// Brings a vehicle up to now, and sets its speed for the next so many ticks.
    #[inline]
    pub(super) fn step(&mut self, now: Now<'_>, index: usize, ticks: u32) {
        let (vehicle, tick) = (&mut self.vehicles[index], now.tick);
        (vehicle.front, vehicle.stamp) = (vehicle.front_in(vehicle.lanes[0], tick), tick.index);
        if vehicle.speed > STANDING {
            vehicle.moved = tick.index;
        } else if (tick.index - vehicle.moved) as f32 * tick.dt > GRIDLOCK {
            self.counts.removed += 1;
            return self.take_out(index);
        } else {
            self.queues[vehicle.lanes[0] as usize].remember(vehicle.waits_since(), tick);
        }
        if vehicle.holds_turn() && vehicle.front - vehicle.kind.length() >= vehicle.shift {
            self.leave_junction(now, index);
        }
        let vehicle = &self.vehicles[index];
        if vehicle.turn == NONE
            && vehicle.front >= now.network.lanes[vehicle.lanes[0] as usize].line.length
        {
            self.counts.trips += 1;
            return self.take_out(index);
        }
        self.change_lane(now, index);
        let line = self.approach_junction(now, index);

        let vehicle = &self.vehicles[index];
        let mut limits =
            Limits { speed: vehicle.speed, crowding: 0.0, safe: f32::MAX, nearest: f32::MAX };
        for (&lane, &leader) in vehicle.lanes.iter().zip(&vehicle.leaders) {
            if let Some(leader) = self.vehicles.get(leader as usize) {
                limits.follow(
                    leader.rear_in(lane, tick) - vehicle.front_in(lane, tick),
                    leader.speed,
                    STANDING_GAP,
                );
            }
        }
        limits.stop_in(line);
        let is_boxed_in = vehicle.speed < STANDING && limits.crowding > BOXED_IN;
        limits.stop_in(vehicle.free);
        let (seconds, share) = (
            ticks as f32 * tick.dt,
            vehicle.speed / (vehicle.keenness * speed_limit(now, vehicle)),
        );
        let wanted = ACCELERATION
            * (1.0 - (share * share * share * share).max(limits.crowding * limits.crowding));
        let vehicle = &mut self.vehicles[index];
        vehicle.acceleration +=
            (wanted.max(-HARDEST) - vehicle.acceleration) * (seconds / LAG).min(1.0);
        let most = limits.safe.sqrt().min((limits.nearest - LEAST_GAP) / seconds);
        vehicle.speed = (vehicle.speed + vehicle.acceleration * seconds).min(most);
        if vehicle.speed <= 0.0 {
            (vehicle.speed, vehicle.acceleration) = (0.0, vehicle.acceleration.max(0.0));
        }
        if is_boxed_in {
            vehicle.let_people_by();
        }
        vehicle.free = f32::MAX;
        self.counts.updates += 1;
    }
}

/// Metres per second that the road and its bends allow here. A driver lags, and so reads them ahead.
#[inline]
fn speed_limit(Now { network, .. }: Now<'_>, vehicle: &Vehicle) -> f32 {
    let (stretch, ahead) =
        (network.stretch_of(vehicle.lanes[0]), vehicle.front + vehicle.speed * 2.0 * LAG);
    let at = |metres: f32| match vehicle.line_at(network, metres) {
        (line, _) if line.slowest == stretch.speed => line.slowest,
        (line, along) => network.lines.at(line, along).speed,
    };
    let limit = at(vehicle.front).min(at(ahead));
    match network
        .turns
        .get(vehicle.turn as usize)
        .filter(|turn| ahead < stretch.length && turn.line.slowest < limit)
    {
        Some(turn) => limit.min(approach(turn.line.entry, stretch.length - ahead)),
        None => limit,
    }
}
