//! The most recent destinations, what has been paid for each, and their fields.
//!
//! What has been paid is state, and is saved. The fields are only a cache: one that was dropped, or
//! lost to a snapshot, is grown again with the same costs and at no charge.

use super::field::Field;
use super::raster::Raster;
use crate::navigation::paths::Kind;
use crate::{Archive, Problem};

const MOST_DESTINATIONS: usize = 1024;
/// Bytes of fields kept, besides the one in use.
const MOST_BYTES: usize = 64 << 20;

#[derive(Clone)]
struct Entry {
    kind: Kind,
    goal: u32,
    /// Cells charged for so far.
    paid: u32,
    field: Option<Box<Field>>,
}

#[derive(Default)]
pub(super) struct Cache {
    /// The most recently used last.
    entries: Vec<Entry>,
    bytes: usize,
}

impl Clone for Cache {
    /// A cloned field has no spare capacity, so its bytes are counted afresh.
    fn clone(&self) -> Self {
        let entries = self.entries.clone();
        Self { bytes: entries.iter().map(|entry| bytes(entry.field.as_deref())).sum(), entries }
    }
}

fn bytes(field: Option<&Field>) -> usize {
    field.map_or(0, Field::bytes)
}

impl Cache {
    /// The field to `goal`, grown to `from`, and the cells of that which nobody has yet paid for.
    pub(super) fn reach(
        &mut self,
        raster: &Raster,
        kind: Kind,
        [from, goal]: [u32; 2],
    ) -> (&Field, u32) {
        let known = self.entries.iter().rposition(|entry| entry.goal == goal && entry.kind == kind);
        let mut entry =
            known.map_or(Entry { kind, goal, paid: 0, field: None }, |at| self.entries.remove(at));
        self.bytes -= bytes(entry.field.as_deref());
        self.make_room();
        let mut field = entry.field.take().unwrap_or_else(|| Box::new(Field::new(raster, goal)));
        let unpaid = field.reach(raster, from).saturating_sub(entry.paid);
        entry.paid += unpaid;
        self.bytes += field.bytes();
        let last = self.entries.len();
        self.entries.push(entry);
        (self.entries[last].field.insert(field), unpaid)
    }

    fn make_room(&mut self) {
        if self.entries.len() == MOST_DESTINATIONS {
            self.bytes -= bytes(self.entries.remove(0).field.as_deref());
        }
        let mut oldest = self.entries.iter_mut();
        while self.bytes > MOST_BYTES
            && let Some(entry) = oldest.next()
        {
            self.bytes -= bytes(entry.field.take().as_deref());
        }
    }

    pub(super) fn save(&self, archive: &mut Archive) {
        let words = |entry: &Entry| [entry.kind.avoided, entry.kind.size, entry.goal, entry.paid];
        archive.put("flowfield.destinations", self.entries.iter().flat_map(words));
    }

    pub(super) fn load(archive: &Archive) -> Result<Self, Problem> {
        let (entries, rest) = archive.list::<u32>("flowfield.destinations")?.as_chunks();
        if !rest.is_empty() || entries.len() > MOST_DESTINATIONS {
            return Err(Archive::damaged("flowfield.destinations"));
        }
        let entry = |&[avoided, size, goal, paid]: &[u32; 4]| Entry {
            kind: Kind { avoided, size },
            goal,
            paid,
            field: None,
        };
        Ok(Self { entries: entries.iter().map(entry).collect(), bytes: 0 })
    }
}
