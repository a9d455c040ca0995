//! Tiers follow the viewers without flicker, far agents go on living, and promotion is smooth.

use crate::scenes::{config, floor, point, rectangle, roamers, run, square_with_alleys};
use throng_sim::{Errand, Event, Group, Scenario, Simulation, Start, Tier, Viewer};

fn with_lod(scenario: &Scenario, lod: &str) -> Simulation {
    Simulation::new(scenario, &config(|config| config.lod = lod.into())).unwrap()
}

/// People standing on the x axis, and a viewer at the origin.
fn row(distances: impl IntoIterator<Item = f32>) -> Scenario {
    let mut scenario = floor(vec![rectangle(-500.0, -5.0, 500.0, 5.0)]);
    let positions = distances.into_iter().map(|x| point(x, 0.0)).collect();
    scenario.groups.push(Group::new(Start::Positions(positions), Errand::Stand));
    scenario.viewers.push(Viewer::at(point(0.0, 0.0)));
    scenario
}

fn tiers_seen_by(simulation: &mut Simulation, viewers: &[Viewer]) -> Vec<Tier> {
    simulation.set_viewers(viewers).unwrap();
    run(simulation, 1.6, |_| {});
    simulation.agents().map(|agent| agent.tier).collect()
}

#[test]
fn an_agent_keeps_its_tier_until_a_tenth_past_the_edge() {
    let mut simulation = with_lod(&row([49.0, 51.0, 101.0, 301.0]), "distance");
    let mut from = |x| tiers_seen_by(&mut simulation, &[Viewer::at(point(x, 0.0))]);
    assert_eq!(from(0.0), Tier::ALL);
    assert_eq!(from(-5.0), Tier::ALL);
    assert_eq!(from(-7.0), [Tier::Medium, Tier::Medium, Tier::Low, Tier::Off]);
    assert_eq!(from(-2.0), [Tier::Medium, Tier::Medium, Tier::Low, Tier::Off]);
}

#[test]
fn the_nearest_viewer_counts_and_one_who_faces_away_counts_as_further() {
    let mut simulation = with_lod(&row([40.0, -40.0, 480.0]), "distance");
    let mut facing_east = Viewer::at(point(0.0, 0.0));
    facing_east.field_of_view = Some(1.5);
    let tiers = tiers_seen_by(&mut simulation, &[facing_east, Viewer::at(point(490.0, 0.0))]);
    assert_eq!(tiers, [Tier::High, Tier::Medium, Tier::High]);
}

#[test]
fn budget_fills_each_tier_nearest_first_and_never_passes_a_cap() {
    let mut scenario = row((0..40).map(|step| step as f32));
    scenario.lod.caps = [3, 5, 7];
    let mut simulation = with_lod(&scenario, "budget");
    let expected =
        [[Tier::High; 3].as_slice(), &[Tier::Medium; 5], &[Tier::Low; 7], &[Tier::Off; 25]]
            .concat();
    assert_eq!(tiers_seen_by(&mut simulation, &scenario.viewers), expected);
    simulation.set_viewers(&[Viewer::at(point(39.0, 0.0))]).unwrap();
    run(&mut simulation, 3.0, |now| assert_eq!(now.tiers(), [3, 5, 7, 25]));
    assert_eq!(simulation.agents().last().unwrap().tier, Tier::High);
}

#[test]
fn far_agents_finish_about_as_many_trips_while_few_of_them_run_on_any_tick() {
    let mut scenario = roamers(5, 800);
    scenario.viewers.push(Viewer::at(point(1000.0, 0.0)));
    let trips = |lod, most_moving| {
        let mut trips = 0.0_f32;
        run(&mut with_lod(&scenario, lod), 150.0, |now| {
            trips += now
                .events()
                .iter()
                .filter(|event| matches!(event, Event::TripEnded { .. }))
                .count() as f32;
            assert!(now.layer_agents()[8] <= most_moving);
        });
        trips
    };
    let (near, far) = (trips("off", 800), trips("distance", 24));
    assert!(near > 1500.0 && (far / near - 1.0).abs() < 0.06, "{near} trips awake, {far} far");
}

#[test]
fn promoted_agents_neither_jump_nor_are_flung_by_those_they_overlap() {
    let mut scenario = roamers(3, 600);
    scenario.viewers.push(Viewer::at(point(1000.0, 0.0)));
    let mut simulation = with_lod(&scenario, "distance");
    run(&mut simulation, 30.0, |_| {});
    simulation.set_viewers(&[Viewer::at(point(30.0, 30.0))]).unwrap();
    let mut last: Vec<_> = simulation.agents().collect();
    run(&mut simulation, 4.0, |now| {
        for (agent, before) in now.agents().zip(&mut last) {
            let step = agent.position.distance(before.position);
            assert!(
                !agent.awake || step < 1.5 * agent.speed / 30.0 + 0.06,
                "{before:?} to {agent:?}"
            );
            assert!(now.map().contains(agent.position, 0));
            *before = agent;
        }
    });
    assert!(last.iter().all(|agent| agent.awake));
}

#[test]
fn far_agents_never_stop_inside_the_corners_where_alleys_meet_a_square() {
    let mut scenario = square_with_alleys();
    scenario.groups.push(Group::new(Start::Anywhere { count: 300 }, Errand::Roam(40.0)));
    scenario.viewers.push(Viewer::at(point(1000.0, 0.0)));
    for period in [0.2, 1.5] {
        scenario.lod.periods.movement[3] = period;
        let mut trips = 0;
        run(&mut with_lod(&scenario, "distance"), 120.0, |now| {
            trips += now.events().iter().filter(|it| matches!(it, Event::TripEnded { .. })).count();
            if now.ticks() % 6 == 0 {
                assert_eq!(now.agents().find(|it| !now.map().contains(it.position, 0)), None);
            }
        });
        assert!(trips > 1500, "{trips} trips");
    }
}
