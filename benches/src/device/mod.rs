//! Phones: their profiles, and the calibration that carries a time from one machine to another.

mod calibration;
mod measure;
mod profile;
pub(crate) mod workload;

pub use calibration::Calibrated;
pub(crate) use calibration::{Calibrator, calibration_warning};
pub use measure::DeviceQuestion;
pub(crate) use profile::BUILT_IN_DEVICES;
pub use profile::DeviceProfile;
