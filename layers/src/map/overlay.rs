//! What a running simulation has laid over its map: obstacles, and signals that are held.

use super::{Crossing, Map, Obstacle, Obstacles, Signal};
use crate::Problem;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A cycle that outlasts any run.
const HELD_OPEN: Signal = Signal { cycle: 1e9, open: 1e9, offset: 0.0, __non_exhaustive: () };
/// Never open. Far agents look at it again once in a cycle.
const HELD_SHUT: Signal = Signal { cycle: 2.0, open: -1.0, offset: 0.0, __non_exhaustive: () };

/// With nothing changed, it holds nothing.
#[derive(Debug, Default)]
pub struct Overlay {
    /// What stands in the way.
    pub obstacles: Obstacles,
    /// Whether each signal that is held is open.
    held: BTreeMap<u32, bool>,
    /// The map's, with their present timings, while any signal is held.
    crossings: Vec<Crossing>,
}

/// An [`Overlay`] as a snapshot stores it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SavedOverlay {
    /// Each, and whether it is known as a barrier.
    obstacles: Vec<(Obstacle, bool)>,
    held: Vec<(u32, bool)>,
}

impl Overlay {
    /// The map's crossings, with their timings as they are now.
    #[inline]
    pub fn crossings<'a>(&'a self, map: &'a Map) -> &'a [Crossing] {
        if self.held.is_empty() { map.crossings() } else { &self.crossings }
    }

    /// Holds one of the plan's signals open or shut, or with `None` lets it run. Returns its crossings.
    pub fn hold_signal<'a>(
        &mut self,
        map: &'a Map,
        signal: u32,
        open: Option<bool>,
    ) -> Result<Vec<&'a Crossing>, Problem> {
        let signals = map.plan().signals.len();
        if signal as usize >= signals {
            return Err(Problem::new(format!(
                "there is no signal {signal}; the map has {signals}"
            )));
        }
        if self.crossings.is_empty() {
            self.crossings = map.crossings().to_vec();
        }
        match open {
            Some(open) => self.held.insert(signal, open),
            None => self.held.remove(&signal),
        };
        let own = map.plan().signals[signal as usize];
        for crossing in self.crossings.iter_mut().filter(|it| it.timing == signal) {
            crossing.signal = open.map_or(own, |open| if open { HELD_OPEN } else { HELD_SHUT });
        }
        Ok(map.crossings().iter().filter(|it| it.timing == signal).collect())
    }

    /// All that it holds.
    pub fn save(&self) -> SavedOverlay {
        let obstacles =
            self.obstacles.solids.iter().map(|it| (it.obstacle.clone(), it.is_barrier)).collect();
        SavedOverlay {
            obstacles,
            held: self.held.iter().map(|(&signal, &open)| (signal, open)).collect(),
        }
    }

    /// The reverse of [`Self::save`].
    pub fn load(map: &Map, saved: &SavedOverlay) -> Result<Self, Problem> {
        let mut overlay = Self::default();
        for (at, (obstacle, is_barrier)) in saved.obstacles.iter().enumerate() {
            overlay.obstacles.add(map, obstacle.clone())?;
            if *is_barrier {
                overlay.obstacles.mark_barrier(at);
            }
        }
        for &(signal, open) in &saved.held {
            overlay.hold_signal(map, signal, Some(open))?;
        }
        Ok(overlay)
    }
}
