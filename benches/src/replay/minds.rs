//! What agents know and intend, for the inspector and the node viewer.

use throng_reports::replay::Stage;
use throng_sim::Simulation;

pub(super) fn introduce(_: &Simulation, _: &mut Stage) {}
