//! Stairs, and passages that are too narrow for two.

use super::rimea::leavers;
use super::runner::{Run, Runner, outline, scene};
use super::{Check, Role};
use glam::Vec2;
use throng_layers::map::Storey;
use throng_sim::{Errand, Group, Map, MapPlan, Problem, Scenario, Speed, Start};

const STAIRS_SOURCE: &str = "RiMEA tests 2 and 3, with the speeds on stairs of Weidmann 1993";
/// Metres over the ground plan, and up, of a flight that is 10 m long.
const RUN: f32 = 8.76;
const RISE: f32 = 4.82;
/// Metres per second on the flat, and over the ground plan going up and going down.
const FREE_SPEED: f32 = 1.34;
const STAIR_SPEEDS: [(&str, f32, f64); 2] =
    [("2: speed up stairs", RISE, 0.61), ("3: speed down stairs", -RISE, 0.69)];
const TOLERANCE: f64 = 0.1;

/// One walker on a flight between two floors. The slowing is set from these speeds, so this shows that
/// the map, the route and the steering keep to them.
pub(super) fn stairs(runner: &mut Runner<'_>) -> Result<Vec<Check>, Problem> {
    let check = |(name, rise, measured): (&str, f32, f64)| {
        let storey = |from: f32, to: f32| {
            let raised = |corner: Vec2| corner.extend(rise * (corner.x / RUN).clamp(0.0, 1.0));
            Storey {
                rings: vec![outline([from, 0.0, to, 2.0]).into_iter().map(raised).collect()],
                level: None,
                tags: 0,
            }
        };
        let mut plan = MapPlan::default();
        plan.add_storeys(&[storey(-4.0, 0.0), storey(0.0, RUN), storey(RUN, RUN + 4.0)])
            .map_err(|it| it.1)?;
        let mut flight = Scenario::new("validation", Map::new(plan)?);
        let end =
            Errand::Walk { targets: vec![Vec2::new(RUN + 3.0, 1.0)], range: 0.3, leave: true };
        let mut walker = Group::new(Start::Positions(vec![Vec2::new(-3.0, 1.0)]), end);
        walker.level = flight.map.ground_near(Vec2::new(-3.0, 1.0), 0.0).map_or(0, |spot| spot.1);
        walker.speed = Speed { mean: FREE_SPEED, sd: 0.0 };
        flight.groups.push(walker);
        let speed = |run: &Run| {
            let frames =
                run.tracks.paths().flatten().filter(|point| (0.0..RUN).contains(&point.x)).count();
            [f64::from(RUN) / run.seconds(frames)]
        };
        let [speed] = runner.measure(|_| Ok(flight.clone()), speed)?;
        let [low, high] = [1.0 - TOLERANCE, 1.0 + TOLERANCE].map(|share| Some(share * measured));
        let mut check = Check::new(format!("{name} (m/s)"), speed, low, high);
        (check.measured, check.role, check.source) =
            (Some(measured), Role::Fitted, STAIRS_SOURCE.into());
        Ok(check)
    };
    STAIR_SPEEDS.into_iter().map(check).collect()
}

/// Ten people from each side of a passage 4 m long, who must take turns.
pub(super) fn narrow(runner: &mut Runner<'_>) -> Result<Vec<Check>, Problem> {
    /// Metres, and the seconds within which all must be through.
    const PASSAGES: [(f32, f64); 3] = [(0.5, 150.0), (0.7, 120.0), (1.0, 80.0)];
    let mut checks = Vec::new();
    for (width, longest) in PASSAGES {
        let floor = [
            [0.0, -4.0, 8.0, 4.0],
            [8.0, -width / 2.0, 12.0, width / 2.0],
            [12.0, -4.0, 20.0, 4.0],
        ];
        let groups = vec![
            leavers(10, [1.5, -3.5, 7.0, 3.5], &[[19.0, -4.0, 20.0, 4.0]]),
            leavers(10, [13.0, -3.5, 18.5, 3.5], &[[0.0, -4.0, 1.0, 4.0]]),
        ];
        let rooms = scene(&floor, 300.0, groups)?;
        let [late, seconds] = runner.measure(
            |_| Ok(rooms.clone()),
            |run| [run.remaining as f64, run.seconds(run.frames)],
        )?;
        checks.push(Check::new(
            format!("people who never get through, {width} m wide"),
            late,
            None,
            Some(0.0),
        ));
        checks.push(Check::new(
            format!("seconds for all to get through, {width} m wide"),
            seconds,
            None,
            Some(longest),
        ));
    }
    checks.iter_mut().for_each(|check| check.role = Role::Fitted);
    Ok(checks)
}
