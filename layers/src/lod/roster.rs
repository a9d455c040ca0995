//! Who is alive in which tier.

use crate::Tier;

/// Every slot's tier.
#[derive(Debug, Default)]
pub struct Roster {
    tiers: Vec<Tier>,
    /// For each tier, a bit per slot.
    members: [Vec<u64>; 4],
    counts: [usize; 4],
}

impl Roster {
    /// The tier of a live slot.
    #[inline]
    pub fn tier(&self, slot: usize) -> Tier {
        self.tiers[slot]
    }

    /// Whether an agent is in `slot`.
    #[inline]
    pub fn is_live(&self, slot: usize) -> bool {
        self.tiers
            .get(slot)
            .is_some_and(|&tier| self.members[tier as usize][slot / 64] >> (slot % 64) & 1 == 1)
    }

    /// Agents in each tier.
    pub fn counts(&self) -> [usize; 4] {
        self.counts
    }

    /// Slots in use or once used.
    pub fn slots(&self) -> usize {
        self.tiers.len()
    }

    /// Puts `slot` in a tier, or empties it.
    #[doc(hidden)]
    pub fn set(&mut self, slot: usize, tier: Option<Tier>) {
        if slot >= self.tiers.len() {
            self.tiers.resize(slot + 1, Tier::High);
            self.members.iter_mut().for_each(|words| words.resize(slot / 64 + 1, 0));
        }
        let (word, bit) = (slot / 64, 1 << (slot % 64));
        if self.is_live(slot) {
            self.members[self.tiers[slot] as usize][word] &= !bit;
            self.counts[self.tiers[slot] as usize] -= 1;
        }
        if let Some(tier) = tier {
            self.tiers[slot] = tier;
            self.members[tier as usize][word] |= bit;
            self.counts[tier as usize] += 1;
        }
    }

    /// Replaces `listed` with the slots in the `wanted` tiers, ascending.
    #[doc(hidden)]
    pub fn list(&self, wanted: [bool; 4], listed: &mut Vec<u32>) {
        listed.clear();
        let [high, medium, low, off] = wanted.map(|it| if it { u64::MAX } else { 0 });
        let [a, b, c, d] = &self.members;
        for (word, ((a, b), (c, d))) in a.iter().zip(b).zip(c.iter().zip(d)).enumerate() {
            let mut bits = a & high | b & medium | c & low | d & off;
            while bits != 0 {
                listed.push(word as u32 * u64::BITS + bits.trailing_zeros());
                bits &= bits - 1;
            }
        }
    }
}
