//! Trying stacks: what each costs, and whether its crowd still works.

use super::drift::drift;
use super::question::AdviceQuestion;
use super::recipe::{Lod, Recipe, flags};
use crate::Axis;
use crate::inquiry::Inquiry;
use crate::outcome::{self, Achievement, WATCHED_S};
use crate::timing::Effort;
use crate::trial::{FirstRun, Measured, Point, Stopped, TrialOptions};
use std::collections::BTreeMap;
use throng_layers::{Problem, Tick, Workers};
use throng_reports::advice::{Stack, Swap};
use throng_reports::results::{Cache, Combination, Measurement, Stretch};

/// Fresh seeds on which a pick must fit and work.
const CONFIRMING_SEEDS: u64 = 3;
/// A smaller crowd than this is watched for longer, up to ten times, so that its drift rests on as
/// many goals and trips.
const TELLING_CROWD: f64 = 4000.0;
/// The most simulated seconds for which a scene that plays out is watched.
const LONGEST_SCENE_S: f64 = 1800.0;
/// A swap is given up when its run has taken this many times as long as the unchanged stack's, and
/// a moment more. One that may cure a failing crowd is given longer.
const DEAREST_SWAP: f64 = 2.0;
const DEAREST_CURE: f64 = 10.0;
const GRACE_S: f64 = 1.5;
/// Stacks take turns in one batch, which spreads their replays further than a lone trial's.
const SEARCHING: Effort = Effort { passes: 7.0, ..Effort::ROUGH };
const SWAPPING: Effort = Effort { most: 2, ..Effort::ROUGH };
const CONFIRMING: Effort = Effort { passes: 16.0, ..Effort::FULL };

/// A stack that differs from another in one layer.
pub(super) struct Change {
    pub(super) recipe: Recipe,
    pub(super) axis: Axis,
}

impl Change {
    /// The mean tick over the part of it that the change leaves alone. Both are of the same moments,
    /// so the machine's speed cancels, and a change of a few percent shows from a few replays.
    fn weight(&self, run: &Measurement) -> f64 {
        let changed = match self.axis {
            Axis::Selector => run.layers.select,
            Axis::Planner => run.layers.plan,
            Axis::Navigation => run.layers.navigate,
            _ => run.layers.avoid,
        };
        run.ns_per_agent_tick / (run.ns_per_agent_tick - changed).max(f64::MIN_POSITIVE)
    }
}

/// The stacks tried so far.
pub(super) struct Trials<'a> {
    pub(super) inquiry: Inquiry<'a>,
    pub(super) question: &'a AdviceQuestion,
    pub(super) stretch: Stretch,
    /// Each on the first seed.
    timed: BTreeMap<Recipe, Measured>,
    /// What the full stack achieves on the first seed, and then on each fresh one.
    full: Vec<Achievement>,
    tell: &'a mut dyn FnMut(&str),
}

impl<'a> Trials<'a> {
    /// Finds the full stack's busiest stretch.
    pub(super) fn begin(
        inquiry: Inquiry<'a>,
        question: &'a AdviceQuestion,
        tell: &'a mut dyn FnMut(&str),
    ) -> Result<Self, Problem> {
        tell("finding the busiest stretch");
        let (stretch, timed, full) = Default::default();
        let mut trials = Self { inquiry, question, stretch, timed, full, tell };
        trials.stretch = trials.inquiry.busiest(&trials.point(&Recipe::default()))?;
        Ok(trials)
    }

    pub(super) fn combination(&self, recipe: &Recipe) -> Combination {
        recipe.applied_to(&self.inquiry.point.combination)
    }

    fn point(&self, recipe: &Recipe) -> Point {
        Point { combination: self.combination(recipe), ..self.inquiry.point.clone() }
    }

    /// The same for every stack, so that what they achieve can be set side by side.
    pub(super) fn watched_s(&self) -> f64 {
        let inputs = &self.inquiry.inputs;
        let seconds = match inputs.lives_on() {
            true => WATCHED_S * (TELLING_CROWD / inputs.crowd() as f64).clamp(1.0, 10.0),
            false => f64::from(inputs.scenario.seconds).clamp(WATCHED_S, LONGEST_SCENE_S),
        };
        let cues = crate::inputs::cues(&inputs.scenario);
        let after_cues_s = cues.map(|cue| cue.time_s + WATCHED_S).fold(0.0, f64::max);
        seconds.max(after_cues_s).max(self.stretch.to_s).ceil()
    }

    fn options(&self, stretch: &Stretch, fresh: u64) -> TrialOptions {
        TrialOptions { watched_s: self.watched_s(), ..self.inquiry.options(stretch, fresh) }
    }

    fn first_run(
        &mut self,
        recipe: &Recipe,
        stretch: &Stretch,
        fresh: u64,
    ) -> Result<FirstRun, Problem> {
        (self.tell)(&format!("trying: {}", recipe.name()));
        self.inquiry.first_run(&self.point(recipe), &self.options(stretch, fresh))
    }

    /// Times those of `recipes` that are new, in one batch. The first batch must begin with the full
    /// stack, whose failure is an error. Any other that cannot run is left out.
    pub(super) fn try_all(&mut self, mut recipes: Vec<Recipe>) -> Result<(), Problem> {
        let mut seen: std::collections::BTreeSet<_> = self.timed.keys().cloned().collect();
        recipes.retain(|recipe| seen.insert(recipe.clone()));
        let (stretch, mut runs) = (self.stretch.clone(), Vec::new());
        for recipe in &recipes {
            let run = self.first_run(recipe, &stretch, 0);
            if self.full.is_empty() {
                self.full.push(run.as_ref().map_err(Problem::clone)?.measured.achievement);
            }
            runs.push(run);
        }
        (self.tell)("timing them in turns");
        for (recipe, run) in recipes.into_iter().zip(self.inquiry.time(runs, SEARCHING)) {
            match run {
                Ok(run) => drop(self.timed.insert(recipe, run)),
                Err(problem) if recipe == Recipe::default() => return Err(problem),
                Err(_) => {}
            }
        }
        Ok(())
    }

    /// Every stack that has been timed, the full one first.
    pub(super) fn stacks(&self) -> Vec<(Recipe, Stack)> {
        let judged = |(recipe, run): (&Recipe, &Measured)| {
            (recipe.clone(), self.judge(recipe, std::slice::from_ref(run), &self.full[..1]))
        };
        self.timed.iter().map(judged).collect()
    }

    /// Runs `base` with each of `changes` in turn. Only the ratios matter, so caches stay warm.
    pub(super) fn try_swaps(
        &mut self,
        base: &Recipe,
        changes: &[Change],
    ) -> Result<Vec<Swap>, Problem> {
        let works = self.stacks().iter().any(|(it, stack)| it == base && stack.faults.is_empty());
        let dearest = if works { DEAREST_SWAP } else { DEAREST_CURE };
        let (mut options, mut runs) = (self.options(&self.stretch, 0), Vec::new());
        for recipe in [base].into_iter().chain(changes.iter().map(|change| &change.recipe)) {
            (self.tell)(&format!("trying: {}", recipe.name()));
            let mut point = self.point(recipe);
            point.combination.cache = Cache::Warm;
            let run = self.inquiry.harness.first_run(&point, &point.load(options.seed)?, &options);
            if let (true, Ok(base)) = (runs.is_empty(), &run) {
                options.time_limit_s = dearest * base.took_s + GRACE_S;
            }
            runs.push(run.map_err(|stopped| match stopped {
                Stopped::TimedOut => Problem::new(format!("given up, at over {dearest}×")),
                Stopped::Refused(problem) => Problem::new(format!("cannot run: {problem}")),
            }));
        }
        (self.tell)("timing them in turns");
        let mut runs = self.inquiry.time(runs, SWAPPING).into_iter();
        let base = runs.next().expect("the base ran first")?.figures;
        let swap = |(change, run): (&Change, Result<Measured, Problem>)| {
            let name = change.recipe.with_lod(Lod::Off).name();
            match run {
                Ok(run) => Swap {
                    name,
                    cost: Some(change.weight(&run.figures) / change.weight(&base)),
                    faults: self.judge(&change.recipe, &[run], &self.full[..1]).faults,
                },
                Err(problem) => Swap { name, cost: None, faults: vec![problem.message] },
            }
        };
        Ok(changes.iter().zip(runs).map(swap).collect())
    }

    /// `recipe` at its worst on fresh seeds and in its own busiest stretch, with any reasons for doubt.
    pub(super) fn confirm(
        &mut self,
        recipe: &Recipe,
    ) -> Result<(Stack, Stretch, Vec<String>), Problem> {
        let (full, asked) = (Recipe::default(), self.stretch.clone());
        let own = if *recipe == full {
            asked.clone()
        } else {
            self.inquiry.busiest(&self.point(recipe))?
        };
        // A stretch that ends after the watch would lengthen it, and add to what was achieved.
        let stretch = if own.to_s <= self.watched_s() { own } else { asked.clone() };
        let mut runs = Vec::new();
        for fresh in 1..=CONFIRMING_SEEDS {
            let run = self.first_run(recipe, &stretch, fresh)?;
            if self.full.len() <= fresh as usize {
                let achievement = match *recipe == full {
                    true => run.measured.achievement,
                    false => self.first_run(&full, &asked, fresh)?.measured.achievement,
                };
                self.full.push(achievement);
            }
            runs.push(Ok(run));
        }
        (self.tell)(&format!("confirming on fresh seeds: {}", recipe.name()));
        let runs =
            self.inquiry.time(runs, CONFIRMING).into_iter().collect::<Result<Vec<_>, _>>()?;
        Ok((self.judge(recipe, &runs, &self.full[1..]), stretch, self.inquiry.warnings(&runs)))
    }

    /// The slowest of `runs`, the faults of the worst, and their drift together from `full`.
    fn judge(&self, recipe: &Recipe, runs: &[Measured], full: &[Achievement]) -> Stack {
        let by_time =
            |a: &&Measured, b: &&Measured| a.figures.tick_ms.p99.total_cmp(&b.figures.tick_ms.p99);
        let slowest = &runs.iter().max_by(by_time).expect("a stack has a run").figures;
        let faults = runs.iter().map(|run| outcome::faults(&run.figures, self.question.most_stuck));
        let mut faults = faults.max_by_key(Vec::len).unwrap_or_default();
        let achieved: Vec<Achievement> = runs.iter().map(|run| run.achievement).collect();
        let (drift, what) = drift(full, &achieved);
        if drift.abs() > self.question.most_drift {
            faults.push(format!("a drift of {:+.1}% in {what}", 100.0 * drift));
        }
        let (combination, slowdown) = (self.combination(recipe), self.inquiry.slowdown());
        let awake_share = slowest.lod.as_ref().map_or(1.0, |lod| lod.awake_share);
        let host_ms = slowest.tick_ms.p99;
        let range = self.inquiry.device().map(|it| [it.slowdown_low, it.slowdown_high]);
        Stack {
            name: recipe.name(),
            flags: flags(&combination),
            p99_ms: host_ms * slowdown,
            p99_range_ms: range.map(|range| range.map(|slowdown| host_ms * slowdown)),
            warm_p99_ms: slowest.warm_tick_ms.map(|warm| warm.p99 * slowdown),
            as_seen_p99_ms: slowest.replays.map(|replays| replays.as_seen_ms.p99 * slowdown),
            fits: host_ms * slowdown <= self.question.budget.ms,
            detail: awake_share * self.share_of_looks(recipe, &combination),
            awake_share,
            drift: drift.abs(),
            faults,
            combination,
        }
    }

    /// Seconds between looks in the scenario as it is, if `avoidance` has such a setting.
    pub(super) fn own_look_s(&self, avoidance: &str) -> Option<f64> {
        let scenario = &self.inquiry.inputs.scenario;
        let settings = match avoidance {
            "force" => scenario.avoidance.force,
            "orca" => scenario.avoidance.orca,
            _ => return None,
        };
        let tick = Tick { index: 0, dt: scenario.dt, seed: 0, workers: Workers::One };
        Some(f64::from(settings.period(&tick)) * f64::from(scenario.dt))
    }

    fn share_of_looks(&self, recipe: &Recipe, combination: &Combination) -> f64 {
        let swapped_out =
            combination.avoidance == "none" && recipe.layers.contains_key(&Axis::Avoidance);
        let slower = recipe.look_ms.zip(self.own_look_s(&combination.avoidance));
        if swapped_out {
            0.0
        } else {
            slower.map_or(1.0, |(ms, own_s)| (1e3 * own_s / f64::from(ms)).min(1.0))
        }
    }
}
