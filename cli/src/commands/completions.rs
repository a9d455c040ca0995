use crate::failure::{Ending, Verdict};
use clap::CommandFactory;
use std::io::Write;

const EXAMPLES: &str = "\
Examples:
  throng completions bash > ~/.local/share/bash-completion/completions/throng
  throng completions fish > ~/.config/fish/completions/throng.fish";

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Completions {
    /// The shell to write it for
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

impl Completions {
    pub(crate) fn run(self, out: &mut dyn Write) -> Ending {
        // `generate` panics on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Throng::command(), "throng", &mut script);
        out.write_all(&script)?;
        Ok(Verdict::Done)
    }
}
