//! The report's sections. Each shows as much as the sweep covers, and is left out if that is nothing.

mod columns;
mod everything;
mod method;

use super::document::{Plot, Section};
use crate::analysis::Study;

/// The first screen's plot, and the sections in order.
pub(super) fn all(study: &Study) -> (Option<Plot>, Vec<Section>) {
    let mut sections = vec![everything::section(study), method::section(study)];
    sections.retain(|section| !section.blocks.is_empty());
    (None, sections)
}
