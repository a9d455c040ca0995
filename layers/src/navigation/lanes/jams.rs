//! Streets on which people are held up, which routes go round while that lasts.

use crate::{Archive, Problem};

/// People held up on one street who make it a jam.
const FEWEST: u8 = 3;
/// Metres that a route counts for each of them.
const METRES_EACH: f32 = 16.0;

#[derive(Clone, Copy, Debug, Default)]
struct Jam {
    /// People held up. It falls by a fifth at each count, so that a jam is not fed again as soon as it eases.
    people: u8,
    /// Whether the last count raised that.
    has_grown: bool,
    counted: u8,
}

/// By lane.
#[derive(Debug, Default)]
pub(in crate::navigation) struct Jams {
    lanes: Vec<Jam>,
    any: bool,
}

impl Jams {
    pub(super) fn new(lanes: usize) -> Self {
        Self { lanes: vec![Jam::default(); lanes], any: false }
    }

    /// Takes the street of each person who is held up. Returns whether any jam has grown.
    pub(super) fn count(&mut self, streets: impl Iterator<Item = u32>) -> bool {
        for street in streets {
            let jam = &mut self.lanes[street as usize];
            (jam.counted, self.any) = (jam.counted.saturating_add(1), true);
        }
        if !self.any {
            return false;
        }
        for jam in &mut self.lanes {
            let counted = if jam.counted >= FEWEST { jam.counted } else { 0 };
            let people = counted.max(jam.people - jam.people.div_ceil(5));
            *jam = Jam { people, has_grown: people > jam.people, counted: 0 };
        }
        self.any = self.lanes.iter().any(|jam| jam.people > 0);
        self.any && self.lanes.iter().any(|jam| jam.has_grown)
    }

    /// Metres that a route counts for a lane, beyond its own.
    #[inline]
    pub(super) fn toll(&self, lane: u32) -> f32 {
        if self.any { METRES_EACH * f32::from(self.lanes[lane as usize].people) } else { 0.0 }
    }

    #[inline]
    pub(super) fn are_on(&self, mut lanes: impl Iterator<Item = u32>) -> bool {
        self.any && lanes.any(|lane| self.lanes[lane as usize].people > 0)
    }

    pub(super) fn have_grown_on(&self, mut lanes: impl Iterator<Item = u32>) -> bool {
        self.any && lanes.any(|lane| self.lanes[lane as usize].has_grown)
    }

    pub(super) fn save(&self, archive: &mut Archive) {
        let bytes = self.lanes.iter().flat_map(|jam| [jam.people, jam.has_grown.into()]);
        archive.put("lanes.jams", bytes);
    }

    /// Reads back what `save` wrote, if it did.
    pub(super) fn load(&mut self, archive: &Archive) -> Result<(), Problem> {
        if archive.has("lanes.jams") {
            let saved = archive.get::<u8>("lanes.jams", 2 * self.lanes.len())?.as_chunks().0;
            for (jam, &[people, has_grown]) in self.lanes.iter_mut().zip(saved) {
                *jam = Jam { people, has_grown: has_grown != 0, counted: 0 };
            }
            self.any = self.lanes.iter().any(|jam| jam.people > 0);
        }
        Ok(())
    }
}
