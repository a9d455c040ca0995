//! `flowfield`: a Dijkstra field for each destination, shared by everyone bound there.
//!
//! An agent reads its way down the field when it sets off, and again if it is pushed off that way.
//! So a field can be dropped at any time, and a crowd may have more destinations than memory has
//! room for fields.

mod cache;
mod field;
mod raster;
mod taut;

use super::paths::{Finder, Inquiry, Waypoint};
use crate::map::{Ground, Map};
use crate::{Archive, Problem};
use cache::Cache;
use glam::Vec2;
use raster::Raster;

/// Cells of a field that take about as long as one expansion of the lane graph, and are charged so.
const CELLS_PER_EXPANSION: u64 = 3;

#[derive(Clone, Default)]
pub(super) struct FlowFields {
    cache: Cache,
    cells: Vec<u32>,
    points: Vec<Vec2>,
}

impl Finder for FlowFields {
    type Baked = Raster;

    fn bake(map: &Map, ground: &Ground) -> Result<Raster, Problem> {
        Raster::new(map, ground)
    }

    fn find(
        &mut self,
        raster: &Raster,
        inquiry: &mut Inquiry<'_>,
        path: &mut Vec<Waypoint>,
    ) -> Option<()> {
        let (ground, [from, to]) = (inquiry.ground, inquiry.ends);
        let [start, goal] = [raster.locate(ground, from)?, raster.locate(ground, to)?];
        if from.level == to.level && ground.rim.clear(from.point, to.point, to.level) {
            path.push(to);
            return Some(());
        }
        raster.joins(start, goal).then_some(())?;
        let (field, unpaid) = self.cache.reach(raster, inquiry.kind, [start, goal]);
        field.descend(raster, start, goal, &mut self.cells);
        inquiry.work.route_cache_hits += u64::from(unpaid == 0);
        inquiry.work.route_expansions +=
            (u64::from(unpaid) + 2 * self.cells.len() as u64) / CELLS_PER_EXPANSION;

        self.points.clear();
        self.points.push(from.point);
        for (index, &cell) in self.cells.iter().enumerate() {
            let Waypoint { point, level } = raster.centre(cell);
            self.points.push(point);
            let stretch_end = match self.cells.get(index + 1) {
                None => to.point,
                Some(&next) if raster.centre(next).level != level => raster.portal(cell, next)?,
                Some(_) => continue,
            };
            self.points.push(stretch_end);
            taut::pull(&ground.rim, level, &self.points, path);
            self.points.clear();
            self.points.push(stretch_end);
        }
        (self.cells.last() == Some(&goal)).then_some(())
    }

    fn forget(&mut self) {
        self.cache = Cache::default();
    }

    fn save(&self, archive: &mut Archive) {
        self.cache.save(archive);
    }

    fn load(&mut self, archive: &Archive) -> Result<(), Problem> {
        Cache::load(archive).map(|cache| self.cache = cache)
    }
}
