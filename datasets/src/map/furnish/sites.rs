//! Finding where people can stand without being in anyone's way.

use crate::map::kinds::{SLOT_INSET, SLOT_PITCH};
use crate::map::outline::signed_area;
use crate::map::tags;
use glam::Vec2;
use rstar::primitives::{GeomWithData, Line};
use rstar::{AABB, PointDistance, RTree};
use throng_layers::map::MapPlan;

const MOST_SLOTS: usize = 5;
/// Metres from one site to the next. Along a street they change sides, so none faces another.
const SPACING: f32 = 5.0;
/// On a map with room for more sites than this, they are spread further apart.
const MOST_SITES: f32 = 1e6;
/// Metres kept between a slot and another street, and between a slot and a crossing.
const FROM_STREET: f32 = 0.8;
const FROM_CROSSING: f32 = 3.0;

/// A short row of slots against a wall.
pub(super) struct Site {
    pub(super) slots: Vec<Vec2>,
    pub(super) level: i8,
}

/// A street's centre line or a floor's side, and how far slots must keep from it.
type Obstacle = GeomWithData<Line<[f32; 2]>, Keep>;

struct Keep {
    level: i8,
    metres: f32,
    street: Option<usize>,
}

/// Every site on a way at least `room` metres wide.
pub(super) fn find(plan: &MapPlan, room: f32) -> Vec<Site> {
    let (survey, spacing) = (Survey::new(plan), SPACING * (most(plan) / MOST_SITES).max(1.0));
    let mut sites = Vec::new();
    let mut add = |slots: Vec<Vec2>, level| {
        sites.extend((!slots.is_empty()).then_some(Site { slots, level }));
    };
    for (index, street) in plan.streets.iter().enumerate() {
        let passing_only = street.tags & (tags::CROSSING | tags::STEPS) != 0;
        if street.width < room || passing_only || street.signal.is_some() {
            continue;
        }
        let [from, to] = street.ends.map(|node| plan.nodes[node as usize]);
        let left = (to - from).normalize_or_zero().perp() * (street.width / 2.0 - SLOT_INSET);
        for (row, side) in rows(from, to, spacing).zip([left, -left].into_iter().cycle()) {
            let slots = row.map(|point| point + side);
            add(slots.filter(|&p| survey.is_free(p, street.level, index)).collect(), street.level);
        }
    }
    for (level, [from, to]) in floor_sides(plan) {
        let inward = (to - from).normalize_or_zero().perp();
        for row in rows(from, to, spacing) {
            let roomy = row.filter(|&point| survey.has_room(point, inward, level, room));
            let slots = roomy.map(|point| point + inward * SLOT_INSET);
            add(slots.filter(|&p| survey.is_free(p, level, usize::MAX)).collect(), level);
        }
    }
    sites
}

/// An upper bound on the number of sites, which is quick to find.
pub(super) fn most(plan: &MapPlan) -> f32 {
    let streets = plan.streets.iter().map(|street| street.ends.map(|n| plan.nodes[n as usize]));
    let lines = streets.chain(floor_sides(plan).map(|(_, side)| side));
    lines.map(|[from, to]| (from.distance(to) / SPACING).max(1.0)).sum()
}

/// Rows of points a slot apart, spread evenly along a line.
fn rows(from: Vec2, to: Vec2, spacing: f32) -> impl Iterator<Item = impl Iterator<Item = Vec2>> {
    let (along, length) = (to - from).normalize_and_length();
    let rows = (length / spacing).floor().max(1.0);
    let slots = ((length / SLOT_PITCH) as usize).min(MOST_SLOTS);
    (0..rows as usize).map(move |row| {
        let first = length * (row as f32 + 0.5) / rows - SLOT_PITCH * (slots as f32 - 1.0) / 2.0;
        (0..slots).map(move |slot| from + along * (first + SLOT_PITCH * slot as f32))
    })
}

/// Each floor's sides, with the floor on their left.
fn floor_sides(plan: &MapPlan) -> impl Iterator<Item = (i8, [Vec2; 2])> {
    plan.floors.iter().flat_map(|floor| {
        floor.rings.iter().enumerate().flat_map(|(index, ring)| {
            let sides = ring.iter().zip(ring.iter().cycle().skip(1));
            let forward = (signed_area(ring) > 0.0) == (index == 0);
            let level = floor.level;
            sides.map(move |(&a, &b)| (level, if forward { [a, b] } else { [b, a] }))
        })
    })
}

struct Survey {
    obstacles: RTree<Obstacle>,
    /// Metres: the most that any obstacle asks for.
    reach: f32,
}

impl Survey {
    fn new(plan: &MapPlan) -> Self {
        let obstacle =
            |[a, b]: [Vec2; 2], keep| Obstacle::new(Line::new(a.to_array(), b.to_array()), keep);
        let streets = plan.streets.iter().enumerate().map(|(index, street)| {
            let crossing = street.tags & tags::CROSSING != 0 || street.signal.is_some();
            let metres = street.width / 2.0 + if crossing { FROM_CROSSING } else { FROM_STREET };
            let keep = Keep { level: street.level, metres, street: Some(index) };
            obstacle(street.ends.map(|node| plan.nodes[node as usize]), keep)
        });
        let walls = floor_sides(plan).map(|(level, ends)| {
            obstacle(ends, Keep { level, metres: 0.9 * SLOT_INSET, street: None })
        });
        let obstacles: Vec<_> = streets.chain(walls).collect();
        let reach = obstacles.iter().map(|obstacle| obstacle.data.metres).fold(0.0, f32::max);
        Self { obstacles: RTree::bulk_load(obstacles), reach }
    }

    /// The obstacles on a level that may be within `reach`, with their distances.
    fn near(&self, point: Vec2, level: i8, reach: f32) -> impl Iterator<Item = (&Keep, f32)> {
        let around = AABB::from_corners((point - reach).to_array(), (point + reach).to_array());
        self.obstacles
            .locate_in_envelope_intersecting(&around)
            .filter(move |obstacle| obstacle.data.level == level)
            .map(move |obstacle| (&obstacle.data, obstacle.distance_2(&point.to_array()).sqrt()))
    }

    fn is_free(&self, slot: Vec2, level: i8, own_street: usize) -> bool {
        self.near(slot, level, self.reach)
            .all(|(keep, distance)| keep.street == Some(own_street) || distance >= keep.metres)
    }

    /// Whether a disc `room` across fits against the wall at this point.
    fn has_room(&self, point: Vec2, inward: Vec2, level: i8, room: f32) -> bool {
        self.near(point + inward * room / 2.0, level, room / 2.0)
            .all(|(keep, distance)| keep.street.is_some() || distance >= 0.49 * room)
    }
}
