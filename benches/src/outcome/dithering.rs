//! Noticing a selector that changes its mind on tick after tick, which inflates every cost below it.

use throng_reports::results::Measurement;

/// Changes of goal in an agent-second. `skirmish`, the most restless built-in, makes about 0.25.
const MOST_SWITCHES: f64 = 2.0;
/// Simulated seconds. In a shorter run, everyone's first goal alone would pass that rate.
const SHORTEST_RUN: f64 = 2.0;

pub(crate) fn dithering_warning(run: &Measurement) -> Option<String> {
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
