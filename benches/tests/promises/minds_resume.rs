//! A snapshot holds half-finished trees, plans, claims and queues, and stored ones keep opening.

use crate::one_seed_one_result::{hash_after, simulation};
use throng_sim::{Registry, Snapshot};

#[test]
fn every_selector_and_planner_resumes_to_the_same_hash_in_every_behaviour() {
    let registry = Registry::default();
    let selectors = registry.selectors.iter().map(|choice| (&*choice.name, "backward"));
    let planners = registry.planners.iter().skip(1).map(|choice| ("bt", &*choice.name));
    for (index, (selector, planner)) in selectors.chain(planners).enumerate() {
        for name in ["town", "orchard", "workshop", "skirmish"] {
            let lod = ["off", "budget"][index % 2];
            let mut straight = simulation(name, 150, |c| {
                (c.selector, c.planner, c.lod) = (selector.into(), planner.into(), lod.into());
            });
            hash_after(&mut straight, 500);
            let snapshot = Snapshot::from_bytes(&straight.snapshot().to_bytes()).unwrap();
            let mut resumed = snapshot.resume(&registry).unwrap();
            let hashes = [&mut straight, &mut resumed].map(|crowd| hash_after(crowd, 500));
            assert_eq!(hashes[0], hashes[1], "{name} with {selector}, {planner} and lod {lod}");
        }
    }
}

/// The sample is never regenerated. It was written by
/// `throng run town --agents 40 --seconds 20 --lod distance --save`.
#[test]
fn a_format_1_snapshot_opens_whole_and_its_people_live_on() {
    lives_on(include_bytes!("../samples/town-format-1.throng"), 0xa21e_b7ed_850d_756e);
}

fn lives_on(file: &[u8], hash: u64) {
    let snapshot = Snapshot::from_bytes(file).unwrap();
    let mut town = snapshot.resume(&Registry::default()).unwrap();
    assert_eq!((town.ticks(), town.len(), &*town.config().lod), (600, 40, "distance"));
    assert_eq!(town.state_hash(), hash);
    let before = town.work().goals_completed;
    hash_after(&mut town, 5400);
    assert!(town.work().goals_completed >= before + 40);
    assert!(town.agents().all(|agent| town.map().contains(agent.position, agent.level)));
}

/// As the sample of format 1, with `--set "lod.distances=[5,10,20]"`.
#[test]
fn a_format_2_snapshot_opens_whole_and_its_people_live_on() {
    lives_on(include_bytes!("../samples/town-format-2.throng"), 0x4308_9c36_acf1_1ddd);
}
