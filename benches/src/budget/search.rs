//! Finding the largest crowd that fits a time, from as few noisy timings as possible.

use throng_layers::Problem;

/// The search ends when a crowd that fits and one that does not are within this factor.
const CLOSE: f64 = 1.05;
/// No step grows the crowd by more than this, since cost may grow faster than the crowd.
const LONGEST_STEP: f64 = 8.0;
/// Each guess assumes that cost follows the crowd, and goes this much further so as to close the
/// bracket from the other side; further still for as long as guesses keep falling short.
const OVERSHOOT: f64 = 1.02;
const MOST_PROBES: usize = 24;

/// Where a search ended.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Found {
    /// The largest crowd seen to fit; 0 if a single agent does not.
    pub(super) agents: u64,
    /// Why no larger crowd could be tried, when that was not a matter of time.
    pub(super) cap: Option<Problem>,
}

/// `p99_ms` times one crowd. Its error ends the search at `first`, and caps it anywhere else.
pub(super) fn largest(
    budget_ms: f64,
    first: u64,
    mut p99_ms: impl FnMut(u64) -> Result<f64, Problem>,
) -> Result<Found, Problem> {
    let mut found = Found { agents: 0, cap: None };
    let (mut too_many, mut agents) = (u64::MAX, first);
    let (mut overshoot, mut fitted) = (OVERSHOOT, None);
    for _ in 0..MOST_PROBES {
        let timed = p99_ms(agents);
        match &timed {
            Ok(ms) if *ms <= budget_ms => found.agents = agents,
            Ok(_) => (too_many, found.cap) = (agents, None),
            Err(problem) if found.agents == 0 => return Err(problem.clone()),
            Err(problem) => (too_many, found.cap) = (agents, Some(problem.clone())),
        }
        let (low, high) = (found.agents as f64, too_many as f64);
        if too_many == found.agents + 1 || high <= low * CLOSE {
            break;
        }
        let fits = found.agents == agents;
        overshoot = if fitted.replace(fits) == Some(fits) { overshoot.powi(3) } else { OVERSHOOT };
        let guess = timed.map_or(f64::NAN, |ms| {
            let beyond = if fits { overshoot } else { overshoot.recip() };
            agents as f64 * (beyond * budget_ms / ms).min(LONGEST_STEP)
        });
        // A guess at the very edge of the bracket would tell little.
        let useful = low * OVERSHOOT.sqrt() < guess && guess * OVERSHOOT.sqrt() < high;
        let next = if useful { guess } else { (low.max(1.0) * high).sqrt() };
        agents = (next as u64).clamp(found.agents + 1, too_many - 1);
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn search(budget_ms: f64, cost: impl Fn(f64) -> f64) -> f64 {
        largest(budget_ms, 1000, |agents| Ok(cost(agents as f64))).unwrap().agents as f64
    }

    #[test]
    fn it_finds_the_crowd_however_cost_grows() {
        for (found, truth) in [
            (search(2.0, |agents| agents * 1e-6), 2e6),
            (search(2.0, |agents| agents * 0.02), 100.0),
            (search(2.0, |agents| 1.5 + agents * 1e-4), 5000.0),
            (search(2.0, |agents| agents * agents * 2e-8), 10_000.0),
            (search(2.0, |agents| if agents > 3000.0 { 50.0 } else { agents * 1e-4 }), 3000.0),
        ] {
            assert!(found <= truth && found * 1.06 >= truth, "{found} for {truth}");
        }
    }

    #[test]
    fn nobody_fits_under_the_fixed_cost() {
        assert_eq!(search(2.0, |agents| 2.01 + agents * 1e-6), 0.0);
    }

    #[test]
    fn a_full_map_caps_the_answer_but_a_broken_scenario_is_an_error() {
        let full = Problem::new("no room");
        let cost = |agents| if agents > 2500 { Err(full.clone()) } else { Ok(0.1) };
        let found = largest(2.0, 1000, cost).unwrap();
        assert!((2380..=2500).contains(&found.agents) && found.cap == Some(full.clone()));
        assert_eq!(largest(2.0, 3000, cost), Err(full));
    }
}
