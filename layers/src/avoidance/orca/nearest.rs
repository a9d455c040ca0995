//! The nearest few of any number of candidates, found without allocating.

/// Candidates held before all but the nearest are dropped.
const ROOM: usize = 64;

pub(super) struct Nearest<const MOST: usize> {
    /// Squared distance as bits, above the index: they order as the distances do.
    keys: [u64; ROOM],
    len: usize,
    /// No key from this one up can be among the nearest.
    limit: u64,
}

fn key(squared: f32, index: u32) -> u64 {
    u64::from(squared.to_bits()) << 32 | u64::from(index)
}

fn order(a: &u64, b: &u64, rank: &impl Fn(u32) -> u32) -> std::cmp::Ordering {
    (a >> 32).cmp(&(b >> 32)).then_with(|| rank(*a as u32).cmp(&rank(*b as u32)))
}

impl<const MOST: usize> Nearest<MOST> {
    pub(super) fn new() -> Self {
        Self { keys: [0; ROOM], len: 0, limit: 0 }
    }

    /// Begins a search of `range` metres.
    pub(super) fn start(&mut self, range: f32) {
        (self.len, self.limit) = (0, key(range * range, 0));
    }

    /// Offers a candidate at a `squared` distance. It takes no branch on whether it `counts`. Of two
    /// as near, the one whose index has the lower `rank` wins.
    #[inline(always)]
    pub(super) fn offer(
        &mut self,
        squared: f32,
        index: u32,
        counts: bool,
        rank: impl Fn(u32) -> u32,
    ) {
        let key = key(squared, index);
        self.keys[self.len % ROOM] = key;
        self.len += usize::from(counts & (key < self.limit));
        if self.len == ROOM {
            self.trim(&rank);
        }
    }

    fn trim(&mut self, rank: &impl Fn(u32) -> u32) {
        let first_dropped =
            *self.keys[..self.len].select_nth_unstable_by(MOST, |a, b| order(a, b, rank)).1;
        (self.len, self.limit) = (MOST, first_dropped | u64::from(u32::MAX));
    }

    /// The indices, nearest first. One that was offered twice comes once.
    pub(super) fn sorted(&mut self, rank: impl Fn(u32) -> u32) -> impl Iterator<Item = usize> {
        // Sorting a short list whole is quicker than first selecting from it.
        if self.len > 2 * MOST {
            self.trim(&rank);
        }
        self.keys[..self.len].sort_unstable_by(|a, b| order(a, b, &rank));
        let nearest = &self.keys[..self.len.min(MOST)];
        nearest.chunk_by(u64::eq).map(|same| same[0] as u32 as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_that_count_are_kept_out_of_any_number() {
        let mut nearest = Nearest::<3>::new();
        for candidates in [6, 64, 65, 1000] {
            nearest.start(500.0);
            for index in (0..candidates).rev() {
                nearest.offer((index * index) as f32, index, index != 1, |it| it);
            }
            assert_eq!(nearest.sorted(|it| it).collect::<Vec<_>>(), [0, 2, 3]);
        }
    }
}
