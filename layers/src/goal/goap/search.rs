//! The cheapest chain of steps to an aim, by Dijkstra's algorithm over the plan's variables.

use super::{Compiled, Target};
use crate::goal::condition::View;
use std::cell::RefCell;

/// A search keeps at most this many states, which bounds its time and memory.
const MOST_STATES: usize = 256;

#[derive(Clone, Copy)]
struct Reached {
    cost: f32,
    /// The state before, and the step taken from it.
    from: Option<(usize, usize)>,
    open: bool,
}

#[derive(Default)]
struct Search {
    states: Vec<Reached>,
    /// One row of variables for each state.
    values: Vec<i32>,
}

thread_local! {
    static SEARCH: RefCell<Search> = RefCell::default();
}

/// Hands the plan's steps to `read`, last first, if there is a plan.
pub(super) fn plan<R>(
    agenda: &Compiled,
    aim: &Target,
    view: &View<'_>,
    read: impl FnOnce(&mut dyn Iterator<Item = usize>) -> R,
) -> Option<R> {
    SEARCH.with_borrow_mut(|search| {
        let end = search.run(agenda, aim, view)?;
        let states = &search.states;
        let back = std::iter::successors(states[end].from, |&(before, _)| states[before].from);
        Some(read(&mut back.map(|(_, step)| step)))
    })
}

impl Search {
    fn run(&mut self, agenda: &Compiled, aim: &Target, view: &View<'_>) -> Option<usize> {
        let width = agenda.variables.len();
        self.states.clear();
        self.values.clear();
        // In full at the first search, so that no later one allocates.
        self.states.reserve(MOST_STATES);
        self.values.reserve((MOST_STATES + 1) * width);
        self.states.push(Reached { cost: 0.0, from: None, open: true });
        self.values.extend(agenda.variables.iter().map(|key| key.map_or(0, |key| view.get(key))));
        loop {
            let open = self.states.iter().enumerate().filter(|(_, state)| state.open);
            let (at, _) = open.min_by(|(_, a), (_, b)| a.cost.total_cmp(&b.cost))?;
            self.states[at].open = false;
            let holds = |values: &[i32], test| {
                agenda.program.holds(test, &View::new(&values[at * width..][..width], &[]))
            };
            if holds(&self.values, aim.want.planned) {
                return Some(at);
            }
            for &(step, _) in &aim.steps {
                if holds(&self.values, agenda.steps[step].requires.planned) {
                    self.take(agenda, at, step);
                }
            }
        }
    }

    fn take(&mut self, agenda: &Compiled, at: usize, step: usize) {
        let (width, end) = (agenda.variables.len(), self.values.len());
        self.values.extend_from_within(at * width..(at + 1) * width);
        let (known, new) = self.values.split_at_mut(end);
        agenda.steps[step].sets.iter().for_each(|&(variable, value)| new[variable] = value);
        let cost = self.states[at].cost + agenda.steps[step].cost;
        let reached = Reached { cost, from: Some((at, step)), open: true };
        match known.chunks_exact(width).position(|row| row == new) {
            None if self.states.len() < MOST_STATES => return self.states.push(reached),
            Some(same) if cost < self.states[same].cost => self.states[same] = reached,
            _ => {}
        }
        self.values.truncate(end);
    }
}
