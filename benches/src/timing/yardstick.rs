//! Telling when the machine is at its best, and waiting for that.
//!
//! A core that is shared with another program, perhaps in another virtual machine, runs a tick up
//! to twice as slowly, and may be ours alone for only a tenth of the time. A few microseconds of
//! fixed work show which state it is in, so those moments can go to the ticks that still need one.

use crate::clock::Clock;

/// The machine's best speed is the one that this share of readings beat, so that a brief turbo
/// does not set a pace that is never seen again.
const BEST_SHARE: f64 = 0.005;
/// A reading within this factor of the best is quiet.
const QUIET: f64 = 1.12;
/// Readings are counted in steps of this factor, from 1 ns to seconds.
const STEP: f64 = 1.01;
const STEPS: usize = 2200;
/// A reading longer than this many quiet ones was interrupted, which is not time spent waiting.
const INTERRUPTED: f64 = 4.0;

/// The readings taken during one batch of trials.
pub(super) struct Yardstick<'a> {
    clock: &'a dyn Clock,
    counts: Vec<u64>,
    quiet_ns: f64,
}

impl<'a> Yardstick<'a> {
    pub(super) fn new(clock: &'a dyn Clock) -> Self {
        Self { clock, counts: vec![0; STEPS], quiet_ns: f64::INFINITY }
    }

    pub(super) fn clock(&self) -> &'a dyn Clock {
        self.clock
    }

    pub(super) fn read(&mut self) -> f64 {
        let ns = self.clock.yardstick_ns();
        self.counts[(ns.log(STEP) as usize).min(STEPS - 1)] += 1;
        ns
    }

    /// Brings up to date what counts as quiet.
    pub(super) fn review(&mut self) {
        let faster = BEST_SHARE * self.counts.iter().sum::<u64>() as f64;
        let mut seen = 0;
        let best = self.counts.iter().position(|count| {
            seen += count;
            seen as f64 > faster
        });
        self.quiet_ns = best.map_or(f64::INFINITY, |step| QUIET * STEP.powi(step as i32 + 1));
    }

    pub(super) fn quiet_ns(&self) -> f64 {
        self.quiet_ns
    }

    pub(super) fn is_quiet(&self, reading_ns: f64) -> bool {
        reading_ns.is_finite() && reading_ns <= self.quiet_ns
    }

    /// Goes on from `reading_ns` until a reading is quiet or `patience_ns` is used up, and returns
    /// the last. It spins, since a core that sleeps loses its caches and its clock speed.
    pub(super) fn wait(&mut self, mut reading_ns: f64, patience_ns: &mut f64) -> f64 {
        while !self.is_quiet(reading_ns) && *patience_ns > 0.0 {
            reading_ns = self.read();
            *patience_ns -= reading_ns.min(INTERRUPTED * self.quiet_ns);
        }
        reading_ns
    }
}
