//! A floor plan or a grid gives the ground that was drawn, however it was saved, or a clear refusal.

use crate::samples::{HALL, YARD, assert_says, map, map_refusal, plan};
use throng_sim::Vec2;

#[test]
fn every_spelling_of_a_plan_gives_the_same_ground() {
    let rings = "((0 0, 20 0, 20 12.5, 0 12.5, 0 0), (8 4, 8 8, 12 8, 12 4, 8 4))";
    let heights =
        rings.replace(", (", ";(").replace(',', " 3,").replace("),", "").replace("0)", "0 3)");
    let heights = heights.replace("4))", "4 3))").replace(";(", ", (");
    for text in [
        HALL.to_lowercase(),
        format!("\u{feff}{}", HALL.replace(", ", ",\r\n\t")),
        "POLYGON((0 12.5,2e1 12.5,+20. 0,.0 -0),(12 4,12 8,8 8,8 4))".to_owned(),
        format!("POLYGON Z {heights}"),
        format!("PolygonZ{heights}"),
        format!("POLYGON {heights}"),
        format!("MULTIPOLYGON ({rings})"),
        format!("MultiPolygon Z ({heights})"),
        format!("GEOMETRYCOLLECTION (POLYGON {rings})"),
        format!("GEOMETRYCOLLECTION (POLYGON EMPTY, GeometryCollection Z (POLYGON {heights}))"),
        format!("# the hall\nSRID=25832;POLYGON {rings};\n"),
        format!("\"POLYGON {rings}\"\nPOLYGON EMPTY"),
    ] {
        let map = map("hall.wkt", &text);
        assert!((map.walkable_area() - 234.0).abs() < 1e-3, "{text}");
        assert!(map.contains(Vec2::new(2.0, 2.0), 0) && !map.contains(Vec2::new(10.0, 6.0), 0));
    }
}

#[test]
fn utf16_is_read_in_either_byte_order_if_it_has_a_mark() {
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let saved: Vec<u8> = format!("\u{feff}{HALL}").encode_utf16().flat_map(bytes).collect();
        assert_eq!(plan("hall", &saved), plan("hall.wkt", HALL));
        assert_says(&map_refusal("hall", &saved[2..]), "UTF-16 with no byte order mark");
        assert_says(&map_refusal("hall", &saved[..saved.len() - 1]), "cut off or damaged");
    }
}

#[test]
fn polygons_on_separate_lines_are_all_read() {
    let text = format!("{HALL}POLYGON ((20 0, 30 0, 30 10, 20 10, 20 0))\n");
    assert!((map("two.wkt", text).walkable_area() - 334.0).abs() < 1e-3);
}

#[test]
fn coordinates_in_utm_keep_their_millimetres() {
    let (x, y) = (385_000.123, 6_672_000.456);
    let text = format!("POLYGON (({x} {y}, {} {y}, {x} {}))", x + 30.0, y + 20.0);
    let plan = plan("utm.wkt", text);
    let corner = plan.floors[0].rings[0][0];
    assert!((plan.origin[0] + f64::from(corner.x) - x).abs() < 1e-5);
    assert!((plan.origin[1] + f64::from(corner.y) - y).abs() < 1e-5);
}

#[test]
fn a_bad_plan_is_refused_with_its_line_and_cause() {
    for (text, expected) in [
        ("\nPOLYGON ((0 0, 4 4, 4 0, 0 4, 0 0))", "p.wkt:2: the outline crosses itself at (2, 2)"),
        (
            "MULTIPOLYGON (\n((9 0, 9 4, 8 4)),\n((0 0, 4 4, 4 0, 0 4)))",
            "p.wkt:3: the outline crosses",
        ),
        ("POLYGON ((0 0, 2 2, 4 4, 4 0, 2 2, 0 4))", "crosses itself at (2, 2)"),
        ("POLYGON ((0 0, 4 0, 4 4, 0 4), (3 1, 5 1, 3 2))", "crosses a hole"),
        ("POLYGON ((0 0, 4 0, 4 4, 0 4), (7 1, 8 1, 7 2))", "the hole at (7, 1) lies outside"),
        ("POLYGON ((0 0,\n4 0,\n4 nan))", "p.wkt:3: a coordinate must be a finite number, not nan"),
        ("POLYGON ((0 0, 4 0, 4 1e999))", "finite number"),
        ("POLYGON ((0 0, 4 0, 4 4O))", "`4O` is not a number"),
        ("POLYGON ((0 0, 4,5 0, 4 4))", "malformed"),
        ("POLYGON ((0 0, 4 0, 4 4", "cut off"),
        ("POLYGON ((0 0, 4 0, 4 4)) and more", "found `and`"),
        ("POLYGON ((0 0, 4 0, 0 0))", "three different points"),
        ("LINESTRING (0 0, 4 0)", "found `LINESTRING`"),
        ("POLYGON EMPTY", "no polygon"),
        ("GEOMETRYCOLLECTION EMPTY(", "p.wkt:1: "),
    ] {
        assert_says(&map_refusal("p.wkt", text), expected);
    }
}

#[test]
fn a_grid_keeps_its_cells_where_the_file_has_them() {
    let map = map("yard.map", YARD.replace('\n', "\r\n"));
    for (y, row) in YARD.lines().skip(4).enumerate() {
        for (x, cell) in row.chars().enumerate() {
            let centre = Vec2::new(x as f32, y as f32) + 0.5;
            assert_eq!(map.contains(centre, 0), ".GS".contains(cell), "{centre}");
        }
    }
}

#[test]
fn cells_that_meet_at_a_corner_are_not_joined() {
    let map = map("yard.map", YARD);
    let (a, b) = (Vec2::new(4.5, 2.5), Vec2::new(5.5, 3.5));
    assert_ne!(map.island(a, 0), map.island(b, 0));
    assert!(!map.in_sight(a, b, 0));
}

#[test]
fn a_bad_grid_is_refused_with_its_line_and_cause() {
    for (from, to, expected) in [
        ("...G.@@@", "...G.@@", "y.map:7: this row has 7 cells, and the width is 8"),
        (".T.", ".?.", "y.map:6: unknown cell `?`"),
        ("height 5", "height 6", "cut off at 5 rows of 6"),
        ("height 5", "height 4", "y.map:9: more rows than the height of 4"),
        ("height 5", "hieght 5", "did you mean `height`?"),
        ("width 8", "width 0", "y.map:3: `width` must be a whole number from 1"),
    ] {
        assert_says(&map_refusal("y.map", YARD.replace(from, to)), expected);
    }
}
