//! One simulation from time zero or from a snapshot, with every tick timed.

use crate::host::{self, Load};
use crate::inputs::{Fingerprint, Inputs, Source};
use crate::meter::{Meter, Metered};
use crate::outcome::{self, Observer};
use crate::replay::Recorder;
use crate::stand_ins::StandIns;
use crate::trajectory::{Movers, Trajectory};
use crate::trial::provenance_of;
use crate::window::Window;
use crate::{Harness, choices};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use throng_layers::Problem;
use throng_reports::results::{Combination, Measurement, Provenance};
use throng_sim::{Config, Simulation};

/// What to simulate.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunSetup {
    /// A built-in's name, a scenario file or a map file.
    pub scenario: String,
    /// The crowd; by default the scenario's own.
    pub agents: Option<u64>,
    /// Scenario parameters to override.
    pub parameters: BTreeMap<String, String>,
    /// The layers, threads and seed.
    pub config: Config,
}

/// How long to run, and what to keep.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// Simulated seconds from now; by default the scenario's length.
    pub seconds: Option<f64>,
    /// Ticks between looks at the crowd; by default enough that they cost less than the ticks.
    pub check_every: Option<u32>,
    /// Where to write every position on every tick.
    pub trajectory: Option<PathBuf>,
    /// The same for the middles of vehicles.
    pub vehicle_trajectory: Option<PathBuf>,
    /// Where to write a page that plays the run back.
    pub replay: Option<PathBuf>,
}

/// A simulation that is ready to be measured.
pub struct Run {
    metered: Metered,
    combination: Combination,
    inputs_hash: u64,
    stand_ins: Vec<String>,
}

/// What a run cost and achieved. `throng run --json` prints it as it is.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RunSummary {
    /// The figures.
    #[serde(flatten)]
    pub measurement: Measurement,
    /// The first few agents that got stuck, to give to `explain`.
    pub stuck_agents: Vec<u32>,
    /// The first few that were seen outside the walkable area.
    pub outside_agents: Vec<u32>,
    /// The first few that had a goal and no plan.
    pub no_plan_agents: Vec<u32>,
    /// What ran.
    pub combination: Combination,
    /// Its seed.
    pub seed: u64,
    /// Where it ran.
    pub provenance: Provenance,
    /// Reasons to doubt the times.
    pub warnings: Vec<String>,
    /// A note for each custom kind of sensor or action that was timed with a stand-in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stand_ins: Vec<String>,
    /// What the replay leaves out to stay small, if anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replay_thinned: Option<String>,
}

impl Run {
    /// The simulation as it stands.
    pub fn simulation(&self) -> &Simulation {
        &self.metered.simulation
    }

    /// A note for each custom kind of sensor or action that has a stand-in.
    pub fn stand_ins(&self) -> &[String] {
        &self.stand_ins
    }

    /// Runs one tick, unmeasured.
    pub fn tick(&mut self) {
        self.metered.tick(Simulation::tick);
    }

    /// The ticks in `seconds`, or in the scenario's length.
    pub fn ticks_in(&self, seconds: Option<f64>) -> Result<u32, Problem> {
        let seconds = seconds.unwrap_or(self.simulation().scenario().seconds.into());
        let window = Window::new(None, Some(Window::checked_seconds(seconds)?));
        Ok(window.ticks(self.simulation().scenario().dt)[1])
    }
}

impl Harness {
    /// Loads a scenario and places its crowd.
    #[doc(hidden)]
    pub fn start(&self, setup: &RunSetup) -> Result<Run, Problem> {
        let config = choices::checked(self.registry(), &setup.config)?;
        let source = Source::named(&setup.scenario);
        let inputs = Inputs::load(&source, &setup.parameters, setup.agents, config.seed)?;
        let combination = Combination {
            scenario: source.short_name(),
            parameters: setup.parameters.clone(),
            agents: inputs.crowd(),
            ..choices::combination(&config)
        };
        let metered = Metered::start(&inputs, &config, self.registry())?;
        let stand_ins = StandIns::new(&inputs.scenario, self.registry()).notes;
        Ok(Run { metered, combination, inputs_hash: inputs.hash, stand_ins })
    }

    /// Takes up a saved run. Of `config`, only the threads and SIMD are used: a snapshot holds the
    /// rest.
    #[doc(hidden)]
    pub fn resume(&self, snapshot: &Path, config: &Config) -> Result<Run, Problem> {
        let metered = Metered::resume(snapshot, config, self.registry())?;
        let simulation = &metered.simulation;
        let combination = Combination {
            scenario: simulation.scenario().name.clone(),
            agents: simulation.len() as u64,
            ..choices::combination(simulation.config())
        };
        let stand_ins = StandIns::new(simulation.scenario(), self.registry()).notes;
        Ok(Run { inputs_hash: simulation.state_hash(), metered, combination, stand_ins })
    }

    /// Runs on until the time is up or everyone has left. `watch` sees the first state, and the one
    /// after each tick, outside the clock.
    #[doc(hidden)]
    pub fn run(
        &self,
        run: &mut Run,
        options: &RunOptions,
        watch: &mut dyn FnMut(&Simulation),
    ) -> Result<RunSummary, Problem> {
        let ticks = run.ticks_in(options.seconds)?;
        let metered = &mut run.metered;
        let record = |path: &Path| Recorder::create(path, &metered.simulation);
        let mut replay = options.replay.as_deref().map(record).transpose()?;
        let files = [
            (&options.trajectory, Movers::People),
            (&options.vehicle_trajectory, Movers::Vehicles),
        ];
        let create = |(path, movers): (&Option<PathBuf>, _)| {
            Some(Trajectory::create(path.as_deref()?, movers, &metered.simulation))
        };
        let trajectories: Vec<_> =
            files.into_iter().filter_map(create).collect::<Result<_, _>>()?;
        let period = options.check_every.unwrap_or(outcome::run_period(&metered.simulation));
        let mut observer = Observer::new(&metered.simulation, period);
        let (mut meter, load) = (Meter::begin(&metered.simulation, ticks), Load::begin());
        for done in 0..=ticks {
            watch(&metered.simulation);
            replay.iter_mut().for_each(|replay| replay.record(&metered.simulation, &observer));
            let recorded = trajectories.iter().all(|file| file.record(&metered.simulation));
            if done == ticks || !recorded || metered.simulation.finished() {
                break;
            }
            meter.tick(self.clock(), metered);
            if metered.simulation.ticks() == 1 {
                crate::host::memory::release_freed();
            }
            observer.watch(&metered.simulation);
        }
        let mut warnings = host::warnings(run.combination.threads, &load);
        trajectories.into_iter().try_for_each(Trajectory::finish)?;
        observer.sample_at_the_end(&metered.simulation);
        let finish = |replay: Recorder| replay.finish(&metered.simulation, &observer);
        let replay_thinned = replay.map(finish).transpose()?.flatten();
        let hash = Fingerprint::default().add(&(run.inputs_hash, 0, ticks)).to_string();
        let measurement = Measurement { warm_up_s: 0.0, ..meter.finish(metered, &observer, false) };
        warnings.extend(outcome::warnings(&measurement));
        warnings.extend(choices::unused_settings(metered.simulation.scenario(), &run.combination));
        Ok(RunSummary {
            measurement,
            stuck_agents: observer.first_stuck(),
            outside_agents: observer.first_outside(),
            no_plan_agents: observer.first_without_plan(),
            combination: run.combination.clone(),
            seed: metered.simulation.config().seed,
            provenance: provenance_of(&metered.simulation, hash),
            warnings,
            stand_ins: run.stand_ins.clone(),
            replay_thinned,
        })
    }
}
