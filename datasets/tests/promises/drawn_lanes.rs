//! Hand-drawn lanes join where they are seen to meet, and keep their direction, tags and signals.

use crate::samples::{assert_says, refusal, run, scenario};
use throng_sim::Vec2;

fn text(lanes: &str, group: &str) -> String {
    format!("format = 1\nlane = [{lanes}]\ngroup = [{{ {group} }}]\n")
}

fn arrives(lanes: &str, from: [i32; 2], to: [i32; 2], more: &str) -> bool {
    let scenario =
        scenario(&text(lanes, &format!("positions = [{from:?}], target = {to:?}{more}")));
    let end = run(&scenario, 60.0).agents().next().unwrap().position;
    end.distance(Vec2::from(to.map(|metres| metres as f32))) < 0.5
}

const MAIN: &str = "{ points = [[0, 0], [20, 0]] }";

#[test]
fn lanes_join_at_a_shared_point_at_a_crossing_and_where_one_ends_on_another() {
    for other in
        ["[20, 0], [10, 10]", "[10, -10], [10, 10]", "[10, 0], [10, 10]", "[10, 1], [10, 10]"]
    {
        assert!(
            arrives(&format!("{MAIN}, {{ points = [{other}] }}"), [1, 0], [10, 10], ""),
            "{other}"
        );
    }
    assert!(!arrives(&format!("{MAIN}, {{ points = [[10, 4], [10, 10]] }}"), [1, 0], [10, 10], ""));
}

#[test]
fn a_bridge_joins_only_at_its_ends() {
    let under = "{ points = [[10, -10], [10, 10]] }";
    let bridge = "{ points = [[0, 0], [20, 0]], level = 1 }";
    let ramps = "{ points = [[-5, 0], [0, 0]] }, { points = [[20, 0], [25, 0]] }";
    let lanes = format!("{under}, {bridge}, {ramps}");
    assert!(arrives(&lanes, [-4, 0], [24, 0], ""));
    assert!(!arrives(&lanes, [-4, 0], [10, 9], ""));
}

#[test]
fn a_one_way_lane_is_walked_one_way_and_a_tag_keeps_people_off() {
    let middle = "{ points = [[20, 0], [30, 0]], one_way = true, tags = ['stairs'] }";
    let lanes = format!("{MAIN}, {middle}, {{ points = [[30, 0], [40, 0]] }}");
    assert!(arrives(&lanes, [15, 0], [35, 0], ""));
    assert!(!arrives(&lanes, [35, 0], [15, 0], ""));
    assert!(!arrives(&lanes, [15, 0], [35, 0], ", avoid = ['Stairs']"));
}

#[test]
fn a_spline_passes_through_its_points_and_curves_between_them() {
    let lane =
        "{ points = [[20, 0], [14.14, 14.14], [0, 20], [-14.14, 14.14], [-20, 0]], spline = true }";
    let scenario = scenario(&text(lane, "count = 1"));
    let nodes = &scenario.map.plan().nodes;
    assert!(nodes.len() > 30 && nodes.contains(&Vec2::new(0.0, 20.0)));
    let mut middle = nodes.iter().filter(|node| node.y > 14.0);
    assert!(middle.all(|node| (node.length() - 20.0).abs() < 0.3), "a chord strays 1.5 m");
}

#[test]
fn a_signal_that_is_misnamed_or_stops_nobody_is_refused() {
    let signal = "signal = [{ name = 'lights', cycle = 20, open = 10 }]";
    let with = |lanes: &str| refusal(&(text(lanes, "count = 1") + signal));
    assert_says(&with("{ points = [[0, 0], [9, 0]], signal = 'light' }"), "did you mean `lights`?");
    assert_says(&with(MAIN), "s.toml:4: signal `lights` stops nobody");
}
