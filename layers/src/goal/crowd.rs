//! Runs a compiled policy for a whole crowd. The policy is shared; an agent holds a row of words.

use super::compiler::Compiler;
use super::condition::{View, Watches};
use super::{GoalStatus, Goals, Mark, Outline, Policy, SelectBatch, Selector, SelectorSetup};
use crate::batch::Rows;
use crate::keys::{Facts, Thresholds};
use crate::{Archive, Problem, Tick, prefetch};
use std::sync::Arc;

/// What one decision is made from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Situation<'a> {
    pub(super) view: View<'a>,
    pub(super) status: GoalStatus,
    /// The tick's index. Timers store it, so they hold however rarely an agent is due.
    pub(super) now: u32,
}

/// What one decision gives.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Decision {
    pub(super) goals: Goals,
    /// The number of the watch that keeps it standing, or 0.
    pub(super) watch: u32,
}

/// One kind of selector, compiled from one policy. An agent's state starts as zeros.
pub(super) trait Logic: Sized + Send + Sync + 'static {
    const NAME: &'static str;
    type Source: PartialEq;

    fn source(policy: &Policy) -> Option<&Self::Source>;
    /// Gives `None` only after noting a problem.
    fn compile(source: &Self::Source, compiler: &mut Compiler<'_>) -> Option<Self>;
    fn size(source: &Self::Source) -> usize;

    fn words(&self) -> usize;
    fn watches(&self) -> &Watches;
    fn decide(&self, state: &mut [u32], situation: &Situation<'_>) -> Decision;
    /// Whether a decision that leaves `state` can give this watch.
    fn rests_under(&self, state: &[u32], watch: u32) -> bool;

    fn outline(&self) -> &Outline;
    fn marks(&self, state: &[u32], view: &View<'_>) -> Vec<Mark>;
    fn explain(&self, state: &[u32], view: &View<'_>) -> Vec<String>;

    fn save(&self, state: &[u32], saved: &mut Vec<u32>);
    /// Gives `None` if `save` cannot have written `saved`.
    fn load(&self, saved: &[u32], state: &mut [u32]) -> Option<()>;
}

/// A row's first word holds the profession above this bit, and the watch below it.
const PROFESSION_SHIFT: u32 = 24;
const WATCH_MASK: u32 = (1 << PROFESSION_SHIFT) - 1;

pub(super) struct Crowd<L> {
    by_profession: Vec<Arc<L>>,
    size: usize,
    /// The goals that any policy names.
    requested: Vec<u8>,
    rows: Vec<u32>,
    stride: usize,
    /// In the last batch.
    skipped: usize,
}

impl<L: Logic> Crowd<L> {
    pub(super) fn compile(setup: &SelectorSetup<'_>) -> Result<Box<dyn Selector>, Problem> {
        let (by_profession, rows, requested) = Default::default();
        let mut crowd = Self { by_profession, size: 0, requested, rows, stride: 1, skipped: 0 };
        for (index, (name, policy)) in setup.professions.iter().enumerate() {
            let source = L::source(policy).ok_or_else(|| missing(L::NAME, name, policy))?;
            let mut earlier = setup.professions[..index].iter();
            let logic = match earlier.position(|(_, other)| L::source(other) == Some(source)) {
                Some(same) => Arc::clone(&crowd.by_profession[same]),
                None => {
                    let mut compiler = Compiler::new(Some((setup.keys, setup.goals)), setup.dt);
                    let logic = L::compile(source, &mut compiler);
                    crowd.size += L::size(source);
                    crowd.requested.append(&mut compiler.requested);
                    match logic.filter(|_| compiler.problems.is_empty()) {
                        Some(logic) => Arc::new(logic),
                        None => return Err(compiler.problems.swap_remove(0)),
                    }
                }
            };
            crowd.stride = crowd.stride.max(1 + logic.words());
            crowd.by_profession.push(logic);
        }
        Ok(Box::new(crowd))
    }

    /// With `SKIP`, passes over those who have no news and whose watch holds.
    fn decide<const SKIP: bool>(&mut self, tick: &Tick, batch: SelectBatch<'_>) {
        let (stride, facts, logics) = (self.stride, batch.facts, &self.by_profession[..]);
        let columns = (Rows { values: &mut self.rows, stride }, batch.status, batch.goals);
        let evaluated = tick.sum(batch.due, columns, |chunk, (rows, statuses, goals)| {
            let mut evaluated = 0;
            for (_, index) in chunk.indices() {
                prefetch(rows.values, index * stride);
                prefetch(statuses, index);
                prefetch(goals, index);
            }
            for &slot in chunk.slots {
                let index = slot as usize - chunk.base;
                let head = rows.values[index * stride];
                let Some(logic) = logics.get((head >> PROFESSION_SHIFT) as usize) else { continue };
                let view = View::of(facts, slot as usize);
                let status = statuses[index];
                if SKIP
                    && status == GoalStatus::Running
                    && logic.watches().holds(head & WATCH_MASK, &view)
                {
                    continue;
                }
                let row = &mut rows.values[index * stride..][..stride];
                let situation = Situation { view, status, now: tick.index };
                let decision = logic.decide(&mut row[1..], &situation);
                row[0] = head & !WATCH_MASK | decision.watch;
                statuses[index] = GoalStatus::Running;
                goals[index] = decision.goals;
                evaluated += 1;
            }
            evaluated
        });
        self.skipped = batch.due.len() - evaluated;
    }

    fn agent(&self, slot: usize) -> Option<(&L, &[u32])> {
        let (head, state) = self.rows.chunks(self.stride).nth(slot)?.split_first()?;
        Some((self.by_profession.get((head >> PROFESSION_SHIFT) as usize)?, state))
    }

    fn column(part: &str) -> String {
        format!("select.{}.{part}", L::NAME)
    }
}

fn missing(selector: &str, profession: &str, policy: &Policy) -> Problem {
    let written = policy.selectors();
    let remedy = if written.is_empty() {
        "write one".to_owned()
    } else {
        format!("write one, or choose {}", written.join(" or "))
    };
    let message = format!("the profession `{profession}` has no `{selector}` policy; {remedy}");
    Problem::new(message).at(&policy.origin)
}

impl<L: Logic> Selector for Crowd<L> {
    fn reset(&mut self, slot: usize, profession: u8) {
        let end = (slot + 1) * self.stride;
        if self.rows.len() < end {
            self.rows.resize(end, 0);
        }
        let row = &mut self.rows[end - self.stride..end];
        row.fill(0);
        row[0] = u32::from(profession) << PROFESSION_SHIFT;
    }

    fn select(&mut self, tick: &Tick, batch: SelectBatch<'_>) {
        self.decide::<true>(tick, batch);
    }

    fn select_in_full(&mut self, tick: &Tick, batch: SelectBatch<'_>) {
        self.decide::<false>(tick, batch);
    }

    fn skipped(&self) -> Option<usize> {
        Some(self.skipped)
    }

    fn rests(&self, slot: usize, facts: Facts<'_>) -> bool {
        let head = self.rows[slot * self.stride];
        let logic = self.by_profession.get((head >> PROFESSION_SHIFT) as usize);
        logic.is_none_or(|logic| logic.watches().holds(head & WATCH_MASK, &View::of(facts, slot)))
    }

    fn requested(&self) -> Option<&[u8]> {
        Some(&self.requested)
    }

    fn mark(&self, thresholds: &mut Thresholds) {
        self.by_profession.iter().for_each(|logic| logic.watches().mark(thresholds));
    }

    fn explain(&self, slot: usize, _: u8, facts: Facts<'_>) -> Vec<String> {
        let agent = self.agent(slot);
        agent.map(|(logic, state)| logic.explain(state, &View::of(facts, slot))).unwrap_or_default()
    }

    fn bytes_per_agent(&self) -> usize {
        self.stride * size_of::<u32>()
    }

    fn definition_size(&self) -> Option<usize> {
        Some(self.size)
    }

    fn outline(&self, profession: u8) -> Outline {
        let logic = self.by_profession.get(usize::from(profession));
        logic.map(|logic| logic.outline().clone()).unwrap_or_default()
    }

    fn marks(&self, slot: usize, _: u8, facts: Facts<'_>) -> Vec<Mark> {
        let agent = self.agent(slot);
        agent.map(|(logic, state)| logic.marks(state, &View::of(facts, slot))).unwrap_or_default()
    }

    fn save(&self, archive: &mut Archive) {
        let heads = self.rows.iter().step_by(self.stride);
        archive
            .put(&Self::column("profession"), heads.map(|head| (head >> PROFESSION_SHIFT) as u8));
        let heads = self.rows.iter().step_by(self.stride);
        archive.put(&Self::column("watch"), heads.map(|head| head & WATCH_MASK));
        let mut saved = Vec::new();
        let lengths = (0..self.rows.len() / self.stride).map(|slot| {
            let before = saved.len();
            if let Some((logic, state)) = self.agent(slot) {
                logic.save(state, &mut saved);
            }
            (saved.len() - before) as u32
        });
        archive.put(&Self::column("length"), lengths);
        archive.put(&Self::column("state"), saved);
    }

    fn load(&mut self, archive: &Archive, professions: &[u8]) -> Result<(), Problem> {
        let damaged = || Archive::damaged(&Self::column("state"));
        let held = archive.list::<u8>(&Self::column("profession"))?;
        let lengths = archive.get::<u32>(&Self::column("length"), held.len())?;
        let mut rest = archive.list::<u32>(&Self::column("state"))?;
        // Without its watches, a resumed crowd would spend its first tick on full evaluations.
        let mut watches = archive.list::<u32>(&Self::column("watch")).unwrap_or_default().iter();
        let rows = self.rows.chunks_mut(self.stride).zip(professions);
        for ((row, profession), (held, &length)) in rows.zip(held.iter().zip(lengths)) {
            let watch = watches.next().copied();
            let saved = rest.split_off(..length as usize).ok_or_else(damaged)?;
            // They differ only in an empty slot, which still holds its last agent's state.
            let logic = self.by_profession.get(usize::from(*held)).filter(|_| held == profession);
            if let Some(logic) = logic {
                logic.load(saved, &mut row[1..]).ok_or_else(damaged)?;
                // Another version may have numbered them differently.
                row[0] |= watch.filter(|&watch| logic.rests_under(&row[1..], watch)).unwrap_or(0);
            }
        }
        Ok(())
    }
}
