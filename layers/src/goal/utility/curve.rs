//! Response curves. Keys are integers, so most curves become a table.

use crate::Problem;
use crate::goal::Curve;
use crate::goal::condition::Condition;
use crate::keys::Key;

const LONGEST_TABLE: f64 = 2048.0;
const MOST_POINTS: usize = 256;
/// A condition of more ranges than this would cost more to test than the curve does to read.
const MOST_RANGES: usize = 4;

#[derive(Clone, Debug)]
pub(super) enum Response {
    /// The responses from `first` up.
    Table {
        first: i32,
        values: Vec<f32>,
    },
    Formula(Curve),
}

impl Response {
    pub(super) fn new(curve: &Curve) -> Result<Self, Problem> {
        let [a, b] = ends(curve)?.map(f64::from);
        let (first, last) = (a.min(b).floor(), a.max(b).ceil());
        if last - first > LONGEST_TABLE {
            return Ok(Self::Formula(curve.clone()));
        }
        let values = (first as i32..=last as i32).map(|value| respond(curve, value)).collect();
        Ok(Self::Table { first: first as i32, values })
    }

    #[inline]
    pub(super) fn to(&self, value: i32) -> f32 {
        match self {
            Self::Table { first, values } => {
                values[(value.saturating_sub(*first).max(0) as usize).min(values.len() - 1)]
            }
            Self::Formula(curve) => respond(curve, value),
        }
    }

    /// Every response that it can give, if they are listed and none is rounded to below zero.
    pub(super) fn table(&self) -> Option<&[f32]> {
        let Self::Table { values, .. } = self else { return None };
        values.iter().all(|&response| response >= 0.0).then_some(values)
    }

    /// The condition that the response to `key` passes `test`, if a short one says exactly that.
    pub(super) fn condition(&self, key: Key, test: impl Fn(f32) -> bool) -> Option<Condition> {
        let (Self::Table { first, .. }, values) = (self, self.table()?) else { return None };
        let (mut ranges, mut start) = (Vec::new(), 0);
        for run in values.chunk_by(|&a, &b| test(a) == test(b)) {
            let end = start + run.len();
            // The curve is level beyond the table.
            let low = if start == 0 { i32::MIN } else { first + start as i32 };
            let high = if end == values.len() { i32::MAX } else { first + (end - 1) as i32 };
            ranges.extend(test(run[0]).then(|| Condition::within(key, low, high)));
            start = end;
        }
        (ranges.len() <= MOST_RANGES).then_some(Condition::Any(ranges))
    }
}

/// The values beyond which a valid curve is level.
fn ends(curve: &Curve) -> Result<[f32; 2], Problem> {
    let require =
        |holds: bool, message: &str| holds.then_some(()).ok_or_else(|| Problem::new(message));
    let (from, to, name, shape) = match *curve {
        Curve::Power { from, to, exponent } => (from, to, "exponent", exponent),
        Curve::Logistic { from, to, steepness } => (from, to, "steepness", steepness),
        Curve::Points(ref points) => {
            let counted = (2..=MOST_POINTS).contains(&points.len());
            require(counted, &format!("a curve needs from 2 to {MOST_POINTS} `points`"))?;
            let rising = points.windows(2).all(|pair| pair[0][0] < pair[1][0]);
            require(rising, "the values of `points` must rise from each to the next")?;
            let fits =
                |[value, response]: &[f32; 2]| value.abs() <= 3e9 && (0.0..=1.0).contains(response);
            require(
                points.iter().all(fits),
                "each of `points` is a key's value and a response from 0 to 1",
            )?;
            return Ok([points[0][0], points[points.len() - 1][0]]);
        }
    };
    let fits = from.abs() <= 3e9 && to.abs() <= 3e9 && from != to;
    require(
        fits,
        &format!("`from` and `to` must be two values that a key can have, not {from} and {to}"),
    )?;
    require(
        (0.001..=1000.0).contains(&shape),
        &format!("`{name}` must be from 0.001 to 1000, not {shape}"),
    )?;
    Ok([from, to])
}

fn respond(curve: &Curve, value: i32) -> f32 {
    let value = value as f32;
    let share = |from: f32, to: f32| ((value - from) / (to - from)).clamp(0.0, 1.0);
    match *curve {
        Curve::Power { from, to, exponent: 1.0 } => share(from, to),
        Curve::Power { from, to, exponent } => libm::powf(share(from, to), exponent),
        Curve::Logistic { from, to, steepness } => {
            // The logistic function, stretched to reach exactly 0 and 1 at the ends.
            let swing = |share: f32| libm::tanhf(0.5 * steepness * (share - 0.5));
            0.5 + 0.5 * swing(share(from, to)) / swing(1.0)
        }
        Curve::Points(ref points) => {
            let after = points.partition_point(|point| point[0] < value).clamp(1, points.len() - 1);
            let ([from, low], [to, high]) = (points[after - 1], points[after]);
            let share = share(from, to);
            low * (1.0 - share) + high * share
        }
    }
}

pub(super) fn describe(curve: &Curve) -> String {
    match curve {
        Curve::Power { from, to, exponent: 1.0 } => format!("linear, {from} to {to}"),
        Curve::Power { from, to, exponent } => format!("power {exponent}, {from} to {to}"),
        Curve::Logistic { from, to, .. } => format!("logistic, {from} to {to}"),
        Curve::Points(points) => {
            let points = points.iter().map(|[value, response]| format!("{value}: {response}"));
            points.collect::<Vec<_>>().join(", ")
        }
    }
}
