//! New kinds of sensor and action, from any crate.

use super::closures::{Closures, Maker};
use super::spec::Custom;
use crate::keys::{Key, KeyNames};
use crate::map::Map;
use crate::{AgentId, Problem, Tick};
use glam::Vec2;
use std::collections::BTreeMap;

/// What a sensor or an action can see.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct View<'a> {
    /// The step.
    pub tick: &'a Tick,
    /// The map.
    pub map: &'a Map,
    /// `None` for a sensor of the world.
    pub agent: Option<AgentId>,
    /// Metres: the agent's position, or the middle of the map.
    pub position: Vec2,
    /// The level that `position` is on.
    pub level: i8,
    #[doc(hidden)]
    pub written: Written,
    pub(crate) row: &'a [i32],
    pub(crate) world: &'a [i32],
}

/// What the behaviour itself says of the sensor or action that is looking, which is all that a
/// stand-in for a game's code has to go by.
#[derive(Clone, Copy, Debug, Default)]
#[doc(hidden)]
pub struct Written {
    /// The number of the key, the target or the action.
    pub number: u16,
    /// For a key sensor, the key's `start`.
    pub start: [i32; 2],
    /// For a target sensor, the point and level that it looks around.
    pub anchor: (Vec2, i8),
    /// For a target sensor, the metres that it looks.
    pub within: f32,
    /// For an action that is performing, its `seconds` in ticks.
    pub ticks: [u32; 2],
}

impl View<'_> {
    /// A key's value. A sensor of the world reads agents' keys as 0.
    pub fn key(&self, key: Key) -> i32 {
        let value = match key {
            Key::Agent(index) => self.row.get(usize::from(index)),
            Key::World(index) => self.world.get(usize::from(index)),
        };
        value.copied().unwrap_or_default()
    }
}

/// Measures a key. It runs on many threads, so its answer must depend on the view alone.
pub trait KeySensor: Send + Sync {
    /// The key's new value, which is then held to the key's range.
    fn sense(&self, view: &View<'_>) -> i32;
}

/// Finds somewhere to go. It runs on many threads, so its answer must depend on the view alone.
pub trait TargetSensor: Send + Sync {
    /// A walkable point and its level.
    fn find(&self, view: &View<'_>) -> Option<(Vec2, i8)>;
}

/// What performing has come to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress {
    /// Perform again when the agent is next due.
    Continue,
    /// Perform again in this many seconds.
    Wait(f32),
    /// Done: the action's effects apply.
    Complete,
    /// Given up, with no effects.
    Stop,
}

/// An action's own code. One value serves every agent, in the order of their ids; state that must
/// survive a snapshot belongs in keys.
pub trait Action: Send + Sync {
    /// The action has begun, and any claim is held. The one before it has ended.
    fn start(&self, _view: &View<'_>) {}

    /// Asked whenever the agent is due, walking or not. False stops the action.
    fn is_valid(&self, _view: &View<'_>) -> bool {
        true
    }

    /// Does the work, which began `seconds` ago.
    fn perform(&self, view: &View<'_>, seconds: f32) -> Progress;

    /// Called once for each `start`, however the action ended, a despawn included.
    fn end(&self, _view: &View<'_>, _completed: bool) {}
}

/// Makes a sensor or an action from its parameters in a behaviour.
pub type Factory<T> = fn(&Custom, &KeyNames) -> Result<Box<T>, Problem>;

/// The kinds that a behaviour can name in `custom`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Extensions {
    /// Kinds of key sensor.
    pub key_sensors: BTreeMap<String, Factory<dyn KeySensor>>,
    /// Kinds of target sensor.
    pub target_sensors: BTreeMap<String, Factory<dyn TargetSensor>>,
    /// Kinds of action.
    pub actions: BTreeMap<String, Factory<dyn Action>>,
    /// Actions that a game would end take their `seconds` instead.
    #[doc(hidden)]
    pub has_no_game: bool,
    pub(super) closures: Closures,
}

/// Those that are functions, and those that are closures.
type Kinds<'a, T> = (&'a BTreeMap<String, Factory<T>>, &'a BTreeMap<String, Maker<T>>);

/// Makes what `custom` names. With no `kinds`, as when a file is only being checked, makes nothing.
pub(super) fn make<T: ?Sized>(
    kinds: Option<Kinds<'_, T>>,
    custom: &Custom,
    keys: &KeyNames,
) -> Result<Option<Box<T>>, Problem> {
    let Some((kinds, closures)) = kinds else { return Ok(None) };
    if let Some(closure) = closures.get(&custom.kind) {
        return closure(custom, keys).map(Some);
    }
    let unknown = || {
        Problem::unknown(
            "custom kind",
            &custom.kind,
            kinds.keys().chain(closures.keys()).map(|k| &**k),
        )
    };
    kinds.get(&custom.kind).ok_or_else(unknown)?(custom, keys).map(Some)
}
