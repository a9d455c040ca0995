//! Behaviour files with their policies: read, checked, and lived by for two seconds.

#![no_main]

use std::sync::{Arc, LazyLock};
use throng_sim::{Config, Errand, Group, Map, Scenario, Start};

static TOWN: LazyLock<Arc<Map>> =
    LazyLock::new(|| Arc::new(Map::new(throng_datasets::town_map(20, 1)).unwrap()));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(file) = throng_fuzz::text(bytes) else { return };
    let Ok(behaviour) = throng_datasets::read_behaviour(&file) else { return };
    drop(behaviour.check());
    let mut scenario = Scenario::new("fuzz", Arc::clone(&TOWN));
    for profession in behaviour.professions.iter().take(4) {
        let errand = Errand::Profession(profession.name.clone());
        scenario.groups.push(Group::new(Start::Anywhere { count: 2 }, errand));
    }
    scenario.behaviour = Some(behaviour);
    let mut config = Config::default();
    config.selector = ["bt", "fsm", "utility", "goap"][bytes.len() % 4].into();
    config.planner = ["backward", "astar", "scripted"][bytes.len() % 3].into();
    throng_fuzz::run(&scenario, &config, 60);
});
