//! Vehicles against measured traffic: a queue at a light, and a ring road.

use super::runner::{Runner, mean, outline};
use super::{Check, Role};
use glam::Vec2;
use std::f32::consts::TAU;
use throng_sim::{Floor, Map, MapPlan, Problem, Road, Scenario, Simulation};

const AT_LIGHTS: &str = "Traffic Signal Timing Manual (FHWA-HOP-08-024), chapter 3";
const IN_A_JAM: &str = "Treiber, Hennecke and Helbing 2000";
const ON_A_RING: &str = "Sugiyama et al. 2008";
/// Metres round the ring, and the cars on it.
const RING: f32 = 230.0;
const ON_THE_RING: usize = 22;
/// Cars of a queue that are still getting under way. The flow is that of those after them.
const STARTING: usize = 4;

pub(super) fn check(runner: &mut Runner<'_>) -> Result<Vec<Check>, Problem> {
    let [flow, lost, density] = runner.simulate(&junction()?, discharge)?;
    let [wave, slowest] = runner.simulate(&ring()?, jam)?;
    let check = |name: &str, value, [low, high]: [f64; 2], measured, source: &str| {
        let mut check = Check::new(name, value, Some(low), Some(high));
        (check.measured, check.role, check.source) = (measured, Role::Fitted, source.into());
        check
    };
    Ok(vec![
        check("saturation flow (cars an hour and lane)", flow, [1500.0, 2000.0], None, AT_LIGHTS),
        check("start-up lost time (s)", lost, [1.0, 3.0], Some(2.0), AT_LIGHTS),
        check("jam density (cars a km)", density, [120.0, 160.0], Some(140.0), IN_A_JAM),
        check("ring: speed in the jam (m/s)", slowest, [0.0, 1.0], Some(0.0), ON_A_RING),
        check("ring: the jam moves back at (km/h)", wave, [12.0, 25.0], Some(20.0), ON_A_RING),
    ])
}

/// Cars alone. A map needs somewhere to walk, which lies well off the roads.
fn scene(roads: Vec<Road>, lights: Vec<u32>, cars: usize) -> Result<Scenario, Problem> {
    let floor = Floor { rings: vec![outline([100.0, 100.0, 102.0, 102.0])], ..Floor::default() };
    let mut plan = MapPlan { floors: vec![floor], ..MapPlan::default() };
    (plan.roads.all, plan.roads.lights, plan.roads.is_driven) = (roads, lights, true);
    let mut scenario = Scenario::new("validation", Map::new(plan)?);
    (scenario.traffic.count, scenario.traffic.large_shares) = (cars, [0.0; 2]);
    Ok(scenario)
}

fn one_way(points: Vec<Vec2>, ends: [u32; 2]) -> Road {
    let mut road = Road::new(points, ends);
    road.lanes = [1, 0];
    road
}

/// A road along x, with more cars than a light at the origin lets through.
fn junction() -> Result<Scenario, Problem> {
    let roads = vec![
        one_way(vec![Vec2::X * -600.0, Vec2::ZERO], [1, 0]),
        one_way(vec![Vec2::ZERO, Vec2::X * 150.0], [0, 2]),
    ];
    let mut side_road = one_way(vec![Vec2::ZERO, Vec2::Y * 60.0], [0, 3]);
    side_road.priority = 0;
    let mut scenario = scene([roads, vec![side_road]].concat(), vec![0], 70)?;
    let mut plan = scenario.map.plan().clone();
    plan.roads.bans.push([0, 2]);
    scenario.map = Map::new(plan)?.into();
    Ok(scenario)
}

/// Flow, lost time and standing density, as they are timed at a stop line, over several greens.
fn discharge(simulation: &mut Simulation) -> [f64; 3] {
    let Some((line, light)) = simulation.map().stop_lines().next().map(|it| (it.0.x, it.3.clone()))
    else {
        return [0.0; 3];
    };
    let (mut greens, mut was_green, mut last) = (Vec::<(f64, Vec<f64>)>::new(), true, None);
    while simulation.time() < 400.0 {
        simulation.tick();
        let (time, is_green) = (simulation.time(), light.green_for(&[], simulation.time()) > 0.0);
        let next = simulation
            .vehicles()
            .filter(|it| it.position.x + it.length / 2.0 <= line)
            .max_by(|a, b| a.position.x.total_cmp(&b.position.x));
        if !std::mem::replace(&mut was_green, is_green) && is_green && time > 60.0 {
            greens.push((time, Vec::new()));
        }
        if let Some((began, passed)) =
            greens.last_mut().filter(|_| is_green && last != next.map(|it| it.id))
        {
            passed.push(time - *began);
        }
        last = next.map(|it| it.id);
    }
    greens.retain(|green| green.1.len() > STARTING + 1);
    let headway = mean(
        greens
            .iter()
            .map(|(_, it)| (it[it.len() - 1] - it[STARTING - 1]) / (it.len() - STARTING) as f64),
    );
    let lost = mean(greens.iter().map(|(_, it)| it[STARTING - 1] - STARTING as f64 * headway));
    [3600.0 / headway, lost, standing_density(simulation)]
}

/// Cars in a kilometre, from the spacing of those that stand one behind another.
fn standing_density(simulation: &mut Simulation) -> f64 {
    let mut spacings = Vec::new();
    for _ in 0..60 {
        (0..30).for_each(|_| simulation.tick());
        let mut cars: Vec<_> = simulation.vehicles().collect();
        cars.sort_by(|a, b| a.position.x.total_cmp(&b.position.x));
        let standing = cars.windows(2).filter(|pair| {
            pair.iter().all(|it| it.speed < 0.1) && pair[1].position.x - pair[0].position.x < 12.0
        });
        spacings.extend(standing.map(|pair| f64::from(pair[1].position.x - pair[0].position.x)));
    }
    1000.0 / mean(spacings)
}

/// Drivers were asked to keep to 30 km/h.
fn ring() -> Result<Scenario, Problem> {
    let at = |step: u8| libm::sincosf(f32::from(step % 120) * TAU / 120.0);
    let mut road = one_way(
        (0..=120).map(at).map(|(sin, cos)| Vec2::new(cos, sin) * (RING / TAU)).collect(),
        [0, 0],
    );
    road.speed = 30.0 / 3.6;
    scene(vec![road], Vec::new(), ON_THE_RING)
}

/// How fast the slow part of the ring moves back, and the least speed in it.
fn jam(simulation: &mut Simulation) -> [f64; 2] {
    const SECONDS: u32 = 120;
    (0..30 * 240).for_each(|_| simulation.tick());
    let (mut last, mut turned, mut slowest) = (None, 0.0, Vec::new());
    for _ in 0..=SECONDS {
        (0..30).for_each(|_| simulation.tick());
        let speeds = || simulation.vehicles().map(|it| it.speed);
        let fastest = speeds().fold(0.0, f32::max);
        let towards: Vec2 =
            simulation.vehicles().map(|it| it.position * (fastest - it.speed)).sum();
        turned += last
            .replace(towards)
            .map_or(0.0, |last: Vec2| libm::atan2f(last.perp_dot(towards), last.dot(towards)));
        slowest.push(f64::from(speeds().fold(f32::MAX, f32::min)));
    }
    [f64::from(-turned / TAU * RING) / f64::from(SECONDS) * 3.6, mean(slowest)]
}
