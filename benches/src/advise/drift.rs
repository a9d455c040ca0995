//! How far a cheaper stack's crowd strays from the full stack's.

use crate::outcome::Achievement;

/// A change in a smaller count is taken as a share of this, since one or two are chance.
const FEWEST_COUNTED: f64 = 40.0;

/// The largest change from `full` to `cheaper` as a signed share, and what changed. Each list is
/// of the same seeds, which are pooled.
pub(super) fn drift(full: &[Achievement], cheaper: &[Achievement]) -> (f64, &'static str) {
    let sums =
        |of: fn(&Achievement) -> f64| [full, cheaper].map(|runs| runs.iter().map(of).sum::<f64>());
    let change = |[before, after]: [f64; 2], least: f64| (after - before) / before.max(least);
    let (trips, trips_s) = (sums(|run| run.trips as f64), sums(|run| run.trips_s));
    let trip_time = match trips.iter().all(|&count| count >= FEWEST_COUNTED) {
        true => change([trips_s[0] / trips[0], trips_s[1] / trips[1]], f64::MIN_POSITIVE),
        false => 0.0,
    };
    let changes = [
        (change(sums(|run| run.goals as f64), FEWEST_COUNTED), "goals completed"),
        (change(sums(|run| run.departures as f64), FEWEST_COUNTED), "agents who left"),
        (change(trips, FEWEST_COUNTED), "trips ended"),
        (trip_time, "trip time"),
        (change(sums(|run| run.seconds), f64::MIN_POSITIVE), "the time to empty"),
    ];
    changes.into_iter().max_by(|a, b| a.0.abs().total_cmp(&b.0.abs())).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOWN: Achievement =
        Achievement { goals: 1000, departures: 0, trips: 500, trips_s: 15_000.0, seconds: 90.0 };

    #[test]
    fn the_largest_change_is_the_drift() {
        let hurried = Achievement { goals: 1020, trips_s: 13_500.0, ..TOWN };
        assert_eq!(drift(&[TOWN], &[hurried]), (-0.1, "trip time"));
        let emptied = Achievement { seconds: 45.0, ..TOWN };
        assert_eq!(drift(&[TOWN, TOWN], &[TOWN, emptied]), (-0.25, "the time to empty"));
    }

    #[test]
    fn one_more_of_a_handful_is_not_a_large_drift() {
        let [two, three] = [2, 3].map(|departures| Achievement { departures, ..TOWN });
        assert_eq!(drift(&[two], &[three]).0, 0.025);
    }
}
