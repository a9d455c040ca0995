//! Copying the crowd into the caller's arrays.

use crate::control::THRONG_NOBODY;
use crate::pointers::{column, copy_out, make_room, output};
use crate::simulation::{Game, throng_simulation, with};
use crate::space::throng_vec3;
use throng_layers::goap;
use throng_sim::{AgentView, MindView};

/// How much simulation an agent gets, from the nearest to a viewer to the furthest.
#[repr(u8)]
#[derive(Clone, Copy)]
pub(crate) enum Tier {
    High = 0,
    Medium = 1,
    Low = 2,
    Off = 3,
}

/// How an agent's walk is going.
#[repr(u8)]
#[derive(Clone, Copy)]
pub(crate) enum MoveStatus {
    /// It has nowhere to go.
    Idle = 0,
    /// It waits for its turn at a route search.
    Routing = 1,
    UnderWay = 2,
    /// It waits for a crossing to open.
    AtSignal = 3,
    Arrived = 4,
    /// Nothing that it may walk on leads there.
    NoRoute = 5,
}

/// How far an agent's action has got.
#[repr(u8)]
#[derive(Clone, Copy)]
pub(crate) enum Phase {
    /// There is no action.
    Idle = 0,
    Walking = 1,
    Queueing = 2,
    Performing = 3,
}

/// An agent's body and walk.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct throng_agent_state {
    /// In the engine's units.
    pub(crate) radius: f32,
    /// The index of the scenario's group that it came with, or -1.
    pub(crate) group: i32,
    /// The index of the link that it is on, or -1.
    pub(crate) link: i32,
    /// Who leads its party, or `THRONG_NOBODY`.
    pub(crate) leader: u32,
    pub(crate) status: MoveStatus,
    pub(crate) tier: Tier,
    /// The map's level that it is on.
    pub(crate) level: i8,
    /// Whether it moves on every tick, with avoidance. Others glide, and may overlap.
    pub(crate) awake: bool,
}

/// What an agent is up to. Each number is an index, or -1 for none; see `throng_names`.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct throng_mind {
    pub(crate) profession: i32,
    pub(crate) goal: i32,
    pub(crate) action: i32,
    /// The place where it holds a slot, or waits for one.
    pub(crate) place: i32,
    pub(crate) phase: Phase,
}

pub(crate) fn index<T: TryInto<i32>>(index: Option<T>) -> i32 {
    index.and_then(|index| index.try_into().ok()).unwrap_or(-1)
}

impl Game {
    #[inline]
    fn state(&self, agent: &AgentView) -> throng_agent_state {
        use throng_sim::MoveStatus as From;
        throng_agent_state {
            radius: self.space.units(agent.radius),
            group: index(agent.group),
            link: index(agent.link),
            leader: agent.leader.map_or(THRONG_NOBODY, |leader| leader.0),
            status: match agent.status {
                From::Routing => MoveStatus::Routing,
                From::UnderWay => MoveStatus::UnderWay,
                From::AtSignal => MoveStatus::AtSignal,
                From::Arrived => MoveStatus::Arrived,
                From::NoRoute => MoveStatus::NoRoute,
                _ => MoveStatus::Idle,
            },
            tier: [Tier::High, Tier::Medium, Tier::Low, Tier::Off][agent.tier as usize],
            level: agent.level,
            awake: agent.awake,
        }
    }
}

fn mind(mind: &MindView) -> throng_mind {
    throng_mind {
        profession: index(mind.profession),
        goal: index(mind.goal),
        action: index(mind.action),
        place: index(mind.place),
        phase: match mind.phase {
            goap::Phase::Walking => Phase::Walking,
            goap::Phase::Queueing => Phase::Queueing,
            goap::Phase::Performing => Phase::Performing,
            _ => Phase::Idle,
        },
    }
}

/// Copies every agent into arrays of `capacity` elements, in one order. An array that is not wanted
/// may be NULL. `count` gets how many agents there are, even if they do not fit.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_read_agents(
    simulation: *const throng_simulation,
    ids: *mut u32,
    positions: *mut throng_vec3,
    velocities: *mut throng_vec3,
    states: *mut throng_agent_state,
    capacity: usize,
    count: *mut usize,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            make_room(game.crowd.len(), capacity, output(count, "count")?)?;
            let (ids, states) = (column(ids, capacity), column(states, capacity));
            let [positions, velocities] = [positions, velocities].map(|it| column(it, capacity));
            let (space, map) = (game.space, game.crowd.map());
            let origin = space.map_origin(map);
            game.crowd.agents().enumerate().for_each(|(row, agent)| {
                if let Some(cell) = ids.get_mut(row) {
                    cell.write(agent.id.0);
                }
                if let Some(cell) = positions.get_mut(row) {
                    cell.write(space.beyond(origin, agent.position.extend(agent.height)));
                }
                if let Some(cell) = velocities.get_mut(row) {
                    cell.write(space.engine_vector(agent.velocity));
                }
            });
            // A loop of its own, so that the first works out only what it copies.
            for (cell, agent) in states.iter_mut().zip(game.crowd.agents()) {
                cell.write(game.state(&agent));
            }
            Ok(())
        })
    }
}

/// Copies every agent's mind, in the order of `throng_read_agents`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_read_minds(
    simulation: *const throng_simulation,
    minds: *mut throng_mind,
    capacity: usize,
    count: *mut usize,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            make_room(game.crowd.len(), capacity, output(count, "count")?)?;
            if capacity > 0 {
                output(minds, "minds")?;
            }
            for (cell, view) in column(minds, capacity).iter_mut().zip(game.crowd.minds()) {
                cell.write(mind(&view));
            }
            Ok(())
        })
    }
}

/// Reads one agent. A result that is not wanted may be NULL.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_read_agent(
    simulation: *const throng_simulation,
    agent: u32,
    position: *mut throng_vec3,
    velocity: *mut throng_vec3,
    state: *mut throng_agent_state,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let agent = game.crowd.agent(game.agent(agent)?)?;
            if let Ok(cell) = output(position, "position") {
                cell.write(game.space.engine_point(game.crowd.map(), agent.position, agent.height));
            }
            if let Ok(cell) = output(velocity, "velocity") {
                cell.write(game.space.engine_vector(agent.velocity));
            }
            if let Ok(cell) = output(state, "state") {
                cell.write(game.state(&agent));
            }
            Ok(())
        })
    }
}

/// Copies the points at which an agent will turn, ending at its destination. They are given at the
/// agent's own height, for a debug line.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_read_route(
    simulation: *const throng_simulation,
    agent: u32,
    points: *mut throng_vec3,
    capacity: usize,
    count: *mut usize,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let agent = game.crowd.agent(game.agent(agent)?)?;
            let route = game.crowd.route(agent.id)?;
            let point = |&point| game.space.engine_point(game.crowd.map(), point, agent.height);
            copy_out(route.iter().map(point), (points, "points"), capacity, count)
        })
    }
}
