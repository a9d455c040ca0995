//! Merging loses nothing, counts nothing twice, names what is missing, and never pools unlike machines.

use throng_reports::results::{Picture, Results, Shard, Status};

use crate::report_is_honest::Written;
use crate::synthetic::{Lab, streets};

fn whole() -> Results {
    let mut lab = Lab::new(1, 0.03);
    lab.sweep(&[1000, 64_000], &["", "lod=distance"]);
    lab.results
}

fn shard(index: u32) -> Results {
    let mut part = whole();
    part.trials = part.trials.into_iter().skip(index as usize - 1).step_by(4).collect();
    part.sweeps[0].shard = Some(Shard { index, count: 4 });
    part.sweeps[0].planned_trials = 3;
    part
}

#[test]
fn shards_in_any_order_and_given_twice_report_as_the_whole_does() {
    let merged = Results::merge([3, 1, 4, 2, 1].map(shard));
    assert_eq!((merged.trials.len(), merged.gaps()), (12, vec![]));
    assert_eq!(merged.notes, ["Left out 3 runs that the results already held."]);
    let [merged, whole] = [merged, whole()].map(|results| Written::new(&results));
    assert_eq!(merged.report.findings, whole.report.findings);
    assert_eq!(merged.file("results.csv"), whole.file("results.csv"));
}

#[test]
fn missing_shards_and_unfinished_ones_are_named() {
    let mut unfinished = shard(3);
    unfinished.trials.pop();
    let gaps = Results::merge([shard(1), unfinished]).gaps();
    assert!(
        gaps[0].contains("missing shards 2/4 and 4/4") && gaps[1].contains("5 of 6 runs"),
        "{gaps:?}"
    );
}

#[test]
fn a_run_that_ended_well_replaces_a_failed_attempt_in_either_order() {
    let mut failed = whole();
    failed.trials[0].status = Status::TimedOut { limit_s: 1.0 };
    failed.trials[0].provenance.inputs_hash.clear();
    for parts in [[failed.clone(), whole()], [whole(), failed.clone()]] {
        assert_eq!(Results::merge(parts).trials, whole().trials);
    }
}

#[test]
fn of_several_pictures_of_a_map_the_one_with_the_best_crowd_is_kept() {
    let mut results = whole();
    results.pictures = [100, 2000, 500].map(|people| Picture::new(&streets("town", people))).into();
    assert_eq!(Results::merge([results.clone()]).pictures, [results.pictures[1].clone()]);
}

#[test]
fn another_machine_build_or_input_changes_no_figure_of_the_first() {
    let changes: [fn(&mut throng_reports::results::Trial); 3] = [
        |trial| trial.provenance.machine.cpu = "Phone".into(),
        |trial| trial.provenance.profile = "debug".into(),
        |trial| (trial.sweep, trial.provenance.inputs_hash) = ("other".into(), "other".into()),
    ];
    let alone = Written::new(&whole()).finding("How many fit");
    for change in changes {
        let mut slow = Lab::new(2, 0.03);
        slow.slowdown = 4.0;
        slow.sweep(&[1000, 64_000], &[""]).results.trials.iter_mut().for_each(change);
        let both = Written::new(&Results::merge([whole(), slow.results]));
        assert_eq!(both.finding("How many fit").split('[').next(), alone.split('[').next());
        assert!(both.report.warnings.iter().any(|warning| warning.contains("never pooled")));
    }
}
