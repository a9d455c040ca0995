//! A running simulation: building it and stepping it.

mod control;
mod direct;
#[cfg(debug_assertions)]
mod invariants;
mod observe;
mod world;

pub use observe::AgentView;
pub use world::{ItemView, PlaceView};

use crate::census::Census;
use crate::changes::Version;
use crate::charges::Charges;
use crate::director::Director;
use crate::movers::{Avoiding, Navigating};
use crate::schedule::{self, Layer, Stopwatch};
use crate::sets::Sleepers;
use crate::systems::{Leavers, Restraint, Review, Wayfaring};
use crate::tiers::Tiers;
use crate::wakes::{self, Visits, Wakes};
use crate::{Config, Event, Registry, Scenario, components, decide, errands, population};
use specs::{World, WorldExt};
use std::sync::Arc;
use throng_layers::avoidance::MovedBodies;
use throng_layers::map::Overlay;
use throng_layers::navigation::{Congestion, Rides};
use throng_layers::party::Parties;
use throng_layers::sets::AwakeSet;
use throng_layers::steer::Yielding;
use throng_layers::traffic::Traffic;
use throng_layers::{Problem, Team, Tick, Work, Workers};

const MOST_THREADS: usize = 512;
/// A helping thread is woken for each time this many agents. For fewer it costs more than it saves.
const AGENTS_FOR_A_HELPER: usize = 1000;
/// With LOD on, this many agents can be awake before a tick has to allocate.
const USUAL_AWAKE: usize = 6000;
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
    pub(crate) stopwatch: Stopwatch,
    team: Option<Team>,
    events: Vec<Event>,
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
        let navigator = registry.navigators.find(&config.navigation)?;
        let avoidance = registry.avoidances.find(&config.avoidance)?;
        let lod = registry.lods.find(&config.lod)?;
        let tick = Tick { index: 0, dt: scenario.dt, seed: config.seed, workers: Workers::One };

        let tiers = Tiers::new(&scenario, lod.make(), &tick);
        let mut avoidance = avoidance.make(map, config.simd);
        avoidance.configure(&scenario.avoidance);
        let some_sleep = tiers.awake().contains(&false);
        let congestion = (some_sleep && avoidance.congests()).then(|| Congestion::new(map));
        let room = scenario.agents().min(if some_sleep { USUAL_AWAKE } else { usize::MAX });

        let mut world = World::new();
        components::register(&mut world, scenario.agents());
        world.insert(tick);
        world.insert(Arc::clone(map));
        world.insert(scenario.budgets.clone());
        world.insert(tiers);
        world.insert(AwakeSet::new(&mut *avoidance, room));
        world.insert(Sleepers { legs: false, congestion });
        world.insert(Avoiding(avoidance));
        world.insert(errands::of(&scenario)?);
        world.insert(Rides::new(map));
        world.insert(Yielding::new(room));
        world.insert(Overlay::default());
        world.insert(Version::default());
        world.insert(Parties::default());
        world.insert(Charges::default());
        world.insert(MovedBodies::default());
        world.insert(Work::default());
        world.insert(Census::default());
        world.insert(Wakes::default());
        world.insert(Visits::default());
        world.insert(Review::default());
        world.insert(Wayfaring::default());
        world.insert(Restraint::default());
        world.insert(Leavers::default());
        world.insert(Vec::<Event>::new());
        if scenario.traffic.count > 0 {
            world.insert(Traffic::new(map, &scenario.traffic, &tick)?);
        }
        decide::install(&mut world, &scenario, &config, registry)?;
        let director = Director::new(&scenario, &world)?;
        world.insert(Navigating {
            navigator: navigator.make(map)?,
            closed: vec![false; map.lanes().len()],
        });

        population::prepare_groups(&world, &scenario)?;

        let (stopwatch, team, events) = (Stopwatch::start(), Team::new(threads)?, Vec::new());
        let mut simulation =
            Self { world, scenario, config, director, owed: 0.0, stopwatch, team, events };
        simulation.fit_lists();
        Ok(simulation)
    }

    /// Gives each list of one tick's business its usual room.
    fn fit_lists(&mut self) {
        let agents = self.scenario.agents().max(self.len());
        self.world.fetch_mut::<Visits>().fit(agents);
        self.world.fetch_mut::<Wayfaring>().fit(agents);
        wakes::fit(&mut self.world.fetch_mut::<Review>().changes, agents);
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
        self.stopwatch = Stopwatch::start();
        let agents = self.len();
        self.events.reserve(agents.min(agents / 128 + 1024));
        *self.world.fetch_mut() = std::mem::take(&mut self.events);
        self.director
            .cue(&self.scenario, &mut self.world)
            .expect("events are checked at the start");
        self.stopwatch.lap(Layer::Act);

        // A sleeper is about a hundredth of the work of someone awake.
        let awake = self.world.fetch::<AwakeSet>().rows.len();
        let helpers = (awake + agents / 100) / AGENTS_FOR_A_HELPER;
        let Self { world, stopwatch, team, .. } = self;
        let team = team.as_ref().filter(|_| helpers > 0);
        world.fetch_mut::<Tick>().workers =
            if team.is_some() { Workers::Pool } else { Workers::One };
        match team {
            Some(team) => team.run(helpers, || schedule::run(world, stopwatch)),
            None => schedule::run(world, stopwatch),
        }

        self.events = std::mem::take(&mut *self.world.fetch_mut());
        self.world.fetch_mut::<Tick>().index += 1;
        population::see_off(&mut self.world, &mut self.events);
        if self.ticks() == 1 {
            self.fit_lists();
        }
        self.stopwatch.lap(Layer::Act);
        #[cfg(debug_assertions)]
        self.check_invariants();
    }
}
