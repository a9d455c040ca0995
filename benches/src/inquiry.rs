//! What `budget` and `advise` share: a scenario's busiest stretch, timed for one device.

use crate::device::{Calibrator, calibration_warning};
use crate::inputs::{Inputs, Source};
use crate::stored::positive;
use crate::stretch::window_of;
use crate::timing::Effort;
use crate::trial::{FirstRun, Measured, Point, TrialOptions};
use crate::window::Window;
use crate::{DeviceProfile, Harness, choices, host};
use std::collections::BTreeMap;
use throng_layers::{Problem, Simd};
use throng_reports::results::{Cache, Combination, Device, Stretch};
use throng_sim::Config;

/// The longest budget, in milliseconds.
pub(crate) const MOST_MS: f64 = 1000.0;

/// A scenario, its layers, and the time that a tick may take on some device.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BudgetQuestion {
    /// A built-in's name, a scenario file or a map file.
    pub scenario: String,
    /// Milliseconds that the 99th percentile of ticks may take.
    pub ms: f64,
    /// The layers, threads and first seed.
    pub config: Config,
    /// Scenario parameters to override.
    pub parameters: BTreeMap<String, String>,
    /// The device to project onto; by default the answer is for this machine.
    pub device: Option<DeviceProfile>,
    /// The stretch to time; by default the busiest.
    pub window: Window,
    /// The state of the caches when a tick begins.
    pub cache: Cache,
    /// The most replays of a stretch; by default it is replayed until its times settle.
    pub replays: Option<u32>,
}

impl BudgetQuestion {
    /// The default stack on this machine, with cold caches.
    pub fn new(scenario: impl Into<String>, ms: f64) -> Self {
        Self {
            scenario: scenario.into(),
            ms,
            config: Config::default(),
            parameters: BTreeMap::new(),
            device: None,
            window: Window::default(),
            cache: Cache::Cold,
            replays: None,
        }
    }
}

/// A question that is being answered.
pub(crate) struct Inquiry<'a> {
    pub(crate) harness: &'a Harness,
    pub(crate) question: &'a BudgetQuestion,
    /// The stack that was asked about.
    pub(crate) point: Point,
    /// The scenario at the size that was asked about, or else at its own.
    pub(crate) inputs: Inputs,
    calibrator: Option<Calibrator>,
    load: host::Load,
}

impl<'a> Inquiry<'a> {
    pub(crate) fn open(
        harness: &'a Harness,
        question: &'a BudgetQuestion,
        agents: Option<u64>,
    ) -> Result<Self, Problem> {
        positive("ms", question.ms, MOST_MS)?;
        question.window.check()?;
        let mut config = choices::checked(harness.registry(), &question.config)?;
        if question.device.is_some() {
            if config.threads != 1 {
                let cause = "a projection is for one core of the device; leave out --threads";
                return Err(Problem::new(cause));
            }
            config.simd = if config.simd == Simd::Auto { Simd::Narrow } else { config.simd };
        }
        let source = Source::named(&question.scenario);
        let inputs = Inputs::load(&source, &question.parameters, agents, config.seed)?;
        let combination = Combination {
            scenario: source.short_name(),
            parameters: question.parameters.clone(),
            agents: inputs.crowd(),
            cache: question.cache,
            ..choices::combination(&config)
        };
        let point = Point { combination, source, window: question.window };
        let calibrator = question.device.as_ref().map(|_| Calibrator::begin(harness.clock()));
        Ok(Self { harness, question, point, inputs, calibrator, load: host::Load::begin() })
    }

    /// The seed that searches use, or with `fresh` above 0, one that they never saw.
    pub(crate) fn seed(&self, fresh: u64) -> u64 {
        self.question.config.seed.wrapping_add(fresh)
    }

    /// The device, by all that is known so far of this machine's speed.
    pub(crate) fn device(&self) -> Option<Device> {
        let host = self.calibrator.as_ref()?.calibration();
        Some(self.question.device.as_ref()?.projected_from(&host))
    }

    /// Time on the device over time here.
    pub(crate) fn slowdown(&self) -> f64 {
        self.device().map_or(1.0, |device| device.slowdown)
    }

    /// Options that time `stretch` on the seed `fresh`.
    pub(crate) fn options(&self, stretch: &Stretch, fresh: u64) -> TrialOptions {
        TrialOptions { stretch: Some(window_of(stretch)), ..TrialOptions::plain(self.seed(fresh)) }
    }

    pub(crate) fn first_run(
        &self,
        point: &Point,
        options: &TrialOptions,
    ) -> Result<FirstRun, Problem> {
        Ok(self.harness.first_run(point, &point.load(options.seed)?, options)?)
    }

    pub(crate) fn time(
        &mut self,
        batch: Vec<Result<FirstRun, Problem>>,
        effort: Effort,
    ) -> Vec<Result<Measured, Problem>> {
        let (harness, effort) = (self.harness, effort.at_most(self.question.replays));
        harness.time_together(batch, effort, &mut |_| {
            self.calibrator.iter_mut().for_each(|calibrator| calibrator.take_turn(harness.clock()));
        })
    }

    /// The stretch in which `point`'s p99 tick is slowest.
    pub(crate) fn busiest(&mut self, point: &Point) -> Result<Stretch, Problem> {
        let mut stretches = self.harness.stretches(point, self.seed(0))?;
        if stretches.len() > 1 {
            let runs =
                stretches.iter().map(|stretch| self.first_run(point, &self.options(stretch, 0)));
            let timed = self.time(runs.collect(), Effort::ROUGH);
            let p99s = timed.into_iter().map(|run| Ok(run?.figures.tick_ms.p99));
            let p99s: Vec<f64> = p99s.collect::<Result<_, Problem>>()?;
            let slowest = p99s.iter().copied().fold(0.0, f64::max);
            stretches.swap(0, p99s.iter().position(|&ms| ms == slowest).unwrap_or(0));
        }
        Ok(stretches.swap_remove(0))
    }

    /// Reasons to doubt the times of `runs`, on which an answer rests.
    pub(crate) fn warnings(&self, runs: &[Measured]) -> Vec<String> {
        let mut warnings = host::set_up_warnings(self.point.combination.threads);
        let unsettled = runs.iter().filter_map(|run| run.figures.replays).filter(|it| !it.settled);
        let doubts: Vec<f64> = unsettled.map(|replays| replays.p99_doubt).collect();
        if 2 * doubts.len() > runs.len() {
            let percent = 100.0 * doubts.iter().sum::<f64>() / doubts.len() as f64;
            warnings.push(format!(
                "The times did not settle: the p99 is {percent:.0}% higher without each tick's best \
                 replay. The true cost may be lower; measure again on a quieter machine."
            ));
            warnings.extend(self.load.warning());
        }
        let calibration = self.calibrator.as_ref().map(Calibrator::calibration);
        warnings.extend(calibration.as_ref().and_then(calibration_warning));
        warnings.extend(runs.get(runs.len() / 2).into_iter().flat_map(|run| run.warnings.clone()));
        warnings
    }
}
