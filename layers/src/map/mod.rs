//! The world that agents walk in: walkable area, walls, lanes, crossings and places.
//!
//! Every source becomes a [`MapPlan`], and [`Map::new`] builds the rest from that alone.

mod axes;
mod bake;
mod buckets;
mod check;
mod crossing;
mod doors;
mod graph;
mod ground;
mod groups;
mod islands;
mod locate;
mod mesh;
mod obstacles;
mod outline;
mod overlay;
mod place;
mod plan;
mod region;
mod relief;
mod roads;
mod sample;
mod storeys;
mod surface;
mod walls;

pub use axes::{Axes, Up};
pub use bake::Baking;
pub use crossing::Crossing;
pub use graph::Lane;
pub use obstacles::Obstacle;
pub use outline::Area;
pub use plan::{
    Floor, Landing, LinkKind, MapPlan, OffMeshLink, Place, Scenery, Signal, Street, Terrain,
};
#[doc(hidden)]
pub use region::Region;
pub use roads::{Road, Roads};
#[doc(hidden)]
pub use surface::Patch;
pub use surface::Surface;
pub use walls::Wall;
#[doc(hidden)]
pub use {bake::MOST_TRIANGLES, storeys::Storey};
#[doc(hidden)]
pub use {groups::Groups, roads::Light};
pub use {obstacles::Obstacles, overlay::Overlay, overlay::SavedOverlay};

pub(crate) use buckets::bounds;
pub(crate) use crossing::Crossings;
pub(crate) use doors::Doors;
pub(crate) use graph::{LaneGraph, Link};
pub(crate) use ground::{Ground, Portal, closed_edges};
pub(crate) use mesh::{CLEARANCE, Mesh, triangles};
pub(crate) use obstacles::brushes;
pub(crate) use outline::CAP_COVER;
pub(crate) use roads::{
    Conflict, LONGEST, Line, Network, RoadLane, Sample, Turn, WIDEST, approach,
};
pub(crate) use walls::{WALL_MARGIN, Walls, nearest_on_segment};

use crate::Problem;
use buckets::Buckets;
use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::sync::Arc;

/// A built map. It never changes, so simulations share it.
#[derive(Debug)]
pub struct Map {
    plan: MapPlan,
    areas: Vec<Area>,
    walkable_area: f64,
    bounds: [Vec2; 2],
    pub(crate) walls: Arc<Walls>,
    /// Which of the plan's streets pass through each part of the map.
    streets: Buckets,
    /// Running total of the area of each street, then each cell, for sampling.
    ground: Vec<f32>,
    pub(crate) mesh: Mesh,
    pub(crate) graph: LaneGraph,
    pub(crate) crossings: Crossings,
    pub(crate) network: Network,
    relief: relief::Relief,
    /// The island that random points keep to, if they do.
    main_island: Option<u32>,
}

impl Map {
    /// Builds the walkable area, walls, lanes and crossings of a plan.
    pub fn new(mut plan: MapPlan) -> Result<Self, Problem> {
        plan.check()?;
        plan.nodes.shrink_to_fit();
        plan.streets.shrink_to_fit();
        plan.places.shrink_to_fit();
        let areas = outline::walkable(&plan);
        let mut map = Self {
            walkable_area: areas.iter().map(Area::size).sum::<f64>() - borrowed_area(&plan),
            bounds: bounds(areas.iter().flat_map(|area| area.rings.iter().flatten().copied())),
            walls: Arc::new(Walls::of(&areas).with_screens()),
            relief: relief::Relief::new(&plan),
            main_island: None,
            streets: locate::index_streets(&plan),
            mesh: Mesh::new(&plan)?,
            ground: Vec::new(),
            graph: LaneGraph::default(),
            crossings: Crossings::default(),
            network: Network::default(),
            areas,
            plan,
        };
        map.graph = LaneGraph::new(&map)?;
        if map.graph.lanes.is_empty() {
            return Err(Problem::new(format!(
                "the map has nowhere to walk: it needs a street, or a floor over {} m wide",
                2.0 * CLEARANCE
            )));
        }
        map.main_island =
            map.plan.keep_to_main_ground.then(|| Some(map.islands().first()?.0)).flatten();
        map.ground = sample::running_areas(&map);
        map.crossings = Crossings::new(&map);
        if map.plan.roads.is_driven {
            map.build_roads()?;
        }
        map.places()
            .iter()
            .filter(|place| place.has_line())
            .try_for_each(|place| place.check_on(&map))?;
        Ok(map)
    }

    /// What it was built from.
    pub fn plan(&self) -> &MapPlan {
        &self.plan
    }

    /// The lowest and highest corner of the walkable area.
    pub fn bounds(&self) -> [Vec2; 2] {
        self.bounds
    }

    /// The walkable polygons. Those on one level do not overlap.
    pub fn areas(&self) -> &[Area] {
        &self.areas
    }

    /// Square metres of walkable ground, over all levels.
    pub fn walkable_area(&self) -> f64 {
        self.walkable_area
    }

    /// The edges of the walkable polygons.
    pub fn walls(&self) -> &[Wall] {
        self.walls.all()
    }

    /// The plan's streets, in its order, then the lanes across floors.
    pub fn lanes(&self) -> &[Lane] {
        &self.graph.lanes
    }

    /// Where a lane starts and ends.
    pub fn lane_ends(&self, lane: &Lane) -> [Vec2; 2] {
        lane.ends.map(|node| self.graph.position(node))
    }

    /// The stretches of road that signals open and close.
    pub fn crossings(&self) -> &[Crossing] {
        self.crossings.all()
    }

    /// The smart objects.
    pub fn places(&self) -> &[Place] {
        &self.plan.places
    }

    /// The mask of the tags called `names`. A tag that nothing on this map has adds no bit.
    pub fn tag_mask(&self, names: &[String]) -> u32 {
        let tags = self.plan.tags.iter().enumerate();
        tags.filter(|(_, tag)| names.contains(tag)).fold(0, |mask, (bit, _)| mask | 1 << bit)
    }

    /// Whether no wall lies between two points.
    pub fn in_sight(&self, from: Vec2, to: Vec2, level: i8) -> bool {
        self.walls.clear(from, to, level)
    }

    /// Whether `point` is walkable and at least `margin` metres from every wall.
    pub fn has_room(&self, point: Vec2, level: i8, margin: f32) -> bool {
        !self.walls.within(point, level, margin) && self.contains(point, level)
    }
}

/// Square metres that two levels both hold.
fn borrowed_area(plan: &MapPlan) -> f64 {
    let of = |it: &Surface| {
        it.patches().filter(|(_, patch)| !patch.owned).count() as f64
            * f64::from(it.side().unwrap_or(0.0)).powi(2)
    };
    plan.surfaces.iter().map(of).sum()
}

impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.plan.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Map {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(MapPlan::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
