//! The machine that is measuring: what it is, how busy it is, and the memory that a run needs and holds.

mod cores;
pub(crate) mod cpu_time;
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

/// Reasons to doubt any time taken on `threads` threads, each with its remedy.
pub(crate) fn set_up_warnings(threads: u32) -> Vec<String> {
    let doubts = [machine::build_warning(), cores::thread_warning(threads), cores::pin_warning()];
    doubts.into_iter().flatten().collect()
}

/// Those, and other programs' load since `load` began, for times that replays have not settled.
pub(crate) fn warnings(threads: u32, load: &Load) -> Vec<String> {
    set_up_warnings(threads).into_iter().chain(load.warning()).collect()
}
