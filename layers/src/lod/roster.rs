//! Who is alive in which tier, held so that listing those due does not look at those who are not.

use crate::Tier;

/// Neighbouring slots take their turn together, so that a turn reads whole cache lines.
const BLOCK: usize = u8::BITS as usize;
/// Blocks in a word.
const BLOCKS: usize = size_of::<u64>();

/// Ticks between runs for each tier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Periods(pub [u32; 4]);

impl Periods {
    /// The period of a tier that a layer skips.
    pub const NEVER: u32 = 0;
}

/// Every slot's tier.
#[derive(Debug, Default)]
pub struct Roster {
    tiers: Vec<Tier>,
    /// For each tier, a bit per slot.
    members: [Vec<u64>; 4],
    counts: [usize; 4],
    revision: u64,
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

    /// A number that changes whenever the roster does.
    #[doc(hidden)]
    pub fn revision(&self) -> u64 {
        self.revision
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
        self.revision += 1;
    }

    /// Replaces `due` with the slots whose turn `tick` is, ascending. Each tier's turns are spread
    /// evenly over its period.
    #[doc(hidden)]
    pub fn due(&self, periods: Periods, tick: u32, due: &mut Vec<u32>) {
        due.clear();
        due.reserve(self.tiers.len());
        // For each tier, its next block with a turn.
        let mut next = [0, 1, 2, 3].map(|tier| match periods.0[tier] {
            period if period == Periods::NEVER || self.counts[tier] == 0 => usize::MAX,
            period => (tick % period) as usize,
        });
        for word in 0..self.members[0].len() {
            let end = (word + 1) * BLOCKS;
            let mut bits = 0;
            for (tier, next) in next.iter_mut().enumerate().filter(|(_, next)| **next < end) {
                let mut turns = 0;
                if periods.0[tier] == 1 {
                    (turns, *next) = (u64::MAX, end);
                }
                while *next < end {
                    turns |= 0xff << (*next % BLOCKS * BLOCK);
                    *next += periods.0[tier] as usize;
                }
                bits |= turns & self.members[tier][word];
            }
            let first = word as u32 * u64::BITS;
            if bits == u64::MAX {
                due.extend(first..first + u64::BITS);
                continue;
            }
            while bits != 0 {
                due.push(first + bits.trailing_zeros());
                bits &= bits - 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_live_agent_is_due_exactly_once_in_each_of_its_periods() {
        let mut roster = Roster::default();
        (0..1000).for_each(|slot| roster.set(slot, Some(Tier::ALL[slot % 4])));
        roster.set(4, None);
        let (periods, mut due, mut turns) =
            (Periods([1, 3, 30, Periods::NEVER]), vec![], [0; 1000]);
        for tick in 17..47 {
            roster.due(periods, tick, &mut due);
            assert!(due.is_sorted());
            due.iter().for_each(|&slot| turns[slot as usize] += 1);
        }
        for (slot, turns) in turns.into_iter().enumerate() {
            assert_eq!(turns, if slot == 4 { 0 } else { [30, 10, 1, 0][slot % 4] }, "slot {slot}");
        }
    }
}
