//! The short cut that most decisions take.
//!
//! For each place where an agent can rest (a running leaf, a state, an option, a step of a plan), the
//! compiler works out a condition under which a full decision would change nothing. While that watch
//! holds, the decision is a few comparisons. Results never depend on it.

use super::table::Table;
use super::{Comparison, Condition, Jump, Program, View};
use crate::keys::Thresholds;

/// Watches repeat conditions, so past this many comparisons a policy gets no more of them.
const MOST_COMPARISONS: usize = 1 << 16;
/// Lists up to this long are padded to one length, which makes the end of the loop predictable.
const PADDED: usize = 8;

#[derive(Clone, Debug)]
struct Watch {
    /// One way for `exact` to hold, tested without branches.
    likely: Vec<Comparison>,
    exact: Jump,
}

/// The watches of one policy, numbered from 1. Number 0 never holds.
#[derive(Clone, Debug, Default)]
pub(in crate::goal) struct Watches {
    program: Program,
    watches: Vec<Watch>,
    listed: usize,
    table: Option<Table>,
}

impl Watches {
    /// As [`Program::branch`], but gives up once the watches have grown too large.
    pub(in crate::goal) fn branch(&mut self, condition: &Condition, yes: Jump, no: Jump) -> Jump {
        if self.program.0.len() + self.listed > MOST_COMPARISONS {
            return Jump::FALSE;
        }
        self.program.branch(condition, yes, no)
    }

    /// Numbers the watch that starts at `exact`.
    pub(in crate::goal) fn add(&mut self, exact: Jump) -> u32 {
        if exact == Jump::FALSE || self.listed > MOST_COMPARISONS {
            return 0;
        }
        let mut likely = Vec::new();
        let mut at = exact;
        while let Some(branch) = self.program.0.get(at.0 as usize) {
            // Earlier branches are nearer the answer; `TRUE` wraps to 0 and `FALSE` stays last.
            let take_yes = branch.yes.0.wrapping_add(1) < branch.no.0.wrapping_add(1);
            let test = if take_yes { branch.test } else { branch.test.negated() };
            if !likely.contains(&test) {
                likely.push(test);
            }
            self.listed += 1;
            at = if take_yes { branch.yes } else { branch.no };
        }
        self.watches.push(Watch { likely, exact });
        self.watches.len() as u32
    }

    pub(in crate::goal) fn finish(mut self) -> Self {
        let longest = self.watches.iter().map(|watch| watch.likely.len()).max().unwrap_or(0);
        for watch in self.watches.iter_mut().filter(|_| longest <= PADDED) {
            if let Some(&first) = watch.likely.first() {
                watch.likely.resize(longest, first);
            }
        }
        self.table = Table::new(&self.program, self.watches.iter().map(|watch| watch.exact));
        self
    }

    /// Adds the values at which any watch may stop holding.
    pub(in crate::goal) fn mark(&self, thresholds: &mut Thresholds) {
        self.program.0.iter().for_each(|branch| branch.test.mark(thresholds));
    }

    #[inline(always)]
    pub(in crate::goal) fn holds(&self, number: u32, view: &View<'_>) -> bool {
        match &self.table {
            Some(table) => table.holds(number, view),
            None => self.evaluate(number, view),
        }
    }

    fn evaluate(&self, number: u32, view: &View<'_>) -> bool {
        self.watches.get((number as usize).wrapping_sub(1)).is_some_and(|watch| {
            watch.likely.iter().fold(true, |all, test| all & test.holds(view))
                || self.program.holds(watch.exact, view)
        })
    }
}
