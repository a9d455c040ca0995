//! The `throng` command: arguments, progress and messages. The work is done in the other crates.

mod arguments;
mod commands;
mod failure;
mod summary;
mod terminal;
mod words;

use clap::{CommandFactory, FromArgMatches, Parser};
use std::io::Write;
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: throng_benches::CountingAllocator = throng_benches::CountingAllocator;

const EXAMPLES: &str = "\
Examples:
  throng sweep                        A first answer in about a minute, with a report
  throng run town --agents 5000       One simulation, with a summary
  throng budget town --ms 2           The largest crowd that fits 2 ms a frame
  throng list                         The built-in scenarios, choices, sweeps and devices

Exit status: 0 done; 1 a check, comparison or budget failed; 2 bad input or usage.";

/// Measure how many agents fit a frame budget, and which AI architecture to pick.
#[derive(Parser)]
#[command(name = "throng", version, after_help = EXAMPLES)]
struct Throng {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    failure::quieten_caught_panics();
    // So that `--seconds -1` is refused as a value of that flag, and not as an unknown flag.
    let negatives = |flag: clap::Arg| {
        let takes_values = flag.get_action().takes_values();
        flag.allow_negative_numbers(takes_values)
    };
    let matches = Throng::command().mut_subcommands(|it| it.mut_args(negatives)).get_matches();
    let command = Throng::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).command;
    let mut out = std::io::stdout();
    let ending = command.run(&mut out).and_then(|verdict| verdict.after(out.flush()));
    failure::exit_code(ending)
}
