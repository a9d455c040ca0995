//! Saving a simulation and taking it up again, to the same hash.

mod checkpoint;
mod crowd;
mod file;
mod sets;

pub use checkpoint::Checkpoint;

use crate::decide::Deciding;
use crate::movers::Navigating;
use crate::systems::Review;
use crate::tiers::Tiers;
use crate::{Config, Registry, Scenario, Simulation, Viewer, changes, charges, decide};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use throng_layers::act::Errands;
use throng_layers::goap::Site;
use throng_layers::map::{Overlay, SavedOverlay};
use throng_layers::navigation::Rides;
use throng_layers::party::Parties;
use throng_layers::traffic::Traffic;
use throng_layers::{Archive, Problem, Simd, Tick, Work};

/// Everything that a simulation is: its scenario, its choices and its state.
#[derive(Clone, Debug)]
pub struct Snapshot {
    setting: Setting,
    state: Archive,
}

/// The part that is stored as JSON, where a later version can add fields.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Setting {
    scenario: Scenario,
    config: Config,
    ticks: u32,
    /// Real seconds not yet stepped.
    owed: f32,
    viewers: Vec<Viewer>,
    work: BTreeMap<String, u64>,
    #[serde(default)]
    overlay: SavedOverlay,
    #[serde(default)]
    sites: Vec<Site>,
}

impl Simulation {
    /// Captures the simulation as it is between two ticks.
    pub fn snapshot(&self) -> Snapshot {
        let (world, mut state) = (&self.world, Archive::default());
        crowd::save(world, &mut state);
        self.director.save(&mut state);
        world.fetch::<Errands>().save(&mut state);
        decide::save(world, &mut state);
        charges::save(world, &mut state);
        world.fetch::<Parties>().save(&mut state);
        let navigating = world.fetch::<Navigating>();
        let lanes = navigating.closed.iter().zip(0_u32..);
        state.put("lanes.closed", lanes.filter(|(closed, _)| **closed).map(|(_, lane)| lane));
        navigating.navigator.save(&mut state);
        sets::save(world, &mut state);
        world.fetch::<Review>().lookout.save(&mut state);
        if let Some(traffic) = world.try_fetch::<Traffic>() {
            traffic.save(&mut state);
        }
        let setting = Setting {
            scenario: self.scenario.clone(),
            config: self.config.clone(),
            ticks: self.ticks(),
            owed: self.owed,
            overlay: world.fetch::<Overlay>().save(),
            sites: world
                .try_fetch::<Deciding>()
                .map(|it| it.minds.changed_sites())
                .unwrap_or_default(),
            viewers: world.fetch::<Tiers>().viewers.clone(),
            work: self
                .work()
                .named()
                .into_iter()
                .map(|(name, count)| (name.to_owned(), count))
                .collect(),
        };
        Snapshot { setting, state }
    }
}

impl Snapshot {
    /// What was being simulated.
    pub fn scenario(&self) -> &Scenario {
        &self.setting.scenario
    }

    /// The layer choices.
    pub fn config(&self) -> &Config {
        &self.setting.config
    }

    /// Steps taken before it was captured.
    pub fn ticks(&self) -> u32 {
        self.setting.ticks
    }

    /// Changes how it will be run, which never changes the result.
    pub fn run_on(&mut self, threads: usize, simd: Simd) {
        (self.setting.config.threads, self.setting.config.simd) = (threads, simd);
    }

    /// A simulation that goes on exactly as the captured one would have. `registry` must hold the
    /// choices that it used.
    pub fn resume(&self, registry: &Registry) -> Result<Simulation, Problem> {
        let Self { setting, state } = self;
        if setting.ticks > u32::MAX / 2 || !(0.0..=1.0).contains(&setting.owed) {
            return Err(Archive::damaged("ticks"));
        }
        let mut simulation =
            Simulation::empty(setting.scenario.clone(), setting.config.clone(), registry)?;
        simulation.owed = setting.owed;
        simulation.set_viewers(&setting.viewers)?;
        simulation.director.load(state, setting.ticks)?;

        let world = &mut simulation.world;
        world.fetch_mut::<Tick>().index = setting.ticks;
        *world.fetch_mut() =
            Work::from_named(|name| setting.work.get(name).map_or(0, |&n| n.min(u64::MAX / 2)));
        *world.fetch_mut() = Overlay::load(&setting.scenario.map, &setting.overlay)?;
        changes::restore_sites(world, &setting.sites)?;
        crowd::load(world, state, &setting.scenario)?;
        charges::load(world, state, &setting.scenario)?;
        world
            .fetch_mut::<Parties>()
            .load(state, |slot| world.fetch::<Tiers>().roster.is_live(slot))?;
        world.fetch_mut::<Errands>().load(state)?;
        decide::load(world, state)?;
        world.fetch_mut::<Review>().lookout.load(state)?;
        {
            let Navigating { navigator, closed, .. } = &mut *world.fetch_mut();
            for &lane in state.list::<u32>("lanes.closed")? {
                *closed.get_mut(lane as usize).ok_or_else(|| Archive::damaged("lanes.closed"))? =
                    true;
            }
            navigator.set_closed(closed);
            world.fetch_mut::<Rides>().set_closed(&setting.scenario.map, closed);
            navigator.load(state)?;
        }
        sets::load(world, state)?;
        if let Some(traffic) = world.get_mut::<Traffic>() {
            traffic.load(state, setting.ticks)?;
        }
        Ok(simulation)
    }
}
