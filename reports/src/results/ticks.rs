//! From raw tick times to the few numbers that a results file keeps.

use serde::{Deserialize, Serialize};

use super::{Layers, Measurement, TickMs};
use crate::statistics::{drift, quantile};

const PERCENTILES: [f64; 11] = [0.0, 1.0, 5.0, 10.0, 25.0, 50.0, 75.0, 90.0, 95.0, 99.0, 100.0];
const TIMELINE_POINTS: usize = 150;

/// One timed tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TickSample {
    /// Wall nanoseconds for the whole tick.
    pub total_ns: f64,
    /// Wall nanoseconds in each of the [`LAYERS`](super::LAYERS).
    pub layer_ns: [f64; 9],
    /// Wall nanoseconds for vehicles, if there are any.
    pub traffic_ns: Option<f64>,
    /// Agents present.
    pub agents: u64,
}

/// Something that the scenario made happen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// Simulated seconds since time zero.
    pub time_s: f64,
    /// A word or two, such as "alarm".
    pub name: String,
}

/// Tick times along the window. Each point is the slowest tick of its stretch, so that thinning
/// never hides a spike.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    /// Simulated seconds since time zero at which the first stretch begins.
    pub start_s: f64,
    /// Simulated seconds in a stretch.
    pub step_s: f64,
    /// Ticks in a stretch.
    pub ticks_per_point: u64,
    /// Microseconds in each layer, for each stretch's slowest tick.
    pub layers_us: Vec<[f32; 9]>,
    /// The same for vehicles; empty if there were none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub traffic_us: Vec<f32>,
    /// Timed events.
    #[serde(default)]
    pub marks: Vec<Mark>,
}

impl Timeline {
    /// Thins ticks of `dt` simulated seconds, the first of which began at `start_s`.
    pub fn from_ticks(ticks: &[TickSample], start_s: f64, dt: f64, marks: Vec<Mark>) -> Self {
        let stretch = ticks.len().div_ceil(TIMELINE_POINTS).max(1);
        let slowest = ticks
            .chunks(stretch)
            .filter_map(|chunk| chunk.iter().max_by(|a, b| a.total_ns.total_cmp(&b.total_ns)));
        let us = |ns: f64| ((ns / 100.0).round() / 10.0) as f32;
        let layers_us = slowest.clone().map(|tick| tick.layer_ns.map(us)).collect();
        let traffic_us = slowest.filter_map(|tick| tick.traffic_ns.map(us)).collect();
        let step_s = dt * stretch as f64;
        Self { start_s, step_s, ticks_per_point: stretch as u64, layers_us, traffic_us, marks }
    }
}

impl Measurement {
    /// Replaces every time with those of the same ticks, timed better.
    pub fn retime(&mut self, ticks: &[TickSample], dt: f64) {
        let Self { tick_ms, ns_per_agent_tick, layers, distribution, drift, .. } =
            Self::from_ticks(ticks, dt);
        (self.tick_ms, self.ns_per_agent_tick, self.layers) = (tick_ms, ns_per_agent_tick, layers);
        (self.distribution, self.drift) = (distribution, drift);
        self.cost_traffic(ticks);
        let redrawn = |old: Timeline| Timeline::from_ticks(ticks, old.start_s, dt, old.marks);
        self.timeline = self.timeline.take().map(redrawn);
    }

    /// Fills in the cost of a vehicle, once `traffic` has their number.
    pub fn cost_traffic(&mut self, ticks: &[TickSample]) {
        if let Some(traffic) = &mut self.traffic {
            let ns: f64 = ticks.iter().filter_map(|tick| tick.traffic_ns).sum();
            traffic.ns_per_vehicle_tick =
                ns / (traffic.vehicles * ticks.len() as u64).max(1) as f64;
        }
    }

    /// Fills in all that follows from ticks of `dt` simulated seconds: `ticks`, `tick_ms`,
    /// `ns_per_agent_tick`, `layers`, `seconds`, `agent_ticks`, `distribution` and `drift`.
    pub fn from_ticks(ticks: &[TickSample], dt: f64) -> Self {
        if ticks.is_empty() {
            return Self::default();
        }
        let agent_ticks: u64 = ticks.iter().map(|tick| tick.agents).sum();
        let per_agent = |ns: f64| if agent_ticks == 0 { 0.0 } else { ns / agent_ticks as f64 };
        let layer = |index: usize| per_agent(ticks.iter().map(|tick| tick.layer_ns[index]).sum());
        let traffic_ns: Option<f64> = ticks.iter().map(|tick| tick.traffic_ns).sum();
        let mut sorted_ms: Vec<f64> = ticks.iter().map(|tick| tick.total_ns / 1e6).collect();
        sorted_ms.sort_by(f64::total_cmp);
        let at = |percentile: f64| (quantile(&sorted_ms, percentile / 100.0) * 1e6).round() / 1e6;
        let costs: Vec<f64> =
            ticks.iter().map(|tick| tick.total_ns / tick.agents.max(1) as f64).collect();
        Self {
            ticks: ticks.len() as u64,
            tick_ms: TickMs { p50: at(50.0), p99: at(99.0), max: at(100.0) },
            ns_per_agent_tick: per_agent(ticks.iter().map(|tick| tick.total_ns).sum()),
            layers: Layers {
                traffic: traffic_ns.map(per_agent),
                ..std::array::from_fn(layer).into()
            },
            seconds: dt * ticks.len() as f64,
            agent_ticks,
            distribution: PERCENTILES.map(|percentile| [percentile, at(percentile)]).to_vec(),
            drift: drift(&costs),
            ..Self::default()
        }
    }
}
