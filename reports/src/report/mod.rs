//! The report: one self-contained page, its plots, a Markdown summary and a CSV table.

mod cautions;
mod csv;
mod document;
mod markdown;
mod sections;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use askama::Template;

use self::document::{Block, Finding, Section};
use crate::analysis::Study;
use crate::numbers::{counted, listed};
use crate::plots::{PLOT_CLASS, Plot};
use crate::results::{Results, ResultsError};

/// What [`write_report`] wrote, and what it found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The page.
    pub page: PathBuf,
    /// The answers on its first screen, each as "Topic: sentences [scenario and stack]".
    pub findings: Vec<String>,
    /// Reasons for doubt, such as missing shards, failed runs or a busy machine.
    pub warnings: Vec<String>,
}

#[derive(Template)]
#[template(path = "report.html")]
struct Document {
    title: String,
    description: String,
    /// How much was measured, and where.
    scope: String,
    warnings: Vec<String>,
    lead_plot: Option<Plot>,
    sections: Vec<Section>,
}

impl Document {
    const STYLE: &str = include_str!("page/report.css");
    /// As many findings as fill the height of the lead plot.
    const BESIDE_THE_PLOT: usize = 4;
    const SCRIPT: &str = include_str!("page/tables.js");

    fn new(study: &Study) -> Self {
        let sweeps = &study.results.sweeps;
        let names: BTreeSet<&str> = sweeps.iter().map(|sweep| sweep.name.as_str()).collect();
        let (lead_plot, sections) = sections::all(study);
        Self {
            description: sweeps
                .first()
                .filter(|_| names.len() == 1)
                .map(|s| s.description.clone())
                .unwrap_or_default(),
            title: if names.is_empty() {
                "Throng".into()
            } else {
                format!("Throng: {}", listed(names))
            },
            scope: scope(study),
            warnings: cautions::all(study),
            lead_plot,
            sections,
        }
    }

    fn findings(&self) -> impl Iterator<Item = &Finding> {
        let all = self.sections.iter().flat_map(|section| &section.findings);
        all.clone().filter(|finding| !finding.minor).chain(all.filter(|finding| finding.minor))
    }

    fn plots(&self) -> impl Iterator<Item = &Plot> {
        let blocks = self.sections.iter().flat_map(|section| &section.blocks);
        self.lead_plot.iter().chain(blocks.flat_map(|block| match block {
            Block::Plots(plots) => plots.as_slice(),
            _ => &[],
        }))
    }
}

/// How much was measured, and where.
fn scope(study: &Study) -> String {
    let Results { trials, budgets, calibrations, .. } = study.results;
    let mut machines: BTreeSet<_> = study.setups.iter().map(|setup| setup.machine).collect();
    let mut what = format!(
        "{} of {}",
        counted(trials.len(), "run"),
        counted(study.points.len(), "combination")
    );
    if trials.is_empty() && budgets.len() + calibrations.len() > 0 {
        let kinds = [(budgets.len(), "budget answer"), (calibrations.len(), "calibration")];
        what = listed(kinds.iter().filter(|it| it.0 > 0).map(|&(many, noun)| counted(many, noun)));
        machines.extend(budgets.iter().map(|answer| &answer.machine));
        machines.extend(calibrations.iter().map(|calibration| &calibration.machine));
    }
    match machines.is_empty() {
        true => what + ".",
        false => {
            format!("{what}, measured on {}.", listed(machines.iter().map(ToString::to_string)))
        }
    }
}

/// Writes `report.html`, `summary.md`, `results.csv` and `plots/*.svg` into `folder`, in place of
/// an earlier report's. It never touches `results.jsonl`.
pub fn write_report(results: &Results, folder: &Path) -> Result<Report, ResultsError> {
    let results = Results::merge([results.clone()]);
    let study = Study::new(&results);
    let document = Document::new(&study);
    let page = folder.join("report.html");
    let html =
        document.render().map_err(|error| ResultsError::in_file(&page, error.to_string()))?;
    let trials: Vec<_> =
        study.points.iter().flat_map(|point| point.trials.iter().copied()).collect();
    let table = csv::render(&trials).map_err(|error| ResultsError::new(error.to_string()))?;
    write_plots(&document, &folder.join("plots"))?;
    write_whole(&folder.join("results.csv"), &table)?;
    write_whole(&folder.join("summary.md"), markdown::render(&document).as_bytes())?;
    write_whole(&page, html.as_bytes())?;
    let line =
        |finding: &Finding| format!("{}: {} [{}]", finding.topic, finding.text, finding.setting);
    let findings = document.findings().map(|f| line(f).replace(char::is_control, " ")).collect();
    Ok(Report { page, findings, warnings: document.warnings })
}

fn write_plots(document: &Document, folder: &Path) -> Result<(), ResultsError> {
    fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;
    let mut plots = BTreeMap::new();
    for plot in document.plots() {
        let stem = file_stem(&plot.name);
        let (mut path, mut copy) = (folder.join(format!("{stem}.svg")), 1);
        while plots.contains_key(&path) {
            copy += 1;
            path = folder.join(format!("{stem}-{copy}.svg"));
        }
        plots.insert(path, plot);
    }
    // A plot left by an earlier report would pass for one of these. Anyone else's file stays.
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        let is_ours = || {
            let opening = format!("<svg class=\"{PLOT_CLASS}\"");
            entry.file_type().is_ok_and(|kind| kind.is_file())
                && fs::read(&path).is_ok_and(|svg| svg.starts_with(opening.as_bytes()))
        };
        if !plots.contains_key(&path) && path.extension().is_some_and(|e| e == "svg") && is_ours() {
            fs::remove_file(&path).map_err(|error| unwritable(&path, &error))?;
        }
    }
    plots.iter().try_for_each(|(path, plot)| write_whole(path, plot.svg.as_bytes()))
}

/// The words of a name, in any script, joined by hyphens.
fn file_stem(name: &str) -> String {
    /// At four bytes each, this many stay within a file name's 255.
    const MOST_LETTERS: usize = 60;
    // Many scripts write with marks that are not letters, so only ASCII is sifted closely.
    let is_gap = |it: char| match it.is_ascii() {
        true => !it.is_ascii_alphanumeric(),
        false => it.is_whitespace() || it.is_control(),
    };
    let words: Vec<&str> = name.split(is_gap).filter(|word| !word.is_empty()).collect();
    words.join("-").to_lowercase().chars().take(MOST_LETTERS).collect()
}

/// Replaces a file in one step, so that a full disk leaves the old one.
fn write_whole(path: &Path, contents: &[u8]) -> Result<(), ResultsError> {
    let write = || {
        let create = |draft: &Path| fs::File::create_new(draft);
        let mut draft = tempfile::Builder::new().make_in(path.parent().unwrap_or(path), create)?;
        draft.write_all(contents)?;
        draft.persist(path).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, error: &std::io::Error) -> ResultsError {
    ResultsError::in_file(path, format!("cannot be written: {error}"))
}
