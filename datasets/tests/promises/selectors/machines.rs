//! A state machine nests, obeys any-state transitions first, and pursues entry and exit goals.

use super::Agent;

const SHIFT: &str = r#"
initial = "home"
any = [{ when = "alarm", to = "flee" }]
state = [
  { name = "flee", goal = "flee", transitions = [{ when = "not alarm", to = "home" }] },
  { name = "home", goal = "rest", transitions = [{ when = "day", to = "job" }] },
  { name = "job", entry = "a", exit = "b", goal = "c", transitions = [{ when = "not day", to = "home" }] },
  { name = "desk", parent = "job", goal = "work", transitions = [{ on = "completed", to = "lunch" }] },
  { name = "lunch", parent = "job", goal = "eat", transitions = [{ after = 1, to = "desk" }] },
]"#;

#[test]
fn entry_and_exit_goals_run_once_around_the_states_inside() {
    Agent::new("fsm", SHIFT).play(
        "-> rest; day=1 -> a; -> a; done -> work+c; failed -> work+c; done -> eat+c; +8 -> eat+c; -> work+c;
         day=0 -> b; day=1 -> b; day=0 failed -> rest",
    );
}

#[test]
fn an_any_state_transition_cuts_an_entry_short_but_never_an_exit() {
    Agent::new("fsm", SHIFT)
        .play("day=1 -> a; alarm=1 -> b; -> b; done -> flee; -> flee; alarm=0 -> a");
}

#[test]
fn an_outer_transition_beats_an_inner_one() {
    Agent::new("fsm", SHIFT).play("day=1 -> a; done -> work+c; done day=0 -> b");
}

#[test]
fn a_machine_is_saved_with_its_timers_and_explains_its_path() {
    let mut agent = Agent::new("fsm", SHIFT);
    agent.play("day=1 -> a; done -> work+c; +50 done -> eat+c");
    agent.reload();
    assert_eq!(agent.explain(), ["job (entry: a; goal: c; exit: b)", "lunch (goal: eat)"]);
    agent.play("+8 -> eat+c; -> work+c");
}

#[test]
fn transitions_that_hold_in_a_ring_do_not_hang() {
    let ring = r#"state = [
      { name = "x", goal = "a", transitions = [{ to = "y" }] },
      { name = "y", goal = "a", transitions = [{ to = "x" }] },
    ]"#;
    Agent::new("fsm", ring).play("-> a; -> a");
}
