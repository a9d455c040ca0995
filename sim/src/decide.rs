//! The `sense`, `select`, `plan` and `act` systems, and the hooks that keep their state in step.

use crate::{Config, Registry, Scenario};
use specs::{System, World};
use throng_layers::{Archive, Problem};

/// Compiles the scenario's behaviour, and adds the resources and components that deciding needs.
pub(crate) fn install(
    _: &mut World,
    _: &Scenario,
    _: &Config,
    _: &Registry,
) -> Result<(), Problem> {
    Ok(())
}

/// The number of the profession called `name`.
pub(crate) fn profession(_: &World, name: &str) -> Result<u8, Problem> {
    Err(Problem::unknown("profession", name, []))
}

/// Called for every new agent, once its id, position, body and avoided tags are set.
pub(crate) fn spawn(_: &World, _slot: usize, _profession: Option<u8>) {}

/// Called before an agent's components go.
pub(crate) fn despawn(_: &World, _slot: usize) {}

pub(crate) fn check_world_key(_: &World, name: &str) -> Result<(), Problem> {
    Err(Problem::unknown("key", name, []))
}

/// Sets a key of the agent in `slot`, or of the world.
pub(crate) fn set_key(_: &World, _slot: Option<usize>, name: &str, _: i32) -> Result<(), Problem> {
    Err(Problem::unknown("key", name, []))
}

/// Feeds `word` what the agent in `slot` knows and intends, but nothing private to the selector.
pub(crate) fn hash(_: &World, _slots: &[u32], _word: &mut impl FnMut(u64)) {}

pub(crate) fn save(_: &World, _: &mut Archive) {}

/// Called once every slot exists with its movement components, and the roster is restored.
/// [`spawn`] has not been called for them.
pub(crate) fn load(_: &World, _: &Archive) -> Result<(), Problem> {
    Ok(())
}

macro_rules! inert {
    ($($name:ident),*) => {$(
        pub(crate) struct $name;
        impl System<'_> for $name {
            type SystemData = ();
            fn run(&mut self, (): ()) {}
        }
    )*};
}
inert!(Sense, Select, Plan, Act);
