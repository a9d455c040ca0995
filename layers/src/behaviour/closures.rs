//! Kinds of sensor and action that are closures, and so can carry a game's state.

use super::extend::{Action, Extensions, KeySensor, Progress, TargetSensor, View};
use super::spec::Custom;
use crate::Problem;
use crate::keys::KeyNames;
use glam::Vec2;
use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

/// A closure that every clone of a registry shares. It leaves its holder as safe to unwind as before.
pub struct Shared<F: ?Sized>(AssertUnwindSafe<Arc<F>>);

impl<F: ?Sized> Shared<F> {
    /// Takes it in.
    pub fn new(closure: Arc<F>) -> Self {
        Self(AssertUnwindSafe(closure))
    }
}

impl<F: ?Sized> Clone for Shared<F> {
    fn clone(&self) -> Self {
        Self::new(Arc::clone(&self.0))
    }
}

impl<F: ?Sized> std::fmt::Debug for Shared<F> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a closure")
    }
}

impl<F: ?Sized> std::ops::Deref for Shared<F> {
    type Target = F;

    fn deref(&self) -> &F {
        &self.0
    }
}

pub(super) type Maker<T> =
    Shared<dyn Fn(&Custom, &KeyNames) -> Result<Box<T>, Problem> + Send + Sync>;

#[derive(Clone, Debug, Default)]
pub(super) struct Closures {
    pub(super) key_sensors: BTreeMap<String, Maker<dyn KeySensor>>,
    pub(super) target_sensors: BTreeMap<String, Maker<dyn TargetSensor>>,
    pub(super) actions: BTreeMap<String, Maker<dyn Action>>,
}

struct Call<F>(Arc<F>);

impl<F: Fn(&View<'_>) -> i32 + Send + Sync> KeySensor for Call<F> {
    fn sense(&self, view: &View<'_>) -> i32 {
        self.0(view)
    }
}

impl<F: Fn(&View<'_>) -> Option<(Vec2, i8)> + Send + Sync> TargetSensor for Call<F> {
    fn find(&self, view: &View<'_>) -> Option<(Vec2, i8)> {
        self.0(view)
    }
}

impl<F: Fn(&View<'_>, f32) -> Progress + Send + Sync> Action for Call<F> {
    fn perform(&self, view: &View<'_>, seconds: f32) -> Progress {
        self.0(view, seconds)
    }
}

/// A closure takes the place of any function of the same kind. What it reads must not change during a tick,
/// and is not in a snapshot.
impl Extensions {
    /// Adds a kind of key sensor, which `make` makes from its parameters in a behaviour.
    pub fn add_key_sensor(
        &mut self,
        kind: &str,
        make: impl Fn(&Custom, &KeyNames) -> Result<Box<dyn KeySensor>, Problem> + Send + Sync + 'static,
    ) {
        self.closures.key_sensors.insert(kind.to_owned(), Shared::new(Arc::new(make)));
    }

    /// The same for a kind of target sensor.
    pub fn add_target_sensor(
        &mut self,
        kind: &str,
        make: impl Fn(&Custom, &KeyNames) -> Result<Box<dyn TargetSensor>, Problem>
        + Send
        + Sync
        + 'static,
    ) {
        self.closures.target_sensors.insert(kind.to_owned(), Shared::new(Arc::new(make)));
    }

    /// The same for a kind of action.
    pub fn add_action(
        &mut self,
        kind: &str,
        make: impl Fn(&Custom, &KeyNames) -> Result<Box<dyn Action>, Problem> + Send + Sync + 'static,
    ) {
        self.closures.actions.insert(kind.to_owned(), Shared::new(Arc::new(make)));
    }

    /// Adds a kind of key sensor that is just [`KeySensor::sense`].
    pub fn sense_with(
        &mut self,
        kind: &str,
        sense: impl Fn(&View<'_>) -> i32 + Send + Sync + 'static,
    ) {
        let sense = Arc::new(sense);
        self.add_key_sensor(kind, move |_, _| Ok(Box::new(Call(Arc::clone(&sense)))));
    }

    /// Adds a kind of target sensor that is just [`TargetSensor::find`].
    pub fn find_with(
        &mut self,
        kind: &str,
        find: impl Fn(&View<'_>) -> Option<(Vec2, i8)> + Send + Sync + 'static,
    ) {
        let find = Arc::new(find);
        self.add_target_sensor(kind, move |_, _| Ok(Box::new(Call(Arc::clone(&find)))));
    }

    /// Adds a kind of action that is just [`Action::perform`].
    pub fn perform_with(
        &mut self,
        kind: &str,
        perform: impl Fn(&View<'_>, f32) -> Progress + Send + Sync + 'static,
    ) {
        let perform = Arc::new(perform);
        self.add_action(kind, move |_, _| Ok(Box::new(Call(Arc::clone(&perform)))));
    }

    /// The kinds of action, key sensor and target sensor that are closures.
    #[doc(hidden)]
    pub fn closure_kinds(&self) -> [Vec<String>; 3] {
        let Closures { key_sensors, target_sensors, actions } = &self.closures;
        [
            actions.keys().cloned().collect(),
            key_sensors.keys().cloned().collect(),
            target_sensors.keys().cloned().collect(),
        ]
    }
}
