use crate::arguments::{Layers, Overrides, Pin};
use crate::failure::{Ending, Verdict};
use crate::terminal;
use crate::words::{self, count, row};
use std::io::{self, Write};
use throng_benches::{BudgetQuestion, DeviceProfile, Harness, Window, parse_agents};
use throng_layers::Problem;
use throng_reports::results::BudgetAnswer;

const EXAMPLES: &str = "\
Examples:
  throng budget town --ms 2
  throng budget town --ms 2 --lod distance --device snapdragon-855
  throng budget level.toml --ms 1 --at-least 800      Exits 1 if 800 agents do not fit";

/// Find the largest crowd whose p99 tick fits a time
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Budget {
    /// A built-in's name, a scenario file or a map file
    scenario: String,
    /// Milliseconds that a tick may take
    #[arg(long, default_value_t = 2.0)]
    ms: f64,
    /// Project onto a device: a built-in's name, a profile file, or FILE#NAME
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// Exit with status 1 unless this many agents fit
    #[arg(long, value_name = "N", value_parser = parse_agents, default_value = "1")]
    at_least: u64,
    /// Simulated seconds before timing begins [default: 60]
    #[arg(long, value_name = "SECONDS")]
    warm_up: Option<f64>,
    /// Simulated seconds to time [default: 20]
    #[arg(long)]
    seconds: Option<f64>,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pin: Pin,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    layers: Layers,
}

impl Budget {
    pub(crate) fn run(self, out: &mut dyn Write) -> Ending {
        self.pin.apply()?;
        let mut question = BudgetQuestion::new(self.scenario, self.ms);
        question.config = self.layers.config();
        question.parameters = self.overrides.parameters()?;
        question.device = self.device.as_deref().map(one_device).transpose()?;
        question.window = Window::new(self.warm_up, self.seconds);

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

fn one_device(source: &str) -> Result<DeviceProfile, Problem> {
    <[DeviceProfile; 1]>::try_from(DeviceProfile::find(source)?).map(|[one]| one).map_err(|all| {
        let names: Vec<String> = all.iter().map(DeviceProfile::short_name).collect();
        let names = names.join(", ");
        Problem::new(format!("`{source}` holds several devices ({names}); name one, as FILE#NAME"))
    })
}

fn print(
    out: &mut dyn Write,
    answer: &BudgetAnswer,
    device: Option<&DeviceProfile>,
) -> io::Result<()> {
    let [agents, low, high] = [answer.agents, answer.agents_low, answer.agents_high].map(count);
    let place =
        device.map_or("this machine (measured)".into(), |d| format!("{} (projected)", d.name));
    let fit = match answer.agents {
        0 => "Not even one agent fits".to_owned(),
        _ if answer.capped => format!("At least {agents} agents fit"),
        _ => format!("{agents} agents fit"),
    };
    writeln!(out, "{fit} a p99 tick of {} ms on {place}.", answer.budget_ms)?;
    row(out, "range", format!("{low} to {high} agents"))?;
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
