//! Lines: queues that stand along a drawn path, in the order in which people got there.

use crate::map::{Map, Place};
use glam::Vec2;
use std::collections::VecDeque;

/// Metres between two people in a line.
pub(crate) const SPACING: f32 = 0.7;
/// Metres of line that a place has if it loads in batches and none is drawn, and from its seats.
const USUAL_LENGTH: f32 = 30.0;
const SET_BACK: f32 = 1.2;

/// A party in a line, or one person.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Waiter {
    /// The leader's.
    pub(crate) slot: u32,
    pub(crate) people: u32,
    /// The tick on which it joined.
    pub(crate) since: u32,
    /// Metres from the head to where it stands, or is moving up to.
    pub(crate) at: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Line {
    /// From the head, each with the metres to it.
    points: Vec<(Vec2, f32)>,
    pub(crate) waiters: VecDeque<Waiter>,
    /// Whether its place's users start and finish together.
    pub(crate) is_batch: bool,
    /// Those who hold the seats have started, so nobody gets on until all are off.
    pub(crate) is_running: bool,
    /// The tick on which someone was last let through.
    pub(crate) last_admitted: u32,
}

impl Line {
    /// The line of a place that has one.
    pub(crate) fn of(map: &Map, place: &Place) -> Option<Self> {
        let drawn = match place.line.is_empty() {
            true => place.batch.then(|| straight_out(map, place))?,
            false => place.line.clone(),
        };
        let points = drawn.iter().scan((drawn[0], 0.0), |(last, metres), &point| {
            *metres += std::mem::replace(last, point).distance(point);
            Some((point, *metres))
        });
        Some(Self { points: points.collect(), is_batch: place.batch, ..Self::default() })
    }

    /// The point so many metres from the head, or the far end.
    pub(crate) fn point(&self, metres: f32) -> Vec2 {
        let next = self.points.partition_point(|it| it.1 <= metres).max(1);
        let (from, passed) = self.points[next - 1];
        self.points.get(next).map_or(from, |to| from.move_towards(to.0, metres - passed))
    }

    /// Where someone at `metres` stops next on the way up to `wanted`: there, or at a corner before it.
    pub(crate) fn next_stop(&self, metres: f32, wanted: f32) -> f32 {
        let corner = self.points.partition_point(|it| it.1 < metres).checked_sub(1);
        corner.map_or(wanted, |corner| self.points[corner].1.max(wanted))
    }

    pub(crate) fn is_corner(&self, metres: f32) -> bool {
        self.points.iter().any(|it| it.1 == metres)
    }

    pub(crate) fn people(&self) -> u32 {
        self.waiters.iter().map(|waiter| waiter.people).sum()
    }

    /// Whether so many more fit, who will stand behind no more than `longest`.
    pub(crate) fn has_room(&self, people: u32, longest: u32) -> bool {
        let (ahead, length) = (self.people(), self.points[self.points.len() - 1].1);
        ahead == 0 || ahead <= longest && (ahead + people - 1) as f32 * SPACING <= length
    }

    /// The index of the waiter in `slot`, and the people ahead of it.
    pub(crate) fn find(&self, slot: usize) -> Option<(usize, u32)> {
        let at = self.waiters.iter().position(|waiter| waiter.slot as usize == slot)?;
        Some((at, self.waiters.iter().take(at).map(|waiter| waiter.people).sum()))
    }
}

/// A line from beside the seats, the way that has most room.
fn straight_out(map: &Map, place: &Place) -> Vec<Vec2> {
    const SIXTEENTH: Vec2 = Vec2::new(0.923_879_5, 0.382_683_43);
    let middle = place.slots.iter().sum::<Vec2>() / place.slots.len() as f32;
    let middle =
        if map.in_sight(place.slots[0], middle, place.level) { middle } else { place.slots[0] };
    let clear = place.slots.iter().map(|slot| slot.distance(middle)).fold(0.0, f32::max) + SET_BACK;
    let room = |heading: Vec2| {
        let steps = (0..=(USUAL_LENGTH / SPACING) as u32).map(|step| clear + step as f32 * SPACING);
        steps
            .take_while(|metres| {
                map.in_sight(middle, middle + heading * (metres + 0.4), place.level)
            })
            .last()
    };
    let headings =
        std::iter::successors(Some(Vec2::X), |heading| Some(heading.rotate(SIXTEENTH))).take(16);
    let best = headings
        .filter_map(|heading| Some((heading, room(heading)?)))
        .reduce(|a, b| if b.1 > a.1 { b } else { a });
    best.map_or(vec![place.slots[0]], |(heading, metres)| {
        vec![middle + heading * clear, middle + heading * metres]
    })
}
