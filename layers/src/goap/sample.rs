//! Requests kept from play, so that a harness can time the plans apart from the rest of the layer.

use super::cache::{self, Cache};
use super::planner::{Answer, Query};
use super::queue::PlanQueue;
use crate::goal::Goals;
use crate::mind::knowledge::Scene;
use crate::mind::minds::Minds;
use std::ops::Range;

/// Requests that agents really made, and room for their answers.
#[derive(Debug)]
pub struct PlanSample {
    queries: Vec<Query>,
    answers: Vec<Answer>,
}

impl PlanSample {
    /// How many requests it holds.
    pub fn requests(&self) -> usize {
        self.queries.len()
    }
}

impl PlanQueue {
    /// Keeps each request that is answered from now on.
    pub fn begin_plan_sample(&mut self) {
        self.sample = Some(Vec::new());
    }

    /// Stops keeping requests, and hands over no more than `most`, evenly spread.
    pub fn end_plan_sample(&mut self, most: usize) -> PlanSample {
        let kept = self.sample.take().unwrap_or_default();
        let stride = kept.len().div_ceil(most).max(1);
        let queries: Vec<Query> = kept.into_iter().step_by(stride).collect();
        PlanSample { answers: vec![Answer::default(); queries.len()], queries }
    }

    /// Has the planner answer a part of the sample, with no cache.
    pub fn search(&mut self, sample: &mut PlanSample, part: Range<usize>) {
        let Self { repertoires, workers, .. } = self;
        workers[0].planner.plan(
            repertoires,
            &sample.queries[part.clone()],
            &mut sample.answers[part],
        );
    }

    /// Looks every request up in the cache, and counts those found. `None` if there is no cache.
    pub fn look_up(&self, sample: &PlanSample) -> Option<usize> {
        let found = |cache: &Cache, query: &Query| {
            let repertoire = &self.repertoires[usize::from(query.profession)];
            cache.get(cache::digest(query, repertoire))
        };
        let cache = self.cache.as_ref()?;
        Some(sample.queries.iter().filter_map(|query| found(cache, query)).count())
    }

    pub(super) fn keep_request(
        &mut self,
        minds: &Minds,
        scene: &Scene<'_>,
        slot: usize,
        goals: Goals,
    ) {
        let Some(sample) = &mut self.sample else { return };
        let mut query = minds.known.logic.blank_query();
        minds.known.pose(scene, &minds.memories, (slot, goals), &mut query);
        if query.goals != Goals::NONE {
            sample.push(query);
        }
    }
}
