//! The figures that the report reads from a run. Each is a [`Metric`](super::Metric).

use crate::results::Measurement;

/// An agent counts as stuck after this long, so a shorter run cannot find any.
const STUCK_AFTER_S: f64 = 60.0;
const VEHICLE_STUCK_AFTER_S: f64 = 120.0;

pub(crate) fn per(amount: f64, divisor: f64) -> Option<f64> {
    (divisor > 0.0).then(|| amount / divisor)
}

fn agent_minutes(run: &Measurement) -> Option<f64> {
    per(run.agent_ticks as f64 * run.seconds / 60.0, run.ticks as f64)
}

pub(crate) fn work(run: &Measurement, name: &str) -> Option<f64> {
    run.work.get(name).map(|&count| count as f64)
}

pub(crate) fn work_per_agent_tick(run: &Measurement, name: &str) -> Option<f64> {
    per(work(run, name)?, run.agent_ticks as f64)
}

pub(crate) fn p50(run: &Measurement) -> Option<f64> {
    Some(run.tick_ms.p50)
}

pub(crate) fn p99(run: &Measurement) -> Option<f64> {
    Some(run.tick_ms.p99)
}

/// Of a run that was timed cold.
pub(crate) fn warm_p50(run: &Measurement) -> Option<f64> {
    Some(run.warm_tick_ms?.p50)
}

pub(crate) fn warm_p99(run: &Measurement) -> Option<f64> {
    Some(run.warm_tick_ms?.p99)
}

/// In a typical single replay, interruptions included.
pub(crate) fn p50_as_seen(run: &Measurement) -> Option<f64> {
    Some(run.replays?.as_seen_ms.p50)
}

pub(crate) fn p99_as_seen(run: &Measurement) -> Option<f64> {
    Some(run.replays?.as_seen_ms.p99)
}

/// Agents present in the mean tick.
pub(crate) fn mean_crowd(run: &Measurement) -> Option<f64> {
    per(run.agent_ticks as f64, run.ticks as f64)
}

/// Mean nanoseconds per agent-tick.
pub(crate) fn cost(run: &Measurement) -> Option<f64> {
    Some(run.ns_per_agent_tick)
}

pub(crate) fn worst_over_median(run: &Measurement) -> Option<f64> {
    per(run.tick_ms.max, run.tick_ms.p50)
}

pub(crate) fn awake(run: &Measurement) -> Option<f64> {
    Some(run.lod.as_ref()?.awake_share)
}

pub(crate) fn peak_bytes(run: &Measurement) -> Option<f64> {
    Some(run.memory?.peak_bytes as f64)
}

/// Goals completed per agent-minute, where agents have goals.
pub(crate) fn goal_rate(run: &Measurement) -> Option<f64> {
    let has_goals = run.contest.is_some() || run.outcome.goals_completed > 0;
    per(run.outcome.goals_completed as f64, agent_minutes(run)?).filter(|_| has_goals)
}

/// The same for one goal, which a run that never completed it does not list.
pub(crate) fn rate_of_goal(run: &Measurement, goal: &str) -> Option<f64> {
    per(run.outcome.goals_by_kind.get(goal).map_or(0.0, |&count| count as f64), agent_minutes(run)?)
}

pub(crate) fn progress(run: &Measurement) -> Option<f64> {
    run.outcome.progress_m_s
}

pub(crate) fn exited(run: &Measurement) -> Option<f64> {
    Some(run.outcome.exited as f64)
}

pub(crate) fn despawned(run: &Measurement) -> Option<f64> {
    Some(run.outcome.despawned as f64)
}

pub(crate) fn overlap(run: &Measurement) -> Option<f64> {
    Some(run.outcome.overlap_share)
}

pub(crate) fn overlap_in_view(run: &Measurement) -> Option<f64> {
    run.outcome.overlap_share_by_tier.high
}

pub(crate) fn stuck_share(run: &Measurement) -> Option<f64> {
    let could_tell = run.outcome.stuck > 0 || run.warm_up_s + run.seconds > STUCK_AFTER_S;
    per(run.outcome.stuck as f64, run.agents as f64).filter(|_| could_tell)
}

pub(crate) fn no_plan_share(run: &Measurement) -> Option<f64> {
    per(run.outcome.no_plan as f64, run.agents as f64)
}

pub(crate) fn outside(run: &Measurement) -> Option<f64> {
    Some(run.outcome.outside_walkable as f64)
}

pub(crate) fn red_lights(run: &Measurement) -> Option<f64> {
    Some(run.outcome.red_light_entries as f64)
}

pub(crate) fn leaked_claims(run: &Measurement) -> Option<f64> {
    Some(run.outcome.leaked_claims as f64)
}

pub(crate) fn trip_seconds(run: &Measurement) -> Option<f64> {
    run.town?.trip_mean_s
}

pub(crate) fn ns_per_decision(run: &Measurement) -> Option<f64> {
    per(run.layers.select, work_per_agent_tick(run, "decisions")?)
}

pub(crate) fn ns_per_plan(run: &Measurement) -> Option<f64> {
    per(run.layers.plan, work_per_agent_tick(run, "plans")?)
}

pub(crate) fn plan_cache_hits(run: &Measurement) -> Option<f64> {
    per(work(run, "plan_cache_hits")?, work(run, "plans")?)
}

/// Goal switches per agent-minute.
pub(crate) fn switch_rate(run: &Measurement) -> Option<f64> {
    per(work(run, "goal_switches")?, agent_minutes(run)?)
}

pub(crate) fn vehicles(run: &Measurement) -> Option<f64> {
    Some(run.traffic?.vehicles as f64)
}

/// Milliseconds of the mean tick that go on vehicles.
pub(crate) fn traffic_ms(run: &Measurement) -> Option<f64> {
    Some(run.layers.traffic? * mean_crowd(run)? / 1e6)
}

pub(crate) fn vehicle_cost(run: &Measurement) -> Option<f64> {
    Some(run.traffic?.ns_per_vehicle_tick)
}

/// Metres per second, standing included.
pub(crate) fn vehicle_speed(run: &Measurement) -> Option<f64> {
    Some(run.traffic?.mean_speed_m_s)
}

pub(crate) fn stuck_vehicle_share(run: &Measurement) -> Option<f64> {
    let (stuck, length) = (run.traffic?.stuck, run.warm_up_s + run.seconds);
    per(stuck as f64, vehicles(run)?).filter(|_| stuck > 0 || length > VEHICLE_STUCK_AFTER_S)
}

pub(crate) fn collisions(run: &Measurement) -> Option<f64> {
    Some(run.traffic?.collisions as f64)
}

pub(crate) fn people_hit(run: &Measurement) -> Option<f64> {
    Some(run.traffic?.people_hit as f64)
}

pub(crate) fn vehicle_red_lights(run: &Measurement) -> Option<f64> {
    Some(run.traffic?.red_light_entries as f64)
}

pub(crate) fn vehicles_removed(run: &Measurement) -> Option<f64> {
    Some(run.traffic?.removed as f64)
}
