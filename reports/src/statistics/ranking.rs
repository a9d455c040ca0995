//! Rankings that name a winner only when the seeds can tell.

use std::collections::BTreeMap;

use super::{Estimate, FALSE_ALARMS, Mean, typical};

/// How often the 95% intervals of two equal entrants fail to meet, on three seeds.
const DISJOINT_BY_CHANCE: f64 = 0.007;

/// One figure of a combination, by seed.
pub(crate) type BySeed = BTreeMap<u64, f64>;

/// The logarithm of one figure over another. Sides that ran the same seeds are paired by seed, which
/// cancels what each seed adds to both. Either way it is the ratio of their typical values.
pub(crate) fn log_gap(above: &BySeed, below: &BySeed) -> Option<Mean> {
    let [ours, theirs] = [above, below].map(|side| Mean::of_logs(&values(side)));
    let apart = ours?.minus(theirs?);
    let ratios: Vec<f64> = above.values().zip(below.values()).map(|(a, b)| a / b).collect();
    if above.keys().eq(below.keys()) { Mean::of_logs(&ratios) } else { Some(apart) }
}

fn values(seeds: &BySeed) -> Vec<f64> {
    seeds.values().copied().collect()
}

/// How many times as large one figure is as another, if every seed's is above zero.
pub(crate) fn paired_ratio(above: &BySeed, below: &BySeed) -> Option<Estimate> {
    Some(log_gap(above, below)?.estimate(FALSE_ALARMS).map(f64::exp))
}

/// Every pair among some entrants, each known by its position.
pub(crate) struct Ranking {
    /// Smallest first.
    pub(crate) order: Vec<usize>,
    /// `pairs[a][b]` is `a` over `b`, and whether that is a measurable difference.
    pairs: Vec<Vec<(Estimate, bool)>>,
}

impl Ranking {
    /// None unless there are two entrants, and all their figures are above zero.
    ///
    /// Any pair could have come out first and last, so the chance of a false alarm is shared among
    /// all pairs (Bonferroni's correction). Two entrants whose own intervals do not meet differ
    /// too, as any reader of the table would say, and that test takes its part of a pair's share.
    pub(crate) fn new(entrants: &[BySeed]) -> Option<Self> {
        let count = entrants.len();
        let share = FALSE_ALARMS / (count * count.checked_sub(1)? / 2).max(1) as f64;
        let false_alarms = (share - DISJOINT_BY_CHANCE).max(share / 8.0);
        let own: Vec<Estimate> = entrants.iter().map(|seeds| typical(&values(seeds))).collect();
        let pair = |a: usize, b: usize| {
            let gap = log_gap(&entrants[a], &entrants[b])?;
            let disjoint = matches!(
                (own[a].interval, own[b].interval),
                (Some(a), Some(b)) if a[0] > b[1] || b[0] > a[1]
            );
            let ratio = gap.estimate(FALSE_ALARMS).map(f64::exp);
            Some((ratio, disjoint || gap.estimate(false_alarms).excludes(0.0)))
        };
        let pairs = (0..count).map(|a| (0..count).map(|b| pair(a, b)).collect());
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by(|&a, &b| own[a].value.total_cmp(&own[b].value));
        Some(Self { order, pairs: pairs.collect::<Option<_>>()? }).filter(|_| count > 1)
    }

    /// With its 95% interval.
    pub(crate) fn ratio(&self, above: usize, below: usize) -> Estimate {
        self.pairs[above][below].0
    }

    pub(crate) fn differ(&self, a: usize, b: usize) -> bool {
        self.pairs[a.min(b)][a.max(b)].1
    }

    /// Whether every entrant ran on two seeds or more.
    pub(crate) fn knows_the_noise(&self) -> bool {
        self.pairs.iter().flatten().all(|(ratio, _)| ratio.interval.is_some())
    }

    /// The smallest, and then each that differs from none already taken. So no two of these differ,
    /// and every other entrant is measurably above one of them.
    pub(crate) fn leaders(&self) -> Vec<usize> {
        let mut leaders = Vec::new();
        for &entrant in &self.order {
            if leaders.iter().all(|&leader| !self.differ(leader, entrant)) {
                leaders.push(entrant);
            }
        }
        leaders
    }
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
            let entrants = [(); 4].map(|()| (1..=3).map(|seed| (seed, noise().exp())).collect());
            Ranking::new(&entrants).unwrap().leaders().len() < 4
        };
        let alarms = (0..1000).filter(|_| has_a_loser()).count();
        assert!((1..=50).contains(&alarms), "{alarms} in 1000");
    }
}
