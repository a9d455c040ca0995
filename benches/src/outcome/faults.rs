//! Whether a crowd still works.

use super::progress::STUCK_AFTER;
use throng_reports::numbers::counted;
use throng_reports::results::{Measurement, Traffic};

/// Simulated seconds for which a crowd is watched before it is said to work. Nobody can be seen to
/// be stuck in under a minute.
pub(crate) const WATCHED_S: f64 = 1.5 * STUCK_AFTER;
/// The share of the time for which those in plain view may overlap.
const MOST_OVERLAP: f64 = 0.001;
/// The share of vehicles that may get stuck.
const MOST_VEHICLES_STUCK: f64 = 0.01;

/// What is wrong with a crowd, a phrase each, if `most_stuck` agents may get stuck.
pub(crate) fn faults(run: &Measurement, most_stuck: u64) -> Vec<String> {
    let (outcome, agents) = (&run.outcome, |count: u64| counted(count as usize, "agent"));
    // Far agents pass through each other by design, where nobody is looking.
    let in_view = [outcome.overlap_share_by_tier.high, outcome.overlap_share_near_viewers];
    let overlap = in_view.into_iter().flatten().fold(0.0, f64::max);
    let faults = [
        (outcome.stuck > most_stuck).then(|| format!("{} got stuck", agents(outcome.stuck))),
        (overlap > MOST_OVERLAP)
            .then(|| format!("agents near a viewer overlap {:.1}% of the time", 100.0 * overlap)),
        (outcome.outside_walkable > 0)
            .then(|| format!("{} left the walkable area", agents(outcome.outside_walkable))),
    ];
    faults.into_iter().flatten().chain(run.traffic.iter().flat_map(traffic_faults)).collect()
}

fn traffic_faults(traffic: &Traffic) -> impl Iterator<Item = String> {
    let most_stuck = (MOST_VEHICLES_STUCK * traffic.vehicles as f64) as u64;
    let counts = [
        (traffic.collisions, 0, "pair", "of vehicles collided"),
        (traffic.people_hit, 0, "agent", "touched a moving vehicle"),
        (traffic.red_light_entries, 0, "vehicle", "ran a red light"),
        (traffic.stuck, most_stuck, "vehicle", "got stuck"),
    ];
    let faults = counts.into_iter().filter(|(count, most, ..)| count > most);
    faults.map(|(count, _, noun, what)| format!("{} {what}", counted(count as usize, noun)))
}
