//! Doors: the narrow places of a floor, found from its walls alone.

use super::buckets::{Buckets, bounds};
use super::{CLEARANCE, Map, nearest_on_segment};
use glam::Vec2;
use std::collections::BTreeSet;
use std::ops::ControlFlow;

/// Metres. Nobody passes a narrower gap, and a wider one is open ground.
const WIDTHS: std::ops::Range<f32> = 0.45..6.1;
/// Metres from a door within which a way that ends there leads through it, as one to its post does.
const THRESHOLD: f32 = 0.6;

/// The shortest line from a corner that juts out to the wall across from it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Door {
    posts: [Vec2; 2],
    level: i8,
}

impl Door {
    pub(crate) fn width(&self) -> f32 {
        self.posts[0].distance(self.posts[1])
    }

    pub(crate) fn distance(&self, point: Vec2) -> f32 {
        nearest_on_segment(self.posts[0], self.posts[1], point).distance(point)
    }

    /// How far along the way from `from` to `to`, from 0 to 1, it is reached.
    fn reached(&self, from: Vec2, to: Vec2) -> Option<f32> {
        let ([post, other], way) = (self.posts, to - from);
        let [along, across] = [other - post, way]
            .map(|line| (post - from).perp_dot(line) / way.perp_dot(other - post));
        let through = [along, across].iter().all(|share| (0.0..=1.0).contains(share));
        let up_to = || self.distance(to) < THRESHOLD && self.distance(from) >= THRESHOLD;
        if through { Some(along) } else { up_to().then_some(1.0) }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Doors {
    pub(crate) all: Vec<Door>,
    index: Buckets,
}

impl Doors {
    /// Of several within a metre or so, such as the two faces of a thin wall, the narrowest is kept.
    pub(crate) fn of(map: &Map) -> Self {
        let mut all = Vec::new();
        for (ring, level) in
            map.areas().iter().flat_map(|area| area.rings.iter().map(|ring| (ring, area.level)))
        {
            let corners = ring
                .iter()
                .copied()
                .zip(ring.iter().cycle().skip(1))
                .zip(ring.iter().cycle().skip(2));
            all.extend(corners.filter_map(|((before, &corner), &after)| {
                across_from(map, [before, corner, after], level)
            }));
        }
        all.sort_by(|a, b| a.width().total_cmp(&b.width()));
        let mut taken = BTreeSet::new();
        all.retain(|door| {
            let [x, y] = (door.posts[0] + door.posts[1]).floor().as_ivec2().to_array();
            let mut around =
                (-1..=1).flat_map(|right| (-1..=1).map(move |up| (door.level, x + right, y + up)));
            !around.any(|square| taken.contains(&square)) && taken.insert((door.level, x, y))
        });
        let extent = |at: usize| {
            let [low, high] = bounds(all[at].posts);
            [low - THRESHOLD, high + THRESHOLD]
        };
        let index =
            Buckets::new(all.len(), extent, |at, point| all[at].distance(point) - THRESHOLD);
        Self { all, index }
    }

    /// The first door on the way from `from` to `to`, and the metres to it.
    pub(crate) fn first_between(&self, from: Vec2, to: Vec2, level: i8) -> Option<(u32, f32)> {
        let mut first: Option<(f32, u32)> = None;
        let _ = self.index.along(from, to, |at| {
            let share = self.all[at].reached(from, to).filter(|_| self.all[at].level == level);
            first = share
                .map(|it| (it, at as u32))
                .filter(|&it| first.is_none_or(|first| it < first))
                .or(first);
            ControlFlow::Continue(())
        });
        first.map(|(share, door)| (door, share * from.distance(to)))
    }
}

/// The door whose post is `corner`, if that juts into a floor.
fn across_from(map: &Map, [before, corner, after]: [Vec2; 3], level: i8) -> Option<Door> {
    /// How far a door may lean towards the walls that meet at its post, as a cosine.
    const LEAN: f32 = 0.05;
    // Walkable ground is on the left, so a corner that juts out turns right.
    if (corner - before).perp_dot(after - corner) >= 0.0 {
        return None;
    }
    map.mesh.cell_at(corner, level, 2.0 * CLEARANCE + 0.2)?;
    let sides = [before, after].map(|end| (end - corner).normalize_or_zero());
    let gaps = map.walls.near(corner, level, WIDTHS.end).filter_map(|wall| {
        let gap = -wall.offset(corner);
        let facing = wall.along.perp_dot(corner - wall.from) > 0.0;
        (facing
            && gap.length() > 1e-3
            && sides.iter().all(|side| side.dot(gap) <= LEAN * gap.length()))
        .then_some(gap)
    });
    let gap = gaps.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
    let is_open = map.in_sight(corner + gap * 0.05, corner + gap * 0.95, level);
    (is_open && WIDTHS.contains(&gap.length()))
        .then_some(Door { posts: [corner, corner + gap], level })
}
