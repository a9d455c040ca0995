//! Answers remembered by everything that they depend on.

use super::planner::{Answer, Query};
use crate::behaviour::repertoire::Repertoire;
use crate::random::mix;

const ENTRIES: usize = 4096;

/// Direct-mapped by a 128-bit digest, which is too wide for two queries ever to share.
#[derive(Clone)]
pub struct Cache(Vec<([u64; 2], Answer)>);

impl Cache {
    pub(super) fn new() -> Self {
        Self(vec![([0; 2], Answer::default()); ENTRIES])
    }

    pub(super) fn get(&self, digest: [u64; 2]) -> Option<Answer> {
        let (held, answer) = self.0[digest[0] as usize % ENTRIES];
        (held == digest).then_some(answer)
    }

    /// Returns whether it was there already.
    pub(super) fn put(&mut self, digest: [u64; 2], answer: Answer) -> bool {
        std::mem::replace(&mut self.0[digest[0] as usize % ENTRIES], (digest, answer)).0 == digest
    }
}

/// Covers the goals, the place in their script, the keys that bear on them, and the cost of every
/// leg between their targets.
pub(super) fn digest(query: &Query, repertoire: &Repertoire) -> [u64; 2] {
    let mut digest = [query.goals.to_bits(), query.profession.into()].map(mix);
    let mut add = |word: u64| {
        let first = mix(digest[0] ^ word);
        digest = [first ^ digest[1], mix(digest[1].wrapping_add(first))];
    };
    add(query.bookmark.to_bits().into());
    for (_, aim) in repertoire.aims(query.goals) {
        aim.keys.iter().for_each(|&key| add(query.values[usize::from(key)] as u64));
        let targets = || (0..query.sites.len() as u8 - 1).filter(|&it| aim.targets >> it & 1 == 1);
        for to in targets() {
            for from in [0].into_iter().chain(targets().filter(|&it| it < to).map(|it| it + 1)) {
                add(query.travel(from, Some(to)).map_or(u64::MAX, |(_, cost)| cost.into()));
            }
        }
    }
    digest
}
