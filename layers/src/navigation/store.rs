//! Counted lists of words in one array, so that routes are shared and come and go without allocating.

/// A list in a [`Store`]. The default is the empty list, which needs no releasing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Handle(u32);

/// Each list is its count of holders, its length, then its words.
#[derive(Debug)]
pub(super) struct Store {
    words: Vec<u32>,
    /// The first free block of each size class; blocks link through their first word.
    free: [u32; 128],
}

const HEADER: usize = 2;

impl Default for Store {
    fn default() -> Self {
        Self { words: vec![0; HEADER], free: [0; 128] }
    }
}

/// The size class for a list of `len` words, and its block size: four to each power of two.
fn class(len: usize) -> (usize, usize) {
    let words = (len + HEADER).max(8);
    let shift = (words - 1).ilog2() as usize - 2;
    let steps = words.div_ceil(1 << shift);
    (4 * shift + steps - 5, steps << shift)
}

impl Store {
    /// Address space that is never written costs no memory.
    pub(super) fn reserve(&mut self, words: usize) {
        self.words.reserve(words.saturating_sub(self.words.len()));
    }

    /// Copies a list in, with one holder.
    pub(super) fn add(&mut self, list: &[u32]) -> Handle {
        if list.is_empty() {
            return Handle::default();
        }
        let (class, size) = class(list.len());
        let mut at = self.free[class] as usize;
        if at == 0 {
            at = self.words.len();
            self.words.resize(at + size, 0);
        } else {
            self.free[class] = self.words[at];
        }
        self.words[at..at + HEADER].copy_from_slice(&[1, list.len() as u32]);
        self.words[at + HEADER..][..list.len()].copy_from_slice(list);
        Handle(at as u32)
    }

    #[inline]
    pub(super) fn get(&self, Handle(at): Handle) -> &[u32] {
        let at = at as usize;
        &self.words[at + HEADER..][..self.words[at + 1] as usize]
    }

    /// Asks for a list's length and its word at `index`.
    #[inline]
    pub(super) fn prefetch(&self, Handle(at): Handle, index: usize) {
        crate::prefetch::prefetch(&self.words, at as usize + 1);
        crate::prefetch::prefetch(&self.words, at as usize + HEADER + index);
    }

    /// Adds a holder.
    pub(super) fn share(&mut self, handle: Handle) -> Handle {
        self.words[handle.0 as usize] += u32::from(handle.0 != 0);
        handle
    }

    /// Takes a holder away, and frees the list with the last.
    pub(super) fn release(&mut self, Handle(at): Handle) {
        if at == 0 {
            return;
        }
        self.words[at as usize] -= 1;
        if self.words[at as usize] == 0 {
            let (class, _) = class(self.words[at as usize + 1] as usize);
            self.words[at as usize] = std::mem::replace(&mut self.free[class], at);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_is_reused_only_after_its_last_holder_lets_go() {
        let mut store = Store::default();
        let first = store.add(&[1, 2, 3]);
        store.share(first);
        store.release(first);
        assert_ne!(store.add(&[4, 5, 6]), first);
        assert_eq!(store.get(first), [1, 2, 3]);
        store.release(first);
        assert_eq!(store.add(&[7, 8]), first);
    }

    #[test]
    fn lists_in_one_class_have_one_block_size_that_holds_them() {
        for len in 1..5000 {
            let ((a, size), (b, next)) = (class(len), class(len + 1));
            assert!(size >= len + HEADER);
            assert_eq!(a == b, size == next);
        }
    }
}
