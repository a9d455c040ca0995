//! A selector's condition, from its text to comparisons with ranges.

use super::{Comparison, Condition};
use crate::Problem;
use crate::condition::{self, Accepts, Expression, literal};
use crate::keys::Key;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::goal) enum Operand {
    Key(Key),
    Number(f64),
}

type Resolve<'a> = &'a mut dyn FnMut(&str) -> Result<Operand, Problem>;

pub(in crate::goal) fn parse(text: &str, resolve: Resolve<'_>) -> Result<Condition, Problem> {
    condition::read(text, |expression| compile(expression, resolve))
}

fn compile(expression: &Expression<'_>, resolve: Resolve<'_>) -> Result<Condition, Problem> {
    let mut operand =
        |word| literal(word).map_or_else(|| resolve(word), |it| Ok(Operand::Number(it)));
    let each = |parts: &[Expression<'_>], resolve: Resolve<'_>| -> Result<_, Problem> {
        parts.iter().map(|part| compile(part, resolve)).collect()
    };
    Ok(match expression {
        Expression::Flag(word) => {
            compare(operand(word)?, [true, false, true], Operand::Number(0.0))
        }
        Expression::Compare(left, accepts, right) => {
            compare(operand(left)?, *accepts, operand(right)?)
        }
        Expression::Not(inner) => Condition::Not(Box::new(compile(inner, resolve)?)),
        Expression::All(parts) => Condition::All(each(parts, resolve)?),
        Expression::Any(parts) => Condition::Any(each(parts, resolve)?),
    })
}

fn compare(left: Operand, accepts: Accepts, right: Operand) -> Condition {
    let [less, equal, greater] = accepts;
    let (key, against, pivot) = match (left, right) {
        (Operand::Number(a), Operand::Number(b)) => {
            return Condition::Constant(less && a < b || equal && a == b || greater && a > b);
        }
        (Operand::Number(_), Operand::Key(_)) => {
            return compare(right, [greater, equal, less], left);
        }
        _ if less && greater => {
            return Condition::Not(Box::new(compare(left, [false, true, false], right)));
        }
        (Operand::Key(key), Operand::Number(number)) => (key, None, number),
        (Operand::Key(key), Operand::Key(other)) => (key, Some(other), 0.0),
    };
    let (least, most) = (f64::from(i32::MIN), f64::from(i32::MAX));
    let (low, high) = if equal {
        (pivot.ceil(), pivot.floor())
    } else {
        (pivot.floor() + 1.0, pivot.ceil() - 1.0)
    };
    let low = if less { least } else { low.max(least) };
    let high = if greater { most } else { high.min(most) };
    if low > high || (low, high) == (least, most) {
        return Condition::Constant(low <= high);
    }
    Condition::Compare(Comparison { key, against, low: low as i32, span: (high - low) as u32 })
}
