//! A recording as one HTML file.
//!
//! Its data is deflated and in base64, so no name that a user chose can be taken for markup.

use super::{Profession, Recording, Stage};
use crate::diagram::Diagram;
use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;

/// How every replay page begins, which tells it from a file that must not be replaced.
pub const OPENING: &str = "<!doctype html><!-- Throng replay -->";

/// Bytes of data in a page, which leaves room under 25 MB for the rest.
const MOST_BYTES: usize = 24_500_000;
/// Bytes that the crowd may take, however large the map.
const FEWEST_BYTES: usize = 8_000_000;
/// Deflate's level. Higher ones take several times as long, to save a few percent.
const EFFORT: u8 = 4;

const STYLES: [&str; 3] = [
    include_str!("styles/page.css"),
    include_str!("styles/inspector.css"),
    include_str!("styles/nodes.css"),
];

/// Each comes after those that it imports.
const SCRIPTS: [&str; 19] = [
    include_str!("scripts/dom.js"),
    include_str!("scripts/track.js"),
    include_str!("scripts/stage.js"),
    include_str!("scripts/film.js"),
    include_str!("scripts/life.js"),
    include_str!("scripts/camera.js"),
    include_str!("scripts/gestures.js"),
    include_str!("scripts/colouring.js"),
    include_str!("scripts/ground.js"),
    include_str!("scripts/density.js"),
    include_str!("scripts/fixtures.js"),
    include_str!("scripts/crowd.js"),
    include_str!("scripts/legend.js"),
    include_str!("scripts/transport.js"),
    include_str!("scripts/nodes.js"),
    include_str!("scripts/inspector.js"),
    include_str!("scripts/player.js"),
    include_str!("scripts/controls.js"),
    include_str!("scripts/main.js"),
];

/// A finished replay.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Page {
    /// The whole file.
    pub html: String,
    /// What was left out to keep it small, as the page itself says.
    pub thinned: Option<String>,
}

#[derive(Template)]
#[template(path = "replay.html")]
struct Html<'a> {
    opening: &'a str,
    stage: &'a Stage,
    thinned: Option<&'a str>,
    style: String,
    script: String,
    blocks: [(&'a str, String); 4],
}

/// The stage, with its diagrams drawn.
#[derive(Serialize)]
struct Drawn<'a> {
    #[serde(flatten)]
    stage: &'a Stage,
    professions: Vec<[Drawing<'a>; 2]>,
}

#[derive(Serialize)]
struct Drawing<'a> {
    title: &'a str,
    svg: Option<String>,
    /// Why there is no picture.
    problem: Option<String>,
}

#[derive(Serialize)]
struct Extent {
    last_frame: u32,
    frame_step: u32,
    agent_step: u32,
    mind_step: u32,
    largest_crowd: u32,
}

impl Recording {
    /// Packs the frames into a page, thinning them further if it would pass 25 MB.
    pub fn into_page(self) -> Page {
        self.into_page_within(MOST_BYTES, FEWEST_BYTES)
    }

    fn into_page_within(mut self, most_bytes: usize, fewest_bytes: usize) -> Page {
        let professions = self.stage.professions.iter().map(draw).collect();
        let stage = pack_json(&Drawn { stage: &self.stage, professions });
        let [crowd, minds] = self.pack(most_bytes.saturating_sub(stage.len()).max(fewest_bytes));
        let extent = pack_json(&Extent {
            last_frame: self.last_frame,
            frame_step: self.thinning.frame_step,
            agent_step: self.thinning.agent_step,
            mind_step: self.thinning.mind_step,
            largest_crowd: self.largest_crowd,
        });
        let thinned = self.thinning.describe(self.stage.frame_s);
        let html = Html {
            opening: OPENING,
            stage: &self.stage,
            thinned: thinned.as_deref(),
            style: STYLES.concat(),
            script: bundle(),
            blocks: [("stage", stage), ("extent", extent), ("crowd", crowd), ("minds", minds)],
        };
        Page { html: html.to_string(), thinned }
    }

    /// The crowd and its minds in at most `room` bytes, halving the larger until they fit.
    fn pack(&mut self, room: usize) -> [String; 2] {
        loop {
            let (crowd, minds) = (pack(&self.crowd_bytes()), pack(&self.mind_bytes()));
            let mut thinning = self.thinning;
            if crowd.len() + minds.len() <= room || thinning.mind_step == u32::MAX {
                return [crowd, minds];
            } else if minds.len() > crowd.len() {
                thinning.halve_minds();
            } else {
                thinning.halve_positions(self.last_frame, self.stage.frame_s);
            }
            self.thin(thinning);
        }
    }
}

fn draw(profession: &Profession) -> [Drawing<'_>; 2] {
    [&profession.selector, &profession.planner].map(|diagram: &Diagram| {
        let drawn = (!diagram.nodes.is_empty()).then(|| diagram.to_svg()).transpose();
        let problem = drawn.as_ref().err().map(ToString::to_string);
        Drawing { title: &diagram.title, svg: drawn.ok().flatten(), problem }
    })
}

fn pack(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, EFFORT))
}

fn pack_json(value: &impl Serialize) -> String {
    pack(&serde_json::to_vec(value).expect("every key is a field's name"))
}

/// The scripts as one module, since a page that opens from disk cannot import. For this, an import
/// takes one line, and no two scripts share a top-level name.
fn bundle() -> String {
    let lines = SCRIPTS.iter().flat_map(|script| script.split_inclusive('\n'));
    let kept = lines.filter(|line| !line.starts_with("import "));
    kept.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect()
}

#[cfg(test)]
mod tests {
    use crate::replay::{Frame, Recording, Sighting, Stage};

    fn wandering() -> Recording {
        let mut recording = Recording::new(Stage { frame_s: 0.1, ..Stage::default() });
        for index in 0..200 {
            let agent = |id: u32| {
                let position = [(id * index * index % 9973) as f32, index as f32];
                Sighting { id, position, ..Sighting::default() }
            };
            let agents = (0..300).map(agent).collect();
            recording.push(&Frame { index, crowd: 300, agents, ..Frame::default() });
        }
        recording
    }

    #[test]
    fn a_page_that_would_be_too_large_is_thinned_until_it_fits_and_says_how() {
        let bare = Recording::new(Stage::default()).into_page().html.len();
        let whole = wandering().into_page();
        assert!(whole.thinned.is_none() && whole.html.len() > bare + 100_000);

        let page = wandering().into_page_within(10_000, 0);
        assert!(page.html.len() < bare + 10_500);
        let words = page.thinned.expect("it was thinned");
        assert!(words.contains("a frame every 0.8 s") && words.contains("1 agent in"), "{words}");
        assert!(page.html.contains(&words));
    }
}
