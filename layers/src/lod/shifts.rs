//! A large crowd is visited a district at a time.
//!
//! Agents are numbered along the map, so a run of ids lives in one district. Where a visit may come
//! a little sooner or later, it is put in the *shift* of the agent's run. A tick then reads one part
//! of the map and of each column, and not a line here and there of all of them.

use super::Roster;
use crate::{AgentId, Tier};

/// A smaller crowd and its map stay in the cache anyway.
const FEWEST_AGENTS: usize = 30_000;
/// Ticks in which every shift of the awake comes round.
const AWAKE_ROUND: u32 = 8;

/// When each agent's district is visited.
#[derive(Clone, Copy, Debug)]
pub struct Shifts<'a> {
    roster: &'a Roster,
    /// The scenario's crowd; 0 if there are no shifts.
    agents: u32,
    /// Ticks in which every shift of the off tier comes round.
    round: u32,
}

impl<'a> Shifts<'a> {
    /// For a scenario of `agents`, whose off tier moves once in `round` ticks.
    pub fn new(roster: &'a Roster, agents: usize, round: u32) -> Self {
        Self { roster, agents: if agents < FEWEST_AGENTS { 0 } else { agents as u32 }, round }
    }

    /// The ticks from the start of an agent's last shift to `tick`.
    #[inline]
    fn since(&self, agent: AgentId, round: u32, tick: u32) -> u32 {
        tick.wrapping_add(agent.0 / self.agents.div_ceil(round)) % round
    }

    /// The round of the agent in `slot`, if something that lasts `ticks` may be fitted to it.
    #[inline]
    pub(crate) fn round(&self, slot: usize, ticks: u32) -> Option<u32> {
        let fits = self.agents > 0 && ticks >= 2 * self.round;
        (fits && self.roster.tier(slot) == Tier::Off).then_some(self.round)
    }

    /// A far leg of about `ticks` from `now`, that ends in the agent's shift if it may.
    #[inline]
    pub(crate) fn nearest(&self, (agent, slot): (AgentId, usize), now: u32, ticks: u32) -> u32 {
        self.round(slot, ticks).map_or(ticks, |round| {
            let longest = ticks.saturating_add(round / 2);
            longest - self.since(agent, round, now.wrapping_add(longest))
        })
    }

    /// A wait of at most `ticks` from `now` for one who is awake, that ends in its shift if it may.
    #[inline]
    pub(crate) fn at_most(&self, agent: AgentId, now: u32, ticks: u32) -> u32 {
        match self.agents > 0 && ticks > AWAKE_ROUND {
            true => ticks - self.since(agent, AWAKE_ROUND, now.wrapping_add(ticks)),
            false => ticks,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_legs_of_the_off_tier_end_in_a_shift_and_last_as_long_on_average() {
        let mut roster = Roster::default();
        [Tier::Off, Tier::Low]
            .into_iter()
            .enumerate()
            .for_each(|(slot, it)| roster.set(slot, Some(it)));
        let (shifts, agent) = (Shifts::new(&roster, 90_000, 45), AgentId(5000));
        let fitted = |ticks| shifts.nearest((agent, 0), 100, ticks);
        assert!((90..900).all(|ticks| (100 + fitted(ticks) + 2) % 45 == 0));
        assert_eq!((90..900).map(fitted).sum::<u32>().abs_diff((90..900).sum()), 0);
        assert_eq!([fitted(89), shifts.nearest((agent, 1), 100, 200)], [89, 200]);
        assert_eq!(Shifts::new(&roster, 9000, 45).nearest((agent, 0), 100, 200), 200);
    }
}
