//! Measuring a sweep's trials in batches. Each of a batch runs once, then all take turns at their
//! replays, so that every trial is timed across the whole of the batch.

use super::{Plan, SweepEvent};
use crate::device::{Calibrator, calibration_warning};
use crate::folder::Folder;
use crate::inputs::InputsCache;
use crate::panics::unless_it_panics;
use crate::timing::Effort;
use crate::trial::{FirstRun, Measured, Point, Stopped, TrialOptions, provenance};
use crate::{Harness, host};
use std::time::Duration;
use throng_layers::Problem;
use throng_reports::results::{Calibration, Method, Picture, Provenance, Record, Status, Trial};

/// A batch is full when its first runs have taken this many wall seconds. An interrupted sweep
/// loses the batch in hand, which takes a few times as long.
const BATCH_S: f64 = 45.0;
/// Or when it holds the checkpoints and maps of this many agents, or this many trials.
const BATCH_AGENTS: u64 = 500_000;
const BATCH_TRIALS: usize = 256;
/// About the share of a trial's time that its first run takes, for a progress bar.
const FIRST_RUN_SHARE: f64 = 0.25;

/// A repeat of a point.
pub(super) type Asked<'a> = (u32, &'a Point);

#[derive(Default)]
struct Batch<'a> {
    asked: Vec<Asked<'a>>,
    runs: Vec<Result<FirstRun, Problem>>,
    took_s: f64,
}

impl Batch<'_> {
    fn is_full(&self) -> bool {
        let agents: u64 = self.asked.iter().map(|(_, point)| point.combination.agents).sum();
        self.took_s >= BATCH_S || agents >= BATCH_AGENTS || self.asked.len() >= BATCH_TRIALS
    }
}

/// One attempt at the trials that a folder lacks.
struct Attempt<'a> {
    harness: &'a Harness,
    plan: &'a Plan,
    folder: &'a mut Folder,
    tell: &'a mut dyn FnMut(SweepEvent<'_>),
    cache: InputsCache,
    /// This machine's speed and its soak, until they are recorded.
    calibrating: Option<(Calibrator, Vec<[f64; 2]>)>,
    /// One of each scenario, in case the point that should picture it cannot run.
    spare_pictures: Vec<Picture>,
    /// The weight of all the trials, and of what is behind.
    work: f64,
    done: f64,
}

impl Harness {
    pub(super) fn measure_all(
        &self,
        plan: &Plan,
        trials: &[Asked<'_>],
        soak: Duration,
        folder: &mut Folder,
        tell: &mut dyn FnMut(SweepEvent<'_>),
    ) -> Result<(), Problem> {
        let calibrating = (!plan.sweep.devices.is_empty() || !soak.is_zero()).then(|| {
            let mut calibrator = Calibrator::begin(self.clock());
            let mut progress = |share| tell(SweepEvent::Soaking(share));
            let curve = calibrator.soak(self.clock(), soak, &mut progress);
            (calibrator, curve)
        });
        let work = trials.iter().map(|(_, point)| point.weight()).sum();
        let (cache, spare_pictures, done) = Default::default();
        let mut attempt = Attempt {
            harness: self,
            plan,
            folder,
            tell,
            cache,
            calibrating,
            spare_pictures,
            work,
            done,
        };
        let mut trials = trials.iter().copied().peekable();
        while trials.peek().is_some() {
            let (load, mut batch) = (host::Load::begin(), Batch::default());
            while let Some(asked) = trials.next_if(|_| !batch.is_full()) {
                attempt.run_once(asked, &mut batch)?;
            }
            attempt.replay(batch, &load)?;
        }
        for picture in std::mem::take(&mut attempt.spare_pictures) {
            if !attempt.has_picture(picture.scenario()) {
                attempt.folder.append(Record::Picture(picture))?;
            }
        }
        Ok(())
    }
}

impl<'a> Attempt<'a> {
    /// Adds a trial to `batch`, or records at once that it failed.
    fn run_once(&mut self, asked: Asked<'a>, batch: &mut Batch<'a>) -> Result<(), Problem> {
        let ((repeat, point), limit_s) = (asked, self.plan.sweep.time_limit_s);
        let combination = &point.combination;
        (self.tell)(SweepEvent::Measuring { combination, share_done: self.done / self.work });
        let (scenario, is_portrait) = (&*combination.scenario, self.is_portrait(point));
        let has_spare = self.spare_pictures.iter().any(|picture| picture.scenario() == scenario);
        let options = TrialOptions {
            time_limit_s: limit_s,
            timeline: repeat == 0,
            picture: !self.has_picture(scenario) && (is_portrait || !has_spare),
            ..TrialOptions::plain(self.plan.seed(repeat))
        };
        let ran = unless_it_panics(|| {
            let inputs = point.cached(options.seed, &mut self.cache)?;
            self.harness.first_run(point, &inputs, &options)
        });
        self.done += point.weight() * if ran.is_ok() { FIRST_RUN_SHARE } else { 1.0 };
        let status = match ran {
            Ok(mut run) => {
                let picture = run.measured.picture.take();
                batch.took_s += run.took_s;
                batch.asked.push(asked);
                batch.runs.push(Ok(run));
                return match picture {
                    Some(picture) if is_portrait => self.folder.append(Record::Picture(picture)),
                    spare => {
                        self.spare_pictures.extend(spare);
                        Ok(())
                    }
                };
            }
            Err(Stopped::TimedOut) => Status::TimedOut { limit_s },
            Err(Stopped::Refused(problem)) => Status::Failed { reason: problem.to_string() },
        };
        self.record_failure(asked, status)
    }

    /// Whether a point is the one to picture its scenario: its first, at the size that shows best.
    fn is_portrait(&self, point: &Point) -> bool {
        let scenario = &point.combination.scenario;
        let same = self.plan.combinations().filter(|other| other.scenario == *scenario);
        let best = same.min_by_key(|other| other.agents.abs_diff(Picture::BEST_CROWD));
        best == Some(&point.combination)
    }

    fn has_picture(&self, scenario: &str) -> bool {
        self.folder.results().pictures.iter().any(|picture| picture.scenario() == scenario)
    }

    fn replay(&mut self, batch: Batch<'_>, load: &host::Load) -> Result<(), Problem> {
        let weights = batch.asked.iter().map(|(_, point)| point.weight());
        let weight = weights.sum::<f64>() * (1.0 - FIRST_RUN_SHARE);
        let effort = Effort::FULL.at_most(self.plan.sweep.replays);
        let timed = self.harness.time_together(batch.runs, effort, &mut |share| {
            if let Some((calibrator, _)) = &mut self.calibrating {
                calibrator.take_turn(self.harness.clock());
            }
            (self.tell)(SweepEvent::Replaying {
                share_done: (self.done + share * weight) / self.work,
            });
        });
        self.done += weight;
        let (doubt, busy) = (self.describe_host()?, load.warning());
        for (asked, timed) in batch.asked.into_iter().zip(timed) {
            match timed {
                Ok(Measured { figures, provenance, mut warnings, .. }) => {
                    let settled = figures.replays.is_some_and(|replays| replays.settled);
                    warnings.extend(doubt.iter().chain(busy.iter().filter(|_| !settled)).cloned());
                    self.record(asked, Status::Ok(Box::new(figures)), provenance, warnings)?;
                }
                Err(problem) => {
                    self.record_failure(asked, Status::Failed { reason: problem.to_string() })?;
                }
            }
        }
        Ok(())
    }

    /// Records this machine's speed and the devices' slowdowns, unless an earlier batch or attempt
    /// did. Returns any reason to doubt them.
    fn describe_host(&mut self) -> Result<Option<String>, Problem> {
        let Some((calibrator, soak)) = self.calibrating.take() else { return Ok(None) };
        let timed = Calibration { soak, ..calibrator.calibration() };
        let mut known = self.folder.results().calibrations.iter();
        let host = match known.find(|known| known.machine == timed.machine) {
            Some(known) => known.clone(),
            None => self.folder.append(Record::Calibration(timed.clone())).map(|()| timed)?,
        };
        for device in self.plan.sweep.devices.iter().map(|profile| profile.projected_from(&host)) {
            if !self.folder.results().devices.contains(&device) {
                self.folder.append(Record::Device(device))?;
            }
        }
        Ok(calibration_warning(&host))
    }

    fn record_failure(&mut self, asked: Asked<'_>, status: Status) -> Result<(), Problem> {
        let provenance = Provenance { method: Method::BestOfReplays, ..provenance() };
        self.record(asked, status, provenance, Vec::new())
    }

    fn record(
        &mut self,
        (repeat, point): Asked<'_>,
        status: Status,
        provenance: Provenance,
        more_warnings: Vec<String>,
    ) -> Result<(), Problem> {
        let (sweep, combination) = (self.plan.id.clone(), point.combination.clone());
        let mut warnings = host::set_up_warnings(combination.threads);
        warnings.extend(more_warnings);
        let seed = self.plan.seed(repeat);
        let trial = Trial { sweep, combination, seed, repeat, provenance, warnings, status };
        self.folder.append(Record::Trial(trial.clone()))?;
        (self.tell)(SweepEvent::Recorded(&trial));
        Ok(())
    }
}
