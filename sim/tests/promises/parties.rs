//! Parties stay together: abreast in the open, in file through a door, and in one tier.

use crate::scenes::*;
use std::collections::BTreeMap;
use throng_sim::{
    AgentId, AgentView, Companion, Errand, Floor, Group, MapPlan, Scenario, Simulation, Speed,
    Start, Viewer,
};

fn parties(simulation: &Simulation) -> Vec<Vec<AgentView>> {
    let mut all: BTreeMap<AgentId, Vec<AgentView>> = BTreeMap::new();
    simulation.agents().for_each(|it| {
        it.leader.into_iter().for_each(|leader| all.entry(leader).or_default().push(it))
    });
    all.into_values().collect()
}

fn span(party: &[AgentView]) -> f32 {
    party
        .iter()
        .flat_map(|a| party.iter().map(|b| a.position.distance(b.position)))
        .fold(0.0, f32::max)
}

fn families(start: Start, errand: Errand) -> Group {
    let (mut group, mut child) = (Group::new(start, errand), Companion::default());
    (child.radius, child.speed) = (Some(0.15), Some(Speed { mean: 1.0, sd: 0.1 }));
    (group.party, group.companions) = (Some([3, 3]), vec![Companion::default(), child]);
    group
}

/// Three rooms in a row, joined by doors 1.2 m wide that are not in line, and left at the far end.
fn rooms(count: usize) -> Scenario {
    let rooms = [0.0, 21.0, 42.0].map(|x| rectangle(x, 0.0, x + 20.0, 20.0));
    let doors = [rectangle(19.0, 3.0, 22.0, 4.2), rectangle(40.0, 15.0, 43.0, 16.2)];
    let floors =
        rooms.into_iter().chain(doors).map(|ring| Floor { rings: vec![ring], ..Floor::default() });
    let mut scenario = scenario(MapPlan { floors: floors.collect(), ..MapPlan::default() });
    let start = Start::Area { rings: vec![rectangle(0.0, 0.0, 15.0, 20.0)], count };
    scenario.groups.push(families(start, Errand::Exit(vec![rectangle(61.0, 0.0, 62.0, 20.0)])));
    scenario
}

#[test]
fn parties_of_three_keep_together_through_doors() {
    let orca = Simulation::new(&rooms(90), &config(|it| it.avoidance = "orca".into())).unwrap();
    for (stack, mut simulation) in navigations(&rooms(90)).chain([("orca".into(), orca)]) {
        let mut spans = Vec::new();
        run(&mut simulation, 20.0, |_| {});
        assert_resumes(&mut simulation, 2.0);
        let mut simulation = Simulation::new(simulation.scenario(), simulation.config()).unwrap();
        run(&mut simulation, 240.0, |now| {
            spans.extend(parties(now).iter().filter(|it| it.len() == 3).map(|it| span(it)))
        });
        spans.sort_by(f32::total_cmp);
        let (median, most) = (spans[spans.len() / 2], spans[spans.len() - 1]);
        println!(
            "{stack}: median {median:.2} m, at most {most:.2} m, out in {:.0} s",
            simulation.time()
        );
        assert!(simulation.finished() && median < 2.5 && most < 8.0, "{stack}: {median}, {most}");
    }
}

#[test]
fn a_party_walks_abreast_at_its_childs_pace_and_in_file_in_a_passage() {
    let floors = [rectangle(0.0, 0.0, 30.0, 10.0), rectangle(29.0, 4.5, 60.0, 5.5)];
    let mut scenario = scenario(MapPlan {
        floors: floors.map(|ring| Floor { rings: vec![ring], ..Floor::default() }).into(),
        ..MapPlan::default()
    });
    let start_at = Start::Positions(vec![point(3.0, 5.0), point(2.0, 5.0), point(1.0, 5.0)]);
    scenario.groups.push(families(start_at, Errand::walk_to(point(59.0, 5.0))));
    let mut simulation = start(&scenario);
    let extent = |now: &Simulation| {
        let [low, high] =
            now.agents().fold([throng_sim::Vec2::MAX, throng_sim::Vec2::MIN], |[low, high], it| {
                [low.min(it.position), high.max(it.position)]
            });
        high - low
    };
    run(&mut simulation, 15.0, |_| {});
    let (open, child) = (extent(&simulation), simulation.agent(AgentId(2)).unwrap());
    assert!(open.x < 0.6 && open.y > 0.9, "{open}");
    assert!(
        child.radius == 0.15
            && simulation.agents().all(|it| (it.velocity.x - child.speed).abs() < 0.15),
        "{child:?}"
    );
    run(&mut simulation, 30.0, |_| {});
    let passage = extent(&simulation);
    assert!(
        simulation.agents().all(|it| it.position.x > 33.0) && passage.x > 1.0 && passage.x < 3.0,
        "{passage}"
    );
}

#[test]
fn a_leader_goes_back_for_one_who_is_left_behind_and_the_next_leads_when_it_goes() {
    let mut simulation = start(&rooms(3));
    run(&mut simulation, 28.0, |_| {});
    let [leader, second, child] = [0, 1, 2].map(AgentId);
    let before = simulation.agent(leader).unwrap().position;
    simulation.set_position(child, point(10.0, 18.0), 0).unwrap();
    run(&mut simulation, 12.0, |_| {});
    let after = simulation.agent(leader).unwrap().position;
    assert!(before.x > 21.0 && after.x < before.x, "it went from {before} to {after}");
    simulation.despawn(leader).unwrap();
    assert_eq!(simulation.party(child).unwrap(), [second, child]);
    run(&mut simulation, 120.0, |_| {});
    assert!(simulation.finished());
}

#[test]
fn a_party_shares_a_tier_and_obeys_signals_as_the_viewer_passes() {
    let mut scenario = grid(5);
    scenario.groups.push(families(Start::Anywhere { count: 150 }, Errand::Roam(80.0)));
    scenario.viewers.push(Viewer::along(vec![point(0.0, 0.0), point(120.0, 120.0)], 4.0));
    scenario.lod.distances = [15.0, 30.0, 60.0];
    for lod in ["distance", "budget"] {
        let mut simulation = Simulation::new(&scenario, &config(|it| it.lod = lod.into())).unwrap();
        let mut spans = Vec::new();
        run(&mut simulation, 90.0, |now| {
            for party in parties(now) {
                assert!(
                    party
                        .iter()
                        .all(|it| it.tier == party[0].tier && now.map().contains(it.position, 0)),
                    "{party:?}"
                );
                spans.push(span(&party));
            }
        });
        spans.sort_by(f32::total_cmp);
        assert!(
            spans[spans.len() / 2] < 2.5 && simulation.tiers().iter().all(|&it| it > 0),
            "{lod}"
        );
        assert_resumes(&mut simulation, 20.0);
    }
}

#[test]
fn companions_follow_a_player_and_go_back_to_their_own_affairs() {
    let mut scenario = floor(vec![rectangle(0.0, 0.0, 40.0, 20.0)]);
    scenario.groups.push(Group::new(
        Start::Positions(vec![point(2.0, 10.0), point(1.0, 12.0), point(1.0, 3.0)]),
        Errand::Stand,
    ));
    let (mut simulation, ids) = (start(&scenario), [0, 1, 2].map(AgentId));
    assert!(simulation.form_party(&[ids[0], ids[0]]).is_err());
    simulation.form_party(&ids).unwrap();
    while simulation.time() < 20.0 {
        simulation
            .move_body(ids[0], point(2.0 + simulation.time() as f32, 10.0), point(1.0, 0.0), 0)
            .unwrap();
        simulation.tick();
    }
    assert!(span(&parties(&simulation)[0]) < 2.0);
    simulation.leave_party(ids[2]).unwrap();
    let left = simulation.agent(ids[2]).unwrap().position;
    simulation.order(ids[0], point(38.0, 10.0), 0).unwrap();
    run(&mut simulation, 20.0, |_| {});
    let [_, friend, other] = ids.map(|it| simulation.agent(it).unwrap());
    assert!(
        friend.position.x > 36.0 && other.leader.is_none() && other.position.distance(left) < 1.0,
        "{friend:?} {other:?}"
    );
}
