//! The hard scenes for avoidance. They are made in code because each grows with its crowd, at a
//! constant density. `throng validate`, the tests and the peer benchmarks all load these.

mod settings;

use crate::LoadOptions;
use settings::Settings;
use std::f32::consts::TAU;
use throng_layers::Random;
use throng_sim::{Errand, Floor, Group, Map, MapPlan, Problem, Scenario, Speed, Start, Vec2};

/// Each scene's name and summary.
pub(crate) const SCENES: &[(&str, &str)] = &[
    ("circle", "People on a circle, each bound for the opposite point"),
    ("counterflow", "Two blocks of people that walk through each other in a corridor"),
    ("crossing", "An open square, everyone bound for a random point in it"),
    ("bottleneck", "A room that empties through one door"),
];

/// The size and pace that the published figures for these scenes use.
const RADIUS: f32 = 0.25;
const PACE: Speed = Speed { mean: 1.34, sd: 0.0 };
/// Metres from its goal at which an agent has arrived.
const RANGE: f32 = 0.5;
/// Metres of open ground round a scene that needs no walls.
const MARGIN: f32 = 10.0;

type Scene = fn(&mut Settings<'_>, &mut Random) -> Result<Scenario, Problem>;

/// The scene called `name`, if there is one.
pub(crate) fn build(name: &str, options: &LoadOptions) -> Option<Result<Scenario, Problem>> {
    let index = SCENES.iter().position(|(known, _)| known.eq_ignore_ascii_case(name))?;
    let (name, scenes): (_, [Scene; 4]) =
        (SCENES[index].0, [circle, counterflow, crossing, bottleneck]);
    let mut settings = Settings::new(name, options);
    let built = scenes[index](&mut settings, &mut Random::keyed(options.seed, name, &[]));
    Some(built.and_then(|scenario| settings.finish(scenario)))
}

fn rectangle(low: Vec2, high: Vec2) -> Vec<Vec2> {
    vec![low, Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y)]
}

fn scene(outline: Vec<Vec2>, seconds: f32, group: Group) -> Result<Scenario, Problem> {
    let floors = vec![Floor { rings: vec![outline], ..Floor::default() }];
    let mut scenario = Scenario::new("", Map::new(MapPlan { floors, ..MapPlan::default() })?);
    (scenario.seconds, scenario.groups) = (seconds, vec![group]);
    Ok(scenario)
}

/// One walker for each pair of a start and a goal.
fn walkers(trips: impl Iterator<Item = (Vec2, Vec2)>, leave: bool) -> Group {
    let (positions, targets) = trips.unzip();
    let mut group =
        Group::new(Start::Positions(positions), Errand::Walk { targets, range: RANGE, leave });
    (group.radius, group.speed) = (RADIUS, PACE);
    group
}

/// 250 agents stand on a radius of 30 m.
fn circle(settings: &mut Settings<'_>, random: &mut Random) -> Result<Scenario, Problem> {
    let agents = settings.agents(250)?;
    let radius = (agents as f32 * 30.0 / 250.0).max(3.0);
    let outline = rectangle(Vec2::splat(-radius - MARGIN), Vec2::splat(radius + MARGIN));
    let trips = (0..agents).map(|index| {
        let (sin, cos) = libm::sincosf(TAU * index as f32 / agents as f32);
        let place = Vec2::new(cos, sin) * radius;
        (place + random.in_disc() * 0.05, -place)
    });
    scene(outline, (6.0 * radius).max(60.0), walkers(trips, true))
}

/// 200 agents fill 50 m of a corridor 4 m wide, and each walks 30 m.
fn counterflow(settings: &mut Settings<'_>, random: &mut Random) -> Result<Scenario, Problem> {
    let (agents, width) = (settings.agents(200)?, settings.number("width", 4.0, 1.0..=1000.0)?);
    let abreast = width as u32;
    let pitch = Vec2::new(abreast as f32 / width, width / abreast as f32);
    let block = agents.div_ceil(2).div_ceil(abreast) as f32 * pitch.x;
    let walk = (1.2 * block).max(5.0);
    let outline = rectangle(Vec2::new(-walk - MARGIN, 0.0), Vec2::new(walk + MARGIN, width));
    let trips = (0..agents).map(|index| {
        let (side, rank) = ([-1.0, 1.0][index as usize % 2], index / 2);
        let cell = Vec2::new((rank / abreast) as f32 + 0.5, (rank % abreast) as f32 + 0.5) * pitch;
        let start = (cell + jitter(random, pitch.min_element())) * Vec2::new(side, 1.0);
        (start, start - Vec2::X * side * walk)
    });
    scene(outline, (4.0 * walk).max(60.0), walkers(trips, true))
}

/// A jittered grid, in rows. Agents stand once they arrive, so the crowd keeps its size.
fn crossing(settings: &mut Settings<'_>, random: &mut Random) -> Result<Scenario, Problem> {
    let (agents, density) =
        (settings.agents(10_000)?, settings.number("density", 0.5, 0.001..=4.0)?);
    let (columns, pitch) = ((agents - 1).isqrt() + 1, 1.0 / density.sqrt());
    let side = columns as f32 * pitch;
    let trips = (0..agents).map(|index| {
        let cell = Vec2::new((index % columns) as f32 + 0.5, (index / columns) as f32 + 0.5);
        (cell * pitch + jitter(random, pitch), Vec2::new(random.unit(), random.unit()) * side)
    });
    scene(rectangle(Vec2::splat(-MARGIN), Vec2::splat(side + MARGIN)), 20.0, walkers(trips, false))
}

/// An offset that keeps the agents of a grid from touching.
fn jitter(random: &mut Random, pitch: f32) -> Vec2 {
    Vec2::new(random.between(-0.45, 0.45), random.between(-0.45, 0.45)) * (pitch - 2.0 * RADIUS)
}

/// 80 people of the usual size and speed, in a room 10 m square. Its passage runs from x = 0 to 2.
fn bottleneck(settings: &mut Settings<'_>, _: &mut Random) -> Result<Scenario, Problem> {
    let (agents, width) = (settings.agents(80)?, settings.number("width", 1.0, 0.5..=1000.0)?);
    let side = (10.0 * (agents as f32 / 80.0).sqrt()).max(width + 4.0);
    let (wall, door) = (side / 2.0, width / 2.0);
    let lower =
        [[-side, -wall], [0.0, -wall], [0.0, -door], [2.0, -door], [2.0, -wall], [6.0, -wall]];
    let upper = lower.iter().rev().map(|&[x, y]| Vec2::new(x, -y));
    let outline = lower.map(Vec2::from).into_iter().chain(upper).collect();
    let room = rectangle(Vec2::new(-0.9 * side, -0.8 * wall), Vec2::new(-0.2 * side, 0.8 * wall));
    let exit = rectangle(Vec2::new(5.0, -wall), Vec2::new(6.0, wall));
    let start = Start::Area { rings: vec![room], count: agents as usize };
    scene(outline, 60.0 + agents as f32 / width, Group::new(start, Errand::Exit(vec![exit])))
}
