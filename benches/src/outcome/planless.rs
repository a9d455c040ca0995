//! Who had a goal and nothing to do about it.

use std::collections::{BTreeMap, BTreeSet};
use throng_sim::MindView;

/// Seconds with a goal and no plan after which an agent is counted.
pub(super) const NO_PLAN_AFTER: f64 = 30.0;
/// Seconds for which a selector may drop a goal that failed, and still be trying.
const LONGEST_PAUSE: f64 = 10.0;

/// A stretch of time in which an agent has begun no action.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    /// When its last action ended. This tells of actions too short for any sample to see.
    idle_since: u32,
    /// When it was first and last seen with a goal and no plan.
    seen: [f64; 2],
}

/// By id.
#[derive(Debug, Default)]
pub(super) struct Planless {
    stretches: BTreeMap<u32, Stretch>,
    counted: BTreeSet<u32>,
}

impl Planless {
    pub(super) fn sample(&mut self, mind: &MindView, time: f64) {
        let last = self.stretches.remove(&mind.id.0);
        let same = last.filter(|it| Some(it.idle_since) == mind.idle_since);
        let stretch = match mind.idle_since.filter(|_| mind.goal.is_some()) {
            Some(idle_since) => {
                let first = same.map_or(time, |stretch| stretch.seen[0]);
                self.counted.extend((time - first >= NO_PLAN_AFTER).then_some(mind.id.0));
                Some(Stretch { idle_since, seen: [first, time] })
            }
            None => same.filter(|stretch| time - stretch.seen[1] <= LONGEST_PAUSE),
        };
        self.stretches.extend(stretch.map(|stretch| (mind.id.0, stretch)));
    }

    /// The ids of the agents that were ever counted.
    pub(super) fn agents(&self) -> impl Iterator<Item = u32> {
        self.counted.iter().copied()
    }
}
