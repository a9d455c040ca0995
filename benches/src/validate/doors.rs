//! Flow through a door, which for real people grows in step with its width.

use super::runner::{Runner, built_in};
use super::{Check, Role};
use throng_reports::validation::Point;
use throng_sim::Problem;

const SOURCE: &str = "Seyfried et al. 2009 and others, as tabulated in JuPedSim's validation suite";
/// People per metre of width per second, and the share of it by which a flow may differ.
const FLOW: f64 = 1.9;
const TOLERANCE: f64 = 0.2;

/// Metres, people per second where that width was measured, and its part in the fit.
const DOORS: [(f64, Option<f64>, Role); 6] = [
    (0.9, Some(1.67), Role::Fitted),
    (1.0, Some(1.90), Role::HeldOut),
    (1.2, Some(2.36), Role::Fitted),
    (1.6, None, Role::Fitted),
    (2.0, Some(3.55), Role::HeldOut),
    (2.5, None, Role::Fitted),
];

pub(super) fn check(runner: &mut Runner<'_>) -> Result<Vec<Check>, Problem> {
    let mut checks = Vec::new();
    for (width, measured, role) in DOORS {
        if role == Role::HeldOut && runner.fitting() {
            continue;
        }
        let agents = (40.0 + 40.0 * width) as u32;
        let [flow] = runner.measure(
            |seed| built_in("bottleneck", seed, Some(agents), Some(("width", width))),
            // The middle of the passage.
            |run| [run.tracks.flow(1.0) / width],
        )?;
        let name = format!("flow (/m/s), {width:.1} m wide");
        let mut check =
            Check::new(name, flow, Some(FLOW * (1.0 - TOLERANCE)), Some(FLOW * (1.0 + TOLERANCE)));
        (check.measured, check.aim) = (measured.map(|flow| flow / width), Some(FLOW));
        (check.role, check.point, check.source) = (role, Some(Point::Door(width)), SOURCE.into());
        checks.push(check);
    }
    Ok(checks)
}
