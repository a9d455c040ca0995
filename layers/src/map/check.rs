//! Refuses a plan that cannot be built, before any geometry runs on it.

use super::buckets::{Buckets, bounds};
use super::outline::edges;
use super::{MapPlan, Surface, nearest_on_segment};
use crate::Problem;
use glam::Vec2;
use std::ops::ControlFlow;

/// Metres from the origin. At this distance an `f32` still resolves 4 mm, a tenth of a step.
pub(super) const FARTHEST: f32 = 50_000.0;
const WIDEST_STREET: f32 = 1_000.0;
const MOST_LINKS: usize = 10_000;
const MOST_CROSSINGS: u32 = 200_000;

impl MapPlan {
    /// Refuses what [`Map::new`](super::Map::new) would, for a reader with slow work to do first.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Problem> {
        parts(self).and_then(|()| self.roads.check()).and_then(|()| tangle(self))
    }
}

fn parts(plan: &MapPlan) -> Result<(), Problem> {
    require(plan.origin.iter().all(|c| c.is_finite()), || "the origin is not finite".into())?;
    require(plan.axes.scale.is_normal(), || "the scale is not a number".into())?;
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
    require(plan.surfaces.iter().all(Surface::is_sound), || "a surface is malformed".into())?;
    plan.landings.iter().try_for_each(|landing| points(&[landing.point]))?;
    require(plan.links.len() <= MOST_LINKS, || {
        format!("more than the limit of {MOST_LINKS} links")
    })?;
    for (index, link) in plan.links.iter().enumerate() {
        points(&link.ends)?;
        require(
            (0.01..=3600.0).contains(&link.seconds) && (1..=1000).contains(&link.capacity),
            || format!("link {index} must take from 0.01 to 3,600 s, and hold from 1 to 1,000"),
        )?;
    }
    for terrain in &plan.terrains {
        require(
            (0.1..=100.0).contains(&terrain.cost) && (0.1..=4.0).contains(&terrain.speed),
            || "a terrain's cost must be from 0.1 to 100, and its speed from 0.1 to 4".into(),
        )?;
    }
    for place in &plan.places {
        require(!place.slots.is_empty(), || format!("a `{}` place has no slot", place.kind))?;
        points(&place.slots)?;
    }
    Ok(())
}

/// Merging shapes takes memory for each crossing, and a few thousand sides can have millions.
fn tangle(plan: &MapPlan) -> Result<(), Problem> {
    let streets = plan.streets.iter().map(|it| (it.level, it.ends.map(|n| plan.nodes[n as usize])));
    let rings = plan.floors.iter().flat_map(|it| it.rings.iter().map(move |ring| (it.level, ring)));
    let sides = rings.flat_map(|(level, ring)| edges(ring).map(move |side| (level, side)));
    let lines: Vec<(i8, [Vec2; 2])> = streets.chain(sides).collect();
    let distance = |line: usize, point: Vec2| {
        let [from, to] = lines[line].1;
        nearest_on_segment(from, to, point).distance(point)
    };
    let index = Buckets::new(lines.len(), |line| bounds(lines[line].1), distance);
    let divides = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
    };
    // The index may offer a line twice.
    let (mut last_met, mut crossings) = (vec![usize::MAX; lines.len()], 0);
    let counted = lines.iter().enumerate().try_for_each(|(line, &(level, ends))| {
        index.along(ends[0], ends[1], |other| {
            if other < line && std::mem::replace(&mut last_met[other], line) != line {
                let (other_level, other) = lines[other];
                crossings +=
                    u32::from(level == other_level && divides(ends, other) && divides(other, ends));
            }
            if crossings > MOST_CROSSINGS {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })
    });
    require(counted.is_continue(), || {
        format!("ways and outlines cross each other more than the limit of {MOST_CROSSINGS} times")
    })
}

pub(super) fn points(points: &[Vec2]) -> Result<(), Problem> {
    points.iter().try_for_each(|point| {
        require(point.is_finite() && point.abs().max_element() <= FARTHEST, || {
            format!("the point {point} is not within {FARTHEST} m of the map's origin")
        })
    })
}

fn require(holds: bool, message: impl FnOnce() -> String) -> Result<(), Problem> {
    if holds { Ok(()) } else { Err(Problem::new(message())) }
}
