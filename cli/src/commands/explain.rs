use crate::arguments::Crowd;
use crate::failure::{Ending, Verdict};
use crate::terminal;
use std::io::Write;
use throng_benches::Harness;
use throng_layers::{AgentId, Problem};

const EXAMPLES: &str = "\
Examples:
  throng explain town --agent 7 --at 30
  throng explain workshop --agent 0 --at 12.5 --selector utility --planner astar --json";

/// Say why one agent does what it does
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Explain {
    /// A built-in's name, a scenario file or a map file
    scenario: String,
    /// The agent's id, counted from 0
    #[arg(long, value_name = "N")]
    agent: u32,
    /// The moment, in simulated seconds; 0 is just after the first tick
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0)]
    at: f64,
    /// Print the explanation as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    crowd: Crowd,
}

impl Explain {
    pub(crate) fn run(self, out: &mut dyn Write) -> Ending {
        let mut run = Harness::default().start(&self.crowd.setup(self.scenario)?)?;
        run.stand_ins().iter().for_each(terminal::note);
        // Before the first tick nobody has decided anything.
        let ticks = if self.at == 0.0 { Ok(1) } else { run.ticks_in(Some(self.at)) };
        let ticks =
            ticks.map_err(|problem| Problem::new(problem.message.replace("`seconds`", "`at`")))?;
        let (id, bar) = (AgentId(self.agent), terminal::progress(ticks.into()));
        let mut left_at = None;
        for _ in 0..ticks {
            let was_there = run.simulation().agent(id).is_ok();
            run.tick();
            bar.inc(1);
            if was_there && run.simulation().agent(id).is_err() {
                left_at = Some(run.simulation().time());
                break;
            }
        }
        bar.finish_and_clear();
        let Ok(explanation) = run.simulation().explain(id) else {
            let highest = run.simulation().agents().map(|agent| agent.id.0).max();
            let cause = match (left_at, highest) {
                (Some(time), _) => format!("it left at {time:.2} s; give an earlier --at"),
                (None, Some(highest)) => format!("the ids then run from 0 to {highest}"),
                (None, None) => "nobody is there then".to_owned(),
            };
            let (agent, at) = (self.agent, self.at);
            return Err(
                Problem::new(format!("there is no agent {agent} at {at} s: {cause}")).into()
            );
        };
        if self.json {
            super::print_json(out, &explanation)?;
        } else {
            writeln!(out, "{}", explanation.to_string().trim_end())?;
        }
        Ok(Verdict::Done)
    }
}
