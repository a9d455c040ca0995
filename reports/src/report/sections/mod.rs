//! The report's sections. Each shows as much as the sweep covers, and is left out if that is nothing.

mod caches;
mod caveats;
mod choices;
mod claim;
mod columns;
mod contest;
mod crowd;
mod decisions;
mod devices;
mod everything;
mod growth;
mod headline;
mod heat;
mod layers;
mod lod;
mod marks;
mod method;
mod published;
mod quality;
mod scaling;
mod searches;
mod standings;
mod steps;
mod threads;
mod ticks;
mod timing;
mod traffic;

use super::document::Section;
use crate::analysis::{Study, Subject};
use crate::plots::Plot;

/// Scenarios and machines past this many appear only in the table of every combination.
const MOST_SUBJECTS: usize = 12;

/// The first screen's plot, and the sections in order.
pub(super) fn all(study: &Study) -> (Option<Plot>, Vec<Section>) {
    let mut subjects: Vec<Subject> = study.subjects();
    let left_out = subjects.len().saturating_sub(MOST_SUBJECTS);
    subjects.truncate(MOST_SUBJECTS);
    let mut sections = vec![
        scaling::section(study, &subjects),
        layers::section(&subjects),
        contest::section(study, &subjects),
        choices::section(study, &subjects),
        claim::section(study, &subjects),
        steps::section(study),
        quality::section(study, &subjects),
        heat::section(&subjects),
        lod::section(study, &subjects),
        traffic::section(study, &subjects),
        threads::section(study, &subjects),
        caches::section(study, &subjects),
        ticks::spread(study, &subjects),
        ticks::worst_frame(&subjects),
        devices::section(study, &subjects),
        published::section(study),
        crowd::section(study),
        everything::section(study, left_out),
        method::section(study),
    ];
    sections.retain(|section| !section.blocks.is_empty());
    let lead = subjects.first().and_then(|subject| scaling::lead_plot(study, subject));
    if lead.is_some() {
        return (lead, sections);
    }
    // With one crowd size there is no curve, so what the sweep did vary leads.
    for section in sections.iter_mut().filter(|s| ["scaling", "layers", "method"].contains(&s.id)) {
        section.findings.iter_mut().for_each(|finding| finding.minor = true);
    }
    let ids = [
        "steps",
        "contest",
        "choices",
        "lod",
        "traffic",
        "threads",
        "worst-frame",
        "published",
        "layers",
        "devices",
    ];
    let lead = ids
        .into_iter()
        .find_map(|id| sections.iter().find(|section| section.id == id)?.first_plot());
    (lead, sections)
}
