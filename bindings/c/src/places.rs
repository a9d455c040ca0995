//! Places that come and go: shops, rides, benches.

use crate::boundary::Failure;
use crate::pointers::{array, copy_out, given, optional_text, output, text};
use crate::simulation::{throng_simulation, with};
use crate::space::throng_vec3;
use std::ffi::c_char;
use throng_sim::Place;

/// A place to add.
#[repr(C)]
pub(crate) struct throng_new_place {
    /// What the behaviour's targets look for.
    pub(crate) kind: *const c_char,
    /// For `throng_find_place`; may be NULL.
    pub(crate) name: *const c_char,
    /// Where each user stands. There must be one at least.
    pub(crate) slots: *const throng_vec3,
    pub(crate) slot_count: usize,
    /// The queue stands along these points, its head first. There may be none.
    pub(crate) line: *const throng_vec3,
    pub(crate) line_count: usize,
    /// Whether its users all start and finish together, as on a ride.
    pub(crate) batch: bool,
}

/// A place that is present.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct throng_place {
    /// What functions, minds and events call it.
    pub(crate) index: u32,
    /// Its first slot.
    pub(crate) position: throng_vec3,
    /// Those who hold a slot.
    pub(crate) users: u32,
    /// Those who wait for one.
    pub(crate) waiting: u32,
    pub(crate) open: bool,
}

/// Adds a place, and gives its index.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_add_place(
    simulation: *mut throng_simulation,
    place: *const throng_new_place,
    index: *mut u32,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let (given, index) = (given(place, "place")?, output(index, "index")?);
            let slots = array(given.slots, given.slot_count, "slots")?;
            let first = slots.first().ok_or_else(|| Failure::refused("a place needs a slot"))?;
            let flat =
                |points: &[throng_vec3]| points.iter().map(|&it| game.flat_point(it)).collect();
            let place = Place {
                kind: text(given.kind, "kind")?.into(),
                name: optional_text(given.name, "name")?.map(str::to_owned),
                level: game.ground(*first)?.1,
                slots: flat(slots),
                line: flat(array(given.line, given.line_count, "line")?),
                batch: given.batch,
                ..Place::default()
            };
            index.write(game.crowd.add_place(place)?);
            Ok(())
        })
    }
}

/// Gives the index of the place with this name.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_find_place(
    simulation: *const throng_simulation,
    name: *const c_char,
    index: *mut u32,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            output(index, "index")?.write(game.crowd.find_place(text(name, "name")?)?);
            Ok(())
        })
    }
}

/// Moves a place and its line, so that the middle of its slots is at `to`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_move_place(
    simulation: *mut throng_simulation,
    index: u32,
    to: *const throng_vec3,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let (point, level) = game.ground(*given(to, "to")?)?;
            Ok(game.crowd.move_place(index, point, level)?)
        })
    }
}

/// Opens or shuts a place.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_set_place_open(
    simulation: *mut throng_simulation,
    index: u32,
    open: bool,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe { with(simulation, |game| Ok(game.crowd.set_place_open(index, open)?)) }
}

/// Takes a place away.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_remove_place(
    simulation: *mut throng_simulation,
    index: u32,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe { with(simulation, |game| Ok(game.crowd.remove_place(index)?)) }
}

/// Copies the places of one kind, or with NULL of every kind.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_read_places(
    simulation: *const throng_simulation,
    kind: *const c_char,
    places: *mut throng_place,
    capacity: usize,
    count: *mut usize,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let (kind, all) = (optional_text(kind, "kind")?, game.crowd.places());
            let wanted = all.iter().filter(|it| kind.is_none_or(|kind| kind == it.place.kind));
            let wanted = wanted.map(|it| throng_place {
                index: it.index,
                position: game.on_ground(it.place.slots[0], it.place.level),
                users: it.users,
                waiting: it.waiting,
                open: it.is_open,
            });
            copy_out(wanted, (places, "places"), capacity, count)
        })
    }
}
