//! Obeying signals. It is all geometry, so it serves every router.

use super::router::Trip;
use crate::map::{Crossing, Map, Overlay};
use crate::{Motion, Tick};
use glam::Vec2;

/// Metres from a stop line at which a walker looks at the signal.
pub(super) const NOTICE: f32 = 3.0;
/// Seconds. Nobody starts over with less than this left on reaching the line, as on a flashing green.
const LAST_CALL: f32 = 1.0;
/// Metres in which someone on a crossing may have stepped off it, and need guarding from it.
const STEPPING_OFF: f32 = 0.2;

/// What a walker should know of the crossings around it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ahead {
    /// The nearest crossing that may be closed before it looks again, if one is close.
    pub(super) nearest: Option<u32>,
    /// One that will be open until then, for someone who comes to rest by it.
    open: Option<u32>,
    /// Metres to the next nearest. Only the nearest is guarded, so it must look again before that.
    pub(super) second: Option<f32>,
    /// The closed crossing that lies between it and its aim, and the metres to the line.
    pub(super) closed: Option<(u32, f32)>,
}

/// Looks `reach` metres along the way from the trip's position towards `aim`.
#[inline]
pub(super) fn look(
    (map, overlay): (&Map, &Overlay),
    time: f64,
    trip: &Trip,
    aim: Vec2,
    reach: f32,
    speed: f32,
) -> Ahead {
    let (from, mut ahead, mut least) = (trip.position, Ahead::default(), f32::INFINITY);
    let mut is_on_one = false;
    for (index, distance) in map.crossings.near(from, trip.level, reach) {
        let crossing = &overlay.crossings(map)[index];
        let open_for = crossing.signal.open_for(time);
        if open_for > LAST_CALL + reach / speed {
            ahead.open = Some(index as u32);
            continue;
        }
        // Someone who has begun finishes, and is only guarded against turning back in.
        let rank = if distance == 0.0 { reach } else { distance };
        is_on_one |= distance == 0.0;
        if ahead.nearest.is_some() {
            let second = if is_on_one { STEPPING_OFF } else { rank.max(least) };
            ahead.second = Some(second.min(ahead.second.unwrap_or(reach)));
        }
        if rank < least {
            (least, ahead.nearest) = (rank, Some(index as u32));
        }
        if distance == 0.0 || crossing.signal.open >= crossing.signal.cycle {
            continue;
        }
        let to = from.move_towards(aim, reach);
        let Some(share) = crossing.entry(from, to) else { continue };
        let metres = share * from.distance(to);
        let needed = (LAST_CALL + metres / speed).min(crossing.signal.open / 2.0);
        if open_for < needed && ahead.closed.is_none_or(|(_, nearer)| metres < nearer) {
            ahead.closed = Some((index as u32, metres));
        }
    }
    ahead
}

impl Ahead {
    /// The crossing that it is to be kept from being pushed into.
    pub(super) fn guarded(&self) -> u32 {
        self.nearest.or(self.open).unwrap_or(super::NO_CROSSING)
    }
}

/// A crossing that will be closed when a far agent gets there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Red {
    pub(super) crossing: u32,
    /// To its line.
    pub(super) metres: f32,
    /// By how much later the agent would have to come.
    pub(super) seconds: f32,
}

/// The first such crossing on the way to `to`, for an agent that sets off at `time`.
pub(super) fn first_red(
    (map, overlay): (&Map, &Overlay),
    time: f64,
    trip: &Trip,
    to: Vec2,
    speed: f32,
) -> Option<Red> {
    /// Seconds after an opening before anyone reaches the line, so that rounding never has them early.
    const SETTLED: f32 = 0.1;
    let (from, mut first) = (trip.position, None::<Red>);
    map.crossings.along(from, to, trip.level, |index, crossing| {
        let Some(share) =
            crossing.entry(from, to).filter(|_| crossing.distance_squared(from) > 0.0)
        else {
            return;
        };
        let (metres, signal) =
            (share * from.distance(to), overlay.crossings(map)[index as usize].signal);
        let settled = SETTLED.min(signal.open / 8.0);
        let open_for = signal.open_for(time + f64::from(metres / speed - settled));
        let is_red = signal.open < signal.cycle && open_for < LAST_CALL.min(signal.open / 2.0);
        if is_red && first.is_none_or(|first| metres < first.metres) {
            first = Some(Red {
                crossing: index,
                metres,
                seconds: signal.cycle - signal.open + open_for + settled,
            });
        }
    });
    first
}

/// `motion`, unless it would carry an agent into a closed crossing: that stops it, as a kerb would.
#[inline]
pub(crate) fn hold(crossing: &Crossing, tick: &Tick, position: Vec2, motion: Motion) -> Motion {
    /// Metres kept from the line, so that rounding never puts anyone over it.
    const MARGIN: f32 = 0.02;
    let after = crossing.distance_squared(position + motion.velocity * tick.dt + motion.shift);
    if after < MARGIN * MARGIN {
        let before = crossing.distance_squared(position);
        if before > 0.0 && after < before && crossing.signal.open_for(tick.time()) <= 2.0 * tick.dt
        {
            return Motion::default();
        }
    }
    motion
}

/// Who holds which waiting slot: a mask for each end of each crossing.
#[derive(Debug)]
pub(super) struct Kerbs(Vec<u32>);

/// A waiting slot, as kerb and slot number in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Berth(pub(super) u32);

impl Berth {
    const SLOTS: u32 = u32::BITS;

    fn kerb(self) -> usize {
        (self.0 / Self::SLOTS) as usize
    }

    pub(super) fn crossing(self) -> u32 {
        self.0 / Self::SLOTS / 2
    }

    pub(super) fn point(self, map: &Map) -> Option<Vec2> {
        let slots = &map.crossings().get(self.crossing() as usize)?.slots[self.kerb() % 2];
        slots.get((self.0 % Self::SLOTS) as usize).copied()
    }
}

impl Kerbs {
    pub(super) fn new(map: &Map) -> Self {
        Self(vec![0; 2 * map.crossings().len()])
    }

    /// Takes a good free slot near `position`, if one is left.
    pub(super) fn claim(&mut self, map: &Map, crossing: u32, position: Vec2) -> Option<Berth> {
        let at = &map.crossings()[crossing as usize];
        let end = at.end_at(position);
        let kerb = 2 * crossing + end as u32;
        let taken = self.0[kerb as usize];
        let free = at.slots[end].iter().enumerate().filter(|(slot, _)| taken >> slot & 1 == 0);
        let costs = free.map(|(slot, point)| (slot, 0.2 * slot as f32 + point.distance(position)));
        let (slot, _) = costs.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let berth = Berth(kerb * Berth::SLOTS + slot as u32);
        self.mark(berth, true);
        Some(berth)
    }

    pub(super) fn mark(&mut self, berth: Berth, taken: bool) {
        let (mask, bit) = (&mut self.0[berth.kerb()], 1 << (berth.0 % Berth::SLOTS));
        *mask = if taken { *mask | bit } else { *mask & !bit };
    }
}
