//! How long a sweep will take, from a short run of each stack at a small size.

use super::Plan;
use super::measure::check_shard;
use crate::inputs::InputsCache;
use crate::meter::Metered;
use crate::timing::Effort;
use crate::trial::Point;
use crate::{Harness, choices};
use std::collections::BTreeMap;
use std::time::Instant;
use throng_layers::Problem;
use throng_reports::results::{Combination, LAYERS, Shard};

const PILOT_AGENTS: u64 = 500;
/// With LOD on, a crowd this large has about as many agents awake as any larger one.
const LOD_PILOT_AGENTS: u64 = 16_000;
/// The first half is not counted: on the first ticks everyone plans and routes at once.
const PILOT_TICKS: u32 = 40;
/// The checks and the bookkeeping between ticks add about this share.
const OVERHEAD: f64 = 0.1;

/// A combination, and roughly what it will cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimated {
    /// What will run.
    pub combination: Combination,
    /// Wall seconds for all of its repeats, or why it will fail.
    pub seconds: Result<f64, Problem>,
}

#[derive(Clone, Copy)]
struct Pilot {
    start_s: f64,
    agent_tick_s: f64,
    /// None if there are no vehicles.
    vehicle_tick_s: Option<f64>,
    /// The part of a tick that does not grow with the crowd.
    fixed_tick_s: f64,
    /// Ticks of warm-up, and ticks timed.
    ticks: [u32; 2],
}

impl Harness {
    /// Estimates each combination of a shard. It errs high where LOD is on or a scene empties.
    #[doc(hidden)]
    pub fn estimate(&self, plan: &Plan, shard: Option<Shard>) -> Result<Vec<Estimated>, Problem> {
        check_shard(shard)?;
        let (mut pilots, mut cache) = (BTreeMap::new(), InputsCache::default());
        let estimate = |point: &Point| {
            let mut small = point.clone();
            small.combination.agents = match point.combination.agents {
                LOD_PILOT_AGENTS.. if point.combination.lod != "off" => LOD_PILOT_AGENTS,
                agents => agents.min(PILOT_AGENTS),
            };
            let pilot = pilots
                .entry(small.combination.clone())
                .or_insert_with(|| self.pilot(&small, plan.seed(0), &mut cache));
            let seconds = pilot.clone().and_then(|pilot: Pilot| {
                let mut tick_s =
                    pilot.fixed_tick_s + pilot.agent_tick_s * point.combination.agents as f64;
                if let Some(vehicle_tick_s) = pilot.vehicle_tick_s {
                    // Their number may be given, or may follow from a map that grows with the crowd.
                    let vehicles = point.cached(plan.seed(0), &mut cache)?.scenario.traffic.count;
                    tick_s += vehicle_tick_s * vehicles as f64;
                }
                let [warm_up_s, timed_s] = pilot.ticks.map(|ticks| tick_s * f64::from(ticks));
                let first_s = (pilot.start_s + warm_up_s + timed_s) * (1.0 + OVERHEAD);
                let effort = Effort::FULL.at_most(plan.sweep.replays);
                let replays_s = effort.likely_s(timed_s, pilot.ticks[1], point.combination.cache);
                let limit_s = plan.sweep.time_limit_s;
                let trial_s = if first_s > limit_s { limit_s } else { first_s + replays_s };
                Ok(trial_s * f64::from(plan.sweep.seeds))
            });
            Estimated { combination: point.combination.clone(), seconds }
        };
        Ok(plan.points_of(shard).into_iter().map(estimate).collect())
    }

    fn pilot(&self, point: &Point, seed: u64, cache: &mut InputsCache) -> Result<Pilot, Problem> {
        let inputs = point.cached(seed, cache)?;
        let began = Instant::now();
        let config = choices::config(&point.combination, seed)?;
        let mut simulation = Metered::start(&inputs, &config, self.registry())?.simulation;
        (0..PILOT_TICKS / 2).for_each(|_| simulation.tick());
        let start_s = began.elapsed().as_secs_f64();
        let mut timed: Vec<_> =
            (0..PILOT_TICKS / 2).map(|_| self.clock().tick(&mut simulation)).collect();
        timed.sort_by(|a, b| a.total_ns.total_cmp(&b.total_ns));
        let median = &timed[timed.len() / 2];
        let sleeps = point.combination.agents == LOD_PILOT_AGENTS
            && simulation.agents().any(|agent| !agent.awake);
        let awake_only =
            LAYERS.iter().zip(median.layer_ns).filter(|it| ["steer", "avoid"].contains(it.0));
        let fixed_ns: f64 = if sleeps { awake_only.map(|(_, ns)| ns).sum() } else { 0.0 };
        let crowd_ns = median.total_ns - fixed_ns - median.traffic_ns.unwrap_or(0.0);
        let agent_tick_s = crowd_ns / median.agents.max(1) as f64 / 1e9;
        let vehicles = inputs.scenario.traffic.count as f64;
        let vehicle_tick_s = median.traffic_ns.map(|ns| ns / vehicles / 1e9);
        let ticks = inputs.timed_window(point.window).ticks(inputs.scenario.dt);
        Ok(Pilot { start_s, agent_tick_s, vehicle_tick_s, fixed_tick_s: fixed_ns / 1e9, ticks })
    }
}
