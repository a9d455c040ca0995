//! What a reader must know before quoting a figure, to be said right beside it.

use crate::analysis::{Point, metrics};
use crate::numbers::{count, listed, percent, tally};

/// Under this share of its peak, the mean crowd is worth saying too.
const STEADY_CROWD: f64 = 0.8;

/// The end of a sentence about how many fit, or how long a tick takes.
pub(super) fn cache_state(point: &Point) -> &'static str {
    caches_in_words(point.is_cold())
}

pub(super) fn caches_in_words(are_cold: bool) -> &'static str {
    match are_cold {
        true => "with cold caches, as in a game",
        false => "with warm caches; a game runs colder and will fit fewer",
    }
}

/// "only 20% of agents were awake (steering and avoiding on every tick)", wherever LOD is on.
pub(super) fn asleep(point: &Point) -> Option<String> {
    point.awake().and(point.mean(metrics::awake)).map(awake_share)
}

pub(super) fn awake_share(share: f64) -> String {
    let how_many = match share {
        1.0.. => "all".to_owned(),
        0.9.. => format!("{} of", percent(share)),
        _ => format!("only {} of", percent(share)),
    };
    format!("{how_many} agents were awake (steering and avoiding on every tick)")
}

/// Sentences on how far this point's crowd was there, simulated and working, and its times settled.
pub(super) fn caveat(point: &Point) -> String {
    let mut text = String::new();
    if point.shortfall().is_some() {
        let [present, asked] = [point.present(), point.agents()].map(count);
        text += &format!(" Only {present} of the {asked} agents asked for were present at once.");
    }
    let thin = point
        .mean(metrics::mean_crowd)
        .filter(|&mean| mean < STEADY_CROWD * point.present() as f64)
        .map(|mean| format!("the average tick held only {}", tally(mean.round())));
    let unsettled = point.is_unsettled().then(|| "the times had not settled".to_owned());
    let facts = thin.into_iter().chain(asleep(point)).chain(point.faults()).chain(unsettled);
    let facts = listed(facts);
    if !facts.is_empty() {
        text += &format!(" At {} agents, {facts}.", count(point.present()));
    }
    text
}
