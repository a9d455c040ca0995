//! A small policy's watches as a truth table over its comparisons.
//!
//! Neighbouring agents rest in different places, so the branches of a watch are mispredicted about
//! once an agent. Making every comparison and looking the answer up has no such branch.

use super::{Comparison, Jump, Program, View};
use crate::keys::Key;

/// More comparisons than this cost more than the branches that they save.
const MOST_COMPARISONS: usize = 12;
const MOST_ANSWERS: usize = 1 << 16;

/// A comparison of one key with a constant.
#[derive(Clone, Copy, Debug)]
struct Range {
    index: usize,
    low: i32,
    span: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Table {
    /// The comparisons on an agent's keys, and on the world's.
    ranges: [Vec<Range>; 2],
    /// Indexed by a watch's number, followed by one bit for each comparison.
    answers: Vec<bool>,
}

impl Table {
    /// The table for watches numbered from 1, unless it would be too large.
    pub(super) fn new(
        program: &Program,
        watches: impl ExactSizeIterator<Item = Jump>,
    ) -> Option<Self> {
        let mut tests: Vec<Comparison> = Vec::new();
        for test in program.0.iter().map(|branch| branch.test) {
            if !tests.contains(&test) {
                tests.push(test);
            }
            if test.against.is_some() || tests.len() > MOST_COMPARISONS {
                return None;
            }
        }
        if (watches.len() + 1) << tests.len() > MOST_ANSWERS {
            return None;
        }
        tests.sort_by_key(|test| test.key);
        let mut ranges = [Vec::new(), Vec::new()];
        for &Comparison { key, low, span, .. } in &tests {
            let (Key::Agent(index) | Key::World(index)) = key;
            ranges[usize::from(matches!(key, Key::World(_)))].push(Range {
                index: index.into(),
                low,
                span,
            });
        }
        let answer = |mut at: Jump, bits: usize| {
            while let Some(branch) = program.0.get(at.0 as usize) {
                let bit = tests.iter().rev().take_while(|&&test| test != branch.test).count();
                at = if bits >> bit & 1 == 1 { branch.yes } else { branch.no };
            }
            at == Jump::TRUE
        };
        let rows = std::iter::once(Jump::FALSE).chain(watches);
        let answers =
            rows.flat_map(|watch| (0..1 << tests.len()).map(move |bits| answer(watch, bits)));
        Some(Self { ranges, answers: answers.collect() })
    }

    #[inline(always)]
    pub(super) fn holds(&self, number: u32, view: &View<'_>) -> bool {
        let mut at = number as usize;
        for (ranges, values) in self.ranges.iter().zip(view.0) {
            for range in ranges {
                let above = values[range.index].wrapping_sub(range.low).cast_unsigned();
                at = 2 * at + usize::from(above <= range.span);
            }
        }
        self.answers.get(at).is_some_and(|&answer| answer)
    }
}
