use crate::failure::{Ending, Verdict};
use crate::terminal;
use std::io::{self, Write};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  throng report shards/* --out merged
  throng report laptop phone --out both";

/// Merge results from shards or devices, and draw them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Report {
    /// Folders written by `sweep`, `calibrate` or `report`
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder for the merged results and their report
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Report {
    pub(crate) fn run(self, out: &mut dyn Write) -> Ending {
        print(out, &throng_benches::merge_folders(&self.folders, &self.out)?)?;
        Ok(Verdict::Done)
    }
}

/// A report's warnings, its findings, and where it is.
pub(super) fn print(out: &mut dyn Write, report: &throng_reports::Report) -> io::Result<()> {
    report.warnings.iter().for_each(terminal::warn);
    for finding in &report.findings {
        writeln!(out, "- {finding}")?;
    }
    writeln!(out, "\nReport: {}", report.page.display())
}
