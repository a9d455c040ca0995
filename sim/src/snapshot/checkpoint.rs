//! A snapshot with the caches that a snapshot leaves out, for timing the same ticks again.

use super::Snapshot;
use crate::movers::Navigating;
use crate::{Registry, Simulation, decide};
use throng_layers::Problem;
use throng_layers::goap::PlanCache;
use throng_layers::navigation::Caches;

/// A moment from which a simulation repeats not only its results but its work. A plain snapshot
/// resumes with empty caches, and so searches again for routes and plans that the original had.
pub struct Checkpoint {
    snapshot: Snapshot,
    routes: Option<Caches>,
    plans: Option<PlanCache>,
}

impl Simulation {
    /// Captures the simulation and its caches, as they are between two ticks.
    #[doc(hidden)]
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            snapshot: self.snapshot(),
            routes: self.world.fetch::<Navigating>().navigator.caches(),
            plans: decide::plan_cache(&self.world),
        }
    }
}

impl Checkpoint {
    /// Everything but the caches.
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// A simulation that does again what the captured one went on to do.
    pub fn resume(&self, registry: &Registry) -> Result<Simulation, Problem> {
        let simulation = self.snapshot.resume(registry)?;
        if let Some(routes) = &self.routes {
            simulation.world.fetch_mut::<Navigating>().navigator.restore_caches(routes);
        }
        if let Some(plans) = &self.plans {
            decide::restore_plan_cache(&simulation.world, plans);
        }
        Ok(simulation)
    }
}
