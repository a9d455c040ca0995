//! Taking agents over: the player's body, orders, actions that the game ends, and parties.

use crate::boundary::Outcome;
use crate::pointers::{array, given};
use crate::simulation::{throng_simulation, with};
use crate::space::throng_vec3;

/// Moves a body that the game controls, such as the player. Spawn it, then call this each frame. The
/// crowd foresees it and parts round it, and never pushes it. Off the ground, as in a jump, it keeps
/// its last level.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_move_body(
    simulation: *mut throng_simulation,
    agent: u32,
    position: *const throng_vec3,
    velocity: *const throng_vec3,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let (agent, position) =
                (game.crowd.agent(game.agent(agent)?)?, *given(position, "position")?);
            let level =
                game.space.find_ground(game.crowd.map(), position).map_or(agent.level, |it| it.1);
            let velocity = game.space.flat_vector(*given(velocity, "velocity")?);
            Ok(game.crowd.move_body(agent.id, game.flat_point(position), velocity, level)?)
        })
    }
}

/// Interrupts an agent and sends it to stand at a point, until `throng_hand_back`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_order(
    simulation: *mut throng_simulation,
    agent: u32,
    destination: *const throng_vec3,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let (agent, (point, level)) =
                (game.agent(agent)?, game.ground(*given(destination, "destination")?)?);
            Ok(game.crowd.order(agent, point, level)?)
        })
    }
}

/// Returns an agent to its own affairs, after `throng_order` or `throng_move_body`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_hand_back(
    simulation: *mut throng_simulation,
    agent: u32,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe { with(simulation, |game| Ok(game.crowd.hand_back(game.agent(agent)?)?)) }
}

/// Ends an agent's action, so that it plans again.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_interrupt(
    simulation: *mut throng_simulation,
    agent: u32,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe { with(simulation, |game| Ok(game.crowd.interrupt(game.agent(agent)?)?)) }
}

/// Ends the action that an agent is performing, as when its animation has ended.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_finish_action(
    simulation: *mut throng_simulation,
    agent: u32,
    completed: bool,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe { with(simulation, |game| Ok(game.crowd.finish_action(game.agent(agent)?, completed)?)) }
}

/// Ends an agent's passage over a link, as when its animation has ended.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_finish_link(
    simulation: *mut throng_simulation,
    agent: u32,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe { with(simulation, |game| Ok(game.crowd.finish_link(game.agent(agent)?)?)) }
}

/// Sets an agent's free walking speed.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_set_speed(
    simulation: *mut throng_simulation,
    agent: u32,
    speed: f32,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            Ok(game.crowd.set_speed(game.agent(agent)?, game.space.metres(speed))?)
        })
    }
}

/// Sets an agent's size.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_set_radius(
    simulation: *mut throng_simulation,
    agent: u32,
    radius: f32,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            Ok(game.crowd.set_radius(game.agent(agent)?, game.space.metres(radius))?)
        })
    }
}

/// Makes agents into a party, which stays together. The first leads.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_form_party(
    simulation: *mut throng_simulation,
    members: *const u32,
    count: usize,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let members = array(members, count, "members")?.iter().map(|&id| game.agent(id));
            let members = members.collect::<Outcome<Vec<_>>>()?;
            Ok(game.crowd.form_party(&members)?)
        })
    }
}

/// Takes an agent out of its party.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_leave_party(
    simulation: *mut throng_simulation,
    agent: u32,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe { with(simulation, |game| Ok(game.crowd.leave_party(game.agent(agent)?)?)) }
}
