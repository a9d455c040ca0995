//! The scenes in which avoidance libraries jam: everyone must get through, and soon.

use super::runner::{Run, Runner, built_in, mean};
use super::{Check, Role};
use glam::Vec2;
use throng_sim::{Errand, Problem};

/// Ticks of `crossing` before progress is taken, and ticks over which it is.
const WARM_UP: usize = 60;
const MEASURED: usize = 100;
/// A fit runs `crossing` thousands of times, so with this many agents rather than 10,000.
const FITTING_CROWD: u32 = 1600;

/// Each agent's path and goal, and the range within which it has arrived.
fn trips(run: &Run) -> impl Iterator<Item = (&[Vec2], Vec2, f32)> {
    let Errand::Walk { targets, range, .. } = &run.scenario.groups[0].errand else {
        unreachable!("these scenes give each agent a target")
    };
    run.tracks.paths().zip(targets).map(|(path, &goal)| (path, goal, *range))
}

fn fitted(name: String, value: f64, [low, high]: [Option<f64>; 2], aim: f64) -> Check {
    let mut check = Check::new(name, value, low, high);
    (check.aim, check.role) = (Some(aim), Role::Fitted);
    check
}

/// Those who never arrive count with the time allowed, which flatters a model that jams.
fn race(
    runner: &mut Runner<'_>,
    scene: &str,
    slowest: f64,
    aim: f64,
) -> Result<Vec<Check>, Problem> {
    let [late, ratio] = runner.measure(
        |seed| built_in(scene, seed, None, None),
        |run| {
            let speed = run.scenario.groups[0].speed.mean;
            let ratios = trips(run).map(|(path, goal, range)| {
                run.seconds(path.len()) / f64::from((path[0].distance(goal) - range) / speed)
            });
            [run.remaining as f64, mean(ratios)]
        },
    )?;
    Ok(vec![
        fitted("people who never arrive".into(), late, [None, Some(0.0)], 0.0),
        fitted("travel time over straight-line time".into(), ratio, [None, Some(slowest)], aim),
    ])
}

pub(super) fn counterflow(runner: &mut Runner<'_>) -> Result<Vec<Check>, Problem> {
    race(runner, "counterflow", 2.0, 1.3)
}

pub(super) fn circle(runner: &mut Runner<'_>) -> Result<Vec<Check>, Problem> {
    race(runner, "circle", 2.4, 1.4)
}

/// The aims are what dodgy_2d makes.
pub(super) fn crossing(runner: &mut Runner<'_>) -> Result<Vec<Check>, Problem> {
    let agents = runner.fitting().then_some(FITTING_CROWD);
    let check = |(density, least, aim)| {
        let scene = |seed| {
            let mut scenario = built_in("crossing", seed, agents, Some(("density", density)))?;
            scenario.seconds = (WARM_UP + MEASURED) as f32 * scenario.dt;
            Ok(scenario)
        };
        let [progress] = runner.measure(scene, |run| {
            let gains = trips(run).map(|(path, goal, _)| {
                f64::from(path[WARM_UP].distance(goal) - path[WARM_UP + MEASURED].distance(goal))
            });
            [mean(gains) / run.seconds(MEASURED)]
        })?;
        Ok(fitted(format!("progress (m/s) at {density} /m²"), progress, [Some(least), None], aim))
    };
    [(0.5, 1.05, 1.25), (2.0, 0.35, 0.73)].into_iter().map(check).collect()
}
