//! Refuses a plan that cannot be built, before any geometry runs on it.

use super::MapPlan;
use crate::Problem;
use glam::Vec2;

/// Metres from the origin. At this distance an `f32` still resolves 4 mm, a tenth of a step.
pub(super) const FARTHEST: f32 = 50_000.0;
const WIDEST_STREET: f32 = 1_000.0;

pub(super) fn plan(plan: &MapPlan) -> Result<(), Problem> {
    require(plan.origin.iter().all(|c| c.is_finite()), || "the origin is not finite".into())?;
    require(plan.tags.len() <= 32, || format!("{} tags; the limit is 32", plan.tags.len()))?;
    points(&plan.nodes)?;
    for (index, street) in plan.streets.iter().enumerate() {
        let known = street.ends.iter().all(|&node| (node as usize) < plan.nodes.len())
            && street.signal.is_none_or(|signal| (signal as usize) < plan.signals.len());
        require(known, || format!("street {index} names a node or signal that does not exist"))?;
        require(street.width > 0.0 && street.width <= WIDEST_STREET, || {
            format!(
                "street {index} has width {}; use over 0, up to {WIDEST_STREET} m",
                street.width
            )
        })?;
    }
    for (index, floor) in plan.floors.iter().enumerate() {
        let closed = !floor.rings.is_empty() && floor.rings.iter().all(|ring| ring.len() >= 3);
        require(closed, || format!("floor {index} has an outline of under three points"))?;
        floor.rings.iter().try_for_each(|ring| points(ring))?;
    }
    for (index, signal) in plan.signals.iter().enumerate() {
        let finite = signal.cycle.is_finite() && signal.offset.is_finite();
        require(finite && signal.open > 0.0 && signal.open <= signal.cycle, || {
            format!("signal {index} must be open for over 0 s and at most its whole cycle")
        })?;
    }
    for place in &plan.places {
        require(!place.slots.is_empty(), || format!("a `{}` place has no slot", place.kind))?;
        points(&place.slots)?;
    }
    Ok(())
}

fn points(points: &[Vec2]) -> Result<(), Problem> {
    points.iter().try_for_each(|point| {
        require(point.is_finite() && point.abs().max_element() <= FARTHEST, || {
            format!("the point {point} is not within {FARTHEST} m of the map's origin")
        })
    })
}

fn require(holds: bool, message: impl FnOnce() -> String) -> Result<(), Problem> {
    if holds { Ok(()) } else { Err(Problem::new(message())) }
}
