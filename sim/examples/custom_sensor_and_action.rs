//! A game adds a kind of sensor and a kind of action: people feel a drifting cloud's rain, and wait
//! it out. A behaviour file names them with `custom = "rain"` and `custom = "wait_out"`.

use throng_layers::goal::{Policy, Tree, TreeNode};
use throng_layers::goap::{
    Action, ActionSpec, Cadence, Custom, GoalSpec, KeySensor, KeySpec, Profession, Progress,
    Reading, SensorSpec, View,
};
use throng_layers::keys::Key;
use throng_sim::{
    Behaviour, Config, Errand, Event, Floor, Group, Map, MapPlan, Problem, Registry, Scenario,
    Simulation, Start, Vec2,
};

/// A cloud that drifts east at a metre a second.
struct Rain {
    radius: f32,
}

impl KeySensor for Rain {
    fn sense(&self, view: &View<'_>) -> i32 {
        i32::from((view.position.x - view.tick.time() as f32).abs() < self.radius)
    }
}

struct WaitOut {
    raining: Key,
}

impl Action for WaitOut {
    fn perform(&self, view: &View<'_>, _seconds: f32) -> Progress {
        if view.key(self.raining) == 1 { Progress::Wait(0.5) } else { Progress::Complete }
    }
}

fn behaviour() -> Result<Behaviour, Problem> {
    let flag = |name: &str| KeySpec { name: name.into(), ..KeySpec::default() };
    let rain = Custom {
        kind: "rain".into(),
        parameters: [("radius".into(), 3.0)].into(),
        ..Custom::default()
    };
    let nodes = vec![
        TreeNode::new(0, "BehaviorTree", &[("ID", "main")]),
        TreeNode::new(1, "Achieve", &[("goal", "keep_dry"), ("_skipIf", "!raining")]),
    ];
    let bt = Some(Tree { main: "main".into(), nodes, ..Tree::default() });
    let policy = Policy { bt, ..Policy::default() };
    Ok(Behaviour {
        keys: vec![flag("raining"), flag("dry")],
        sensors: vec![SensorSpec {
            key: "raining".into(),
            cadence: Cadence::Every(0.5),
            reads: Reading::Custom(rain),
            ..SensorSpec::default()
        }],
        goals: vec![GoalSpec {
            name: "keep_dry".into(),
            conditions: vec!["dry".parse()?],
            then: vec!["not dry".parse()?],
            ..GoalSpec::default()
        }],
        actions: vec![ActionSpec {
            name: "shelter".into(),
            effects: vec!["dry".parse()?],
            custom: Some(Custom { kind: "wait_out".into(), ..Custom::default() }),
            ..ActionSpec::default()
        }],
        professions: vec![Profession { name: "walker".into(), policy, ..Profession::default() }],
        ..Behaviour::default()
    })
}

fn main() -> Result<(), Problem> {
    let mut registry = Registry::default();
    registry.extensions.key_sensors.insert("rain".into(), |custom, _| {
        let radius =
            custom.parameters.get("radius").ok_or(Problem::new("rain needs a `radius`"))?;
        Ok(Box::new(Rain { radius: *radius as f32 }))
    });
    registry.extensions.actions.insert("wait_out".into(), |_, keys| {
        Ok(Box::new(WaitOut { raining: keys.find("raining")? }))
    });

    let field = [[0.0, 0.0], [30.0, 0.0], [30.0, 10.0], [0.0, 10.0]].map(Vec2::from).to_vec();
    let floors = vec![Floor { rings: vec![field], ..Floor::default() }];
    let mut scenario = Scenario::new("shower", Map::new(MapPlan { floors, ..MapPlan::default() })?);
    scenario.behaviour = Some(behaviour()?);
    let row = [5.0, 15.0, 25.0].map(|x| Vec2::new(x, 5.0)).to_vec();
    scenario.groups.push(Group::new(Start::Positions(row), Errand::Profession("walker".into())));

    let mut simulation = Simulation::with_registry(&scenario, &Config::default(), &registry)?;
    while simulation.time() < 30.0 {
        simulation.tick();
        for event in simulation.events() {
            if let Event::GoalCompleted { agent, .. } = event {
                println!("{:4.1} s: the rain has passed agent {}", simulation.time(), agent.0);
            }
        }
    }
    assert_eq!(simulation.work().goals_completed, 3);
    Ok(())
}
