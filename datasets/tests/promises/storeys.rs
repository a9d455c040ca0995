//! Drawn storeys, stairs, links and terrain work under every navigation, with LOD and in snapshots.

use crate::samples::{assert_says, map, refusal, scenario};
use throng_sim::{Config, Event, Registry, Scenario, Simulation, Snapshot, Vec2};

const FLOORS: &str = r#"format = 1
[[floor]]
walkable = "POLYGON ((0 0, 30 0, 30 20, 0 20, 0 0))"
level = 0
height = 0
[[floor]]
walkable = "POLYGON ((0 0, 30 0, 30 20, 0 20, 0 0))"
level = 1
height = 4
"#;
const STAIRS: &str =
    "[[floor]]\nwalkable = 'POLYGON Z ((10 2 0, 18 2 4, 18 5 4, 10 5 0, 10 2 0))'\n";
const LIFT: &str =
    "[[link]]\nkind = 'lift'\nfrom = [5, 15, 0]\nto = [5, 15, 4]\nseconds = 6\ncapacity = 4\n";
const GOING_UP: &str =
    "[[group]]\ncount = 10\nstart = 'POLYGON Z ((1 8 0, 8 8 0, 8 13 0, 1 13 0, 1 8 0))'
exit = 'POLYGON Z ((0 8 4, 2 8 4, 2 12 4, 0 12 4, 0 8 4))'\n";

fn stacks() -> impl Iterator<Item = Config> {
    let stacks = [
        ("lanes", "force", "off"),
        ("navmesh", "orca", "off"),
        ("flowfield", "none", "off"),
        ("lanes", "force", "distance"),
    ];
    stacks.into_iter().map(|(navigation, avoidance, lod)| {
        let mut config = Config::default();
        (config.navigation, config.avoidance, config.lod) =
            (navigation.into(), avoidance.into(), lod.into());
        config
    })
}

fn building(parts: &[&str]) -> Scenario {
    scenario(&[FLOORS, &parts.concat(), "[[viewer]]\nposition = [900, 0]"].concat())
}

/// Runs until everyone has left, which they must within five minutes.
fn empty(scenario: &Scenario, config: &Config, mut watch: impl FnMut(&mut Simulation)) -> f64 {
    let mut simulation = Simulation::new(scenario, config).unwrap();
    while !simulation.finished() {
        assert!(simulation.time() < 300.0, "{config:?}: {:?}", simulation.agents().next());
        simulation.tick();
        watch(&mut simulation);
    }
    simulation.time()
}

#[test]
fn people_climb_stairs_at_their_height_and_at_under_half_their_pace() {
    for config in stacks() {
        let mut speeds = Vec::new();
        empty(&building(&[STAIRS, GOING_UP]), &config, |now| {
            for agent in now.agents().filter(|it| (0.6..3.4).contains(&it.height)) {
                assert!((agent.height - (agent.position.x - 10.0) / 2.0).abs() < 0.1, "{agent:?}");
                speeds.push(agent.velocity.length() / agent.speed);
            }
        });
        let pace = speeds.iter().sum::<f32>() / speeds.len() as f32;
        assert!((0.33..0.56).contains(&pace), "{config:?}: {pace}");
    }
}

#[test]
fn a_floor_loses_what_stairs_leave_no_headroom_for() {
    let map = building(&[STAIRS, GOING_UP]).map;
    let holds = |x: f32| [0, 1].map(|level| map.contains(Vec2::new(x, 3.5), level));
    assert_eq!(
        [9.0, 12.0, 16.5, 19.0].map(holds),
        [[true, true], [false, true], [true, false], [true, true]]
    );
}

#[test]
fn a_lift_takes_its_capacity_and_must_come_back() {
    for config in stacks() {
        let (mut most, mut rides) = (0, 0);
        let seconds = empty(&building(&[LIFT, GOING_UP]), &config, |now| {
            most = most.max(now.agents().filter(|agent| agent.link == Some(0)).count());
            rides +=
                now.events().iter().filter(|it| matches!(it, Event::LinkStarted { .. })).count();
        });
        assert!(
            most == 4 && rides == 10 && (30.0..70.0).contains(&seconds),
            "{config:?}: {most} {rides} {seconds}"
        );
    }
}

#[test]
fn routes_weigh_a_links_time_direction_and_tags() {
    let rides = |lift: &str, group: &str| {
        let mut rides = 0;
        empty(&building(&[STAIRS, lift, GOING_UP, group]), &Config::default(), |now| {
            rides += now.events().iter().filter(|it| matches!(it, Event::LinkEnded { .. })).count();
        });
        rides
    };
    let downward =
        LIFT.replace("from", "T").replace("to =", "from =").replace('T', "to") + "one_way = true\n";
    let staff = LIFT.to_owned() + "tags = ['staff']\n";
    assert_eq!(
        [
            rides(LIFT, ""),
            rides(&LIFT.replace("= 6", "= 60"), ""),
            rides(&downward, ""),
            rides(&staff, "avoid = ['staff']\n")
        ],
        [10, 0, 0, 0]
    );
}

#[test]
fn a_game_can_end_a_passage_when_its_animation_does() {
    let ladder = LIFT.replace("lift", "ladder") + "ended_by_game = true\n";
    let mut climbing = Vec::new();
    let seconds =
        empty(&building(&[&ladder, &GOING_UP.replace("10", "1")]), &Config::default(), |now| {
            climbing.extend(now.events().iter().filter_map(|it| {
                if let Event::LinkStarted { agent, .. } = it { Some(*agent) } else { None }
            }));
            if now.ticks() == 1500 {
                now.finish_link(climbing[0]).unwrap();
            }
        });
    assert!((50.0..60.0).contains(&seconds), "{seconds}");
}

#[test]
fn a_snapshot_taken_on_a_lift_goes_on_to_the_same_hash() {
    for config in stacks() {
        let mut simulation =
            Simulation::new(&building(&[LIFT, STAIRS, GOING_UP]), &config).unwrap();
        while simulation.agents().all(|agent| agent.link.is_none()) {
            simulation.tick();
        }
        let snapshot = Snapshot::from_bytes(&simulation.snapshot().to_bytes()).unwrap();
        let mut resumed = snapshot.resume(&Registry::default()).unwrap();
        (0..500)
            .for_each(|_| [&mut simulation, &mut resumed].into_iter().for_each(Simulation::tick));
        assert_eq!(simulation.state_hash(), resumed.state_hash(), "{config:?}");
    }
}

#[test]
fn every_navigation_obeys_one_way_lanes_and_weighs_terrain() {
    let ring = |short: &str, terrain: &str| {
        scenario(&format!(
            "format = 1
lane = [{{ points = [[40, 0], [0, 0]], {short} }}, {{ points = [[0, 0], [0, 20], [40, 20], [40, 0]] }},
  {{ points = [[-2, 0], [0, 0]] }}, {{ points = [[40, 0], [42, 0]] }}]
group = [{{ positions = [[-1.5, 0]], target = [41.5, 0], speed = 1.4, leave = true }}]\n{terrain}"
        ))
    };
    for config in stacks().take(3) {
        let seconds = |short, terrain| empty(&ring(short, terrain), &config, |_| {});
        let mud = |keys: &str| format!("terrain = [{{ tag = 'mud', {keys} }}]");
        let (dear, slow) = (mud("cost = 5"), mud("speed = 0.7"));
        let times = [
            seconds("width = 3", ""),
            seconds("one_way = true", ""),
            seconds("tags = ['mud']", &dear),
            seconds("tags = ['mud']", &slow),
        ];
        let expected = [30.5, 57.0, 57.0, 43.0];
        assert!(
            times.iter().zip(expected).all(|(time, it)| (time - it).abs() < 3.5),
            "{config:?}: {times:?}"
        );
    }
}

#[test]
fn wkt_with_z_keeps_its_storeys_apart() {
    let map = map(
        "m.wkt",
        "MULTIPOLYGON Z (((0 0 0, 20 0 0, 20 20 0, 0 20 0, 0 0 0)), ((5 5 4, 30 5 4, 30 15 4, 5 15 4, 5 5 4)))",
    );
    assert_eq!(
        (map.walkable_area(), map.storeys(), map.islands().len()),
        (650.0, vec![0.0, 4.0], 2)
    );
}

#[test]
fn slips_are_refused_on_their_line() {
    let says = |parts: &[&str], expected| {
        assert_says(&refusal(&[FLOORS, &parts.concat(), GOING_UP].concat()), expected)
    };
    says(
        &[&LIFT.replace("15, 4]", "15, 9]")],
        "s.toml:10: there is no walkable ground within 1 m of (5, 15, 9)",
    );
    says(&[&LIFT.replace("lift", "lfit")], "s.toml:11: unknown kind of link `lfit`");
    says(&[STAIRS, "level = 0\n"], "s.toml:10: this floor meets another of its `level`");
    says(&["[[terrain]]\ntag = 'mud'\n"], "s.toml:11: unknown tag `mud`");
}
