//! Past each limit in `docs/limits.md`, an input is refused with that limit's name.

use crate::samples::{DOOR, assert_says, map_refusal, options, plan, read, refusal};
use throng_datasets::{LoadOptions, TextFile, load, read_behaviour};
use throng_sim::Map;

#[test]
fn a_file_past_its_size_limit_is_refused_unread() {
    let folder = tempfile::tempdir().unwrap();
    for (name, megabytes) in [("s.toml", 8), ("city.osm", 256)] {
        let path = folder.path().join(name);
        std::fs::File::create(&path).unwrap().set_len((megabytes << 20) + 1).unwrap();
        let refusal = load(path.to_str().unwrap(), &LoadOptions::default()).unwrap_err();
        assert_says(&refusal.message, &format!("larger than the limit of {megabytes} MB"));
    }
}

#[test]
fn a_map_past_its_limits_is_refused() {
    let many_points = format!("POLYGON (({}0 0))", "0 0,".repeat(500_001));
    let chessboard = format!("{}\n{}\n", ".@".repeat(256), "@.".repeat(256)).repeat(256);
    let spoke =
        |id| format!("<way id='{id}'><nd ref='1'/><nd ref='2'/><tag k='highway' v='path'/></way>");
    let hub = "<osm><node id='1' lat='0' lon='0'/><node id='2' lat='0' lon='0.001'/>".to_owned()
        + &(0..101).map(spoke).collect::<String>()
        + "</osm>";
    for (name, text, expected) in [
        ("o.osm", hub, "the limit of 100 ways meet at node 1"),
        ("p.wkt", "POLYGON ((0 0, 32001 0, 0 9))".to_owned(), "the limit is 32000 m"),
        ("p.wkt", "POLYGON ((2e9 0, 2000000009 0, 2e9 9))".to_owned(), "the limit is 1e9"),
        ("p.wkt", "GEOMETRYCOLLECTION (".repeat(100_000), "nest deeper than the limit of 8"),
        ("p.wkt", many_points, "the limit of 500000 points"),
        ("g.map", "height 4097\nwidth 1\nmap\n".to_owned(), "from 1 to 4096"),
        ("g.map", format!("height 512\nwidth 512\nmap\n{chessboard}"), "limit of 500000 corners"),
        ("o.osm", "<osm>".repeat(100_000), "nest deeper than 16"),
    ] {
        assert_says(&map_refusal(name, text), expected);
    }
}

#[test]
fn a_scenario_past_its_limits_is_refused() {
    let tags: Vec<_> = (0..33).map(|tag| tag.to_string()).collect();
    let lane = |points: String| format!("[[lane]]\npoints = {points}\nwidth = 1\n");
    let weave = (0..400).flat_map(|at| [[[at, -1], [at, 400]], [[-1, at], [400, at]]]);
    for (more, expected) in [
        ("[[group]]\ncount = 10000001".to_owned(), "from 1 to 10000000"),
        ("[[group]]\ncount = 10000000".to_owned(), "more than the limit of 10000000"),
        (format!("[[lane]]\npoints = [[0, 0], [9, 0]]\ntags = {tags:?}"), "the limit of 32 tags"),
        (weave.map(|points| lane(format!("{points:?}"))).collect(), "the limit of 200000 pieces"),
        ("[[place]]\nkind = 'a'\ncount = 1000000\ncapacity = 3".to_owned(), "2000000 scattered"),
        ("[[viewer]]\nposition = [0, 0]\n".repeat(65), "the limit of 64 viewers"),
        ("[[event]]\nat = 0\n".repeat(10_001), "the limit of 10000 events"),
        (
            format!("[[group]]\npositions = [{}]", "[1, 1],".repeat(2001)),
            "the limit of 2000 `positions`",
        ),
        (format!("x = [{}]", "{a.b.c=1},".repeat(130_000)), "the limit of 500000 keys"),
        ("[[viewer]]\nposition = [385000, 6672000]".to_owned(), "over 100 km from the map"),
        (format!("x = {}", "[".repeat(100_000)), "s.toml:14: "),
    ] {
        assert_says(&refusal(&format!("{DOOR}{more}")), expected);
    }
    let town = "format = 1\nmap.town.area_per_agent = 100\ngroup = [{ count = 1 }]";
    let refusal = read(town, &options(Some(1_000_000), &[])).unwrap_err();
    assert_says(&refusal.message, "the limit is 60000000");
}

#[test]
fn a_small_file_that_would_fill_the_memory_is_refused() {
    let strips = (0..300).map(|at| 2 * at).map(|a| {
        let b = a + 1;
        format!("POLYGON (({a} -1, {b} -1, {b} 600, {a} 600)) POLYGON ((-1 {a}, -1 {b}, 600 {b}, 600 {a}))")
    });
    let hatched = Map::new(plan("p.wkt", strips.collect::<String>())).unwrap_err();
    assert_says(&hatched.message, "the limit of 200000 times");

    let professions = (0..200).map(|at| format!("[[profession]]\nname = 'p{at}'\npolicy = 'p'\n"));
    let tree = format!(
        "<root><BehaviorTree ID='t'><Sequence>{}</Sequence></BehaviorTree></root>",
        "<AlwaysSuccess/>".repeat(5000)
    );
    let text =
        format!("format = 1\npolicy.p.bt.xml = \"{tree}\"\n{}", professions.collect::<String>());
    let copied = read_behaviour(&TextFile::new("b.toml", text)).unwrap_err();
    assert_says(&copied.message, "the limit of 64 MB");
}
