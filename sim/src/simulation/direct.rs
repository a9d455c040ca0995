//! What a game does to one agent: moving its body, ordering it about, and putting it in a party.

use super::Simulation;
use crate::charges::{self, Drive, FASTEST};
use crate::components::{Avoided, Body, Id, get};
use crate::movers::Navigating;
use crate::scenario::check;
use crate::sets::{Pose, Sets};
use crate::wakes::{AT_ONCE, Wakes};
use crate::{decide, parties, population};
use throng_layers::goap::Failure;
use throng_layers::party::Parties;
use throng_layers::{AgentId, Problem, Vec2};

/// Metres beyond the map's bounds to which a body may be moved.
const OFF_THE_MAP: f32 = 500.0;

impl Simulation {
    /// Puts an agent where the game has it, such as the player or a cart. Call it each frame.
    ///
    /// From then on the crowd foresees it, parts round it and never pushes it, and neither walls nor
    /// obstacles stop it. It keeps `velocity` for half a second after the last call, and stays in the
    /// high tier. Its profession and keys still let others target it, but it decides nothing until
    /// [`Self::hand_back`].
    pub fn move_body(
        &mut self,
        agent: AgentId,
        position: Vec2,
        velocity: Vec2,
        level: i8,
    ) -> Result<(), Problem> {
        let (slot, [low, high]) = (self.slot(agent)?, self.map().bounds());
        if !(position.cmpge(low - OFF_THE_MAP).all() && position.cmple(high + OFF_THE_MAP).all()) {
            return Err(Problem::new(format!(
                "the position {position} is not within {OFF_THE_MAP} m of the map"
            )));
        }
        check::within("speed", velocity.length(), 0.0..=FASTEST)?;
        charges::move_body(&self.world, slot, Pose { position, velocity }, level);
        Ok(())
    }

    /// Ends the action of an agent, or of its party, with no effects. It then plans again.
    pub fn interrupt(&mut self, agent: AgentId) -> Result<(), Problem> {
        let slot = self.leader(agent)?;
        decide::with_minds(&self.world, |minds, scene| {
            minds.break_off(scene, slot, Failure::Interrupted)
        });
        Ok(())
    }

    /// Interrupts an agent, and sends it to stand at `point`. It does nothing of its own until
    /// [`Self::hand_back`]. A leader takes its party along, and a follower goes alone.
    pub fn order(&mut self, agent: AgentId, point: Vec2, level: i8) -> Result<(), Problem> {
        let slot = self.slot(agent)?;
        crate::placement::walkable(self.map(), "destination", point, level)?;
        charges::take(&self.world, slot, Drive::Ordered);
        self.set_destination(agent, point, level)
    }

    /// Lets an agent go on with its profession, errand or party, after [`Self::order`] or
    /// [`Self::move_body`]. For any other it does nothing.
    pub fn hand_back(&mut self, agent: AgentId) -> Result<(), Problem> {
        charges::hand_back(&self.world, self.slot(agent)?);
        Ok(())
    }

    /// Ends the action that an agent or its party is performing, as when its animation has. It ends on the
    /// next tick in any tier, with its effects if it was `completed`.
    pub fn finish_action(&mut self, agent: AgentId, completed: bool) -> Result<(), Problem> {
        let slot = self.leader(agent)?;
        let performs =
            decide::with_minds(&self.world, |minds, _| minds.finish_action(slot, completed));
        let idle = || Problem::new(format!("agent {} is performing no action", agent.0));
        performs.unwrap_or(false).then_some(()).ok_or_else(idle)
    }

    /// Starts or stops the events for actions and changes of goal. They are off at first, and after a
    /// snapshot, since a large crowd has many.
    pub fn set_action_events(&mut self, wanted: bool) {
        decide::with_minds(&self.world, |minds, _| minds.note_actions(wanted));
    }

    /// Changes an agent's free walking speed, in metres per second.
    pub fn set_speed(&mut self, agent: AgentId, speed: f32) -> Result<(), Problem> {
        let slot = self.slot(agent)?;
        check::within("speed", speed, 0.01..=15.0)?;
        let members = parties::disband(&self.world, slot);
        self.set_body(slot, throng_layers::Body { speed, ..get::<Body>(&self.world, slot) });
        parties::form(&self.world, members);
        Ok(())
    }

    /// Changes an agent's radius, in metres. Its standing radius changes by as much.
    pub fn set_radius(&mut self, agent: AgentId, radius: f32) -> Result<(), Problem> {
        let slot = self.slot(agent)?;
        let old = get::<Body>(&self.world, slot);
        check::within("radius", radius, 0.05..=2.0)?;
        population::prepare(&self.world, radius, get::<Avoided>(&self.world, slot), None)?;
        let standing_radius = (radius + (old.standing_radius - old.radius)).clamp(0.05, 2.0);
        self.set_body(slot, throng_layers::Body { radius, standing_radius, ..old });
        // Its route may be too narrow now.
        self.world.fetch_mut::<Navigating>().navigator.reset(&self.world.fetch(), slot);
        Ok(())
    }

    fn set_body(&mut self, slot: usize, body: throng_layers::Body) {
        self.world.system_data::<Sets<'_>>().set_body(slot, body);
        let leader = self.world.fetch::<Parties>().leader(slot);
        self.world.fetch_mut::<Navigating>().navigator.rouse(&self.world.fetch(), leader);
        self.world.fetch_mut::<Wakes>().walks.wake(slot, AT_ONCE);
    }

    /// Makes a party of from 2 to 12 agents, who leave any that they were in. The first leads.
    pub fn form_party(&mut self, members: &[AgentId]) -> Result<(), Problem> {
        let slots: Vec<u32> = members
            .iter()
            .map(|&it| self.slot(it).map(|slot| slot as u32))
            .collect::<Result<_, _>>()?;
        if !(2..=Parties::LARGEST).contains(&slots.len())
            || (1..slots.len()).any(|at| slots[..at].contains(&slots[at]))
        {
            return Err(Problem::new(format!(
                "a party has from 2 to {} different members",
                Parties::LARGEST
            )));
        }
        slots.iter().for_each(|&slot| parties::leave(&self.world, slot as usize));
        // Seats and a place in a line were taken for another number.
        self.interrupt(members[0])?;
        parties::form(&self.world, slots);
        Ok(())
    }

    /// Takes an agent out of its party, if it is in one. If it led, the next member does.
    pub fn leave_party(&mut self, agent: AgentId) -> Result<(), Problem> {
        parties::leave(&self.world, self.slot(agent)?);
        Ok(())
    }

    /// An agent's party, the leader first; or the agent alone.
    pub fn party(&self, agent: AgentId) -> Result<Vec<AgentId>, Problem> {
        let (slot, parties) = (self.slot(agent)?, self.world.fetch::<Parties>());
        let id = |&slot: &u32| get::<Id>(&self.world, slot as usize);
        Ok(parties.of(slot).map_or(vec![agent], |party| party.members.iter().map(id).collect()))
    }

    fn leader(&self, agent: AgentId) -> Result<usize, Problem> {
        let slot = self.slot(agent)?;
        Ok(charges::guide(&self.world.fetch(), &self.world.fetch(), slot))
    }
}
