//! Six verification tests of the RiMEA guideline for evacuation models.

use super::corridors::Corridor;
use super::runner::{Rectangle, Run, Runner, corners, outline, scene};
use super::{Check, Role};
use glam::Vec2;
use throng_sim::{Errand, Group, Problem, Speed, Start};

const SOURCE: &str = "RiMEA guideline (test 12 of edition 3), as JuPedSim and Vadere set it up";

type Checks = Result<Vec<Check>, Problem>;

pub(super) fn check(runner: &mut Runner<'_>) -> Checks {
    let mut checks = Vec::new();
    for test in [free_speed, falling_speed, corner, closed_doors, assigned_exits, two_bottlenecks] {
        checks.extend(test(runner)?);
    }
    for check in &mut checks {
        (check.role, check.source) = (Role::HeldOut, SOURCE.into());
    }
    Ok(checks)
}

pub(super) fn leavers(count: usize, start: Rectangle, exits: &[Rectangle]) -> Group {
    let exits = exits.iter().copied().map(outline).collect();
    Group::new(Start::Area { rings: vec![outline(start)], count }, Errand::Exit(exits))
}

fn none(name: &str, count: f64) -> Check {
    Check::new(name, count, None, Some(0.0))
}

fn free_speed(runner: &mut Runner<'_>) -> Checks {
    let exit = Errand::Exit(vec![outline([40.0, 0.0, 41.0, 2.0])]);
    let mut walker = Group::new(Start::Positions(vec![Vec2::Y]), exit);
    walker.speed = Speed { mean: 1.33, sd: 0.0 };
    let corridor = scene(&[[-1.0, 0.0, 41.0, 2.0]], 60.0, vec![walker])?;
    let [seconds] = runner.measure(|_| Ok(corridor.clone()), |run| [run.seconds(run.frames)])?;
    Ok(vec![Check::new("1: seconds to walk 40 m at 1.33 m/s", seconds, Some(26.0), Some(34.0))])
}

fn falling_speed(runner: &mut Runner<'_>) -> Checks {
    let mut speeds = Vec::new();
    for density in [0.5, 1.0, 2.0, 3.0, 4.0, 5.0] {
        speeds.push(Corridor { two_way: false, width: 3.0, density }.speed(runner, 0.5)?);
    }
    let least_fall = speeds.windows(2).map(|pair| pair[0] - pair[1]).fold(f64::MAX, f64::min);
    Ok(vec![Check::new("4: least fall in speed (m/s), 0.5 to 5 /m²", least_fall, Some(0.01), None)])
}

fn corner(runner: &mut Runner<'_>) -> Checks {
    let group = leavers(20, [0.0, 0.0, 6.0, 2.0], &[[10.0, 11.0, 12.0, 12.0]]);
    let bend = scene(&[[0.0, 0.0, 12.0, 2.0], [10.0, 0.0, 12.0, 12.0]], 60.0, vec![group])?;
    let through_walls = |run: &Run| {
        let crosses = |step: &[Vec2]| !run.scenario.map.in_sight(step[0], step[1], 0);
        run.tracks.paths().filter(|path| path.windows(2).any(crosses)).count() as f64
    };
    let [late, through] =
        runner.measure(|_| Ok(bend.clone()), |run| [run.remaining as f64, through_walls(run)])?;
    Ok(vec![
        none("6: people who never get round the corner", late),
        none("6: people who cut through a wall", through),
    ])
}

fn closed_doors(runner: &mut Runner<'_>) -> Checks {
    const HALL: Rectangle = [0.0, 0.0, 30.0, 20.0];
    const DOORS: [Rectangle; 4] = [
        [7.0, -2.0, 8.0, 0.0],
        [22.0, -2.0, 23.0, 0.0],
        [7.0, 20.0, 8.0, 22.0],
        [22.0, 20.0, 23.0, 22.0],
    ];
    let mut clear = |doors: &[Rectangle]| {
        let outer_end = |&[x0, y0, x1, y1]: &Rectangle| {
            if y0 < 0.0 { [x0, y0, x1, y0 + 1.0] } else { [x0, y1 - 1.0, x1, y1] }
        };
        let exits: Vec<Rectangle> = doors.iter().map(outer_end).collect();
        let hall = scene(&[&[HALL], doors].concat(), 600.0, vec![leavers(1000, HALL, &exits)])?;
        runner.measure(|_| Ok(hall.clone()), |run| [run.seconds(run.frames), run.remaining as f64])
    };
    let (four, two) = (clear(&DOORS)?, clear(&DOORS[..2])?);
    Ok(vec![
        Check::new(
            "9: time with two doors over time with four",
            two[0] / four[0],
            Some(1.7),
            Some(2.3),
        ),
        none("9: people who never leave", four[1] + two[1]),
    ])
}

/// Six rooms on each side of a corridor. The main exit is between the third and the fourth, and
/// the four rooms at the far end use the exit there.
fn assigned_exits(runner: &mut Runner<'_>) -> Checks {
    const EXITS: [Rectangle; 2] = [[9.4, 6.4, 10.6, 7.4], [21.0, 0.0, 22.0, 1.2]];
    let mut floor = vec![[0.0, 0.0, 22.0, 1.2], [9.4, 0.0, 10.6, 7.4]];
    let (mut groups, mut assigned) = (Vec::new(), Vec::new());
    for room in 0..12 {
        let (column, upper) = (room % 6, room < 6);
        let x = column as f32 * 3.1 + if column >= 3 { 1.4 } else { 0.0 };
        let (inside, door) =
            if upper { ([1.4, 6.4], [1.0, 1.6]) } else { ([-5.2, -0.2], [-0.4, 0.2]) };
        let walls = [x, inside[0], x + 3.0, inside[1]];
        floor.extend([walls, [x + 1.05, door[0], x + 1.95, door[1]]]);
        let (people, exit) = (if room == 2 { 1 } else { 2 }, EXITS[usize::from(column >= 4)]);
        groups.push(leavers(people, walls, &[exit]));
        assigned.extend(std::iter::repeat_n(exit, people));
    }
    let building = scene(&floor, 90.0, groups)?;
    let astray = |run: &Run| {
        let missed = |&(path, &exit): &(&[Vec2], &Rectangle)| {
            let ([low, high], end) = (corners(exit), path[path.len() - 1]);
            end.distance(end.clamp(low, high)) > 0.3
        };
        [run.tracks.paths().zip(&assigned).filter(missed).count() as f64]
    };
    let [astray] = runner.measure(|_| Ok(building.clone()), astray)?;
    Ok(vec![none("10: people who do not leave by their exit", astray)])
}

/// A queue is taken to be 2 people per m², on the 2 m by 2 m before an opening.
fn two_bottlenecks(runner: &mut Runner<'_>) -> Checks {
    let floor = [
        [0.0, 0.0, 10.0, 10.0],
        [10.0, 4.5, 15.0, 5.5],
        [15.0, 0.0, 25.0, 10.0],
        [25.0, 4.5, 26.5, 5.5],
    ];
    let rooms =
        scene(&floor, 240.0, vec![leavers(150, [0.0, 0.0, 5.0, 10.0], &[[25.5, 4.5, 26.5, 5.5]])])?;
    let figures = |run: &Run| {
        let before = |x: f32| {
            run.tracks
                .traffic(corners([x - 2.0, 4.0, x, 6.0]), run.frames / 4..=run.frames * 2 / 3)
                .density
        };
        [before(10.0), before(25.0), run.remaining as f64]
    };
    let [corridor, exit, late] = runner.measure(|_| Ok(rooms.clone()), figures)?;
    Ok(vec![
        Check::new("12: density (/m²) before the corridor", corridor, Some(2.0), None),
        Check::new("12: density (/m²) before the exit", exit, None, Some(1.2)),
        none("12: people who never leave", late),
    ])
}
