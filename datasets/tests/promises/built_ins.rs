//! Every built-in loads by its name, and `init` writes copies that do the same and overwrite nothing.

use crate::samples::{self, assert_says, options, run};
use throng_datasets::{built_ins, check, init, load};

#[test]
fn every_built_in_has_a_summary_and_runs() {
    for (name, summary) in built_ins() {
        assert!(summary.len() > 10, "{name}");
        let scenario = load(&name.to_uppercase(), &options(Some(40), &[])).unwrap();
        assert_eq!(scenario.agents(), 40, "{name}");
        assert!(!run(&scenario, 0.2).is_empty(), "{name}");
    }
}

#[test]
fn the_copies_pass_check_and_run_as_the_built_ins_do() {
    let folder = tempfile::tempdir().unwrap();
    for path in init(folder.path(), &[]).unwrap() {
        check(&path).unwrap();
    }
    let hash =
        |source: &str| run(&load(source, &options(Some(50), &[])).unwrap(), 3.0).state_hash();
    assert_eq!(hash(folder.path().join("town.toml").to_str().unwrap()), hash("town"));
}

#[test]
fn init_leaves_an_edited_file_alone_and_then_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let edited = folder.path().join("town-alarm.toml");
    std::fs::write(&edited, "mine").unwrap();
    assert_says(
        &init(folder.path(), &[]).unwrap_err().to_string(),
        "town-alarm.toml: this file exists",
    );
    assert_eq!(std::fs::read_to_string(edited).unwrap(), "mine");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_map_file_gets_the_town_behaviour_a_moving_viewer_and_the_places_that_it_lacks() {
    for (file, made_up) in [("village.osm.pbf", 1), ("hall.wkt", 5), ("yard.map", 5)] {
        let scenario = load(samples::path(file).to_str().unwrap(), &options(None, &[])).unwrap();
        assert!(scenario.behaviour.is_some() && scenario.viewers[0].speed > 0.0);
        let notes = &scenario.map.plan().notes;
        assert_eq!(
            notes.iter().filter(|note| note.contains("generated")).count(),
            made_up,
            "{file}"
        );
        for kind in ["shop", "cafe", "bench", "home", "work"] {
            assert!(scenario.map.places().iter().any(|place| place.kind == kind), "{file}: {kind}");
        }
        samples::assert_slots_are_usable(&scenario.map);
        assert_eq!(run(&scenario, 1.0).len(), scenario.agents());
    }
}

#[test]
fn a_large_crowd_hears_an_alarm_over_five_ticks_unless_the_budgets_are_off() {
    let visits = |enabled: bool| -> Vec<u64> {
        let mut town = load("town-alarm", &options(Some(5000), &[])).unwrap();
        (town.events[0].at, town.budgets.enabled) = (2.0, enabled);
        let mut simulation = run(&town, 1.9);
        let evaluate = |_| {
            let before = simulation.work().evaluations;
            simulation.tick();
            simulation.work().evaluations - before
        };
        (0..12).map(evaluate).filter(|&evaluations| evaluations > 500).collect()
    };
    let (spread, at_once) = (visits(true), visits(false));
    assert!(spread.len() == 5 && spread.iter().all(|&it| it < 1500), "{spread:?}");
    assert!(spread.iter().sum::<u64>() >= 5000, "{spread:?}");
    assert!(at_once[0] >= 5000, "{at_once:?}");
}
