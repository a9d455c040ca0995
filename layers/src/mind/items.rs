//! Items: things on the ground that an action drops, and another takes.

use super::minds::Minds;
use super::nearby::Nearby;
use super::places::NOBODY;
use crate::{Archive, Problem};
use glam::Vec2;

/// With more than this on the ground, the oldest that nobody is fetching goes.
const MOST_ITEMS: usize = 20_000;

/// One thing on the ground.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    /// Never used again.
    pub id: u32,
    /// An index into [`Minds::item_kinds`].
    pub kind: u8,
    /// Metres.
    pub position: Vec2,
    /// The level that it is on.
    pub level: i8,
    /// The slot of the agent that is fetching it.
    pub(crate) holder: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Items {
    /// By id.
    list: Vec<Item>,
    next_id: u32,
    /// By kind: the ids of those that were there as the tick began.
    pub(crate) by_kind: Vec<Nearby<u32>>,
    is_stale: bool,
}

impl Items {
    pub(crate) fn new(kinds: usize) -> Self {
        Self { by_kind: vec![Nearby::default(); kinds], ..Self::default() }
    }

    fn find(&self, id: u32) -> Option<usize> {
        self.list.binary_search_by_key(&id, |item| item.id).ok()
    }

    pub(crate) fn get(&self, id: u32) -> Option<&Item> {
        self.find(id).map(|at| &self.list[at])
    }

    pub(crate) fn set_holder(&mut self, id: u32, holder: u32) {
        self.find(id).into_iter().for_each(|at| self.list[at].holder = holder);
    }

    pub(crate) fn add(&mut self, kind: u8, position: Vec2, level: i8) -> u32 {
        if self.list.len() >= MOST_ITEMS
            && let Some(oldest) = self.list.iter().position(|item| item.holder == NOBODY)
        {
            self.list.remove(oldest);
        }
        self.list.push(Item { id: self.next_id, kind, position, level, holder: NOBODY });
        (self.next_id, self.is_stale) = (self.next_id + 1, true);
        self.next_id - 1
    }

    pub(crate) fn remove(&mut self, id: u32) -> Option<Item> {
        self.is_stale = true;
        self.find(id).map(|at| self.list.remove(at))
    }

    #[inline]
    pub(crate) fn refresh(&mut self) {
        if std::mem::take(&mut self.is_stale) {
            for (grid, kind) in self.by_kind.iter_mut().zip(0..) {
                grid.fill(
                    self.list
                        .iter()
                        .filter(|item| item.kind == kind)
                        .map(|item| (item.position, item.id)),
                );
            }
        }
    }

    pub(super) fn save(&self, archive: &mut Archive) {
        archive.put("items.ids", self.list.iter().map(|item| item.id).chain([self.next_id]));
        archive.put("items.kinds", self.list.iter().map(|item| item.kind));
        archive.put("items.levels", self.list.iter().map(|item| item.level as u8));
        archive.put_points("items.positions", self.list.iter().map(|item| item.position));
    }

    /// Holders follow from the minds.
    pub(super) fn load(&mut self, archive: &Archive) -> Result<(), Problem> {
        let Ok(all @ [ids @ .., next_id]) = archive.list::<u32>("items.ids") else { return Ok(()) };
        if !all.is_sorted_by(|a, b| a < b) || *next_id > u32::MAX / 2 {
            return Err(Archive::damaged("items.ids"));
        }
        let kinds = archive
            .checked("items.kinds", ids.len(), |kind: u8| self.by_kind.len() > kind.into())?;
        let (levels, positions) = (
            archive.get::<u8>("items.levels", ids.len())?,
            archive.points("items.positions", ids.len())?,
        );
        let item = |at: usize| Item {
            id: ids[at],
            kind: kinds[at],
            position: positions[at],
            level: levels[at] as i8,
            holder: NOBODY,
        };
        (self.list, self.next_id, self.is_stale) =
            ((0..ids.len()).map(item).collect(), *next_id, true);
        Ok(())
    }
}

impl Minds {
    /// Everything on the ground, oldest first.
    pub fn items(&self) -> &[Item] {
        &self.known.items.list
    }

    /// The kinds that the behaviour drops or looks for.
    pub fn item_kinds(&self) -> &[String] {
        &self.known.logic.item_kinds
    }

    /// Puts an item down, and returns its id.
    pub fn drop_item(&mut self, kind: &str, position: Vec2, level: i8) -> Result<u32, Problem> {
        let kinds = || self.item_kinds().iter().map(|it| &**it);
        let number = kinds()
            .position(|known| known == kind)
            .ok_or_else(|| Problem::unknown("kind of item", kind, kinds()))?;
        Ok(self.known.items.add(number as u8, position, level))
    }

    /// Takes an item away. Whoever was fetching it gives up. Returns whether it was there.
    pub fn remove_item(&mut self, id: u32) -> bool {
        let Some(item) = self.known.items.remove(id) else { return false };
        if item.holder != NOBODY {
            self.stir(item.holder as usize, 0);
        }
        true
    }
}
