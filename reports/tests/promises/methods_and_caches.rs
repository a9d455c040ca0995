//! The report never mixes timing methods or cache states, and says which stands behind a figure.

use throng_reports::results::{Method, Results};

use crate::report_is_honest::{Written, exact};
use crate::synthetic::{Lab, with_runs};

const SIZES: [u64; 2] = [1000, 64_000];

#[test]
fn warm_times_alone_say_that_a_game_will_fit_fewer() {
    let mut lab = exact(&SIZES, &["simd=narrow", "simd=narrow navigation=navmesh avoidance=orca"]);
    lab.device("Phone", 2.5);
    let caveat = "with warm caches; a game runs colder and will fit fewer";
    let written = Written::new(&lab.results);
    written.says("How many fit", caveat).says("Devices", caveat).says("Lanes", caveat);
    Written::new(&exact(&[1000], &[""]).results).says("How many fit", caveat);
}

#[test]
fn a_capacity_rests_on_cold_times_with_the_warm_figure_beside_it() {
    for stacks in [&["cache=cold"][..], &["", "cache=cold", "lod=distance"]] {
        Written::new(&exact(&SIZES, stacks).results)
            .says("How many fit", "about 8,000 agents with cold caches, as in a game; about 16,000")
            .says("Cold caches", "2.00× (2.00× to 2.00×) as long at 1,000 agents");
    }
}

#[test]
fn cold_points_for_phones_lead_a_sweep_that_is_otherwise_warm() {
    let mut lab = exact(&SIZES, &["", "lod=distance", "simd=narrow cache=cold", "simd=narrow"]);
    lab.device("Phone", 2.5);
    Written::new(&lab.results)
        .says("Devices", "about 2,500 agents (range 1,700 to 3,800) on Phone, with cold caches")
        .says("Devices", "about 5,000 with warm ones")
        .says("How many fit", "with cold caches")
        .says("How many fit", "SIMD narrow, cold caches]")
        .says("Other stacks", "With SIMD auto and LOD off, 2 ms holds about 16,000 agents.")
        .says("Other stacks", "with warm caches; a game runs colder");
}

#[test]
fn two_methods_are_two_setups_and_each_is_described() {
    let mut old = Lab::new(2, 0.0);
    (old.method, old.slowdown, old.repeats) = (Method::SinglePass, 4.0, 5);
    old.sweep(&SIZES, &[""]);
    let alone = Written::new(&old.results);
    let page = alone.file("report.html");
    assert!(page.contains("each tick ran once") && !page.contains("replay"));

    let both = Written::new(&Results::merge([old.results, exact(&SIZES, &[""]).results]));
    both.warns("2 timing methods (best of replays and single pass)")
        .says("How many fit", "about 16,000 agents")
        .says("How many fit", "Test CPU, best of replays");
    let is_old = |it: &String| it.contains("about 4,000 agents") && it.contains("single pass");
    assert!(both.report.findings.iter().any(is_old));
    let page = both.file("report.html");
    assert!(page.contains("each tick ran once") && page.contains("replayed 7 times"));
}

#[test]
fn times_as_seen_stand_beside_the_best_and_unsettled_ones_are_flagged() {
    let results = exact(&SIZES, &[""]).results;
    let settled = Written::new(&results);
    settled.says("Times as seen", "1.10× as long and p99 3.00×");
    assert!(settled.report.warnings.is_empty());
    assert!(settled.file("summary.md").contains("8.00 (24.0 as seen)"));

    let unsettled = with_runs(&results, |run| {
        let replays = run.replays.as_mut().unwrap();
        (replays.settled, replays.p50_doubt, replays.p99_doubt) = (run.agents == 1000, 0.08, 0.3);
    });
    Written::new(&unsettled)
        .warns("3 of 6 runs had not settled")
        .warns("8.0% higher in median tick and 30% in p99")
        .says("How many fit", "the times had not settled");
}

#[test]
fn the_csv_adds_its_new_columns_after_the_released_ones() {
    let written = Written::new(&exact(&[1000], &["cache=cold"]).results);
    assert!(written.file("results.csv").starts_with(
        "scenario,agents,seed,selector,planner,navigation,avoidance,lod,threads,simd,parameters,\
         role,repeat,status,tick_p50_ms,tick_p99_ms,tick_max_ms,ns_per_agent_tick,machine,version,\
         profile,simd_level,inputs_hash,state_hash,messages,cache,method,"
    ));
    let cells = [
        ("cache", "cold"),
        ("method", "best_of_replays"),
        ("warm_tick_ms_p99", "0.125"),
        ("replays_as_seen_ms_p99", "0.75"),
        ("replays_settled", "true"),
    ];
    cells.into_iter().for_each(|(name, value)| assert_eq!(written.column(name)[0], value));
}
