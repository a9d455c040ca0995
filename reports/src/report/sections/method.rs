//! The machine, the method, the noise, what failed, and the command that repeats it all.

use std::collections::BTreeSet;

use super::timing;
use crate::analysis::{Axis, Point, Study, method_name, varying};
use crate::numbers::{counted, listed, plain, tally};
use crate::report::document::{Block, Cell, Section, TableOf};
use crate::results::{Status, Trial};

pub(super) fn section(study: &Study) -> Section {
    let mut section = Section::new("method", "Machine and method");
    machines(&mut section, study);
    timing::describe(&mut section, study);
    timing::as_seen(&mut section, study);
    timing::noise(&mut section, study);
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
        .column("Timing", |(_, setup)| Cell::text(method_name(setup.method)))
        .column("SIMD", |&(index, _)| Cell::text(levels(index)))
        .column("Sweep", |(_, setup)| Cell::text(setup.sweep.unwrap_or_default()))
        .column("Calibration|single-core score", |(_, setup)| {
            Cell::number(score(setup.machine), |s| tally(s.round()))
        })
        .column("Runs", |&(index, _)| Cell::number(Some(trials(index).count() as f64), tally));
    section.table(table.done());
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
        .named("Combination", &axes)
        .column("Scenario", |point| Cell::text(study.place(point)))
        .column("Reason", |point| Cell::text(reasons(point)));
    section.table(table.in_summary(true).done());
}
