//! What a game does to its agents between ticks.

use crate::boundary::Outcome;
use crate::pointers::{array, given, optional_text, output, text};
use crate::simulation::{Game, throng_simulation, with};
use crate::space::throng_vec3;
use std::ffi::c_char;
use throng_sim::{AgentId, Newcomer, Viewer};

/// In place of an agent's id: the world, or nobody.
pub(crate) const THRONG_NOBODY: u32 = 0xffff_ffff;

/// An agent to bring in. Zero stands for the default in every field but the position.
#[repr(C)]
pub(crate) struct throng_newcomer {
    pub(crate) position: throng_vec3,
    /// 0.2 m by default.
    pub(crate) radius: f32,
    /// Its free walking speed, unless its profession has one; 1.4 m/s by default.
    pub(crate) speed: f32,
    /// With NULL, it stands until it is given a destination.
    pub(crate) profession: *const c_char,
    /// Where two cannot pass, the higher goes first.
    pub(crate) priority: i8,
}

/// A camera or a player that LOD measures from.
#[repr(C)]
pub(crate) struct throng_viewer {
    pub(crate) position: throng_vec3,
    /// The way that it faces, of any length.
    pub(crate) forward: throng_vec3,
    /// The whole angle that it sees from left to right, in radians; 0 is all round.
    pub(crate) field_of_view: f32,
}

impl Game {
    fn owner(&self, agent: u32) -> Outcome<Option<AgentId>> {
        (agent != THRONG_NOBODY).then(|| self.agent(agent)).transpose()
    }

    fn metres_or(&self, length: f32, default: f32) -> f32 {
        if length == 0.0 { default } else { self.space.metres(length) }
    }

    fn viewer(&self, given: &throng_viewer) -> Viewer {
        let mut viewer = Viewer::at(self.flat_point(given.position));
        let forward = self.space.flat_vector(given.forward);
        viewer.facing = libm::atan2f(forward.y, forward.x);
        viewer.field_of_view = Some(given.field_of_view).filter(|&angle| angle != 0.0);
        viewer
    }
}

/// Brings an agent in, and gives its id. An id is never used again.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_spawn(
    simulation: *mut throng_simulation,
    newcomer: *const throng_newcomer,
    agent: *mut u32,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let (given, agent) = (given(newcomer, "newcomer")?, output(agent, "agent")?);
            let (position, level) = game.ground(given.position)?;
            let mut newcomer = Newcomer::at(position);
            (newcomer.level, newcomer.priority) = (level, given.priority);
            newcomer.radius = game.metres_or(given.radius, newcomer.radius);
            newcomer.speed = game.metres_or(given.speed, newcomer.speed);
            newcomer.profession = optional_text(given.profession, "profession")?.map(str::to_owned);
            agent.write(game.crowd.spawn(&newcomer)?.0);
            Ok(())
        })
    }
}

/// Takes an agent out, and releases whatever it had claimed.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_despawn(
    simulation: *mut throng_simulation,
    agent: u32,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe { with(simulation, |game| Ok(game.crowd.despawn(game.agent(agent)?)?)) }
}

/// Teleports an agent.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_set_position(
    simulation: *mut throng_simulation,
    agent: u32,
    position: *const throng_vec3,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let (agent, (point, level)) =
                (game.agent(agent)?, game.ground(*given(position, "position")?)?);
            Ok(game.crowd.set_position(agent, point, level)?)
        })
    }
}

/// Sends an agent with no profession to stand at a point. For one with a profession, see
/// `throng_order`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_set_destination(
    simulation: *mut throng_simulation,
    agent: u32,
    destination: *const throng_vec3,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let (agent, (point, level)) =
                (game.agent(agent)?, game.ground(*given(destination, "destination")?)?);
            Ok(game.crowd.set_destination(agent, point, level)?)
        })
    }
}

/// Sets one of an agent's keys, or with `THRONG_NOBODY` one of the world's.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_set_key(
    simulation: *mut throng_simulation,
    agent: u32,
    key: *const c_char,
    value: i32,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            Ok(game.crowd.set_key(game.owner(agent)?, text(key, "key")?, value)?)
        })
    }
}

/// Reads one of an agent's keys, or with `THRONG_NOBODY` one of the world's.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_get_key(
    simulation: *const throng_simulation,
    agent: u32,
    key: *const c_char,
    value: *mut i32,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            output(value, "value")?.write(game.crowd.key(game.owner(agent)?, text(key, "key")?)?);
            Ok(())
        })
    }
}

/// Replaces the viewers. Call it each frame with where the cameras are.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_set_viewers(
    simulation: *mut throng_simulation,
    viewers: *const throng_viewer,
    count: usize,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let viewers: Vec<_> =
                array(viewers, count, "viewers")?.iter().map(|it| game.viewer(it)).collect();
            Ok(game.crowd.set_viewers(&viewers)?)
        })
    }
}
