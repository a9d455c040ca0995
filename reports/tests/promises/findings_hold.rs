//! A finding is true of the runs behind it: of the crowd that was there, the scenario that ran, and
//! every pair that it names.

use throng_reports::results::{
    Basis, BudgetAnswer, Machine, Measurement, PlaceUse, Results, Status,
};

use crate::report_is_honest::{Written, exact};
use crate::synthetic::{Lab, combination, with_runs};

#[test]
fn the_headline_names_the_scenario_the_whole_stack_and_the_threads() {
    let mut results = exact(&[1000, 64_000], &[""]).results;
    results.trials.iter_mut().for_each(|t| t.provenance.scenario_name = "Market day".into());
    let written = Written::new(&results);
    let setting = "Market day (town): bt selector, backward planner, lanes navigation, force \
                   avoidance, LOD off, 1 thread, SIMD auto, warm caches";
    assert!(written.report.findings[0].contains(setting), "{:?}", written.report.findings);
    assert_eq!(written.column("scenario_name")[0], "Market day");
}

#[test]
fn each_lod_setting_is_priced_against_lod_off_whatever_its_parameters() {
    let stacks = [
        "",
        "lod=distance lod.distances=[15,30,60]",
        "lod=distance lod.distances=[30,60,120]",
        "lod=budget lod.caps=9",
    ];
    let written = Written::new(&exact(&[8000], &stacks).results);
    for setting in ["lod.distances=[15,30,60]", "lod.distances=[30,60,120]", "lod.caps=9"] {
        let price = format!("{setting} runs 10× (10× to 10×) as fast as LOD off");
        let prices = |it: &String| it.contains(&price) && it.contains("goals completed by −3.0%");
        assert!(written.report.findings.iter().any(prices), "{:#?}", written.report.findings);
    }
}

#[test]
fn agents_who_were_not_there_are_not_counted() {
    let mut results = exact(&[1000, 64_000], &[""]).results;
    results.trials.iter_mut().for_each(|trial| trial.combination.agents *= 15);
    let written = Written::new(&results);
    written
        .says("How many fit", "about 16,000 agents")
        .says("How many fit", "Only 64,000 of the 960,000 agents asked for were present")
        .warns("as few as 1,000 of 15,000 agents");
    assert!(!written.file("plots/scaling.svg").contains("960,000"));
    assert_eq!(
        [&written.column("agents")[0], &written.column("agents_present")[0]],
        ["15000", "1000"]
    );

    let emptying = with_runs(&exact(&[1000], &[""]).results, |run| run.agent_ticks /= 4);
    Written::new(&emptying).says("How many fit", "the average tick held only 250");
}

#[test]
fn goals_by_kind_despawns_and_agents_with_no_plan_are_shown() {
    let with_no_plan = |agents: u64| {
        let results = with_runs(&exact(&[1000], &[""]).results, |run| {
            (run.outcome.no_plan, run.outcome.despawned) = (agents, 7);
            run.outcome.goals_by_kind = [("fair_share".into(), 30), ("rest".into(), 10)].into();
        });
        Written::new(&Results::parse(results.to_jsonl().unwrap().as_bytes()).unwrap())
    };
    assert!(!with_no_plan(5).finding("How many fit").contains("no plan"));
    let written = with_no_plan(6);
    written.says("How many fit", "0.60% of agents had no plan for 30 s");
    let page = written.file("report.html");
    assert!(
        [">fair_share<", ">75%<", ">Despawned<", ">No plan<"].iter().all(|it| page.contains(it))
    );
    let columns = ["outcome_goals_by_kind_rest", "outcome_despawned", "outcome_no_plan"];
    assert_eq!(columns.map(|name| written.column(name).remove(0)), ["10", "7", "6"]);
}

/// The finding on four selectors whose select layer costs this much on each of three seeds.
fn selectors(costs: [[f64; 3]; 4]) -> String {
    let stacks = ["", "selector=fsm", "selector=utility", "selector=goap"];
    let mut costs = costs.into_iter().flatten();
    let set = |run: &mut Measurement| run.layers.select = costs.next().unwrap();
    Written::new(&with_runs(&exact(&[500], &stacks).results, set)).finding("Selector")
}

#[test]
fn a_noisy_cheapest_choice_does_not_make_the_others_equal() {
    let text =
        selectors([[2.0, 8.0, 32.0], [10.0, 10.1, 9.9], [40.0, 39.6, 40.4], [10.1, 9.9, 10.0]]);
    let (equals, rest) = text.split_once(", though").expect(&text);
    assert!(equals.contains("no measurable difference between bt, "), "{text}");
    assert!(!equals.contains("utility") && rest.contains("utility costs 4.00×"), "{text}");
}

#[test]
fn choices_are_compared_seed_by_seed() {
    let seeds = |factor: f64| [10.0, 20.0, 40.0].map(|ns| ns * factor);
    let text = selectors([1.0, 1.1, 1.2, 1.3].map(seeds));
    assert!(text.contains("bt is cheapest; fsm costs 1.10× (1.10× to 1.10×) as much"), "{text}");
}

#[test]
fn a_ranking_gives_the_figures_of_the_table_under_it() {
    let mut results = exact(&[1000, 4000], &["", "navigation=flowfield"]).results;
    for trial in &mut results.trials[9..] {
        if let Status::Ok(run) = &mut trial.status {
            run.ns_per_agent_tick = 250.0;
        }
    }
    let written = Written::new(&results);
    written.says("Navigation", "flowfield costs 2.00×").says("Navigation", "4,000 agents]");
    assert!(written.file("summary.md").contains("| flowfield | 250 "));
}

fn measured(sweep: &str, noise: u64, seeds: u32, sizes: &[u64]) -> Results {
    let mut lab = Lab::new(noise, 0.05);
    lab.repeats = seeds;
    lab.sweep(sizes, &[""]);
    lab.results.sweeps[0].id = sweep.into();
    lab.results.trials.iter_mut().for_each(|trial| trial.sweep = sweep.into());
    lab.results
}

fn in_both_orders(one: Results, other: Results) -> Written {
    let [first, second] = [[one.clone(), other.clone()], [other, one]]
        .map(|parts| Written::new(&Results::merge(parts)));
    assert_eq!(first.report.findings, second.report.findings);
    assert_eq!(first.file("results.csv"), second.file("results.csv"));
    first
}

#[test]
fn runs_measured_again_are_all_kept_and_a_seed_counts_once() {
    for (sweep, seeds) in [("a", 3), ("b", 5)] {
        let both = in_both_orders(measured("a", 1, 3, &[1000]), measured(sweep, 2, seeds, &[1000]));
        assert_eq!(both.column("seed").len(), 3 + seeds as usize);
        assert_eq!(both.report.warnings, [""; 0]);
        assert!(both.file("report.html").contains(&format!("ran on {seeds} seeds.")));
    }
    let one_seed = in_both_orders(measured("a", 1, 1, &[1000]), measured("a", 2, 1, &[1000]));
    one_seed.warns("ran on one seed has no interval");
}

#[test]
fn two_scenarios_of_one_name_share_no_curve() {
    let [small, mut large] = [("a", 1000), ("b", 64_000)].map(|(id, n)| measured(id, 1, 3, &[n]));
    in_both_orders(small.clone(), large.clone()).says("How many fit", "holds about");
    large.trials.iter_mut().for_each(|trial| trial.provenance.inputs_hash = "other".into());
    in_both_orders(small, large)
        .says("How many fit", "One crowd size cannot tell")
        .says("How many fit", "town of sweep a")
        .warns("do not agree on `town`");
}

#[test]
fn a_devices_budget_answers_make_a_report_by_themselves() {
    let machine =
        Machine { cpu: "Pixel 6".into(), cores: 8, arch: "wasm32".into(), os: "browser".into() };
    let answer = |(budget_ms, agents): (f64, u64)| BudgetAnswer {
        agents,
        budget_ms,
        basis: Basis::Measured,
        capped: budget_ms > 1.0,
        machine: machine.clone(),
        combination: combination(0, ""),
        ..BudgetAnswer::default()
    };
    let mut results = Results::default();
    results.budgets.extend([(2.0, 5000), (1.0, 2400)].map(answer));
    let written = Written::new(&results);
    written.says("Largest crowd on", "On Pixel 6, measured in a browser,");
    written.says("Largest crowd on", "2,400 in 1 ms and at least 5,000 in 2 ms, with warm caches");
    assert_eq!(written.report.warnings, [""; 0]);
    assert!(written.file("report.html").contains("2 budget answers, measured on Pixel 6"));
}

#[test]
fn a_kind_of_place_has_a_row_with_its_throughput_and_its_wait() {
    let ride = PlaceUse { per_minute: 36.5, waited: 9, mean_wait_s: 71.3, ..PlaceUse::default() };
    let results = with_runs(&exact(&[1000], &[""]).results, |run| {
        run.outcome.places.insert("carousel".into(), ride);
    });
    let page = Written::new(&results).file("report.html");
    let row = page.split("<tr").find(|row| row.contains("carousel")).unwrap();
    assert!(row.contains("36.5") && row.contains("71.3"), "{row}");
}
