//! Measuring a plan into a folder, from wherever an earlier attempt stopped.

use super::Plan;
use crate::folder::{Folder, default_path, problem};
use crate::trial::Point;
use crate::{Harness, host};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;
use throng_layers::Problem;
use throng_reports::Report;
use throng_reports::results::{self, Combination, FILE_NAME, Record, Results, Shard, Trial};

const MOST_SHARDS: u32 = 10_000;

/// Where and how to measure a sweep.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SweepOptions {
    /// The results folder. By default it is under `throng-results`: the one in which this sweep was
    /// left unfinished, or else a new one.
    pub out: Option<PathBuf>,
    /// The part to measure, when the sweep is split.
    #[doc(hidden)]
    pub shard: Option<Shard>,
    /// The command that repeats the sweep, for the report.
    pub command: String,
    /// How long to keep the processor busy first, so that a phone is measured hot.
    pub soak: Duration,
}

/// News of a sweep in progress.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum SweepEvent<'a> {
    /// The folder is ours.
    #[non_exhaustive]
    Began {
        /// Where results go.
        folder: &'a Path,
        /// Trials that it holds already.
        done: usize,
        /// Trials that it will hold.
        planned: usize,
    },
    /// The soak is this far along, from 0 to 1.
    Soaking(f64),
    /// A trial is starting its first run.
    #[non_exhaustive]
    Measuring {
        /// What it runs.
        #[doc(hidden)]
        combination: &'a Combination,
        /// How much of this attempt's work is behind it, from 0 to 1.
        share_done: f64,
    },
    /// The trials of a batch have each been replayed once more.
    #[non_exhaustive]
    Replaying {
        /// How much of this attempt's work is behind it, from 0 to 1.
        share_done: f64,
    },
    /// A trial is on the disk.
    #[doc(hidden)]
    Recorded(&'a Trial),
}

/// A finished sweep.
#[derive(Debug)]
#[non_exhaustive]
pub struct Swept {
    /// Everything in the folder, earlier attempts included.
    #[doc(hidden)]
    pub results: Results,
    /// The report drawn from it.
    pub report: Report,
}

impl Harness {
    /// Measures the trials that the folder does not hold yet, and draws the report.
    pub fn sweep(
        &self,
        plan: &Plan,
        options: &SweepOptions,
        tell: &mut dyn FnMut(SweepEvent<'_>),
    ) -> Result<Swept, Problem> {
        let header = plan.header(options)?;
        let mut folder = match &options.out {
            Some(path) => Folder::open(path)?,
            None => default_folder(&header)?,
        };
        claim(&mut folder, &header)?;
        let (done, planned) = (folder.results().trials.len(), header.planned_trials as usize);
        tell(SweepEvent::Began { folder: folder.path(), done, planned });
        let left = plan.trials_left(options.shard, folder.results());
        if !left.is_empty() {
            self.measure_all(plan, &left, options.soak, &mut folder, tell)?;
        }
        let report = throng_reports::write_report(folder.results(), folder.path());
        Ok(Swept { results: folder.results().clone(), report: report.map_err(problem)? })
    }
}

impl Plan {
    fn header(&self, options: &SweepOptions) -> Result<results::Sweep, Problem> {
        check_shard(options.shard)?;
        Ok(results::Sweep {
            id: self.id.clone(),
            name: self.sweep.name.clone(),
            description: self.sweep.description.clone(),
            command: options.command.clone(),
            shard: options.shard,
            planned_trials: self.points_of(options.shard).len() as u64
                * u64::from(self.sweep.seeds),
            budgets_ms: self.sweep.budgets_ms.clone(),
        })
    }

    fn trials_left(&self, shard: Option<Shard>, held: &Results) -> Vec<(u32, &Point)> {
        let done: BTreeSet<(u32, &Combination)> =
            held.trials.iter().map(|trial| (trial.repeat, &trial.combination)).collect();
        (0..self.sweep.seeds)
            .flat_map(|repeat| self.round(shard, repeat).into_iter().map(move |p| (repeat, p)))
            .filter(|(repeat, point)| !done.contains(&(*repeat, &point.combination)))
            .collect()
    }
}

pub(super) fn check_shard(shard: Option<Shard>) -> Result<(), Problem> {
    match shard {
        Some(Shard { index, count }) if !(1..=count).contains(&index) || count > MOST_SHARDS => {
            Err(Problem::new(format!(
                "there is no shard {index}/{count}: in I/N, I runs from 1 to N, and N is at most \
                 {MOST_SHARDS}"
            )))
        }
        _ => Ok(()),
    }
}

fn holds_only(results: &Results, ours: &results::Sweep) -> bool {
    matches!(&results.sweeps[..], [held] if held.id == ours.id && held.shard == ours.shard)
}

/// Begins the sweep in an unused folder, or readies one that holds part of it.
fn claim(folder: &mut Folder, header: &results::Sweep) -> Result<(), Problem> {
    if folder.is_unused() {
        let mut results = Results::default();
        results.push(Record::Sweep(header.clone()));
        return folder.rewrite(results);
    }
    let cause = match &folder.results().sweeps[..] {
        _ if holds_only(folder.results(), header) => return folder.mend(),
        [held] if held.id == header.id => "it holds another shard of this sweep".to_owned(),
        [held] => format!(
            "it holds the results of another sweep, or of this one with other inputs or another \
             build than {} {} (they came from `{}`)",
            host::VERSION,
            host::PROFILE,
            held.command
        ),
        _ => "it holds merged or calibration results".to_owned(),
    };
    Err(folder.refuse(format!("{cause}; give another --out folder")))
}

fn default_folder(header: &results::Sweep) -> Result<Folder, Problem> {
    let part = header.shard.map(|shard| format!(" shard {} of {}", shard.index, shard.count));
    let resumes = |path: &Path| {
        Results::read(&path.join(FILE_NAME)).is_ok_and(|held| {
            holds_only(&held, header) && (held.trials.len() as u64) < header.planned_trials
        })
    };
    Folder::open(&default_path(&(header.name.clone() + &part.unwrap_or_default()), resumes))
}
