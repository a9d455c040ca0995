//! The behaviour in the manual runs as it is printed, and a newcomer's slips in it are pointed out.

use crate::throng::Desk;

/// The files of the walk-through: a floor plan, a behaviour and a scenario that names both.
fn desk_with(edit: impl Fn(&str) -> String) -> Desk {
    let page = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/walkthrough.md");
    let (desk, page) = (Desk::new(), std::fs::read_to_string(page).unwrap());
    let samples = page.split("```text").skip(1).chain(page.split("```toml").skip(1));
    for (name, rest) in ["market.wkt", "shopper.toml", "market.toml"].into_iter().zip(samples) {
        desk.write(name, edit(rest.split_once("```").unwrap().0));
    }
    desk
}

const DITHERING: &str = "Agents change goal";

#[test]
fn the_sample_gets_things_done_and_does_not_dither() {
    for selector in ["bt", "fsm"] {
        let run = desk_with(str::to_owned).json(&format!("run market.toml --selector {selector}"));
        assert!(run["outcome"]["goals_by_kind"]["drink"].as_u64().unwrap() > 500, "{run}");
        assert!(!run["warnings"].to_string().contains(DITHERING));
    }
}

#[test]
fn a_misspelt_place_is_noted_and_a_policy_with_no_pause_is_warned_of() {
    let misspelt = |text: &str| text.replace("kind = \"cafe\"", "kind = \"caffe\"");
    let patient = desk_with(misspelt).done("run market.toml --agents 100 --seconds 90").err;
    assert!(
        patient.contains("the map has only `caffe`") && !patient.contains(DITHERING),
        "{patient}"
    );
    let hasty = desk_with(|text| misspelt(text).replace("msec=\"10000\"", "msec=\"1\""));
    assert!(hasty.done("run market.toml --agents 100 --seconds 90").err.contains(DITHERING));
}
