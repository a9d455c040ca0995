//! One file for each command: its arguments, and a `run` that prints its results to `out`.

mod completions;

use crate::failure::Ending;
use std::io::Write;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Completions(completions::Completions),
}

impl Command {
    pub(crate) fn run(self, out: &mut dyn Write) -> Ending {
        match self {
            Self::Completions(command) => command.run(out),
        }
    }
}
