//! Conditions and effects over numbered keys.

use serde::{Deserialize, Serialize};

/// How two values must compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Comparison {
    /// `<`
    Below = 0b001,
    /// `==`
    Equal = 0b010,
    /// `<=`
    AtMost = 0b011,
    /// `>`
    Above = 0b100,
    /// `!=`
    Unequal = 0b101,
    /// `>=`
    AtLeast = 0b110,
}

impl Comparison {
    /// The one that accepts some, but not all, of less, equal and greater.
    pub(crate) fn accepting([less, equal, greater]: [bool; 3]) -> Self {
        let mask = usize::from(less) + 2 * usize::from(equal) + 4 * usize::from(greater);
        [Self::Below, Self::Equal, Self::AtMost, Self::Above, Self::Unequal, Self::AtLeast]
            [mask - 1]
    }

    /// How it is written.
    #[doc(hidden)]
    pub fn symbol(self) -> &'static str {
        ["<", "==", "<=", ">", "!=", ">="][self as usize - 1]
    }

    /// Whether `left` and `right` compare so. Each variant is a mask over less, equal and greater.
    #[inline]
    pub fn holds(self, left: i32, right: i32) -> bool {
        (self as u8 >> (u8::from(left >= right) + u8::from(left > right))) & 1 == 1
    }

    /// The ways in which the left side may have to move.
    fn wants(self) -> Directions {
        let up = !matches!(self, Self::Below | Self::AtMost);
        Directions { up, down: !matches!(self, Self::Above | Self::AtLeast) }
    }
}

/// Ways in which a key can move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Directions {
    pub(crate) up: bool,
    pub(crate) down: bool,
}

impl Directions {
    fn reversed(self) -> Self {
        Self { up: self.down, down: self.up }
    }

    fn meets(self, other: Self) -> bool {
        (self.up && other.up) || (self.down && other.down)
    }
}

/// The right-hand side of a [`Condition`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operand {
    /// A constant.
    Number(i32),
    /// Another key.
    Key(u16),
}

/// A comparison of a key with a constant or another key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition {
    /// The left-hand side.
    pub key: u16,
    /// How the sides must compare.
    pub comparison: Comparison,
    /// The right-hand side.
    pub operand: Operand,
}

impl Condition {
    /// Compares `key` with a constant.
    pub fn new(key: u16, comparison: Comparison, number: i32) -> Self {
        Self { key, comparison, operand: Operand::Number(number) }
    }

    /// Whether it holds, given each key's value.
    #[inline]
    pub fn holds(&self, value: impl Fn(u16) -> i32) -> bool {
        self.comparison.holds(value(self.key), self.right(&value))
    }

    #[inline]
    fn right(&self, value: impl Fn(u16) -> i32) -> i32 {
        match self.operand {
            Operand::Number(number) => number,
            Operand::Key(key) => value(key),
        }
    }

    /// How far the left side must move for it to hold.
    #[inline]
    pub(crate) fn gap(&self, value: impl Fn(u16) -> i32) -> u64 {
        let excess = i64::from(value(self.key)) - i64::from(self.right(&value));
        let gap = match self.comparison {
            Comparison::Below => excess + 1,
            Comparison::AtMost => excess,
            Comparison::Above => 1 - excess,
            Comparison::AtLeast => -excess,
            Comparison::Equal => excess.abs(),
            Comparison::Unequal => i64::from(excess == 0),
        };
        gap.max(0) as u64
    }

    /// The keys that it reads.
    pub(crate) fn keys(&self) -> impl Iterator<Item = u16> + use<> {
        let other = if let Operand::Key(key) = self.operand { Some(key) } else { None };
        std::iter::once(self.key).chain(other)
    }

    /// The ways in which moving `key` could help.
    fn wants(&self, key: u16) -> Directions {
        match self.operand {
            _ if key == self.key => self.comparison.wants(),
            Operand::Key(other) if key == other => self.comparison.wants().reversed(),
            _ => Directions::default(),
        }
    }
}

/// What an effect does to its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Operation {
    /// Replaces the value.
    Set(i32),
    /// Adds to it, stopping at the ends of the key's range.
    Add(i32),
}

/// A change to one key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effect {
    /// The key.
    pub key: u16,
    /// What is done to it.
    pub operation: Operation,
}

impl Effect {
    /// What `value` becomes, for a key with this range.
    #[inline]
    pub fn applied(&self, value: i32, [low, high]: [i32; 2]) -> i32 {
        let value = match self.operation {
            Operation::Set(value) => value,
            Operation::Add(amount) => value.saturating_add(amount),
        };
        value.max(low).min(high)
    }

    fn moves(&self, [low, high]: [i32; 2]) -> Directions {
        match self.operation {
            Operation::Set(value) => Directions { up: value > low, down: value < high },
            Operation::Add(amount) => Directions { up: amount > 0, down: amount < 0 },
        }
    }

    /// Whether there is any state in which this brings `condition` nearer to holding.
    pub(crate) fn may_help(&self, condition: &Condition, ranges: &[[i32; 2]]) -> bool {
        self.moves(ranges[usize::from(self.key)]).meets(condition.wants(self.key))
    }

    /// Whether this sets a value that fails `condition`, so that repeating it gets nowhere.
    pub(crate) fn sets_short_of(&self, condition: &Condition) -> bool {
        matches!((self.operation, condition.operand), (Operation::Set(value), Operand::Number(number))
            if self.key == condition.key && !condition.comparison.holds(value, number))
    }

    /// Whether there is any state in which this takes `condition` further from holding.
    pub(crate) fn may_harm(&self, condition: &Condition, ranges: &[[i32; 2]]) -> bool {
        match (self.operation, condition.operand) {
            (Operation::Set(_), Operand::Number(_)) => self.sets_short_of(condition),
            _ => {
                let moves = self.moves(ranges[usize::from(self.key)]);
                moves.meets(condition.wants(self.key).reversed())
            }
        }
    }
}

/// An action as a planner sees it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Operator {
    /// All must hold before it.
    pub conditions: Vec<Condition>,
    /// Applied in order.
    pub effects: Vec<Effect>,
    /// In any one unit.
    pub cost: u32,
}

/// The indices, ascending, of the operators that could be part of a cheapest plan for `goal`.
///
/// Every effect is monotonic, so an operator that moves no key in a direction that some condition
/// wants can be cut from any plan without breaking it.
pub(crate) fn relevant(
    ranges: &[[i32; 2]],
    operators: &[Operator],
    goal: &[Condition],
) -> Vec<usize> {
    let mut kept = vec![false; operators.len()];
    let mut wanted: Vec<&Condition> = goal.iter().collect();
    while let Some(condition) = wanted.pop() {
        for (operator, kept) in operators.iter().zip(&mut kept) {
            if !*kept && operator.effects.iter().any(|effect| effect.may_help(condition, ranges)) {
                *kept = true;
                wanted.extend(&operator.conditions);
            }
        }
    }
    (0..operators.len()).filter(|&index| kept[index]).collect()
}
