//! One vehicle's state, and where that puts it on the map.

use crate::Tick;
use crate::map::{LONGEST, Line, Network, Sample, WIDEST};
use glam::Vec2;

/// No lane, turn or vehicle.
pub(super) const NONE: u32 = u32::MAX;
/// Metres over which a change of lane is made.
pub(super) const CHANGE: f32 = 12.0;

/// A size of vehicle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VehicleKind {
    /// 4.4 m by 1.8.
    Car,
    /// 5.6 m by 2.
    Van,
    /// 8 m by 2.2.
    Lorry,
}

impl VehicleKind {
    pub(super) const ALL: [Self; 3] = [Self::Car, Self::Van, Self::Lorry];

    #[inline]
    pub(super) fn length(self) -> f32 {
        [4.4, 5.6, LONGEST][self as usize]
    }

    #[inline]
    pub(super) fn width(self) -> f32 {
        [1.8, 2.0, WIDEST][self as usize]
    }
}

/// One vehicle, as of the last tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct VehicleView {
    /// Its name while it is on the map. Vehicles are counted apart from agents.
    pub id: u32,
    /// Its size.
    pub kind: VehicleKind,
    /// Its middle, in metres.
    pub position: Vec2,
    /// A unit vector from its rear to its front.
    pub heading: Vec2,
    /// Metres per second.
    pub speed: f32,
    /// Metres.
    pub length: f32,
    /// Metres.
    pub width: f32,
    /// The level that it is on.
    pub level: i8,
    /// Whether it is near a viewer, or LOD is off. It then takes a step on every tick, and sees people.
    pub awake: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Vehicle {
    /// Metres from the start of `lanes[0]` to its front, on the tick `stamp`. It has kept `speed` since.
    pub(super) front: f32,
    pub(super) speed: f32,
    pub(super) stamp: u32,
    pub(super) acceleration: f32,
    /// The lane that its rear was last in; and the one that it has reserved a turn into, or is changing to.
    pub(super) lanes: [u32; 2],
    /// Whom it follows in each.
    pub(super) leaders: [u32; 2],
    /// Metres from the start of the first lane to that of the second. It is 0 in a change of lane.
    pub(super) shift: f32,
    /// The turn that it will take from its lane, or has reserved.
    pub(super) turn: u32,
    /// Where its front was when it began to change lane.
    pub(super) changed_at: f32,
    /// Metres from its front to where it must stop for a person.
    pub(super) free: f32,
    /// The share of the limit at which it likes to drive.
    pub(super) keenness: f32,
    /// The last tick on which it moved, and that since which it has wanted its turn.
    pub(super) moved: u32,
    pub(super) asked: u32,
    /// The tick on which it reserved its turn.
    pub(super) reserved: u32,
    /// Seconds for which people have held it up.
    pub(super) impatience: f32,
    pub(super) id: u32,
    pub(super) kind: VehicleKind,
}

impl Vehicle {
    pub(super) const ABSENT: Self = Self {
        front: 0.0,
        speed: 0.0,
        stamp: 0,
        acceleration: 0.0,
        lanes: [NONE; 2],
        leaders: [NONE; 2],
        shift: 0.0,
        turn: NONE,
        changed_at: 0.0,
        free: f32::MAX,
        keenness: 1.0,
        moved: 0,
        asked: NONE,
        reserved: 0,
        impatience: 0.0,
        id: 0,
        kind: VehicleKind::Car,
    };

    #[inline]
    pub(super) fn holds_turn(&self) -> bool {
        self.shift > 0.0
    }

    #[inline]
    pub(super) fn is_changing(&self) -> bool {
        self.lanes[1] != NONE && self.shift == 0.0
    }

    /// The tick on which it stopped, or first asked for its turn if that was earlier.
    #[inline]
    pub(super) fn waits_since(&self) -> u32 {
        self.moved.min(self.asked)
    }

    /// Metres from the start of one of its lanes to its front, now.
    #[inline]
    pub(super) fn front_in(&self, lane: u32, tick: &Tick) -> f32 {
        let front = self.front + self.speed * (tick.index - self.stamp) as f32 * tick.dt;
        if lane == self.lanes[0] { front } else { front - self.shift }
    }

    #[inline]
    pub(super) fn rear_in(&self, lane: u32, tick: &Tick) -> f32 {
        self.front_in(lane, tick) - self.kind.length()
    }

    /// The line that it is on at so many metres from the start of its first lane, and the metres along that.
    #[inline]
    pub(super) fn line_at(&self, network: &Network, metres: f32) -> (Line, f32) {
        let lane = network.lanes[self.lanes[0] as usize].line;
        match metres {
            _ if !self.holds_turn() || metres <= lane.length => (lane, metres),
            _ if metres < self.shift => {
                (network.turns[self.turn as usize].line, metres - lane.length)
            }
            _ => (network.lanes[self.lanes[1] as usize].line, metres - self.shift),
        }
    }

    #[inline]
    pub(super) fn sample(&self, network: &Network, metres: f32) -> Sample {
        let (line, along) = self.line_at(network, metres);
        let mut sample = network.lines.at(line, along);
        if self.is_changing() {
            let share = ((metres - self.changed_at) / CHANGE).clamp(0.0, 1.0);
            let beside = network.lines.at(network.lanes[self.lanes[1] as usize].line, metres).point;
            sample.point = sample.point.lerp(beside, share * share * (3.0 - 2.0 * share));
        }
        sample
    }

    pub(super) fn view(&self, network: &Network, tick: &Tick, awake: bool) -> VehicleView {
        let (length, metres) = (self.kind.length(), self.front_in(self.lanes[0], tick));
        let (front, rear) = (self.sample(network, metres), self.sample(network, metres - length));
        let (position, heading) =
            (front.point.midpoint(rear.point), (front.point - rear.point).normalize_or(Vec2::X));
        let Self { id, kind, speed, .. } = *self;
        VehicleView {
            id,
            kind,
            position,
            heading,
            speed,
            length,
            width: kind.width(),
            level: front.level,
            awake,
        }
    }
}
