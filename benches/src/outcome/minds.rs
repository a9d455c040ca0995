//! How the decision layers did.

use super::Person;
use throng_reports::results::Contest;
use throng_sim::Simulation;

#[derive(Debug, Default)]
pub(crate) struct Minds {
    pub(crate) leaked_claims: u64,
}

impl Minds {
    pub(crate) fn new(_: &Simulation) -> Self {
        Self::default()
    }

    pub(crate) fn watch(&mut self, _: &Simulation) {}

    pub(crate) fn sample(&mut self, _: &Simulation, _: &mut [Person]) {}

    pub(crate) fn contest(&self, _: &Simulation) -> Option<Contest> {
        None
    }
}
