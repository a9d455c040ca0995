//! No damage to a file makes a reader panic: it gives a result, or a refusal that names the file.

use crate::samples::{DOOR, HALL, STATION, VILLAGE, VILLAGE_PBF, YARD};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use throng_datasets::{LoadOptions, TextFile, read_behaviour, read_map, read_scenario, read_tree};
use throng_sim::{Map, Problem, Vec2};

const WORDS: &[&str] =
    &["", "0", "-", "9", "1e30", "nan", ".", ",", "(", ")", "\n", "\"", "<", "é", "@", "]", " "];

/// The sample with a few short stretches replaced by awkward words.
fn damaged(sample: impl AsRef<[u8]>) -> impl Strategy<Value = Vec<u8>> {
    let sample = sample.as_ref().to_vec();
    let edit = (any::<Index>(), 0..4_usize, select(WORDS));
    prop::collection::vec(edit, 1..3).prop_map(move |edits| {
        let mut bytes = sample.clone();
        for (at, length, word) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + length), word.bytes());
        }
        bytes
    })
}

fn names_the_file<T>(result: Result<T, Problem>, name: &str) -> Option<T> {
    result.inspect_err(|problem| assert_eq!(problem.origin.file, name, "{problem}")).ok()
}

fn read_and_build(name: &str, bytes: Vec<u8>) {
    if let Some(Ok(map)) = names_the_file(read_map(name, bytes), name).map(Map::new) {
        assert!(map.walkable_area() > 0.0);
    }
}

fn read_as_scenario(bytes: Vec<u8>) {
    let read = |file| read_scenario(&file, &LoadOptions::default());
    names_the_file(TextFile::decode("s.toml", bytes).and_then(read), "s.toml");
}

proptest! {
    #![proptest_config(Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn osm_xml(bytes in damaged(VILLAGE)) {
        read_and_build("v.osm", bytes);
    }

    #[test]
    fn osm_pbf(bytes in damaged(VILLAGE_PBF)) {
        read_and_build("v.pbf", bytes);
    }

    #[test]
    fn wkt(bytes in damaged(HALL)) {
        read_and_build("h.wkt", bytes);
    }

    #[test]
    fn grids(bytes in damaged(YARD)) {
        read_and_build("y.map", bytes);
    }

    #[test]
    fn scenarios(door in damaged(DOOR), station in damaged(
        STATION.replace("file = \"hall.wkt\"", &format!("walkable = '{}'", HALL.trim()))
    )) {
        read_as_scenario(door);
        read_as_scenario(station);
    }

    #[test]
    fn behaviours_with_their_policies(bytes in damaged(include_str!("../../data/behaviours/town.toml"))) {
        let read = TextFile::decode("b.toml", bytes).and_then(|file| read_behaviour(&file));
        for problem in names_the_file(read, "b.toml").iter().flat_map(|it| it.check()) {
            prop_assert_eq!(problem.origin.file, "b.toml");
        }
    }

    #[test]
    fn tree_xml(bytes in damaged(include_str!("selectors/groot.xml"))) {
        let read = TextFile::decode("t.xml", bytes).and_then(|file| read_tree(&file, None));
        names_the_file(read.and_then(|tree| tree.survey()), "t.xml");
    }

    #[test]
    fn any_grid_is_walkable_on_exactly_its_open_cells(mut open in any::<[[bool; 7]; 6]>()) {
        open[0][..2].fill(true);
        let rows = open.map(|row| row.map(|open| if open { "." } else { "@" }).concat()).join("\n");
        let text = format!("type octile\nheight 6\nwidth 7\nmap\n{rows}");
        let map = Map::new(read_map("g.map", text.into()).unwrap()).unwrap();
        for (x, y) in (0..7).flat_map(|x| (0..6).map(move |y| (x, y))) {
            prop_assert_eq!(map.contains(Vec2::new(x as f32, y as f32) + 0.5, 0), open[y][x]);
        }
    }
}
