//! What agents keep between looks, as columns of a snapshot.

use super::super::contact::MOST_CONTACTS;
use super::{Clearance, Decision, Memory, Surroundings};
use crate::{Archive, Problem};

/// Metres per second: far above any push, and far below what overflows.
const FASTEST_PUSH: f32 = 1e3;

impl Memory {
    /// The columns' names begin with `owner`.
    pub(in crate::avoidance) fn save(&self, owner: &str, archive: &mut Archive) {
        let column = |name| format!("{owner}.{name}");
        archive.put_points(&column("push"), self.decisions.iter().map(|decision| decision.push));
        archive.put(&column("pace"), self.decisions.iter().map(|decision| decision.pace));
        let around = || self.surroundings.iter();
        let contacts =
            self.contacts.iter().zip(&self.contact_counts).map(|(all, &len)| &all[..len.into()]);
        archive.put(&column("contact_count"), self.contact_counts.iter().copied());
        archive.put(&column("contacts"), contacts.flatten().copied());
        archive.put(&column("look_level"), around().map(|around| around.level as u8));
        archive
            .put_points(&column("look_position"), around().map(|around| around.clearance.centre));
        archive.put_points(&column("wall_normal"), around().map(|around| around.clearance.normal));
        archive.put(&column("nearest_wall"), around().map(|around| around.clearance.nearest));
        archive.put(&column("other_walls"), around().map(|around| around.clearance.others));
        archive.put(
            &column("screened"),
            around().map(|around| u8::from(around.clearance.is_screened)),
        );
    }

    pub(in crate::avoidance) fn load(
        &mut self,
        owner: &str,
        archive: &Archive,
    ) -> Result<(), Problem> {
        let column = |name| format!("{owner}.{name}");
        let slots = archive.list::<f32>(&column("pace"))?.len();
        if slots > self.decisions.len() {
            return Err(Archive::damaged(&column("pace")));
        }
        let paces = archive.checked(&column("pace"), slots, |pace: f32| pace.abs() <= 1.0)?;
        archive.checked(&column("push"), 2 * slots, |push: f32| push.abs() < FASTEST_PUSH)?;
        let pushes = archive.points(&column("push"), slots)?;
        let counts = archive.checked(&column("contact_count"), slots, |len: u8| {
            usize::from(len) <= MOST_CONTACTS
        })?;
        let total = counts.iter().map(|&len| usize::from(len)).sum();
        let mut listed =
            archive.checked(&column("contacts"), total, |slot: u32| (slot as usize) < slots)?;
        let levels = archive.get::<u8>(&column("look_level"), slots)?;
        let centres = archive.points(&column("look_position"), slots)?;
        let normals = archive.points(&column("wall_normal"), slots)?;
        let nearest = archive.checked(&column("nearest_wall"), slots, f32::is_finite)?;
        let others = archive.checked(&column("other_walls"), slots, f32::is_finite)?;
        let screened = archive.list::<u8>(&column("screened")).unwrap_or_default();
        for slot in 0..slots {
            let (own, rest) = listed.split_at(usize::from(counts[slot]));
            self.contacts[slot][..own.len()].copy_from_slice(own);
            self.contact_counts[slot] = counts[slot];
            listed = rest;
            let clearance = Clearance {
                centre: centres[slot],
                normal: normals[slot],
                nearest: nearest[slot],
                others: others[slot],
                is_screened: screened.get(slot) == Some(&1),
            };
            self.decisions[slot] = Decision { push: pushes[slot], pace: paces[slot] };
            self.surroundings[slot] = Surroundings { clearance, level: levels[slot] as i8 };
        }
        Ok(())
    }
}
