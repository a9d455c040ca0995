//! Waits and throughput at each kind of place, counted from events.

use std::collections::BTreeMap;
use throng_reports::results::PlaceUse;
use throng_sim::{Event, Simulation};

#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    served: u64,
    gave_up: u64,
    /// People who got their turn after waiting, and their seconds in all and at most.
    waited: u64,
    waited_s: f64,
    longest_s: f64,
    batches: u64,
    riders: u64,
}

/// By the place's index.
#[derive(Clone, Debug, Default)]
pub(super) struct PlaceTally(BTreeMap<u32, Counts>);

impl PlaceTally {
    pub(super) fn watch(&mut self, event: &Event) {
        match *event {
            Event::PlaceUsed { place, people, .. } => {
                self.0.entry(place).or_default().served += u64::from(people)
            }
            Event::QueueLeft { place, people, served: false, .. } => {
                self.0.entry(place).or_default().gave_up += u64::from(people)
            }
            Event::QueueLeft { place, people, seconds, .. } => {
                let counts = self.0.entry(place).or_default();
                counts.waited += u64::from(people);
                counts.waited_s += f64::from(seconds) * f64::from(people);
                counts.longest_s = counts.longest_s.max(seconds.into());
            }
            Event::BatchStarted { place, people, .. } => {
                let counts = self.0.entry(place).or_default();
                (counts.batches, counts.riders) =
                    (counts.batches + 1, counts.riders + u64::from(people));
            }
            _ => {}
        }
    }

    /// By kind, over so many simulated seconds.
    pub(super) fn report(
        &self,
        simulation: &Simulation,
        seconds: f64,
    ) -> BTreeMap<String, PlaceUse> {
        let mut kinds: BTreeMap<String, Vec<Counts>> = BTreeMap::new();
        for (&place, &counts) in &self.0 {
            kinds.entry(simulation.place_kind(place).unwrap_or_default()).or_default().push(counts);
        }
        let usage = |places: &[Counts]| {
            let sum = |count: fn(&Counts) -> u64| places.iter().map(count).sum::<u64>();
            let (served, waited, batches) =
                (sum(|it| it.served), sum(|it| it.waited), sum(|it| it.batches));
            PlaceUse {
                served,
                per_minute: 60.0 * served as f64 / seconds.max(1e-9),
                waited,
                mean_wait_s: places.iter().map(|it| it.waited_s).sum::<f64>()
                    / waited.max(1) as f64,
                longest_wait_s: places.iter().map(|it| it.longest_s).fold(0.0, f64::max),
                gave_up: sum(|it| it.gave_up),
                batches,
                mean_load: (batches > 0).then(|| sum(|it| it.riders) as f64 / batches as f64),
            }
        };
        kinds.into_iter().map(|(kind, places)| (kind, usage(&places))).collect()
    }
}
