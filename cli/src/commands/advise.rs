use super::question::Question;
use crate::arguments::parse_share;
use crate::failure::{Ending, Verdict};
use crate::terminal;
use crate::words::{self, count, figure, row};
use std::io::{self, Write};
use std::path::PathBuf;
use throng_benches::{AdviceQuestion, Harness, parse_agents};
use throng_reports::advice::{Advice, Stack};

const EXAMPLES: &str = "\
Examples:
  throng advise town --agents 12000 --ms 1
  throng advise level.toml --agents 3000 --ms 2 --device snapdragon-855
  throng advise level.toml --ms 1 --selector bt --drift 10     Keeps the selector; allows more drift

A layer that you name, and a parameter that you set, stay as they are.";

/// Pick the truest layers and settings that fit a crowd into a time; exit 1 if none do
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Advise {
    /// The size of the crowd [default: the scenario's]
    #[arg(long, value_name = "N", value_parser = parse_agents)]
    agents: Option<u64>,
    /// How far goals, departures and trip times may stray from those of the full stack
    #[arg(long, value_name = "PERCENT", default_value = "5", value_parser = parse_share)]
    drift: f64,
    /// Agents that may get stuck
    #[arg(long, value_name = "N", default_value_t = 0)]
    stuck: u64,
    /// The folder for the plot and the figures [default: a new one under throng-results]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the advice as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    question: Question,
}

impl Advise {
    pub(crate) fn run(self, out: &mut dyn Write) -> Ending {
        let pinned = self.question.named_layers();
        let mut question = AdviceQuestion::new(self.question.asked()?);
        (question.agents, question.pinned, question.out) = (self.agents, pinned, self.out);
        (question.most_drift, question.most_stuck) = (self.drift, self.stuck);

        let spinner = terminal::spinner();
        let mut tell = |stage: &str| spinner.set_message(stage.to_owned());
        let advice = Harness::default().advise(&question, &mut tell);
        spinner.finish_and_clear();
        let advice = advice?;
        advice.warnings.iter().for_each(terminal::warn);
        Verdict::passed_if(advice.fits).after(match self.json {
            true => super::print_json(out, &advice),
            false => print(out, &advice, &question.budget.scenario),
        })
    }
}

fn print(out: &mut dyn Write, advice: &Advice, scenario: &str) -> io::Result<()> {
    let place = super::question::place(advice.device.as_deref());
    let (agents, ms) = (count(advice.agents), advice.budget_ms);
    match &advice.pick {
        Some(pick) => {
            writeln!(
                out,
                "{agents} agents fit a p99 tick of {ms} ms on {place}. Ship: {}.",
                pick.name
            )?;
            print_pick(out, advice, pick, scenario)?;
        }
        None => {
            writeln!(
                out,
                "No working stack fits {agents} agents in a p99 tick of {ms} ms on {place}."
            )?;
            row(out, "timed", super::question::stretch(&advice.stretch, advice.cache))?;
            writeln!(out, "\nWhat would fit:")?;
            advice.remedies.iter().try_for_each(|remedy| writeln!(out, "  - {remedy}"))?;
        }
    }
    print_others(out, advice)?;
    writeln!(
        out,
        "\nDetail is the share of the full stack's avoidance that still runs. Drift is the largest"
    )?;
    writeln!(out, "change from the full stack in goals, departures or trips. Plot: {}", advice.plot)
}

fn print_pick(
    out: &mut dyn Write,
    advice: &Advice,
    pick: &Stack,
    scenario: &str,
) -> io::Result<()> {
    let beside = [("warm", pick.warm_p99_ms), ("as seen", pick.as_seen_p99_ms)];
    let beside =
        beside.iter().filter_map(|(name, ms)| Some(format!("; {name} {} ms", figure((*ms)?))));
    let p99 = figure(pick.p99_ms);
    row(
        out,
        "p99 tick",
        format!("{p99} ms on the slowest fresh seed{}", beside.collect::<String>()),
    )?;
    if let Some([low, high]) = pick.p99_range_ms.map(|range| range.map(figure)) {
        row(out, "", format!("{low} to {high} ms is plausible: no crowd ran on that device"))?;
    }
    row(out, "timed", super::question::stretch(&advice.stretch, advice.cache))?;
    row(out, "layers", words::stack(&pick.combination))?;
    let awake = count((pick.awake_share * advice.agents as f64).round() as u64);
    row(
        out,
        "awake",
        format!("about {awake} agents ({}) steer and avoid", whole(pick.awake_share)),
    )?;
    let (seconds, drift) = (advice.watched_s, tenths(pick.drift));
    row(out, "crowd", format!("works for the {seconds} s watched, with a drift of {drift}"))?;

    let arguments = [scenario, "--agents", &advice.agents.to_string()].map(words::quoted);
    let flags: Vec<String> = pick.flags.iter().map(|flag| words::quoted(flag)).collect();
    writeln!(out, "\nRun it:\n  throng run {} {}", arguments.join(" "), flags.join(" "))?;
    if !advice.settings.is_empty() {
        writeln!(out, "\nOr keep the settings in the scenario file, and give only the layers:")?;
        advice.settings.lines().try_for_each(|line| writeln!(out, "  {line}"))?;
    }
    if !advice.compromises.is_empty() {
        writeln!(out, "\nWhat each compromise buys, on the first seed:")?;
    }
    for compromise in &advice.compromises {
        let [ms, detail, drift] = [
            compromise.p99_ms.map(figure),
            compromise.detail.map(whole),
            compromise.drift.map(tenths),
        ]
        .map(|both| both.join(" → "));
        writeln!(out, "  {}: {ms} ms, detail {detail}, drift {drift}", compromise.name)?;
    }
    Ok(())
}

fn print_others(out: &mut dyn Write, advice: &Advice) -> io::Result<()> {
    if !advice.front.is_empty() {
        writeln!(out, "\nOther stacks worth having:\n    p99 ms  detail  drift")?;
    }
    for stack in &advice.front {
        let (ms, detail, drift) = (figure(stack.p99_ms), whole(stack.detail), tenths(stack.drift));
        let over = if stack.fits { "" } else { " (over budget)" };
        writeln!(out, "  {ms:>8} {detail:>7} {drift:>6}  {}{over}", stack.name)?;
    }
    if !advice.swaps.is_empty() {
        writeln!(
            out,
            "\nOne change at a time, with {} (mean tick, caches warm):",
            advice.swapped_into
        )?;
    }
    let width = advice.swaps.iter().map(|swap| swap.name.chars().count()).max().unwrap_or(0);
    for swap in &advice.swaps {
        let cost = swap.cost.map(|cost| format!("{cost:.2}×"));
        let result: Vec<String> = cost.into_iter().chain(swap.faults.clone()).collect();
        writeln!(out, "  {:width$}  {}", swap.name, result.join("; "))?;
    }
    Ok(())
}

fn whole(share: f64) -> String {
    if share < 0.095 { tenths(share) } else { format!("{:.0}%", 100.0 * share) }
}

fn tenths(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
