//! The `plan` layer: a first-come queue of requests, served in parallel within a budget.

use super::cache::Cache;
use super::planner::{Answer, Planner, PlannerSetup, Query};
use super::worker::{Case, PlanWorker, SENSOR_CHARGE};
use crate::batch::usual_room;
use crate::behaviour::plan::{Bookmark, Plan};
use crate::behaviour::repertoire::Repertoire;
use crate::goal::{GoalStatus, Goals};
use crate::mind::journal::News;
use crate::mind::knowledge::{Knowledge, Scene};
use crate::mind::minds::Minds;
use crate::mind::places::NOBODY;
use crate::mind::state::{Request, Setback};
use crate::{Archive, Problem, Tick, Work, Workers};
use std::collections::VecDeque;

/// Requests that one thread takes at a time.
const BATCH: usize = 64;
/// Each thread that plans has search memory of its own.
const MOST_WORKERS: usize = 16;
/// Expansions by which a tick's last request may run over its budget for nothing. An ordinary one
/// stays under this. A longer overrun is taken off the ticks that follow.
const FREE_OVERRUN: u32 = 256;

/// The planners and those who wait for them.
pub struct PlanQueue {
    /// Slots, in the order of asking.
    waiting: VecDeque<u32>,
    pub(super) repertoires: Vec<Repertoire>,
    pub(super) workers: Vec<PlanWorker>,
    /// Expansions by which earlier ticks ran over.
    debt: u32,
    /// `None` if the behaviour turns it off.
    pub cache: Option<Cache>,
    /// The requests answered since a harness asked for a sample.
    pub(super) sample: Option<Vec<Query>>,
}

impl PlanQueue {
    /// An empty queue, which plans on up to `threads` threads.
    pub fn new(
        minds: &Minds,
        make: impl Fn(&PlannerSetup<'_>) -> Result<Box<dyn Planner>, Problem>,
        threads: usize,
    ) -> Result<Self, Problem> {
        let (logic, planning) = (&minds.known.logic, &minds.behaviour().planning);
        let repertoires: Vec<_> =
            logic.professions.iter().map(|it| it.repertoire.clone()).collect();
        let setup = PlannerSetup { repertoires: &repertoires, search_limit: planning.search_limit };
        let worker = |_| {
            Ok(PlanWorker {
                planner: make(&setup)?,
                cases: Vec::with_capacity(BATCH),
                query: logic.blank_query(),
            })
        };
        let workers =
            (0..threads.clamp(1, MOST_WORKERS)).map(worker).collect::<Result<_, Problem>>()?;
        let cache = planning.cache.then(Cache::new);
        Ok(Self { waiting: VecDeque::new(), repertoires, workers, debt: 0, cache, sample: None })
    }

    /// Whether the planner's plans are followed to the end.
    pub fn plans_whole(&self) -> bool {
        self.workers[0].planner.plans_whole()
    }

    /// What only this planner needs written.
    pub fn definition_size(&self) -> usize {
        self.workers[0].planner.extra_definition_size()
    }

    /// Takes the agent in `slot` out of the queue, if it is in it.
    pub fn withdraw(&mut self, minds: &Minds, slot: usize) {
        if minds.requests[slot].at == Request::QUEUED {
            self.waiting.retain(|&queued| queued as usize != slot);
        }
    }

    /// Queues those in `visited` (ascending slots) who need a plan, then serves the queue until
    /// `budget` expansions are spent. The last search may run over, and later ticks then make up
    /// for it. Those who are served after a wait are added to `visited`.
    pub fn plan(
        &mut self,
        (minds, scene): (&mut Minds, &Scene<'_>),
        visited: &mut Vec<u32>,
        (goals, status): (&[Goals], &mut [GoalStatus]),
        budget: u32,
    ) -> Work {
        let (mut work, due) = (Work::default(), visited.len());
        let waited = self.waiting.len() as u64;
        self.enqueue(minds, scene, visited, goals, status);
        let repaid = self.debt.min(budget.max(1));
        self.debt -= repaid;
        let mut budget = budget.max(1) - repaid;
        while budget > 0 && !self.waiting.is_empty() {
            let busy = self.deal(scene.tick, budget);
            self.solve(minds, scene, goals, busy, budget);
            for worker in 0..busy {
                for index in 0..self.workers[worker].cases.len() {
                    if budget == 0 {
                        break;
                    }
                    let case = self.workers[worker].cases[index];
                    if work.plan_requests < waited
                        && visited[..due].binary_search(&case.slot).is_err()
                    {
                        visited.push(case.slot);
                    }
                    self.charge(&case, &mut budget, &mut work);
                    let slot = case.slot as usize;
                    self.keep_request(minds, scene, slot, goals[slot]);
                    work.goal_switches += u64::from(minds.requests[slot].switches_to(goals[slot]));
                    if minds.requests[slot].goals != goals[slot] {
                        minds.tell(scene, slot, News::GoalChanged(goals[slot].iter().next()));
                    }
                    status[slot] = minds.deliver(scene.tick, slot, goals[slot], case.answer);
                }
            }
        }
        if scene.tick.index == 0 {
            self.waiting.shrink_to(usual_room(goals.len()));
        }
        work.plan_wait_ticks = self.waiting.len() as u64;
        work
    }

    fn enqueue(
        &mut self,
        minds: &mut Minds,
        scene: &Scene<'_>,
        due: &[u32],
        goals: &[Goals],
        status: &[GoalStatus],
    ) {
        for slot in due.iter().map(|&slot| slot as usize) {
            let request = &mut minds.requests[slot];
            // After an ending, the selector has its say before the same goals are planned for.
            let renewed = request.at <= scene.tick.index && status[slot] == GoalStatus::Running;
            if (renewed || request.goals != goals[slot]) && request.at != Request::QUEUED {
                request.at = Request::QUEUED;
                minds.callers.push((scene.ids[slot], slot as u32));
            }
        }
        minds.callers.sort_unstable();
        self.waiting.reserve(usual_room(goals.len()).saturating_sub(self.waiting.len()));
        self.waiting.extend(minds.callers.drain(..).map(|(_, slot)| slot));
    }

    /// Hands the front of the queue to as many workers as it is worth waking, and counts them.
    fn deal(&mut self, tick: &Tick, budget: u32) -> usize {
        // What other workers work out past the budget is thrown away, so deal little when little is left.
        let wanted = self.waiting.len().min((budget / (4 * SENSOR_CHARGE)) as usize + 1);
        let threads = if tick.workers == Workers::Pool { self.workers.len() } else { 1 };
        let busy = (wanted / (BATCH / 4)).clamp(1, threads);
        let mut slots = self.waiting.iter().take(wanted);
        for worker in &mut self.workers[..busy] {
            let share = slots.by_ref().take(wanted.div_ceil(busy).min(BATCH));
            worker.cases.clear();
            worker.cases.extend(share.map(|&slot| Case { slot, ..Case::default() }));
        }
        busy
    }

    fn solve(
        &mut self,
        minds: &mut Minds,
        scene: &Scene<'_>,
        goals: &[Goals],
        busy: usize,
        budget: u32,
    ) {
        let Self { repertoires, workers, cache, .. } = self;
        for slot in workers[..busy].iter().flat_map(|it| &it.cases).map(|case| case.slot as usize) {
            scene.prefetch(slot);
            minds.catch_up(scene.ids[slot], slot, scene.tick.index);
        }
        let (known, memories) = (&minds.known, &minds.memories);
        let pose =
            |slot, query: &mut Query| known.pose(scene, memories, (slot, goals[slot]), query);
        scene.tick.each_of(&mut workers[..busy], |worker| {
            worker.work(repertoires, cache.as_ref(), budget, pose)
        });
    }

    /// Takes an answered case off the queue and the budget.
    fn charge(
        &mut self,
        &Case { answer, digest, charge, .. }: &Case,
        budget: &mut u32,
        work: &mut Work,
    ) {
        if charge.saturating_sub(*budget) > FREE_OVERRUN {
            self.debt = charge - *budget;
        }
        *budget = budget.saturating_sub(charge);
        work.plan_expansions += u64::from(charge);
        work.plan_requests += 1;
        work.plans += u64::from(answer.is_some());
        work.plans_given_up += u64::from(answer.is_some_and(|it| it.gave_up));
        if let (Some(cache), Some(answer)) = (&mut self.cache, answer) {
            work.plan_cache_hits += u64::from(cache.put(digest, answer));
        }
        self.waiting.pop_front();
    }

    /// Writes everything but the cache, which changes no result.
    pub fn save(&self, archive: &mut Archive) {
        archive.put("goap.plan_queue", self.waiting.iter().copied());
        archive.put("goap.plan_debt", [self.debt]);
    }

    /// Reads back what `save` wrote, once `minds` are loaded.
    pub fn load(&mut self, minds: &Minds, archive: &Archive) -> Result<(), Problem> {
        if archive.has("goap.plan_debt") {
            self.debt = archive.get("goap.plan_debt", 1)?[0];
        }
        let mut queue = archive.list::<u32>("goap.plan_queue")?.to_vec();
        self.waiting.extend(&queue);
        queue.sort_unstable();
        let queued =
            minds.requests.iter().zip(0..).filter(|(request, _)| request.at == Request::QUEUED);
        queued
            .map(|(_, slot)| slot)
            .eq(queue)
            .then_some(())
            .ok_or_else(|| Archive::damaged("goap.plan_queue"))
    }
}

impl Minds {
    /// Leaves the plan for `act`, and says how the goals stand.
    fn deliver(
        &mut self,
        tick: &Tick,
        slot: usize,
        goals: Goals,
        answer: Option<Answer>,
    ) -> GoalStatus {
        let Knowledge { logic, boards, minds, professions, .. } = &mut self.known;
        let repertoire = &logic.professions[usize::from(professions[slot])].repertoire;
        let (mind, request) = (&mut minds[slot], &mut self.requests[slot]);
        if std::mem::replace(&mut request.goals, goals) != goals {
            mind.failures = 0;
        }
        let plan = answer
            .map(|answer| repertoire.as_written(answer.plan))
            .filter(|plan| plan.first().is_some());
        (mind.plan, mind.fresh) = (plan.unwrap_or(Plan::NONE), true);
        mind.bookmark = answer.map_or(Bookmark::TOP, |answer| answer.bookmark);
        let met = repertoire.aims(goals).next();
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
        request.at = wait.map_or(Tick::NEVER, |seconds| tick.index + tick.steps(seconds));
        status
    }
}
