//! An agent's components. Each is stored densely by entity index, the *slot*, so that a layer
//! takes it as one slice. What only the awake need is in the awake set instead: a specs storage cannot
//! be kept in spatial order, and a dense one still costs every sleeper four bytes.

use crate::dense::Dense;
use bytemuck::TransparentWrapper;
use specs::storage::MaskedStorage;
use specs::{Component, Storage, World, WorldExt};
use std::ops::{Deref, DerefMut};
use throng_layers::Vec2;

/// A component that wraps a value which the layers understand.
pub(crate) trait Column:
    Component<Storage = Dense<Self>> + Default + TransparentWrapper<Self::Value> + Send + Sync
{
    type Value;
}

/// A storage as a slice of its values. Empty slots hold defaults.
pub(crate) trait Slice<C: Column> {
    fn slice(&self) -> &[C::Value];
}

pub(crate) trait SliceMut<C: Column> {
    fn slice_mut(&mut self) -> &mut [C::Value];
}

impl<C: Column, D: Deref<Target = MaskedStorage<C>>> Slice<C> for Storage<'_, C, D> {
    fn slice(&self) -> &[C::Value] {
        C::peel_slice(self.as_slice())
    }
}

impl<C: Column, D: DerefMut<Target = MaskedStorage<C>>> SliceMut<C> for Storage<'_, C, D> {
    fn slice_mut(&mut self) -> &mut [C::Value] {
        C::peel_slice_mut(self.as_mut_slice())
    }
}

macro_rules! components {
    ($($(#[$doc:meta])* $name:ident($value:ty),)*) => {
        $(
            $(#[$doc])*
            #[derive(Default, TransparentWrapper)]
            #[repr(transparent)]
            pub(crate) struct $name(pub(crate) $value);

            impl Component for $name {
                type Storage = Dense<Self>;
            }

            impl Column for $name {
                type Value = $value;
            }
        )*

        pub(crate) fn register(world: &mut World, slots: usize) {
            $(world.register_with_storage::<_, $name>(|| Dense::with_capacity(slots));)*
        }

        /// Makes an entity with a default of every component.
        pub(crate) fn create(world: &mut World) -> specs::Entity {
            use specs::Builder;
            world.create_entity()$(.with($name::default()))*.build()
        }
    };
}

components! {
    Id(throng_layers::AgentId),
    /// Whether it is awake, and where its other state is if so.
    Residence(throng_layers::sets::Residence),
    /// Where it was when navigation last visited it. For a sleeper, that is where its leg began.
    Anchor(Vec2),
    Level(i8),
    Body(throng_layers::Body),
    /// Higher goes first where two cannot pass.
    Priority(i8),
    /// A mask of the lane tags that it keeps off.
    Avoided(u32),
    /// One more than the index of the scenario's group that it came with; 0 for none.
    Membership(u16),
    /// The goals that its selector asks for.
    Requested(throng_layers::goal::Goals),
    /// How they are going.
    Progress(throng_layers::goal::GoalStatus),
    Destination(throng_layers::Destination),
    Status(throng_layers::MoveStatus),
    Target(throng_layers::MoveTarget),
}

/// Sets one agent's component, from outside a system.
pub(crate) fn set<C: Column>(world: &World, slot: usize, value: C::Value) {
    world.write_storage::<C>().slice_mut()[slot] = value;
}

/// Reads one agent's component, from outside a system.
pub(crate) fn get<C: Column<Value: Copy>>(world: &World, slot: usize) -> C::Value {
    world.read_storage::<C>().slice()[slot]
}
