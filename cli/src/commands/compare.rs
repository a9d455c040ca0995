use crate::failure::{Ending, Verdict};
use crate::terminal;
use std::io::Write;
use std::path::PathBuf;
use throng_reports::By;

const EXAMPLES: &str = "\
Examples:
  throng compare results/main results/branch --by work
  throng compare before after --threshold 10

Gate CI on `--by work`: it gives one answer on any machine, however busy. A change that noise
could explain is called inconclusive, and exits 0.";

/// Show what changed between two results folders; exit 1 on a regression
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Compare {
    /// The results to measure against
    old: PathBuf,
    /// The results to judge
    new: PathBuf,
    /// What to judge, besides outcomes
    #[arg(long, value_enum, default_value = "time")]
    by: Judged,
    /// How much worse a time, a count or an outcome may get
    #[arg(long, value_name = "PERCENT", default_value = "5", value_parser = parse_percent)]
    #[arg(allow_negative_numbers = true)]
    threshold: f64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Judged {
    /// Tick times; measure both sides on one machine
    Time,
    /// Operation counts, the same on any machine; use this in CI
    Work,
}

impl Compare {
    pub(crate) fn run(self, out: &mut dyn Write) -> Ending {
        let by = match self.by {
            Judged::Time => By::Time,
            Judged::Work => By::Work,
        };
        let comparison = throng_benches::compare_folders(by, &self.old, &self.new, self.threshold)?;
        comparison.warnings.iter().for_each(terminal::warn);
        let printed = writeln!(out, "{}", comparison.to_string().trim_end());
        Verdict::passed_if(!comparison.regressed()).after(printed)
    }
}

fn parse_percent(text: &str) -> Result<f64, std::num::ParseFloatError> {
    text.trim().trim_end_matches('%').parse()
}
