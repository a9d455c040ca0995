//! The one result model: what `results.jsonl` holds, and what every exporter reads.

mod check;
mod device;
mod file;
mod measurement;
mod merge;
mod picture;
mod ticks;
mod timing;
mod trial;

pub use device::{Basis, BudgetAnswer, Calibration, Device, Stretch, TimedCrowd};
pub use file::{FILE_NAME, FORMAT, Record, Results, ResultsError, intact_length};
pub use measurement::{
    Contest, LAYERS, Layers, Lod, Measurement, Memory, Outcome, PlaceUse, TickMs, Tiers, Town,
    Traffic, Wait,
};
pub use picture::{Person, Picture, Scene};
pub(crate) use picture::{VIEW_STEPS, View};
pub use ticks::{Mark, TickSample, Timeline};
pub use timing::{Cache, Method, Replays};
pub use trial::{Combination, Machine, Provenance, Role, Shard, Status, Sweep, Trial};
