//! Whether a crowd will fit in memory, asked before it is built: running out aborts the process,
//! or has it killed, with no word of why.

use memmap2::MmapMut;
#[cfg(not(target_os = "ios"))]
use sysinfo::{MemoryRefreshKind, RefreshKind, System};
use throng_layers::Problem;
use throng_reports::numbers::count;
use throng_sim::{Behaviour, MOST_AGENTS, Scenario};

/// Resident bytes for each agent of `town`, with its share of the map and of the checks.
const AGENT_BYTES: f64 = 830.0;
/// The part of that which is in lists that grow by doubling. Their spare half takes address space,
/// and no memory.
const DOUBLING_BYTES: f64 = 320.0;
/// Bytes that a run needs whatever its crowd.
const FIXED_BYTES: f64 = 40e6;
/// Bytes of address space that glibc sets aside for a second thread, if it can.
const THREAD_BYTES: f64 = 70e6;
/// Bytes of an agent's keys, readings and remembered targets that [`AGENT_BYTES`] allows for.
const USUAL_MIND_BYTES: f64 = 80.0;
/// Bytes that a page may take. A browser cannot be asked, and a phone's closes a larger tab.
const BROWSER_BYTES: f64 = 1e9;

/// Refuses a crowd that would not fit. `copies` is 1 for a simulation alone, and more for whatever
/// is held beside it, such as a snapshot.
pub(crate) fn check_room(agents: u64, copies: f64) -> Result<(), Problem> {
    Need::of(agents, 0.0, copies).check()
}

/// As [`check_room`], once the scenario is known and `held` bytes of it are in memory.
pub(crate) fn check_room_for(scenario: &Scenario, held: i64, copies: f64) -> Result<(), Problem> {
    let mind = scenario.behaviour.as_ref().map_or(0.0, mind_bytes);
    let need = Need::of(scenario.agents() as u64, (mind - USUAL_MIND_BYTES).max(0.0), copies);
    // A map read from a file can be far larger than a crowd's share of the town.
    let held = (held as f64).min(need.memory / 4.0);
    Need { memory: need.memory - held, addresses: need.addresses - held, ..need }.check()
}

fn mind_bytes(behaviour: &Behaviour) -> f64 {
    let remembered = behaviour.targets.iter().filter(|it| it.cadence != Default::default());
    (4 * (behaviour.keys.len() + behaviour.sensors.len()) + 20 * remembered.count()) as f64
}

#[derive(Clone, Copy, Debug)]
struct Need {
    agents: u64,
    /// Bytes that are written to.
    memory: f64,
    /// Bytes that are asked for.
    addresses: f64,
}

impl Need {
    /// With `extra` bytes for each agent.
    fn of(agents: u64, extra: f64, copies: f64) -> Self {
        let crowd = copies * agents as f64 * (AGENT_BYTES + extra);
        let spare = agents.checked_next_power_of_two().map_or(0, |room| room - agents);
        let unused = spare as f64 * (DOUBLING_BYTES + extra) + THREAD_BYTES.min(crowd);
        Self { agents, memory: FIXED_BYTES + crowd, addresses: FIXED_BYTES + crowd + unused }
    }

    fn check(self) -> Result<(), Problem> {
        // No machine would help a crowd past the limit, and loading says so.
        if self.agents > MOST_AGENTS as u64 {
            return Ok(());
        }
        self.fits(free_memory(), can_reserve)
    }

    fn fits(
        self,
        free: Option<(f64, &str)>,
        reserves: impl Fn(f64) -> bool,
    ) -> Result<(), Problem> {
        let (needed, there, limit) = match free.filter(|&(free, _)| free < self.memory) {
            Some((free, limit)) => (self.memory, free, limit),
            None if reserves(self.addresses) => return Ok(()),
            None => {
                let most = largest(self.addresses, reserves);
                match cfg!(target_family = "wasm") {
                    true => (self.addresses, most, "a web page has"),
                    false => {
                        (self.addresses, most, "the limits on this process (`ulimit -a`) leave")
                    }
                }
            }
        };
        let [needed, there] = [needed, there].map(|bytes| match bytes {
            ..1e9 => format!("{:.0} MB", bytes / 1e6),
            _ => format!("{:.2} GB", bytes / 1e9),
        });
        Err(Problem::new(format!(
            "a crowd of {} needs about {needed} of memory, and {limit} only {there}; \
             use fewer agents",
            count(self.agents)
        )))
    }
}

#[cfg(target_os = "ios")]
fn free_memory() -> Option<(f64, &'static str)> {
    None
}

/// Bytes that can still be written to, and what sets that limit; `None` if the system does not say.
#[cfg(not(target_os = "ios"))]
fn free_memory() -> Option<(f64, &'static str)> {
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::everything());
    let system = Some(System::new_with_specifics(memory)).filter(|it| it.total_memory() > 0)?;
    let machine = (system.available_memory() + system.free_swap(), "this machine can spare");
    // A control group's own figure for free memory counts cached files as used.
    let group = system.cgroup_limits().filter(|group| group.total_memory < system.total_memory());
    let group =
        group.map(|it| (it.total_memory.saturating_sub(it.rss), "this container can spare"));
    group.into_iter().chain([machine]).min().map(|(bytes, limit)| (bytes as f64, limit))
}

/// Asking is the one test that every limit on address space answers to. Nothing is written. The
/// allocator is not asked, because glibc answers a refusal by setting aside another arena for good.
fn can_reserve(bytes: f64) -> bool {
    if cfg!(target_family = "wasm") {
        return bytes <= BROWSER_BYTES;
    }
    MmapMut::map_anon(bytes as usize).is_ok()
}

/// The most bytes under `refused` that `reserves` grants, to within a megabyte.
fn largest(mut refused: f64, reserves: impl Fn(f64) -> bool) -> f64 {
    let mut granted = 0.0;
    while refused - granted > 1e6 {
        let middle = f64::midpoint(granted, refused);
        *(if reserves(middle) { &mut granted } else { &mut refused }) = middle;
    }
    granted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_gives_the_memory_needed_and_the_memory_there_is() {
        let refusal = |copies, free, addresses: f64| {
            let need = Need::of(1_000_000, 0.0, copies);
            let fits = need.fits(Some((free, "this container can spare")), |it| it <= addresses);
            fits.err().map(|problem| problem.message)
        };
        assert_eq!(refusal(1.0, 1e9, 1e9), None);
        for (message, parts) in [
            (refusal(1.0, 5e8, 1e9), ["870 MB", "container can spare only 500 MB"]),
            (refusal(2.0, 1e9, 9e9), ["1.70 GB", "only 1.00 GB"]),
            (refusal(1.0, 9e9, 6.004e8), ["956 MB", "leave only 600 MB"]),
        ] {
            let message = message.unwrap();
            assert!(parts.iter().all(|part| message.contains(part)), "{message}");
        }
    }
}
