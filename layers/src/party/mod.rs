//! Parties: people who stay together. The first member *leads*: it alone chooses goals, plans and
//! finds routes. The rest *follow*.

mod formation;

pub use formation::{Formation, Member};

use crate::{Archive, Problem};

const NO_PARTY: u32 = u32::MAX;

/// One party. It has at least two members.
#[derive(Clone, Debug)]
pub struct Party {
    /// Slots, the leader's first.
    pub members: Vec<u32>,
    /// Each one's own free speed, in metres per second. The leader's body has the least of them.
    pub speeds: Vec<f32>,
}

/// Every party. With none, it holds nothing.
#[derive(Debug, Default)]
pub struct Parties {
    /// By slot: an index into `list`.
    index: Vec<u32>,
    /// No result depends on their order.
    list: Vec<Party>,
}

impl Parties {
    /// Members of one party.
    pub const LARGEST: usize = 12;

    /// Whether there is none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Each of them.
    pub fn iter(&self) -> impl Iterator<Item = &Party> {
        self.list.iter()
    }

    /// The party of the agent in `slot`.
    #[inline]
    pub fn of(&self, slot: usize) -> Option<&Party> {
        self.list.get(*self.index.get(slot)? as usize)
    }

    /// The slot of its leader; its own if it is alone.
    #[inline]
    pub fn leader(&self, slot: usize) -> usize {
        self.of(slot).map_or(slot, |party| party.members[0] as usize)
    }

    /// The slots of those whom it leads.
    #[inline]
    pub fn followers(&self, slot: usize) -> &[u32] {
        self.of(slot)
            .filter(|party| party.members[0] as usize == slot)
            .map_or(&[], |party| &party.members[1..])
    }

    /// It, and those whom it leads.
    #[inline]
    pub fn people(&self, slot: usize) -> u32 {
        1 + self.followers(slot).len() as u32
    }

    /// Adds a party of agents who are in no other.
    pub fn add(&mut self, party: Party) {
        for slot in party.members.iter().map(|&slot| slot as usize) {
            self.index.resize(self.index.len().max(slot + 1), NO_PARTY);
            self.index[slot] = self.list.len() as u32;
        }
        self.list.push(party);
    }

    /// Breaks up the party of the agent in `slot`.
    pub fn take(&mut self, slot: usize) -> Option<Party> {
        let at = self.index.get(slot).copied().filter(|&at| at != NO_PARTY)?;
        let party = self.list.swap_remove(at as usize);
        party.members.iter().for_each(|&slot| self.index[slot as usize] = NO_PARTY);
        let moved = self.list.get(at as usize).into_iter().flat_map(|it| &it.members);
        moved.for_each(|&slot| self.index[slot as usize] = at);
        Some(party)
    }

    /// Writes each party's size, members and speeds.
    pub fn save(&self, archive: &mut Archive) {
        archive.put("parties.sizes", self.iter().map(|party| party.members.len() as u8));
        archive.put("parties.members", self.iter().flat_map(|party| party.members.iter().copied()));
        archive.put("parties.speeds", self.iter().flat_map(|party| party.speeds.iter().copied()));
    }

    /// Reads back what `save` wrote, if it did.
    pub fn load(
        &mut self,
        archive: &Archive,
        is_live: impl Fn(usize) -> bool,
    ) -> Result<(), Problem> {
        let Ok(sizes) = archive.list::<u8>("parties.sizes") else { return Ok(()) };
        archive.checked("parties.sizes", sizes.len(), |size: u8| {
            (2..=Self::LARGEST).contains(&size.into())
        })?;
        let total = sizes.iter().map(|&size| usize::from(size)).sum();
        let mut members =
            archive.checked("parties.members", total, |slot: u32| is_live(slot as usize))?;
        let mut speeds =
            archive.checked("parties.speeds", total, |speed: f32| (0.0..=1e3).contains(&speed))?;
        if members.iter().collect::<std::collections::BTreeSet<_>>().len() < total {
            return Err(Archive::damaged("parties.members"));
        }
        for size in sizes.iter().map(|&size| usize::from(size)) {
            self.add(Party { members: members[..size].to_vec(), speeds: speeds[..size].to_vec() });
            (members, speeds) = (&members[size..], &speeds[size..]);
        }
        Ok(())
    }
}
