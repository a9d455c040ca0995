//! What the layers say to each other about one agent. Orders go down, status comes back up.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// An agent's name for life. Slots are reused after a despawn; ids never are.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct AgentId(pub u32);

/// An agent's size and pace.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    /// Metres, while walking.
    pub radius: f32,
    /// Metres that others keep clear of while it stands.
    pub standing_radius: f32,
    /// Free walking speed, in metres per second.
    pub speed: f32,
}

/// How much simulation an agent gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    /// Nearest to a viewer, or LOD is off.
    #[default]
    High,
    /// The second ring.
    Medium,
    /// The third ring.
    Low,
    /// Beyond every ring. Such agents still live, at the longest periods.
    Off,
}

impl Tier {
    /// From most detail to least; `tier as usize` indexes it.
    pub const ALL: [Self; 4] = [Self::High, Self::Medium, Self::Low, Self::Off];

    /// The name used in files and results.
    pub fn name(self) -> &'static str {
        ["high", "medium", "low", "off"][self as usize]
    }
}

/// What to do on reaching a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arrival {
    /// Slow down and stay there.
    #[default]
    Stand,
    /// Keep the pace, because another point follows.
    MoveOn,
}

/// Where `act` wants an agent to go. The default is no order: stand where you are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Destination {
    /// Metres.
    pub point: Vec2,
    /// The agent has arrived within this many metres of `point`.
    pub range: f32,
    /// Counts orders, so that navigation notices a new one.
    pub order: u16,
    /// The level that `point` is on.
    pub level: i8,
    /// `None` when there is nowhere to go.
    pub arrival: Option<Arrival>,
}

impl Destination {
    /// Gives a new order. Set the agent's [`MoveStatus`] to `Routing` along with it.
    #[doc(hidden)]
    pub fn go(&mut self, point: Vec2, level: i8, range: f32, arrival: Arrival) {
        let order = self.order.wrapping_add(1);
        *self = Self { point, range, order, level, arrival: Some(arrival) };
    }

    /// Cancels the order: the agent stands where it is.
    #[doc(hidden)]
    pub fn stop(&mut self) {
        self.order = self.order.wrapping_add(1);
        self.arrival = None;
    }
}

/// How the last order is going.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MoveStatus {
    /// There is no order.
    #[default]
    Idle,
    /// Waiting for its turn at a route search.
    Routing,
    /// Walking.
    UnderWay,
    /// Waiting for a crossing to open.
    AtSignal,
    /// Came within range. It stays so until the next order.
    Arrived,
    /// Nothing that the agent may walk on leads there.
    NoRoute,
    /// It waits its turn at a lift, escalator, ladder or jump.
    AtLink,
    /// It is on one.
    OnLink,
}

impl MoveStatus {
    /// `status as usize` indexes it.
    #[doc(hidden)]
    pub const ALL: [Self; 8] = [
        Self::Idle,
        Self::Routing,
        Self::UnderWay,
        Self::AtSignal,
        Self::Arrived,
        Self::NoRoute,
        Self::AtLink,
        Self::OnLink,
    ];
}

/// The point that navigation wants an agent to walk straight at, now.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MoveTarget {
    /// Metres.
    pub point: Vec2,
    /// Metres per second. Zero means that the agent stands, wherever it is.
    pub speed: f32,
    /// What to do at `point`.
    pub arrival: Arrival,
}

/// What avoidance decided for one step: `position += velocity * dt + shift`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    /// The new velocity, in metres per second.
    pub velocity: Vec2,
    /// A contact or wall correction in metres, which leaves no momentum behind.
    pub shift: Vec2,
}
