//! What a game does to a simulation between ticks.

use super::Simulation;
use crate::components::{Destination, SliceMut, Status, set};
use crate::movers::Navigating;
use crate::population::{self, Newcomer};
use crate::scenario::check;
use crate::sets::{Pose, Sets};
use crate::tiers::Tiers;
use crate::wakes::{AT_ONCE, Wakes};
use crate::{Happening, MOST_AGENTS, Viewer, census, decide, director, placement};
use specs::WorldExt;
use throng_layers::navigation::Rides;
use throng_layers::{AgentId, Arrival, MoveStatus, Problem, Vec2};

/// Metres from a destination set by the game that count as there.
const RANGE: f32 = 0.3;

impl Simulation {
    /// Brings an agent in. It may overlap others; they then part.
    pub fn spawn(&mut self, newcomer: &Newcomer) -> Result<AgentId, Problem> {
        if self.len() >= MOST_AGENTS {
            return Err(Problem::new(format!("the crowd is at its limit of {MOST_AGENTS} agents")));
        }
        check::body(&newcomer.body())?;
        let spot = placement::walkable(self.map(), "position", newcomer.position, newcomer.level)?;
        let profession =
            newcomer.profession.as_ref().map(|name| decide::profession(&self.world, name));
        let (profession, body) = (profession.transpose()?, (newcomer.body(), newcomer.priority));
        population::prepare(&self.world, newcomer.radius, 0, profession)?;
        Ok(population::spawn(&mut self.world, spot, body, 0, profession).0)
    }

    /// Takes an agent out, and releases whatever it had claimed.
    pub fn despawn(&mut self, agent: AgentId) -> Result<(), Problem> {
        let slot = self.slot(agent)?;
        population::despawn(&mut self.world, slot);
        Ok(())
    }

    /// Teleports an agent. It keeps its velocity, and finds a new way to its destination.
    pub fn set_position(
        &mut self,
        agent: AgentId,
        position: Vec2,
        level: i8,
    ) -> Result<(), Problem> {
        let slot = self.slot(agent)?;
        placement::walkable(self.map(), "position", position, level)?;
        let mut sets: Sets<'_> = self.world.system_data();
        let tiers = self.world.fetch::<Tiers>();
        let awake = tiers.is_awake(tiers.roster.tier(slot));
        self.world.fetch_mut::<Rides>().forget(slot);
        let pose = Pose { position, ..sets.leave(slot) };
        sets.levels.slice_mut()[slot] = level;
        self.world.fetch_mut::<Navigating>().navigator.reset(&sets.tick, slot);
        sets.enter(slot, awake, pose);
        sets.wakes.queues().into_iter().for_each(|queue| queue.wake(slot, AT_ONCE));
        Ok(())
    }

    /// Sends an agent with no profession to stand at `point`. For one that has a profession, use
    /// [`Self::order`]: it would take this for the end of its walk, and perform its action there.
    pub fn set_destination(
        &mut self,
        agent: AgentId,
        point: Vec2,
        level: i8,
    ) -> Result<(), Problem> {
        let slot = self.slot(agent)?;
        placement::walkable(self.map(), "destination", point, level)?;
        self.world.write_storage::<Destination>().slice_mut()[slot].go(
            point,
            level,
            RANGE,
            Arrival::Stand,
        );
        set::<Status>(&self.world, slot, MoveStatus::Routing);
        self.world.fetch_mut::<Wakes>().walks.wake(slot, AT_ONCE);
        Ok(())
    }

    /// Ends an agent's passage over a link, as when its animation has ended. It gets off on the next
    /// tick on which there is room.
    pub fn finish_link(&mut self, agent: AgentId) -> Result<(), Problem> {
        let is_riding = self.world.fetch_mut::<Rides>().finish(self.slot(agent)?, self.ticks());
        is_riding
            .then_some(())
            .ok_or_else(|| Problem::new(format!("agent {} is on no link", agent.0)))
    }

    /// Sets one of an agent's keys, or with `None` one of the world's.
    pub fn set_key(
        &mut self,
        agent: Option<AgentId>,
        key: &str,
        value: i32,
    ) -> Result<(), Problem> {
        decide::set_key(&self.world, agent.map(|agent| self.slot(agent)).transpose()?, key, value)
    }

    /// Replaces the viewers. A game calls this each frame with where its cameras are.
    pub fn set_viewers(&mut self, viewers: &[Viewer]) -> Result<(), Problem> {
        if viewers.is_empty() {
            return Err(Problem::new("LOD needs at least one viewer"));
        }
        viewers.iter().try_for_each(Viewer::check)?;
        viewers.clone_into(&mut self.world.fetch_mut::<Tiers>().viewers);
        Ok(())
    }

    /// Closes or opens the lanes that pass within `radius` metres of `point`. On a floor it closes
    /// the disc itself, and people walk round it.
    pub fn set_lanes_closed(
        &mut self,
        point: Vec2,
        radius: f32,
        closed: bool,
    ) -> Result<(), Problem> {
        let closure = Happening::SetLanes { tag: None, near: Some((point, radius)), closed };
        director::happen(&self.world, self.map(), &closure)
    }

    /// Makes something happen now, as a scenario's timed event would.
    pub fn apply(&mut self, what: &Happening) -> Result<(), Problem> {
        if let Happening::MoveViewer { to, .. } = what {
            Viewer::at(*to).check()?;
        }
        director::happen(&self.world, self.map(), what)
    }

    pub(crate) fn slot(&self, agent: AgentId) -> Result<usize, Problem> {
        census::slot_of(&self.world, agent)
    }
}
