//! A running simulation as the replay's viewer takes it, for a page that shows a crowd live.

use super::lookout::Lookout;
use crate::meter::exact;
use throng_reports::replay::Frame;
use throng_sim::Simulation;

/// Turns one simulation into what `throng_reports::replay::live_script` shows. A frame is a tick.
pub struct Feed {
    lookout: Lookout,
}

impl Feed {
    /// A feed for this simulation, and no other.
    pub fn new(simulation: &Simulation) -> Self {
        Self { lookout: Lookout::new(simulation) }
    }

    /// The map, the names and the diagrams, as JSON.
    pub fn stage(&self, simulation: &Simulation) -> String {
        let mut stage = self.lookout.stage(simulation, exact(simulation.scenario().dt));
        stage.start_s = 0.0;
        stage.to_json()
    }

    /// The crowd now, with the route and mind of the agent that is `picked`.
    pub fn frame(&mut self, simulation: &Simulation, picked: Option<u32>) -> Vec<i32> {
        let agents = simulation.agents().zip(simulation.minds()).map(|(agent, mind)| {
            let mut sighting = self.lookout.glance(&agent, &mind);
            if picked == Some(sighting.id) {
                self.lookout.look_closer(simulation, &mind, &mut sighting);
            }
            sighting
        });
        let (index, agents) = (simulation.ticks(), agents.collect());
        Frame { index, agents, ..self.lookout.surroundings(simulation) }.live_cells()
    }
}
