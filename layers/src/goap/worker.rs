//! One thread's planner: it poses requests, and answers them.

use super::cache::{self, Cache};
use super::planner::{Answer, Planner, Query};
use crate::behaviour::logic::Logic;
use crate::behaviour::plan::Bookmark;
use crate::behaviour::repertoire::Repertoire;
use crate::goal::Goals;
use crate::mind::knowledge::{Found, Knowledge, Scene};
use crate::sense::seeker::Seeker;

/// Expansions charged for running a target sensor, which takes about as long as this many.
pub(super) const SENSOR_CHARGE: u32 = 8;

pub(super) struct PlanWorker {
    pub(super) planner: Box<dyn Planner>,
    pub(super) cases: Vec<Case>,
    pub(super) query: Query,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Case {
    pub(super) slot: u32,
    /// `None` when there is nothing to plan for.
    pub(super) answer: Option<Answer>,
    pub(super) digest: [u64; 2],
    /// Expansions.
    pub(super) charge: u32,
}

impl Logic {
    pub(super) fn blank_query(&self) -> Query {
        Query {
            values: vec![0; self.ranges.len()],
            sites: vec![None; self.targets.len() + 1],
            cost_per_metre: self.behaviour.planning.cost_per_metre,
            ..Query::default()
        }
    }
}

impl Knowledge {
    /// Fills in `query` for an agent, and counts the target sensors that ran: only those that its
    /// unmet goals can reach.
    pub(super) fn pose(
        &self,
        scene: &Scene<'_>,
        memories: &[Option<Found>],
        (slot, goals): (usize, Goals),
        query: &mut Query,
    ) -> u32 {
        let mind = &self.minds[slot];
        (query.profession, query.goals) = (self.professions[slot], Goals::NONE);
        query.bookmark = if mind.plan.first().is_none() { mind.bookmark } else { Bookmark::TOP };
        let (own, shared) = query.values.split_at_mut(self.boards.stride);
        own.copy_from_slice(self.boards.row(slot));
        shared.copy_from_slice(&self.boards.world);
        let mut targets = 0;
        for goal in goals.iter().filter(|&goal| !self.has_reached(slot, goal)) {
            for (way, aim) in self.profession(slot).repertoire.ways_to(goal) {
                query.goals.insert(way);
                targets |= aim.targets;
            }
        }
        let seeker = Seeker::agent(self, scene, slot, &memories[slot * self.logic.memories..]);
        query.sites[0] = Some(scene.position(slot));
        for (site, target) in query.sites[1..].iter_mut().zip(0..) {
            let found = (targets >> target & 1 == 1).then(|| seeker.target(target));
            *site = found.flatten().map(|found| found.point);
        }
        targets.count_ones()
    }
}

impl PlanWorker {
    /// Answers its cases in order, and drops those that `budget` does not reach. They are put to the
    /// planner one by one, as any of them may use up all that is left.
    pub(super) fn work(
        &mut self,
        repertoires: &[Repertoire],
        cache: Option<&Cache>,
        mut budget: u32,
        pose: impl Fn(usize, &mut Query) -> u32,
    ) {
        let Self { planner, cases, query } = self;
        cases.retain_mut(|case| {
            if budget == 0 {
                return false;
            }
            let sensors = pose(case.slot as usize, query);
            if query.goals != Goals::NONE {
                let remembered = cache.and_then(|cache| {
                    case.digest = cache::digest(query, &repertoires[usize::from(query.profession)]);
                    cache.get(case.digest)
                });
                case.answer = remembered.or_else(|| {
                    let mut answer = [Answer::default()];
                    planner.plan(repertoires, std::slice::from_ref(query), &mut answer);
                    Some(answer[0])
                });
            }
            let searched = case.answer.map_or(0, |it| it.expansions);
            case.charge = searched.saturating_add(1 + sensors * SENSOR_CHARGE);
            budget = budget.saturating_sub(case.charge);
            true
        });
    }
}
