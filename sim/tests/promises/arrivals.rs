//! A group comes in at its rate, in whole parties.

use crate::scenes::*;
use throng_sim::{Errand, Group, Scenario, Start};

fn gate(count: usize, rate: &[[f32; 2]]) -> Scenario {
    let mut scenario = floor(vec![rectangle(0.0, 0.0, 300.0, 10.0)]);
    let mut group = Group::new(
        Start::Area { rings: vec![rectangle(0.0, 3.0, 2.0, 7.0)], count },
        Errand::Exit(vec![rectangle(299.0, 0.0, 300.0, 10.0)]),
    );
    (group.rate, group.enters_at) = (rate.to_vec(), 10.0);
    scenario.groups.push(group);
    scenario
}

#[test]
fn the_rate_is_kept_as_it_varies_through_a_gate_too_small_to_hold_them_all() {
    let mut simulation = start(&gate(600, &[[20.0, 1.0], [40.0, 3.0], [60.0, 3.0], [60.0, 0.0]]));
    for (time, expected) in [(9.9, 0), (20.0, 10), (30.0, 25), (40.0, 50), (60.0, 110), (70.0, 110)]
    {
        let seconds = time - simulation.time();
        run(&mut simulation, seconds, |now| {
            let newest = now.agents().last();
            assert!(newest.is_none_or(|new| {
                now.agents().all(|it| it.id == new.id || it.position.distance(new.position) > 0.33)
            }));
        });
        assert!(simulation.len().abs_diff(expected) <= 1, "{} at {time} s", simulation.len());
    }
    run(&mut simulation, 400.0, |_| {});
    assert!(simulation.finished(), "nobody is waited for once the rate is 0 for good");
}

#[test]
fn parties_come_whole_with_consecutive_ids_and_a_snapshot_between_them_resumes() {
    let mut scenario = gate(101, &[[0.0, 2.0]]);
    scenario.groups[0].party = Some([2, 5]);
    let mut simulation = start(&scenario);
    run(&mut simulation, 25.0, |_| {});
    assert_resumes(&mut simulation, 10.0);
    run(&mut simulation, 26.0, |_| {});
    assert_eq!(simulation.len(), 101);
    let parties: std::collections::BTreeSet<_> =
        simulation.agents().map(|it| simulation.party(it.id).unwrap()).collect();
    assert!(parties.iter().all(|party| party.windows(2).all(|pair| pair[1].0 == pair[0].0 + 1)));
    let sizes: std::collections::BTreeSet<_> = parties.iter().map(Vec::len).collect();
    assert_eq!(Vec::from_iter(sizes), [2, 3, 4, 5]);
}
