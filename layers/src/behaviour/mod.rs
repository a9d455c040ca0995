//! What agents can know, want and do: as its author wrote it, and compiled for a whole crowd.

mod closures;
pub(crate) mod compile;
pub(crate) mod extend;
pub(crate) mod logic;
pub(crate) mod plan;
pub(crate) mod reach;
pub(crate) mod repertoire;
pub(crate) mod requirement;
pub(crate) mod rule;
pub(crate) mod spec;
pub(crate) mod statement;

pub use closures::Shared;
