//! The lane tags that generated and OpenStreetMap maps carry.

pub(super) const PAVEMENT: u32 = 1 << 0;
pub(super) const CROSSING: u32 = 1 << 1;
pub(super) const SQUARE: u32 = 1 << 2;
pub(super) const FOOTWAY: u32 = 1 << 3;
pub(super) const STEPS: u32 = 1 << 4;
/// A carriageway that walkers share with vehicles.
pub(super) const ROAD: u32 = 1 << 5;

/// Their names, in the order of their bits.
pub(super) fn names() -> Vec<String> {
    ["pavement", "crossing", "square", "footway", "steps", "road"].map(String::from).into()
}
