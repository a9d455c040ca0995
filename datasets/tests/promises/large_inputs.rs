//! Inputs ten times the usual size load whole. With `--nocapture` this prints how the time grows.

use crate::samples::map;
use std::fmt::Write;
use std::time::Instant;
use throng_sim::Map;

/// Roads 100 m apart, `side` of them each way, with a café in every block.
fn city(side: u32) -> String {
    let mut text = "<osm>".to_owned();
    let mut write = |args: std::fmt::Arguments<'_>| text.write_fmt(args).unwrap();
    for junction in 0..side * side {
        let [lon, lat] = [junction % side, junction / side].map(|index| f64::from(index) * 9e-4);
        write(format_args!("<node id='{junction}' lat='{lat}' lon='{lon}'/>"));
        write(format_args!("<node id='-1{junction}' lat='{}' lon='{}'>", lat + 1e-4, lon + 3e-4));
        write(format_args!("<tag k='amenity' v='cafe'/></node>"));
    }
    for road in 0..2 * side {
        let [first, step] = if road < side { [road * side, 1] } else { [road - side, side] };
        write(format_args!("<way id='{road}'><tag k='highway' v='residential'/>"));
        (0..side).for_each(|index| write(format_args!("<nd ref='{}'/>", first + index * step)));
        write(format_args!("</way>"));
    }
    text + "</osm>"
}

/// A hall with `side` pillars each way, 4 m apart and 1 m square.
fn hall(side: u32) -> String {
    let square = |x, y, size| format!("({x} {y}, {0} {y}, {0} {1}, {x} {1})", x + size, y + size);
    let pillars = (0..side * side).map(|at| square(at % side * 4 + 1, at / side * 4 + 1, 1));
    format!("POLYGON ({}, {})", square(0, 0, 4 * side), pillars.collect::<Vec<_>>().join(", "))
}

/// The same hall, as a grid.
fn grid(side: u32) -> String {
    let [open, pillars] = ["....", ".@.."].map(|cells| cells.repeat(side as usize) + "\n");
    let rows = format!("{open}{pillars}{open}{open}").repeat(side as usize);
    format!("type octile\nheight {0}\nwidth {0}\nmap\n{rows}", 4 * side)
}

fn timed(name: &str, text: String) -> Map {
    let began = Instant::now();
    let map = map(name, &text);
    println!("{name}: {} bytes in {:.2?}", text.len(), began.elapsed());
    map
}

#[test]
#[ignore = "builds 2,000 km of streets"]
fn slow_inputs_ten_times_the_usual_size_load_whole() {
    for side in [32, 101] {
        let city = timed("city.osm", city(side));
        let road_metres = f64::from(2 * side * (side - 1) * 100);
        let pavement = city.walkable_area() / (road_metres * 2.0 * 3.0);
        assert!((0.9..1.1).contains(&pavement), "{pavement}");
        assert_eq!(city.places().len() as u32, side * side);
        for floors in [timed("hall.wkt", hall(side)), timed("hall.map", grid(side))] {
            assert!((floors.walkable_area() - f64::from(15 * side * side)).abs() < 0.1);
        }
    }
}
