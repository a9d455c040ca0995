use crate::failure::{Ending, Verdict};
use std::io::Write;
use std::path::PathBuf;
use throng_benches::Harness;

const EXAMPLES: &str = "\
Examples:
  throng check centre.osm.pbf
  throng check behaviours/town.toml
  throng check guard.xml
  throng check throng-results/quick";

/// Read any input file, and say what it holds or what is wrong
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Check {
    /// A scenario, map, behaviour, tree, sweep, device, snapshot or results file
    file: PathBuf,
}

impl Check {
    pub(crate) fn run(self, out: &mut dyn Write) -> Ending {
        let described = Harness::default().describe(&self.file);
        let description = described.unwrap_or_else(|| throng_datasets::check(&self.file))?;
        writeln!(out, "{}", description.trim_end())?;
        Ok(Verdict::Done)
    }
}
