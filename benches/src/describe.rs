//! Saying what an input file holds, whichever kind it is.

use crate::folder::problem;
use crate::{DeviceProfile, Harness, Sweep};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use throng_datasets::{Kind, TextFile};
use throng_layers::Problem;
use throng_reports::numbers::counted;
use throng_reports::results::{FILE_NAME, Results};
use throng_sim::{Config, Snapshot};

impl Harness {
    /// Describes a sweep, a device file, a snapshot or results; `None` if `path` is none of those.
    #[doc(hidden)]
    pub fn describe(&self, path: &Path) -> Option<Result<String, Problem>> {
        if is_snapshot(path) {
            return Some(self.describe_snapshot(path));
        }
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if extension == "jsonl" || path.join(FILE_NAME).is_file() {
            return Some(Results::read(path).map_err(problem).map(|read| describe_results(&read)));
        }
        let file = TextFile::read(Some(path).filter(|_| extension == "toml")?).ok()?;
        match Kind::of(&file).ok()? {
            Kind::Devices => {
                Some(DeviceProfile::read(&file).map(|devices| describe_devices(&devices)))
            }
            Kind::Sweep => Some(self.describe_sweep(&file)),
            Kind::Scenario | Kind::Behaviour => None,
        }
    }

    fn describe_snapshot(&self, path: &Path) -> Result<String, Problem> {
        let snapshot = Snapshot::read(path)?;
        let stand_ins = crate::stand_ins::StandIns::new(snapshot.scenario(), self.registry());
        let simulation = snapshot.resume(&stand_ins.registry)?;
        let Config { selector, planner, navigation, avoidance, lod, seed, .. } =
            simulation.config();
        Ok(format!(
            "A snapshot of `{}` at {:.2} s: {} agents; {selector}, {planner}, {navigation}, \
             {avoidance}, lod {lod}, seed {seed}.",
            simulation.scenario().name,
            simulation.time(),
            simulation.len(),
        ))
    }

    fn describe_sweep(&self, file: &TextFile) -> Result<String, Problem> {
        let sweep = Sweep::read(file)?;
        let count = self.plan(&sweep)?.combinations().len();
        Ok(format!(
            "A sweep, `{}`: {} on {}.",
            sweep.name,
            counted(count, "combination"),
            counted(sweep.seeds as usize, "seed")
        ))
    }
}

fn is_snapshot(path: &Path) -> bool {
    let mut start = Vec::new();
    // A pipe can be read only once, so it is left to the other readers.
    path.is_file()
        && File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)).is_ok()
        && Snapshot::recognises(&start)
}

fn describe_devices(devices: &[DeviceProfile]) -> String {
    let lines = devices.iter().map(|device| format!("\n  {}: score {}", device.name, device.score));
    format!("Device profiles:{}", lines.collect::<String>())
}

fn describe_results(results: &Results) -> String {
    let measured = results.trials.iter().filter_map(|trial| trial.measurement()).count();
    let mut lines = vec![format!(
        "Results: {measured} trials measured, {} failed or timed out, {} calibrations.",
        results.trials.len() - measured,
        results.calibrations.len()
    )];
    lines.extend(results.sweeps.iter().map(|sweep| format!("From `{}`.", sweep.command)));
    lines.extend(results.gaps());
    lines.extend(results.notes.iter().cloned());
    lines.join("\n")
}
