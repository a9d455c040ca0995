//! Vehicles are a tenth layer wherever layers are added up, and their faults are the crowd's.

use throng_reports::compare;
use throng_reports::results::{Results, Status, Traffic};

use crate::report_is_honest::{Written, exact};
use crate::synthetic::with_runs;

/// 1,000 people at 125 ns each, beside 500 and then 5,000 vehicles at 75 ns.
pub(crate) fn city() -> Results {
    let mut results = exact(&[1000], &["traffic.count=500", "traffic.count=5000"]).results;
    for trial in &mut results.trials {
        let vehicles = trial.combination.parameters["traffic.count"].parse().unwrap();
        let Status::Ok(run) = &mut trial.status else { unreachable!() };
        let cost = 75.0 * vehicles as f64 / 1000.0;
        (run.layers.traffic, run.ns_per_agent_tick) = (Some(cost), run.ns_per_agent_tick + cost);
        let flow = Traffic { vehicles, lane_km: 100.0, mean_speed_m_s: 5.0, ..Traffic::default() };
        run.traffic = Some(Traffic { ns_per_vehicle_tick: 75.0, ..flow });
        for timeline in run.timeline.iter_mut() {
            timeline.traffic_us = vec![cost as f32; timeline.layers_us.len()];
        }
    }
    results
}

#[test]
fn traffic_takes_its_share_of_the_tick_and_none_of_the_other_layers() {
    let written = Written::new(&city());
    written
        .says("Traffic", "5,000 vehicles take 0.375")
        .says("Traffic", "75% of it, and average 18.0 km/h.")
        .says("What limits it", "avoid layer takes 43% of the tick, then traffic (23%)");
    assert!(written.file("plots/layers-town.svg").contains("\ntraffic\n"));
    assert!(written.file("plots/traffic-cost-town.svg").contains("5,000"));
    assert_eq!(written.column("ns_traffic").last().unwrap(), "375.0");
    assert_eq!(written.column("traffic_vehicles")[0], "500");
    assert!(!Written::new(&exact(&[1000], &[""]).results).file("report.html").contains("raffic"));
}

#[test]
fn a_collision_is_a_fault_and_a_regression() {
    let crashed = with_runs(&city(), |run| run.traffic.iter_mut().for_each(|it| it.collisions = 2));
    Written::new(&crashed).says("Traffic", "2 pairs of vehicles collided");
    let comparison = compare(&city(), &crashed, 0.05).unwrap();
    assert!(comparison.regressed() && comparison.to_string().contains("collisions 0 → 2"));
}
