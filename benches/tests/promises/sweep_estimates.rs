//! A dry run's estimate grows with what a combination holds, and with nothing else.

use crate::planted::harness;
use throng_benches::{Axis, Sweep};

/// The estimates for a crowd and for one eight times as large, where only vehicles cost anything.
fn seconds(key: &str, value: u32) -> [f64; 2] {
    let (harness, mut sweep) = (harness(|_, _| 0.0), Sweep::new("estimated"));
    sweep.set_axis(Axis::Agents, [500, 4000]);
    sweep.set_parameter(key, [value]);
    let estimates = harness.estimate(&harness.plan(&sweep).unwrap(), None).unwrap();
    [0, 1].map(|at| estimates[at].seconds.clone().unwrap())
}

#[test]
fn a_given_number_of_vehicles_costs_the_same_in_any_crowd() {
    let [small, large] = seconds("traffic.count", 20);
    assert_eq!(small, large);
}

#[test]
fn vehicles_by_the_kilometre_cost_more_as_the_town_grows() {
    let [small, large] = seconds("traffic.per_km", 10);
    assert!(large > small, "{small} s, then {large} s");
}
