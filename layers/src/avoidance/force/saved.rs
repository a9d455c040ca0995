//! What `force` keeps between looks, as columns of a snapshot.

use super::contact::{Contacts, MOST_CONTACTS};
use super::{Clearance, Decision, Force, Surroundings};
use crate::{Archive, Problem};

/// Metres per second: far above any push, and far below what overflows.
const FASTEST_PUSH: f32 = 1e3;

pub(super) fn write(force: &Force, archive: &mut Archive) {
    archive.put_points("force.push", force.decisions.iter().map(|decision| decision.push));
    archive.put("force.pace", force.decisions.iter().map(|decision| decision.pace));
    let around = || force.surroundings.iter();
    let contacts =
        around().map(|around| &around.contacts.slots[..usize::from(around.contacts.len)]);
    archive.put("force.contact_count", around().map(|around| around.contacts.len));
    archive.put("force.contacts", contacts.flatten().copied());
    archive.put("force.look_level", around().map(|around| around.level as u8));
    archive.put_points("force.look_position", around().map(|around| around.clearance.centre));
    archive.put_points("force.wall_normal", around().map(|around| around.clearance.normal));
    archive.put("force.nearest_wall", around().map(|around| around.clearance.nearest));
    archive.put("force.other_walls", around().map(|around| around.clearance.others));
}

pub(super) fn read(force: &mut Force, archive: &Archive) -> Result<(), Problem> {
    let slots = archive.list::<f32>("force.pace")?.len();
    if slots > force.decisions.len() {
        return Err(Archive::damaged("force.pace"));
    }
    let paces = archive.checked("force.pace", slots, |pace: f32| pace.abs() <= 1.0)?;
    archive.checked("force.push", 2 * slots, |push: f32| push.abs() < FASTEST_PUSH)?;
    let pushes = archive.points("force.push", slots)?;
    let counts = archive
        .checked("force.contact_count", slots, |len: u8| usize::from(len) <= MOST_CONTACTS)?;
    let total = counts.iter().map(|&len| usize::from(len)).sum();
    let mut listed =
        archive.checked("force.contacts", total, |slot: u32| (slot as usize) < slots)?;
    let levels = archive.get::<u8>("force.look_level", slots)?;
    let centres = archive.points("force.look_position", slots)?;
    let normals = archive.points("force.wall_normal", slots)?;
    let nearest = archive.checked("force.nearest_wall", slots, f32::is_finite)?;
    let others = archive.checked("force.other_walls", slots, f32::is_finite)?;
    for slot in 0..slots {
        let mut contacts = Contacts { len: counts[slot], ..Contacts::default() };
        let (own, rest) = listed.split_at(usize::from(contacts.len));
        contacts.slots[..own.len()].copy_from_slice(own);
        listed = rest;
        let clearance = Clearance {
            centre: centres[slot],
            normal: normals[slot],
            nearest: nearest[slot],
            others: others[slot],
        };
        force.decisions[slot] = Decision { push: pushes[slot], pace: paces[slot] };
        force.surroundings[slot] = Surroundings { contacts, clearance, level: levels[slot] as i8 };
    }
    Ok(())
}
