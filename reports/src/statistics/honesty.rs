//! False alarms stay near their stated rate with three to five repeats, and a planted 10% slowdown
//! is found.

#[path = "../../tests/promises/noise.rs"]
mod noise;

use super::{drift, ratio, typical};
use noise::Noise;

const TRIES: usize = 1500;

fn rate(mut hit: impl FnMut() -> bool) -> f64 {
    (0..TRIES).filter(|_| hit()).count() as f64 / TRIES as f64
}

fn repeats(noise: &mut Noise, count: usize, level: f64, spread: f64) -> Vec<f64> {
    (0..count).map(|_| level * noise.factor(spread)).collect()
}

#[test]
fn an_interval_misses_the_truth_one_time_in_twenty() {
    let mut noise = Noise::new(1);
    for count in [2, 3, 5] {
        let misses = rate(|| typical(&repeats(&mut noise, count, 7.0, 0.1)).excludes(7.0));
        assert!((0.03..0.07).contains(&misses), "{count} repeats miss {misses}");
    }
}

#[test]
fn equals_are_seldom_told_apart_even_when_one_side_is_noisier() {
    let mut noise = Noise::new(2);
    for (count, spread) in [(3, 0.05), (3, 0.2), (5, 0.05), (5, 0.2)] {
        let alarms = rate(|| {
            ratio(&repeats(&mut noise, count, 1.0, spread), &repeats(&mut noise, count, 1.0, 0.05))
                .excludes(1.0)
        });
        assert!((0.02..0.075).contains(&alarms), "{count} repeats at {spread} raise {alarms}");
    }
}

#[test]
fn occasional_slow_runs_raise_no_more_false_alarms() {
    let mut noise = Noise::new(3);
    let mut side = || -> Vec<f64> {
        (0..4)
            .map(|_| noise.factor(0.02) * if noise.uniform() < 0.15 { 1.5 } else { 1.0 })
            .collect()
    };
    assert!(rate(|| ratio(&side(), &side()).excludes(1.0)) < 0.06);
}

#[test]
fn a_planted_slowdown_of_ten_percent_is_found() {
    let mut noise = Noise::new(4);
    for (count, spread) in [(3, 0.02), (5, 0.03)] {
        let found = rate(|| {
            let gap = ratio(
                &repeats(&mut noise, count, 1.1, spread),
                &repeats(&mut noise, count, 1.0, spread),
            );
            gap.value > 1.0 && gap.excludes(1.0)
        });
        assert!(found > 0.93, "{count} repeats at {spread} find {found}");
    }
}

#[test]
fn an_interval_agrees_with_the_textbook_and_ignores_order() {
    // The logarithms are -1, 0 and 1: a standard error of 0.577, and t is 4.303.
    let values = [-1.0, 0.0, 1.0].map(f64::exp);
    let [low, high] = typical(&values).interval.unwrap();
    assert!((high.ln() / 2.484 - 1.0).abs() < 0.04 && (low * high - 1.0).abs() < 1e-9);
    assert_eq!(typical(&[values[2], values[0], values[1]]), typical(&values));
}

#[test]
fn one_repeat_has_no_interval_and_equal_repeats_no_difference() {
    assert_eq!(typical(&[3.0]).interval, None);
    assert!(!ratio(&[30.0], &[1.0, 1.1, 0.9]).excludes(1.0));
    assert!(!ratio(&[0.3; 3], &[0.3; 5]).excludes(1.0));
    assert!(ratio(&[0.6; 3], &[0.3; 5]).excludes(1.0));
}

#[test]
fn drift_is_a_steady_change_and_not_a_spike_or_a_cycle() {
    let series = |shape: fn(f64) -> f64| {
        let mut noise = Noise::new(5);
        (0..400).map(|tick| shape(f64::from(tick) / 400.0) * noise.factor(0.05)).collect::<Vec<_>>()
    };
    assert!((drift(&series(|t| 0.85 + 0.3 * t)).unwrap() - 0.3).abs() < 0.04);
    assert!(drift(&series(|t| 1.2 - 0.4 * t)).unwrap() < -0.3);
    assert_eq!(drift(&series(|_| 1.0)), None);
    assert_eq!(drift(&series(|t| if t > 0.97 { 20.0 } else { 1.0 })), None);
    assert_eq!(drift(&series(|t| 1.0 + 0.3 * (t * 20.0).sin())), None);
}
