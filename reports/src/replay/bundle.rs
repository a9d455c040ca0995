//! The viewer's markup, styles and scripts as one page, for a recording or for a live crowd.

use super::{OPENING, Stage};
use askama::Template;

const STYLES: [&str; 4] = [
    include_str!("styles/page.css"),
    include_str!("styles/inspector.css"),
    include_str!("styles/nodes.css"),
    include_str!("styles/print.css"),
];

/// Each comes after those that it imports.
const VIEWER: &[&str] = &[
    include_str!("scripts/dom.js"),
    include_str!("scripts/track.js"),
    include_str!("scripts/stage.js"),
    include_str!("scripts/rows.js"),
    include_str!("scripts/life.js"),
    include_str!("scripts/camera.js"),
    include_str!("scripts/gestures.js"),
    include_str!("scripts/colouring.js"),
    include_str!("scripts/ground.js"),
    include_str!("scripts/relief.js"),
    include_str!("scripts/links.js"),
    include_str!("scripts/places.js"),
    include_str!("scripts/traffic.js"),
    include_str!("scripts/backdrop.js"),
    include_str!("scripts/storeys.js"),
    include_str!("scripts/density.js"),
    include_str!("scripts/fixtures.js"),
    include_str!("scripts/crowd.js"),
    include_str!("scripts/legend.js"),
    include_str!("scripts/transport.js"),
    include_str!("scripts/nodes.js"),
    include_str!("scripts/inspector.js"),
    include_str!("scripts/player.js"),
    include_str!("scripts/keys.js"),
    include_str!("scripts/controls.js"),
];
const RECORDED: &[&str] = &[
    include_str!("scripts/fleet.js"),
    include_str!("scripts/film.js"),
    include_str!("scripts/finding.js"),
    include_str!("scripts/address.js"),
    include_str!("scripts/main.js"),
];
const LIVE: &[&str] = &[include_str!("scripts/feed.js"), include_str!("scripts/live.js")];

#[derive(Template)]
#[template(path = "replay.html")]
struct Html<'a> {
    opening: &'a str,
    recorded: Option<Recorded<'a>>,
    style: String,
    script: String,
}

/// What a recording's page holds beside the viewer.
pub(super) struct Recorded<'a> {
    pub(super) stage: &'a Stage,
    pub(super) thinned: Option<&'a str>,
    /// Packed data, by name.
    pub(super) blocks: [(&'a str, String); 4],
}

/// With no recording, the page waits to be sent a stage and frames.
pub(super) fn page(recorded: Option<Recorded<'_>>) -> String {
    let script = joined(&[VIEWER, if recorded.is_some() { RECORDED } else { LIVE }].concat());
    Html { opening: OPENING, recorded, style: STYLES.concat(), script }.to_string()
}

/// Scripts as one module, since a page that opens from disk cannot import. For this, an import
/// takes one line, and no two scripts share a top-level name.
pub(super) fn joined(scripts: &[&str]) -> String {
    let lines = scripts.iter().flat_map(|script| script.split_inclusive('\n'));
    let kept = lines.filter(|line| !line.starts_with("import "));
    kept.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect()
}
