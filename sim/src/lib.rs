//! A layered crowd simulation on specs.
//!
//! Describe a [`Scenario`], pick a choice for each layer in a [`Config`], and tick a
//! [`Simulation`]. One seed gives one result, at any thread count and on any processor.
//!
//! ```
//! use throng_sim::{Config, Errand, Floor, Group, Map, MapPlan, Scenario, Simulation, Start, Vec2};
//!
//! let room = [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]].map(Vec2::from).to_vec();
//! let floors = vec![Floor { rings: vec![room], ..Floor::default() }];
//! let mut scenario = Scenario::new("room", Map::new(MapPlan { floors, ..MapPlan::default() })?);
//! let start = Start::Positions(vec![Vec2::new(1.0, 1.0)]);
//! scenario.groups.push(Group::new(start, Errand::walk_to(Vec2::new(9.0, 9.0))));
//!
//! let mut simulation = Simulation::new(&scenario, &Config::default())?;
//! while simulation.time() < 15.0 {
//!     simulation.advance(1.0 / 60.0);
//! }
//! assert!(simulation.agents().all(|agent| agent.position.distance(Vec2::splat(9.0)) < 0.5));
//! # Ok::<(), throng_sim::Problem>(())
//! ```

#[macro_use]
mod system_data;

mod arrivals;
mod census;
mod changes;
mod charges;
mod components;
mod config;
mod decide;
mod dense;
mod director;
mod errands;
mod event;
mod lookout;
mod movers;
mod parties;
mod placement;
mod population;
mod registry;
mod routes;
mod scenario;
mod schedule;
mod sets;
mod simulation;
mod snapshot;
mod systems;
mod tiers;
mod traffic;
mod wakes;

pub use config::Config;
#[doc(hidden)]
pub use decide::DecisionSizes;
pub use decide::{Explanation, MindView};
pub use event::Event;
pub use population::Newcomer;
pub use registry::{Choice, Choices, Registry};
pub use scenario::{
    Budgets, Companion, Errand, Group, Happening, MOST_AGENTS, Scenario, Speed, Start, TimedEvent,
    Viewer,
};
pub use schedule::LAYERS;
#[doc(hidden)]
pub use schedule::Layer;
pub use simulation::{AgentView, ItemView, PlaceView, Simulation};
#[doc(hidden)]
pub use snapshot::Checkpoint;
pub use snapshot::Snapshot;
pub use throng_layers::goap::{Behaviour, Failure};
pub use throng_layers::lod::LodSettings;
pub use throng_layers::map::{
    Axes, Baking, Floor, Landing, LinkKind, Map, MapPlan, Obstacle, OffMeshLink, Place, Road,
    Roads, Signal, Street, Surface, Terrain, Up,
};
pub use throng_layers::traffic::{TrafficCounts, TrafficSettings, VehicleKind, VehicleView};
pub use throng_layers::{AgentId, MoveStatus, Problem, Simd, Tier, Vec2, Work};
