//! The behaviour in the manual runs as it is printed, and a newcomer's slips in it are pointed out.

use crate::throng::Desk;

/// The page's first two samples are a behaviour, and a scenario that names it.
fn desk_with(edit: impl Fn(&str) -> String) -> Desk {
    let page = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/behaviours.md");
    let (desk, page) = (Desk::new(), std::fs::read_to_string(page).unwrap());
    for (name, rest) in ["tea.toml", "park.toml"].into_iter().zip(page.split("```toml").skip(1)) {
        desk.write(name, edit(rest.split_once("```").unwrap().0));
    }
    desk
}

const DITHERING: &str = "Agents change goal";

#[test]
fn the_sample_gets_things_done_and_does_not_dither() {
    let run = desk_with(str::to_owned).json("run park.toml --seconds 120");
    assert!(run["outcome"]["goals_completed"].as_u64().unwrap() > 100);
    assert!(!run["warnings"].to_string().contains(DITHERING));
}

#[test]
fn a_misspelt_place_is_noted_and_a_policy_with_no_pause_is_warned_of() {
    let misspelt = |text: &str| text.replace("kind = \"cafe\"", "kind = \"caffe\"");
    let patient = desk_with(misspelt).done("run park.toml --seconds 90").err;
    assert!(
        patient.contains("the map has only `caffe`") && !patient.contains(DITHERING),
        "{patient}"
    );
    let hasty = desk_with(|text| misspelt(text).replace("msec=\"10000\"", "msec=\"1\""));
    assert!(hasty.done("run park.toml --seconds 90").err.contains(DITHERING));
}
