//! How far the simulated people are from the measured ones. A model is bound to be near the figures
//! that it was fitted to, so those are never averaged with the ones that were held out.

use super::{Check, Point, Role, number};
use serde::Serialize;
use std::fmt;

/// The errors in one quantity, over the measurements that had one role in the fit.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Realism {
    /// What was measured, with the unit.
    pub quantity: &'static str,
    /// Fitted or held out.
    pub role: Role,
    /// How many measurements of real people there are.
    pub measurements: usize,
    /// The mean distance of a simulated figure from its measurement.
    pub mean_error: f64,
    /// The largest such distance.
    pub largest_error: f64,
}

const SPEED: &str = "corridor speed (m/s)";
const FLOW: &str = "door flow (/m/s)";

impl Realism {
    /// One for each quantity and role that `checks` have a measurement of, the held-out ones first.
    pub(super) fn of<'a>(checks: impl Iterator<Item = &'a Check> + Clone) -> Vec<Self> {
        let kinds = [SPEED, FLOW].map(|it| [(it, Role::HeldOut), (it, Role::Fitted)]);
        let realism = |(quantity, role)| {
            let error = |check: &Check| {
                let of = if matches!(check.point?, Point::Door(_)) { FLOW } else { SPEED };
                let error = (check.value - check.measured?).abs();
                (of == quantity && check.role == role).then_some(error)
            };
            let errors: Vec<f64> = checks.clone().filter_map(error).collect();
            let largest_error = errors.iter().copied().max_by(f64::total_cmp)?;
            let mean_error = errors.iter().sum::<f64>() / errors.len() as f64;
            Some(Self { quantity, role, measurements: errors.len(), mean_error, largest_error })
        };
        kinds.into_iter().flatten().filter_map(realism).collect()
    }
}

impl fmt::Display for Realism {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [mean, largest] = [self.mean_error, self.largest_error].map(number);
        let (role, count) = (self.role.label(), self.measurements);
        write!(f, "{role}: mean error {mean}, largest {largest}, over {count} measured")
    }
}

#[cfg(test)]
mod tests {
    use super::super::Validation;
    use super::*;

    #[test]
    fn held_out_errors_are_never_averaged_with_fitted_ones_or_with_unmeasured_checks() {
        let check = |role, value, measured| Check {
            role,
            measured,
            point: Some(Point::OneWay(1.0)),
            ..Check::new("speed", value, Some(0.0), Some(9.0))
        };
        let checks = vec![
            check(Role::Fitted, 1.01, Some(1.0)),
            check(Role::HeldOut, 0.9, Some(1.0)),
            check(Role::HeldOut, 1.2, Some(1.0)),
            check(Role::HeldOut, 5.0, None),
        ];
        let validation = Validation::new("force", 1, checks);
        for text in [validation.to_string(), validation.plots().remove(0).1] {
            assert!(text.contains("held out: mean error 0.150, largest 0.200, over 2"), "{text}");
            assert!(text.contains("fitted: mean error 0.010, largest 0.010, over 1"), "{text}");
        }
    }
}
