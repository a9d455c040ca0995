//! The two things that every measurement depends on: the choices, and the clock.

use crate::clock::{Clock, WallClock};
use throng_sim::Registry;

/// Measures simulations.
pub struct Harness {
    registry: Registry,
    clock: Box<dyn Clock>,
}

impl Default for Harness {
    /// The built-in choices, on the wall clock.
    fn default() -> Self {
        Self::new(Registry::default())
    }
}

impl Harness {
    /// A harness whose runs, sweeps and searches can use any choice in `registry`.
    pub fn new(registry: Registry) -> Self {
        Self { registry, clock: Box::new(WallClock::default()) }
    }

    /// Replaces the clock.
    #[must_use]
    #[doc(hidden)]
    pub fn with_clock(self, clock: impl Clock + 'static) -> Self {
        Self { clock: Box::new(clock), ..self }
    }

    /// The choices.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    pub(crate) fn clock(&self) -> &dyn Clock {
        &*self.clock
    }
}
