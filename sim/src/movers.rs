//! The chosen navigator and avoidance.

use throng_layers::avoidance::Avoidance;
use throng_layers::navigation::Navigator;

pub(crate) struct Navigating {
    pub(crate) navigator: Box<dyn Navigator>,
    /// A flag for each lane.
    pub(crate) closed: Vec<bool>,
}

pub(crate) struct Avoiding(pub(crate) Box<dyn Avoidance>);
