//! Items are dropped, and taken once. An exit is the nearest by walking.

use super::*;

const LITTER: &str = "format = 1
key = [{ name = 'dropped' }, { name = 'swept' }, { name = 'bag', range = [0, 99] }]
target = [{ name = 'litter', item = 'litter' }]
goal = [{ name = 'eat', conditions = ['dropped'] }, { name = 'clean', conditions = ['swept'], then = ['not swept'] }]
action = [
  { name = 'eat', effects = ['dropped'], seconds = [1, 9], drops = 'litter' },
  { name = 'sweep', target = 'litter', effects = ['swept', 'bag += 1'], seconds = 1 },
]
profession = [{ name = 'guest' }, { name = 'janitor' }]
policy.guest.fsm = { state = [{ name = 's', goal = 'eat' }] }
policy.janitor.fsm = { state = [{ name = 's', goal = 'clean' }] }";

#[test]
fn each_item_is_taken_by_one_of_those_who_look_for_it() {
    for planner in PLANNERS {
        let mut scenario = square(LITTER, 12, &[]);
        let janitors =
            Start::Positions(vec![Vec2::new(5.0, 5.0), Vec2::new(6.0, 5.0), Vec2::new(7.0, 5.0)]);
        scenario.groups.push(Group::new(janitors, Errand::Profession("janitor".into())));
        let mut simulation = start(&scenario, planner);
        run(&mut simulation, 10);
        assert_eq!(simulation.items().len(), 12, "{planner}");
        simulation.remove_item(0).unwrap();
        simulation.drop_item("litter", Vec2::new(20.0, 30.0), 0).unwrap();
        assert!(
            simulation.drop_item("liter", Vec2::ONE, 0).unwrap_err().message.contains("`litter`")
        );
        let mut copy = simulation.snapshot().resume(&Default::default()).unwrap();
        assert_eq!(run(&mut simulation, 90), run(&mut copy, 90));
        assert_eq!(simulation.state_hash(), copy.state_hash());
        let bags = [12, 13, 14].map(|id| simulation.key(Some(AgentId(id)), "bag").unwrap());
        assert!(
            simulation.items().is_empty() && bags.iter().sum::<i32>() == 12 && !bags.contains(&0),
            "{planner}: {bags:?}"
        );
    }
}

#[test]
fn everyone_leaves_by_the_gate_that_is_nearest_by_walking_and_by_another_if_it_is_shut() {
    let leave = "key = [{ name = 'left' }]\ntarget = [{ name = 'out', exit = 'gate' }]
        goal = [{ name = 'aim', conditions = ['left'] }]
        action = [{ name = 'leave', target = 'out', effects = ['left'], fate = 'despawn' }]";
    let mut scenario = square(&single_minded(leave), 10, &[]);
    // A wall just north of the row, from the west side to x = 35, with the first gate behind it.
    let outline =
        [[0., 0.], [40., 0.], [40., 40.], [0., 40.], [0., 22.], [35., 22.], [35., 21.], [0., 21.]];
    let floors = vec![Floor { rings: vec![outline.map(Vec2::from).to_vec()], ..Floor::default() }];
    let places =
        [[5.0, 23.0], [25.0, 2.0]].map(|at| Place::new("gate", vec![at.into()], 0)).to_vec();
    scenario.map = Map::new(MapPlan { floors, places, ..MapPlan::default() }).unwrap().into();
    let mut simulation = start(&scenario, "backward");
    run(&mut simulation, 1);
    assert!(simulation.minds().all(|it| it.place == Some(1)));
    simulation.set_place_open(1, false).unwrap();
    run(&mut simulation, 1);
    assert!(simulation.minds().all(|it| it.place == Some(0)));
    run(&mut simulation, 80);
    assert!(simulation.finished());
}
