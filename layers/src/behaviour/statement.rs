//! Conditions and effects as they are written: `hunger >= 80`, `wood -= 2`, `not has_axe`.

use super::rule::{Comparison, Operation};
use crate::Problem;
use crate::condition::{self, Accepts, Expression, literal};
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
    /// It also holds when any of these does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub or: Vec<Test>,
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
pub(crate) fn is_key_name(text: &str) -> bool {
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

/// Tests in one condition, once its brackets are multiplied out.
const MOST_TESTS: usize = 64;

impl Test {
    /// The tests that must all hold for the condition `text` to.
    pub fn parse_all(text: &str) -> Result<Vec<Self>, Problem> {
        let join = |mut any: Vec<Self>| Self { or: any.split_off(1), ..any.remove(0) };
        Ok(condition::read(text, |it| clauses(it, false))?.into_iter().map(join).collect())
    }

    /// This comparison, and those in [`Self::or`].
    pub fn alternatives(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.or.iter().flat_map(Self::alternatives)).collect()
    }

    fn of(left: &str, accepts: Accepts, right: &str) -> Result<Self, Problem> {
        let [less, equal, greater] = accepts;
        let term = match (literal(left), literal(right)) {
            (Some(_), Some(_)) => return Err(Problem::new("it compares no key")),
            (Some(_), None) => return Self::of(right, [greater, equal, less], left),
            (None, None) => Term::Key(right.to_owned()),
            (None, Some(number)) => {
                let whole = if less == equal { number.floor() } else { number.ceil() };
                if whole != f64::from(whole as i32) || less == greater && whole != number {
                    return Err(Problem::new(format!("no key can hold {right}")));
                }
                Term::Number(whole as i32)
            }
        };
        Ok(Self {
            key: left.to_owned(),
            comparison: Comparison::accepting(accepts),
            term,
            or: Vec::new(),
        })
    }
}

/// `expression` or its opposite, as lists of which each must have a test that holds.
fn clauses(expression: &Expression<'_>, negated: bool) -> Result<Vec<Vec<Test>>, Problem> {
    let one = |test: Result<Test, Problem>| Ok(vec![vec![test?]]);
    let (parts, needs_all) = match expression {
        Expression::Flag(key) if negated => return one(Test::of(key, [true, true, false], "0")),
        Expression::Flag(key) => return one(Test::of(key, [false, true, true], "1")),
        Expression::Compare(left, accepts, right) => {
            return one(Test::of(left, accepts.map(|it| it != negated), right));
        }
        Expression::Not(inner) => return clauses(inner, !negated),
        Expression::All(parts) => (parts, !negated),
        Expression::Any(parts) => (parts, negated),
    };
    let mut all = if needs_all { Vec::new() } else { vec![Vec::new()] };
    for part in parts {
        let more = clauses(part, negated)?;
        all = if needs_all { [all, more].concat() } else { pairings(&all, &more) };
        if all.iter().map(Vec::len).sum::<usize>() > MOST_TESTS {
            return Err(Problem::new(format!("it comes to more than {MOST_TESTS} comparisons")));
        }
    }
    Ok(all)
}

/// Each of `firsts` followed by each of `seconds`.
pub(super) fn pairings<T: Clone>(firsts: &[Vec<T>], seconds: &[Vec<T>]) -> Vec<Vec<T>> {
    firsts
        .iter()
        .flat_map(|first| seconds.iter().map(|second| [&first[..], second].concat()))
        .collect()
}

impl FromStr for Test {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let several = || Problem::new(format!("`{text}` is several tests; use `Test::parse_all`"));
        <[Self; 1]>::try_from(Self::parse_all(text)?).map(|[test]| test).map_err(|_| several())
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
        }?;
        self.or.iter().try_for_each(|other| write!(f, " or {other}"))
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
