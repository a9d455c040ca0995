//! The largest crowd whose p99 tick fits a time.

mod search;

use crate::inputs::cues;
use crate::inquiry::{BudgetQuestion, Inquiry};
use crate::outcome::{self, WATCHED_S};
use crate::timing::Effort;
use crate::trial::{Measured, Point, TrialOptions};
use crate::{Harness, choices, host};
use search::Search;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use throng_layers::Problem;
use throng_reports::results::{Basis, BudgetAnswer, Cache, Combination, Method};
use throng_reports::results::{Stretch, TimedCrowd};

/// Fresh seeds on which an answer is confirmed. The least and greatest of five hold the true
/// median between them 94 times in 100.
const CONFIRMING_SEEDS: u64 = 5;
/// The search begins no higher than this, so that a slow choice does not stall it.
const FIRST_CROWD: u64 = 1000;
/// How far from a timed crowd an answer may be scaled: while searching, and in the end. Scaling
/// up is trusted less, since cost may jump.
const SEARCHING_REACH: RangeInclusive<f64> = 0.8..=1.25;
const FINAL_REACH: RangeInclusive<f64> = 0.85..=1.12;
/// A settled time over a rough one of the same ticks, usually.
const ROUGH_LUCK: f64 = 0.95;
/// A crowd works while at most this share of it is stuck.
const MOST_STUCK: f64 = 0.005;

/// A budget search in progress.
struct Budget<'a> {
    inquiry: Inquiry<'a>,
    stretch: Stretch,
    tell: &'a mut dyn FnMut(&str, u64),
}

impl Harness {
    /// Searches on one seed, and confirms on others. `tell` hears of each crowd before it is run.
    #[doc(hidden)]
    pub fn budget(
        &self,
        question: &BudgetQuestion,
        tell: &mut dyn FnMut(&str, u64),
    ) -> Result<BudgetAnswer, Problem> {
        let inquiry = Inquiry::open(self, question, None)?;
        let mut search = Search::new(question.ms, inquiry.inputs.crowd().clamp(1, FIRST_CROWD));
        let mut budget = Budget { inquiry, stretch: Stretch::default(), tell };
        (budget.tell)("finding the busiest stretch", search.agents);
        let first = budget.point(search.agents, question.cache);
        budget.stretch = self.stretches(&first, budget.inquiry.seed(0))?.swap_remove(0);
        budget.search(&mut search, question.cache)?;

        // A larger crowd may be busiest at another time, as when a jam builds up.
        (budget.tell)("finding the busiest stretch", search.timed);
        let busiest = budget.inquiry.busiest(&budget.point(search.timed, question.cache))?;
        if std::mem::replace(&mut budget.stretch, busiest).from_s != budget.stretch.from_s {
            budget.search(&mut search, question.cache)?;
        }

        // A rough time errs high, and so a rough crowd low.
        if search.cap().is_none() {
            search = search.restarted(search.agents, question.ms * ROUGH_LUCK);
        }
        let runs = budget.confirm(&mut search)?;
        let mut answer = budget.answer(&search, &runs);
        if let Some(warm) = runs[runs.len() / 2].figures.warm_tick_ms {
            let mut search = search.restarted(search.timed, warm.p99 * budget.inquiry.slowdown());
            budget.search(&mut search, Cache::Warm)?;
            answer.agents_warm = Some(search.agents);
        }
        Ok(answer)
    }
}

impl Budget<'_> {
    fn point(&self, agents: u64, cache: Cache) -> Point {
        let mut point = self.inquiry.point.clone();
        (point.combination.agents, point.combination.cache) = (agents, cache);
        point
    }

    fn search(&mut self, search: &mut Search, cache: Cache) -> Result<(), Problem> {
        search.close_in(SEARCHING_REACH, |agents| {
            (self.tell)(&format!("searching, caches {}", cache.name()), agents);
            let options = self.inquiry.options(&self.stretch, 0);
            let run = self.inquiry.first_run(&self.point(agents, cache), &options);
            let timed = self.inquiry.time(vec![run], Effort::ROUGH).swap_remove(0)?;
            Ok(timed.figures.tick_ms.p99 * self.inquiry.slowdown())
        })
    }

    /// Closes in again by the median of fresh seeds, which takes out the luck of the first. Returns
    /// the runs that the answer rests on, fastest first.
    fn confirm(&mut self, search: &mut Search) -> Result<Vec<Measured>, Problem> {
        let mut timed = BTreeMap::new();
        search.close_in(FINAL_REACH, |agents| {
            (self.tell)("confirming", agents);
            let point = self.point(agents, self.inquiry.question.cache);
            let run = |fresh| {
                let options = self.inquiry.options(&self.stretch, fresh);
                self.inquiry.first_run(&point, &TrialOptions { watched_s: WATCHED_S, ..options })
            };
            let runs = (1..=CONFIRMING_SEEDS).map(|fresh| run(fresh).map(Ok));
            let runs = self.inquiry.time(runs.collect::<Result<_, _>>()?, Effort::FULL);
            let mut runs: Vec<Measured> = runs.into_iter().collect::<Result<_, _>>()?;
            runs.sort_by(|a, b| a.figures.tick_ms.p99.total_cmp(&b.figures.tick_ms.p99));
            let median_ms = runs[runs.len() / 2].figures.tick_ms.p99;
            timed.insert(agents, runs);
            Ok(median_ms * self.inquiry.slowdown())
        })?;
        timed.remove(&search.timed).ok_or_else(|| Problem::new("no crowd ran on every seed"))
    }

    fn answer(&self, search: &Search, runs: &[Measured]) -> BudgetAnswer {
        let (device, typical) = (self.inquiry.device(), &runs[runs.len() / 2].figures);
        let [least, most] =
            device.as_ref().map_or([1.0; 2], |it| [it.slowdown_low, it.slowdown_high]);
        let fitting = |run: &Measured, slowdown: f64| {
            search.scaled(search.timed, run.figures.tick_ms.p99 * slowdown) as u64
        };
        let (agents, cap) = (search.agents, search.cap());
        let costs = typical.layers.named();
        let limiting = costs.max_by(|a, b| a.1.total_cmp(&b.1)).map_or("", |(layer, _)| layer);
        let mut warnings: Vec<String> = self.crowd_warnings(runs).collect();
        warnings.extend(self.missed_cue_warning());
        warnings
            .extend(cap.map(|cap| format!("The crowd is limited by room, not by time: {cap}.")));
        warnings.extend(self.inquiry.warnings(runs));
        warnings.extend(choices::unused_settings(
            &self.inquiry.inputs.scenario,
            &self.inquiry.point.combination,
        ));
        BudgetAnswer {
            agents,
            agents_low: fitting(&runs[runs.len() - 1], most).min(agents),
            agents_high: if cap.is_some() { agents } else { fitting(&runs[0], least).max(agents) },
            limiting_layer: limiting.to_owned(),
            basis: if device.is_some() { Basis::Projected } else { Basis::Measured },
            budget_ms: self.inquiry.question.ms,
            device: device.map(|device| device.name),
            machine: host::machine(),
            combination: Combination { agents, ..self.inquiry.point.combination.clone() },
            awake_share: typical.lod.as_ref().map_or(1.0, |lod| lod.awake_share),
            memory_bytes: typical.memory.map(|memory| memory.peak_bytes),
            capped: cap.is_some(),
            warnings,
            method: Method::BestOfReplays,
            stretch: Some(self.stretch.clone()),
            agents_present: Some((agents * typical.agents / search.timed).min(agents)),
            agents_warm: None,
            timed: typical.replays.map(|replays| TimedCrowd {
                agents: search.timed,
                tick_ms: typical.tick_ms,
                warm_tick_ms: typical.warm_tick_ms,
                replays,
            }),
        }
    }

    /// The faults of the seed that has most.
    fn crowd_warnings(&self, runs: &[Measured]) -> impl Iterator<Item = String> {
        let faults = runs.iter().map(|Measured { figures, .. }| {
            outcome::faults(figures, (MOST_STUCK * figures.agents as f64) as u64)
        });
        let advice = "watch it with `throng run`, and give it more room or other layers";
        let worst = faults.max_by_key(Vec::len).unwrap_or_default().into_iter();
        worst
            .map(move |fault| format!("At this size the crowd no longer works: {fault}; {advice}."))
    }

    /// A stretch that was asked for may leave out what the scenario makes happen.
    fn missed_cue_warning(&self) -> Option<String> {
        self.inquiry.question.window.warm_up_s?;
        let late =
            cues(&self.inquiry.inputs.scenario).find(|cue| cue.time_s >= self.stretch.to_s)?;
        Some(format!(
            "The timed seconds end before the scenario's event or late group at {} s, so a game may \
             fit fewer. Leave out --warm-up to time the busiest stretch.",
            late.time_s as f32
        ))
    }
}
