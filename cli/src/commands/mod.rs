//! One file for each command: its arguments, and a `run` that prints its results to `out`.

mod advise;
mod budget;
mod calibrate;
mod check;
mod compare;
mod completions;
mod explain;
mod graph;
mod init;
mod list;
mod question;
mod report;
mod run;
mod sweep;
mod validate;

use crate::failure::Ending;
use std::io::Write;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Sweep(sweep::Sweep),
    Run(run::Run),
    Budget(budget::Budget),
    Advise(advise::Advise),
    Compare(compare::Compare),
    Report(report::Report),
    Calibrate(calibrate::Calibrate),
    Validate(validate::Validate),
    Explain(explain::Explain),
    Graph(graph::Graph),
    Check(check::Check),
    List(list::List),
    Init(init::Init),
    Completions(completions::Completions),
}

impl Command {
    pub(crate) fn run(self, out: &mut dyn Write) -> Ending {
        match self {
            Self::Sweep(command) => command.run(out),
            Self::Run(command) => command.run(out),
            Self::Budget(command) => command.run(out),
            Self::Advise(command) => command.run(out),
            Self::Compare(command) => command.run(out),
            Self::Report(command) => command.run(out),
            Self::Calibrate(command) => command.run(out),
            Self::Validate(command) => command.run(out),
            Self::Explain(command) => command.run(out),
            Self::Graph(command) => command.run(out),
            Self::Check(command) => command.run(out),
            Self::List(command) => command.run(out),
            Self::Init(command) => command.run(out),
            Self::Completions(command) => command.run(out),
        }
    }
}

fn print_json(out: &mut dyn Write, value: &impl serde::Serialize) -> std::io::Result<()> {
    writeln!(out, "{}", serde_json::to_string_pretty(value)?)
}
