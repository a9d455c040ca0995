//! Timing the calibration workload, cool and then hot.

use super::DeviceProfile;
use crate::clock::Clock;
use crate::folder::{Folder, default_path};
use crate::timing::Effort;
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
/// Runs of which the best is taken: enough for a phone's governor to raise the clock.
const FEWEST_RUNS: usize = 200;
/// Runs in one turn between other measurements.
const TURN: usize = 4;
/// The time has settled once this many other runs are within this factor of the best.
const AGREEING: usize = 4;
const AGREEMENT: f64 = 1.02;
/// Points on a soak's curve.
const SOAK_POINTS: u32 = 30;

/// The workload's times on this machine. A measurement adds some between its own replays, so that
/// one slow spell cannot hold them all.
#[derive(Debug)]
pub(crate) struct Calibrator {
    /// Least first.
    times_ms: Vec<f64>,
}

impl Calibrator {
    pub(crate) fn begin(clock: &dyn Clock) -> Self {
        let mut calibrator = Self { times_ms: Vec::new() };
        (0..FEWEST_RUNS / TURN).for_each(|_| calibrator.take_turn(clock));
        calibrator
    }

    pub(crate) fn take_turn(&mut self, clock: &dyn Clock) {
        self.times_ms.extend((0..TURN).map(|_| clock.workload_ms()));
        self.times_ms.sort_by(f64::total_cmp);
    }

    fn is_settled(&self) -> bool {
        self.times_ms[AGREEING] <= AGREEMENT * self.times_ms[0]
    }

    pub(crate) fn calibration(&self) -> Calibration {
        Calibration {
            machine: host::machine(),
            workload_ms: self.times_ms[0],
            score: score(self.times_ms[0]),
            soak: Vec::new(),
            as_seen_ms: Some(quantile(&self.times_ms, 0.5)),
            settled: Some(self.is_settled()),
        }
    }

    /// Keeps running the workload for `length`, and returns its time along the way. `progress` gets
    /// the share done.
    pub(crate) fn soak(
        &mut self,
        clock: &dyn Clock,
        length: Duration,
        progress: &mut dyn FnMut(f64),
    ) -> Vec<[f64; 2]> {
        let (mut curve, mut elapsed_s) = (Vec::new(), 0.0);
        for point in (1..=SOAK_POINTS).filter(|_| !length.is_zero()) {
            let share = f64::from(point) / f64::from(SOAK_POINTS);
            let mut times = Vec::new();
            while times.is_empty() || elapsed_s < share * length.as_secs_f64() {
                times.push(clock.workload_ms());
                elapsed_s += times[times.len() - 1] / 1e3;
            }
            times.sort_by(f64::total_cmp);
            self.times_ms.push(times[0]);
            curve.push([elapsed_s, quantile(&times, 0.5)].map(|value| (value * 1e3).round() / 1e3));
            progress(share);
        }
        self.times_ms.sort_by(f64::total_cmp);
        curve
    }
}

/// A reason to doubt a calibration, and so every projection from it.
pub(crate) fn calibration_warning(calibration: &Calibration) -> Option<String> {
    let text = "This machine's speed did not settle while it was calibrated, so projections may be \
                off; close other programs and measure again.";
    (calibration.settled == Some(false)).then(|| text.to_owned())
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

        let (clock, effort) = (self.clock(), Effort::FULL);
        let (began_s, mut calibrator) = (clock.seconds(), Calibrator::begin(clock));
        while clock.seconds() - began_s
            < if calibrator.is_settled() { effort.spread_s } else { effort.trial_s }
        {
            calibrator.take_turn(clock);
        }
        let soak = calibrator.soak(clock, soak, progress);
        let calibration = Calibration { soak, ..calibrator.calibration() };
        let (profile, mut warnings) = (profile(name, &calibration), host::set_up_warnings(1));
        warnings.extend(calibration_warning(&calibration));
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
