//! The velocities that one neighbour or one wall leaves to an agent.

use glam::Vec2;

/// The velocities whose component along `normal` is at least `least`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct HalfPlane {
    /// A unit vector.
    pub(super) normal: Vec2,
    /// Metres per second.
    pub(super) least: f32,
}

/// A neighbour, as the agent that looks sees it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Encounter {
    /// Metres from the agent to the neighbour.
    pub(super) offset: Vec2,
    /// The agent's velocity less the neighbour's.
    pub(super) closing: Vec2,
    /// Metres: the sum of their radii.
    pub(super) radii: f32,
    /// From 0 to 1: the agent's part of the avoiding.
    pub(super) share: f32,
}

impl HalfPlane {
    /// Metres per second by which `velocity` lies outside; negative inside.
    #[inline(always)]
    pub(super) fn violation(&self, velocity: Vec2) -> f32 {
        self.least - self.normal.dot(velocity)
    }

    /// Keeps a body off a wall for `horizon` seconds. `away` leads from the wall's nearest point to
    /// the body's centre. Standing still is always allowed, so walls never contradict each other.
    pub(super) fn of_wall(away: Vec2, radius: f32, horizon: f32) -> Option<Self> {
        let normal = away.try_normalize()?;
        let gap = away.dot(normal) - radius;
        Some(Self { normal, least: if gap > 0.0 { -gap / horizon } else { 0.0 } })
    }

    /// Keeps an agent that now has `velocity` off a neighbour for `horizon` seconds, or parts two who
    /// overlap in `interval` seconds. `parting` gives the way to go when no way is nearest.
    #[inline(always)]
    pub(super) fn of_neighbour(
        velocity: Vec2,
        Encounter { offset, closing, radii, share }: Encounter,
        [horizon, interval]: [f32; 2],
        parting: impl FnOnce() -> Vec2,
    ) -> Self {
        // The closing velocities that collide are a cone, whose tip is cut off by a disc.
        let squared = offset.length_squared();
        let apart = squared > radii * radii;
        let rate = 1.0 / if apart { horizon } else { interval };
        let from_disc = closing - offset * rate;
        let towards = from_disc.dot(offset);
        let before_disc =
            towards < 0.0 && towards * towards > radii * radii * from_disc.length_squared();
        // The outward normal at the nearest point of that shape's edge, and the depth inside it.
        let (normal, depth) = if !apart || before_disc {
            let normal = from_disc.try_normalize().unwrap_or_else(parting);
            (normal, radii * rate - from_disc.dot(normal))
        } else {
            let tangent = (squared - radii * radii).sqrt();
            let side = if offset.perp_dot(from_disc) > 0.0 { tangent } else { -tangent };
            let normal = (offset.perp() * side - offset * radii) / squared;
            (normal, -closing.dot(normal))
        };
        // As in dodgy_2d, an agent that is on no collision course may use all the room to spare.
        let change = if depth > 0.0 || !apart { depth * share } else { depth };
        Self { normal, least: velocity.dot(normal) + change }
    }
}
