//! This crowd, this budget, this device: what to ship.
//!
//! There are thousands of stacks, and each takes seconds to judge. So LOD is tried first, since it
//! buys most; then each other choice of a layer alone, on the best stack so far; then the settings
//! that those times say will just fit. The truest that fits must do so again on fresh seeds.

mod candidates;
mod drift;
mod ladder;
mod question;
mod recipe;
mod trials;
mod verdict;

pub use question::AdviceQuestion;

use crate::Harness;
use crate::folder::{Folder, default_path};
use crate::inquiry::Inquiry;
use throng_layers::Problem;
use throng_reports::advice::Advice;
use trials::Trials;

const PLOT_FILE: &str = "cost-against-quality.svg";
const ADVICE_FILE: &str = "advice.json";

impl Harness {
    /// Picks the truest stack that fits, and plots all that it tried. `tell` hears of each step.
    #[doc(hidden)]
    pub fn advise(
        &self,
        question: &AdviceQuestion,
        tell: &mut dyn FnMut(&str),
    ) -> Result<Advice, Problem> {
        let inquiry = Inquiry::open(self, &question.budget, question.agents)?;
        let path = question.out.clone().unwrap_or_else(|| default_path("advice", |_| false));
        let folder = Folder::open(&path)?;
        if [PLOT_FILE, ADVICE_FILE].iter().any(|name| path.join(name).exists()) {
            return Err(folder.refuse("it holds earlier advice; give another --out folder"));
        }

        let mut trials = Trials::begin(inquiry, question, tell)?;
        trials.try_all(trials.lod_ladder())?;
        let base = trials.best_so_far();
        let changes = trials.changes_to(&base);
        let swaps = trials.try_swaps(&base, &changes)?;
        trials.try_all(trials.refinements(&base, &changes, &swaps))?;

        let plot = path.join(PLOT_FILE).display().to_string();
        let advice = Advice { swaps, swapped_into: base.name(), plot, ..trials.verdict()? };
        let json =
            serde_json::to_string_pretty(&advice).map_err(|e| Problem::new(e.to_string()))?;
        folder.replace(ADVICE_FILE, &(json + "\n"))?;
        folder.replace(PLOT_FILE, &advice.draw())?;
        Ok(advice)
    }
}
