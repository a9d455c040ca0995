//! The `plan` layer: a first-come queue of requests, served in parallel within a budget.

use super::cache::{self, Cache};
use super::compile::{Logic, NEVER};
use super::mind::{Request, Setback};
use super::minds::{Knowledge, Minds, Scene};
use super::places::NOBODY;
use super::planner::{
    Answer, Bookmark, Plan, Planner, PlannerFactory, PlannerSetup, Query, Repertoire,
};
use super::sense::{Found, Seeker};
use crate::goal::{GoalStatus, Goals};
use crate::{Problem, Tick, Work, Workers};
use rayon::prelude::*;
use std::collections::VecDeque;

/// Requests that one thread takes at a time.
const BATCH: usize = 64;
/// Each thread that plans has search memory of its own.
const MOST_CLERKS: usize = 16;
/// Expansions charged for running a target sensor, which takes about as long as this many.
const SENSOR_CHARGE: u32 = 8;
/// Expansions by which a tick's last request may run over its budget for nothing. An ordinary one
/// stays under this. A longer overrun is taken off the ticks that follow.
const FREE_OVERRUN: u32 = 256;

/// The planners and those who wait for them.
pub(super) struct Desk {
    /// Slots, in the order of asking.
    pub(super) queue: VecDeque<u32>,
    pub(super) repertoires: Vec<Repertoire>,
    pub(super) clerks: Vec<Clerk>,
    /// Expansions by which earlier ticks ran over.
    pub(super) debt: u32,
    pub(super) cache: Option<Cache>,
    /// The requests answered since a harness asked for a sample.
    pub(super) sample: Option<Vec<Query>>,
}

/// One thread's planner and papers.
pub(super) struct Clerk {
    pub(super) planner: Box<dyn Planner>,
    cases: Vec<Case>,
    query: Query,
}

#[derive(Clone, Copy, Default)]
struct Case {
    slot: u32,
    /// `None` when there is nothing to plan for.
    answer: Option<Answer>,
    digest: [u64; 2],
    /// Expansions.
    charge: u32,
}

impl Desk {
    pub(super) fn new(
        logic: &Logic,
        make: PlannerFactory,
        threads: usize,
    ) -> Result<Self, Problem> {
        let planning = &logic.behaviour.planning;
        let repertoires: Vec<_> = logic.trades.iter().map(|it| it.repertoire.clone()).collect();
        let setup = PlannerSetup { repertoires: &repertoires, search_limit: planning.search_limit };
        let clerk = |_| {
            Ok(Clerk {
                planner: make(&setup)?,
                cases: Vec::with_capacity(BATCH),
                query: logic.blank_query(),
            })
        };
        let clerks =
            (0..threads.clamp(1, MOST_CLERKS)).map(clerk).collect::<Result<_, Problem>>()?;
        let cache = planning.cache.then(Cache::new);
        Ok(Self { queue: VecDeque::new(), repertoires, clerks, debt: 0, cache, sample: None })
    }

    /// Hands the front of the queue to as many clerks as it is worth waking, and counts them.
    fn deal(&mut self, tick: &Tick, budget: u32) -> usize {
        // What other clerks work out past the budget is thrown away, so deal little when little is left.
        let wanted = self.queue.len().min((budget / (4 * SENSOR_CHARGE)) as usize + 1);
        let threads = if tick.workers == Workers::Pool { self.clerks.len() } else { 1 };
        let busy = (wanted / (BATCH / 4)).clamp(1, threads);
        let mut slots = self.queue.iter().take(wanted);
        for clerk in &mut self.clerks[..busy] {
            let share = slots.by_ref().take(wanted.div_ceil(busy).min(BATCH));
            clerk.cases.clear();
            clerk.cases.extend(share.map(|&slot| Case { slot, ..Case::default() }));
        }
        busy
    }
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
        (query.profession, query.goals) = (mind.profession, Goals::NONE);
        query.bookmark = if mind.plan.first().is_none() { mind.bookmark } else { Bookmark::TOP };
        let (own, shared) = query.values.split_at_mut(self.boards.stride);
        own.copy_from_slice(self.boards.row(slot));
        shared.copy_from_slice(&self.boards.world);
        let mut targets = 0;
        for (goal, aim) in self.trade(slot).repertoire.aims(goals) {
            if !self.boards.hold(slot, &aim.conditions) {
                query.goals.insert(goal);
                targets |= aim.targets;
            }
        }
        let seeker = Seeker::agent(self, scene, slot, &memories[slot * self.logic.memories..]);
        query.sites[0] = Some(scene.positions[slot]);
        for (site, target) in query.sites[1..].iter_mut().zip(0..) {
            let found = (targets >> target & 1 == 1).then(|| seeker.target(target));
            *site = found.flatten().map(|found| found.point);
        }
        targets.count_ones()
    }
}

impl Clerk {
    /// Answers its cases in order, and drops those that `budget` does not reach. They are put to the
    /// planner one by one, as any of them may use up all that is left.
    fn work(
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

impl Minds {
    /// Queues those in `due` who need a plan, then serves the queue until `budget` expansions are
    /// spent. The last search may run over, and later ticks then make up for it.
    pub fn plan(
        &mut self,
        scene: &Scene<'_>,
        due: &[u32],
        (goals, status): (&[Goals], &mut [GoalStatus]),
        budget: u32,
    ) -> Work {
        self.enqueue(scene, due, goals, status);
        let mut work = Work::default();
        let repaid = self.desk.debt.min(budget.max(1));
        self.desk.debt -= repaid;
        let mut budget = budget.max(1) - repaid;
        while budget > 0 && !self.desk.queue.is_empty() {
            let busy = self.desk.deal(scene.tick, budget);
            self.solve(scene, goals, busy, budget);
            for (clerk, index) in (0..busy).flat_map(|c| (0..BATCH).map(move |index| (c, index))) {
                let case = self.desk.clerks[clerk].cases.get(index).filter(|_| budget > 0);
                let Some(&Case { slot, answer, digest, charge }) = case else { continue };
                if charge.saturating_sub(budget) > FREE_OVERRUN {
                    self.desk.debt = charge - budget;
                }
                budget = budget.saturating_sub(charge);
                work.plan_expansions += u64::from(charge);
                work.plan_requests += 1;
                work.plans += u64::from(answer.is_some());
                work.plans_given_up += u64::from(answer.is_some_and(|it| it.gave_up));
                if let (Some(cache), Some(answer)) = (&mut self.desk.cache, answer) {
                    work.plan_cache_hits += u64::from(cache.put(digest, answer));
                }
                self.desk.queue.pop_front();
                let slot = slot as usize;
                if self.desk.sample.is_some() {
                    self.keep_request(scene, slot, goals[slot]);
                }
                work.goal_switches += u64::from(self.requests[slot].switches_to(goals[slot]));
                status[slot] = self.deliver(scene.tick, slot, goals[slot], answer);
            }
        }
        work.plan_wait_ticks = self.desk.queue.len() as u64;
        work
    }

    fn enqueue(&mut self, scene: &Scene<'_>, due: &[u32], goals: &[Goals], status: &[GoalStatus]) {
        let (now, callers) = (scene.tick.index, &self.callers);
        scene.tick.each(due, &mut self.requests[..], |chunk, requests| {
            for (slot, index) in chunk.indices() {
                let request = &mut requests[index];
                // After an ending, the selector has its say before the same goals are planned for.
                let renewed = request.at <= now && status[slot] == GoalStatus::Running;
                if (renewed || request.goals != goals[slot]) && request.at != Request::QUEUED {
                    request.at = Request::QUEUED;
                    callers.push((scene.ids[slot], slot as u32, 0));
                }
            }
        });
        self.desk.queue.extend(self.callers.drain().map(|(_, slot, _)| slot));
    }

    fn solve(&mut self, scene: &Scene<'_>, goals: &[Goals], busy: usize, budget: u32) {
        let Desk { repertoires, clerks, cache, .. } = &mut self.desk;
        let (known, memories) = (&self.known, &self.memories);
        let pose =
            |slot, query: &mut Query| known.pose(scene, memories, (slot, goals[slot]), query);
        let work = |clerk: &mut Clerk| clerk.work(repertoires, cache.as_ref(), budget, pose);
        match &mut clerks[..busy] {
            [clerk] => work(clerk),
            clerks => clerks.par_iter_mut().for_each(work),
        }
    }

    /// Leaves the plan for `act`, and says how the goals stand.
    fn deliver(
        &mut self,
        tick: &Tick,
        slot: usize,
        goals: Goals,
        answer: Option<Answer>,
    ) -> GoalStatus {
        let Knowledge { logic, boards, minds, .. } = &mut self.known;
        let (mind, request) = (&mut minds[slot], &mut self.requests[slot]);
        if std::mem::replace(&mut request.goals, goals) != goals {
            mind.failures = 0;
        }
        let plan = answer.map(|answer| answer.plan).filter(|plan| plan.first().is_some());
        (mind.plan, mind.fresh) = (plan.unwrap_or(Plan::NONE), true);
        mind.bookmark = answer.map_or(Bookmark::TOP, |answer| answer.bookmark);
        self.pulses[slot].wake = 0;
        let met = logic.trades[usize::from(mind.profession)].repertoire.aims(goals).next();
        let (wait, status) = match (plan, answer, met) {
            (Some(_), ..) => (logic.behaviour.planning.replan_every, GoalStatus::Running),
            _ if goals == Goals::NONE => (None, GoalStatus::Running),
            (_, None, Some((goal, _))) => {
                boards.apply(logic, slot, &logic.sequels[usize::from(goal)]);
                (Some(mind.back_off(Setback::AlreadyMet)), GoalStatus::Completed)
            }
            _ => {
                // A place that could not be reached is the better explanation, and worth a retry.
                let shunned = std::mem::replace(&mut mind.shunned, NOBODY);
                let hidden = shunned != NOBODY;
                let cause = if hidden { mind.setback } else { Setback::NoPlan };
                (Some(mind.back_off(cause)), GoalStatus::Failed)
            }
        };
        request.at = wait.map_or(NEVER, |seconds| tick.index + tick.steps(seconds));
        status
    }
}
