//! How often each layer really ran for each tier.

use std::collections::BTreeMap;
use throng_reports::results::{LAYERS, Tiers};
use throng_sim::Simulation;

/// Ticks between counts. A prime, so that every turn of every period comes up equally often.
const EVERY: u32 = 7;

#[derive(Debug, Default)]
pub(crate) struct Periods {
    agent_ticks: [u64; 4],
    runs: [[u64; 4]; LAYERS.len()],
}

impl Periods {
    pub(crate) fn watch(&mut self, simulation: &Simulation) {
        if simulation.config().lod == "off" || !simulation.ticks().is_multiple_of(EVERY) {
            return;
        }
        let add = |sums: &mut [u64; 4], counts: [usize; 4]| {
            sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count as u64);
        };
        add(&mut self.agent_ticks, simulation.tiers());
        for (sums, counts) in self.runs.iter_mut().zip(simulation.layer_agents_by_tier()) {
            add(sums, counts);
        }
    }

    /// Mean ticks between runs, for each layer that ran.
    pub(crate) fn achieved(&self) -> BTreeMap<String, Tiers<Option<f64>>> {
        let ran = LAYERS.iter().zip(self.runs).filter(|(_, runs)| *runs != [0; 4]);
        ran.map(|(&layer, runs)| {
            let period = |tier: usize| {
                let ticks = self.agent_ticks[tier] as f64 / runs[tier] as f64;
                (runs[tier] > 0).then(|| (ticks * 100.0).round() / 100.0)
            };
            (layer.to_owned(), std::array::from_fn(period).into())
        })
        .collect()
    }
}
