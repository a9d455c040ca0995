//! The report's sentences are computed from the results, and say so when the results cannot tell.

use std::fs;

use throng_reports::results::{Results, Status};
use throng_reports::{Report, write_report};

use crate::synthetic::{AWKWARD_NAME, Lab, awkward, combination, everything};

pub(crate) struct Written {
    folder: tempfile::TempDir,
    pub(crate) report: Report,
}

impl Written {
    pub(crate) fn new(results: &Results) -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { report: write_report(results, folder.path()).unwrap(), folder }
    }

    pub(crate) fn file(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    pub(crate) fn finding(&self, topic: &str) -> String {
        self.report
            .findings
            .iter()
            .find(|finding| finding.starts_with(topic))
            .cloned()
            .unwrap_or_default()
    }

    #[track_caller]
    pub(crate) fn says(&self, topic: &str, words: &str) -> &Self {
        assert!(self.finding(topic).contains(words), "no {words:?} in {:#?}", self.report.findings);
        self
    }

    #[track_caller]
    pub(crate) fn warns(&self, words: &str) -> &Self {
        let warnings = &self.report.warnings;
        assert!(warnings.iter().any(|it| it.contains(words)), "no {words:?} in {warnings:#?}");
        self
    }

    /// One column of `results.csv`.
    pub(crate) fn column(&self, name: &str) -> Vec<String> {
        let table = self.file("results.csv");
        let mut reader = csv::Reader::from_reader(table.as_bytes());
        let index = reader.headers().unwrap().iter().position(|head| head == name).expect(name);
        reader.records().map(|row| row.unwrap()[index].to_owned()).collect()
    }
}

/// With no noise: the default stack costs 125 ns an agent, so 16,000 agents take 2 ms.
pub(crate) fn exact(sizes: &[u64], stacks: &[&str]) -> Lab {
    let mut lab = Lab::new(1, 0.0);
    lab.sweep(sizes, stacks);
    lab
}

#[test]
fn the_largest_crowd_is_interpolated_and_never_extrapolated() {
    let answer = |sizes: &[u64]| Written::new(&exact(sizes, &[""]).results);
    answer(&[1000, 64_000])
        .says("How many fit", "holds about 16,000 agents")
        .says("What limits it", "avoid layer takes 56%");
    answer(&[1000, 4000])
        .says("How many fit", "at least 4,000 agents")
        .says("How many fit", "No larger crowd was measured.");
    answer(&[32_000, 64_000])
        .says("How many fit", "fewer than 32,000 agents")
        .says("How many fit", "No smaller crowd");
    answer(&[4000]).says("How many fit", "One crowd size cannot tell");
}

#[test]
fn a_size_that_timed_out_even_once_ends_the_curve_and_is_drawn() {
    let mut lab = exact(&[1000, 4000, 8000], &[""]);
    lab.results.trials[8].status = Status::TimedOut { limit_s: 5.0 };
    let written = Written::new(&lab.results);
    written
        .says("How many fit", "The next size, 8,000, did not run (1 of 3 timed out).")
        .says("How many fit", "at least 4,000 agents");
    assert!(written.file("plots/scaling.svg").contains("failed or timed out"));
    assert!(written.file("summary.md").contains("passed its limit of 5 s"));
}

#[test]
fn quadratic_growth_is_fitted() {
    let mut lab = Lab::new(1, 0.0);
    for agents in [1000, 2000, 8000] {
        lab.slowdown = agents as f64 / 1000.0;
        lab.run(combination(agents, ""));
    }
    Written::new(&lab.results)
        .says("What limits it", "faster than the crowd: twice the agents take 4.00×");
}

#[test]
fn a_ranking_names_a_winner_only_when_the_repeats_can_tell() {
    let ranking = |repeats: u32, rival: &str| {
        let mut lab = Lab::new(1, 0.05);
        lab.repeats = repeats;
        Written::new(&lab.sweep(&[4000], &["", rival]).results)
    };
    // These two cost the same, so one sweep in twenty may name a winner.
    let equals = |seed| {
        Written::new(&Lab::new(seed, 0.05).sweep(&[4000], &["", "selector=fsm"]).results)
            .finding("Selector")
    };
    assert!(
        (0..20).map(equals).filter(|text| text.contains("no measurable difference")).count() >= 17
    );
    ranking(3, "selector=goap").says("Selector", "The crowd is identical under each.");
    ranking(3, "selector=goap").says("Selector", "bt is cheapest; goap costs");
    ranking(1, "selector=goap").says("Selector", "One seed cannot tell");
    ranking(3, "avoidance=none").says("Avoidance", "With avoidance off, 12% of agents overlapped");
}

#[test]
fn a_figure_with_lod_on_comes_with_the_share_awake_and_the_drift() {
    let written = Written::new(&exact(&[1000, 8000], &["", "lod=distance"]).results);
    written
        .says("LOD", "runs 10× (10× to 10×) as fast as LOD off; only 10% of agents were awake (steering and avoiding on every tick)")
        .says("LOD", "It changes goals completed by −3.0%");
    written.says(
        "Other stacks",
        "its largest crowd, 8,000, had a p99 tick of 0.100 ms instead of 1.00 ms, and only 10% of agents were awake",
    );
    assert!(written.file("plots/scaling.svg").contains("LOD distance (45% to 10% awake)"));
}

#[test]
fn only_runs_like_a_phone_core_are_projected_and_they_say_so() {
    let projected = |stack: &str| {
        let mut lab = exact(&[1000, 64_000], &[stack]);
        lab.device("Phone", 2.5);
        Written::new(&lab.results)
    };
    // With narrow SIMD an agent costs 160 ns, and so 400 ns on the phone.
    projected("simd=narrow").says(
        "Devices",
        "Projected, not measured: 2 ms holds about 5,000 agents (range 3,300 to 7,500)",
    );
    assert_eq!(projected("").finding("Devices"), "");
    assert_eq!(projected("simd=narrow threads=2").finding("Devices"), "");
}

#[test]
fn the_hundredfold_claim_is_judged_only_within_the_sizes_measured() {
    let claim = |sizes: &[u64]| {
        Written::new(&exact(sizes, &["", "navigation=navmesh avoidance=orca"]).results)
    };
    claim(&[1000, 64_000]).says("Lanes", "10× as many. The claim of 100× does not hold here.");
    claim(&[1000, 4000]).says("Lanes", "more sizes or seeds to settle the claim");
}

#[test]
fn a_full_sweep_fills_every_section_and_a_choice_keeps_its_colour() {
    let written = Written::new(&everything());
    let page = written.file("report.html");
    let ids = "scaling layers steps contest choices claim quality heat-map lod threads caches ticks worst-frame devices published crowd table method";
    ids.split(' ').for_each(|id| assert!(page.contains(&format!("<section id=\"{id}\">")), "{id}"));
    assert!(!page.contains("NaN") && !page.contains("inf "));
    written.says("Policy size", "From 4 to 64 goals").says("Policy size", "260× for fsm");
    let without_fsm = Written::new(&exact(&[4000], &["", "selector=utility"]).results);
    let [green, orange] = ["#009E73", "#E69F00"];
    assert!(written.file("plots/selectors-town.svg").contains(orange));
    let plot = without_fsm.file("plots/selectors-town.svg");
    assert!(plot.contains(green) && !plot.contains(orange));
    assert!(written.file("plots/crowd-town.svg").contains("© The map&apos;s makers"));
}

#[test]
fn empty_results_and_all_failures_still_get_a_report() {
    assert_eq!(
        Written::new(&Results::default()).report.warnings,
        ["These results hold no runs yet."]
    );
    let mut failed = everything();
    failed
        .trials
        .iter_mut()
        .for_each(|trial| trial.status = Status::Failed { reason: "no".into() });
    Written::new(&failed).says("How many fit", "cannot tell");
}

#[test]
fn an_awkward_name_is_no_formula_in_the_csv_and_no_markup_in_the_summary() {
    let mut results = awkward();
    results.trials[0].combination.scenario = "=1+1".into();
    results.trials[1].combination.selector = " @SUM(A1)".into();
    results.trials[2].status = Status::Failed { reason: "-2+3".into() };
    let written = Written::new(&results);
    let table = written.file("results.csv");
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let head = reader.headers().unwrap().clone();
    for name in "scenario agents seed selector planner navigation avoidance lod threads tick_p50_ms tick_p99_ms ns_avoid outcome_stuck".split(' ') {
        assert_eq!(head.iter().filter(|&column| column == name).count(), 1, "{name}");
    }
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), results.trials.len());
    let cells: Vec<&str> = rows.iter().flatten().collect();
    assert!([AWKWARD_NAME, "'=1+1", "' @SUM(A1)", "'-2+3"].iter().all(|cell| cells.contains(cell)));
    assert!(
        cells.iter().all(|cell| !cell.trim_start().starts_with(['=', '+', '-', '@'])
            || cell.parse::<f64>().is_ok())
    );
    let summary = written.file("summary.md");
    assert!(
        summary.contains("&lt;/script&gt;&lt;b&gt;\"한글\" &amp; =1+1") && !summary.contains('<')
    );
}

#[test]
fn a_new_report_removes_its_own_old_plots_and_no_other_file() {
    let written = Written::new(&exact(&[1000, 4000], &["", "lod=distance"]).results);
    let plots = written.folder.path().join("plots");
    fs::write(plots.join("mine.svg"), "<svg/>").unwrap();
    assert!(plots.join("lod-tiers-town.svg").exists());
    write_report(&exact(&[1000], &[""]).results, written.folder.path()).unwrap();
    assert!(!plots.join("lod-tiers-town.svg").exists() && plots.join("mine.svg").exists());
}

#[test]
fn one_crowd_size_is_projected_and_noise_gives_no_verdict() {
    let mut lab = exact(&[4000], &["simd=narrow"]);
    lab.device("Phone", 2.0);
    Written::new(&lab.results).says("Devices", "Projected, not measured: the p99 tick is");
    let mut noisy = Lab::new(1, 0.3);
    noisy.sweep(&[16_000], &[""]);
    Written::new(&noisy.results).says("How many fit", "may or may not fit");
}

#[test]
fn a_plot_that_leaves_lines_out_says_so() {
    let stacks: Vec<String> = (0..11).map(|choice| format!("selector=s{choice}")).collect();
    let stacks: Vec<&str> = stacks.iter().map(String::as_str).collect();
    let page = Written::new(&exact(&[1000, 4000], &stacks).results).file("report.html");
    assert!(page.contains("10 of 11)"));
}

#[test]
fn a_name_in_any_script_stays_in_its_plots_file_names() {
    let stacks = ["scenario=광장", "scenario=हिन्दी", "scenario=../Città"];
    let written = Written::new(&exact(&[1000, 4000], &stacks).results);
    for name in ["광장", "हिन्दी", "città"] {
        assert!(written.file(&format!("plots/layers-{name}.svg")).starts_with("<svg"));
    }
}

#[test]
fn every_dot_of_a_scatter_plot_is_named_even_where_they_coincide() {
    let selectors: Vec<String> =
        (0..14).map(|choice| format!("selector=pick{choice:02}")).collect();
    let stacks: Vec<&str> =
        selectors.iter().map(String::as_str).chain(["avoidance=none"]).collect();
    let plot =
        Written::new(&exact(&[1000], &stacks).results).file("plots/quality-overlap-town.svg");
    (0..14).for_each(|choice| assert!(plot.contains(&format!("pick{choice:02}")), "{choice}"));
}
