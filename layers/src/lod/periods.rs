//! Whose turn it is, for whatever has to be asked again and again.

use crate::{AgentId, Tick, Tier};

/// Neighbouring ids take their turn together, so that a turn reads whole cache lines.
const TOGETHER: u32 = 8;

/// Ticks between turns for each tier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Periods(pub [u32; 4]);

impl Periods {
    /// Periods in seconds, as the nearest whole numbers of ticks.
    pub fn of(seconds: [f32; 4], tick: &Tick) -> Self {
        Self(seconds.map(|seconds| tick.steps(seconds)))
    }

    /// An agent's first turn from the tick `from` on. A tier's turns are spread evenly over its period.
    #[inline]
    pub fn turn(self, tier: Tier, agent: AgentId, from: u32) -> u32 {
        let period = self.0[tier as usize];
        if period == 1 || from == Tick::NEVER {
            return from;
        }
        from.saturating_add(period - 1 - from.wrapping_add(agent.0 / TOGETHER) % period)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everyone_has_one_turn_a_period_and_every_tick_has_as_many() {
        let (periods, mut turns) = (Periods([1, 3, 30, 45]), [0; 45]);
        for id in (0..45 * TOGETHER).map(AgentId) {
            let first = periods.turn(Tier::Off, id, 100);
            assert_eq!(
                [first, first + 1].map(|from| periods.turn(Tier::Off, id, from)),
                [first, first + 45]
            );
            turns[first as usize - 100] += 1;
        }
        assert_eq!(turns, [TOGETHER; 45]);
    }
}
