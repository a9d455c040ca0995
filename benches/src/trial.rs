//! One combination on one seed: a first run under the checks, then replays under the clock.

use crate::host;
use crate::inputs::{Fingerprint, Inputs, InputsCache, Source};
use crate::meter::{Meter, Metered, exact};
use crate::outcome::{self, Achievement, EventTally, Observer};
use crate::stand_ins::StandIns;
use crate::timing::{self, Effort, Ending, LEAD_IN, Stopwatch, Tape};
use crate::window::{TIMED_S, Window};
use crate::{Harness, choices, picture};
use std::rc::Rc;
use throng_layers::Instant;
use throng_layers::Problem;
use throng_layers::avoidance::simd_in_use;
use throng_reports::results::{Combination, Measurement, Method, Picture, Provenance};
use throng_sim::Simulation;

/// The memory of a trial over that of its simulation, since it holds a checkpoint too.
const COPIES: f64 = 1.5;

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

    pub(crate) fn cached(&self, seed: u64, cache: &mut InputsCache) -> Result<Rc<Inputs>, Problem> {
        cache.get(&self.combination, seed, || self.load(seed))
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
    /// Wall seconds for the first run.
    pub(crate) time_limit_s: f64,
    /// Times just this, in place of the window that the point and its scenario give.
    pub(crate) stretch: Option<Window>,
    /// The checks go on until this simulated second, if the window ends sooner.
    pub(crate) watched_s: f64,
    pub(crate) timeline: bool,
    pub(crate) picture: bool,
}

impl TrialOptions {
    /// No time limit, and the figures alone.
    pub(crate) fn plain(seed: u64) -> Self {
        let (time_limit_s, stretch, watched_s) = (f64::INFINITY, None, 0.0);
        Self { seed, time_limit_s, stretch, watched_s, timeline: false, picture: false }
    }
}

pub(crate) struct Measured {
    pub(crate) figures: Measurement,
    /// From time zero until the checks ended.
    pub(crate) achievement: Achievement,
    pub(crate) provenance: Provenance,
    pub(crate) picture: Option<Picture>,
    /// What makes the times mislead, apart from the machine.
    pub(crate) warnings: Vec<String>,
}

/// A trial that has run once. Its outcomes are final, and its times are not.
pub(crate) struct FirstRun {
    pub(crate) measured: Measured,
    /// Wall seconds that it took.
    pub(crate) took_s: f64,
    stopwatch: Stopwatch,
    dt: f64,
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
    /// Runs a trial from time zero under the checks, and keeps what replays its window.
    pub(crate) fn first_run(
        &self,
        point: &Point,
        inputs: &Inputs,
        options: &TrialOptions,
    ) -> Result<FirstRun, Stopped> {
        let (began, dt) = (Instant::now(), inputs.scenario.dt);
        host::check_room_for(&inputs.scenario, inputs.bytes, COPIES)?;
        let window = options.stretch.unwrap_or_else(|| inputs.timed_window(point.window));
        let [start, timed] = window.ticks(dt);
        let config = choices::config(&point.combination, options.seed)?;
        let mut run = Metered::start(inputs, &config, self.registry())?;
        let mut observer = Observer::new(&run.simulation, outcome::trial_period(&run.simulation));
        let (mut events, mut picture) = (EventTally::new(&run.simulation), None);
        let pictured = picture::moment(if start == 0 { timed } else { start }, start == 0);
        let mut run_to = |end: u32, run: &mut Metered, mut meter: Option<&mut Meter>| {
            while run.simulation.ticks() < end && !run.simulation.finished() {
                if began.elapsed().as_secs_f64() > options.time_limit_s {
                    return Err(Stopped::TimedOut);
                }
                match &mut meter {
                    Some(meter) => meter.tick(self.clock(), run),
                    None => run.tick(Simulation::tick),
                }
                observer.watch(&run.simulation);
                events.watch(&run.simulation);
                if options.picture && run.simulation.ticks() == pictured {
                    picture = Some(picture::take(&run.simulation, &point.combination.scenario));
                }
            }
            Ok(())
        };

        run_to(start.saturating_sub(LEAD_IN), &mut run, None)?;
        let checkpoint = run.simulation.checkpoint();
        run_to(start, &mut run, None)?;
        let mut meter = Meter::begin(&run.simulation, timed);
        run_to(start.saturating_add(timed), &mut run, Some(&mut meter))?;
        if meter.ticks().is_empty() {
            return Err(Problem::new("everyone had left before the timed window began").into());
        }
        let StandIns { registry, notes } = StandIns::new(&inputs.scenario, self.registry());
        let (ticks, ending) = (start..run.simulation.ticks(), Ending::of(&run.simulation));
        let tape = Tape::new(checkpoint, registry, ticks, ending);
        let stopwatch = Stopwatch::new(tape, point.combination.cache, meter.ticks());
        run_to((options.watched_s / f64::from(dt)) as u32, &mut run, None)?;

        observer.sample(&run.simulation);
        let figures = meter.finish(&run, &observer, options.timeline);
        let hash = Fingerprint::default().add(&(inputs.hash, start, timed)).to_string();
        let measured = Measured {
            warnings: outcome::warnings(&figures).into_iter().chain(notes).collect(),
            achievement: events.achievement(&run.simulation),
            provenance: provenance_of(&run.simulation, hash),
            figures,
            picture,
        };
        Ok(FirstRun { measured, took_s: began.elapsed().as_secs_f64(), stopwatch, dt: exact(dt) })
    }

    /// Replays a batch of trials in turns, and gives each its final times. `between` is called
    /// after each round, with the share that is roughly done.
    pub(crate) fn time_together(
        &self,
        mut batch: Vec<Result<FirstRun, Problem>>,
        effort: Effort,
        between: &mut dyn FnMut(f64),
    ) -> Vec<Result<Measured, Problem>> {
        let mut stopwatches: Vec<_> =
            batch.iter_mut().flatten().map(|run| &mut run.stopwatch).collect();
        timing::replay_all(self.clock(), &mut stopwatches, effort, between);
        batch.into_iter().map(|run| run?.finish()).collect()
    }
}

impl FirstRun {
    fn finish(self) -> Result<Measured, Problem> {
        let (mut measured, timed) = (self.measured, self.stopwatch.finish()?);
        measured.figures.retime(&timed.ticks, self.dt);
        measured.figures.replays = Some(timed.replays);
        measured.figures.warm_tick_ms = timed.warm_ms;
        timed.decisions.report(&mut measured.figures);
        measured.provenance.method = Method::BestOfReplays;
        measured.warnings.extend(timed.warning);
        Ok(measured)
    }
}

pub(crate) fn provenance() -> Provenance {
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
