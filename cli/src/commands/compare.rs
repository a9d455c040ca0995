use crate::failure::{Ending, Verdict};
use crate::terminal;
use std::io::Write;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  throng compare results/main results/branch
  throng compare before after --threshold 10";

/// Show what changed between two results folders; exit 1 on a regression
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Compare {
    /// The results to measure against
    old: PathBuf,
    /// The results to judge
    new: PathBuf,
    /// How much worse a time or an outcome may get
    #[arg(long, value_name = "PERCENT", default_value = "5", value_parser = parse_percent)]
    #[arg(allow_negative_numbers = true)]
    threshold: f64,
}

impl Compare {
    pub(crate) fn run(self, out: &mut dyn Write) -> Ending {
        let comparison = throng_benches::compare_folders(&self.old, &self.new, self.threshold)?;
        comparison.warnings.iter().for_each(terminal::warn);
        let printed = writeln!(out, "{}", comparison.to_string().trim_end());
        Verdict::passed_if(!comparison.regressed()).after(printed)
    }
}

fn parse_percent(text: &str) -> Result<f64, std::num::ParseFloatError> {
    text.trim().trim_end_matches('%').parse()
}
