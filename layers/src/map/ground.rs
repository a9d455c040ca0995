//! Where the centre of one kind of walker may be: what navmeshes and rasters are made from.

use super::outline::{self, polygon, strip, union};
use super::{Area, Floor, Map, Street, Wall, Walls};
use geo::{BooleanOps, MultiPolygon, Polygon, Simplify};
use glam::Vec2;

/// The walkable area without closed lanes and avoided tags, shrunk by the walker's body.
#[derive(Debug)]
pub(crate) struct Ground {
    pub(crate) areas: Vec<Area>,
    /// The edges of `areas`.
    pub(crate) rim: Walls,
    pub(crate) portals: Vec<Portal>,
    /// Metres from `rim` to the walls.
    pub(crate) margin: f32,
}

/// A landing, or a node that streets on two levels share.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portal {
    pub(crate) point: Vec2,
    pub(crate) levels: [i8; 2],
}

impl Ground {
    pub(crate) fn new(map: &Map, closed: &[bool], avoided: u32, margin: f32) -> Self {
        let plan = &map.plan;
        let streets = plan.streets.iter().zip(closed);
        let open: Vec<&Street> = streets
            .filter(|&(street, &shut)| !shut && street.tags & avoided == 0)
            .map(|(street, _)| street)
            .collect();
        let shrink = |areas: &[Area]| areas.iter().flat_map(|area| plain(area, margin)).collect();
        let areas: Vec<Area> = if avoided == 0 && !closed.contains(&true) {
            shrink(map.areas())
        } else {
            let (shunned, liked): (Vec<&Floor>, _) =
                plan.floors.iter().partition(|floor| floor.tags & avoided != 0);
            let cuts = shunned.into_iter().map(outline::floor).chain(barriers(map, closed));
            let floors = without(union(liked.into_iter().map(outline::floor)), &union(cuts));
            let floors = floors.iter().map(|area| (area.level, polygon(&area.rings)));
            shrink(&union(open.iter().map(|s| (s.level, strip(plan, s))).chain(floors)))
        };
        Self { rim: Walls::of(&areas), portals: portals(map, &open, margin), areas, margin }
    }

    /// The nearest point of the ground to one that is against a wall. Any other comes back as it is.
    pub(crate) fn snap(&self, point: Vec2, level: i8) -> Vec2 {
        /// Metres inside the rim, so that rounding cannot put the result outside.
        const INSET: f32 = 0.015;
        let along = |wall: &Wall| (wall.to - wall.from).normalize_or_zero();
        let depth = |wall: &Wall| along(wall).perp_dot(point - wall.from);
        // Of two walls that meet at the nearest point, the one that faces it tells the side.
        let rank = |wall: &Wall| wall.distance(point) - 0.01 * depth(wall).abs();
        let near = self.rim.near(point, level, 2.0 * self.margin + 0.4);
        let nearest = near.min_by(|a, b| rank(a).total_cmp(&rank(b)));
        let Some(wall) = nearest.filter(|wall| depth(wall) < 0.0 || wall.distance(point) < INSET)
        else {
            return point;
        };
        let length = wall.from.distance(wall.to);
        let end = (4.0 * INSET).min(length / 2.0);
        let foot = (point - wall.from).dot(along(wall)).min(length - end).max(end);
        wall.from + along(wall) * foot + along(wall).perp() * INSET
    }
}

/// An area shrunk, without the slight kinks that are a third of a city's corners and slow a search.
/// They go first, because shrinking mends any outline that then crosses itself.
fn plain(area: &Area, margin: f32) -> Vec<Area> {
    /// Metres that an outline may move.
    const KINK: f64 = 0.03;
    /// Metres. Polyanya cannot tell the sides of a shorter edge apart, and loses the way past it.
    const SHORTEST_EDGE: f32 = 0.02;
    let mut parts = outline::shrink(&polygon(&area.rings).simplify(KINK), area.level, margin);
    for ring in parts.iter_mut().flat_map(|part| &mut part.rings) {
        ring.dedup_by(|corner, kept| corner.distance(*kept) < SHORTEST_EDGE);
        let first = ring[0];
        ring.pop_if(|last| last.distance(first) < SHORTEST_EDGE);
    }
    parts.retain(|part| part.rings[0].len() >= 3);
    parts.iter_mut().for_each(|part| part.rings.retain(|ring| ring.len() >= 3));
    parts
}

/// The outlines of everything closed. A path that meets none is not affected.
pub(crate) fn closed_edges(map: &Map, closed: &[bool]) -> Walls {
    let streets = map.plan.streets.iter().zip(closed).filter(|(_, shut)| **shut);
    let strips = streets.map(|(street, _)| (street.level, strip(&map.plan, street)));
    Walls::of(&union(strips.chain(barriers(map, closed))))
}

/// A thin wall along each gate whose lanes are all closed on one side of it.
fn barriers(map: &Map, closed: &[bool]) -> impl Iterator<Item = (i8, Polygon)> {
    let graph = &map.graph;
    let mut gates = Vec::new();
    for (lane, _) in graph.lanes.iter().zip(closed).filter(|(lane, shut)| **shut && lane.is_open())
    {
        for node in lane.ends {
            let leaving = graph.leaving(node).iter();
            let mut beside = leaving.filter(|&&link| graph.lane(link).cell() == lane.cell());
            let gate = graph.gate(node).filter(|&gate| gate < map.mesh.gates.len());
            if beside.all(|link| closed[link.lane() as usize]) {
                gates.extend(gate.map(|gate| (gate, lane.level)));
            }
        }
    }
    gates.sort_unstable();
    gates.dedup();
    gates.into_iter().map(|(gate, level)| {
        // A gate stops short of the walls. The barrier reaches them.
        let [from, to] = map.mesh.gates[gate];
        let along = (to - from).normalize_or(Vec2::X);
        let (beyond, aside) = (along * super::CLEARANCE, along.perp() * 0.01);
        let (from, to) = (from - beyond, to + beyond);
        (level, polygon(&[vec![from - aside, to - aside, to + aside, from + aside]]))
    })
}

fn without(areas: Vec<Area>, cuts: &[Area]) -> Vec<Area> {
    let mut levels: Vec<i8> = areas.iter().map(|area| area.level).collect();
    levels.dedup();
    let on = |areas: &[Area], level: i8| -> MultiPolygon {
        areas.iter().filter(|area| area.level == level).map(|area| polygon(&area.rings)).collect()
    };
    let cut = |level| outline::areas(&on(&areas, level).difference(&on(cuts, level)), level);
    levels.into_iter().flat_map(cut).collect()
}

fn portals(map: &Map, streets: &[&Street], margin: f32) -> Vec<Portal> {
    let wide = streets.iter().filter(|street| street.width > 2.0 * margin);
    let mut ends: Vec<_> = wide.flat_map(|s| s.ends.map(|node| (node, s.level))).collect();
    ends.sort_unstable();
    ends.dedup();
    let landings = map.plan.landings.iter();
    let mut portals: Vec<_> =
        landings.map(|it| Portal { point: it.point, levels: it.levels }).collect();
    for meeting in ends.chunk_by(|a, b| a.0 == b.0) {
        for (index, &(node, lower)) in meeting.iter().enumerate() {
            let point = map.plan.nodes[node as usize];
            let above = meeting[index + 1..].iter();
            portals.extend(above.map(|&(_, upper)| Portal { point, levels: [lower, upper] }));
        }
    }
    portals
}
