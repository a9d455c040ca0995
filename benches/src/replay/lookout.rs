//! Looking at a simulation, for a recording or a live feed: the agents, and what is around them.

use super::minds::{self, MindReader};
use super::stage::{self, points};
use super::storeys::Storeys;
use super::{changes, traffic};
use std::sync::Arc;
use throng_reports::replay::{Changes, Frame, Item, Sighting, Stage};
use throng_sim::{AgentView, MindView, Simulation};

pub(super) struct Lookout {
    reader: MindReader,
    storeys: Storeys,
    groups: usize,
    changes: Arc<Changes>,
    /// The version of the world that those are of.
    version: Option<u64>,
}

impl Lookout {
    pub(super) fn new(simulation: &Simulation) -> Self {
        Self {
            reader: MindReader::new(simulation),
            storeys: Storeys::new(simulation.map()),
            groups: simulation.scenario().groups.len(),
            changes: Arc::default(),
            version: None,
        }
    }

    pub(super) fn stage(&self, simulation: &Simulation, frame_s: f64) -> Stage {
        stage::of(simulation, &self.storeys, frame_s)
    }

    /// A frame with everything but its index and its agents.
    pub(super) fn surroundings(&mut self, simulation: &Simulation) -> Frame {
        let version = simulation.world_version();
        if self.version.replace(version) != Some(version) {
            self.changes = Arc::new(changes::of(simulation, &self.storeys));
        }
        let items = simulation.items().into_iter().map(|item| Item {
            storey: self.storeys.at(simulation.map(), item.position, item.level),
            position: item.position.into(),
            kind: item.kind,
        });
        let vehicles: Vec<_> = (simulation.vehicles())
            .map(|vehicle| traffic::vehicle(simulation.map(), &self.storeys, &vehicle))
            .collect();
        let closed = (0..).zip(simulation.closed_lanes()).filter(|&(_, closed)| closed);
        Frame {
            crowd: simulation.len() as u32,
            traffic: vehicles.len() as u32,
            vehicles,
            lights: traffic::lights(simulation),
            viewers: points(&simulation.viewers()),
            closed_lanes: closed.map(|(lane, _)| lane).collect(),
            changes: Arc::clone(&self.changes),
            items: items.collect(),
            ..Frame::default()
        }
    }

    pub(super) fn glance(&self, agent: &AgentView, mind: &MindView) -> Sighting {
        let profession = mind.profession.map(|profession| self.groups + usize::from(profession));
        Sighting {
            id: agent.id.0,
            kind: profession.or(agent.group).unwrap_or_default() as u32,
            position: agent.position.into(),
            velocity: agent.velocity.into(),
            radius: agent.radius,
            level: agent.level,
            height: agent.height,
            storey: self.storeys.of(agent.height),
            leader: agent.leader.map(|leader| leader.0),
            is_moved: agent.is_moved,
            tier: agent.tier as u8,
            status: agent.status as u8,
            goal: mind.goal.map(u16::from),
            action: mind.action.map(u16::from),
            phase: minds::phase(mind),
            ..Sighting::default()
        }
    }

    /// Adds an agent's route and mind.
    pub(super) fn look_closer(&self, simulation: &Simulation, agent: &MindView, at: &mut Sighting) {
        at.route = Some(points(&simulation.route(agent.id).unwrap_or_default()));
        at.mind = self.reader.read(simulation, agent).map(Box::new);
    }
}
