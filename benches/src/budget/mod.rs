//! The largest crowd whose p99 tick fits a time.

mod search;

use crate::device::calibrate;
use crate::inputs::{Inputs, Source};
use crate::outcome::{self, STUCK_AFTER};
use crate::stored::positive;
use crate::trial::{Point, TrialOptions, Window};
use crate::{DeviceProfile, Harness, choices, host};
use std::collections::BTreeMap;
use std::time::Duration;
use throng_layers::{Problem, Simd};
use throng_reports::results::{Basis, BudgetAnswer, Combination, Device, LAYERS, Measurement};
use throng_sim::Config;

/// The longest budget, in milliseconds.
pub(crate) const MOST_MS: f64 = 1000.0;
/// Fresh seeds on which an answer is confirmed. The least and greatest of five hold the true
/// median between them 94 times in 100.
const CONFIRMING_SEEDS: u64 = 5;
/// The search begins no higher than this, so that a slow choice does not stall it.
const FIRST_CROWD: u64 = 1000;
/// A crowd works while at most this share of it is stuck, or overlapping.
const MOST_STUCK: f64 = 0.005;
const MOST_OVERLAP: f64 = 0.001;

/// What a budget search is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BudgetQuestion {
    /// A built-in's name, a scenario file or a map file.
    pub scenario: String,
    /// Milliseconds that the 99th percentile of ticks may take.
    pub ms: f64,
    /// The layers, threads and first seed.
    pub config: Config,
    /// Scenario parameters to override.
    pub parameters: BTreeMap<String, String>,
    /// The device to project onto; by default the answer is for this machine.
    pub device: Option<DeviceProfile>,
    /// The stretch to time.
    pub window: Window,
}

impl BudgetQuestion {
    /// The default stack on this machine.
    pub fn new(scenario: impl Into<String>, ms: f64) -> Self {
        Self {
            scenario: scenario.into(),
            ms,
            config: Config::default(),
            parameters: BTreeMap::new(),
            device: None,
            window: Window::default(),
        }
    }
}

/// One crowd on fresh seeds, fastest first.
struct Confirmed {
    agents: u64,
    runs: Vec<Measurement>,
}

impl Harness {
    /// Searches on one seed, and confirms on others. `tell` hears of each crowd before it is run.
    #[doc(hidden)]
    pub fn budget(
        &self,
        question: &BudgetQuestion,
        tell: &mut dyn FnMut(&str, u64),
    ) -> Result<BudgetAnswer, Problem> {
        positive("ms", question.ms, MOST_MS)?;
        question.window.check()?;
        let (mut point, first) = self.first_point(question)?;
        let device = question.device.as_ref().map(|profile| {
            profile.projected_from(&calibrate(self.clock(), Duration::ZERO, &mut |_| ()))
        });
        let host_ms = question.ms / device.as_ref().map_or(1.0, |device| device.slowdown);
        let (load, seed) = (host::Load::begin(), question.config.seed);
        let mut run = |stage: &str, agents: u64, seed: u64, window: Window| {
            tell(stage, agents);
            (point.combination.agents, point.window) = (agents, window);
            let options = TrialOptions::plain(seed);
            Ok::<_, Problem>(self.measure(&point, &point.load(seed)?, &options)?.figures)
        };
        let window = first.timed_window(question.window);
        let found = search::largest(host_ms, first.crowd().clamp(1, FIRST_CROWD), |agents| {
            Ok(run("searching", agents, seed, window)?.tick_ms.p99)
        })?;
        let confirmed = confirm(found.agents, host_ms, |agents, fresh| {
            run("confirming", agents, seed.wrapping_add(fresh), window)
        })?;

        let mut answer = confirmed.answer(host_ms, device.as_ref());
        if answer.agents > 0 {
            // Nobody can be seen to be stuck in under a minute.
            let warm_up_s = window.warm_up_s.map(|seconds| seconds.max(1.5 * STUCK_AFTER));
            let watched = run("watching", answer.agents, seed, Window { warm_up_s, ..window })?;
            answer.warnings.extend(crowd_warnings(&watched));
        }
        if let Some(cap) = found.cap {
            (answer.capped, answer.agents_high) = (true, answer.agents_high.min(found.agents));
            answer.warnings.push(format!("The crowd is limited by room, not by time: {cap}."));
        }
        answer
            .warnings
            .extend(crate::stand_ins::StandIns::new(&first.scenario, self.registry()).notes);
        answer.warnings.extend(host::warnings(point.combination.threads, &load));
        let combination = Combination { agents: answer.agents, ..point.combination };
        Ok(BudgetAnswer { budget_ms: question.ms, combination, ..answer })
    }

    fn first_point(&self, question: &BudgetQuestion) -> Result<(Point, Inputs), Problem> {
        let mut config = choices::checked(self.registry(), &question.config)?;
        if question.device.is_some() {
            if config.threads != 1 {
                let cause = "a projection is for one core of the device; leave out --threads";
                return Err(Problem::new(cause));
            }
            config.simd = if config.simd == Simd::Auto { Simd::Narrow } else { config.simd };
        }
        let source = Source::named(&question.scenario);
        let first = Inputs::load(&source, &question.parameters, None, config.seed)?;
        let combination = Combination {
            scenario: source.short_name(),
            parameters: question.parameters.clone(),
            ..choices::combination(&config)
        };
        Ok((Point { combination, source, window: question.window }, first))
    }
}

/// Shrinks the crowd until most fresh seeds fit. A search favours a seed and a moment that happened
/// to be fast, and this takes that luck out.
fn confirm(
    mut agents: u64,
    budget_ms: f64,
    mut run: impl FnMut(u64, u64) -> Result<Measurement, Problem>,
) -> Result<Confirmed, Problem> {
    let mut margin: f64 = 0.98;
    for attempt in 0.. {
        if agents == 0 {
            break;
        }
        let seeds = (1..=CONFIRMING_SEEDS).map(|seed| attempt * CONFIRMING_SEEDS + seed);
        let runs: Result<Vec<_>, _> = seeds.map(|seed| run(agents, seed)).collect();
        let shrink = match runs {
            Ok(mut runs) => {
                runs.sort_by(|a, b| a.tick_ms.p99.total_cmp(&b.tick_ms.p99));
                let median_ms = runs[runs.len() / 2].tick_ms.p99;
                if median_ms <= budget_ms {
                    return Ok(Confirmed { agents, runs });
                }
                (budget_ms / median_ms).max(0.5)
            }
            Err(problem) if agents == 1 => return Err(problem),
            // A crowd that only just found room on one seed may not on another.
            Err(_) => 1.0,
        };
        agents = (agents as f64 * shrink * margin) as u64;
        margin = margin.powi(2).max(0.5);
    }
    Ok(Confirmed { agents: 0, runs: vec![run(1, 1)?] })
}

impl Confirmed {
    fn answer(&self, host_ms: f64, device: Option<&Device>) -> BudgetAnswer {
        let typical = &self.runs[self.runs.len() / 2];
        let (fastest, slowest) = (&self.runs[0], &self.runs[self.runs.len() - 1]);
        let [worst, best] = device.map_or([1.0; 2], |device| {
            [device.slowdown_high, device.slowdown_low].map(|bound| device.slowdown / bound)
        });
        let fitting = |run: &Measurement, luck: f64| {
            (self.agents as f64 * luck * host_ms / run.tick_ms.p99) as u64
        };
        let costs = LAYERS.into_iter().zip(typical.layers.to_array());
        let limiting = costs.max_by(|a, b| a.1.total_cmp(&b.1)).map_or("", |(layer, _)| layer);
        BudgetAnswer {
            agents: self.agents,
            agents_low: fitting(slowest, worst).min(self.agents),
            agents_high: fitting(fastest, best).max(self.agents),
            limiting_layer: limiting.to_owned(),
            basis: if device.is_some() { Basis::Projected } else { Basis::Measured },
            device: device.map(|device| device.name.clone()),
            machine: host::machine(),
            awake_share: typical.lod.as_ref().map_or(1.0, |lod| lod.awake_share),
            memory_bytes: typical.memory.map(|memory| memory.peak_bytes),
            warnings: self.drift_warning().into_iter().collect(),
            ..BudgetAnswer::default()
        }
    }

    fn drift_warning(&self) -> Option<String> {
        let drifting = self.runs.iter().filter(|run| run.warm_up_s > 0.0);
        let drifts: Vec<f64> = drifting.filter_map(|run| run.drift).collect();
        let percent = 100.0 * drifts.iter().sum::<f64>() / drifts.len() as f64;
        (2 * drifts.len() > self.runs.len()).then(|| {
            format!("Cost drifted by {percent:+.0}% while it was timed; give a longer --warm-up.")
        })
    }
}

fn crowd_warnings(run: &Measurement) -> Vec<String> {
    let outcome = &run.outcome;
    // Far agents pass through each other by design, where nobody is looking.
    let overlap = outcome.overlap_share_by_tier.high.unwrap_or(0.0);
    let faults = [
        (outcome.stuck as f64 > MOST_STUCK * run.agents as f64)
            .then(|| format!("{} agents got stuck", outcome.stuck)),
        (overlap > MOST_OVERLAP)
            .then(|| format!("agents in full detail overlap {:.1}% of the time", 100.0 * overlap)),
        (outcome.outside_walkable > 0)
            .then(|| format!("{} agents left the walkable area", outcome.outside_walkable)),
    ];
    let advice = "watch it with `throng run`, and give it more room or other layers";
    let warning = |fault| format!("At this size the crowd no longer works: {fault}; {advice}.");
    faults.into_iter().flatten().map(warning).chain(outcome::warnings(run)).collect()
}
