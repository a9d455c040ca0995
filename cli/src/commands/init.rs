use crate::failure::{Ending, Verdict};
use std::io::Write;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  throng init mine
  throng run mine/town.toml";

/// Write editable copies of the built-in scenarios, behaviours, sweeps and devices
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Init {
    /// The folder to write into; no file in it is overwritten
    dir: PathBuf,
}

impl Init {
    pub(crate) fn run(self, out: &mut dyn Write) -> Ending {
        for path in throng_benches::write_editable_copies(&self.dir)? {
            writeln!(out, "{}", path.display())?;
        }
        Ok(Verdict::Done)
    }
}
