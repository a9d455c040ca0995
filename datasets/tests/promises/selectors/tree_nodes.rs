//! Each node of a tree behaves as in BehaviorTree.CPP, on simulated time.

use super::Agent;

const A: &str = r#"<Achieve goal="a"/>"#;
const B: &str = r#"<Achieve goal="b"/>"#;
const C: &str = r#"<Achieve goal="c"/>"#;

/// Runs `nodes`, then rests for good if they succeed, and flees for good if they fail.
fn judged(nodes: &str) -> Agent {
    Agent::tree(&format!(
        r#"<Fallback><Sequence>{nodes}<Pursue goal="rest"/></Sequence><Pursue goal="flee"/></Fallback>"#
    ))
}

#[test]
fn sequences_and_fallbacks_resume_and_go_on_within_the_tick() {
    let gate = r#"<ScriptCondition code="not alarm"/>"#;
    judged(&format!("<Sequence>{gate}{A}{B}</Sequence>"))
        .play("-> a; alarm=1 -> a; done -> b; -> b; done -> rest");
    judged(&format!("<Sequence>{A}{B}</Sequence>")).play("-> a; failed -> flee");
    judged(&format!("<Fallback>{A}{B}</Fallback>")).play("-> a; failed -> b; failed -> flee");
}

#[test]
fn reactive_nodes_halt_a_later_child_which_then_starts_afresh() {
    let flee = r#"<ReactiveSequence><ScriptCondition code="alarm"/><Pursue goal="flee"/></ReactiveSequence>"#;
    Agent::tree(&format!("<ReactiveFallback>{flee}<Sequence>{A}{B}</Sequence></ReactiveFallback>"))
        .play("-> a; done -> b; alarm=1 -> flee; done -> flee; alarm=0 -> a");
}

#[test]
fn a_sequence_with_memory_keeps_its_place_on_a_halt_and_a_sequence_star_does_not() {
    for (kind, resumed) in [("SequenceWithMemory", "b"), ("SequenceStar", "a")] {
        let flee = r#"<Pursue goal="flee" _while="alarm"/>"#;
        Agent::tree(&format!("<ReactiveFallback>{flee}<{kind}>{A}{B}</{kind}></ReactiveFallback>"))
            .play(&format!("-> a; done -> b; failed -> b; alarm=1 -> flee; alarm=0 -> {resumed}"));
    }
}

#[test]
fn a_yield_costs_the_agent_no_time() {
    let yes = "<AlwaysSuccess/>";
    judged(&format!(
        r#"<SequenceWithMemory>{yes}<Repeat num_cycles="5">{yes}</Repeat>{A}</SequenceWithMemory>"#
    ))
    .play("-> a");
}

#[test]
fn a_loop_of_nodes_that_finish_at_once_does_not_hang() {
    Agent::tree(r#"<Repeat num_cycles="-1"><AlwaysSuccess/></Repeat>"#).play("-> ; -> ");
}

#[test]
fn parallel_nodes_request_goals_together_and_count_their_children() {
    let timer = r#"<Sleep msec="300"/>"#;
    judged(&format!("<Parallel>{A}{timer}</Parallel>")).play("-> a; done -> ; -> ; -> rest");
    judged(&format!(r#"<Parallel success_count="1">{A}{B}{timer}</Parallel>"#))
        .play("-> a+b; +2 -> rest");
    judged(&format!(r#"<Parallel failure_count="2">{A}{timer}</Parallel>"#))
        .play("-> a; failed -> flee");
    judged(&format!("<ParallelAll><AlwaysFailure/>{A}</ParallelAll>")).play("-> a; done -> flee");
    judged(&format!(r#"<ParallelAll max_failures="2"><AlwaysFailure/>{A}</ParallelAll>"#))
        .play("-> a; done -> rest");
}

#[test]
fn mapping_decorators_change_only_how_a_child_ends() {
    for (kind, done, failed) in [
        ("Inverter", "flee", "rest"),
        ("ForceSuccess", "rest", "rest"),
        ("ForceFailure", "flee", "flee"),
    ] {
        judged(&format!("<{kind}>{A}</{kind}>")).play(&format!("-> a; done -> {done}"));
        judged(&format!("<{kind}>{A}</{kind}>")).play(&format!("-> a; failed -> {failed}"));
    }
}

#[test]
fn loops_count_their_cycles_and_see_each_ending_once() {
    judged(&format!(r#"<Repeat num_cycles="3">{A}</Repeat>"#))
        .play("-> a; done -> a; done -> a; -> a; done -> rest");
    judged(&format!(r#"<RetryUntilSuccessful num_attempts="2">{A}</RetryUntilSuccessful>"#))
        .play("-> a; failed -> a; failed -> flee");
    judged(&format!("<KeepRunningUntilFailure>{A}</KeepRunningUntilFailure>"))
        .play("-> a; done -> a; done -> a; failed -> flee");
}

#[test]
fn timers_follow_simulated_time_however_rarely_the_agent_is_due() {
    let limited = format!(r#"<Timeout msec="1000">{A}</Timeout>"#);
    judged(&limited).play("+7 -> a; +8 -> a; -> flee");
    judged(&limited).play("-> a; +500 -> flee");
    judged(&limited).play("-> a; done -> rest");
    judged(&format!(r#"<Delay delay_msec="250">{A}</Delay>"#))
        .play("-> ; +1 -> ; -> a; +99 -> a; done -> rest");
}

#[test]
fn run_once_is_skipped_or_repeats_its_status_even_after_a_halt() {
    Agent::tree(&format!("<Sequence><RunOnce>{A}</RunOnce>{B}</Sequence>"))
        .play("-> a; failed -> b; done -> b");
    Agent::tree(&format!(r#"<Fallback><Sequence><RunOnce then_skip="false">{A}</RunOnce>{B}</Sequence>{C}</Fallback>"#))
        .play("-> a; failed -> c; done -> c");
}

#[test]
fn only_while_is_checked_after_entry() {
    for (gate, closed) in [("_skipIf", "rest"), ("_successIf", "rest"), ("_failureIf", "flee")] {
        let leaf = format!(r#"<Achieve goal="a" {gate}="alarm"/>"#);
        judged(&leaf).play(&format!("alarm=1 -> {closed}"));
        judged(&leaf).play("-> a; alarm=1 -> a");
    }
    judged(r#"<Achieve goal="a" _while="day"/>"#).play("day=1 -> a; -> a; day=0 -> rest");
}

#[test]
fn subtree_ports_carry_keys_and_literals_through_several_levels() {
    let need = r#"<BehaviorTree ID="need"><Pursue goal="{goal}" _while="level > limit and not @alarm"/></BehaviorTree>"#;
    let relay = r#"<BehaviorTree ID="relay"><SubTree ID="need" _autoremap="true" level="{fatigue}" goal="{=}"/>"#;
    Agent::tree(&format!(
        r#"<ReactiveFallback><SubTree ID="need" goal="eat" level="{{hunger}}" limit="80"/>
        <SubTree ID="relay" goal="rest; a" limit="{{money}}" _autoremap="true"/></ReactiveFallback></BehaviorTree>{need}{relay}"#
    ))
    .play("-> ; fatigue=5 -> rest+a; money=5 -> ; hunger=81 -> eat; alarm=1 -> ");
}

#[test]
fn a_half_finished_tree_is_saved_and_resumed() {
    let mut agent = judged(&format!(
        r#"<Timeout msec="2000"><Repeat num_cycles="9"><Sequence>{A}{B}</Sequence></Repeat></Timeout>"#
    ));
    agent.play("-> a; done -> b; done -> a; done -> b");
    agent.reload();
    let path = [
        "Fallback",
        "Sequence",
        "Timeout (msec: 2000)",
        "Repeat (num_cycles: 9)",
        "Sequence",
        "Achieve b",
    ];
    assert_eq!(agent.explain(), path);
    agent.play("-> b; done -> a; +13 -> a; -> flee");
}

#[test]
fn conditions_mean_what_they_say() {
    let cases = [
        ("hunger", true),
        ("!money", true),
        ("hunger > 49.5 AND hunger < 50.5", true),
        ("hunger == 50.5", false),
        ("hunger != 50", false),
        ("50 >= hunger", true),
        ("-3 == fatigue", true),
        ("fatigue < money", true),
        ("hunger <= fatigue", false),
        ("hunger != fatigue", true),
        ("0 <= hunger < 50", false),
        ("허기 == 7;", true),
        ("day == true", false),
        ("hunger or money and day", true),
        ("(hunger || money) && day", false),
        ("not hunger > 60", true),
        ("hunger < 99999999999", true),
        ("hunger > 2147483647", false),
        ("1 < 2", true),
    ];
    for (code, holds) in cases {
        let goal = judged(&format!(r#"<ScriptCondition code="{code}"/>"#))
            .step("hunger=50 fatigue=-3 허기=7");
        assert_eq!(goal, if holds { "rest" } else { "flee" }, "{code}");
    }
}
