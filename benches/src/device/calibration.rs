//! Timing the calibration workload, cool and then hot.

use super::DeviceProfile;
use crate::clock::Clock;
use crate::folder::{Folder, default_path};
use crate::{Harness, host};
use std::path::{Path, PathBuf};
use std::time::Duration;
use throng_layers::Problem;
use throng_reports::results::{Calibration, Record};
use throng_reports::statistics::quantile;

/// The workload's best time on the anchor, in milliseconds: one thread of a virtual machine that
/// reports "AMD EPYC", family 25, model 1 (Milan), at 2.45 GHz; release build, Rust 1.95.
/// To time it again, run `throng calibrate --soak 1` there and copy the time that it prints.
const ANCHOR_MS: f64 = 4.75;
/// Geekbench 5's single-core score for an EPYC 7763 (Milan) virtual machine.
const ANCHOR_SCORE: f64 = 1079.0;
/// Runs of which the best is taken: enough for a phone's governor to raise the clock, and for a
/// virtual machine to have its core to itself at some point.
const RUNS: usize = 200;
/// Points on a soak's curve.
const SOAK_POINTS: u32 = 30;

/// Times the workload, and then keeps running it for `soak`. `progress` gets the share done.
pub(crate) fn calibrate(
    clock: &dyn Clock,
    soak: Duration,
    progress: &mut dyn FnMut(f64),
) -> Calibration {
    let mut best = (0..RUNS).map(|_| clock.workload_ms()).fold(f64::INFINITY, f64::min);
    let (mut curve, mut elapsed_s) = (Vec::new(), 0.0);
    for point in (1..=SOAK_POINTS).filter(|_| !soak.is_zero()) {
        let share = f64::from(point) / f64::from(SOAK_POINTS);
        let mut times = Vec::new();
        while times.is_empty() || elapsed_s < share * soak.as_secs_f64() {
            times.push(clock.workload_ms());
            elapsed_s += times[times.len() - 1] / 1e3;
        }
        times.sort_by(f64::total_cmp);
        best = best.min(times[0]);
        curve.push([elapsed_s, quantile(&times, 0.5)].map(|value| (value * 1e3).round() / 1e3));
        progress(share);
    }
    Calibration { machine: host::machine(), workload_ms: best, score: score(best), soak: curve }
}

fn score(workload_ms: f64) -> f64 {
    ANCHOR_SCORE * ANCHOR_MS / workload_ms
}

/// A machine's measured speed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Calibrated {
    /// The times.
    pub calibration: Calibration,
    /// The profile that they make.
    pub profile: DeviceProfile,
    /// The folder that holds both.
    pub folder: PathBuf,
    /// Reasons for doubt.
    pub warnings: Vec<String>,
}

impl Harness {
    /// Times this machine, soaks it, and writes a profile named `name` into `out`, or into a new
    /// folder under `throng-results`. `progress` gets the share of the soak that is done.
    #[doc(hidden)]
    pub fn calibrate(
        &self,
        name: Option<&str>,
        soak: Duration,
        out: Option<&Path>,
        progress: &mut dyn FnMut(f64),
    ) -> Result<Calibrated, Problem> {
        // Every refusal comes before the soak, which may be long.
        let name = name.map_or_else(|| host::machine().cpu, str::to_owned);
        DeviceProfile { name: name.clone(), score: 1.0, ..DeviceProfile::default() }.check(&[])?;
        let path = out.map_or_else(|| default_path("calibration", |_| false), Path::to_owned);
        let mut folder = Folder::open(&path)?;
        if !folder.is_unused() || path.join(DeviceProfile::FILE_NAME).exists() {
            return Err(folder.refuse("it holds earlier results; give another --out folder"));
        }

        let load = host::Load::begin();
        let calibration = calibrate(self.clock(), soak, progress);
        let (profile, warnings) = (profile(name, &calibration), host::warnings(1, &load));
        folder.replace(DeviceProfile::FILE_NAME, &profile.to_toml()?)?;
        folder.mend()?;
        folder.append(Record::Calibration(calibration.clone()))?;
        Ok(Calibrated { calibration, profile, folder: path, warnings })
    }
}

fn profile(name: String, calibration: &Calibration) -> DeviceProfile {
    let last_third = calibration.soak.iter().skip(2 * calibration.soak.len() / 3);
    let mut hot: Vec<f64> = last_third.map(|point| point[1]).collect();
    hot.sort_by(f64::total_cmp);
    DeviceProfile {
        name,
        class: "calibrated".to_owned(),
        score: calibration.score.round(),
        sustained_score: (!hot.is_empty()).then(|| score(quantile(&hot, 0.5)).round()),
        calibrated: true,
        source: format!("throng calibrate, on {}", calibration.machine),
    }
}
