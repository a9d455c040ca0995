//! Height: how high the ground is, who can meet whom, and how fast a slope or a terrain is walked.

use super::buckets::Buckets;
use super::surface::Patch;
use super::{Map, MapPlan};
use glam::Vec2;

/// Metres between two levels that have no surface, for telling who meets whom.
const STOREY: f32 = 4.0;
/// Metres from a node where two such levels join within which they are at one height.
const FOOT: f32 = 3.0;
/// Metres further over which they part. On a map with no heights at all they part at once, and
/// those within this of the node avoid people on every level.
const RAMP: f32 = 8.0;
/// Metres between two heights at one point below which they are the same ground.
const SAME_GROUND: f32 = 0.5;
/// Metres ahead to which a walker feels the slope. More rise than this is a drop, and no slope.
const STRIDE: f32 = 0.6;
/// The share of the free speed that is kept over the ground plan, by rise over run. Stairs are from
/// Weidmann 1993: 0.61 m/s up and 0.69 down, where people make 1.34 on the flat.
const PACES: [[f32; 2]; 8] = [
    [-1.0, 0.42],
    [-0.55, 0.515],
    [-0.2, 0.95],
    [-0.1, 1.0],
    [0.03, 1.0],
    [0.2, 0.8],
    [0.55, 0.455],
    [1.0, 0.37],
];

#[derive(Debug, Default)]
pub(super) struct Relief {
    /// By level, as a byte: its surfaces in the plan.
    surfaces: Vec<Vec<u32>>,
    /// Each node at which streets of a level leave one that is nearer the ground, and the two levels.
    feet: Vec<(Vec2, [i8; 2])>,
    index: Buckets,
}

impl Relief {
    pub(super) fn new(plan: &MapPlan) -> Self {
        let mut surfaces = vec![Vec::new(); if plan.surfaces.is_empty() { 0 } else { 256 }];
        for (at, surface) in (0..).zip(&plan.surfaces) {
            surfaces[usize::from(surface.level() as u8)].push(at);
        }
        let ends = plan.streets.iter().flat_map(|it| it.ends.map(|node| (node, it.level)));
        let mut ends: Vec<(u32, i8)> = ends.collect();
        ends.sort_unstable_by_key(|&(node, level)| (node, level.unsigned_abs(), level));
        ends.dedup();
        let feet = ends.chunk_by(|a, b| a.0 == b.0).flat_map(|met| {
            met[1..].iter().map(|&(node, level)| (plan.nodes[node as usize], [level, met[0].1]))
        });
        let feet: Vec<_> = feet.collect();
        let extent = |at: usize| [feet[at].0 - FOOT - RAMP, feet[at].0 + FOOT + RAMP];
        let index = Buckets::new(feet.len(), extent, |_, _| 0.0);
        Self { surfaces, feet, index }
    }
}

impl Map {
    /// Whether any level has a height.
    pub fn has_heights(&self) -> bool {
        !self.plan.surfaces.is_empty()
    }

    /// Whether agents on different levels can meet.
    pub(crate) fn levels_meet(&self) -> bool {
        self.has_heights() || !self.relief.feet.is_empty()
    }

    #[inline]
    pub(super) fn patch(&self, point: Vec2, level: i8) -> Option<Patch> {
        let surfaces = self.relief.surfaces.get(usize::from(level as u8))?;
        surfaces.iter().find_map(|&at| self.plan.surfaces[at as usize].at(point))
    }

    /// Metres: the height of the ground at a point of a level. It is 0 where the map gives none.
    #[inline]
    pub fn height(&self, point: Vec2, level: i8) -> f32 {
        self.patch(point, level).map_or(0.0, |patch| patch.height)
    }

    /// [`Self::height`], with one made up for the bridges and tunnels of a map that has none.
    #[doc(hidden)]
    #[inline]
    pub fn meeting_height(&self, point: Vec2, level: i8) -> f32 {
        if let Some(patch) = self.patch(point, level) {
            return patch.height;
        }
        let own = STOREY * f32::from(level);
        self.nearest_foot(point, level).map_or(own, |(metres, base)| {
            let base = STOREY * f32::from(base);
            match self.has_heights() {
                true => base + (own - base) * ((metres - FOOT) / RAMP).clamp(0.0, 1.0),
                false if metres < FOOT => base,
                false => own,
            }
        })
    }

    /// Whether a point of a bridge or a tunnel is near where that joins another level.
    #[inline]
    pub(crate) fn is_at_a_join(&self, point: Vec2, level: i8) -> bool {
        self.nearest_foot(point, level).is_some_and(|(metres, _)| metres < RAMP)
    }

    /// The metres to where a level leaves one that is nearer the ground, and that level.
    #[inline]
    fn nearest_foot(&self, point: Vec2, level: i8) -> Option<(f32, i8)> {
        let Relief { feet, index, .. } = &self.relief;
        let near = (level != 0).then(|| index.near(point, 0.0)).into_iter().flatten();
        near.filter(|&at| feet[at].1[0] == level)
            .map(|at| (feet[at].0.distance(point), feet[at].1[1]))
            .min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Whether a point is on a level's own ground, and not on what it borrows where it joins another.
    #[doc(hidden)]
    pub fn owns(&self, point: Vec2, level: i8) -> bool {
        self.patch(point, level).is_none_or(|patch| patch.owned)
    }

    /// Whether two levels are the same ground at a point.
    #[inline]
    pub(crate) fn same_ground(&self, point: Vec2, [own, other]: [i8; 2]) -> bool {
        let gap = || Some(self.patch(point, own)?.height - self.patch(point, other)?.height);
        own == other || gap().is_some_and(|gap| gap.abs() < SAME_GROUND)
    }

    /// The ground within a metre of a point in space, and its level.
    pub fn ground_near(&self, point: Vec2, height: f32) -> Option<(Vec2, i8)> {
        const REACH: f32 = 1.0;
        let levels = self.areas.chunk_by(|a, b| a.level == b.level).map(|areas| areas[0].level);
        let found = levels.filter_map(|level| {
            let beside = || {
                Some(
                    self.mesh.cells[self.mesh.cell_at(point, level, REACH)? as usize].inside(point),
                )
            };
            let at = self.has_room(point, level, 0.1).then_some(point).or_else(beside);
            let at = at.or(self.contains(point, level).then_some(point))?;
            let metres = (at - point).extend(self.height(at, level) - height).length();
            let borrowed = if self.owns(at, level) { 0.0 } else { 0.3 };
            (metres <= REACH).then_some((metres + borrowed, level.unsigned_abs(), at, level))
        });
        let best = found.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        best.map(|(.., at, level)| (at, level))
    }

    /// Whether anything but the crowd changes how fast people walk.
    pub(crate) fn changes_pace(&self) -> bool {
        self.has_heights() || !self.plan.terrains.is_empty()
    }

    /// The share of its free speed at which someone walks from a point along a unit vector.
    #[inline]
    pub(crate) fn pace(&self, point: Vec2, level: i8, heading: Vec2) -> f32 {
        let rise = || {
            Some(
                self.patch(point + heading * STRIDE, level)?.height
                    - self.patch(point, level)?.height,
            )
        };
        let slope =
            rise().map(|rise| rise / STRIDE).filter(|slope| slope.abs() < 1.3).unwrap_or(0.0);
        let slope = slope.clamp(-1.0, 1.0);
        let above = PACES.iter().position(|it| it[0] >= slope).unwrap_or(0).max(1);
        let ([from, slow], [to, fast]) = (PACES[above - 1], PACES[above]);
        (slow + (fast - slow) * (slope - from) / (to - from)) * self.terrain_at(point, level)[1]
    }

    /// The cost and the speed of the ground at a point.
    #[inline]
    pub(crate) fn terrain_at(&self, point: Vec2, level: i8) -> [f32; 2] {
        let lane = (!self.plan.terrains.is_empty()).then(|| self.locate(point, level, |_| true));
        lane.flatten().map_or([1.0; 2], |lane| self.terrain(self.graph.lanes[lane as usize].tags))
    }

    /// What a route counts for a metre of ground with these tags, and the share of the free speed there.
    #[inline]
    pub(crate) fn terrain(&self, tags: u32) -> [f32; 2] {
        let terrains = self.plan.terrains.iter().filter(|terrain| terrain.tags & tags != 0);
        terrains.fold([1.0; 2], |[cost, speed], it| [cost * it.cost / it.speed, speed * it.speed])
    }

    /// The heights at which most ground lies, ascending and at least 2 m apart. Ground that nowhere
    /// lies over other ground is one storey.
    #[doc(hidden)]
    pub fn storeys(&self) -> Vec<f32> {
        const APART: f32 = 2.0;
        let mut areas = std::collections::BTreeMap::<i32, f32>::new();
        for cell in self.mesh.cells.iter().filter(|cell| self.owns(cell.centre(), cell.level)) {
            *areas
                .entry((4.0 * self.height(cell.centre(), cell.level)).round() as i32)
                .or_default() += cell.size();
        }
        let least = areas.values().sum::<f32>() / 50.0;
        let mut areas: Vec<(f32, f32)> =
            areas.into_iter().map(|(at, area)| (at as f32 / 4.0, area)).collect();
        areas.sort_by(|a, b| b.1.total_cmp(&a.1));
        let is_stacked = self.areas.iter().any(|area| area.level != self.areas[0].level);
        let mut storeys: Vec<f32> = Vec::new();
        for (height, area) in areas {
            let is_new = is_stacked
                && area >= least
                && storeys.iter().all(|it| (it - height).abs() >= APART);
            storeys.extend((storeys.is_empty() || is_new).then_some(height));
        }
        storeys.sort_by(f32::total_cmp);
        storeys
    }
}
