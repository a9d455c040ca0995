mod arguments;

use crate::arguments::{Pin, parse_minutes};
use crate::failure::{Ending, Verdict};
use crate::{terminal, words};
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;
use throng_benches::{Harness, Plan, SweepEvent, SweepOptions};
use throng_layers::Problem;
use throng_reports::results::{Shard, Status};

const EXAMPLES: &str = "\
Examples:
  throng sweep                                     The `quick` sweep
  throng sweep selectors --out contest             A built-in sweep; `throng list` names them
  throng sweep mine.toml --dry-run                 What a sweep file would run, and for how long
  throng sweep --scenario centre.osm.pbf --agents 1000,4000 --selector fsm,bt --lod off,distance
  parallel throng sweep full --shard {}/4 --out shards/{} ::: 1 2 3 4

A sweep that was interrupted resumes when the same command is run again.";

/// Measure every combination of some choices, and write a plotted report
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Sweep {
    /// A built-in sweep's name or a sweep file; flags replace what it says [default: the axis
    /// flags alone, or `quick` if there are none]
    #[arg(value_name = "SWEEP")]
    sweep: Option<String>,
    /// The results folder [default: a new one under throng-results]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// List the combinations and estimate the time, without measuring or writing anything
    #[arg(long)]
    dry_run: bool,
    /// Measure part I of N, counted from 1; `throng report` merges the parts
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    shard: Option<Shard>,
    /// Keep the core busy for this long first, so that a phone is measured hot
    #[arg(long, value_name = "MINUTES", value_parser = parse_minutes)]
    soak: Option<Duration>,
    #[command(flatten)]
    pin: Pin,
    #[command(flatten)]
    axes: arguments::Axes,
    #[command(flatten)]
    method: arguments::Method,
}

impl Sweep {
    pub(crate) fn run(self, out: &mut dyn Write) -> Ending {
        self.pin.apply()?;
        let sweep = arguments::define(self.sweep.as_deref(), self.axes, self.method)?;
        let harness = Harness::default();
        let plan = harness.plan(&sweep)?;
        plan.notes().iter().for_each(terminal::note);
        if self.dry_run {
            return dry_run(out, &harness, &plan, self.shard, sweep.seeds);
        }

        let mut options = SweepOptions::default();
        options.out = self.out;
        options.shard = self.shard;
        options.soak = self.soak.unwrap_or_default();
        options.command = command_line();
        let bar = terminal::Share::new();
        let swept = harness.sweep(&plan, &options, &mut |event| show(&bar, event))?;
        drop(bar);
        super::report::print(out, &swept.report)?;

        let trials = &swept.results.trials;
        match trials.first().map(|trial| &trial.status) {
            _ if trials.iter().any(|trial| trial.measurement().is_some()) => Ok(Verdict::Done),
            Some(Status::Failed { reason }) => {
                Err(Problem::new(format!("no combination could be measured: {reason}")).into())
            }
            first => Ok(Verdict::passed_if(first.is_none())),
        }
    }
}

fn show(bar: &terminal::Share, event: SweepEvent<'_>) {
    match event {
        SweepEvent::Began { folder, done, planned, .. } => {
            let folder = folder.display();
            bar.say(match done {
                0 => format!("Measuring {planned} trials into {folder}"),
                _ if done < planned => format!("Resuming {folder}: {done} of {planned} trials are done"),
                _ => format!("{folder} is complete, so it is only drawn again; to measure again, give another --out"),
            });
        }
        SweepEvent::Soaking(share) => bar.show(share, "soaking".to_owned()),
        SweepEvent::Measuring { combination, share_done, .. } => {
            bar.show(share_done, words::combination(combination));
        }
        SweepEvent::Replaying { share_done, .. } => {
            bar.show(share_done, "replaying the timed ticks".to_owned());
        }
        SweepEvent::Recorded(trial) => {
            let ending = match &trial.status {
                Status::Failed { reason } => format!("failed: {reason}"),
                Status::TimedOut { limit_s } => format!("passed its time limit of {limit_s} s"),
                _ => return,
            };
            bar.say(format!(
                "{}, seed {}, {ending}",
                words::combination(&trial.combination),
                trial.seed
            ));
        }
        _ => {}
    }
}

fn dry_run(
    out: &mut dyn Write,
    harness: &Harness,
    plan: &Plan,
    shard: Option<Shard>,
    seeds: u32,
) -> Ending {
    let estimates = harness.estimate(plan, shard)?;
    for estimate in &estimates {
        let combination = words::combination(&estimate.combination);
        match &estimate.seconds {
            Ok(seconds) => writeln!(out, "{:>10}  {combination}", words::duration(*seconds))?,
            Err(problem) => writeln!(out, "{:>10}  {combination}: {problem}", "will fail")?,
        }
    }
    let total = words::duration(estimates.iter().flat_map(|estimate| &estimate.seconds).sum());
    let combinations = words::counted(estimates.len(), "combination");
    let seeds = words::counted(seeds as usize, "seed");
    writeln!(out, "\n{combinations} on {seeds}. Estimated time on this machine: {total}.")?;
    Ok(Verdict::Done)
}

fn parse_shard(text: &str) -> Result<Shard, Problem> {
    let parts = text.split_once('/').and_then(|(index, count)| {
        Some(Shard { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
    });
    parts.ok_or_else(|| Problem::new("write it as I/N, such as 2/8"))
}

/// This command, quoted for a POSIX shell.
fn command_line() -> String {
    let words = std::env::args_os().skip(1).map(|word| words::quoted(&word.to_string_lossy()));
    std::iter::once("throng".to_owned()).chain(words).collect::<Vec<_>>().join(" ")
}
