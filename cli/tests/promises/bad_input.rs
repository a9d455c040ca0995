//! Bad input exits with status 2 and a message that names the cause, and nothing is overwritten.

use crate::throng::{DOOR, Desk, test_data};

#[test]
fn a_missing_empty_cut_off_or_foreign_file_is_named_by_every_command() {
    let desk = Desk::new();
    desk.write("empty.osm", "");
    desk.write(
        "cut.osm",
        "<osm version='0.6'>\n<node id='1' lat='60' lon='24'/>\n<way id='2'><nd re",
    );
    desk.write("cut.toml", &DOOR[..80]);
    desk.write("page.osm", "<html><body>Too many requests</body></html>");
    desk.write("photo.osm.pbf", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    for file in ["missing.osm.pbf", "empty.osm", "cut.osm", "cut.toml", "page.osm", "photo.osm.pbf"]
    {
        for command in ["run", "budget", "check", "explain --agent 0", "sweep --out out --scenario"]
        {
            desk.refuses(&format!("{command} {file}"), &[file]);
        }
    }
    desk.refuses("run missing.osm.pbf", &["no such file"]);
    desk.refuses("run empty.osm", &["empty"]);
    assert!(!desk.path("out").exists());
}

#[test]
#[ignore = "needs THRONG_TEST_DATA"]
fn half_of_a_real_map_is_refused() {
    let (desk, whole) = (Desk::new(), std::fs::read(test_data("osm/helsinki.osm.pbf")).unwrap());
    desk.write("half.osm.pbf", &whole[..whole.len() / 2]);
    desk.refuses("run half.osm.pbf", &["half.osm.pbf", "cut"]);
}

#[test]
fn an_unknown_name_brings_the_near_one() {
    let desk = Desk::new();
    for (words, meant) in [
        ("run twon", "`town`"),
        ("run town --selector fms", "`fsm`"),
        ("run door.toml --avoidance ocra", "`orca`"),
        ("run door.toml --simd of", "`off`"),
        ("run door.toml --set group.raduis=0.3", "`radius`"),
        ("sweep --lod off,distanse", "`distance`"),
        ("sweep quik", "`quick`"),
        ("budget town --device helio-g69", "`helio-g96`"),
    ] {
        desk.refuses(words, &[meant]);
    }
}

#[test]
fn a_crowd_that_cannot_fit_is_refused() {
    let desk = Desk::new();
    desk.refuses("run door.toml --agents 5000", &["door.toml", "fit"]);
    desk.refuses("run town --agents 11000000", &["limit"]);
    let swept = desk.run("sweep --scenario door.toml --agents 5000 --seeds 1");
    assert!(swept.status == Some(2) && swept.err.contains("fit"), "{swept:?}");
}

#[test]
fn nan_infinite_negative_and_zero_values_are_refused_by_name() {
    let desk = Desk::new();
    for value in ["nan", "inf", "-1", "0"] {
        for (command, flag) in [
            ("run door.toml", "seconds"),
            ("run door.toml", "agents"),
            ("run door.toml", "threads"),
            ("run door.toml", "check-every"),
            ("budget door.toml", "ms"),
            ("sweep", "seeds"),
            ("sweep", "seconds"),
            ("sweep", "agents"),
            ("calibrate", "soak"),
            ("compare a b", "threshold"),
        ] {
            desk.refuses(&format!("{command} --{flag} {value}"), &[flag]);
        }
    }
    desk.refuses("sweep --agents 10,000", &["thousands"]);
    desk.refuses("sweep --scenario door.toml --shard 0/2", &["no shard 0/2"]);
    desk.refuses("explain door.toml --agent 12", &["no agent 12", "0 to 11"]);
    desk.refuses("explain door.toml --agent 0 --at 100", &["it left at"]);
}

#[test]
fn an_output_never_replaces_an_input() {
    let desk = Desk::new();
    desk.write("notes.txt", "mine");
    for flag in ["--trajectory", "--save"] {
        desk.refuses(&format!("run door.toml {flag} ./door.toml"), &["door.toml"]);
        desk.refuses(&format!("run door.toml {flag} notes.txt"), &["notes.txt"]);
        desk.refuses(&format!("run door.toml {flag} no/such.txt"), &["folder"]);
    }
    desk.refuses("run door.toml --trajectory both --save both", &["already uses"]);
    assert_eq!([desk.read("door.toml"), desk.read("notes.txt")], [DOOR, "mine"]);
    desk.done("init mine");
    desk.done("init mine");
    desk.write("mine/sweeps/quick.toml", "# mine");
    desk.refuses("init mine", &["quick.toml", "differs"]);
}

#[test]
fn a_fault_in_a_file_is_shown_on_its_line() {
    let desk = Desk::new();
    desk.write("slip.toml", DOOR.replace("count = 12", "cuont = 12"));
    desk.refuses("check slip.toml", &["slip.toml:8", "`count`", "8 | cuont = 12"]);
}

#[test]
fn a_layer_chosen_in_a_scenario_is_sent_to_its_flag() {
    let desk = Desk::new();
    for (line, flag) in
        [("lod = 'distance'", "--lod distance"), ("Selector = 'fsm'", "--selector fsm")]
    {
        desk.write("chosen.toml", DOOR.replace("seconds = 120", line));
        desk.refuses("run chosen.toml", &["chosen.toml:2", flag]);
    }
}

#[test]
fn a_file_of_another_kind_is_sent_to_its_own_command() {
    let desk = Desk::new();
    desk.done("init .");
    desk.done("run door.toml --seconds 1 --save door.throng");
    desk.refuses("run behaviours/town.toml", &["this is a behaviour"]);
    desk.refuses("run sweeps/quick.toml", &["throng sweep"]);
    desk.refuses("run door.throng", &["--resume"]);
    desk.refuses("sweep door.toml", &["door.toml", "this is a scenario", "sweep --scenario"]);
    desk.refuses("sweep behaviours/town.toml", &["this is a behaviour"]);
    desk.refuses("budget town --device sweeps/quick.toml", &["this is a sweep"]);
    desk.write("tied.toml", "format = 1\nlod = ['off']\nseeds = 2\nmap = 'a.wkt'");
    desk.refuses("sweep tied.toml", &["tied.toml:4", "unknown key `map`"]);
    desk.write("plural.toml", "format = 1\nscenarios = 'town'");
    desk.refuses("check plural.toml", &["did you mean `scenario`"]);
    desk.write("varied.toml", "format = 1\n[parameters]\ngroup.raduis = [0.2]");
    desk.refuses("sweep varied.toml", &["varied.toml:3", "`radius`"]);
}

#[test]
fn a_pbf_member_of_no_known_type_is_refused_without_a_panic_message() {
    let field = |number: u8, body: &[u8]| [&[number << 3 | 2, body.len() as u8], body].concat();
    let block = |kind: &str, body: &[u8]| {
        let blob = field(1, body);
        let header = [field(1, kind.as_bytes()), vec![3 << 3, blob.len() as u8]].concat();
        [vec![0, 0, 0, header.len() as u8], header, blob].concat()
    };
    let relation = [vec![1 << 3, 1], field(8, &[0]), field(9, &[2]), field(10, &[9])].concat();
    let data = [field(1, &field(1, &[])), field(2, &field(4, &relation))].concat();
    let desk = Desk::new();
    desk.write("odd.osm.pbf", [block("OSMHeader", &[]), block("OSMData", &data)].concat());
    desk.refuses("check odd.osm.pbf", &["odd.osm.pbf", "damaged (a bad value)"]);
    assert!(!desk.run("check odd.osm.pbf").err.contains("panicked"));
}
