//! Races Throng's traffic against SUMO: one grid, the same cars on the same routes, IDM, and the same step.
//!
//! It needs `sumo` and `netconvert` on the `PATH`, as from `pip install eclipse-sumo`.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use throng_sim::{Config, Floor, Map, MapPlan, Road, Scenario, Simulation, Vec2, VehicleView};

const CARS: usize = 6000;
/// Junctions along a side, and metres between two.
const SIDE: i32 = 30;
const BLOCK: f32 = 150.0;
/// Seconds in a step, and steps that are timed. Speeds are those of the second half.
const DT: f32 = 0.1;
const STEPS: u32 = 1800;
/// Seconds for which one of our drivers gives way to the main road. SUMO's are given the same patience.
const PATIENCE: u32 = 8;

type Junction = [i32; 2];

/// Vehicle updates a second, and metres per second.
struct Figures(f64, f64);

/// A car's metres along its first road, and the roads that it took.
#[derive(Clone, Default)]
struct Trip(f32, Vec<[Junction; 2]>);

fn point([x, y]: Junction) -> Vec2 {
    Vec2::new(x as f32, y as f32) * BLOCK
}

fn number([x, y]: Junction) -> u32 {
    (y * SIDE + x) as u32
}

fn junctions() -> impl Iterator<Item = Junction> {
    (0..SIDE * SIDE).map(|at| [at % SIDE, at / SIDE])
}

/// Each road and its priority. Those along x have the right of way.
fn roads() -> impl Iterator<Item = ([Junction; 2], u8)> {
    let onward = |[x, y]: Junction| [([[x, y], [x + 1, y]], 2), ([[x, y], [x, y + 1]], 1)];
    junctions().flat_map(onward).filter(|([_, to], _)| to[0] < SIDE && to[1] < SIDE)
}

/// The road that a car is on, in its direction, unless it is in a junction.
fn road_of(car: &VehicleView) -> Option<[Junction; 2]> {
    let (step, middle) = (car.heading.round(), car.position / BLOCK);
    let ends = [-0.5, 0.5].map(|half| (middle + half * step).round().as_ivec2().to_array());
    let is_clear = ends.iter().all(|&end| point(end).distance(car.position) > 5.0);
    (is_clear && car.heading.abs().max_element() > 0.999).then_some(ends)
}

fn throng() -> Result<(Figures, Vec<Trip>), Box<dyn Error>> {
    let yard = [[50.0, 50.0], [60.0, 50.0], [60.0, 60.0]].map(Vec2::from).into();
    let floors = vec![Floor { rings: vec![yard], ..Floor::default() }];
    let mut plan = MapPlan { floors, ..MapPlan::default() };
    for (ends, priority) in roads() {
        let mut road = Road::new(ends.map(point).into(), ends.map(number));
        road.priority = priority;
        plan.roads.all.push(road);
    }
    plan.roads.is_driven = true;
    let mut scenario = Scenario::new("grid", Map::new(plan)?);
    (scenario.dt, scenario.traffic.count, scenario.traffic.large_shares) = (DT, CARS, [0.0; 2]);
    let mut grid = Simulation::new(&scenario, &Config::default())?;
    let began = Instant::now();
    (0..STEPS).for_each(|_| grid.tick());
    let took = began.elapsed();

    // The same run again, watched. Looking at every car between ticks would have emptied the cache.
    let mut grid = Simulation::new(&scenario, &Config::default())?;
    let (mut trips, mut speeds) = (vec![Trip::default(); CARS], 0.0);
    // It drives on afterwards, so that SUMO's cars do not run out of route.
    for step in 0..2 * STEPS {
        for car in grid.vehicles() {
            let Trip(start, route) = &mut trips[car.id as usize];
            if let Some(road) = road_of(&car).filter(|road| route.last() != Some(road)) {
                *start =
                    if route.is_empty() { point(road[0]).distance(car.position) } else { *start };
                route.push(road);
            }
            speeds += if (STEPS / 2..STEPS).contains(&step) { f64::from(car.speed) } else { 0.0 };
        }
        grid.tick();
    }
    let updates = f64::from(STEPS) * CARS as f64;
    Ok((Figures(updates / took.as_secs_f64(), 2.0 * speeds / updates), trips))
}

fn run(folder: &Path, words: &str) -> Result<String, Box<dyn Error>> {
    let words: Vec<&str> = words.split_whitespace().collect();
    let output = Command::new(words[0]).args(&words[1..]).current_dir(folder).output();
    let output = output.map_err(|error| format!("cannot run `{}`: {error}", words[0]))?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

fn write_inputs(folder: &Path, trips: &[Trip]) -> Result<(), Box<dyn Error>> {
    let name = |road: &[Junction; 2]| format!("{}_{}", number(road[0]), number(road[1]));
    let [mut nodes, mut edges, mut routes] = [const { String::new() }; 3];
    for junction in junctions() {
        let (id, Vec2 { x, y }) = (number(junction), point(junction));
        writeln!(nodes, "<node id='{id}' x='{x}' y='{y}' type='priority'/>")?;
    }
    for (road, priority) in roads().flat_map(|([a, b], it)| [([a, b], it), ([b, a], it)]) {
        let (id, [from, to]) = (name(&road), road.map(number));
        writeln!(
            edges,
            "<edge id='{id}' from='{from}' to='{to}' priority='{priority}' speed='13.89'/>"
        )?;
    }
    routes += "<vType id='car' carFollowModel='IDM' accel='1.4' decel='2' tau='1.1' minGap='2.3' length='4.4' speedDev='0.046'/>\n";
    for (id, Trip(start, route)) in trips.iter().enumerate() {
        let (start, route) = (
            (start - 6.0).clamp(5.0, BLOCK - 20.0),
            route.iter().map(name).collect::<Vec<_>>().join(" "),
        );
        writeln!(
            routes,
            "<vehicle id='{id}' type='car' depart='0' departPos='{start}'><route edges='{route}'/></vehicle>"
        )?;
    }
    for (kind, text) in [("nodes", nodes), ("edges", edges), ("routes", routes)] {
        std::fs::write(folder.join(format!("{kind}.xml")), format!("<{kind}>\n{text}</{kind}>"))?;
    }
    Ok(())
}

/// SUMO times itself, without its loading.
fn sumo(trips: &[Trip]) -> Result<Figures, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let (folder, end) = (folder.path(), STEPS as f32 * DT);
    write_inputs(folder, trips)?;
    run(folder, "netconvert -n nodes.xml -e edges.xml --no-turnarounds -X never -o net.xml")?;
    let log = run(
        folder,
        &format!(
            "sumo -n net.xml -r routes.xml -X never --step-length {DT} --end {end} --verbose --no-step-log --route-steps 0 \
         --time-to-impatience {PATIENCE} \
         --summary-output steps.xml --summary-output.period 1"
        ),
    )?;
    let after = |text: &str, mark: &str| -> Option<f64> {
        text.split_once(mark)?.1.split(['"', '\n']).next()?.trim().parse().ok()
    };
    let steps = std::fs::read_to_string(folder.join("steps.xml"))?;
    let late = steps
        .lines()
        .filter(|line| after(line, "<step time=\"").is_some_and(|it| it >= f64::from(end) / 2.0));
    let speeds: Vec<f64> = late.filter_map(|line| after(line, " meanSpeed=\"")).collect();
    println!(
        "{}",
        log.lines()
            .filter(|line| ["Version", "version", "Running:", "Teleports"]
                .iter()
                .any(|it| line.contains(it)))
            .collect::<Vec<_>>()
            .join("\n")
    );
    Ok(Figures(
        after(&log, "UPS:").ok_or("SUMO gave no rate")?,
        speeds.iter().sum::<f64>() / speeds.len() as f64,
    ))
}

fn main() -> Result<(), Box<dyn Error>> {
    let (ours, trips) = throng()?;
    let theirs = sumo(&trips)?;
    for (name, Figures(rate, speed)) in [("Throng", &ours), ("SUMO", &theirs)] {
        println!("{name:8}{rate:12.0} vehicle updates a second, at {speed:.2} m/s");
    }
    println!(
        "Throng over SUMO: {:.0}× the updates, {:.2}× the speed",
        ours.0 / theirs.0,
        ours.1 / theirs.1
    );
    Ok(())
}
