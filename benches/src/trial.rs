//! One combination on one seed: a warm-up under the checks, then a timed window with none.

use crate::host::{self, Load};
use crate::inputs::{Fingerprint, Inputs, InputsCache, Source};
use crate::meter::{Meter, Metered};
use crate::outcome::{self, Observer};
use crate::stored::positive;
use crate::{Harness, choices, picture};
use serde::Serialize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;
use throng_layers::Problem;
use throng_layers::avoidance::simd_in_use;
use throng_reports::results::{Combination, Measurement, Picture, Provenance, Status, Trial};
use throng_sim::Simulation;

/// Simulated seconds timed by default: 600 ticks at the usual step, so that a p99 rests on six.
pub(crate) const TIMED_S: f64 = 20.0;
/// The longest warm-up, window or run, in simulated seconds: a week.
const MOST_S: f64 = 604_800.0;
/// Ticks before the window that no check interrupts, to get the caches back.
const SETTLING_TICKS: u32 = 3;

/// The stretch of simulated time that is timed. What is left out, the scenario decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Window {
    /// Simulated seconds run before timing begins.
    pub warm_up_s: Option<f64>,
    /// Simulated seconds timed.
    pub seconds: Option<f64>,
}

impl Window {
    /// A window from its two parts.
    pub fn new(warm_up_s: Option<f64>, seconds: Option<f64>) -> Self {
        Self { warm_up_s, seconds }
    }

    pub(crate) fn or(self, other: Self) -> Self {
        Self::new(self.warm_up_s.or(other.warm_up_s), self.seconds.or(other.seconds))
    }

    pub(crate) fn check(self) -> Result<(), Problem> {
        self.warm_up_s.map(Self::checked_warm_up).transpose()?;
        self.seconds.map(Self::checked_seconds).transpose().map(drop)
    }

    pub(crate) fn checked_warm_up(seconds: f64) -> Result<f64, Problem> {
        if seconds == 0.0 { Ok(0.0) } else { positive("warm_up", seconds, MOST_S) }
    }

    pub(crate) fn checked_seconds(seconds: f64) -> Result<f64, Problem> {
        positive("seconds", seconds, MOST_S)
    }

    /// Ticks of warm-up, and ticks timed.
    pub(crate) fn ticks(self, dt: f32) -> [u32; 2] {
        let ticks = |seconds: Option<f64>| (seconds.unwrap_or(0.0) / f64::from(dt)).round() as u32;
        [ticks(self.warm_up_s), ticks(self.seconds).max(1)]
    }
}

/// A combination, with what it takes to run it.
#[derive(Clone, Debug)]
pub(crate) struct Point {
    pub(crate) combination: Combination,
    pub(crate) source: Source,
    pub(crate) window: Window,
}

impl Point {
    pub(crate) fn load(&self, seed: u64) -> Result<Inputs, Problem> {
        let agents = Some(self.combination.agents).filter(|&agents| agents > 0);
        Inputs::load(&self.source, &self.combination.parameters, agents, seed)
    }

    /// In rough proportion to how long it takes, for a progress bar.
    pub(crate) fn weight(&self) -> f64 {
        let seconds =
            self.window.warm_up_s.unwrap_or(TIMED_S) + self.window.seconds.unwrap_or(TIMED_S);
        self.combination.agents.max(1) as f64 * seconds
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TrialOptions {
    pub(crate) seed: u64,
    /// Wall seconds.
    pub(crate) time_limit_s: f64,
    pub(crate) timeline: bool,
    pub(crate) picture: bool,
}

impl TrialOptions {
    /// No time limit, and the figures alone.
    pub(crate) fn plain(seed: u64) -> Self {
        Self { seed, time_limit_s: f64::INFINITY, timeline: false, picture: false }
    }
}

pub(crate) struct Measured {
    pub(crate) figures: Measurement,
    provenance: Provenance,
    picture: Option<Picture>,
}

/// Why a trial has no figures.
pub(crate) enum Stopped {
    Refused(Problem),
    TimedOut,
}

impl From<Problem> for Stopped {
    fn from(problem: Problem) -> Self {
        Self::Refused(problem)
    }
}

impl From<Stopped> for Problem {
    fn from(stopped: Stopped) -> Self {
        match stopped {
            Stopped::Refused(problem) => problem,
            Stopped::TimedOut => Self::new("the run passed its time limit"),
        }
    }
}

impl Harness {
    /// Runs a trial and says how it ended, even if a layer panicked.
    pub(crate) fn trial(
        &self,
        point: &Point,
        options: &TrialOptions,
        cache: &mut InputsCache,
    ) -> (Trial, Option<Picture>) {
        let load = Load::begin();
        let mut stand_ins = Vec::new();
        let attempt = || {
            let inputs = cache.get(point, options.seed)?;
            stand_ins = crate::stand_ins::StandIns::new(&inputs.scenario, self.registry()).notes;
            self.measure(point, &inputs, options)
        };
        let failed = |reason| (Status::Failed { reason }, provenance(), None);
        let (status, provenance, picture) = match catch_unwind(AssertUnwindSafe(attempt)) {
            Ok(Ok(Measured { figures, provenance, picture })) => {
                (Status::Ok(Box::new(figures)), provenance, picture)
            }
            Ok(Err(Stopped::TimedOut)) => {
                (Status::TimedOut { limit_s: options.time_limit_s }, provenance(), None)
            }
            Ok(Err(Stopped::Refused(problem))) => failed(problem.to_string()),
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let text = text.or(panic.downcast_ref::<&str>().copied());
                failed(format!("panicked: {}", text.unwrap_or("with no message")))
            }
        };
        let combination = point.combination.clone();
        let mut warnings = host::warnings(combination.threads, &load);
        if let Status::Ok(figures) = &status {
            warnings.extend(outcome::warnings(figures).into_iter().chain(stand_ins));
        }
        let (sweep, seed) = (String::new(), options.seed);
        (Trial { sweep, combination, seed, repeat: 0, provenance, warnings, status }, picture)
    }

    pub(crate) fn measure(
        &self,
        point: &Point,
        inputs: &Inputs,
        options: &TrialOptions,
    ) -> Result<Measured, Stopped> {
        let began = Instant::now();
        let goes_on = |simulation: &Simulation, end: u32| match began.elapsed().as_secs_f64() {
            seconds if seconds > options.time_limit_s => Err(Stopped::TimedOut),
            _ => Ok(simulation.ticks() < end && !simulation.finished()),
        };
        let window = inputs.timed_window(point.window);
        let [warm_up, timed] = window.ticks(inputs.scenario.dt);
        let config = choices::config(&point.combination, options.seed)?;
        let start = || Metered::start(inputs, &config, self.registry());

        // With no warm-up to check, the window is run twice: one seed gives one result.
        let checked = if warm_up == 0 { timed } else { warm_up };
        let mut run = start()?;
        let mut observer = Observer::new(&run.simulation, outcome::SWEEP_PERIOD);
        let mut picture = None;
        while goes_on(&run.simulation, checked)? {
            run.tick(Simulation::tick);
            if options.picture && run.simulation.ticks() == picture::moment(checked, warm_up == 0) {
                picture = Some(picture::take(&run.simulation, &point.combination.scenario));
            }
            if run.simulation.ticks() + SETTLING_TICKS <= checked {
                observer.watch(&run.simulation);
            }
        }
        if warm_up == 0 {
            drop(run);
            run = start()?;
        }

        let mut meter = Meter::begin(&run.simulation, timed);
        while goes_on(&run.simulation, warm_up.saturating_add(timed))? {
            meter.tick(self.clock(), &mut run);
        }
        observer.sample(&run.simulation);
        let figures = meter.finish(&run, &observer, options.timeline);
        if figures.ticks == 0 {
            return Err(Problem::new("everyone had left before the timed window began").into());
        }
        let hash = Fingerprint::default().add(&(inputs.hash, warm_up, timed)).to_string();
        Ok(Measured { figures, provenance: provenance_of(&run.simulation, hash), picture })
    }
}

fn provenance() -> Provenance {
    Provenance {
        version: host::VERSION.to_owned(),
        profile: host::PROFILE.to_owned(),
        machine: host::machine(),
        ..Provenance::default()
    }
}

pub(crate) fn provenance_of(simulation: &Simulation, inputs_hash: String) -> Provenance {
    let (simd, simd_bits) = simd_in_use(simulation.config().simd);
    let scenario_name = simulation.scenario().name.clone();
    Provenance { simd: simd.to_owned(), simd_bits, inputs_hash, scenario_name, ..provenance() }
}
