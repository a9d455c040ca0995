//! Counting the cores, and keeping to one of them.
//!
//! A phone's kernel may park an idle core. It is then missing from the affinity mask and refuses a
//! pin, until the others are busy enough for it to be woken.

use core_affinity::CoreId;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;
use throng_layers::Problem;

/// Tries at a pin while the cores are kept busy, and the pause before each.
const TRIES: u32 = 150;
const PAUSE: Duration = Duration::from_millis(20);

static PINNED: OnceLock<usize> = OnceLock::new();

/// Keeps this thread, and every thread that it starts, on one core.
///
/// The cores of a phone differ, so from here on results name the core as part of the machine.
pub fn pin_to_core(core: usize) -> Result<(), Problem> {
    // Counted first, because pinning hides the others.
    cores();
    let present = present();
    if !present.contains(&core) {
        let cause = format!("there is no core {core}; this machine has {}", listed(present));
        return Err(Problem::new(cause));
    }
    let pin = || core_affinity::set_for_current(CoreId { id: core });
    if !pin() && !retry_under_load(present.len(), pin) {
        return Err(Problem::new(format!(
            "the system refused to pin this process to core {core}, even with the cores kept busy \
             to wake it; this process may use {}",
            listed(&allowed())
        )));
    }
    PINNED.get_or_init(|| core);
    Ok(())
}

/// Whether `attempt` succeeds while more threads want to run than there are `cores`.
fn retry_under_load(cores: usize, mut attempt: impl FnMut() -> bool) -> bool {
    let over = AtomicBool::new(false);
    thread::scope(|scope| {
        for _ in 0..=cores {
            // A thread that cannot start only makes the load lighter.
            let _ = thread::Builder::new().spawn_scoped(scope, || {
                while !over.load(Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        let succeeded = (0..TRIES).any(|_| {
            thread::sleep(PAUSE);
            attempt()
        });
        over.store(true, Relaxed);
        succeeded
    })
}

pub(super) fn pinned() -> Option<usize> {
    PINNED.get().copied()
}

/// Logical cores that this process may use.
pub(crate) fn cores() -> u32 {
    static CORES: OnceLock<u32> = OnceLock::new();
    *CORES.get_or_init(|| thread::available_parallelism().map_or(1, |n| n.get() as u32))
}

/// The numbers of the machine's logical cores, parked and forbidden ones included.
pub(super) fn present() -> &'static [usize] {
    static PRESENT: OnceLock<Vec<usize>> = OnceLock::new();
    PRESENT.get_or_init(|| {
        let list = std::fs::read_to_string("/sys/devices/system/cpu/present").ok();
        list.and_then(|list| read_list(&list)).unwrap_or_else(|| (0..cores() as usize).collect())
    })
}

fn allowed() -> Vec<usize> {
    core_affinity::get_core_ids().unwrap_or_default().iter().map(|core| core.id).collect()
}

/// Linux's form for a set of cores: `0-3,6`.
fn read_list(list: &str) -> Option<Vec<usize>> {
    let mut cores = Vec::new();
    for range in list.trim().split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        cores.extend(first.parse::<usize>().ok()?..=last.parse().ok()?);
    }
    Some(cores)
}

fn listed(cores: &[usize]) -> String {
    cores.iter().map(usize::to_string).collect::<Vec<_>>().join(", ")
}

pub(super) fn thread_warning(threads: u32) -> Option<String> {
    let usable = if pinned().is_some() { 1 } else { cores() };
    (threads > usable).then(|| {
        format!("{threads} threads took turns on {usable} core(s); use no more threads than cores.")
    })
}

/// A kernel that parks a core, as it may when the phone is hot, sends its threads elsewhere.
pub(super) fn pin_warning() -> Option<String> {
    let core = pinned().filter(|_| cfg!(any(target_os = "linux", target_os = "android")))?;
    (allowed() != [core]).then(|| {
        format!(
            "The system moved this process off core {core}, so the times are not that core's; \
             let the device cool, and measure again."
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_cores_may_have_gaps() {
        assert_eq!(read_list("0\n"), Some(vec![0]));
        assert_eq!(read_list("0-2,4,6-7\n"), Some(vec![0, 1, 2, 4, 6, 7]));
        assert_eq!(read_list("\n"), None);
    }

    #[test]
    fn a_pin_is_tried_again_until_the_core_wakes() {
        let mut tries = 0;
        let wakes_late = || {
            tries += 1;
            tries == 3
        };
        assert!(retry_under_load(1, wakes_late));
        assert_eq!(tries, 3);
    }
}
