//! The model's terms between one agent and a vector of neighbours.
//!
//! Only exactly rounded operations are used, so every instruction set
//! gives the same bits. Everything is inlined into the caller, which enables that set.

use super::lookers::Lookers;
use super::parameters::ForceParameters;
use fearless_simd::{Simd, prelude::*};
use glam::Vec2;

/// Metres: where the lanes that hold nobody are put, so that every term vanishes for them.
pub(super) const NOWHERE: f32 = -1e6;
/// Metres per second of difference in pace at which the wish to overtake is at its full strength.
const FULL_GAIN: f32 = 0.1;
/// Separation grows this many times as fast once bodies overlap, for this many metres. Contact alone
/// cannot free someone who is pressed from opposite sides.
const OVERLAP_STIFFNESS: f32 = 5.0;
const DEEPEST_FELT: f32 = 0.03;

/// The agent that looks.
pub(super) struct Looker {
    heading: Vec2,
    velocity: Vec2,
    radius: f32,
    /// Times a neighbour's radius, 1 or more unless that neighbour is much the smaller.
    per_radius: f32,
    /// 1 for a walker, and 0 for one who stands.
    walks: f32,
    /// The share of prediction that acts along the line of travel.
    braking: f32,
}

impl Looker {
    #[inline(always)]
    pub(super) fn of(lookers: &Lookers, member: usize, model: &ForceParameters) -> Self {
        let Lookers { heading, velocity, radius, walks, .. } = lookers;
        Self {
            heading: Vec2::new(heading[0][member], heading[1][member]),
            velocity: Vec2::new(velocity[0][member], velocity[1][member]),
            radius: radius[member],
            per_radius: 1.25 / radius[member],
            walks: walks[member],
            braking: 1.0 + walks[member] * (model.prediction_braking - 1.0),
        }
    }
}

/// Neighbours in the looker's frame: `x` is along its heading and `y` to its left.
pub(super) struct Pairs<S: Simd> {
    x: S::f32s,
    y: S::f32s,
    vx: S::f32s,
    vy: S::f32s,
    /// The two radii together.
    span: S::f32s,
    pub(super) gap: S::f32s,
    per_distance: S::f32s,
    /// From 0 to 1: how squarely it comes the other way.
    oncoming: S::f32s,
    standing: S::mask32s,
}

impl<S: Simd> Pairs<S> {
    /// From relative positions, velocities and signed radii. Lanes outside `used` count for nothing.
    #[inline(always)]
    pub(super) fn new(simd: S, looker: &Looker, columns: [S::f32s; 5], used: S::mask32s) -> Self {
        let ([x, y, vx, vy, radii], heading) = (columns, looker.heading);
        let radii = used.select(radii, S::f32s::splat(simd, 0.0));
        let ahead = used.select(x * heading.x + y * heading.y, S::f32s::splat(simd, NOWHERE));
        let left = y * heading.x - x * heading.y;
        let distance = (ahead * ahead + left * left + 1e-10).sqrt();
        let (span, along) = (radii.abs() + looker.radius, vx * heading.x + vy * heading.y);
        Self {
            x: ahead,
            y: left,
            vx: along,
            vy: vy * heading.x - vx * heading.y,
            span,
            gap: distance - span,
            per_distance: S::f32s::splat(simd, 1.0) / distance,
            oncoming: share::<S>(along * -2.0),
            standing: radii.simd_lt(0.0),
        }
    }

    /// The gap after `seconds` of closing as they do now.
    #[inline(always)]
    pub(super) fn least_gap(&self, looker: &Looker, seconds: f32) -> S::f32s {
        let parting =
            self.x * (self.vx - looker.velocity.x) + self.y * (self.vy - looker.velocity.y);
        self.gap + (parting * self.per_distance).min(0.0) * seconds
    }

    /// Prediction, separation and side preference.
    #[inline(always)]
    pub(super) fn push(
        &self,
        simd: S,
        model: &ForceParameters,
        looker: &Looker,
    ) -> (S::f32s, S::f32s) {
        let (closing_x, closing_y) = (self.vx - looker.velocity.x, self.vy - looker.velocity.y);
        let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
        let approach = -(self.x * closing_x + self.y * closing_y);
        let time = approach / (closing_x * closing_x + closing_y * closing_y + 1e-4);
        let time = time.max(0.0).min(model.horizon);
        // Someone who stands squarely in the way is passed on the right, like someone oncoming.
        let bias = self.standing.select(one * 0.25, self.oncoming) * model.passing_bias;
        let (miss_x, miss_y) = (self.x + closing_x * time, self.y + closing_y * time + bias);
        let miss = (miss_x * miss_x + miss_y * miss_y + 1e-6).sqrt();
        let urgency = approach.simd_gt(0.0).select(one - time * (1.0 / model.horizon), zero);
        let shortfall = (self.span + model.passing_gap - miss).max(0.0);
        // They will do little of the avoiding, so the walker does their part.
        let part = self.standing.select(one * (2.0 - model.give_way), one);
        let prediction = shortfall * urgency * part * model.prediction / miss;

        let squeeze = (-self.gap.max(0.0) + model.separation_gap).max(0.0);
        let squeeze = squeeze + (-self.gap).max(0.0).min(DEEPEST_FELT) * OVERLAP_STIFFNESS;
        let separation = squeeze * self.per_distance * model.separation;

        let ahead = self.x.simd_gt(0.0);
        let in_the_way = ahead & self.y.abs().simd_lt(self.span + model.side_gap);
        let side = in_the_way.select(self.oncoming * model.side_preference, zero);

        let push_x = miss_x * prediction * looker.braking + self.x * separation;
        let push_y = miss_y * prediction + self.y * separation;
        // Those who stand make way for walkers only, or a waiting crowd would never settle.
        let giving_way = self.standing.select(zero, one * (model.give_way * (looker.walks - 1.0)));
        let weight = ahead.select(-one, one * -model.behind) * looker.walks + giving_way;
        let heft = ((self.span - looker.radius) * looker.per_radius).min(1.0);
        let weight = weight * heft * heft;
        (
            push_x * weight,
            push_y * weight + (self.overtaking(simd, model, closing_x) - side) * looker.walks,
        )
    }

    /// When someone wants to go faster than the person in front, both edge apart. Without it a long
    /// corridor sinks to the pace of its slowest walkers, and someone standing is shoved along.
    #[inline(always)]
    fn overtaking(&self, simd: S, model: &ForceParameters, closing_x: S::f32s) -> S::f32s {
        let gaining = self.x.simd_gt(0.0).select(-closing_x, closing_x) * (1.0 / FULL_GAIN);
        let nearness = self.gap * (-1.0 / model.overtaking_range) + 1.0;
        // Ramps, not thresholds, or people would twitch: over 0.2 m, 0.5 m/s and 0.1 m.
        let in_line = (self.span - self.y.abs()) * 5.0 + 0.5;
        let walking_along = self.vx * 2.0 - 1.0;
        let side = (self.y * -20.0).max(-1.0).min(1.0);
        let passing = share::<S>(gaining) * share::<S>(walking_along) * model.overtaking;
        let in_front = self.standing & self.x.simd_gt(0.0);
        let strength = in_front.select(S::f32s::splat(simd, model.detour), passing);
        strength * share::<S>(nearness) * share::<S>(in_line) * side
    }

    /// The speed that keeps the time gap, eased for those who are off the path or about to be.
    #[inline(always)]
    pub(super) fn speed_limit(&self, simd: S, model: &ForceParameters) -> S::f32s {
        let following = (self.gap - model.standstill_gap) * (1.0 / model.time_gap);
        let aside = (self.y.abs() / self.span - model.path_width).max(0.0) * model.path_relief;
        let passing =
            (-self.vx).max(0.0) * model.oncoming_relief + self.vy.abs() * model.crossing_relief;
        self.x.simd_gt(0.0).select(following + aside + passing, S::f32s::splat(simd, f32::MAX))
    }

    /// Nearness, weighted towards straight ahead.
    #[inline(always)]
    pub(super) fn crowding(&self, model: &ForceParameters) -> S::f32s {
        let nearness = (self.gap * (-1.0 / model.crowding_range) + 1.0).max(0.0);
        let ahead = share::<S>(self.x * self.per_distance + 0.5);
        nearness * ahead * (self.oncoming * (model.crowding_oncoming - 1.0) + 1.0)
    }
}

/// Clamped to between 0 and 1.
#[inline(always)]
fn share<S: Simd>(values: S::f32s) -> S::f32s {
    values.max(0.0).min(1.0)
}
