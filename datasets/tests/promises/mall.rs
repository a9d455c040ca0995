//! The mall lives and empties under every choice, and its families stay together.

use crate::samples::options;
use std::collections::BTreeMap;
use throng_datasets::load;
use throng_sim::{AgentId, Config, Event, MoveStatus, Registry, Simulation, Vec2};

fn mall(agents: Option<u32>, alarm: &str, change: impl FnOnce(&mut Config)) -> Simulation {
    let mut config = Config::default();
    change(&mut config);
    Simulation::new(&load("mall", &options(agents, &[("event.alarm.at", alarm)])).unwrap(), &config)
        .unwrap()
}

#[test]
fn under_each_choice_it_resumes_exactly_and_empties_after_the_alarm() {
    for stack in [
        ["bt", "backward", "lanes", "force", "off"],
        ["fsm", "astar", "navmesh", "orca", "distance"],
        ["utility", "scripted", "flowfield", "none", "budget"],
        ["goap", "backward", "lanes", "force", "budget"],
    ] {
        let mut mall = mall(Some(300), "200", |it| {
            [it.selector, it.planner, it.navigation, it.avoidance, it.lod] =
                stack.map(String::from);
        });
        let (mut used, mut copy) = (0, None::<Simulation>);
        while mall.time() < 480.0 {
            mall.tick();
            used += mall.events().iter().filter(|it| matches!(it, Event::PlaceUsed { .. })).count();
            if let Some(copy) = copy.as_mut().filter(|_| mall.time() < 215.0) {
                copy.tick();
                assert!(
                    !mall.ticks().is_multiple_of(30) || copy.state_hash() == mall.state_hash(),
                    "{stack:?} at {}",
                    mall.time()
                );
            } else if mall.ticks() == 5400 {
                copy = Some(mall.snapshot().resume(&Registry::default()).unwrap());
            }
        }
        // Those who come after the alarm turn straight back.
        let inside: Vec<_> =
            mall.agents().filter(|it| (0.0..150.0).contains(&it.position.x)).collect();
        assert!(
            used > 50 && inside.is_empty() && mall.leaked_claims() == 0,
            "{stack:?}: {used} used, {inside:?}"
        );
    }
}

#[test]
#[ignore = "half an hour of 1,500 agents"]
fn slow_for_half_an_hour_families_keep_together_rides_fill_and_nobody_touches_the_player() {
    let mut mall = mall(None, "1440", |_| {});
    let (mut spans, mut deepest, mut seats, mut short) = (Vec::new(), 0.0_f32, [0; 2], 0);
    while mall.time() < 1800.0 && !mall.finished() {
        mall.tick();
        for event in mall.events() {
            let Event::BatchStarted { place, people, .. } = *event else { continue };
            let ride = mall.place(place).unwrap();
            if ride.waiting > 0 {
                let all = ride.place.slots.len() as u32;
                // The largest family has five.
                (seats, short) =
                    ([seats[0] + people, seats[1] + all], short + u32::from(people + 5 <= all));
            }
        }
        if mall.ticks().is_multiple_of(10) {
            let (mut parties, player) =
                (BTreeMap::<AgentId, Vec<Vec2>>::new(), mall.agents().find(|it| it.is_moved));
            for agent in mall.agents() {
                let leader = agent.leader.filter(|_| {
                    agent.status == MoveStatus::UnderWay && mall.party(agent.id).unwrap().len() == 3
                });
                leader
                    .into_iter()
                    .for_each(|leader| parties.entry(leader).or_default().push(agent.position));
                let player = player
                    .filter(|it| it.id != agent.id && agent.height < 1.0 && agent.link.is_none());
                deepest = player.map_or(deepest, |it| {
                    deepest.max(it.radius + agent.radius - it.position.distance(agent.position))
                });
            }
            spans.extend(parties.values().map(|all| {
                all.iter().flat_map(|a| all.iter().map(|b| a.distance(*b))).fold(0.0, f32::max)
            }));
        }
    }
    spans.sort_by(f32::total_cmp);
    let (median, most) = (spans[spans.len() / 2], spans[spans.len() - 1]);
    println!(
        "empty at {:.0} s; parties of three span {median:.2} m, and {most:.2} m at most",
        mall.time()
    );
    println!(
        "with a line, rides filled {} of {} seats; the player was overlapped by {deepest:.3} m",
        seats[0], seats[1]
    );
    assert!(mall.finished() && median < 2.5 && most < 8.0 && short == 0 && deepest <= 0.06);
}
