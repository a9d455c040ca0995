//! What a recording takes: everyone's position in each frame, and a closer look at some.

use super::lookout::Lookout;
use crate::meter::exact;
use std::collections::BTreeMap;
use throng_reports::replay::{Frame, Sighting, Stage, Thinning};
use throng_sim::{AgentView, MindView, Simulation};

/// Seconds between frames, to the nearest whole number of ticks.
const FRAME_SECONDS: f64 = 0.1;
/// Seconds after which an agent's route and mind are looked at again, if nothing prompts it sooner.
const LOOK_SECONDS: f64 = 1.0;

pub(super) struct Sightings {
    first_tick: u32,
    frame_ticks: u32,
    look_frames: u32,
    /// Seconds.
    dt: f64,
    thinning: Thinning,
    lookout: Lookout,
    /// Which stretch of `look_frames` the last frame was in.
    round: Option<u32>,
    /// What each agent was about at the last closer look in this round.
    intents: BTreeMap<u32, Intent>,
}

/// A change in any of these prompts a closer look.
#[derive(Clone, Copy, PartialEq)]
struct Intent {
    order: u16,
    status: u8,
    goal: Option<u16>,
    action: Option<u16>,
    phase: u8,
}

impl Sightings {
    pub(super) fn new(simulation: &Simulation) -> Self {
        let dt = exact(simulation.scenario().dt);
        let frame_ticks = (FRAME_SECONDS / dt).round().max(1.0);
        Self {
            first_tick: simulation.ticks(),
            frame_ticks: frame_ticks as u32,
            look_frames: (LOOK_SECONDS / (frame_ticks * dt)).round().max(1.0) as u32,
            dt,
            thinning: Thinning::default(),
            lookout: Lookout::new(simulation),
            round: None,
            intents: BTreeMap::new(),
        }
    }

    pub(super) fn stage(&self, simulation: &Simulation) -> Stage {
        self.lookout.stage(simulation, self.frame_seconds())
    }

    fn frame_seconds(&self) -> f64 {
        f64::from(self.frame_ticks) * self.dt
    }

    /// The frame for this tick, if it has one.
    pub(super) fn take(&mut self, simulation: &Simulation) -> Option<Frame> {
        let ticks = simulation.ticks() - self.first_tick;
        let (index, crowd) = (ticks / self.frame_ticks, simulation.len() as u32);
        if !ticks.is_multiple_of(self.frame_ticks) {
            return None;
        }
        self.thinning.make_room(
            index,
            self.frame_seconds(),
            crowd + simulation.scenario().traffic.count as u32,
        );
        if !self.thinning.keeps_frame(index) {
            return None;
        }
        let round = Some(index / self.look_frames);
        if std::mem::replace(&mut self.round, round) != round {
            self.intents.clear();
        }
        let agents = self.agents(simulation);
        let looks = agents.iter().filter(|agent| agent.route.is_some()).count();
        let mut around = self.lookout.surroundings(simulation);
        around.vehicles.retain(|vehicle| self.thinning.keeps_agent(vehicle.id));
        self.thinning.count(agents.len() + around.vehicles.len(), looks);
        Some(Frame { index, thinning: self.thinning, agents, ..around })
    }

    fn agents(&mut self, simulation: &Simulation) -> Vec<Sighting> {
        let thinning = self.thinning;
        let everyone = simulation.agents().zip(simulation.minds());
        let sight = |(agent, mind): (AgentView, MindView)| {
            let mut sighting = self.lookout.glance(&agent, &mind);
            let Sighting { id, status, goal, action, phase, .. } = sighting;
            let intent = Intent { order: agent.order, status, goal, action, phase };
            if thinning.keeps_mind(id) && self.intents.insert(id, intent) != Some(intent) {
                self.lookout.look_closer(simulation, &mind, &mut sighting);
                // The new plan may come with no change of intent.
                if sighting.mind.as_ref().is_some_and(|mind| mind.former_goal.is_some()) {
                    self.intents.remove(&id);
                }
            }
            sighting
        };
        everyone.filter(|(agent, _)| thinning.keeps_agent(agent.id.0)).map(sight).collect()
    }
}
