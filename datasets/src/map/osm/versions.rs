//! A history file, or extracts of two dates put together, holds several versions of one element.

use super::extract::Extract;
use throng_layers::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Node,
    Way,
    Relation,
}

/// An element's kind, its id and the number of one version.
type Version = (Kind, i64, u32);

#[derive(Default)]
pub(super) struct Versions {
    met: Vec<Version>,
    /// In order.
    outdated: Vec<Version>,
}

impl Versions {
    /// Whether to read an element. One with no version always is.
    pub(super) fn admit(&mut self, kind: Kind, id: i64, version: Option<u32>) -> bool {
        let Some(version) = version.filter(|&version| version > 0) else { return true };
        self.met.push((kind, id, version));
        self.outdated.binary_search(&(kind, id, version)).is_err()
    }
}

/// Reads a file, and reads it again without its outdated versions if it has any.
pub(super) fn newest(
    read: impl Fn(&mut Versions) -> Result<Extract, Problem>,
    notes: &mut Vec<String>,
) -> Result<Extract, Problem> {
    let mut versions = Versions::default();
    let extract = read(&mut versions)?;
    versions.met.sort_unstable();
    versions.met.dedup();
    let elements = versions.met.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
    let outdated: Vec<_> = elements.flat_map(|all| &all[..all.len() - 1]).copied().collect();
    if outdated.is_empty() {
        return Ok(extract);
    }
    drop((extract, versions));
    super::note(notes, "older versions of elements dropped", outdated.len());
    read(&mut Versions { met: Vec::new(), outdated })
}
