//! N ticks, a save, a load and M more give the hash of N + M straight. A damaged file is refused.

use crate::scenes::{config, point, rectangle, roamers, run, start};
use throng_layers::Random;
use throng_sim::{Config, Errand, Group, Happening, Newcomer, Registry, Scenario, Simulation};
use throng_sim::{Snapshot, Start, TimedEvent, Viewer};

/// Signals, tiers, a closure, people leaving, and a burst that is half in when the save comes.
fn busy() -> Scenario {
    let mut scenario = roamers(3, 60);
    let exit = || Errand::Exit(vec![rectangle(25.0, 25.0, 35.0, 35.0)]);
    scenario.groups.push(Group::new(Start::Anywhere { count: 40 }, exit()));
    scenario.groups.push(Group::new(Start::Anywhere { count: 60 }, exit()));
    (scenario.groups[2].enters_at, scenario.budgets.spawns) = (11.8, 1);
    let closure =
        |closed| Happening::SetLanes { tag: None, near: Some((point(45.0, 0.0), 1.0)), closed };
    scenario.events =
        vec![TimedEvent::new(11.9, closure(true)), TimedEvent::new(15.0, closure(false))];
    scenario.viewers.push(Viewer::along(rectangle(0.0, 0.0, 60.0, 60.0), 5.0));
    (scenario.lod.distances, scenario.lod.caps) = ([15.0, 30.0, 50.0], [5, 10, 20]);
    scenario
}

fn resumes_exactly(config: &Config) {
    let mut straight = Simulation::new(&busy(), config).unwrap();
    run(&mut straight, 12.0, |_| {});
    let bytes = straight.snapshot().to_bytes();
    let mut resumed = Snapshot::from_bytes(&bytes).unwrap().resume(&Registry::default()).unwrap();
    for simulation in [&mut straight, &mut resumed] {
        simulation.spawn(&Newcomer::at(point(30.0, 0.0))).unwrap();
        run(simulation, 10.0, |_| {});
    }
    assert_eq!(resumed.state_hash(), straight.state_hash(), "{config:?}");
    assert_eq!(resumed.work().route_expansions, straight.work().route_expansions, "{config:?}");
}

#[test]
fn every_movement_and_lod_choice_resumes_to_the_same_hash() {
    let registry = Registry::default();
    for lod in registry.lods.iter().map(|choice| &choice.name) {
        for navigation in registry.navigators.iter().map(|choice| &choice.name) {
            resumes_exactly(&config(|c| (c.lod, c.navigation) = (lod.clone(), navigation.clone())));
        }
        for avoidance in registry.avoidances.iter().map(|choice| &choice.name).skip(1) {
            resumes_exactly(&config(|c| (c.lod, c.avoidance) = (lod.clone(), avoidance.clone())));
        }
    }
}

fn saved() -> Vec<u8> {
    let mut simulation = Simulation::new(&busy(), &config(|c| c.lod = "distance".into())).unwrap();
    run(&mut simulation, 12.0, |_| {});
    simulation.snapshot().to_bytes()
}

#[test]
fn a_cut_off_altered_newer_or_foreign_file_is_refused_with_the_reason() {
    let bytes = saved();
    let with = |at: usize, value: u8| [&bytes[..at], &[value], &bytes[at + 1..]].concat();
    for (file, reason) in [
        (Vec::new(), "empty"),
        (bytes[..10].to_vec(), "cut off"),
        (bytes[..bytes.len() - 1].to_vec(), "cut off"),
        (with(500, !bytes[500]), "altered"),
        ([&bytes[..], b"x"].concat(), "altered"),
        (with(8, 3), "newer"),
        (b"format = 1".to_vec(), "not a Throng snapshot"),
    ] {
        let message = Snapshot::from_bytes(&file).unwrap_err().message;
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn nonsense_under_a_correct_checksum_is_refused_or_runs_but_never_panics() {
    let (original, mut refused) = (saved(), 0);
    for seed in 0..400 {
        let (mut bytes, mut random) = (original.clone(), Random::keyed(seed, "damage", &[]));
        let at = 24 + random.below(bytes.len() as u32 - 24) as usize;
        bytes[at] = [0, 1, b'9', 0x7f, random.below(256) as u8][random.below(5) as usize];
        let checksum = crc32fast::hash(&bytes[24..]);
        bytes[20..24].copy_from_slice(&checksum.to_le_bytes());
        match Snapshot::from_bytes(&bytes)
            .and_then(|snapshot| snapshot.resume(&Registry::default()))
        {
            Ok(mut simulation) => run(&mut simulation, 0.3, |_| {}),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 40, "only {refused} were refused");
}

#[test]
fn a_save_replaces_an_older_snapshot_but_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let (saved, notes) = (folder.path().join("군중.throng"), folder.path().join("notes.txt"));
    std::fs::write(&notes, "mine").unwrap();
    let mut simulation = start(&busy());
    for ticks in 0..2 {
        simulation.snapshot().write(&saved).unwrap();
        assert_eq!(Snapshot::read(&saved).unwrap().ticks(), ticks);
        simulation.tick();
    }
    assert!(simulation.snapshot().write(&notes).unwrap_err().message.contains("not a snapshot"));
    assert_eq!(std::fs::read_to_string(&notes).unwrap(), "mine");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}
