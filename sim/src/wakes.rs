//! When each agent is next due, and who is visited on this tick.

use throng_layers::sets::WakeQueue;
use throng_layers::{Archive, Problem, Tick, usual_room};

/// Wakes an agent on the next tick that has not listed its visits yet.
pub(crate) const AT_ONCE: u32 = 0;

/// The wake queue, with a tick for each reason to visit an agent.
#[derive(Default)]
pub(crate) struct Wakes {
    /// For `lod`.
    pub(crate) reviews: WakeQueue,
    /// For `sense`, `select`, `plan` and `act`, which all run on one visit.
    pub(crate) minds: WakeQueue,
    /// For `navigate`.
    pub(crate) walks: WakeQueue,
}

const COLUMNS: [&str; 3] = ["wake.review", "wake.mind", "wake.walk"];

impl Wakes {
    pub(crate) fn queues(&mut self) -> [&mut WakeQueue; 3] {
        [&mut self.reviews, &mut self.minds, &mut self.walks]
    }

    pub(crate) fn cancel(&mut self, slot: usize) {
        self.queues().into_iter().for_each(|queue| queue.set(slot, Tick::NEVER));
    }

    pub(crate) fn save(&self, archive: &mut Archive, slots: usize) {
        for (name, queue) in COLUMNS.into_iter().zip([&self.reviews, &self.minds, &self.walks]) {
            archive.put(name, (0..slots).map(|slot| queue.get(slot)));
        }
    }

    /// Format 1 had no queue, so everyone in it is due at once.
    pub(crate) fn load(
        &mut self,
        archive: &Archive,
        slots: usize,
        is_live: impl Fn(usize) -> bool,
    ) -> Result<(), Problem> {
        for (name, queue) in COLUMNS.into_iter().zip(self.queues()) {
            let ticks = archive.has(name).then(|| archive.get(name, slots)).transpose()?;
            for slot in (0..slots).filter(|&slot| is_live(slot)) {
                queue.set(slot, ticks.map_or(AT_ONCE, |ticks| ticks[slot]));
            }
        }
        Ok(())
    }
}

/// The slots that this tick visits.
#[derive(Default)]
pub(crate) struct Visits {
    pub(crate) reviewed: Vec<u32>,
    /// Those with a profession, and those without.
    pub(crate) thinkers: Vec<u32>,
    pub(crate) errand_runners: Vec<u32>,
    /// Those whom `navigate` visits, awake and asleep.
    pub(crate) near: Vec<u32>,
    pub(crate) far: Vec<u32>,
}

impl Visits {
    /// Keeps the room that a crowd of `agents` usually needs, and gives back what loading took.
    pub(crate) fn fit(&mut self, agents: usize) {
        let Self { reviewed, thinkers, errand_runners, near, far } = self;
        [reviewed, thinkers, errand_runners, near, far]
            .into_iter()
            .for_each(|list| fit(list, agents));
    }
}

/// Gives a list of one tick's business the usual room for `agents`. What does not fit is dropped.
pub(crate) fn fit<T>(list: &mut Vec<T>, agents: usize) {
    let room = usual_room(agents);
    list.truncate(room);
    list.shrink_to(room);
    list.reserve_exact(room - list.len());
}
