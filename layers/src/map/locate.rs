//! Which lane a point belongs to, and whether it is walkable at all.

use super::buckets::{Buckets, bounds};
use super::check::FARTHEST;
use super::outline::CAP_COVER;
use super::{Lane, Map, MapPlan, nearest_on_segment};
use glam::Vec2;
use std::ops::ControlFlow;

/// Metres to look, in turn, for a lane or cell. Most points are on one, or within a body of one.
const REACHES: [f32; 2] = [0.5, 6.0];

pub(super) fn index_streets(plan: &MapPlan) -> Buckets {
    let ends = |street: usize| plan.streets[street].ends.map(|node| plan.nodes[node as usize]);
    let half = |street: usize| plan.streets[street].width / 2.0;
    Buckets::new(
        plan.streets.len(),
        |street| {
            let [low, high] = bounds(ends(street));
            [low - half(street), high + half(street)]
        },
        |street, point| {
            let [from, to] = ends(street);
            nearest_on_segment(from, to, point).distance(point) - half(street)
        },
    )
}

impl Map {
    /// Whether `point` is walkable.
    pub fn contains(&self, point: Vec2, level: i8) -> bool {
        self.locate(point, level, |_| true).is_some()
    }

    /// Which connected part of the map `point` is on. No route joins two different parts.
    pub fn island(&self, point: Vec2, level: i8) -> Option<u32> {
        self.locate(point, level, |_| true).map(|lane| self.graph.island(lane))
    }

    /// Whether `test` holds for any of the streets that a segment may touch.
    pub(crate) fn any_street_along(
        &self,
        from: Vec2,
        to: Vec2,
        test: impl Fn(&Lane) -> bool,
    ) -> bool {
        let visit = |at: usize| {
            if test(&self.graph.lanes[at]) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        self.streets.along(from, to, visit).is_break()
    }

    /// The streets on `level` within `reach` of `point`, and perhaps others, each with the distance
    /// to its edge: negative inside it.
    #[inline]
    pub(crate) fn streets_near(
        &self,
        point: Vec2,
        level: i8,
        reach: f32,
    ) -> impl Iterator<Item = (u32, f32)> {
        let streets = self.streets.near(point, reach).map(|at| (at as u32, &self.graph.lanes[at]));
        streets.filter(move |(_, lane)| lane.level == level).map(move |(index, lane)| {
            (
                index,
                self.graph.nearest_on(index, point).distance(point) - lane.width / 2.0 * CAP_COVER,
            )
        })
    }

    /// Asks for what locating `point` will read, in stages as [`Buckets::prefetch`].
    #[inline(always)]
    pub(crate) fn prefetch_streets(&self, point: Vec2, stage: u8) {
        self.streets.prefetch(point, stage, &self.graph.lanes);
    }

    /// The lane to start or end a route on at `point`: one that `suits`, if any does there.
    pub(crate) fn locate(
        &self,
        point: Vec2,
        level: i8,
        suits: impl Fn(u32) -> bool,
    ) -> Option<u32> {
        // Further out, squared distances overflow.
        if !point.abs().cmple(Vec2::splat(2.0 * FARTHEST)).all() {
            return None;
        }
        REACHES.into_iter().find_map(|reach| {
            let mut best: Option<(f32, u32)> = None;
            // Lower is better. Being on a lane outranks suiting, which outranks everything else.
            let mut offer = |lane: u32, gap: f32, preference: f32, foot: Vec2| {
                let outside = if gap > 0.0 { 1e4 + 100.0 * gap } else { 0.0 };
                let rank = outside + if suits(lane) { 0.0 } else { 1e3 } + preference;
                if gap <= reach
                    && best.is_none_or(|best| (rank, lane) < best)
                    && (gap <= 0.0 || self.in_sight(foot, point, level))
                {
                    best = Some((rank, lane));
                }
            };
            for lane in self.streets.near(point, reach).map(|lane| lane as u32) {
                let street = &self.graph.lanes[lane as usize];
                let foot = self.graph.nearest_on(lane, point);
                let gap = foot.distance(point) - street.width / 2.0 * CAP_COVER;
                if street.level == level && gap <= reach {
                    offer(lane, gap, foot.distance(point).min(100.0) / 100.0, foot);
                }
            }
            for (index, gap) in self.mesh.near(point, level, reach).filter(|cell| cell.1 <= reach) {
                let cell = &self.mesh.cells[index as usize];
                let preference = if cell.prefer_streets { 2.0 } else { -1.0 };
                offer(self.lane_across(index, point), gap, preference, cell.inside(point));
            }
            best.map(|(_, lane)| lane)
        })
    }

    fn lane_across(&self, cell: u32, point: Vec2) -> u32 {
        let distance = |&lane: &u32| self.graph.nearest_on(lane, point).distance_squared(point);
        let lanes = self.graph.across(cell);
        lanes.clone().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(lanes.start)
    }

    /// The levels that have a floor within `radius` of `point`, ascending.
    #[doc(hidden)]
    pub fn floors_within(&self, point: Vec2, radius: f32) -> Vec<i8> {
        let mut levels: Vec<i8> = self.areas.iter().map(|area| area.level).collect();
        levels.dedup();
        levels.retain(|&level| self.mesh.cell_at(point, level, radius).is_some());
        levels
    }

    /// The lanes that have one of `tags` (any, if it is 0) and pass within `radius` of `point`.
    #[doc(hidden)]
    pub fn lanes_within(&self, point: Vec2, radius: f32, tags: u32) -> impl Iterator<Item = u32> {
        let tagged = move |lane: &Lane| tags == 0 || lane.tags & tags != 0;
        (0..self.lanes().len() as u32).filter(move |&lane| {
            tagged(&self.lanes()[lane as usize])
                && self.graph.nearest_on(lane, point).distance(point) <= radius
        })
    }
}
