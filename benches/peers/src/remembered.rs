//! Warming a crowd up takes longer than timing it, so contests share what they have warmed up.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

pub(crate) struct Remembered<T>(RefCell<HashMap<String, Rc<T>>>);

impl<T> Remembered<T> {
    pub(crate) fn new() -> Self {
        Self(RefCell::default())
    }

    /// What `make` gave when `key` was first asked for.
    pub(crate) fn get(&self, key: String, make: impl FnOnce() -> T) -> Rc<T> {
        Rc::clone(self.0.borrow_mut().entry(key).or_insert_with(|| Rc::new(make())))
    }
}
