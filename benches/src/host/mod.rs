//! The machine that is measuring: what it is, how busy it is, and the memory that a run needs and holds.

mod cores;
mod load;
mod machine;
pub(crate) mod memory;
mod room;

pub(crate) use cores::cores;
pub use cores::pin_to_core;
pub(crate) use load::Load;
pub(crate) use machine::{PROFILE, VERSION, machine};
pub use memory::CountingAllocator;
pub(crate) use room::{check_room, check_room_for};

/// Reasons to doubt the times taken on `threads` threads since `load` began, each with its remedy.
pub(crate) fn warnings(threads: u32, load: &Load) -> Vec<String> {
    let doubts = [
        machine::build_warning(),
        cores::thread_warning(threads),
        cores::pin_warning(),
        load.warning(),
    ];
    doubts.into_iter().flatten().collect()
}
