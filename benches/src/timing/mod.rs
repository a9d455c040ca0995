//! Timing the work, and not the machine.
//!
//! A tick that is replayed does exactly the same work, so its best time over several replays is
//! its own cost: real spikes survive, and interruptions do not. A shared machine also runs slowly
//! for seconds on end, so the trials of a batch take turns until they settle.

mod best;
mod cold;
mod effort;
mod runs;
mod series;
mod stopwatch;
mod tape;
mod yardstick;

pub(crate) use effort::{Effort, MOST_REPLAYS};
pub(crate) use stopwatch::Stopwatch;
pub(crate) use tape::{Ending, LEAD_IN, Tape};

use crate::clock::Clock;
use yardstick::Yardstick;

/// Replays each of `batch` as `effort` says. `between` is called now and then, with the share
/// of the replays that is roughly done.
pub(crate) fn replay_all(
    clock: &dyn Clock,
    batch: &mut Vec<&mut Stopwatch>,
    effort: Effort,
    between: &mut dyn FnMut(f64),
) {
    let yardstick = &mut Yardstick::new(clock);
    let warm_share = if batch.iter().any(|it| it.is_to_go_cold()) { 0.5 } else { 1.0 };
    take_turns(yardstick, batch, effort, &mut |done| between(done * warm_share));
    batch.retain(|stopwatch| stopwatch.is_to_go_cold());
    batch.iter_mut().for_each(|stopwatch| stopwatch.go_cold());
    take_turns(yardstick, batch, effort, &mut |done| between(0.5 + done / 2.0));
}

/// Gives the next replay to whichever trial has used least of its allowance, until none wants more.
/// So each one's replays are spread over the whole batch.
fn take_turns(
    yardstick: &mut Yardstick<'_>,
    batch: &mut [&mut Stopwatch],
    effort: Effort,
    between: &mut dyn FnMut(f64),
) {
    let began_s = yardstick.clock().seconds();
    for turn in 1.. {
        let allowances = effort.allowances(batch.iter().map(|stopwatch| stopwatch.series()));
        let used =
            batch.iter().zip(allowances).map(|(it, allowed_s)| it.series().spent_s / allowed_s);
        let mut queue: Vec<(usize, f64)> = used.enumerate().collect();
        queue.sort_by(|a, b| a.1.total_cmp(&b.1));
        let elapsed_s = yardstick.clock().seconds() - began_s;
        let next = queue.into_iter().find(|&(index, used)| {
            let stopwatch = &mut *batch[index];
            let effort = if stopwatch.is_to_go_cold() { effort.for_ranking() } else { effort };
            let is_owed = !stopwatch.review(yardstick) && used < 1.0;
            !stopwatch.has_failed() && effort.wants_more(stopwatch.series(), is_owed, elapsed_s)
        });
        let Some((index, used)) = next else { break };
        batch[index].replay(yardstick);
        yardstick.review();
        if turn % batch.len() == 0 {
            between(used.min(1.0));
        }
    }
}
