//! The figures of one run. `throng run --json` prints a [`Measurement`] as it is.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Replays, Timeline};

/// The layers, in the order in which they run.
pub const LAYERS: [&str; 9] =
    ["lod", "sense", "select", "plan", "act", "navigate", "steer", "avoid", "integrate"];

/// What one run cost and what its crowd achieved, over the timed window.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    /// The most agents present at once.
    pub agents: u64,
    /// Ticks timed.
    pub ticks: u64,
    /// The state hash after the last tick, in hexadecimal.
    pub state_hash: String,
    /// Wall time of a tick.
    pub tick_ms: TickMs,
    /// How the times were come by, if they are each tick's best.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replays: Option<Replays>,
    /// The same ticks with warm caches, if these were timed cold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warm_tick_ms: Option<TickMs>,
    /// Mean wall nanoseconds per agent-tick, sleeping agents counted.
    pub ns_per_agent_tick: f64,
    /// The same, by layer.
    pub layers: Layers,
    /// Agents in each tier at the end.
    pub tiers: Tiers<u64>,
    /// What the crowd achieved.
    pub outcome: Outcome,
    /// Simulated seconds timed.
    pub seconds: f64,
    /// Simulated seconds run before timing began.
    #[serde(default)]
    pub warm_up_s: f64,
    /// Agents present, summed over the timed ticks.
    pub agent_ticks: u64,
    /// Tick times in milliseconds, as `[percentile, time]` pairs in rising order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub distribution: Vec<[f64; 2]>,
    /// The share by which cost per agent changed across the window, if it did beyond doubt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drift: Option<f64>,
    /// Operations done in the window, such as `neighbour_tests` and `plan_expansions`.
    #[serde(default)]
    pub work: BTreeMap<String, u64>,
    /// Delay caused by work budgets, by queue: `plan`, `route` or `spawn`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub waits: BTreeMap<String, Wait>,
    /// Heap use.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory: Option<Memory>,
    /// How much of the crowd was simulated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lod: Option<Lod>,
    /// What the streets were like.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub town: Option<Town>,
    /// What the vehicles did, if there were any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub traffic: Option<Traffic>,
    /// How the decision layers did, where the scenario has a behaviour.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contest: Option<Contest>,
    /// Tick by tick. It is some kilobytes, so a sweep may keep it for the first repeat alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeline: Option<Timeline>,
}

/// Wall time of a tick, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TickMs {
    /// The median.
    pub p50: f64,
    /// The 99th percentile.
    pub p99: f64,
    /// The slowest.
    pub max: f64,
}

/// Mean wall nanoseconds per agent-tick in each of the [`LAYERS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each field is the layer of that name")]
pub struct Layers {
    pub lod: f64,
    pub sense: f64,
    pub select: f64,
    pub plan: f64,
    pub act: f64,
    pub navigate: f64,
    pub steer: f64,
    pub avoid: f64,
    pub integrate: f64,
    /// If there were vehicles. It too is by agent-tick, so that the layers add up to the whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub traffic: Option<f64>,
}

impl Layers {
    /// The costs in the order of [`LAYERS`].
    pub fn to_array(&self) -> [f64; 9] {
        let Self { lod, sense, select, plan, act, navigate, steer, avoid, integrate, .. } = *self;
        [lod, sense, select, plan, act, navigate, steer, avoid, integrate]
    }

    /// Each layer's name and cost, with `traffic` last if there were vehicles.
    pub fn named(&self) -> impl Iterator<Item = (&'static str, f64)> + use<> {
        LAYERS.into_iter().zip(self.to_array()).chain(self.traffic.map(|cost| ("traffic", cost)))
    }
}

impl From<[f64; 9]> for Layers {
    fn from([lod, sense, select, plan, act, navigate, steer, avoid, integrate]: [f64; 9]) -> Self {
        Self { lod, sense, select, plan, act, navigate, steer, avoid, integrate, traffic: None }
    }
}

/// One value for each level-of-detail tier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each field is the tier of that name")]
pub struct Tiers<T> {
    pub high: T,
    pub medium: T,
    pub low: T,
    pub off: T,
}

impl<T: Copy> Tiers<T> {
    /// The values from `high` to `off`.
    pub fn to_array(&self) -> [T; 4] {
        [self.high, self.medium, self.low, self.off]
    }
}

impl<T> From<[T; 4]> for Tiers<T> {
    fn from([high, medium, low, off]: [T; 4]) -> Self {
        Self { high, medium, low, off }
    }
}

/// What the crowd achieved, measured from the state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// Agents that left by an exit.
    pub exited: u64,
    /// Goals reached.
    pub goals_completed: u64,
    /// Share (0 to 1) of sampled agent-ticks that overlap another agent by over 10% of the summed radii.
    pub overlap_share: f64,
    /// The deepest overlap seen, in metres.
    pub max_penetration_m: f64,
    /// Agents whose centre was ever seen outside the walkable area.
    pub outside_walkable: u64,
    /// Agents that wanted to move, were in no queue, and gained under 1 m of route in 60 s.
    pub stuck: u64,
    /// Times an agent entered a closed crossing.
    pub red_light_entries: u64,
    /// Claims that outlived their action or their agent.
    pub leaked_claims: u64,
    /// `overlap_share` among walkers alone.
    #[serde(default)]
    pub overlap_share_walkers: f64,
    /// `overlap_share` in each tier; none where a tier was never sampled.
    #[serde(default)]
    pub overlap_share_by_tier: Tiers<Option<f64>>,
    /// `overlap_share` within 10 m of a viewer; none if nobody was seen there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overlap_share_near_viewers: Option<f64>,
    /// Agents that waited over 120 s, signals and queues included.
    #[serde(default)]
    pub long_waits: u64,
    /// Agents that at some time had a destination and no route to it.
    #[serde(default)]
    pub no_route: u64,
    /// Mean speed along the route of those who wanted to move, in metres per second.
    #[serde(default)]
    pub progress_m_s: Option<f64>,
    /// Agents taken out by an action.
    #[serde(default)]
    pub despawned: u64,
    /// Agents that at some time had a goal and no plan for 30 s.
    #[serde(default)]
    pub no_plan: u64,
    /// `goals_completed`, by the goal's name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub goals_by_kind: BTreeMap<String, u64>,
    /// Waits and throughput, by the kind of place.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub places: BTreeMap<String, PlaceUse>,
}

/// How the places of one kind were used. Counts are of people, and not of parties.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PlaceUse {
    /// Those who completed an action there.
    pub served: u64,
    /// The same in a simulated minute.
    pub per_minute: f64,
    /// Those who got their turn through a line or a queue.
    pub waited: u64,
    /// Their mean wait, in simulated seconds.
    pub mean_wait_s: f64,
    /// Their longest.
    pub longest_wait_s: f64,
    /// Times that someone found a line too long, or left a line or a queue with no turn.
    pub gave_up: u64,
    /// Batches started.
    pub batches: u64,
    /// The mean slots taken in one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_load: Option<f64>,
}

/// The delay in one budgeted queue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wait {
    /// Mean simulated seconds per request.
    pub mean_s: f64,
    /// The longest wait, or the longest time for which the queue was not empty, in simulated seconds.
    #[serde(default)]
    pub max_s: Option<f64>,
}

/// Heap use of one run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    /// The most bytes held at once, map included.
    pub peak_bytes: u64,
    /// Mean allocations in a timed tick.
    #[serde(default)]
    pub allocations_per_tick: Option<f64>,
}

/// How much of the crowd was simulated.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lod {
    /// Mean share (0 to 1) of agents that steered and avoided in a tick.
    pub awake_share: f64,
    /// Mean ticks between an agent's updates, by layer and tier; none where there was no update.
    #[serde(default)]
    pub periods: BTreeMap<String, Tiers<Option<f64>>>,
}

/// What the streets were like, which decides how hard the benchmark was.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Town {
    /// Mean share (0 to 1) of agents that were walking.
    pub walking_share: f64,
    /// People per square metre of pavement around a walker.
    pub density_seen: f64,
    /// Trips that ended in the window.
    pub trips: u64,
    /// Their mean length in simulated seconds; none if no trip ended.
    #[serde(default)]
    pub trip_mean_s: Option<f64>,
    /// Their 95th percentile, likewise.
    #[serde(default)]
    pub trip_p95_s: Option<f64>,
}

/// What the vehicles cost and did. Faults are found from where they were seen to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Traffic {
    /// The most on the map at once.
    pub vehicles: u64,
    /// Kilometres of lane on the map.
    pub lane_km: f64,
    /// Mean wall nanoseconds per vehicle-tick, far vehicles counted.
    pub ns_per_vehicle_tick: f64,
    /// Trips that ended in the window.
    pub trips: u64,
    /// Metres per second, standing included.
    pub mean_speed_m_s: f64,
    /// Pairs of vehicles that were seen to overlap.
    pub collisions: u64,
    /// People of the `high` tier who were seen to touch a moving vehicle.
    pub people_hit: u64,
    /// Times that a vehicle passed a stop line on red.
    pub red_light_entries: u64,
    /// Vehicles that at some time gained under 1 m in 120 s.
    pub stuck: u64,
    /// Vehicles taken off the map as a last resort, having stood for 180 s.
    pub removed: u64,
}

/// How the decision layers did. Time per decision, goal switches and cache hits follow from
/// [`Measurement::layers`] and the counts `decisions`, `evaluations`, `plans`, `goal_switches` and
/// `plan_cache_hits` in [`Measurement::work`]. The times here are taken in sweeps, after the window,
/// on one thread with warm caches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Contest {
    /// Goals in the behaviour.
    pub goals: u64,
    /// The selector's state per agent, in bytes.
    pub selector_bytes_per_agent: Option<f64>,
    /// The planner's state per agent, in bytes.
    pub planner_bytes_per_agent: Option<f64>,
    /// Parts that an author writes for this selector: nodes, states and transitions, or curves.
    pub selector_definition_size: Option<u64>,
    /// Parts that an author writes for this planner: conditions and effects, or scripted steps.
    pub planner_definition_size: Option<u64>,
    /// Share (0 to 1) of agent-ticks spent with a need unmet.
    pub unmet_need_share: Option<f64>,
    /// Mean ticks from an event to an agent's change of goal.
    pub reaction_ticks: Option<f64>,
    /// Nanoseconds for the selector to work one decision out in full, with no skipping.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evaluation_ns: Option<f64>,
    /// Nanoseconds for the planner to answer one request, with no polling, sensors or cache.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search_ns: Option<f64>,
    /// Nanoseconds to look one request up in the plan cache, if it is on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cache_hit_ns: Option<f64>,
}
