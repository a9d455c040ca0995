//! Conditions over keys, compiled to comparisons that jump to one another.

mod parse;
mod table;
mod watch;

pub(super) use crate::condition::{count_comparisons, literal};
pub(super) use parse::{Operand, parse};
pub(super) use watch::Watches;

use crate::keys::{Facts, Key, Thresholds};

/// The keys as one agent sees them: its own blackboard, then the world's.
#[derive(Clone, Copy, Debug)]
pub(super) struct View<'a>([&'a [i32]; 2]);

impl<'a> View<'a> {
    #[inline]
    pub(super) fn new(agent: &'a [i32], world: &'a [i32]) -> Self {
        Self([agent, world])
    }

    #[inline]
    pub(super) fn of(facts: Facts<'a>, slot: usize) -> Self {
        Self::new(&facts.agents[slot * facts.stride..], facts.world)
    }

    #[inline]
    pub(super) fn get(&self, key: Key) -> i32 {
        // Indexing, where a branch on the kind of key would often be mispredicted.
        let (Key::Agent(index) | Key::World(index)) = key;
        self.0[usize::from(matches!(key, Key::World(_)))][usize::from(index)]
    }
}

/// Whether a key, or its order against another (-1, 0 or 1), lies in a range.
///
/// The range wraps round, so that its complement is a range too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Comparison {
    key: Key,
    against: Option<Key>,
    low: i32,
    span: u32,
}

impl Comparison {
    #[inline]
    fn holds(&self, view: &View<'_>) -> bool {
        let mut value = view.get(self.key);
        if let Some(other) = self.against {
            value = value.cmp(&view.get(other)) as i32;
        }
        value.wrapping_sub(self.low).cast_unsigned() <= self.span
    }

    /// Adds the values at which its answer may change.
    fn mark(&self, thresholds: &mut Thresholds) {
        match self.against {
            Some(other) => [self.key, other].into_iter().for_each(|key| thresholds.add_every(key)),
            None => [self.low, self.negated().low]
                .into_iter()
                .for_each(|it| thresholds.add(self.key, it)),
        }
    }

    fn negated(self) -> Self {
        let low = self.low.wrapping_add_unsigned(self.span).wrapping_add(1);
        Self { low, span: u32::MAX - self.span - 1, ..self }
    }
}

/// A condition whose names are resolved.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Condition {
    Constant(bool),
    Compare(Comparison),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

impl Condition {
    pub(super) const NEVER: Self = Self::Constant(false);

    /// Whether `key` is from `low` to `high`.
    pub(super) fn within(key: Key, low: i32, high: i32) -> Self {
        match high.abs_diff(low) {
            u32::MAX => Self::Constant(true),
            span => Self::Compare(Comparison { key, against: None, low, span }),
        }
    }

    /// Calls `visit` with every key that it reads.
    pub(super) fn keys(&self, visit: &mut impl FnMut(Key)) {
        match self {
            Self::Constant(_) => {}
            Self::Compare(test) => std::iter::once(test.key).chain(test.against).for_each(visit),
            Self::Not(inner) => inner.keys(visit),
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.keys(visit)),
        }
    }
}

/// A place in a [`Program`], or an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Jump(u32);

impl Jump {
    pub(super) const TRUE: Self = Self(u32::MAX);
    pub(super) const FALSE: Self = Self(u32::MAX - 1);
}

#[derive(Clone, Copy, Debug)]
struct Branch {
    test: Comparison,
    yes: Jump,
    no: Jump,
}

/// All the conditions of one policy. Jumps lead only to earlier branches, so every run ends.
#[derive(Clone, Debug, Default)]
pub(super) struct Program(Vec<Branch>);

impl Program {
    pub(super) fn add(&mut self, condition: &Condition) -> Jump {
        self.branch(condition, Jump::TRUE, Jump::FALSE)
    }

    /// Adds code that goes on to `yes` if `condition` holds, and to `no` otherwise.
    pub(super) fn branch(&mut self, condition: &Condition, yes: Jump, no: Jump) -> Jump {
        match condition {
            _ if yes == no => yes,
            Condition::Constant(true) => yes,
            Condition::Constant(false) => no,
            Condition::Compare(test) => {
                self.0.push(Branch { test: *test, yes, no });
                Jump(self.0.len() as u32 - 1)
            }
            Condition::Not(inner) => self.branch(inner, no, yes),
            Condition::All(parts) => {
                parts.iter().rfold(yes, |rest, part| self.branch(part, rest, no))
            }
            Condition::Any(parts) => {
                parts.iter().rfold(no, |rest, part| self.branch(part, yes, rest))
            }
        }
    }

    #[inline]
    pub(super) fn holds(&self, mut at: Jump, view: &View<'_>) -> bool {
        while let Some(branch) = self.0.get(at.0 as usize) {
            at = if branch.test.holds(view) { branch.yes } else { branch.no };
        }
        at == Jump::TRUE
    }
}
