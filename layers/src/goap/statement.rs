//! Conditions and effects as they are written: `hunger >= 80`, `wood -= 2`, `not has_axe`.

use super::rule::{Comparison, Operation};
use crate::Problem;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// The right-hand side of a [`Test`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Term {
    /// A constant.
    Number(i32),
    /// Another key, by name.
    Key(String),
}

/// A condition on a key that is named.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Test {
    /// The left-hand side.
    pub key: String,
    /// How the sides must compare.
    pub comparison: Comparison,
    /// The right-hand side.
    pub term: Term,
}

/// An effect on a key that is named.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Change {
    /// The key.
    pub key: String,
    /// What is done to it.
    pub operation: Operation,
}

/// Whether `text` can name a key: letters of any script, digits and `_`, with no digit first.
pub(super) fn is_key_name(text: &str) -> bool {
    let allowed = |c: char| c == '_' || c.is_alphanumeric() || !(c.is_ascii() || c.is_whitespace());
    text.chars().all(allowed)
        && text.chars().next().is_some_and(|first| !first.is_ascii_digit())
        && constant(text).is_none()
}

fn constant(text: &str) -> Option<i32> {
    match &*text.to_ascii_lowercase() {
        "true" => Some(1),
        "false" => Some(0),
        number => number.strip_suffix(".0").unwrap_or(number).parse().ok(),
    }
}

/// `flag`, `not flag` or `!flag`, as the key and whether it is set.
fn bare_flag(text: &str) -> Option<(String, bool)> {
    let word = text.split_once(char::is_whitespace).filter(|(w, _)| w.eq_ignore_ascii_case("not"));
    let negated = word.map(|(_, rest)| rest).or_else(|| text.strip_prefix('!'));
    let key = negated.unwrap_or(text).trim();
    is_key_name(key).then(|| (key.to_owned(), negated.is_none()))
}

/// The key, the operator and the rest.
fn sides(text: &str) -> Option<(&str, &str, &str)> {
    let (key, rest) = text.split_at(text.find(['<', '>', '=', '!', '+', '-'])?);
    let (operator, right) = rest.split_at(if rest[1..].starts_with('=') { 2 } else { 1 });
    is_key_name(key.trim()).then(|| (key.trim(), operator, right.trim()))
}

impl FromStr for Test {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        if let Some((key, set)) = bare_flag(text.trim()) {
            let comparison = if set { Comparison::AtLeast } else { Comparison::AtMost };
            return Ok(Self { key, comparison, term: Term::Number(set.into()) });
        }
        let read = || {
            let (key, operator, right) = sides(text)?;
            let comparison = Comparison::ALL.into_iter().find(|c| c.symbol() == operator)?;
            let named = || is_key_name(right).then(|| Term::Key(right.to_owned()));
            let term = constant(right).map(Term::Number).or_else(named)?;
            Some(Self { key: key.to_owned(), comparison, term })
        };
        read().ok_or_else(|| {
            Problem::new(format!(
                "`{text}` is not a condition; write `flag`, `not flag`, or a key, one of \
                 < <= > >= == !=, and a whole number or another key"
            ))
        })
    }
}

impl FromStr for Change {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        if let Some((key, set)) = bare_flag(text.trim()) {
            return Ok(Self { key, operation: Operation::Set(set.into()) });
        }
        let read = || {
            let (key, operator, right) = sides(text)?;
            let amount = constant(right)?;
            let operation = match operator {
                "=" => Operation::Set(amount),
                "+=" => Operation::Add(amount),
                "-=" => Operation::Add(amount.checked_neg()?),
                _ => return None,
            };
            Some(Self { key: key.to_owned(), operation })
        };
        read().ok_or_else(|| {
            Problem::new(format!(
                "`{text}` is not an effect; write `flag`, `not flag`, or a key, one of = += -=, \
                 and a whole number"
            ))
        })
    }
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} ", self.key, self.comparison.symbol())?;
        match &self.term {
            Term::Number(number) => write!(f, "{number}"),
            Term::Key(key) => write!(f, "{key}"),
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.operation {
            Operation::Set(value) => write!(f, "{} = {value}", self.key),
            Operation::Add(amount @ 0..) => write!(f, "{} += {amount}", self.key),
            Operation::Add(amount) => write!(f, "{} -= {}", self.key, amount.unsigned_abs()),
        }
    }
}
