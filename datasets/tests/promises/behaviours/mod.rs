//! Behaviours written as data do what they say, under every planner.

mod bad_files;
mod built_ins;
mod full_places;
mod game_driven;
mod items_and_exits;
mod known_failures;
mod life_cycle;
mod lines;
mod long_plans;
mod optimal_plans;
mod visits;

use throng_datasets::{TextFile, read_behaviour};
use throng_sim::{
    AgentId, Config, Errand, Event, Floor, Group, Map, MapPlan, Place, Scenario, Simulation, Start,
    Vec2,
};

const MARKET: &str = include_str!("../../samples/behaviour-format-1.toml");
const PLANNERS: [&str; 3] = ["backward", "astar", "scripted"];
const SEARCHING: [&str; 2] = ["backward", "astar"];
const FIRST: AgentId = AgentId(0);

/// `tables`, and a profession that always requests the goal `aim`.
fn single_minded(tables: &str) -> String {
    format!(
        "format = 1\n{tables}\n[[profession]]\nname = 'p'\n\
         [policy.p.fsm]\ninitial = 's'\nstate = [{{ name = 's', goal = 'aim' }}]"
    )
}

/// A row of agents in a 40 m square, with one-slot wells. An island lies to the west, past x = -2.
fn square(behaviour: &str, agents: usize, wells: &[[f32; 2]]) -> Scenario {
    let floor = |left: f32, right: f32| Floor {
        rings: vec![[[left, 0.], [right, 0.], [right, 40.], [left, 40.]].map(Vec2::from).to_vec()],
        ..Floor::default()
    };
    let well = |at: &[f32; 2]| Place {
        kind: "well".into(),
        level: 0,
        slots: vec![(*at).into()],
        ..Place::default()
    };
    let (floors, places) =
        (vec![floor(0., 40.), floor(-9., -2.)], wells.iter().map(well).collect());
    let map = Map::new(MapPlan { floors, places, ..MapPlan::default() }).unwrap();
    let behaviour = read_behaviour(&TextFile::new("test.toml", behaviour)).unwrap();
    let row = (0..agents).map(|index| Vec2::new(2.0 + index as f32, 20.0)).collect();
    let mut scenario = Scenario::new("square", map);
    let errand = Errand::Profession(behaviour.professions[0].name.clone());
    scenario.groups.push(Group::new(Start::Positions(row), errand));
    scenario.behaviour = Some(behaviour);
    scenario
}

fn config(selector: &str, planner: &str) -> Config {
    let mut config = Config::default();
    (config.selector, config.planner) = (selector.into(), planner.into());
    config
}

fn start(scenario: &Scenario, planner: &str) -> Simulation {
    Simulation::new(scenario, &config("fsm", planner)).unwrap()
}

/// Runs for `seconds`, and returns who completed goals, in order.
fn run(simulation: &mut Simulation, seconds: u32) -> Vec<AgentId> {
    let mut achievers = Vec::new();
    for _ in 0..seconds * 30 {
        simulation.tick();
        achievers.extend(simulation.events().iter().filter_map(|event| match event {
            Event::GoalCompleted { agent, .. } => Some(*agent),
            _ => None,
        }));
    }
    assert_eq!(simulation.leaked_claims(), 0);
    achievers
}

fn key(simulation: &Simulation, name: &str) -> i32 {
    simulation.key(Some(FIRST), name).unwrap()
}
