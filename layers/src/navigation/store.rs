//! Counted lists of words in one array, so that routes are shared and come and go without allocating.

/// A list in a [`Store`]. The default is the empty list, which needs no releasing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Handle(u32);

/// Each list is a word with its count of holders above its length, then its words.
#[derive(Debug)]
pub(super) struct Store {
    words: Vec<u32>,
    /// The first free block of each size class; blocks link through their first word.
    free: [u32; 128],
}

const HEADER: usize = 1;
const LENGTH_BITS: u32 = 23;
const HOLDER: u32 = 1 << LENGTH_BITS;

impl Default for Store {
    fn default() -> Self {
        Self { words: vec![0; HEADER], free: [0; 128] }
    }
}

/// The size class for a list of `len` words, and its block size: four to each power of two.
fn class(len: usize) -> (usize, usize) {
    let words = len + HEADER;
    if words < 5 {
        return (len, words);
    }
    let shift = (words - 1).ilog2() as usize - 2;
    let steps = words.div_ceil(1 << shift);
    (4 * shift + steps - 1, steps << shift)
}

impl Store {
    pub(super) fn reserve(&mut self, words: usize) {
        self.words.reserve(words.saturating_sub(self.words.len()));
    }

    /// Finds a block for a list of `len` words, with one holder.
    fn block(&mut self, len: usize) -> usize {
        assert!(len < HOLDER as usize, "no map has a route this long");
        let (class, size) = class(len);
        let mut at = self.free[class] as usize;
        if at == 0 {
            at = self.words.len();
            // Doubling would leave a large crowd with a great deal of room that it never uses.
            if at + size > self.words.capacity() {
                self.words.reserve_exact(size + at / 128);
            }
            self.words.resize(at + size, 0);
        } else {
            self.free[class] = self.words[at];
        }
        self.words[at] = HOLDER | len as u32;
        at
    }

    /// Copies a list in, with one holder.
    pub(super) fn add(&mut self, list: &[u32]) -> Handle {
        if list.is_empty() {
            return Handle::default();
        }
        let at = self.block(list.len());
        self.words[at + HEADER..][..list.len()].copy_from_slice(list);
        Handle(at as u32)
    }

    #[inline]
    pub(super) fn get(&self, Handle(at): Handle) -> &[u32] {
        let at = at as usize;
        &self.words[at + HEADER..][..(self.words[at] % HOLDER) as usize]
    }

    /// Asks for a list's length and its word at `index`.
    #[inline]
    pub(super) fn prefetch(&self, Handle(at): Handle, index: usize) {
        crate::prefetch::prefetch(&self.words, at as usize);
        crate::prefetch::prefetch(&self.words, at as usize + HEADER + index);
    }

    /// Adds a holder, or gives it a copy if the list has all that it can count.
    pub(super) fn share(&mut self, handle: Handle) -> Handle {
        let (from, len) = (handle.0 as usize, self.get(handle).len());
        if let Some(header) = self.words[from].checked_add(HOLDER * u32::from(from != 0)) {
            self.words[from] = header;
            return handle;
        }
        let at = self.block(len);
        self.words.copy_within(from + HEADER..from + HEADER + len, at + HEADER);
        Handle(at as u32)
    }

    /// Takes a holder away, and frees the list with the last.
    pub(super) fn release(&mut self, Handle(at): Handle) {
        if at == 0 {
            return;
        }
        let header = &mut self.words[at as usize];
        *header -= HOLDER;
        if *header < HOLDER {
            let (class, _) = class(*header as usize);
            *header = std::mem::replace(&mut self.free[class], at);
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
        assert_eq!(store.add(&[7, 8, 9]), first);
    }

    #[test]
    fn a_list_can_have_any_number_of_holders() {
        let mut store = Store::default();
        let first = store.add(&[1, 2, 3]);
        let shared: Vec<Handle> = (0..2000).map(|_| store.share(first)).collect();
        store.release(first);
        for handle in shared {
            assert_eq!(store.get(handle), [1, 2, 3]);
            store.release(handle);
        }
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
