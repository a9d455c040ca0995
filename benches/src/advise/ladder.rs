//! The distances at which LOD is tried, and the one between them that should just fit.

/// Metres within which agents are awake. The least leaves room beyond the 10 m within which overlap is judged.
const RUNGS: [u32; 10] = [15, 25, 40, 60, 100, 170, 300, 500, 850, 1500];
const MOST_RUNGS: usize = 4;

/// The distances to try on a map whose diagonal is `diagonal` metres, rising. Past half of that,
/// nearly everyone is awake.
pub(super) fn rungs(diagonal: f32) -> Vec<u32> {
    let within = RUNGS.partition_point(|&metres| (metres as f32) < diagonal / 2.0).max(1);
    let taken = within.min(MOST_RUNGS);
    // On a large map they are spread from the least to the greatest.
    (0..taken).map(|step| RUNGS[step * (within - 1) / (taken - 1).max(1)]).collect()
}

/// A distance that was tried.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rung {
    pub(super) metres: f64,
    pub(super) ms: f64,
    pub(super) awake_share: f64,
}

/// Where the line through `rungs`, which rise in metres, last reaches `ms`. There is no such place
/// if all of them cost more, or if the last costs less.
pub(super) fn reaching(rungs: &[Rung], ms: f64) -> Option<Rung> {
    let last_under = rungs.iter().rposition(|rung| rung.ms <= ms)?;
    let (under, over) = (rungs[last_under], rungs.get(last_under + 1)?);
    let along = (ms - under.ms) / (over.ms - under.ms);
    let between = |from: f64, to: f64| from + along * (to - from);
    let awake_share = between(under.awake_share, over.awake_share);
    Some(Rung { metres: between(under.metres, over.metres), ms, awake_share })
}

/// `value`, down to two significant digits.
pub(super) fn round_down(value: f64) -> u64 {
    let step = 10_u64.pow((value as u64).max(10).ilog10() - 1);
    value as u64 / step * step
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rungs_span_a_room_or_a_city() {
        assert_eq!(rungs(20.0), [15]);
        assert_eq!(rungs(150.0), [15, 25, 40, 60]);
        assert_eq!(rungs(9000.0), [15, 60, 300, 1500]);
    }

    #[test]
    fn the_distance_that_fits_lies_between_two_that_were_tried() {
        let rung = |metres, ms| Rung { metres, ms, awake_share: ms / 4.0 };
        let rungs = [rung(15.0, 1.0), rung(60.0, 2.0), rung(100.0, 4.0)];
        assert_eq!(reaching(&rungs, 3.0), Some(rung(80.0, 3.0)));
        assert_eq!([0.5, 5.0].map(|ms| reaching(&rungs, ms)), [None, None]);
        assert_eq!([7.9, 87.9, 1299.0].map(round_down), [7, 87, 1200]);
    }
}
