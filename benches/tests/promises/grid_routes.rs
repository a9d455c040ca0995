//! On a city's grid map every listed problem gets a lane route, and the way walked is short.

use throng_sim::{Config, Errand, Event, Group, Map, Scenario, Simulation, Start, Vec2};

#[test]
#[ignore = "needs THRONG_TEST_DATA"]
fn on_berlin_everyone_arrives_within_a_tenth_of_the_listed_optimum() {
    let path = format!("{}/grids/Berlin_0_256.map", std::env::var("THRONG_TEST_DATA").unwrap());
    let plan = throng_datasets::read_map(&path, std::fs::read(&path).unwrap()).unwrap();
    let origin = Vec2::from(plan.origin.map(|metres| metres as f32));
    let listed = std::fs::read_to_string(path + ".scen").unwrap();
    let numbers = |row: &str| row.split_whitespace().skip(4).map(|n| n.parse().unwrap()).collect();
    let problems: Vec<Vec<f32>> =
        listed.lines().skip(1).map(numbers).filter(|row: &Vec<_>| !row.is_empty()).collect();
    let cells = |x: usize| {
        problems.iter().map(|row| Vec2::new(row[x], row[x + 1]) + 0.5 - origin).collect::<Vec<_>>()
    };

    let mut scenario = Scenario::new("Berlin", Map::new(plan).unwrap());
    let errand = Errand::Walk { targets: cells(2), range: 0.1, leave: true };
    scenario.groups.push(Group::new(Start::Positions(cells(0)), errand));
    let mut simulation = Simulation::new(&scenario, &Config::default()).unwrap();
    let (mut last, mut walked, mut arrived) = (cells(0), vec![0.0; problems.len()], 0);
    while !simulation.finished() && simulation.time() < 600.0 {
        simulation.tick();
        arrived += simulation
            .events()
            .iter()
            .filter(|event| matches!(event, Event::Exited { .. }))
            .count();
        for agent in simulation.agents() {
            let id = agent.id.0 as usize;
            walked[id] += std::mem::replace(&mut last[id], agent.position).distance(agent.position);
        }
    }
    assert_eq!(arrived, problems.len(), "left: {:?}", simulation.agents().next());
    let mean = walked.iter().zip(&problems).map(|(walked, row)| walked / row[4]).sum::<f32>()
        / arrived as f32;
    println!("{arrived} problems; walked over listed length: {mean:.3} on average");
    assert!(arrived > 900 && mean <= 1.10);
}
