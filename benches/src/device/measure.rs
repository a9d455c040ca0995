//! Measuring the device that a game or a web page runs on, from inside that program.

use super::Calibrator;
use crate::folder::problem;
use crate::inquiry::MOST_MS;
use crate::stored::positive;
use crate::{BudgetQuestion, Harness, host};
use std::time::Duration;
use throng_layers::Problem;
use throng_reports::results::{Cache, Calibration, Machine, Results};

const MOST_BUDGETS: usize = 6;
const MOST_SOAK_S: f64 = 3600.0;

/// What to measure on this device.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeviceQuestion {
    /// The scenario, its layers and the method. Its `ms` is ignored.
    pub crowd: BudgetQuestion,
    /// A search is made for each of these milliseconds.
    pub budgets_ms: Vec<f64>,
    /// Seconds for which the core is kept busy after the searches, to show throttling; or 0.
    pub soak_s: f64,
    /// The device's name in reports; by default its processor's, which a phone may not tell.
    pub name: Option<String>,
}

impl DeviceQuestion {
    /// The largest crowds for 1, 2 and 4 ms, with no soak.
    pub fn new(scenario: impl Into<String>) -> Self {
        let crowd = BudgetQuestion::new(scenario, MOST_MS);
        Self { crowd, budgets_ms: vec![1.0, 2.0, 4.0], soak_s: 0.0, name: None }
    }

    fn check(&self) -> Result<(), Problem> {
        if self.budgets_ms.len() > MOST_BUDGETS {
            return Err(Problem::new(format!("`budgets_ms` holds more than {MOST_BUDGETS}")));
        }
        for &ms in &self.budgets_ms {
            positive("budgets_ms", ms, MOST_MS)?;
        }
        if self.soak_s != 0.0 {
            positive("soak_seconds", self.soak_s, MOST_SOAK_S)?;
        } else if self.budgets_ms.is_empty() {
            return Err(Problem::new("there is nothing to measure: give a budget or a soak"));
        }
        Ok(())
    }
}

impl Harness {
    /// Answers `question`, as the contents of a results file. `tell` hears what is being done, and
    /// the share of the steps that is over.
    #[doc(hidden)]
    pub fn measure_device(
        &self,
        question: &DeviceQuestion,
        tell: &mut dyn FnMut(&str, f64),
    ) -> Result<String, Problem> {
        question.check()?;
        let (clock, mut crowd) = (self.clock(), question.crowd.clone());
        let resolution_ms = clock.resolution_ns() / 1e6;
        // A cold tick stands alone, so it cannot be timed in a run.
        if resolution_ms > 0.0 {
            crowd.cache = Cache::Warm;
        }
        let here = host::machine();
        let machine = Machine { cpu: question.name.clone().unwrap_or(here.cpu), ..here };
        let steps = (question.budgets_ms.len() + usize::from(question.soak_s > 0.0)) as f64;
        let mut results = Results::default();
        for (step, &ms) in (0..).map(f64::from).zip(&question.budgets_ms) {
            crowd.ms = ms;
            let mut answer = self.budget(&crowd, &mut |stage, agents| {
                tell(&format!("{ms} ms, {stage}: {agents} agents"), step / steps);
            })?;
            answer.machine = machine.clone();
            answer.warnings.extend((resolution_ms > 0.0).then(|| {
                format!(
                    "The clock steps by {resolution_ms:.1} ms, so ticks were timed in runs and with \
                     warm caches. A game's frame clears the caches."
                )
            }));
            results.budgets.push(answer);
        }
        if question.soak_s > 0.0 {
            let mut progress = |share| tell("soaking", (steps - 1.0 + share) / steps);
            progress(0.0);
            let mut calibrator = Calibrator::begin(clock);
            let length = Duration::from_secs_f64(question.soak_s);
            let soak = calibrator.soak(clock, length, &mut progress);
            results.calibrations.push(Calibration { machine, soak, ..calibrator.calibration() });
        }
        results.to_jsonl().map_err(problem)
    }
}
