use super::question::{self, Question};
use crate::failure::{Ending, Verdict};
use crate::terminal;
use crate::words::{self, count, figure, row};
use std::io::{self, Write};
use throng_benches::{DeviceProfile, Harness, parse_agents};
use throng_reports::results::{BudgetAnswer, Cache, TimedCrowd};

const EXAMPLES: &str = "\
Examples:
  throng budget town --ms 2
  throng budget town --ms 2 --lod distance --device snapdragon-855
  throng budget level.toml --ms 1 --at-least 800      Exits 1 if 800 agents do not fit";

/// Find the largest crowd whose p99 tick fits a time
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Budget {
    /// Exit with status 1 unless this many agents fit
    #[arg(long, value_name = "N", value_parser = parse_agents, default_value = "1")]
    at_least: u64,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    question: Question,
}

impl Budget {
    pub(crate) fn run(self, out: &mut dyn Write) -> Ending {
        let question = self.question.asked()?;
        let spinner = terminal::spinner();
        let mut tell =
            |stage: &str, agents| spinner.set_message(format!("{stage}: {} agents", count(agents)));
        let answer = Harness::default().budget(&question, &mut tell);
        spinner.finish_and_clear();
        let answer = answer?;
        answer.warnings.iter().for_each(terminal::warn);
        let verdict = Verdict::passed_if(answer.agents >= self.at_least);
        verdict.after(match self.json {
            true => super::print_json(out, &answer),
            false => print(out, &answer, question.device.as_ref()),
        })
    }
}

fn print(
    out: &mut dyn Write,
    answer: &BudgetAnswer,
    device: Option<&DeviceProfile>,
) -> io::Result<()> {
    let [agents, low, high] = [answer.agents, answer.agents_low, answer.agents_high].map(count);
    let place = question::place(answer.device.as_deref());
    let fit = match answer.agents {
        0 => "Not even one agent fits".to_owned(),
        _ if answer.capped => format!("At least {agents} agents fit"),
        _ => format!("{agents} agents fit"),
    };
    writeln!(out, "{fit} a p99 tick of {} ms on {place}.", answer.budget_ms)?;
    row(out, "range", format!("{low} to {high} agents"))?;
    if let Some(present) = answer.agents_present.filter(|&it| it * 100 < answer.agents * 98) {
        row(
            out,
            "present",
            format!("at most {} of them at once, in the seconds timed", count(present)),
        )?;
    }
    if let Some(warm) = answer.agents_warm {
        row(
            out,
            "warm",
            format!("about {} agents, if nothing cleared the caches between ticks", count(warm)),
        )?;
    } else if answer.combination.cache == Cache::Warm {
        row(out, "warm", "a game's frame clears the caches, so a game will fit fewer")?;
    }
    if let Some(stretch) = &answer.stretch {
        row(out, "timed", question::stretch(stretch, answer.combination.cache))?;
    }
    answer.timed.iter().try_for_each(|timed| print_times(out, timed))?;
    row(out, "scenario", words::scenario(&answer.combination))?;
    row(out, "layers", words::stack(&answer.combination))?;
    row(out, "limit", format!("`{}` costs most", answer.limiting_layer))?;
    let awake = count((answer.awake_share * answer.agents as f64).round() as u64);
    row(out, "awake", format!("{awake} agents ({})", words::percent(answer.awake_share)))?;
    if let Some(bytes) = answer.memory_bytes {
        row(out, "memory", format!("{}, map included", words::bytes(bytes)))?;
    }
    row(out, "timed on", &answer.machine)?;
    let Some(device) = device else { return Ok(()) };
    row(out, "basis", format!("a single-core score of {} ({})", device.score, device.source))?;
    row(out, "", "No crowd ran on that device. Run `throng budget` there for the real answer.")
}

fn print_times(out: &mut dyn Write, timed: &TimedCrowd) -> io::Result<()> {
    let [best, seen] = [timed.tick_ms, timed.replays.as_seen_ms].map(|ms| {
        let [p50, p99, max] = [ms.p50, ms.p99, ms.max].map(figure);
        format!("median {p50}, p99 {p99}, slowest {max} ms")
    });
    let (agents, replays) = (count(timed.agents), timed.replays.count);
    row(out, "ticks", format!("{best}: {agents} agents here, each tick's best of {replays}"))?;
    row(out, "as seen", format!("{seen}, in a typical replay"))
}
