//! System data with named fields.

/// Declares a struct that specs fetches field by field.
macro_rules! system_data {
    ($(#[$doc:meta])* $visible:vis struct $name:ident<$a:lifetime> { $($shown:vis $field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        $visible struct $name<$a> {
            $($shown $field: $type,)*
        }

        impl<$a> specs::SystemData<$a> for $name<$a> {
            fn setup(_: &mut specs::World) {}

            fn fetch(world: &$a specs::World) -> Self {
                Self { $($field: world.system_data(),)* }
            }

            fn reads() -> Vec<specs::shred::ResourceId> {
                <($($type,)*)>::reads()
            }

            fn writes() -> Vec<specs::shred::ResourceId> {
                <($($type,)*)>::writes()
            }
        }
    };
}
