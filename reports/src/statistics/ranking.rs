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

#[cfg(test)]
mod tests {
    use rand_pcg::Pcg32;
    use rand_pcg::rand_core::Rng;

    use super::*;

    #[test]
    fn four_equal_choices_seldom_get_a_winner() {
        let mut random = Pcg32::new(1, 1);
        let mut noise = || (0..12).map(|_| f64::from(random.next_u32()) / 1e11).sum::<f64>();
        let mut has_a_loser = || {
            let entrants = [(); 4].map(|()| Mean::of(&[noise(), noise(), noise()]));
            rank(&entrants).iter().any(Standing::is_measurably_behind)
        };
        let alarms = (0..1000).filter(|_| has_a_loser()).count();
        assert!((1..=50).contains(&alarms), "{alarms} in 1000");
    }
}
