//! Finding the largest crowd that fits a time, from as few timings as possible.
//!
//! Cost is taken to follow a power of the crowd. Once a timed crowd is near the budget, the answer
//! is scaled from it, so it moves smoothly with the time and not in the steps of a bisection.

use std::ops::RangeInclusive;
use throng_layers::Problem;

/// Where cost jumps, the search ends when a crowd that fits and one that does not are this close.
const CLOSE: f64 = 1.05;
/// No step changes the crowd by more than this, since cost may not follow the same power there.
const LONGEST_STEP: f64 = 8.0;
/// Two crowds closer than this say more of noise than of growth.
const TELLING: f64 = 1.8;
/// If the first crowd is near the budget, one this many times smaller is timed to show the growth.
const SMALLER: u64 = 4;
/// The powers that are believed. Under the least, cost is fixed; over the greatest, it has jumped.
const POWERS: RangeInclusive<f64> = 0.01..=3.0;
const MOST_PROBES: usize = 32;

/// A search, which may be taken up again with a finer timing.
#[derive(Clone, Debug)]
pub(super) struct Search {
    budget_ms: f64,
    /// The answer so far, and where the next timing begins. It is 0 if a single agent does not fit.
    pub(super) agents: u64,
    /// The timed crowd that the answer rests on.
    pub(super) timed: u64,
    /// The power of the crowd that cost follows, once two crowds have shown it.
    power: Option<f64>,
    /// The least crowd that could not be run at all, and why.
    refused: Option<(u64, Problem)>,
}

impl Search {
    pub(super) fn new(budget_ms: f64, first: u64) -> Self {
        Self { budget_ms, agents: first, timed: 0, power: None, refused: None }
    }

    /// The crowd that would just fit, if `agents` take `ms`.
    pub(super) fn scaled(&self, agents: u64, ms: f64) -> f64 {
        let factor = (self.budget_ms / ms).powf(self.power.unwrap_or(1.0).recip());
        agents as f64 * factor.clamp(LONGEST_STEP.recip(), LONGEST_STEP)
    }

    /// A search of another cost that grows alike, by which `agents` take `ms`.
    pub(super) fn restarted(&self, agents: u64, ms: f64) -> Self {
        let room = self.refused.as_ref().map_or(u64::MAX, |(agents, _)| agents - 1);
        let agents = if self.cap().is_some() { agents } else { self.scaled(agents, ms) as u64 };
        Self { agents: agents.min(room), ..self.clone() }
    }

    /// Why no larger crowd could be tried, when that was not a matter of time.
    pub(super) fn cap(&self) -> Option<&Problem> {
        let (agents, problem) = self.refused.as_ref()?;
        are_close(self.agents, *agents).then_some(problem)
    }

    /// Times crowds until the answer is within the factors `reach` of one of them. An error from
    /// `p99_ms` ends the search if no crowd has run yet, and caps it otherwise.
    pub(super) fn close_in(
        &mut self,
        reach: RangeInclusive<f64>,
        mut p99_ms: impl FnMut(u64) -> Result<f64, Problem>,
    ) -> Result<(), Problem> {
        let (mut fits, mut too_many) = (0, self.refused.as_ref().map_or(u64::MAX, |it| it.0));
        let (mut probes, mut agents) = (Vec::new(), self.agents.max(1));
        for _ in 0..MOST_PROBES {
            let guess = match p99_ms(agents) {
                Ok(ms) => {
                    self.learn(&probes, agents, ms);
                    probes.push((agents, ms));
                    *if ms <= self.budget_ms { &mut fits } else { &mut too_many } = agents;
                    self.timed = agents;
                    let is_near = |search: &Self| {
                        reach.contains(&(search.scaled(agents, ms) / agents as f64))
                    };
                    if self.power.is_none() && is_near(self) && agents >= SMALLER {
                        let smaller = agents / SMALLER;
                        self.learn(&probes, smaller, p99_ms(smaller)?);
                    }
                    if is_near(self) {
                        let answer =
                            self.scaled(agents, ms).min(self.between(&probes, fits, too_many));
                        self.agents = (answer as u64).clamp(fits, too_many - 1);
                        return Ok(());
                    }
                    self.scaled(agents, ms)
                }
                Err(problem) if self.timed == 0 || agents == 1 => return Err(problem),
                Err(problem) => {
                    (too_many, self.refused) = (agents, Some((agents, problem)));
                    // A crowd that only just found room on one seed may not on another.
                    if fits == 0 { agents as f64 / CLOSE.powi(2) } else { f64::NAN }
                }
            };
            if are_close(fits, too_many) {
                break;
            }
            // A guess at the very edge of the bracket would tell little.
            let (low, high) = (fits as f64, too_many as f64);
            let useful = low * CLOSE.sqrt() < guess && guess * CLOSE.sqrt() < high;
            let next = if useful { guess } else { (low.max(1.0) * high).sqrt() };
            agents = (next.min(agents as f64 * LONGEST_STEP) as u64).clamp(fits + 1, too_many - 1);
        }
        (self.agents, self.timed) = (fits, if fits > 0 { fits } else { self.timed });
        Ok(())
    }

    /// Where the line between two timed crowds reaches the budget; NaN unless both were timed.
    /// Where cost is nearly all fixed, a power taken from further away overshoots.
    fn between(&self, probes: &[(u64, f64)], fits: u64, too_many: u64) -> f64 {
        let ms = |crowd| probes.iter().find(|it| it.0 == crowd).map_or(f64::NAN, |it| it.1);
        let along = (self.budget_ms - ms(fits)) / (ms(too_many) - ms(fits));
        fits as f64 + along * (too_many - fits) as f64
    }

    /// Takes the power from the nearest earlier crowd that is far enough from this one to tell.
    fn learn(&mut self, probes: &[(u64, f64)], agents: u64, ms: f64) {
        let apart = |&(other, other_ms): &(u64, f64)| {
            ((agents as f64 / other as f64).ln(), (ms / other_ms).ln())
        };
        let telling = probes.iter().map(apart).filter(|(size, _)| size.abs() >= TELLING.ln());
        if let Some((size, cost)) = telling.min_by(|a, b| a.0.abs().total_cmp(&b.0.abs())) {
            self.power = Some((cost / size).max(*POWERS.start()).min(*POWERS.end()));
        }
    }
}

fn are_close(fits: u64, too_many: u64) -> bool {
    too_many <= fits + 1 || too_many as f64 <= fits as f64 * CLOSE
}

#[cfg(test)]
mod tests {
    use super::*;

    fn search(first: u64, cost: impl Fn(u64) -> Result<f64, Problem>) -> Result<Search, Problem> {
        let mut search = Search::new(2.0, first);
        search.close_in(0.9..=1.05, cost).map(|()| search)
    }

    fn answer(cost: impl Fn(f64) -> f64) -> f64 {
        search(1000, |agents| Ok(cost(agents as f64))).unwrap().agents as f64
    }

    #[test]
    fn it_finds_the_crowd_however_cost_grows() {
        for (found, truth) in [
            (answer(|agents| agents * 1e-6), 2e6),
            (answer(|agents| agents * 0.02), 100.0),
            (answer(|agents| 1.5 + agents * 1e-4), 5000.0),
            (answer(|agents| 1.9 + agents * 1e-4), 1000.0),
            (answer(|agents| 1.93 + agents * 1e-5), 7000.0),
            (answer(|agents| agents * agents * 2e-8), 10_000.0),
            (answer(|agents| if agents > 3000.0 { 50.0 } else { agents * 1e-4 }), 3000.0),
        ] {
            assert!(found <= truth * 1.01 && found * 1.06 >= truth, "{found} for {truth}");
        }
    }

    #[test]
    fn nobody_fits_under_the_fixed_cost() {
        assert_eq!(answer(|agents| 2.01 + agents * 1e-6), 0.0);
    }

    #[test]
    fn a_full_map_caps_the_answer_but_a_broken_scenario_is_an_error() {
        let full = Problem::new("no room");
        let cost = |agents| if agents > 2500 { Err(full.clone()) } else { Ok(0.1) };
        let found = search(1000, cost).unwrap();
        assert!((2380..=2500).contains(&found.agents) && found.cap() == Some(&full));
        assert_eq!(search(3000, cost).unwrap_err(), full);
    }
}
