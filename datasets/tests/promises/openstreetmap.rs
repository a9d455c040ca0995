//! An OpenStreetMap extract gives walkers its paths, pavements, crossings, squares and places, from
//! whichever program saved it, and says what it left out.

use crate::samples::{self, VILLAGE, VILLAGE_PBF, assert_says, map, map_refusal, plan};
use throng_sim::{MapPlan, Vec2};

fn streets_tagged<'a>(plan: &'a MapPlan, tag: &str) -> impl Iterator<Item = ([Vec2; 2], f32)> + 'a {
    let bit = 1 << plan.tags.iter().position(|known| known == tag).unwrap();
    let streets = plan.streets.iter().filter(move |street| street.tags & bit != 0);
    streets.map(|street| (street.ends.map(|node| plan.nodes[node as usize]), street.width))
}

#[test]
fn a_road_has_a_pavement_each_side_and_nobody_walks_down_its_middle() {
    let map = map("village.osm", VILLAGE);
    let across = [-4.7, 0.0, 4.7].map(|y| map.contains(Vec2::new(60.0, y), 0));
    assert_eq!(across, [true, false, true]);
    let [low, high] = map.bounds();
    assert!((high.x - low.x - 203.0).abs() < 0.2, "200 m of road, and its rounded ends");
}

#[test]
fn a_pavement_that_is_mapped_by_itself_is_not_doubled() {
    let mapped = r#"<node id="50" lat="50.0000719" lon="10"/><node id="51" lat="50.0000719" lon="10.0013948"/>
        <way id="50"><nd ref="3"/><nd ref="50"/><nd ref="51"/><tag k="highway" v="footway"/></way></osm>"#;
    let map = map("village.osm", VILLAGE.replace("</osm>", mapped));
    let across = [-4.7, 4.7, 8.0].map(|y| map.contains(Vec2::new(60.0, y), 0));
    assert_eq!(across, [true, false, true]);
}

#[test]
fn lights_close_the_road_where_they_are_tagged() {
    let lit = map("village.osm", VILLAGE);
    let [crossing] = lit.crossings() else { panic!("{:?}", lit.crossings()) };
    assert!(crossing.from.midpoint(crossing.to).distance(Vec2::new(-40.0, 0.0)) < 0.5);
    assert!(crossing.from.distance(crossing.to) > 4.0);
    let unlit = map("village.osm", VILLAGE.replace("traffic_signals", "zebra"));
    assert!(unlit.crossings().is_empty() && unlit.contains(Vec2::new(-40.0, 0.0), 0));
}

#[test]
fn a_multipolygon_is_a_square_with_its_hole_and_joins_the_streets() {
    let map = map("village.osm", VILLAGE);
    assert!(!map.contains(Vec2::new(-40.0, 45.0), 0));
    let (on_square, on_pavement) = (Vec2::new(-55.0, 55.0), Vec2::new(60.0, -4.7));
    assert!(map.contains(on_square, 0));
    assert_eq!(map.island(on_square, 0), map.island(on_pavement, 0));
}

#[test]
fn bridges_and_tunnels_keep_their_level() {
    for (tag, level) in [(r#"k="bridge""#, 1), (r#"k="tunnel""#, -1)] {
        let map = map("village.osm", VILLAGE.replace(r#"k="bridge""#, tag));
        let over_the_road = Vec2::new(30.0, 0.0);
        assert!(map.contains(over_the_road, level) && !map.contains(over_the_road, 0));
    }
}

#[test]
fn amenities_and_buildings_become_places_beside_them() {
    let map = map("village.osm", VILLAGE);
    samples::assert_slots_are_usable(&map);
    for (kind, x, y) in [("cafe", 20, 9), ("shop", 60, -9), ("bench", -58, 45), ("home", -80, 12)] {
        let place = map.places().iter().find(|place| place.kind == kind).unwrap();
        assert!(place.slots[0].distance(Vec2::new(x as f32, y as f32)) < 14.0, "{place:?}");
    }
}

#[test]
fn it_says_what_it_dropped_and_whom_to_credit() {
    let plan = plan("village.osm", VILLAGE);
    assert_says(&plan.notes.join("\n"), "ways cut short, as they name missing nodes: 1");
    assert_says(&plan.notes.join("\n"), "islands dropped, as no way leads to them: 1 ");
    assert_says(&plan.credit.unwrap(), "OpenStreetMap contributors");
}

#[test]
fn a_private_way_is_not_walked() {
    let private = VILLAGE.replace(r#"k="bridge" v="yes""#, r#"k="access" v="private""#);
    assert!(!map("village.osm", private).contains(Vec2::new(30.0, -30.0), 0));
}

#[test]
fn widths_are_read_as_mappers_write_them() {
    for (text, metres) in [
        ("2,5", 2.5),
        ("2.5 m", 2.5),
        ("4M", 4.0),
        ("250 cm", 2.5),
        ("10'", 3.048),
        ("7&apos;6&quot;", 2.286),
        ("12 ft", 3.658),
        ("4;5", 4.0),
        ("6'", 2.0),
        ("narrow", 3.0),
        ("-4", 3.0),
    ] {
        let plan = plan("v.osm", VILLAGE.replace(r#"v="2.5""#, &format!(r#"v="{text}""#)));
        let mut southern = streets_tagged(&plan, "footway").filter(|(ends, _)| ends[0].x < -39.0);
        assert!((southern.next().unwrap().1 - metres).abs() < 0.001, "{text}");
        assert_eq!(plan.notes.concat().contains("unreadable"), metres == 3.0, "{text}");
    }
}

#[test]
fn pbf_gives_the_same_map_as_xml() {
    assert_eq!(plan("village.osm.pbf", VILLAGE_PBF), plan("village.osm", VILLAGE));
}

#[test]
fn files_from_overpass_give_the_same_map() {
    let [nodes, ways, end] =
        ["  <node", "  <way", "</osm>"].map(|mark| VILLAGE.find(mark).unwrap());
    let bare = VILLAGE[ways..end].lines().filter(|line| !line.contains("<tag")).collect::<String>();
    let bare = &bare[..bare.find("<relation").unwrap()];
    let (head, nodes, ways) = (&VILLAGE[..nodes], &VILLAGE[nodes..ways], &VILLAGE[ways..end]);
    let text = format!("{head}<note>ODbL</note><meta/>{bare}{ways}{nodes}{nodes}</osm>");
    assert_eq!(plan("interpreter", text), plan("village.osm", VILLAGE));
}

#[test]
fn files_from_josm_give_the_same_ground() {
    let deleted = "<node id='7' action='delete'/><way id='8' action='delete'><nd ref='-4'/>\
        <nd ref='-20'/><tag k='highway' v='footway'/></way></osm>";
    let text = VILLAGE.replace("id=\"", "id=\"-").replace("ref=\"", "ref=\"-").replace('"', "'");
    let text = format!("\u{feff}{}", text.replace("</osm>", deleted).replace('\n', "\r\n"));
    let [saved, clean] = [map("v.osm", text), map("v.osm", VILLAGE)];
    assert!((saved.walkable_area() - clean.walkable_area()).abs() < 0.1);
    assert_eq!(saved.crossings().len(), 1);
}

#[test]
fn a_map_across_the_date_line_is_one_map() {
    let text = r#"<osm><node id="1" lat="0" lon="179.9995"/><node id="2" lat="0" lon="-179.9995"/>
        <way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="path"/></way></osm>"#;
    assert!((map("fiji.osm", text).lanes()[0].length - 111.3).abs() < 0.1);
}

#[test]
fn a_file_that_is_cut_off_anywhere_is_refused() {
    for length in (1..VILLAGE.trim_end().len()).step_by(37) {
        assert_says(&map_refusal("v.osm", &VILLAGE.as_bytes()[..length]), "v.osm:");
    }
    for length in 1..VILLAGE_PBF.len() {
        // A cut between blocks leaves a valid file, which no reader can tell from a whole one.
        if !VILLAGE_PBF[length..].get(4..).is_some_and(|rest| rest.starts_with(b"\n\x07OSMData")) {
            assert_says(&map_refusal("v.pbf", &VILLAGE_PBF[..length]), "v.pbf: ");
        }
    }
}

#[test]
fn other_faults_are_refused_with_their_cause() {
    let timed_out = "<remark> runtime error: Query timed out </remark></osm>";
    for (text, expected) in [
        (
            VILLAGE.replacen("50.0000000", "north", 1),
            "v.osm:3: `lat` must be a number, not `north`",
        ),
        (VILLAGE.replacen("50.0000000", "NaN", 1), "v.osm:3: node 1 has lat NaN"),
        (VILLAGE.replacen("50.0000000", "51", 1), "the limit is 32000 m"),
        (VILLAGE.replace("</osm>", timed_out), "the download is incomplete"),
        (VILLAGE.replace("highway", "waterway"), "nothing to walk on among 28 nodes and 10 ways"),
        ("<html><body>Too many requests</body></html>".to_owned(), "it holds <html>, not <osm>"),
    ] {
        assert_says(&map_refusal("v.osm", text), expected);
    }
    assert_says(&map_refusal("v.osm.bz2", "BZh91AY"), "unpack it first");
    assert_says(&map_refusal("notes.txt", "hello"), "this is not a map");
}

#[test]
fn overpass_may_draw_a_multipolygons_members_inside_it() {
    let corners = |points: &[[u8; 2]]| -> String {
        points.iter().map(|[x, y]| format!("<nd lat='0.000{y}' lon='0.000{x}'/>")).collect()
    };
    let members = [
        ("outer", corners(&[[0, 0], [9, 0], [9, 9]])),
        ("outer", corners(&[[9, 9], [0, 9], [0, 0]])),
        ("inner", corners(&[[3, 3], [6, 3], [6, 6], [3, 6], [3, 3]])),
    ];
    let members = (1..).zip(members).map(|(id, (role, points))| {
        format!("<member type='way' ref='{id}' role='{role}'>{points}</member>")
    });
    let text = format!(
        "<osm><relation id='1'>{}<tag k='type' v='multipolygon'/><tag k='highway' v='pedestrian'/></relation></osm>",
        members.collect::<String>()
    );
    // Eight ninths of a square 100 m a side.
    let area = map("square.osm", text).walkable_area();
    assert!((area / 8889.0 - 1.0).abs() < 0.01, "{area}");
}
