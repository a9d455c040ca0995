//! A run's figures, as `throng run` prints them.

use crate::words::{self, bytes, count, counted, figure, percent, row};
use std::cmp::Reverse;
use std::io::{self, Write};
use throng_benches::RunSummary;
use throng_reports::results::{Measurement, Outcome, Traffic};

/// Kinds of goal that are named. A generated policy has up to 64.
const MOST_KINDS: usize = 12;

pub(crate) fn print(out: &mut dyn Write, summary: &RunSummary) -> io::Result<()> {
    let RunSummary { measurement: run, combination, provenance, seed, .. } = summary;
    let (scenario, agents) = (words::scenario(combination), counted(run.agents as usize, "agent"));
    let (seconds, ticks) = (figure(run.seconds), count(run.ticks));
    let name = &provenance.scenario_name;
    if !name.eq_ignore_ascii_case(&combination.scenario) {
        writeln!(out, "{}", words::one_line(name))?;
    }
    writeln!(out, "{scenario}: {agents} for {seconds} s ({ticks} ticks), seed {seed}")?;
    writeln!(out, "{}", words::stack(combination))?;
    writeln!(out, "\nCost, on {} with {}", provenance.machine, provenance.simd)?;
    cost(out, run)?;
    writeln!(out, "\nOutcome")?;
    life(out, run)?;
    faults(out, summary)?;
    run.traffic.map_or(Ok(()), |it| traffic(out, &it, run.seconds))?;
    writeln!(out, "\nState hash {}", run.state_hash)
}

fn cost(out: &mut dyn Write, run: &Measurement) -> io::Result<()> {
    let [p50, p99, max] = [run.tick_ms.p50, run.tick_ms.p99, run.tick_ms.max].map(figure);
    row(out, "tick", format!("{p50} ms median, {p99} ms p99, {max} ms at worst"))?;
    row(out, "agent", format!("{} ns a tick", figure(run.ns_per_agent_tick)))?;
    let layers = run.layers.named();
    row(out, "by layer", listed(layers.map(|(layer, ns)| format!("{layer} {ns:.1}"))))?;
    let per_tick =
        |key: &str| run.work.get(key).map_or(0.0, |&n| n as f64 / run.ticks.max(1) as f64);
    let work = ["neighbour_tests", "plan_expansions", "route_searches"]
        .map(|key| format!("{} {}", figure(per_tick(key)), key.replace('_', " ")));
    row(out, "work", format!("{} a tick", listed(work)))?;
    let waits = run.waits.iter().filter(|(_, wait)| wait.mean_s > 0.0);
    let waits = listed(waits.map(|(queue, wait)| {
        let longest = wait.max_s.map(|s| format!(" (at most {} s)", figure(s)));
        format!("{} s to {queue}{}", figure(wait.mean_s), longest.unwrap_or_default())
    }));
    if !waits.is_empty() {
        row(out, "waits", waits)?;
    }
    if let Some(lod) = run.lod.as_ref().filter(|lod| lod.awake_share < 1.0) {
        let [high, medium, low, off] = run.tiers.to_array().map(count);
        let tiers = format!("{high} high, {medium} medium, {low} low, {off} off at the end");
        row(out, "lod", format!("{} awake; {tiers}", percent(lod.awake_share)))?;
    }
    let Some(memory) = run.memory else { return Ok(()) };
    let each = count(memory.peak_bytes / run.agents.max(1));
    row(
        out,
        "memory",
        format!("{}, or {each} bytes an agent, map included", bytes(memory.peak_bytes)),
    )
}

fn life(out: &mut dyn Write, run: &Measurement) -> io::Result<()> {
    let Outcome { goals_completed, exited, despawned, .. } = run.outcome;
    let [goals, exited, despawned] = [goals_completed, exited, despawned].map(count);
    let despawned = run.contest.map(|_| format!(", {despawned} despawned")).unwrap_or_default();
    row(out, "done", format!("{goals} goals completed, {exited} agents exited{despawned}"))?;
    if !run.outcome.goals_by_kind.is_empty() {
        row(out, "goals", goals_by_kind(&run.outcome))?;
    }
    let queued = run.outcome.places.iter().filter(|(_, it)| it.waited + it.gave_up > 0);
    for ((kind, used), label) in
        queued.take(MOST_KINDS).zip(["queues"].into_iter().chain(std::iter::repeat("")))
    {
        let [rate, mean, longest] =
            [used.per_minute, used.mean_wait_s, used.longest_wait_s].map(figure);
        let [served, waited, gave_up] = [used.served, used.waited, used.gave_up].map(count);
        let loads =
            used.mean_load.map(|load| format!(", {} in a batch", figure(load))).unwrap_or_default();
        let waits = format!("{waited} waited {mean} s (at most {longest}), {gave_up} gave up");
        row(
            out,
            label,
            format!("{}: {served} served ({rate} a minute{loads}); {waits}", words::one_line(kind)),
        )?;
    }
    if let Some(speed) = run.outcome.progress_m_s {
        row(out, "progress", format!("{speed:.2} m/s along the route"))?;
    }
    if let Some(town) = run.town {
        let (share, density) = (percent(town.walking_share), town.density_seen);
        row(
            out,
            "walking",
            format!("{share} of agents, among {density:.2} people per m² of pavement"),
        )?;
        if let Some((mean, p95)) = town.trip_mean_s.zip(town.trip_p95_s) {
            let (trips, mean, p95) = (count(town.trips), figure(mean), figure(p95));
            row(out, "trips", format!("{trips} ended: {mean} s on average, 95% within {p95} s"))?;
        }
    }
    match run.contest.and_then(|contest| contest.unmet_need_share) {
        Some(share) => row(out, "needs", format!("one unmet {} of the time", percent(share))),
        None => Ok(()),
    }
}

/// The most often reached first.
fn goals_by_kind(outcome: &Outcome) -> String {
    let mut kinds: Vec<_> = outcome.goals_by_kind.iter().collect();
    kinds.sort_by_key(|&(_, &reached)| Reverse(reached));
    let (named, others) = kinds.split_at(kinds.len().min(MOST_KINDS));
    let named = named.iter().map(|&(name, &n)| format!("{} {}", words::one_line(name), count(n)));
    let rest = count(others.iter().map(|&(_, &reached)| reached).sum::<u64>());
    let rest = format!("and {rest} of {}", words::counted(others.len(), "other kind"));
    listed(named.chain((!others.is_empty()).then_some(rest)))
}

fn faults(out: &mut dyn Write, summary: &RunSummary) -> io::Result<()> {
    let (run, outcome) = (&summary.measurement, &summary.measurement.outcome);
    let [all, walkers] = [outcome.overlap_share, outcome.overlap_share_walkers].map(percent);
    let deepest = outcome.max_penetration_m;
    row(
        out,
        "overlap",
        format!("{all} of the time ({walkers} walking), {deepest:.3} m at deepest"),
    )?;
    let by_tier =
        ["high", "medium", "low", "off"].iter().zip(outcome.overlap_share_by_tier.to_array());
    let by_tier: Vec<String> =
        by_tier.filter_map(|(tier, share)| Some(format!("{tier} {}", percent(share?)))).collect();
    if by_tier.len() > 1 {
        row(out, "", format!("by tier: {}", listed(by_tier)))?;
    }
    let anyone_left = run.tiers.to_array() != [0; 4];
    let stuck = match outcome.stuck {
        0 if run.seconds < 60.0 && anyone_left => "not seen in under 60 s".into(),
        stuck => with_examples(stuck, &summary.stuck_agents),
    };
    let (waited, lost) = (count(outcome.long_waits), count(outcome.no_route));
    row(out, "stuck", format!("{stuck}; {waited} waited over 120 s; {lost} had no route"))?;
    if run.contest.is_some() {
        let planless = match outcome.no_plan {
            0 if run.seconds < 30.0 && anyone_left => "not seen in under 30 s".into(),
            n => format!(
                "{} had a goal and no plan for 30 s",
                with_examples(n, &summary.no_plan_agents)
            ),
        };
        row(out, "no plan", planless)?;
    }
    let outside = with_examples(outcome.outside_walkable, &summary.outside_agents);
    let (red, leaked) = (count(outcome.red_light_entries), count(outcome.leaked_claims));
    row(
        out,
        "faults",
        format!(
            "{outside} outside the walkable area, {red} crossed on red, {leaked} leaked claims"
        ),
    )
}

fn traffic(out: &mut dyn Write, traffic: &Traffic, seconds: f64) -> io::Result<()> {
    let Traffic { vehicles, trips, collisions, people_hit, red_light_entries, removed, .. } =
        *traffic;
    let [vehicles, trips, collisions, hit, red, removed] =
        [vehicles, trips, collisions, people_hit, red_light_entries, removed].map(count);
    let [km, ns, km_h] =
        [traffic.lane_km, traffic.ns_per_vehicle_tick, 3.6 * traffic.mean_speed_m_s].map(figure);
    writeln!(out, "\nTraffic")?;
    row(out, "vehicles", format!("{vehicles} on {km} km of lane, {ns} ns a tick each"))?;
    row(out, "trips", format!("{trips} ended, at {km_h} km/h with stops"))?;
    let stuck =
        if seconds < 120.0 { "not seen in under 120 s".into() } else { count(traffic.stuck) };
    row(out, "stuck", format!("{stuck}; {removed} taken off the map"))?;
    row(
        out,
        "faults",
        format!("{collisions} collisions, {hit} people hit, {red} through a red light"),
    )
}

fn with_examples(number: u64, ids: &[u32]) -> String {
    match ids {
        [] => count(number),
        _ => {
            format!("{} (such as agent {})", count(number), listed(ids.iter().map(u32::to_string)))
        }
    }
}

fn listed(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}
