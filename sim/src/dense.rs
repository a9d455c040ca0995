//! A specs storage that starts at the size of the crowd. `DefaultVecStorage` can only double up to it,
//! which wastes 4 bytes an agent at a million and 57 at 600,000.

use specs::hibitset::BitSetLike;
use specs::storage::{SliceAccess, UnprotectedStorage};
use specs::world::Index;

/// A value for each slot. Empty slots hold defaults.
#[derive(Default)]
pub(crate) struct Dense<T>(Vec<T>);

impl<T> Dense<T> {
    pub(crate) fn with_capacity(slots: usize) -> Self {
        Self(Vec::with_capacity(slots))
    }
}

impl<T> SliceAccess<T> for Dense<T> {
    type Element = T;

    fn as_slice(&self) -> &[T] {
        &self.0
    }

    fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.0
    }
}

#[expect(unsafe_code, reason = "the trait declares its methods so")]
// SAFETY: every body is safe code, and relies on nothing that the trait asks of its callers.
impl<T: Default> UnprotectedStorage<T> for Dense<T> {
    type AccessMut<'a>
        = &'a mut T
    where
        T: 'a;

    unsafe fn clean<B: BitSetLike>(&mut self, _has: B) {
        self.0.clear();
    }

    unsafe fn get(&self, id: Index) -> &T {
        &self.0[id as usize]
    }

    unsafe fn get_mut(&mut self, id: Index) -> &mut T {
        &mut self.0[id as usize]
    }

    unsafe fn insert(&mut self, id: Index, value: T) {
        self.0.resize_with(self.0.len().max(id as usize + 1), T::default);
        self.0[id as usize] = value;
    }

    unsafe fn remove(&mut self, id: Index) -> T {
        std::mem::take(&mut self.0[id as usize])
    }
}
