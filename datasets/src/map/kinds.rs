//! The kinds of place that the `town` behaviour looks for, and so every town map supplies.

pub(super) const SHOP: &str = "shop";
pub(super) const CAFE: &str = "cafe";
pub(super) const BENCH: &str = "bench";
pub(super) const HOME: &str = "home";
pub(super) const WORK: &str = "work";
pub(super) const ALL: [&str; 5] = [SHOP, CAFE, BENCH, HOME, WORK];

/// Metres between neighbouring slots: two standing people and room to step out.
pub(crate) const SLOT_PITCH: f32 = 0.75;
/// Metres from a slot to the wall behind it.
pub(crate) const SLOT_INSET: f32 = 0.3;
