//! A running simulation: building it and stepping it.

mod control;
mod observe;

pub use observe::AgentView;

use crate::director::Director;
use crate::population::{self, Census};
use crate::schedule::{self, Dispatcher, Layer, Stopwatch};
use crate::systems::errands::Errands;
use crate::systems::{Avoiding, Navigating, Tiers};
use crate::{Config, Event, Registry, Scenario, components, decide};
use rayon::{ThreadPool, ThreadPoolBuilder};
use specs::{World, WorldExt};
use std::sync::Arc;
use throng_layers::{Problem, Tick, Work, Workers};

const MOST_THREADS: usize = 512;
/// With fewer agents than this, handing the tick to the pool costs more than it saves.
const SMALLEST_PARALLEL_CROWD: usize = 4096;
/// Steps that one [`Simulation::advance`] may take. After a longer pause the crowd loses time,
/// rather than making the next frame late too.
const MOST_STEPS_A_FRAME: u32 = 4;

/// A crowd, and the layers that drive it.
pub struct Simulation {
    pub(crate) world: World,
    pub(crate) scenario: Scenario,
    pub(crate) config: Config,
    pub(crate) director: Director,
    /// Real seconds that [`Self::advance`] has not yet turned into steps.
    pub(crate) owed: f32,
    dispatcher: Dispatcher,
    pool: Arc<ThreadPool>,
    events: Vec<Event>,
    leavers: Vec<u32>,
}

impl Simulation {
    /// Starts a scenario at time zero, with the built-in choices.
    pub fn new(scenario: &Scenario, config: &Config) -> Result<Self, Problem> {
        Self::with_registry(scenario, config, &Registry::default())
    }

    /// Starts a scenario with choices from `registry`.
    pub fn with_registry(
        scenario: &Scenario,
        config: &Config,
        registry: &Registry,
    ) -> Result<Self, Problem> {
        let mut simulation = Self::empty(scenario.clone(), config.clone(), registry)?;
        simulation.director.open(scenario, &mut simulation.world)?;
        Ok(simulation)
    }

    /// Everything but the agents.
    pub(crate) fn empty(
        scenario: Scenario,
        config: Config,
        registry: &Registry,
    ) -> Result<Self, Problem> {
        scenario.check()?;
        let (threads, map) = (config.threads, &scenario.map);
        if !(1..=MOST_THREADS).contains(&threads) {
            return Err(Problem::new(format!(
                "`threads` is {threads}; it must be from 1 to {MOST_THREADS}"
            )));
        }
        let navigator = registry.navigators.find(&config.navigation)?.factory;
        let avoidance = registry.avoidances.find(&config.avoidance)?.factory;
        let lod = registry.lods.find(&config.lod)?.factory;
        let tick = Tick { index: 0, dt: scenario.dt, seed: config.seed, workers: Workers::One };

        let mut world = World::new();
        components::register(&mut world);
        world.insert(tick);
        world.insert(Arc::clone(map));
        world.insert(scenario.budgets.clone());
        world.insert(Stopwatch::start());
        world.insert(Work::default());
        world.insert(Census::default());
        world.insert(Vec::<Event>::new());
        world.insert(Tiers::new(&scenario, lod(), &tick));
        world.insert(Errands::new(&scenario)?);
        decide::install(&mut world, &scenario, &config, registry)?;
        let director = Director::new(&scenario, &world)?;
        world.insert(Navigating::new(navigator(map)?, map.lanes().len()));
        let mut avoidance = avoidance(map, config.simd);
        avoidance.configure(&scenario.avoidance);
        world.insert(Avoiding(avoidance));

        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        let pool =
            Arc::new(pool.map_err(|error| {
                Problem::new(format!("cannot start {threads} threads: {error}"))
            })?);
        let dispatcher = schedule::dispatcher(Arc::clone(&pool));
        let (events, leavers) = Default::default();
        Ok(Self { world, scenario, config, director, owed: 0.0, dispatcher, pool, events, leavers })
    }

    /// Takes one fixed step.
    pub fn tick(&mut self) {
        self.events.clear();
        self.step();
    }

    /// Takes as many fixed steps as fit in the real `seconds` of a frame, at most four, and returns
    /// how many. The remainder is carried over; see [`Self::step_fraction`].
    pub fn advance(&mut self, seconds: f32) -> u32 {
        self.events.clear();
        let dt = self.scenario.dt;
        // `max` also turns NaN into zero.
        self.owed = (self.owed + seconds.max(0.0)).min(dt * (MOST_STEPS_A_FRAME as f32 + 0.5));
        let steps = (self.owed / dt) as u32;
        self.owed = (self.owed - steps as f32 * dt).max(0.0);
        (0..steps).for_each(|_| self.step());
        steps
    }

    /// How far real time is into the next step, from 0 to 1, for drawing between two positions.
    pub fn step_fraction(&self) -> f32 {
        self.owed / self.scenario.dt
    }

    /// What happened in the last [`Self::tick`] or [`Self::advance`].
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Coming and going is charged to `act`.
    fn step(&mut self) {
        *self.world.fetch_mut() = Stopwatch::start();
        let agents = self.len();
        self.events.reserve(agents.min(agents / 16 + 1024));
        *self.world.fetch_mut() = std::mem::take(&mut self.events);
        self.director
            .cue(&self.scenario, &mut self.world)
            .expect("events are checked at the start");
        self.world.fetch_mut::<Stopwatch>().lap(Layer::Act);

        let parallel = self.config.threads > 1 && agents >= SMALLEST_PARALLEL_CROWD;
        self.world.fetch_mut::<Tick>().workers =
            if parallel { Workers::Pool } else { Workers::One };
        let Self { dispatcher, world, pool, .. } = self;
        if parallel {
            pool.install(|| dispatcher.run_now(world))
        } else {
            dispatcher.run_now(world)
        }

        self.events = std::mem::take(&mut *self.world.fetch_mut());
        self.world.fetch_mut::<Tick>().index += 1;
        self.see_off_leavers();
        decide::see_off(&mut self.world, &mut self.events);
        self.world.fetch_mut::<Stopwatch>().lap(Layer::Act);
    }

    fn see_off_leavers(&mut self) {
        self.leavers.extend(self.world.fetch_mut::<Errands>().leavers.drain());
        for slot in self.leavers.drain(..).map(|slot| slot as usize) {
            self.events.push(Event::Exited {
                agent: components::get::<components::Id>(&self.world, slot),
            });
            population::despawn(&mut self.world, slot);
        }
    }
}
