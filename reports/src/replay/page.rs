//! A recording as one HTML file.
//!
//! Its data is deflated and in base64, so no name that a user chose can be taken for markup.

use super::Recording;
use super::bundle::{Recorded, page};
use base64::prelude::{BASE64_STANDARD, Engine};

/// How every replay page begins, which tells it from a file that must not be replaced.
pub const OPENING: &str = "<!doctype html><!-- Throng replay -->";

/// Bytes of data in a page, which leaves room under 25 MB for the rest.
const MOST_BYTES: usize = 24_500_000;
/// Bytes that the crowd may take, however large the map.
const FEWEST_BYTES: usize = 8_000_000;
/// Deflate's level. Higher ones take several times as long, to save a few percent.
const EFFORT: u8 = 4;

/// A finished replay.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Page {
    /// The whole file.
    pub html: String,
    /// What was left out to keep it small, as the page itself says.
    pub thinned: Option<String>,
}

impl Recording {
    /// Packs the frames into a page, thinning them further if it would pass 25 MB.
    pub fn into_page(self) -> Page {
        self.into_page_within(MOST_BYTES, FEWEST_BYTES)
    }

    fn into_page_within(mut self, most_bytes: usize, fewest_bytes: usize) -> Page {
        let stage = pack(self.stage.to_json().as_bytes());
        let [crowd, minds] = self.pack(most_bytes.saturating_sub(stage.len()).max(fewest_bytes));
        let extent = serde_json::json!({
            "last_frame": self.last_frame,
            "frame_step": self.thinning.frame_step,
            "agent_step": self.thinning.agent_step,
            "mind_step": self.thinning.mind_step,
            "jams": self.jams.iter().map(|(&(id, from), to)| (id, from, to)).collect::<Vec<_>>(),
        });
        let extent = pack(extent.to_string().as_bytes());
        let thinned = self.thinning.describe(self.stage.frame_s);
        let blocks = [("stage", stage), ("extent", extent), ("crowd", crowd), ("minds", minds)];
        let html = page(Some(Recorded { stage: &self.stage, thinned: thinned.as_deref(), blocks }));
        Page { html, thinned }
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

fn pack(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, EFFORT))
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
