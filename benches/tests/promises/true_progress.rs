//! A lone walker's route is the way that it then walks, and its progress is its speed: on any map,
//! under any navigation, awake or not.

use std::fmt::Write;
use throng_benches::{Harness, Run, RunOptions, RunSetup};
use throng_layers::Random;
use throng_reports::results::Outcome;
use throng_sim::{AgentId, Map, Vec2};

const NAVIGATORS: [&str; 3] = ["lanes", "navmesh", "flowfield"];
const SPEED: f32 = 1.2;
/// A walker rounds off the corners of its route, most of all between wide streets.
const TOLERANCE: f32 = 0.04;
/// With LOD on, the walker is in the last tier, and walks there at its whole speed.
const FAR: &str = "lod = { distances = [0.01, 0.01, 0.01], far_pace = 1 }";

/// Two halls and one door, where the lanes swing from wall to wall.
const HALLS: &str = "POLYGON ((0 0, 150 0, 150 74, 151 74, 151 0, 160 0, 160 150, 151 150, \
                     151 76, 150 76, 150 150, 0 150, 0 0))";

/// A hall with walls that stand out from alternate sides, and perhaps pillars.
fn floor(random: &mut Random) -> String {
    let depth = random.between(15.0, 50.0);
    let (mut sides, mut pillars, mut x) = ([vec![], vec![]], String::new(), 0.0);
    for wall in 0..5 {
        let width = random.between(6.0, 22.0);
        if random.below(3) == 0 {
            let (left, right, y) = (x + 2.0, x + width - 2.0, random.between(2.0, depth - 5.0));
            let top = y + 2.0;
            write!(pillars, ", ({left} {y}, {right} {y}, {right} {top}, {left} {top}, {left} {y})")
                .unwrap();
        }
        x += width;
        let (foot, tip) = (depth * (wall % 2) as f32, random.between(2.0, depth - 2.0));
        let corners = [(x, foot), (x, tip), (x + 0.5, tip), (x + 0.5, foot)];
        sides[wall % 2].extend(corners.map(|(x, y)| format!("{x} {y}")));
    }
    sides[1].reverse();
    let ([near, far], x) = (sides.map(|side| side.join(", ")), x + 8.0);
    format!("POLYGON ((0 0, {near}, {x} 0, {x} {depth}, {far}, 0 {depth}, 0 0){pillars})")
}

/// A Moving AI grid with blocks strewn over it.
fn grid(random: &mut Random) -> String {
    const SIDE: u32 = 60;
    let mut rows = vec![vec!["."; SIDE as usize]; SIDE as usize];
    for _ in 0..30 {
        let [x, y] = [(); 2].map(|()| 2 * random.below(SIDE / 2 - 4) as usize + 2);
        let [wide, high] = [(); 2].map(|()| 2 * random.below(3) as usize + 2);
        rows[y..y + high].iter_mut().for_each(|row| row[x..x + wide].fill("@"));
    }
    let rows: Vec<String> = rows.iter().map(|row| row.concat()).collect();
    format!("type octile\nheight {SIDE}\nwidth {SIDE}\nmap\n{}\n", rows.join("\n"))
}

/// Crooked streets of several widths, round a square.
fn streets(random: &mut Random) -> String {
    const SIDE: u32 = 5;
    let mut text = "<osm version='0.6'>".to_owned();
    let id = |x: u32, y: u32| 1 + x + SIDE * y;
    for (x, y) in (0..SIDE * SIDE).map(|node| (node % SIDE, node / SIDE)) {
        let [lon, lat] = [x, y].map(|step| 3e-4 * (step as f32 + random.between(0.0, 0.5)));
        write!(text, "<node id='{}' lat='{lat}' lon='{lon}'/>", id(x, y)).unwrap();
    }
    let mut ways = 1..;
    let mut way = |nodes: &[u32], key: &str, value: &str| {
        let nodes: String = nodes.iter().map(|node| format!("<nd ref='{node}'/>")).collect();
        let tags = format!("<tag k='highway' v='pedestrian'/><tag k='{key}' v='{value}'/>");
        write!(text, "<way id='{}'>{nodes}{tags}</way>", ways.next().unwrap()).unwrap();
    };
    for (line, step) in (0..SIDE).flat_map(|line| (1..SIDE).map(move |step| (line, step))) {
        for ends in [[id(step - 1, line), id(step, line)], [id(line, step - 1), id(line, step)]] {
            way(&ends, "width", &(2 + random.below(7)).to_string());
        }
    }
    way(&[id(1, 1), id(3, 1), id(3, 3), id(1, 3), id(1, 1)], "area", "yes");
    text + "</osm>"
}

struct Walk {
    /// Metres, as the route gave them on setting off.
    foretold: f32,
    /// Metres.
    walked: f32,
    outcome: Outcome,
}

fn start(file: &str, map: &str, ends: [[f64; 2]; 2], navigation: &str, lod: &str) -> Run {
    let (folder, [from, to]) = (tempfile::tempdir().unwrap(), ends);
    let scenario = format!(
        "format = 1\nmap.file = '{file}'\n{FAR}\n\
         group = [{{ positions = [{from:?}], target = {to:?}, speed = {SPEED} }}]"
    );
    std::fs::write(folder.path().join(file), map).unwrap();
    std::fs::write(folder.path().join("walk.toml"), scenario).unwrap();
    let mut setup = RunSetup::default();
    setup.scenario = folder.path().join("walk.toml").to_string_lossy().into_owned();
    (setup.config.navigation, setup.config.lod) = (navigation.into(), lod.into());
    Harness::default().start(&setup).unwrap()
}

fn walk(mut run: Run) -> Walk {
    run.tick();
    let (walker, map) = (AgentId(0), run.simulation().map());
    let mut last = run.simulation().agent(walker).unwrap().position;
    let route = [vec![last], run.simulation().route(walker).unwrap()].concat();
    let legs = || route.windows(2).map(|leg| (leg[0], leg[1]));
    assert!(legs().all(|(from, to)| map.contains(from.midpoint(to), 0)), "{route:?}");
    let (foretold, mut walked) = (legs().map(|(from, to)| from.distance(to)).sum(), 0.0);
    let mut options = RunOptions::default();
    options.seconds = Some(f64::from(foretold / SPEED) + 15.0);
    let summary = Harness::default().run(&mut run, &options, &mut |now| {
        let position = now.agent(walker).unwrap().position;
        walked += std::mem::replace(&mut last, position).distance(position);
    });
    assert!(last.distance(route[route.len() - 1]) < 1.0, "it never arrived");
    Walk { foretold, walked, outcome: summary.unwrap().measurement.outcome }
}

/// The two farthest apart of a few points on one island, in the file's own coordinates.
fn far_apart(file: &str, map: &str, random: &mut Random) -> [[f64; 2]; 2] {
    let map = Map::new(throng_datasets::read_map(file, map.into()).unwrap()).unwrap();
    let points = std::iter::repeat_with(|| map.random_point(random).0);
    let points: Vec<Vec2> = points.filter(|&at| map.has_room(at, 0, 0.5)).take(8).collect();
    let pairs = points.iter().flat_map(|&from| points.iter().map(move |&to| [from, to]));
    let joined = pairs.filter(|&[from, to]| map.island(from, 0) == map.island(to, 0));
    let ends = joined.max_by_key(|[from, to]| from.distance(*to) as u32).unwrap();
    let [x, y] = map.plan().origin;
    ends.map(|end| [x + f64::from(end.x), y + f64::from(end.y)])
}

fn check(file: &str, map: &str, ends: [[f64; 2]; 2]) {
    for (navigation, lod) in NAVIGATORS.into_iter().flat_map(|it| [(it, "off"), (it, "distance")]) {
        let Walk { foretold, walked, outcome } = walk(start(file, map, ends, navigation, lod));
        let progress = outcome.progress_m_s.unwrap() as f32;
        let case = format!("{file}, {navigation}, lod {lod}");
        assert!((progress / SPEED - 1.0).abs() < TOLERANCE, "{case}: {progress} m/s");
        assert!((foretold / walked - 1.0).abs() < TOLERANCE, "{case}: {foretold} m for {walked} m");
        assert_eq!(outcome.stuck, 0, "{case}");
    }
}

fn check_random(name: &str, ending: &str, draw: fn(&mut Random) -> String) {
    for seed in 0..8 {
        let mut random = Random::keyed(seed, name, &[]);
        let (file, map) = (format!("{name}-{seed}.{ending}"), draw(&mut random));
        check(&file, &map, far_apart(&file, &map, &mut random));
    }
}

#[test]
fn across_a_wide_hall() {
    check("halls.wkt", HALLS, [[2.0, 70.0], [159.0, 70.0]]);
}

#[test]
fn on_random_floor_plans() {
    check_random("floor", "wkt", floor);
}

#[test]
fn on_random_grids() {
    check_random("grid", "map", grid);
}

#[test]
fn on_random_streets_and_squares() {
    check_random("streets", "osm", streets);
}
