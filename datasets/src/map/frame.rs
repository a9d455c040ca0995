//! From a source's own coordinates, which may be millions of metres, to the map's `f32` metres.

use glam::{DVec2, Vec2};
use throng_layers::Problem;
use throng_layers::map::MapPlan;

/// Metres across a map. At half this from the origin, `f32` still resolves a millimetre.
pub(crate) const MOST_EXTENT: f64 = 32_000.0;
/// A map within this many metres of its source's origin keeps it.
const NEAR: f64 = 1_000.0;
/// Metres. Past this, `f64` itself is too coarse.
const FARTHEST: f64 = 1e9;

/// The point of the source that is the map's origin.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Frame(pub(crate) DVec2);

impl Frame {
    /// A frame that keeps these points precise.
    pub(crate) fn around(points: impl IntoIterator<Item = DVec2>) -> Result<Self, Problem> {
        let bounds = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        let (low, high) =
            points.into_iter().fold(bounds, |(low, high), point| (low.min(point), high.max(point)));
        let extent = (high - low).max_element();
        let farthest = high.max(-low).max_element();
        if extent > MOST_EXTENT {
            return Err(Problem::new(format!(
                "the map is {extent:.0} m across, and the limit is {MOST_EXTENT} m; \
                 cut out a smaller part, or check that its unit is the metre"
            )));
        }
        if farthest > FARTHEST {
            let cause = format!("a coordinate is {farthest:e}, and the limit is {FARTHEST:e}");
            return Err(Problem::new(cause));
        }
        Ok(if farthest <= NEAR { Self::default() } else { Self(((low + high) / 2.0).round()) })
    }

    pub(crate) fn of(plan: &MapPlan) -> Self {
        Self(plan.origin.into())
    }

    pub(crate) fn local(self, point: DVec2) -> Vec2 {
        (point - self.0).as_vec2()
    }

    pub(crate) fn ring(self, ring: &[DVec2]) -> Vec<Vec2> {
        ring.iter().map(|&point| self.local(point)).collect()
    }
}
