//! One goal's operators, compiled to work on states that are packed into a few words.

use crate::Problem;
use crate::behaviour::rule::{self, Condition, Effect, Operand, Operation, Operator};

/// The most words in a state.
pub(super) const MOST_WORDS: usize = 8;

/// Where a key's value lies in a state.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Field {
    word: usize,
    shift: u32,
    mask: u64,
    range: [i32; 2],
}

impl Field {
    #[inline]
    fn get<const W: usize>(&self, state: &[u64; W]) -> i32 {
        (((state[self.word % W] >> self.shift) & self.mask) as i32).wrapping_add(self.range[0])
    }

    /// The bits that stand for `value`.
    #[inline]
    fn bits(&self, value: i32) -> u64 {
        let [low, high] = self.range;
        u64::from(value.max(low).min(high).wrapping_sub(low) as u32) << self.shift
    }

    #[inline]
    fn set<const W: usize>(&self, state: &mut [u64; W], value: i32) {
        let word = &mut state[self.word % W];
        *word = (*word & !(self.mask << self.shift)) | self.bits(value);
    }
}

/// Fixed values for some fields: all the flags of a step are tested, or set, in one operation.
#[derive(Clone, Copy, Debug, Default)]
struct Pattern([[u64; 2]; MOST_WORDS]);

impl Pattern {
    fn covers(&self, field: &Field) -> bool {
        self.0[field.word][0] & (field.mask << field.shift) != 0
    }

    fn fix(&mut self, field: &Field, value: i32) {
        let [mask, bits] = &mut self.0[field.word];
        *mask |= field.mask << field.shift;
        *bits = (*bits & !(field.mask << field.shift)) | field.bits(value);
    }
}

/// Conditions that must all hold.
#[derive(Clone, Debug, Default)]
pub(super) struct Guard {
    numeric: Vec<Condition>,
    flags: Pattern,
}

impl Guard {
    fn new(conditions: &[Condition], fields: &[Field]) -> Self {
        let mut guard = Self::default();
        for condition in conditions {
            let field = &fields[usize::from(condition.key)];
            let [low, high] = field.range;
            let is_flag = field.mask == 1 && matches!(condition.operand, Operand::Number(_));
            let [at_low, at_high] = [low, high].map(|value| condition.holds(|_| value));
            if is_flag && at_low != at_high && !guard.flags.covers(field) {
                guard.flags.fix(field, if at_low { low } else { high });
            } else {
                guard.numeric.push(*condition);
            }
        }
        guard
    }

    #[inline]
    pub(super) fn holds<const W: usize>(&self, state: &[u64; W], fields: &[Field]) -> bool {
        state.iter().zip(&self.flags.0).all(|(word, [mask, bits])| word & mask == *bits)
            && self.numeric.iter().all(|c| c.holds(|key| fields[usize::from(key)].get(state)))
    }
}

/// A compiled operator.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub(super) operator: u16,
    pub(super) cost: u32,
    pub(super) guard: Guard,
    sets: Pattern,
    /// Applied after `sets`.
    adds: Vec<(Field, Effect)>,
}

impl Step {
    fn new(index: usize, operator: &Operator, fields: &[Field]) -> Self {
        let (mut sets, mut adds) = (Pattern::default(), Vec::<(Field, Effect)>::new());
        for effect in &operator.effects {
            let field = fields[usize::from(effect.key)];
            match effect.operation {
                _ if field.mask == 0 => {}
                Operation::Add(_) => adds.push((field, *effect)),
                Operation::Set(value) => {
                    adds.retain(|(_, earlier)| earlier.key != effect.key);
                    sets.fix(&field, value);
                }
            }
        }
        let guard = Guard::new(&operator.conditions, fields);
        Self { operator: index as u16, cost: operator.cost, guard, sets, adds }
    }

    #[inline]
    pub(super) fn applied<const W: usize>(&self, mut state: [u64; W]) -> [u64; W] {
        for (word, [mask, bits]) in state.iter_mut().zip(&self.sets.0) {
            *word = (*word & !mask) | bits;
        }
        for (field, effect) in &self.adds {
            let value = effect.applied(field.get(&state), field.range);
            field.set(&mut state, value);
        }
        state
    }
}

/// A lower bound on the cost of meeting one condition of the goal.
#[derive(Clone, Debug)]
struct Bound {
    condition: Condition,
    /// The cheapest operator that helps; `None` when there is none.
    cost: Option<u32>,
    /// The most that one operator closes the gap by.
    stride: u64,
}

impl Bound {
    fn new(condition: Condition, operators: &[Operator], ranges: &[[i32; 2]]) -> Self {
        let mut bound = Self { condition, cost: None, stride: 1 };
        for operator in operators {
            let helping = operator.effects.iter().filter(|e| e.may_help(&condition, ranges));
            let stride = helping.map(|effect| match effect.operation {
                Operation::Add(amount) => u64::from(amount.unsigned_abs()),
                Operation::Set(_) => 1 << 33,
            });
            if let Some(stride) = stride.reduce(u64::saturating_add) {
                bound.stride = bound.stride.max(stride);
                bound.cost = Some(bound.cost.map_or(operator.cost, |c| c.min(operator.cost)));
            }
        }
        bound
    }
}

/// A goal and the operators that bear on it, compiled once and searched many times.
#[derive(Clone, Debug)]
pub struct Domain {
    pub(super) words: usize,
    pub(super) fields: Vec<Field>,
    pub(super) steps: Vec<Step>,
    /// The keys that some condition reads. No other is part of the state.
    read: Vec<u16>,
    bounds: Vec<Bound>,
}

impl Domain {
    /// Compiles `operators` for `goal`. Key `k` takes values from `ranges[k][0]` to `ranges[k][1]`.
    pub fn new(
        ranges: &[[i32; 2]],
        operators: &[Operator],
        goal: &[Condition],
    ) -> Result<Self, Problem> {
        check(ranges, operators, goal)?;
        let relevant = rule::relevant(ranges, operators, goal);
        let conditions = relevant.iter().flat_map(|&index| &operators[index].conditions);
        let mut read: Vec<u16> = conditions.chain(goal).flat_map(Condition::keys).collect();
        read.sort_unstable();
        read.dedup();
        let (fields, words) = pack(ranges, &read)?;
        let steps = relevant.iter().map(|&i| Step::new(i, &operators[i], &fields)).collect();
        let bounds = goal.iter().map(|&part| Bound::new(part, operators, ranges)).collect();
        Ok(Self { words, fields, steps, read, bounds })
    }

    /// The operators that bear on the goal, ascending. No search tries any other.
    pub fn operators(&self) -> impl Iterator<Item = usize> {
        self.steps.iter().map(|step| usize::from(step.operator))
    }

    #[inline]
    pub(super) fn packed<const W: usize>(&self, values: &[i32]) -> [u64; W] {
        let mut state = [0; W];
        for &key in &self.read {
            let field = &self.fields[usize::from(key)];
            state[field.word % W] |= field.bits(values[usize::from(key)]);
        }
        state
    }

    /// The least that reaching the goal can still cost, and whether it is reached already. `None`
    /// when it is out of reach. It counts operators, never the distance between values, so it
    /// does not overestimate.
    #[inline]
    pub(super) fn estimate<const W: usize>(&self, state: &[u64; W]) -> Option<(u32, bool)> {
        let (mut least, mut reached) = (0, true);
        for bound in &self.bounds {
            let gap = bound.condition.gap(|key| self.fields[usize::from(key)].get(state));
            if gap > 0 {
                let uses = if gap <= bound.stride { 1 } else { gap.div_ceil(bound.stride) };
                least = least.max(uses.saturating_mul(bound.cost?.into()));
                reached = false;
            }
        }
        Some((u32::try_from(least).ok()?, reached))
    }
}

fn check(ranges: &[[i32; 2]], operators: &[Operator], goal: &[Condition]) -> Result<(), Problem> {
    let conditions = operators.iter().flat_map(|operator| &operator.conditions).chain(goal);
    let effects = operators.iter().flat_map(|operator| &operator.effects);
    let mut keys = conditions.flat_map(Condition::keys).chain(effects.map(|effect| effect.key));
    if let Some(key) = keys.find(|&key| usize::from(key) >= ranges.len()) {
        return Err(Problem::new(format!("key {key} has no range")));
    }
    if let Some(key) = ranges.iter().position(|[low, high]| low > high) {
        return Err(Problem::new(format!("the range of key {key} is empty")));
    }
    if operators.len() > usize::from(u16::MAX) {
        return Err(Problem::new(format!("a domain holds at most {} operators", u16::MAX)));
    }
    Ok(())
}

/// Gives each key in `read` as few bits as its range needs, and counts the words.
fn pack(ranges: &[[i32; 2]], read: &[u16]) -> Result<(Vec<Field>, usize), Problem> {
    let mut fields: Vec<Field> =
        ranges.iter().map(|&range| Field { range, ..Field::default() }).collect();
    let (mut word, mut shift) = (0, 0);
    for &key in read {
        let field = &mut fields[usize::from(key)];
        let bits = u32::BITS - field.range[1].abs_diff(field.range[0]).leading_zeros();
        if shift + bits.max(1) > u64::BITS {
            (word, shift) = (word + 1, 0);
        }
        *field = Field { word, shift, mask: (1 << bits) - 1, range: field.range };
        shift += bits;
    }
    if word >= MOST_WORDS {
        return Err(Problem::new(format!(
            "the keys that bear on one goal need over {} bits; narrow their ranges",
            MOST_WORDS * 64
        )));
    }
    Ok((fields, word + 1))
}
