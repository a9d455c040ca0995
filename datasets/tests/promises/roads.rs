//! Roads are read as they are written, and vehicles keep to what they say.

use crate::samples::{assert_says, options, read, refusal, scenario};
use throng_datasets::load;
use throng_sim::{Config, Newcomer, Registry, Scenario, Simulation, Snapshot, Vec2, VehicleView};

/// Somewhere to walk, well off the roads.
const YARD: &str = "format = 1\nmap.walkable = 'POLYGON ((200 200, 210 200, 210 210, 200 210, 200 200))'\ngroup = [{ positions = [[205, 205]] }]\n";
const CROSSROADS: &str = "road = [{ points = [[-120, 0], [120, 0]], priority = 2 }, { points = [[0, -120], [0, 120]] }]\n";

fn drawn(roads: &str, traffic: &str) -> Scenario {
    scenario(&format!("{YARD}{roads}\n[traffic]\n{traffic}"))
}

/// Each vehicle, twice a second.
fn sightings(scenario: &Scenario, seconds: u32) -> (Vec<VehicleView>, Simulation) {
    let mut simulation = Simulation::new(scenario, &Config::default()).unwrap();
    let mut seen = Vec::new();
    for _ in 0..2 * seconds {
        (0..15).for_each(|_| simulation.tick());
        seen.extend(simulation.vehicles());
    }
    (seen, simulation)
}

#[test]
fn vehicles_keep_to_their_side_and_their_limit_and_are_replaced_when_they_leave() {
    let road = "road = [{ points = [[-150, 0], [150, 0]], speed_kmh = 36 }]";
    for (side, sign) in [("right", -1.0), ("LEFT", 1.0)] {
        let (seen, end) = sightings(&drawn(road, &format!("count = 8\nside = '{side}'")), 120);
        let middle = -end.map().plan().origin[1] as f32;
        assert!(
            seen.iter()
                .all(|it| ((it.position.y - middle) * it.heading.x - 1.5 * sign).abs() < 0.01)
        );
        let fastest = seen.iter().map(|it| it.speed).fold(0.0, f32::max);
        assert!((9.5..11.0).contains(&fastest), "{fastest}");
        assert!(end.traffic_counts().trips > 20 && end.vehicles().count() >= 6);
    }
}

#[test]
fn a_bend_is_taken_slowly() {
    let road = "road = [{ points = [[-150, 0], [0, 0], [0, 150]], one_way = true }]";
    let (seen, _) = sightings(&drawn(road, "count = 3"), 120);
    let turning: Vec<f32> =
        seen.iter().filter(|it| it.heading.min_element() > 0.5).map(|it| it.speed).collect();
    assert!(
        !turning.is_empty() && turning.iter().all(|speed| (1.0..6.5).contains(speed)),
        "{turning:?}"
    );
    assert!(
        seen.iter().any(|it| it.speed > 12.0)
            && seen.iter().all(|it| it.heading.min_element() > -0.1)
    );
}

#[test]
fn vehicles_change_lane_to_turn() {
    let roads = CROSSROADS.replace("priority = 2", "lanes = 2");
    let (_, end) = sightings(&drawn(&roads, "count = 12"), 540);
    let counts = end.traffic_counts();
    assert!(counts.lane_changes > 15 && counts.trips > 150 && counts.removed == 0, "{counts:?}");
}

#[test]
fn a_car_stops_for_a_body_that_the_game_moves_onto_the_road_and_then_goes_on() {
    let text = "format = 1\nmap.walkable = 'POLYGON ((-5 -9, 5 -9, 5 9, -5 9, -5 -9))'\ngroup = [{ positions = [[4, 8]] }]
road = [{ points = [[-200, 0], [200, 0]], one_way = true }]\ntraffic.count = 4\nviewer = [{ position = [5000, 0] }]";
    for lod in ["off", "distance"] {
        let mut config = Config::default();
        config.lod = lod.into();
        let mut street = Simulation::new(&scenario(text), &config).unwrap();
        let player = street.spawn(&Newcomer::at(Vec2::new(0.0, 7.0))).unwrap();
        let mut stand = |at: Vec2, seconds: u32| {
            for _ in 0..30 * seconds {
                street.move_body(player, at, Vec2::ZERO, 0).unwrap();
                street.tick();
            }
            street.vehicles().collect::<Vec<_>>()
        };
        let cars = stand(Vec2::ZERO, 90);
        let first = cars.iter().map(|it| it.position.x + it.length / 2.0).fold(f32::MIN, f32::max);
        assert!(
            cars.iter().all(|it| it.speed < 0.1) && (-3.0..-0.3).contains(&first),
            "{lod}: {cars:?}"
        );
        assert!(stand(Vec2::new(0.0, 7.0), 20).iter().all(|it| it.speed > 5.0), "{lod}");
    }
}

#[test]
fn no_light_is_green_while_a_crossing_that_it_leads_over_is_open() {
    let city = load("city", &options(Some(4000), &[])).unwrap().map;
    let mut pairs = 0;
    for (point, heading, _, light) in city.stop_lines() {
        let is_next = |it: &&throng_layers::map::Crossing| {
            it.from.midpoint(it.to).distance(point + heading * 3.0) < 5.0
        };
        for crossing in city.crossings().iter().filter(is_next) {
            let times = || (0..600).map(|it| f64::from(it) / 5.0);
            let is_red = |time: f64| light.is_red(city.crossings(), time);
            assert!(times().all(|time| is_red(time) || crossing.signal.open_for(time) <= 0.0));
            assert!(
                !times().all(is_red) && times().any(|time| crossing.signal.open_for(time) > 0.0)
            );
            pairs += 1;
        }
    }
    assert!(pairs > 4, "{pairs}");
}

#[test]
fn with_no_vehicles_the_city_is_the_town() {
    let hash = |name: &str, set: &[(&str, &str)]| {
        let mut simulation =
            Simulation::new(&load(name, &options(Some(300), set)).unwrap(), &Config::default())
                .unwrap();
        (0..300).for_each(|_| simulation.tick());
        simulation.state_hash()
    };
    assert_eq!(hash("city", &[("traffic.count", "0")]), hash("town", &[]));
    assert_ne!(hash("city", &[]), hash("town", &[]));
}

#[test]
fn a_snapshot_and_more_threads_give_the_same_traffic() {
    let city = load("city", &options(Some(3000), &[])).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let (mut config, path) = (Config::default(), folder.path().join("city.snap"));
    config.lod = "distance".into();
    let mut first = Simulation::new(&city, &config).unwrap();
    (0..1203).for_each(|_| first.tick());
    first.snapshot().write(&path).unwrap();
    let mut snapshot = Snapshot::read(&path).unwrap();
    snapshot.run_on(2, config.simd);
    let mut second = snapshot.resume(&Registry::default()).unwrap();
    (0..900).for_each(|_| [&mut first, &mut second].into_iter().for_each(Simulation::tick));
    assert_eq!(
        (first.state_hash(), first.traffic_counts()),
        (second.state_hash(), second.traffic_counts())
    );
    assert!(first.vehicles().eq(second.vehicles()) && first.vehicles().any(|it| it.speed > 1.0));
}

#[test]
fn slips_are_refused_on_their_line() {
    let says = |tables: &str, expected| assert_says(&refusal(&format!("{YARD}{tables}")), expected);
    says("[traffic]\ncount = 5", "s.toml:4: vehicles need roads");
    says("[[road]]\npoints = [[0, 0]]", "s.toml:4: a road needs two `points`");
    says(
        &format!("{CROSSROADS}[traffic]\nside = 'lfet'"),
        "s.toml:6: unknown side of the road `lfet`",
    );
    says(
        &format!("{CROSSROADS}[traffic]\nlights = [[50, 50]]"),
        "s.toml:5: there is no junction at",
    );
    let crowded =
        read(&format!("{YARD}{CROSSROADS}"), &options(None, &[("traffic.count", "900")])).unwrap();
    let refused = Simulation::new(&crowded, &Config::default()).map(drop).unwrap_err();
    assert_says(&refused.to_string(), "900 vehicles do not fit");
}
