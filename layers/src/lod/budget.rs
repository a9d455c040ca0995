//! `budget`: the nearest agents fill each tier up to its cap.

use super::rule::{Lod, LodBatch};
use crate::{Tick, Tier};

/// Those who hold a capped tier compete on every tick with the others that are due, so the caps are
/// exact and the cost follows the caps, not the crowd.
#[derive(Default)]
pub(super) struct Budget {
    holders: Vec<u32>,
    /// Claim, distance and slot.
    rivals: Vec<(f32, f32, u32)>,
}

impl Lod for Budget {
    fn goes_by_distance(&self) -> bool {
        true
    }

    fn assign(&mut self, _: &Tick, batch: LodBatch<'_>) {
        batch.roster.list([true, true, true, false], &mut self.holders);
        let outsiders =
            batch.due.iter().filter(|&&slot| batch.roster.tier(slot as usize) == Tier::Off);
        let rival = |&slot: &u32| (0.0, batch.distance(slot), slot);
        self.rivals.clear();
        self.rivals.extend(self.holders.iter().map(rival));
        self.rivals
            .extend(outsiders.map(rival).filter(|rival| rival.1 < batch.settings.distances[2]));

        let mut waiting = &mut self.rivals[..];
        for tier in Tier::ALL {
            let mut places = waiting.len();
            if let Some(&edge) = batch.settings.distances.get(tier as usize) {
                for (claim, distance, slot) in waiting.iter_mut() {
                    *claim = batch.claim(*slot, *distance, tier);
                }
                let in_range = waiting.iter().filter(|rival| rival.0 < edge).count();
                places = in_range.min(batch.settings.caps[tier as usize] as usize);
                if places < waiting.len() {
                    waiting.select_nth_unstable_by_key(places, |&(claim, _, slot)| {
                        (claim.to_bits(), batch.ids[slot as usize])
                    });
                }
            }
            let winners;
            (winners, waiting) = waiting.split_at_mut(places);
            let moved = winners.iter().filter(|rival| batch.roster.tier(rival.2 as usize) != tier);
            batch.changes.extend(moved.map(|rival| (rival.2, tier)));
        }
    }
}
