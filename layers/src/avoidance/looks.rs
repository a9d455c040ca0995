//! How often an agent looks at its neighbours, and whose turn it is.

use crate::{AgentId, Problem, Tick};
use serde::{Deserialize, Serialize};

/// Seconds: the longest time between two looks, unless another is set.
const USUAL_INTERVAL: f32 = 0.14;
/// Seconds. In more, two walkers meet who were out of each other's range when they last looked.
const LONGEST_INTERVAL: f32 = 1.0;

/// What a scenario sets of the built-in avoidances: its `[force]` and `[orca]` tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AvoidanceSettings {
    /// For `force`.
    pub force: LookSettings,
    /// For `orca`.
    pub orca: LookSettings,
}

/// How often agents look at their neighbours. Contact and walls run on every tick regardless.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LookSettings {
    /// Seconds between an agent's looks, from 0 to 1, taken to the nearest whole number of ticks;
    /// 0 is every tick. Looking is most of what avoidance costs, so less costs time. More has
    /// agents react late: they bump, overlap more deeply and get through a crowd more slowly.
    ///
    /// `None` is the most ticks, as a power of two, that fit in 0.14 s: 7.5 looks a second at 30 or
    /// 60 ticks a second. The parameters of `force` are fitted at that rate.
    pub look_interval: Option<f32>,
}

impl LookSettings {
    /// Ticks between an agent's looks.
    #[doc(hidden)]
    pub fn period(self, tick: &Tick) -> u32 {
        self.look_interval.map_or(usual_period(tick), |seconds| tick.steps(seconds))
    }
}

impl AvoidanceSettings {
    /// Refuses a value that is out of its range.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Problem> {
        for (name, looks) in [("force", self.force), ("orca", self.orca)] {
            let allowed = 0.0..=LONGEST_INTERVAL;
            if let Some(seconds) = looks.look_interval.filter(|it| !allowed.contains(it)) {
                return Err(Problem::new(format!(
                    "`{name}.look_interval` is {seconds}; it must be from 0, for every tick, to \
                     {LONGEST_INTERVAL} second"
                )));
            }
        }
        Ok(())
    }
}

/// Ticks between looks when no interval is set.
pub(super) fn usual_period(tick: &Tick) -> u32 {
    1 << ((USUAL_INTERVAL / tick.dt) as u32).max(1).ilog2()
}

/// Who looks on one tick: every `period`th id, starting one later than on the tick before.
#[derive(Clone, Copy)]
pub(super) struct Turns {
    /// Ticks between an agent's looks.
    pub(super) period: u32,
    /// 2⁶⁴ over the period, rounded up. A multiple of the period times this wraps to less than it
    /// (Lemire, Kaser and Kurz 2019), which spares a division for each agent.
    reciprocal: u64,
    /// What makes a multiple of the period out of an id whose turn it is.
    lead: u64,
}

impl Turns {
    pub(super) fn new(settings: LookSettings, tick: &Tick) -> Self {
        let period = settings.period(tick);
        let reciprocal = (u64::MAX / u64::from(period)).wrapping_add(1);
        Self { period, reciprocal, lead: (period - tick.index % period).into() }
    }

    #[inline(always)]
    pub(super) fn include(&self, agent: AgentId) -> bool {
        (u64::from(agent.0) + self.lead).wrapping_mul(self.reciprocal)
            <= self.reciprocal.wrapping_sub(1)
    }

    /// Seconds until the step after the next look.
    pub(super) fn window(&self, tick: &Tick) -> f32 {
        (self.period + 1) as f32 * tick.dt
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn turns(look_interval: Option<f32>, ticks_a_second: f32, index: u32) -> Turns {
        let tick = Tick { index, dt: 1.0 / ticks_a_second, ..Tick::default() };
        Turns::new(LookSettings { look_interval }, &tick)
    }

    #[test]
    fn an_interval_is_the_nearest_whole_number_of_ticks() {
        let periods = [0.0, 0.067, 0.1, 0.133, 0.2, 0.27].map(|it| turns(Some(it), 30.0, 0).period);
        assert_eq!(periods, [1, 2, 3, 4, 6, 8]);
        assert_eq!([10.0, 30.0, 50.0, 60.0].map(|rate| turns(None, rate, 0).period), [1, 4, 4, 8]);
    }

    #[test]
    fn each_agent_looks_once_a_period_and_each_tick_has_an_equal_share() {
        for period in (1..=12).chain([1000]) {
            for index in (0..30).chain([u32::MAX]) {
                let turns = turns(Some(period as f32 / 1000.0), 1000.0, index);
                for id in (0..50).chain((1 << 24) - 50..1 << 24) {
                    assert_eq!(turns.include(AgentId(id)), id % period == index % period);
                }
            }
        }
    }
}
