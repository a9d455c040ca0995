//! What a crowd did that makes its cost misleading, each with its cause and its remedy.

use super::planless::NO_PLAN_AFTER;
use super::search_limit::search_limit_warning;
use throng_reports::numbers::{count, counted};
use throng_reports::results::Measurement;

/// Changes of goal in an agent-second. `skirmish`, the most restless built-in, makes about 0.25.
const MOST_SWITCHES: f64 = 2.0;
/// Simulated seconds. In a shorter run, everyone's first goal alone would pass that rate.
const SHORTEST_RUN: f64 = 2.0;
/// The share of the crowd that actions may take out for good before the times are another crowd's.
const MOST_DESPAWNED: f64 = 0.1;

pub(crate) fn warnings(run: &Measurement) -> Vec<String> {
    [
        dithering(run),
        search_limit_warning(run),
        no_plan(run),
        dwindling(run),
        towed(run),
        unwatched(run),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// A selector that changes its mind on tick after tick inflates every cost below it.
fn dithering(run: &Measurement) -> Option<String> {
    let agent_seconds = run.agent_ticks as f64 * run.seconds / run.ticks as f64;
    let rate = *run.work.get("goal_switches")? as f64 / agent_seconds;
    (rate > MOST_SWITCHES && run.seconds >= SHORTEST_RUN).then(|| {
        format!(
            "Agents change goal {rate:.0} times a second, so much of the time goes on plans that are \
             dropped. A goal that fails is probably requested again at once: see `throng explain`, \
             and give the policy a pause after a failure."
        )
    })
}

fn unwatched(run: &Measurement) -> Option<String> {
    run.lod.as_ref().filter(|lod| lod.awake_share == 0.0 && run.agent_ticks > 0).map(|_| {
        "Nobody came near enough to a viewer to be awake, so these times hold no steering or \
         avoidance. See that a `[[viewer]]` is where the player will be."
            .to_owned()
    })
}

fn towed(run: &Measurement) -> Option<String> {
    run.traffic.filter(|traffic| traffic.removed > 0).map(|traffic| {
        format!(
            "{} stood for three minutes and had to be taken off the map, so the traffic flows \
             better than it would in a game. Use fewer vehicles, or fewer people on shared streets.",
            counted(traffic.removed as usize, "vehicle")
        )
    })
}

fn no_plan(run: &Measurement) -> Option<String> {
    (run.outcome.no_plan > 0).then(|| {
        format!(
            "{} had a goal and no plan for {NO_PLAN_AFTER} s, so the times are not those of a \
             working crowd. `throng explain` says what is in the way: give a full place more \
             `capacity`, or the policy another goal to fall back on.",
            counted(run.outcome.no_plan as usize, "agent")
        )
    })
}

fn dwindling(run: &Measurement) -> Option<String> {
    let left: u64 = run.tiers.to_array().iter().sum();
    // Those who respawn are despawned too, and leave the crowd as large as it was.
    let gone = run.outcome.despawned.min(run.agents.saturating_sub(left + run.outcome.exited));
    (gone as f64 > MOST_DESPAWNED * run.agents as f64).then(|| {
        format!(
            "Actions despawned agents until {} of {} were left, so the later ticks are those of a \
             smaller crowd. To time a steady one, use `fate = \"respawn\"`.",
            count(left),
            count(run.agents)
        )
    })
}
