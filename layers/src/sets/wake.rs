//! The wake queue: when each agent is next due.
//!
//! It is a tournament tree whose nodes are one cache line each. So it holds four bytes a slot and no
//! stale entries, never allocates, skips whole blocks in which nobody is due, and lists slots in order.

use crate::Tick;
use crate::prefetch::prefetch;

const FAN: usize = 16;
/// Blocks ahead that are asked for while one is read.
const AHEAD: usize = 8;

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Node([u32; FAN]);

impl Node {
    const IDLE: Self = Self([Tick::NEVER; FAN]);

    #[inline]
    fn soonest(&self) -> u32 {
        self.0.into_iter().fold(Tick::NEVER, u32::min)
    }

    /// The children that are due, numbered as those of node `index`.
    #[inline]
    fn due(&self, index: usize, now: u32) -> impl Iterator<Item = usize> + use<> {
        let mut bits = (0..FAN).fold(0_u32, |bits, at| bits | u32::from(self.0[at] <= now) << at);
        std::iter::from_fn(move || {
            let at = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(index * FAN + at)
        })
    }
}

/// A tick for each slot.
#[derive(Debug, Default)]
pub struct WakeQueue {
    /// Each slot's tick; then a tick no later than any in each block; then the least of each node of those.
    levels: [Vec<Node>; 3],
    blocks: Vec<u32>,
}

impl WakeQueue {
    /// Makes room for `slots` in all.
    pub fn grow(&mut self, slots: usize) {
        let mut nodes = slots;
        for level in &mut self.levels {
            nodes = nodes.div_ceil(FAN);
            level.resize(nodes.max(level.len()), Node::IDLE);
        }
        self.blocks.reserve(self.levels[0].len().saturating_sub(self.blocks.len()));
    }

    /// When `slot` is next due.
    pub fn get(&self, slot: usize) -> u32 {
        self.levels[0][slot / FAN].0[slot % FAN]
    }

    /// Makes `slot` due at `tick`, unless it is due sooner. A tick that is past means at once.
    #[inline]
    pub fn wake(&mut self, slot: usize, tick: u32) {
        let mut index = slot;
        for level in &mut self.levels {
            let held = &mut level[index / FAN].0[index % FAN];
            *held = tick.min(*held);
            index /= FAN;
        }
    }

    /// Makes `slot` due at `tick` and no sooner.
    #[inline]
    pub fn set(&mut self, slot: usize, tick: u32) {
        self.levels[0][slot / FAN].0[slot % FAN] = tick;
        self.wake(slot, tick);
    }

    /// Replaces `due` with the slots that are due by `now`, ascending. They are not due again until woken.
    pub fn take(&mut self, now: u32, due: &mut Vec<u32>) {
        let Self { levels: [slots, blocks, groups], blocks: listed } = self;
        due.clear();
        listed.clear();
        for group in groups.iter().enumerate().flat_map(|(index, node)| node.due(index, now)) {
            listed.extend(blocks[group].due(group, now).map(|block| block as u32));
        }
        for (at, block) in listed.iter().map(|&block| block as usize).enumerate() {
            prefetch(slots, listed.get(at + AHEAD).map_or(block, |&soon| soon as usize));
            let (node, group) = (&mut slots[block], block / FAN);
            due.extend(node.due(block, now).map(|slot| slot as u32));
            node.0 = node.0.map(|tick| if tick <= now { Tick::NEVER } else { tick });
            blocks[group].0[block % FAN] = node.soonest();
            if listed.get(at + 1).is_none_or(|&next| next as usize / FAN != group) {
                groups[group / FAN].0[group % FAN] = blocks[group].soonest();
            }
        }
    }

    /// Panics if a slot could be passed over when it is due.
    pub fn check_invariants(&self) {
        for pair in self.levels.windows(2) {
            for (index, node) in pair[0].iter().enumerate() {
                assert!(
                    pair[1][index / FAN].0[index % FAN] <= node.soonest(),
                    "block {index} would oversleep"
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn it_lists_what_a_plain_table_would() {
        let (mut queue, mut table, mut due) =
            (WakeQueue::default(), vec![Tick::NEVER; 9000], Vec::new());
        queue.grow(table.len());
        let (mut random, mut listed) = (Random::keyed(1, "wake", &[]), 0);
        for now in 0..300_u32 {
            for turn in 0..40 {
                let (slot, tick) =
                    (random.below(9000) as usize, (now + random.below(90)).saturating_sub(5));
                match turn % 3 {
                    0 => (queue.set(slot, tick), table[slot] = tick),
                    _ => (queue.wake(slot, tick), table[slot] = tick.min(table[slot])),
                };
            }
            queue.take(now, &mut due);
            assert!(due.iter().copied().eq((0..9000).filter(|&slot| table[slot as usize] <= now)));
            due.iter().for_each(|&slot| table[slot as usize] = Tick::NEVER);
            listed += due.len();
            queue.check_invariants();
        }
        assert!(listed > 8000);
    }
}
