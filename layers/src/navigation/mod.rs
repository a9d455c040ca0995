//! Navigation: from a destination to the point to walk at now.
//!
//! The choices differ only in how they find and follow a way, which is a `Router`. Orders, the
//! search budget, signals, arrival and the legs of far agents are `Walkers`' job, and are
//! the same for all of them.

mod congestion;
mod detour;
mod exits;
mod flowfield;
mod lanes;
mod navigator;
mod navmesh;
mod paths;
mod rides;
mod router;
pub(crate) mod signals;
mod store;
mod walker;
mod walkers;

pub(crate) use exits::Surveyor;
pub use navigator::{NavigateBatch, Navigator, NavigatorFactory, Travellers};
#[doc(hidden)]
pub use rides::{Passage, Rider, Rides};
#[doc(hidden)]
pub use {congestion::Congestion, navigator::Caches, walker::NO_CROSSING, walker::Walker};

use paths::Paths;
use walkers::Walkers;

/// The built-in navigators as name, summary and factory. The first is the default.
#[doc(hidden)]
pub const NAVIGATORS: &[(&str, &str, NavigatorFactory)] = &[
    ("lanes", "routes over the lane graph, shared between agents", |map| {
        Ok(Box::new(Walkers::new(map, lanes::Lanes::new(map))))
    }),
    ("navmesh", "a Polyanya search over a navigation mesh for each trip", |map| {
        Ok(Box::new(Walkers::new(map, Paths::new(map, navmesh::Navmesh)?)))
    }),
    ("flowfield", "a Dijkstra field over a raster for each destination", |map| {
        Ok(Box::new(Walkers::new(map, Paths::new(map, flowfield::FlowFields::default())?)))
    }),
];
