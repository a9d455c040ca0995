//! Saved state as named columns of numbers.
//!
//! A layer writes what its state *means* (`"agent.position"`, one value per slot) rather than its
//! structs, so it can be rearranged for speed and still read what an earlier version wrote.

use crate::Problem;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A number that an [`Archive`] can hold.
pub trait Scalar: Copy {
    /// Wraps values as a column.
    fn column(values: Vec<Self>) -> Column;
    /// The values of a column of this type.
    fn values(column: &Column) -> Option<&[Self]>;
}

macro_rules! columns {
    ($($variant:ident $scalar:ty),*) => {
        /// One array of an [`Archive`]. The order of the variants is part of the snapshot format.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Column {
            $(#[doc = concat!("`", stringify!($scalar), "` values.")] $variant(Vec<$scalar>),)*
        }
        $(impl Scalar for $scalar {
            fn column(values: Vec<Self>) -> Column {
                Column::$variant(values)
            }
            fn values(column: &Column) -> Option<&[Self]> {
                if let Column::$variant(values) = column { Some(values) } else { None }
            }
        })*
    };
}
columns!(U8 u8, U32 u32, I32 i32, U64 u64, F32 f32);

/// Named columns. Prefix each name with the layer choice that owns it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Archive(BTreeMap<String, Column>);

impl Archive {
    /// Stores a column, in place of any with that name.
    pub fn put<T: Scalar>(&mut self, name: &str, values: impl IntoIterator<Item = T>) {
        self.0.insert(name.to_owned(), T::column(values.into_iter().collect()));
    }

    /// Stores points or vectors, as x and y in turn.
    pub fn put_points(&mut self, name: &str, points: impl IntoIterator<Item = Vec2>) {
        self.put(name, points.into_iter().flat_map(|point| point.to_array()));
    }

    /// Whether a column is there: for state that an earlier version did not have.
    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// A column of any length.
    pub fn list<T: Scalar>(&self, name: &str) -> Result<&[T], Problem> {
        self.0.get(name).and_then(T::values).ok_or_else(|| Self::damaged(name))
    }

    /// A column that must hold `len` values.
    pub fn get<T: Scalar>(&self, name: &str, len: usize) -> Result<&[T], Problem> {
        Some(self.list(name)?).filter(|list| list.len() == len).ok_or_else(|| Self::damaged(name))
    }

    /// A column of `len` values that must each pass `valid`, as indices must.
    pub fn checked<T: Scalar>(
        &self,
        name: &str,
        len: usize,
        valid: impl Fn(T) -> bool,
    ) -> Result<&[T], Problem> {
        let list = self.get(name, len)?;
        if list.iter().all(|&value| valid(value)) { Ok(list) } else { Err(Self::damaged(name)) }
    }

    /// `len` finite points.
    pub fn points(&self, name: &str, len: usize) -> Result<Vec<Vec2>, Problem> {
        let values = self.checked(name, 2 * len, f32::is_finite)?;
        Ok(values.chunks_exact(2).map(Vec2::from_slice).collect())
    }

    /// The error for a column that is absent or holds something impossible.
    pub fn damaged(name: &str) -> Problem {
        Problem::new(format!("the saved state `{name}` is missing or does not fit the scenario"))
    }
}
