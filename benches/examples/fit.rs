//! Fits the parameters of the `force` avoidance to the checks of `throng validate` that are not
//! held out, starting from the defaults:
//!
//! ```text
//! cargo run --release -p throng-benches --example fit -- GENERATIONS [FIRST_STEP]
//! ```
//!
//! After each generation it prints the losses and the parameters so far, as one line of JSON. The
//! search is a natural evolution strategy with a step size for each parameter and mirrored samples.
//! Each generation has a seed of its own, none of them one that `validate` uses, so the result is
//! an average over many crowds and the same on every run.

use serde_json::json;
use std::error::Error;
use std::sync::Mutex;
use throng_benches::validate::{Check, ValidateOptions, validate};
use throng_layers::Random;
use throng_layers::avoidance::ForceParameters;
use throng_sim::Registry;

/// Each fitted parameter and the range that is searched.
#[rustfmt::skip]
const RANGES: [(&str, f64, f64); 29] = [
    ("relaxation", 0.15, 0.5), ("intent", 0.2, 0.95),
    ("time_gap", 0.15, 1.0), ("standstill_gap", -0.1, 0.3), ("creep", 0.1, 0.45),
    ("oncoming_relief", 0.0, 1.5), ("crossing_relief", 0.0, 1.5),
    ("path_width", 0.2, 1.2), ("path_relief", 2.0, 8.0),
    ("crowding_range", 0.6, 1.9), ("crowding_half", 2.0, 7.0),
    ("crowding_tail", 0.05, 0.8), ("crowding_oncoming", 0.0, 1.5),
    ("horizon", 0.8, 3.5), ("passing_gap", 0.0, 0.3), ("prediction", 0.3, 5.0),
    ("prediction_braking", 0.0, 1.3), ("passing_bias", 0.03, 0.3),
    ("side_preference", 0.0, 0.4), ("side_gap", -0.1, 0.5),
    ("overtaking", 0.0, 0.6), ("overtaking_range", 0.6, 2.0),
    ("separation_gap", 0.03, 0.35), ("separation", 0.5, 7.0), ("behind", 0.1, 1.0),
    ("wall_gap", 0.03, 0.25), ("wall", 0.5, 5.0),
    ("strongest_push", 0.5, 1.5), ("fidget", 0.03, 0.3),
];
const POPULATION: usize = 16;
const STEP_LEARNING_RATE: f64 = 0.08;
/// The steps shrink by this share in each generation, so that the search settles despite noise.
const COOLING: f64 = 0.008;
const FIRST_SEED: u64 = 1000;

/// Each parameter as a share of its range.
type Shares = [f64; RANGES.len()];
type Outcome<T> = Result<T, Box<dyn Error>>;

/// A factory is a plain function, so the candidate reaches it through here.
static CANDIDATE: Mutex<Option<ForceParameters>> = Mutex::new(None);

fn parameters(shares: &Shares) -> Outcome<ForceParameters> {
    let values = RANGES.iter().zip(shares).map(|(&(name, low, high), share)| {
        (name.to_owned(), json!(low + (high - low) * share.clamp(0.0, 1.0)))
    });
    Ok(serde_json::from_value(serde_json::Value::Object(values.collect()))?)
}

/// Grows with the square of the distance from the measurement or aim, to 16 at the edge of a range
/// that passes and 9 at a one-sided limit, and in a straight line beyond.
fn loss(check: &Check) -> f64 {
    let aim = check.measured.or(check.aim).unwrap_or(0.0);
    let (miss, edge) = match (check.low, check.high) {
        (Some(low), Some(high)) => ((check.value - aim).abs() / ((high - low) / 8.0), 4.0),
        (Some(limit), None) | (None, Some(limit)) if limit != aim => {
            (((check.value - aim) / (limit - aim)).max(0.0) * 3.0, 3.0)
        }
        _ => (check.value.abs(), 3.0),
    };
    if miss < edge { miss * miss } else { edge * (2.0 * miss - edge) }
}

fn evaluate(shares: &Shares, seed: u64) -> Outcome<f64> {
    *CANDIDATE.lock()? = Some(parameters(shares)?);
    let mut registry = Registry::default();
    registry.avoidances.add("force", "a candidate", |map, simd| {
        CANDIDATE
            .lock()
            .ok()
            .and_then(|candidate| *candidate)
            .unwrap_or_default()
            .avoidance(map, simd)
    });
    let mut options = ValidateOptions::default();
    (options.fitting, options.seeds, options.config.seed) = (true, 1, seed);
    Ok(validate(&options, &registry, &mut |_| {})?.checks.iter().map(loss).sum())
}

/// Moves the centre and the steps towards the better half of one generation; returns its losses.
fn generation(number: u32, centre: &mut Shares, steps: &mut Shares) -> Outcome<Vec<f64>> {
    let mut random = Random::keyed(FIRST_SEED, "fit", &[number]);
    let mut ranked = Vec::new();
    for _ in 0..POPULATION / 2 {
        let draw: Shares = std::array::from_fn(|_| random.normal().into());
        for draw in [draw, draw.map(|value| -value)] {
            let candidate = std::array::from_fn(|at| centre[at] + steps[at] * draw[at]);
            ranked.push((evaluate(&candidate, FIRST_SEED + u64::from(number))?, draw));
        }
    }
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let utility = |rank: usize| libm::log((POPULATION / 2 + 1) as f64 / (rank + 1) as f64).max(0.0);
    let total: f64 = (0..POPULATION).map(utility).sum();
    for at in 0..RANGES.len() {
        let (mut shift, mut spread) = (0.0, 0.0);
        for (rank, (_, draw)) in ranked.iter().enumerate() {
            let weight = utility(rank) / total;
            shift += weight * draw[at];
            spread += (weight - 1.0 / POPULATION as f64) * (draw[at] * draw[at] - 1.0);
        }
        centre[at] = (centre[at] + steps[at] * shift).clamp(0.0, 1.0);
        steps[at] *= libm::exp(STEP_LEARNING_RATE * spread - COOLING);
    }
    Ok(ranked.iter().map(|(loss, _)| *loss).collect())
}

fn main() -> Outcome<()> {
    let mut arguments = std::env::args().skip(1);
    let generations: u32 =
        arguments.next().ok_or("usage: fit GENERATIONS [FIRST_STEP]")?.parse()?;
    let mut steps = [arguments.next().map_or(Ok(0.04), |step| step.parse())?; RANGES.len()];
    let defaults = serde_json::to_value(ForceParameters::default())?;
    let mut centre = RANGES
        .map(|(name, low, high)| (defaults[name].as_f64().unwrap_or(low) - low) / (high - low));
    for number in 0..generations {
        let losses = generation(number, &mut centre, &mut steps)?;
        let (best, median, parameters) = (losses[0], losses[POPULATION / 2], parameters(&centre)?);
        println!(
            "{}",
            json!({ "generation": number, "best": best, "median": median, "parameters": parameters })
        );
    }
    Ok(())
}
