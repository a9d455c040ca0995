//! Changing the world: obstacles, lanes, signals and items.

use crate::boundary::Failure;
use crate::pointers::{array, copy_out, given, optional_text, output, text};
use crate::simulation::{throng_simulation, with};
use crate::space::throng_vec3;
use std::ffi::c_char;

/// Something that lies on the ground, and that agents can target and take.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct throng_item {
    pub(crate) id: u32,
    pub(crate) position: throng_vec3,
}

/// What a link is.
#[repr(u8)]
#[derive(Clone, Copy)]
pub(crate) enum LinkKind {
    Lift = 0,
    Escalator = 1,
    Ladder = 2,
    Jump = 3,
}

/// A way from one point to another that is ridden, and not walked.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct throng_link {
    pub(crate) from: throng_vec3,
    pub(crate) to: throng_vec3,
    /// One passage.
    pub(crate) seconds: f32,
    pub(crate) kind: LinkKind,
}

/// Adds an obstacle, with the corners of its outline on the floor. Anyone under it steps out.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_add_obstacle(
    simulation: *mut throng_simulation,
    name: *const c_char,
    corners: *const throng_vec3,
    count: usize,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let corners = array(corners, count, "corners")?;
            let floor = corners.iter().find_map(|&corner| game.ground(corner).ok());
            let (_, level) = floor
                .ok_or_else(|| Failure::refused("no corner is within 1 m of walkable ground"))?;
            let outline: Vec<_> = corners.iter().map(|&corner| game.flat_point(corner)).collect();
            Ok(game.crowd.add_obstacle(text(name, "name")?, &outline, level)?)
        })
    }
}

/// Slides an obstacle along its floor.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_move_obstacle(
    simulation: *mut throng_simulation,
    name: *const c_char,
    by: *const throng_vec3,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let by = game.space.flat_vector(*given(by, "by")?);
            Ok(game.crowd.move_obstacle(text(name, "name")?, by)?)
        })
    }
}

/// Takes an obstacle away.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_remove_obstacle(
    simulation: *mut throng_simulation,
    name: *const c_char,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe { with(simulation, |game| Ok(game.crowd.remove_obstacle(text(name, "name")?)?)) }
}

/// Closes or opens the lanes that pass within `radius` of a point.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_set_lanes_closed(
    simulation: *mut throng_simulation,
    point: *const throng_vec3,
    radius: f32,
    closed: bool,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let point = game.flat_point(*given(point, "point")?);
            Ok(game.crowd.set_lanes_closed(point, game.space.metres(radius), closed)?)
        })
    }
}

/// Holds a signal open or shut.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_hold_signal(
    simulation: *mut throng_simulation,
    signal: u32,
    open: bool,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe { with(simulation, |game| Ok(game.crowd.hold_signal(signal, Some(open))?)) }
}

/// Returns a held signal to its cycle.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_release_signal(
    simulation: *mut throng_simulation,
    signal: u32,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe { with(simulation, |game| Ok(game.crowd.hold_signal(signal, None)?)) }
}

/// Drops an item of a kind that the behaviour names, and gives its id.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_drop_item(
    simulation: *mut throng_simulation,
    kind: *const c_char,
    position: *const throng_vec3,
    item: *mut u32,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let (item, (point, level)) =
                (output(item, "item")?, game.ground(*given(position, "position")?)?);
            item.write(game.crowd.drop_item(text(kind, "kind")?, point, level)?);
            Ok(())
        })
    }
}

/// Takes an item away.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_remove_item(
    simulation: *mut throng_simulation,
    item: u32,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe { with(simulation, |game| Ok(game.crowd.remove_item(item)?)) }
}

/// Copies the items of one kind, or with NULL of every kind.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_read_items(
    simulation: *const throng_simulation,
    kind: *const c_char,
    items: *mut throng_item,
    capacity: usize,
    count: *mut usize,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let (kind, all) = (optional_text(kind, "kind")?, game.crowd.items());
            let wanted = all.iter().filter(|item| kind.is_none_or(|kind| kind == item.kind));
            let wanted = wanted.map(|item| throng_item {
                id: item.id,
                position: game.on_ground(item.position, item.level),
            });
            copy_out(wanted, (items, "items"), capacity, count)
        })
    }
}

/// Copies the map's links, in the order of their indices.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_read_links(
    simulation: *const throng_simulation,
    links: *mut throng_link,
    capacity: usize,
    count: *mut usize,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let all = game.crowd.map().plan().links.iter().map(|link| {
                let [from, to] = [0, 1].map(|end| game.on_ground(link.ends[end], link.levels[end]));
                let kind = match link.kind {
                    throng_sim::LinkKind::Lift => LinkKind::Lift,
                    throng_sim::LinkKind::Escalator => LinkKind::Escalator,
                    throng_sim::LinkKind::Ladder => LinkKind::Ladder,
                    _ => LinkKind::Jump,
                };
                throng_link { from, to, seconds: link.seconds, kind }
            });
            copy_out(all, (links, "links"), capacity, count)
        })
    }
}
