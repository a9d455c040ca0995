//! The best time for each piece of some work that is done again and again.

use throng_reports::statistics::quantile;

/// Each piece's best time, and its runner-up. A real spike is in every replay, and so in both. An
/// interruption is not, so the two agree once every piece has twice run undisturbed.
#[derive(Clone, Debug, Default)]
pub(super) struct BestTimes {
    best: Vec<f64>,
    runners_up: Vec<f64>,
}

impl BestTimes {
    /// Takes one time for `piece`, and says whether that is its best so far.
    pub(super) fn add(&mut self, piece: usize, time: f64) -> bool {
        if self.best.len() <= piece {
            self.best.resize(piece + 1, f64::INFINITY);
            self.runners_up.resize(piece + 1, f64::INFINITY);
        }
        let held = self.best[piece];
        self.runners_up[piece] = self.runners_up[piece].min(held.max(time));
        self.best[piece] = held.min(time);
        time < held
    }

    pub(super) fn best(&self) -> &[f64] {
        &self.best
    }

    /// A piece that has been timed only once has no runner-up, and is infinite here.
    pub(super) fn runners_up(&self) -> &[f64] {
        &self.runners_up
    }
}

/// The times at these shares of the way from the least to the greatest.
pub(super) fn quantiles<const N: usize>(times: &[f64], shares: [f64; N]) -> [f64; N] {
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    shares.map(|share| quantile(&sorted, share))
}

#[cfg(test)]
mod tests {
    use super::BestTimes;

    #[test]
    fn it_keeps_the_two_least_in_whatever_order_they_come() {
        let mut times = BestTimes::default();
        let improved = [5.0, 9.0, 3.0, 4.0, 7.0].map(|time| times.add(0, time));
        times.add(1, 2.0);
        assert_eq!(improved, [true, false, true, false, false]);
        assert_eq!(times.best(), [3.0, 2.0]);
        assert_eq!(times.runners_up(), [4.0, f64::INFINITY]);
    }
}
