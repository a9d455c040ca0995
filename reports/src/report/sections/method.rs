//! The machine, the method, the noise, what failed, and the command that repeats it all.

use std::collections::BTreeSet;

use crate::analysis::{Axis, Point, Study, label, metrics, varying};
use crate::numbers::{change, count, counted, listed, plain, tally, with_interval};
use crate::report::document::{Block, Cell, Section, TableOf};
use crate::results::{Measurement, Role, Status, Trial};
use crate::statistics::ratio;

pub(super) fn section(study: &Study) -> Section {
    let mut section = Section::new("method", "Machine and method");
    machines(&mut section, study);
    window(&mut section, study);
    noise(&mut section, study);
    failures(&mut section, study);
    let sweeps = &study.results.sweeps;
    let commands: BTreeSet<&String> = sweeps.iter().map(|sweep| &sweep.command).collect();
    if !commands.is_empty() {
        section.heading("To repeat it");
    }
    for command in commands.into_iter().take(8) {
        section.blocks.push(Block::Command(command.clone()));
    }
    section
}

fn machines(section: &mut Section, study: &Study) {
    let setups: Vec<_> = study.setups.iter().enumerate().collect();
    let trials = |index: usize| {
        study
            .points
            .iter()
            .filter(move |point| point.setup == index)
            .flat_map(|point| &point.trials)
    };
    let levels = |index: usize| {
        let levels: BTreeSet<_> =
            trials(index).map(|trial| trial.provenance.simd.as_str()).collect();
        listed(levels.into_iter().filter(|level| !level.is_empty()))
    };
    let score = |machine| {
        study.results.calibrations.iter().find(|c| &c.machine == machine).map(|c| c.score)
    };
    let table = TableOf::new("Where it ran", &setups)
        .column("Machine", |(_, setup)| Cell::text(setup.machine.to_string()))
        .column("Build", |(_, setup)| {
            Cell::text(format!("{} {}", setup.version, setup.profile))
                .alarm_if(setup.profile != "release")
        })
        .column("SIMD", |&(index, _)| Cell::text(levels(index)))
        .column("Sweep", |(_, setup)| Cell::text(setup.sweep.unwrap_or_default()))
        .column("Calibration|single-core score", |(_, setup)| {
            Cell::number(score(setup.machine), |s| tally(s.round()))
        })
        .column("Runs", |&(index, _)| Cell::number(Some(trials(index).count() as f64), tally));
    section.table(table.done());
}

/// "10" or "10 to 60".
fn span(values: impl Iterator<Item = f64> + Clone) -> Option<String> {
    let [low, high] = [values.clone().reduce(f64::min)?, values.reduce(f64::max)?].map(plain);
    Some(if low == high { low } else { format!("{low} to {high}") })
}

fn window(section: &mut Section, study: &Study) {
    let runs = study.results.trials.iter().filter_map(Trial::measurement);
    let over_runs = |pick: fn(&Measurement) -> f64| span(runs.clone().map(pick));
    let repeats = span(study.points.iter().map(|point| point.trials.len() as f64));
    let (Some(repeats), Some(warm_up), Some(seconds), Some(ticks)) = (
        repeats,
        over_runs(|run| run.warm_up_s),
        over_runs(|run| run.seconds),
        over_runs(|run| run.ticks as f64),
    ) else {
        return;
    };
    section.text(format!(
        "Repeats of each combination: {repeats}, each on its own seed. A run was timed for {seconds} \
         simulated seconds ({ticks} ticks), after {warm_up} of warm-up. The clock sees only the \
         tick: no drawing, animation or physics, and none of the checks on the crowd."
    ));
    section.text(
        "A time is the geometric mean of its repeats. Its 95% interval comes from a bootstrap over \
         repeats, not ticks, widened by Student's t so that it holds with as few as three. A ranking \
         shares its 5% chance of a false alarm among all its pairs. The largest crowd is interpolated \
         between the two measured sizes around it, and never extrapolated.",
    );
    if runs.clone().any(|run| run.ticks < 100) {
        section.text(
            "Some runs timed fewer than 100 ticks, so their p99 is close to their slowest tick.",
        );
    }
}

/// Each control against the combination that it copies.
fn noise(section: &mut Section, study: &Study) {
    let controls = study.points.iter().filter(|point| point.combination.role == Role::Control);
    for control in controls.filter(|point| point.is_sound()).take(4) {
        let Some(twin) = study.twin(control).filter(|twin| twin.is_sound()) else { continue };
        let [median, tail] = [metrics::p50, metrics::p99]
            .map(|metric| ratio(&control.values(metric), &twin.values(metric)).map(|r| r - 1.0));
        let verdict = match median.excludes(0.0) {
            true => "That is outside its own interval, so distrust differences of this size.",
            false => "Differences of that size are noise.",
        };
        let text = format!(
            "Run against itself, a combination differs by {} in median tick and {} in p99. {verdict}",
            with_interval(median, change),
            with_interval(tail, change),
        );
        section.answer(
            "Noise",
            &text,
            &format!("{}, {} agents", study.place(control), count(control.agents())),
        );
    }
}

fn failures(section: &mut Section, study: &Study) {
    let broken: Vec<&Point> = study.points.iter().filter(|point| !point.is_sound()).collect();
    let mut axes = varying(&study.points.iter().collect::<Vec<_>>());
    if !axes.contains(&Axis::Agents) {
        axes.push(Axis::Agents);
    }
    let reasons = |point: &Point| {
        let reason = |trial: &&Trial| match &trial.status {
            Status::Ok(_) => None,
            Status::Failed { reason } => Some(reason.clone()),
            Status::TimedOut { limit_s } => {
                Some(format!("passed its limit of {} s", plain(*limit_s)))
            }
        };
        let reasons: BTreeSet<String> = point.trials.iter().filter_map(reason).collect();
        reasons.into_iter().collect::<Vec<_>>().join("; ")
    };
    let caption = format!("{} did not run to the end", counted(broken.len(), "combination"));
    let table = TableOf::new(caption, &broken)
        .column("Combination", |point| super::columns::name_cell(point, label(point, &axes)))
        .column("Scenario", |point| Cell::text(study.place(point)))
        .column("Reason", |point| Cell::text(reasons(point)));
    section.table(table.in_summary(true).done());
}
