//! The parts of a tick: the nine layers that every run has, and traffic.

use crate::results::{LAYERS, Measurement, Timeline};

pub(crate) const PARTS: usize = LAYERS.len() + 1;

pub(crate) fn part_name(part: usize) -> &'static str {
    LAYERS.get(part).unwrap_or(&"traffic")
}

/// Mean nanoseconds per agent-tick. With no vehicles, traffic costs nothing.
pub(crate) fn part_cost(run: &Measurement, part: usize) -> Option<f64> {
    Some(run.layers.named().nth(part).map_or(0.0, |(_, cost)| cost))
}

/// Microseconds in each part, for each point of a timeline.
pub(crate) fn parts_along(timeline: &Timeline) -> Vec<[f32; PARTS]> {
    let traffic = timeline.traffic_us.iter().chain(std::iter::repeat(&0.0));
    let points = timeline.layers_us.iter().zip(traffic);
    points
        .map(|(layers, traffic)| std::array::from_fn(|it| *layers.get(it).unwrap_or(traffic)))
        .collect()
}
