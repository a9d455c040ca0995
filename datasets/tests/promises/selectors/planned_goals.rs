//! The upper planner requests the first goal of the cheapest chain, and recovers when there is none.

use super::Agent;

const MEAL: &str = r#"
cooldown = 3
flags = ["amused"]
aim = [{ want = "hunger < 20", when = "hunger > 80" }, { want = "amused" }]
step = [
  { goal = "a", requires = "day", sets = { hunger = 0 }, cost = 9 },
  { goal = "eat", requires = "money >= 5", sets = { hunger = 0, money = 0 } },
  { goal = "work", requires = "day and fatigue < 50", sets = { money = 10 }, cost = 3 },
  { goal = "rest", sets = { fatigue = 0 }, cost = 2 },
  { goal = "wander", sets = { amused = true } },
]"#;

#[test]
fn the_cheapest_chain_wins_over_a_shorter_one_declared_first() {
    let mut agent = Agent::new("goap", MEAL);
    agent.play("-> wander; day=1 hunger=90 fatigue=70 -> rest");
    let plan = ["want hunger < 20", "now rest (cost 2)", "then work (cost 3)", "then eat (cost 1)"];
    assert_eq!(agent.explain(), plan);
    agent.play("fatigue=0 done -> work; money=10 done -> eat; hunger=50 -> eat; money=0 -> work; hunger=10 -> wander");
}

#[test]
fn an_aim_with_no_plan_is_tried_again_a_second_later() {
    let mut agent = Agent::new("goap", MEAL);
    agent.play("hunger=90 -> wander; day=1 -> wander");
    assert_eq!(agent.explain()[0], "want hunger < 20 (set aside: it failed or has no plan)");
    agent.play("+8 -> work");
}

#[test]
fn an_aim_whose_goal_failed_sits_out_its_cooldown() {
    Agent::new("goap", MEAL)
        .play("hunger=90 money=5 -> eat; failed -> wander; +28 -> wander; -> eat");
}

#[test]
fn an_unreachable_aim_among_many_states_ends_its_search() {
    let flags: Vec<String> = (0..30).map(|flag| format!("f{flag}")).collect();
    let steps: String =
        flags.iter().map(|flag| format!("{{ goal = 'a', sets = {{ {flag} = 1 }} }},")).collect();
    let table = format!(
        "flags = {flags:?}\naim = [{{ want = '{} and alarm' }}]\nstep = [{steps}]",
        flags.join(" and ")
    );
    Agent::new("goap", &table).play("-> ");
}
