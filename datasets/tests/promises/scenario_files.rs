//! A scenario file means what its documentation says, and a mistake in one names its line.

use crate::samples::{self, DOOR, assert_says, options, read, refusal, run, scenario};
use throng_datasets::{LoadOptions, TextFile, check, load, load_with_digest, read_behaviour};
use throng_sim::{Errand, Happening, Scenario, Speed, Start, Vec2};

fn station(options: &LoadOptions) -> Scenario {
    load(samples::path("station-format-1.toml").to_str().unwrap(), options).unwrap()
}

fn counts(scenario: &Scenario) -> Vec<usize> {
    scenario.groups.iter().map(|group| group.start.count()).collect()
}

#[test]
fn the_smallest_scenario_empties_its_room() {
    let door = scenario(DOOR);
    assert_eq!((door.name.as_str(), door.seconds, door.agents()), ("Door", 120.0, 12));
    assert!(run(&door, 60.0).finished());
}

#[test]
fn the_frozen_sample_of_format_1_reads_as_it_always_has() {
    let station = station(&LoadOptions::default());
    assert_eq!((station.seconds, station.dt, counts(&station)), (90.0, 0.04, vec![30, 2, 10]));
    let [leavers, walkers, late] = &station.groups[..] else { unreachable!() };
    assert!(matches!((&leavers.start, &leavers.errand), (Start::Area { .. }, Errand::Exit(_))));
    assert_eq!((leavers.radius, leavers.speed), (0.22, Speed { mean: 1.3, sd: 0.1 }));
    assert_eq!((leavers.avoid.join(","), leavers.origin.line), ("ramp".to_owned(), 44));
    assert_eq!(walkers.errand, Errand::walk_to(Vec2::splat(2.0)));
    assert_eq!(walkers.speed, Speed { mean: 1.0, sd: 0.0 });
    assert_eq!((&late.errand, late.enters_at), (&Errand::Roam(15.0), 5.0));
    assert_eq!(station.viewers[0].field_of_view, Some(120_f32.to_radians()));
    assert_eq!((station.viewers[1].path.len(), station.viewers[1].speed), (2, 2.0));
    let closure = Happening::SetLanes { tag: Some("ramp".into()), near: None, closed: true };
    assert_eq!((station.events.len(), &station.events[0].what), (3, &closure));
    assert_eq!((station.lod.distances, station.budgets.enabled), ([20.0, 40.0, 80.0], false));
    let slots: Vec<_> = station.map.places().iter().map(|p| (&*p.kind, p.slots.len())).collect();
    assert_eq!(slots, [("kiosk", 2), ("bench", 2), ("bench", 2), ("bench", 2)]);
    assert_eq!(station.map.crossings()[0].signal.open, 8.0);
    samples::assert_slots_are_usable(&station.map);
    assert_eq!(run(&station, 90.0).len(), 12, "the leavers leave");
}

#[test]
fn a_file_saved_on_windows_or_typed_in_capitals_reads_the_same() {
    let shouted = DOOR.replace("count = 12", "COUNT = 12.0").replace("[map]", "[Map]");
    let saved = format!("\u{feff}{}", shouted.replace("mean", "Mean").replace('\n', "\r\n"));
    assert_eq!(scenario(&saved).groups, scenario(DOOR).groups);
}

#[test]
fn every_coordinate_may_be_far_from_the_origin() {
    let far = scenario(
        "format = 1
        map.walkable = 'POLYGON ((385000 6672000, 385020 6672000, 385020 6672010, 385000 6672010))'
        group = [{ positions = [[385001.001, 6672001.002]], target = [385019, 6672009] }]",
    );
    let Start::Positions(positions) = &far.groups[0].start else { unreachable!() };
    assert!((far.map.plan().origin[1] + f64::from(positions[0].y) - 6_672_001.002).abs() < 1e-5);
    let end = run(&far, 30.0).agents().next().unwrap().position;
    assert!(end.distance(Vec2::new(9.0, 4.0)) < 0.5);
}

#[test]
fn agents_scales_the_counted_groups_to_an_exact_total() {
    assert_eq!(counts(&station(&options(Some(22), &[]))), [15, 2, 5]);
    assert_eq!(counts(&station(&options(Some(103), &[]))), [76, 2, 25]);
    assert_eq!(counts(&station(&options(Some(3), &[]))), [1, 2]);
    let given = "format = 1\nmap.field = {}\ngroup = [{ positions = [[0, 0]] }]";
    assert_says(&read(given, &options(Some(5), &[])).unwrap_err().message, "given `positions`");
    assert_says(&read(DOOR, &options(Some(0), &[])).unwrap_err().message, "at least 1, not 0");
}

#[test]
fn an_override_sets_any_key() {
    let overrides = [
        ("group.radius", "0.25"),
        ("group.leavers.speed.mean", "2"),
        ("group.2.count", "4"),
        ("lod.distances", "[1, 2, 3]"),
        ("Budgets.Enabled", "true"),
        ("name", "Renamed station"),
    ];
    let changed = station(&options(None, &overrides));
    assert!(changed.groups.iter().all(|group| group.radius == 0.25));
    assert_eq!((changed.groups[0].speed.mean, changed.groups[1].speed.mean), (2.0, 1.0));
    assert_eq!((counts(&changed), changed.lod.distances), (vec![30, 2, 4], [1.0, 2.0, 3.0]));
    assert!(changed.budgets.enabled && changed.name == "Renamed station");
}

#[test]
fn a_bad_override_is_refused_by_name() {
    for (key, value, expected) in [
        ("group.raduis", "1", "s.toml: in `group.raduis=1`: unknown key `raduis`; did you mean"),
        ("group.radius", "-1", "s.toml: in `group.radius=-1`"),
        ("group.radius", "nan", "must be a finite number"),
        ("group.3.radius", "1", "the list has 1 items"),
        ("seconds.long", "1", "single value"),
    ] {
        let refusal = read(DOOR, &options(None, &[(key, value)])).unwrap_err();
        assert_says(&refusal.to_string(), expected);
    }
}

#[test]
fn a_mistake_is_refused_with_its_line_and_cause() {
    for (from, to, expected) in [
        ("radius", "raduis", "s.toml:12: unknown key `raduis`; did you mean `radius`?"),
        ("sd =", "sdd =", "s.toml:13: unknown key `sdd`; did you mean `sd`?"),
        ("0.2\n", "-0.2\n", "s.toml:12: `group.radius`: must be from 0.05 to 2, not -0.2"),
        ("0.2\n", "nan\n", "s.toml:12: `radius` must be a finite number, not nan"),
        ("0.2\n", "'big'\n", "s.toml:12: `group.radius`: found string \"big\", expected a number"),
        ("0.2\n", "0,2\n", "s.toml:12: "),
        ("= 120", "= inf", "s.toml:3: `seconds` must be a finite number"),
        ("= 120", "= 0", "s.toml:3: `seconds`: must be over 0"),
        ("= 120", "= 1\ndt = 0.5", "s.toml:4: `dt`: must be from 0.001 to 0.1, not 0.5"),
        ("count = 12", "count = 0", "s.toml:9: `group.count`: must be a whole number from 1"),
        ("count = 12", "count = 1.5", "not 1.5"),
        ("count = 12", "", "s.toml:8: a group needs a `count`"),
        ("radius = 0.2", "target = [1, 2]", "s.toml:8: a group takes one of `exit`, `target`"),
        ("radius = 0.2", "target = [1, 2, 3, 4]", "s.toml:12: `group.target`: a point is two"),
        ("radius = 0.2", "avoid = ['stairs']", "s.toml:12: unknown lane tag `stairs`"),
        ("8 1, 8 9", "8 9, 8 1", "s.toml:10: the outline crosses itself at (4.5, 5)"),
        ("[map]", "[map]\ntown = {}", "s.toml:5: a scenario needs a [map] with exactly one of"),
        ("format = 1", "format = 2\nnew_key = 1", "s.toml:1: the file has format 2"),
        ("name = ", "name\u{a0}= ", "non-breaking or wide space"),
        ("\"Door\"", "“Door”", "curly quotes"),
        ("format = 1", "", "starts with `format = 1`"),
        ("seconds = 120", "behaviour = 'twon'", "s.toml:3: unknown built-in behaviour `twon`"),
    ] {
        assert_says(&refusal(&DOOR.replacen(from, to, 1)), expected);
    }
}

#[test]
fn a_fault_in_a_plan_over_several_lines_has_its_own_line() {
    let text =
        "format = 1\ngroup = [{ count = 1 }]\n[map]\nwalkable = '''\nPOLYGON ((0 0,\n4 x, 4 4))'''";
    assert_says(&refusal(text), "s.toml:6: `x` is not a number");
}

#[test]
fn places_are_scattered_in_step_with_the_crowd() {
    let text = "format = 1\nmap.field = {}\ngroup = [{ count = 10 }]
        place = [{ kind = 'tree', per_agent = 0.1, capacity = 3 }]";
    let orchard = read(text, &options(Some(500), &[])).unwrap();
    assert_eq!((orchard.map.places().len(), orchard.map.walkable_area().round()), (50, 10_000.0));
    samples::assert_slots_are_usable(&orchard.map);
    assert_says(&refusal(&text.replace("0.1, capacity = 3", "10, capacity = 9")), "room for only");
}

#[test]
fn the_hash_of_the_inputs_follows_their_contents_and_nothing_else() {
    let digest = |plan: &str, options: LoadOptions| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("сцена.toml");
        std::fs::write(&path, samples::STATION).unwrap();
        std::fs::write(folder.path().join("hall.wkt"), plan).unwrap();
        load_with_digest(path.to_str().unwrap(), &options).unwrap().1
    };
    let usual = digest(samples::HALL, options(None, &[]));
    assert_eq!(usual, digest(&samples::HALL.replace('\n', "\r\n"), options(Some(9), &[])));
    assert_ne!(usual, digest(&samples::HALL.replace("12.5", "13"), options(None, &[])));
    assert_ne!(usual, digest(samples::HALL, options(None, &[("seconds", "9")])));
}

#[test]
fn a_source_that_cannot_be_read_is_refused_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = |name: &str, contents: Option<&str>| {
        let path = folder.path().join(name);
        contents.inspect(|text| std::fs::write(&path, text).unwrap());
        load(path.to_str().unwrap(), &LoadOptions::default()).unwrap_err().to_string()
    };
    assert_says(&refusal("absent.osm", None), "absent.osm: no such file");
    assert_says(&refusal("empty.wkt", Some("")), "empty.wkt: the file is empty");
    assert_says(&refusal("", None), "this is a folder");
    assert_says(&refusal("s.toml", Some(samples::STATION)), "s.toml:9: ");
    assert_says(&refusal("s.toml", None), "hall.wkt: no such file");
    let unknown = load("twon", &LoadOptions::default()).unwrap_err();
    assert_says(&unknown.message, "did you mean `town`?");
}

#[test]
fn check_says_what_a_file_holds_and_finds_a_crowd_that_cannot_fit() {
    let station = check(&samples::path("station-format-1.toml")).unwrap();
    assert_says(&station, "A scenario, `Station`: 42 agents for 90 s");
    assert_says(&station, "places: 3 bench, 1 kiosk");
    assert_says(&check(&samples::path("hall.wkt")).unwrap(), "ground: 234 m²");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("door.toml.txt");
    std::fs::write(&path, DOOR.replace("count = 12", "count = 900")).unwrap();
    assert_says(
        &check(&path).unwrap_err().to_string(),
        ":8: 900 agents of radius 0.2 m cannot fit",
    );
}

#[test]
fn a_list_of_fixed_length_is_refused_with_an_item_too_many() {
    for table in
        ["distances = [1, 2, 3, 4]", "caps = [1, 2, 3, 4]", "periods.act = [0, 0,5, 1, 1.5]"]
    {
        assert_says(&refusal(&format!("{DOOR}[lod]\n{table}")), "expected a list of");
    }
    let key = TextFile::new("b.toml", "format = 1\nkey = [{ name = 'k', range = [0, 1,500] }]");
    assert_says(
        &read_behaviour(&key).unwrap_err().to_string(),
        "b.toml:2: `key.range`: expected a list of 2",
    );
}

#[test]
fn capitals_and_whole_decimals_are_read_however_long_the_file() {
    let groups = "[[Group]]\nCount = 1.0\nLevel = 0.0\nName = 'Count'\n".repeat(3000);
    assert_eq!(scenario(&format!("format = 1\nmap.field = {{}}\n{groups}")).agents(), 3000);
}

#[test]
fn a_point_too_far_to_square_is_not_walkable() {
    let map = scenario(DOOR).map;
    assert!([1e9, 2e19, 1e30, f32::NAN].iter().all(|&x| !map.contains([x, 1.0].into(), 0)));
}

#[test]
fn overrides_reach_the_behaviour_its_policies_and_a_scenes_tables() {
    let set = [
        ("behaviour.need.hunger.rate", "0.5"),
        ("behaviour.policy.resident.utility.cooldown", "7"),
    ];
    let town = load("town", &options(Some(10), &set)).unwrap().behaviour.unwrap();
    assert_eq!(town.needs.iter().find(|need| need.key == "hunger").unwrap().rate, 0.5);
    assert_eq!(town.professions[0].policy.utility.as_ref().unwrap().cooldown, Some(7.0));
    let circle = load("circle", &options(None, &[("lod.hysteresis", "0.2")])).unwrap();
    assert_eq!(circle.lod.hysteresis, 0.2);
    let stray = read(DOOR, &options(None, &set)).unwrap_err();
    assert_says(&stray.message, "there is no behaviour");
}
