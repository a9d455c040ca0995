//! Who stepped into the road while its crossing was closed. It uses geometry and the signal's
//! timing alone, never what navigation believes.

use super::person::{Person, make_room};
use glam::{IVec2, Vec2};
use std::collections::HashMap;
use throng_layers::map::Signal;

/// Metres.
const CELL: f32 = 16.0;

/// The rectangle of road that a signal guards.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Road {
    /// In order round the rectangle.
    pub(crate) corners: [Vec2; 4],
    pub(crate) level: i8,
    pub(crate) signal: Signal,
}

impl Road {
    fn holds(&self, point: Vec2) -> bool {
        let [corner, first, _, last] = self.corners;
        [first - corner, last - corner].into_iter().all(|side| {
            let along = side.dot(point - corner);
            0.0 < along && along < side.length_squared()
        })
    }

    fn closed_throughout(&self, from: f64, to: f64) -> bool {
        let cycle = f64::from(self.signal.cycle);
        let phase = (from - f64::from(self.signal.offset)).rem_euclid(cycle);
        self.signal.open < 0.0 || phase > f64::from(self.signal.open) && phase + (to - from) < cycle
    }
}

#[derive(Debug, Default)]
pub(crate) struct RedLights {
    roads: HashMap<IVec2, Vec<Road>>,
    /// By id; NaN until it is first seen.
    last_seen: Vec<Vec2>,
    last_time: f64,
    pub(crate) entries: u64,
}

impl RedLights {
    pub(crate) fn new(roads: impl IntoIterator<Item = Road>) -> Self {
        let mut lights = Self::default();
        for road in roads {
            let low = cell_of(road.corners.into_iter().fold(Vec2::MAX, Vec2::min));
            let high = cell_of(road.corners.into_iter().fold(Vec2::MIN, Vec2::max));
            for y in low.y..=high.y {
                for x in low.x..=high.x {
                    lights.roads.entry(IVec2::new(x, y)).or_default().push(road);
                }
            }
        }
        lights
    }

    /// Counts an entry only if the crossing was closed for the whole time since the last sample.
    pub(crate) fn sample(&mut self, people: &[Person], time: f64) {
        if self.roads.is_empty() {
            return;
        }
        make_room(&mut self.last_seen, people);
        for person in people {
            let id = person.id as usize;
            self.last_seen.resize(self.last_seen.len().max(id + 1), Vec2::NAN);
            let before = std::mem::replace(&mut self.last_seen[id], person.position);
            if before.is_nan() {
                continue;
            }
            let mut near = self.roads.get(&cell_of(person.position)).into_iter().flatten();
            self.entries += u64::from(near.any(|road| {
                road.level == person.level
                    && road.holds(person.position)
                    && !road.holds(before)
                    && road.closed_throughout(self.last_time, time)
            }));
        }
        self.last_time = time;
    }
}

fn cell_of(point: Vec2) -> IVec2 {
    (point / CELL).floor().as_ivec2()
}

#[cfg(test)]
mod tests {
    use super::super::ground::tests::rectangle;
    use super::*;

    /// Entries by someone who walks east at 1 m/s, and reaches the road at `arrives` seconds.
    fn entries(arrives: f32, y: f32, level: i8) -> u64 {
        let signal = Signal { cycle: 60.0, open: 20.0, offset: 5.0, __non_exhaustive: () };
        let corners = rectangle([10.0, 0.0], [22.0, 3.0]);
        let mut lights = RedLights::new([Road { corners, level: 0, signal }]);
        for step in 0..400 {
            let time = step as f32 * 0.25;
            let person = Person { level, ..Person::at(0, 10.0 + time - arrives, y) };
            lights.sample(&[person], f64::from(time));
        }
        lights.entries
    }

    #[test]
    fn stepping_out_on_red_counts_once() {
        assert_eq!([2.0, 25.6, 40.0, 64.0].map(|arrives| entries(arrives, 1.0, 0)), [1; 4]);
    }

    #[test]
    fn finishing_a_crossing_begun_on_green_does_not_count() {
        assert_eq!([5.1, 24.9, 65.1].map(|arrives| entries(arrives, 1.0, 0)), [0; 3]);
    }

    #[test]
    fn passing_beside_or_above_the_road_does_not_count() {
        assert_eq!([entries(40.0, 3.5, 0), entries(40.0, 1.0, 1)], [0; 2]);
    }
}
