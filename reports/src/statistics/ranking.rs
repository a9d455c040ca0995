//! Rankings that name a winner only when the repeats can tell.

use super::{Estimate, FALSE_ALARMS, Mean};

/// One entrant's place in a ranking.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Standing {
    /// Its position among the entrants.
    pub(crate) entrant: usize,
    /// Its cost over the cheapest's.
    pub(crate) ratio: Estimate,
}

impl Standing {
    pub(crate) fn is_measurably_behind(&self) -> bool {
        self.ratio.excludes(1.0)
    }
}

/// Ranks means of log costs, cheapest first. Any pair could have come out first and last, so the
/// chance of a false alarm is shared among all pairs (Bonferroni's correction).
pub(crate) fn rank(entrants: &[Mean]) -> Vec<Standing> {
    let mut order: Vec<usize> = (0..entrants.len()).collect();
    order.sort_by(|&a, &b| entrants[a].value.total_cmp(&entrants[b].value));
    let pairs = (entrants.len() * entrants.len().saturating_sub(1) / 2).max(1);
    let standing = |&entrant: &usize| {
        let gap = entrants[entrant].minus(entrants[order[0]]);
        Standing { entrant, ratio: gap.estimate(FALSE_ALARMS / pairs as f64).map(f64::exp) }
    };
    order.iter().map(standing).collect()
}
