use crate::arguments::{Crowd, Pin, SETTLED_BY_A_SNAPSHOT};
use crate::failure::{Ending, Verdict};
use crate::{summary, terminal};
use std::io::Write;
use std::path::{Path, PathBuf};
use throng_benches::{Harness, RunOptions};
use throng_layers::{Origin, Problem};
use throng_sim::Snapshot;

const EXAMPLES: &str = "\
Examples:
  throng run town --agents 10000 --lod distance
  throng run centre.osm.pbf --agents 4000 --seconds 300 --json
  throng run town --seconds 60 --replay town.html
  throng run door.toml --trajectory door.txt
  throng run town --seconds 60 --save town.snapshot
  throng run --resume town.snapshot --seconds 60";

/// Run one simulation, and sum up what it cost and what the crowd achieved
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Run {
    /// A built-in's name, a scenario file or a map file
    #[arg(required_unless_present = "resume")]
    scenario: Option<String>,
    /// Simulated seconds to run, unless everyone leaves first [default: the scenario's]
    #[arg(long)]
    seconds: Option<f64>,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    /// Write every position on every tick, in the text format that PedPy loads
    #[arg(long, value_name = "FILE.txt")]
    trajectory: Option<PathBuf>,
    /// Write the middle of every vehicle on every tick, in the same format
    #[arg(long, value_name = "FILE.txt")]
    vehicle_trajectory: Option<PathBuf>,
    /// Write a page that plays the run back, and shows what each agent thinks
    #[arg(long, value_name = "FILE.html")]
    replay: Option<PathBuf>,
    /// Write a snapshot at the end
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from a snapshot
    #[arg(long, value_name = "FILE", conflicts_with_all = SETTLED_BY_A_SNAPSHOT)]
    resume: Option<PathBuf>,
    /// Ticks between checks on the crowd; 1 misses nothing [default: 13, or 61 with LOD]
    #[arg(long, value_name = "TICKS", value_parser = clap::value_parser!(u32).range(1..))]
    check_every: Option<u32>,
    #[command(flatten)]
    pin: Pin,
    #[command(flatten)]
    crowd: Crowd,
}

impl Run {
    pub(crate) fn run(self, out: &mut dyn Write) -> Ending {
        self.pin.apply()?;
        let scenario = self.scenario.unwrap_or_default();
        check_outputs(
            Path::new(&scenario),
            &[&self.trajectory, &self.vehicle_trajectory, &self.replay, &self.save],
        )?;
        self.save.as_deref().map(Snapshot::check_destination).transpose()?;
        let (harness, setup) = (Harness::default(), self.crowd.setup(scenario)?);
        let mut run = match &self.resume {
            Some(snapshot) => harness.resume(snapshot, &setup.config)?,
            None => harness.start(&setup)?,
        };
        run.simulation().map().plan().notes.iter().chain(run.stand_ins()).for_each(terminal::note);
        let behaviour = run.simulation().scenario().behaviour.iter();
        behaviour.flat_map(throng_datasets::tree_warnings).for_each(terminal::warn);

        let mut options = RunOptions::default();
        options.seconds = self.seconds;
        options.check_every = self.check_every;
        options.trajectory = self.trajectory;
        options.vehicle_trajectory = self.vehicle_trajectory;
        options.replay = self.replay;
        let bar = terminal::progress(run.ticks_in(self.seconds)?.into());
        let figures = harness.run(&mut run, &options, &mut |_| bar.inc(1));
        bar.finish_and_clear();
        let figures = figures?;
        if let Some(path) = &self.save {
            run.simulation().snapshot().write(path)?;
        }

        figures.replay_thinned.iter().for_each(terminal::note);
        figures.warnings.iter().for_each(terminal::warn);
        if self.json {
            super::print_json(out, &figures)?;
        } else {
            summary::print(out, &figures)?;
        }
        Ok(Verdict::Done)
    }
}

/// Refuses, before a long run and not after it, outputs that cannot be written or would destroy
/// the scenario or each other.
fn check_outputs(scenario: &Path, outputs: &[&Option<PathBuf>]) -> Result<(), Problem> {
    let mut taken: Vec<PathBuf> = scenario.canonicalize().into_iter().collect();
    for path in outputs.iter().copied().flatten() {
        let refuse = |cause: &str| Problem::new(cause).at(&Origin::new(path.to_string_lossy(), 0));
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new(".")).canonicalize();
        let folder = folder.map_err(|_| refuse("cannot be written: its folder does not exist"))?;
        let whole =
            path.canonicalize().unwrap_or(folder.join(path.file_name().unwrap_or_default()));
        if whole.is_dir() {
            return Err(refuse("this is a folder; name a file in it"));
        }
        if taken.contains(&whole) {
            return Err(refuse("this run already uses that file; name another"));
        }
        taken.push(whole);
    }
    Ok(())
}
