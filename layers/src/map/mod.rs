//! The world that agents walk in: walkable area, walls, lanes, crossings and places.

mod plan;

pub use plan::{Floor, MapPlan, Place, Scenery, Signal, Street};

/// A built map.
#[derive(Debug)]
pub struct Map;
