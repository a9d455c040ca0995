//! The time that one agent's sensing covers.

use crate::random::mix;
use crate::{AgentId, Tick};

/// Each agent senses on a clock of its own, so that a crowd is staggered. This is that clock's time
/// at `tick`.
#[inline]
pub(super) fn own_time(agent: AgentId, tick: u32) -> u64 {
    (mix(agent.0.into()) >> 44) + u64::from(tick)
}

/// Whole periods, however seldom the agent is visited, so that it lives at the same rate.
pub(super) struct Span {
    from: u64,
    to: u64,
    first: bool,
    pub(super) next: u32,
}

impl Span {
    /// From the sensing due `at` a tick up to `now`, which must not be earlier.
    #[inline]
    pub(super) fn new(agent: AgentId, at: u32, now: u32, period: u32) -> Self {
        let from = own_time(agent, at);
        if at == 0 {
            return Self { from: 0, to: 0, first: true, next: now + 1 + from as u32 % period };
        }
        let length = ((now - at) / period + 1) * period;
        Self { from, to: from + u64::from(length), first: false, next: at + length }
    }

    pub(super) fn includes(&self, interval: u32) -> bool {
        let turn = |time: u64| time / u64::from(interval);
        self.first || (interval != Tick::NEVER && turn(self.from) != turn(self.to))
    }

    /// Whole points gained at `rate` a tick.
    #[inline]
    pub(super) fn gain(&self, rate: f64) -> i64 {
        (rate * self.to as i64 as f64) as i64 - (rate * self.from as i64 as f64) as i64
    }
}

/// The first sensing, from the one due `at` a tick, whose span reaches `ahead` ticks past that one's start.
#[inline]
pub(super) fn reaching(at: u32, period: u32, ahead: u64) -> u32 {
    u32::try_from(ahead.saturating_sub(1))
        .map_or(Tick::NEVER, |it| at.saturating_add(it / period * period))
}
