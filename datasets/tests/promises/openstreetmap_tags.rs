//! Tags mean what the OpenStreetMap wiki says, and whatever is left out has a note.

use crate::samples::{assert_says, map, map_refusal};
use std::collections::BTreeMap;
use throng_sim::{Map, Vec2};

type Point = [i32; 2];

/// An extract drawn in metres. Ways share a node wherever they name one point.
#[derive(Default)]
struct Sketch {
    nodes: BTreeMap<Point, (usize, String)>,
    ways: Vec<String>,
}

fn tags(pairs: &str) -> String {
    let pairs = pairs.split_whitespace().map(|pair| pair.split_once('=').unwrap());
    pairs.map(|(key, value)| format!("<tag k='{key}' v='{value}'/>")).collect()
}

impl Sketch {
    fn entry(&mut self, point: Point) -> &mut (usize, String) {
        let id = self.nodes.len() + 1;
        self.nodes.entry(point).or_insert((id, String::new()))
    }

    fn node(mut self, point: Point, pairs: &str) -> Self {
        self.entry(point).1 = tags(pairs);
        self
    }

    fn way(mut self, points: &[Point], pairs: &str) -> Self {
        let nodes: String =
            points.iter().map(|&at| format!("<nd ref='{}'/>", self.entry(at).0)).collect();
        self.ways.push(format!("<way id='{}'>{nodes}{}</way>", self.ways.len() + 1, tags(pairs)));
        self
    }

    fn footway(self, points: &[Point]) -> Self {
        self.way(points, "highway=footway")
    }

    /// A square 40 m a side, with nodes at its corners and in the middles of its west and east sides.
    fn square(self, [x, y]: Point, pairs: &str) -> Self {
        let ring = [[0, -20], [40, -20], [40, 0], [40, 20], [0, 20], [0, 0], [0, -20]];
        self.way(&ring.map(|[east, north]| [x + east, y + north]), pairs)
    }

    fn map(&self) -> Map {
        let nodes = self.nodes.iter().map(|(&[x, y], (id, tags))| {
            let [lon, lat] = [f64::from(x) / 111_319.5, f64::from(y) / 110_574.3];
            format!("<node id='{id}' lon='{lon:.7}' lat='{lat:.7}'>{tags}</node>")
        });
        map("s.osm", format!("<osm>{}{}</osm>", nodes.collect::<String>(), self.ways.concat()))
    }
}

const PLAZA: &str = "highway=pedestrian area=yes";

fn notes(map: &Map) -> String {
    map.plan().notes.join("\n")
}

fn metres(map: &Map) -> f32 {
    map.lanes()[..map.plan().streets.len()].iter().map(|lane| lane.length).sum()
}

/// Nothing was dropped as an island, and every lane can be reached from every other.
#[track_caller]
fn assert_whole(map: &Map, floors: usize) {
    assert!(!notes(map).contains("islands"), "{}", notes(map));
    assert_eq!(map.plan().floors.len(), floors);
    for lane in map.lanes() {
        let [from, to] = map.lane_ends(lane);
        assert_eq!(map.island(from.midpoint(to), lane.level), Some(0), "{from} to {to}");
    }
}

#[test]
fn squares_that_share_a_side_or_a_corner_or_overlap_are_joined() {
    for (corner, level) in [([40, 0], 0), ([40, 40], 0), ([30, 5], 0), ([40, 0], 1)] {
        let sketch = Sketch::default().footway(&[[-100, 0], [0, 0]]).square([0, 0], PLAZA);
        assert_whole(&sketch.square(corner, &format!("{PLAZA} level={level}")).map(), 2);
    }
}

#[test]
fn storeys_drawn_with_the_same_nodes_are_not_joined() {
    let storeys =
        Sketch::default().square([0, 0], PLAZA).square([0, 0], &format!("{PLAZA} level=1"));
    assert_eq!(storeys.map().plan().floors.len(), 1);
}

#[test]
fn a_square_joins_a_way_on_another_level_that_shares_its_node() {
    for steps in ["level=0;1", "level=0", "layer=-1 tunnel=yes", ""] {
        let sketch = Sketch::default().footway(&[[-300, 0], [-10, 0]]);
        let sketch = sketch.way(&[[-10, 0], [0, 0]], &format!("highway=steps {steps}"));
        assert_whole(&sketch.square([0, 0], &format!("{PLAZA} level=1")).map(), 1);
    }
}

#[test]
fn a_bridge_joins_two_squares_and_not_the_way_under_it() {
    let squares = || Sketch::default().square([-55, 0], PLAZA).square([15, 0], PLAZA);
    let bridged = || squares().way(&[[-15, 0], [15, 0]], "highway=footway bridge=yes layer=1");
    let map = bridged().map();
    assert_whole(&map, 2);
    assert_eq!(map.plan().streets.len(), 1);

    let map = bridged().footway(&[[-15, -20], [0, -20], [0, 20]]).map();
    assert_whole(&map, 2);
    assert!(map.contains(Vec2::new(7.0, 0.0), 1) && !map.contains(Vec2::new(7.0, 0.0), 0));
}

#[test]
fn platforms_piers_and_other_walkable_kinds_join_the_ways_at_their_ends() {
    let ends = || Sketch::default().footway(&[[-100, 0], [0, 0]]).footway(&[[40, 0], [120, 0]]);
    let both =
        ["highway=platform", "railway=platform", "public_transport=platform", "man_made=pier"];
    for kind in both.into_iter().chain(["highway=elevator", "indoor=corridor"]) {
        let line = ends().way(&[[0, 0], [40, 0]], kind).map();
        assert_whole(&line, 0);
        assert!((metres(&line) - 220.0).abs() < 0.5, "{kind}");
        assert_whole(&ends().square([0, 0], kind).map(), 1);
    }
    for kind in ["service", "living_street", "residential", "steps", "track", "cycleway foot=yes"] {
        assert_whole(&ends().square([0, 0], &format!("area=yes highway={kind}")).map(), 1);
    }
    assert_whole(&ends().square([0, 0], "railway=platform area=no").map(), 0);
}

#[test]
fn a_strip_of_a_square_is_widened_until_two_can_pass() {
    let ring = [[-20, -9], [-9, -9], [-9, 0], [9, 0], [9, -9], [20, -9], [20, 9], [9, 9], [9, 1]];
    let ring = [&ring[..], &[[-9, 1], [-9, 9], [-20, 9], [-20, -9]]].concat();
    let map = Sketch::default().way(&ring, PLAZA).map();
    assert!(map.has_room(Vec2::new(0.0, 0.5), 0, 1.0) && !map.contains(Vec2::new(0.0, 3.0), 0));
    assert_says(&notes(&map), "squares widened where two people could not pass: 1");
    assert!(!notes(&Sketch::default().square([0, 0], PLAZA).map()).contains("widened"));
}

/// A footway that crosses a way of another kind, at a node with these tags.
fn crossing(over: &str, node: &str, crossing: &str) -> Sketch {
    let sketch = Sketch::default().way(&[[-100, 0], [0, 0], [100, 0]], over).node([0, 0], node);
    let sketch = sketch.way(&[[0, -6], [0, 0], [0, 6]], crossing);
    sketch.footway(&[[0, 6], [0, 80]]).footway(&[[0, -6], [0, -80]])
}

const LIGHTS: &str = "highway=crossing crossing=traffic_signals";
const CROSSING: &str = "highway=footway footway=crossing";

#[test]
fn a_crossing_keeps_its_lights_whatever_it_crosses() {
    let roads = [
        "primary",
        "service",
        "busway",
        "cycleway",
        "residential sidewalk=no",
        "service access=no",
    ];
    for over in
        roads.map(|road| format!("highway={road}")).iter().map(|it| &**it).chain(["railway=tram"])
    {
        for way in [CROSSING, "highway=footway"] {
            let map = crossing(over, LIGHTS, way).map();
            assert_whole(&map, 0);
            let [lit] = map.crossings() else { panic!("{over}: {:?}", map.crossings()) };
            assert!(lit.from.midpoint(lit.to).length() < 1.0, "{over}: {lit:?}");
        }
    }
}

#[test]
fn lights_are_read_in_each_way_of_tagging_them() {
    for (node, lit) in [
        ("highway=crossing crossing:signals=yes", 1),
        ("highway=crossing crossing_ref=pelican", 1),
        ("highway=traffic_signals crossing=marked", 1),
        ("highway=traffic_signals traffic_signals=pedestrian_crossing", 1),
        ("highway=traffic_signals crossing=marked crossing:signals=no", 0),
        ("highway=crossing crossing=uncontrolled", 0),
    ] {
        assert_eq!(
            crossing("highway=primary", node, CROSSING).map().crossings().len(),
            lit,
            "{node}"
        );
    }
}

#[test]
fn the_outline_of_a_place_is_no_floor() {
    let map = crossing("highway=primary", LIGHTS, CROSSING).square([-20, 0], "place=square").map();
    assert_eq!((map.crossings().len(), map.plan().floors.len()), (1, 0));
    assert_says(
        &notes(&map),
        "`place=square` outlines not walked over, as they have no `highway`: 1",
    );
}

#[test]
fn nobody_crosses_at_a_junction_that_forbids_it() {
    let junction = |node| {
        let roads = Sketch::default().way(&[[-100, 0], [0, 0], [100, 0]], "highway=primary");
        roads.way(&[[0, -100], [0, 0], [0, 100]], "highway=primary").node([0, 0], node).map()
    };
    assert_eq!(junction("highway=traffic_signals").crossings().len(), 4);
    let forbidden = junction("highway=traffic_signals crossing=no");
    assert!(forbidden.crossings().is_empty() && !forbidden.contains(Vec2::new(4.7, 0.0), 0));
}

#[test]
fn the_storey_outranks_the_layer() {
    for (pairs, level) in [
        ("layer=-1 level=-2", -2),
        ("layer=-1 level=-2;-1", -2),
        ("level=0;1", 1),
        ("level=0,1", 1),
        ("level=-3--1", -3),
        ("level=0-2", 2),
        ("level=45", 45),
        ("layer=-1 level=0", 0),
        ("layer=-2 level=0 tunnel=yes", -2),
        ("layer=2 bridge=yes", 2),
        ("layer=-1 tunnel=building_passage", 0),
        ("level=3 tunnel=building_passage", 3),
        ("location=underground", -1),
    ] {
        let map =
            Sketch::default().way(&[[0, 0], [50, 0]], &format!("highway=corridor {pairs}")).map();
        assert_eq!(map.plan().streets[0].level, level, "{pairs}");
    }
}

#[test]
fn a_way_that_is_not_for_walkers_is_left_out_with_a_note() {
    let beside = |pairs| {
        let sketch = Sketch::default().footway(&[[0, 0], [0, -8], [200, -8]]);
        sketch.way(&[[0, 0], [0, 300]], pairs).map()
    };
    for (pairs, note) in [
        ("highway=primary motorroad=yes", "closed to walkers: 1"),
        ("highway=footway access=permit", "closed to walkers: 1"),
        ("highway=footway access=yes foot=private", "closed to walkers: 1"),
        ("highway=construction foot=yes", "not walked: 1 `construction`"),
        ("highway=motorway", "not walked: 1 `motorway`"),
        ("highway=unclassified foot=use_sidepath sidewalk=no", "only if nothing else connects: 1"),
        ("highway=service foot=use_sidepath", "only if nothing else connects: 1"),
    ] {
        let map = beside(pairs);
        assert!((200.0..209.0).contains(&metres(&map)), "{pairs}: {}", metres(&map));
        assert_says(&notes(&map), note);
    }
    for pairs in ["highway=service access=no foot=yes", "highway=busway sidewalk=left"] {
        assert!(metres(&beside(pairs)) > 490.0, "{pairs}");
    }
}

#[test]
fn a_gate_closes_its_way_if_it_is_locked_or_private() {
    for (gate, open) in [
        ("barrier=gate access=no", false),
        ("barrier=gate locked=yes", false),
        ("entrance=yes access=private", false),
        ("barrier=fence", false),
        ("barrier=gate", true),
        ("barrier=bollard", true),
        ("barrier=gate access=private foot=yes", true),
    ] {
        // The nodes beside the gate are closer to it than the way is wide.
        let through = [[-50, 0], [-1, 0], [0, 0], [1, 0], [50, 0]];
        let round = [[-50, -60], [-50, 0], [-50, 60], [50, 60], [50, 0], [50, -60]];
        let map = Sketch::default().footway(&through).footway(&round).node([0, 0], gate).map();
        assert_whole(&map, 0);
        assert_eq!(map.in_sight(Vec2::new(-9.0, 0.0), Vec2::new(9.0, 0.0), 0), open, "{gate}");
        assert!(map.contains(Vec2::new(-4.0, 0.0), 0) && map.contains(Vec2::new(4.0, 0.0), 0));
        assert_eq!(notes(&map).contains("barriers that close a way: 1"), !open, "{gate}");
    }
}

#[test]
fn a_history_file_gives_the_newest_version_of_everything() {
    let path = "<tag k='highway' v='footway'/></way>";
    let text = format!(
        "<osm><node id='1' version='1' lat='0' lon='0'/><node id='3' version='1' lat='0.0027' lon='0'/>
        <node id='2' version='1' lat='0' lon='0.0045'><tag k='barrier' v='wall'/></node>
        <node id='2' version='2' lat='0' lon='0.0009'/>
        <way id='1' version='1'><nd ref='1'/><nd ref='2'/>{path}
        <way id='2' version='1'><nd ref='1'/><nd ref='3'/>{path}
        <way id='2' version='2' visible='false'/></osm>"
    );
    let map = map("history.osm", text);
    assert!((metres(&map) - 100.2).abs() < 0.1, "{}", metres(&map));
    assert_says(&notes(&map), "older versions of elements dropped: 2");
}

#[test]
fn a_pbf_file_packed_with_lz4_is_not_called_damaged() {
    let refusal = map_refusal("lz4.osm.pbf", include_bytes!("../samples/lz4.osm.pbf"));
    assert_says(&refusal, "packed with LZ4 or Zstandard, which is not supported; repack it");
}

#[test]
fn roads_have_their_lanes_limits_levels_and_restrictions() {
    let mut sketch = Sketch::default()
        .way(&[[-100, 0], [0, 0]], "highway=primary oneway=yes lanes=2 maxspeed=60")
        .way(&[[0, 0], [100, 0]], "highway=primary lanes=3 lanes:forward=2 bridge=yes layer=1")
        .way(&[[0, 0], [0, 100]], "highway=residential oneway=-1")
        .way(&[[0, 0], [0, -100]], "highway=residential")
        .way(
            &[[0, -100], [30, -130], [0, -160], [-30, -130], [0, -100]],
            "highway=tertiary junction=roundabout",
        )
        .way(&[[0, 100], [50, 100]], "highway=residential motor_vehicle=no");
    sketch.ways.push(format!(
        "<relation id='1'><member type='way' ref='1' role='from'/><member type='node' ref='2' role='via'/>\
         <member type='way' ref='4' role='to'/>{}</relation>",
        tags("type=restriction restriction=no_right_turn")
    ));
    let roads = sketch.map().plan().roads.clone();
    let found: Vec<_> = roads
        .all
        .iter()
        .map(|it| (it.lanes, (it.speed * 3.6).round(), it.level, it.priority))
        .collect();
    let expected = [
        ([2, 0], 60.0, 0, 4),
        ([2, 1], 50.0, 1, 4),
        ([0, 1], 30.0, 0, 1),
        ([1, 1], 30.0, 0, 1),
        ([1, 0], 40.0, 0, 9),
    ];
    assert_eq!((found, roads.bans, roads.keep_left), (expected.into(), vec![[0, 3]], false));
}
