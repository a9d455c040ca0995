//! What BehaviorTree.CPP runs is run in the same way here, or is refused by its name.

use super::tree_files::{agent, checked, document};
use super::{Agent, policy, tree_toml};
use crate::samples::assert_says;
use throng_datasets::TextFile;

fn unstated(trees: &[(&str, &str)]) -> Agent {
    let trees =
        trees.iter().map(|(id, top)| format!("<BehaviorTree ID='{id}'>{top}</BehaviorTree>"));
    agent(&TextFile::new("t.xml", format!("<root>{}</root>", trees.collect::<String>())))
}

#[test]
fn with_no_format_a_bare_word_is_a_literal_or_a_key_as_its_port_is_used() {
    unstated(&[
        ("m", "<SubTree ID='s' what='eat' level='hunger' limit='5'/>"),
        ("s", "<SubTree ID='t' goal='{what}' _while='level > limit'/>"),
        ("t", "<Pursue goal='{=}'/>"),
    ])
    .play("hunger=5 -> ; hunger=6 -> eat");
}

#[test]
fn version_3_calls_a_tree_by_its_name_and_may_put_a_dollar_before_a_key() {
    unstated(&[
        ("m", "<Sequence><Action ID='first'/><SubTreePlus ID='timed' t='200'/><last/></Sequence>"),
        ("first", "<Achieve goal='a'/>"),
        ("timed", "<ForceSuccess><Timeout msec='${t}'><Pursue goal='b'/></Timeout></ForceSuccess>"),
        ("last", "<Pursue goal='c'/>"),
    ])
    .play("-> a; done -> b; -> b; -> c");
}

#[test]
fn a_tree_written_out_by_a_running_program_runs() {
    let text = document(
        "<BehaviorTree ID='m' _fullpath=''><Sequence name='Sequence' _uid='1'>
        <SubTree ID='s' _fullpath='s::2' _uid='2' g='a'/><SubTree ID='s' _fullpath='s::4' _uid='4' g='b'/>
        </Sequence></BehaviorTree>
        <BehaviorTree ID='s' _fullpath='s::2'><Achieve _uid='3' goal='{g}'/></BehaviorTree>
        <BehaviorTree ID='s' _fullpath='s::4'><Achieve _uid='5' goal='{g}'/></BehaviorTree>",
    );
    agent(&TextFile::new("t.xml", text)).play("-> a; done -> b");
}

/// An agent that pursues `work` after `node` succeeds, and `rest` after it fails.
fn then(node: &str) -> Agent {
    Agent::tree(&format!(
        "<Fallback><Sequence>{node}<Pursue goal='work'/></Sequence><Pursue goal='rest'/></Fallback>"
    ))
}

#[test]
fn a_precondition_is_checked_only_on_entry() {
    let guarded = |otherwise: &str| {
        then(&format!(
            "<Precondition if='hunger > 5' {otherwise}><Achieve goal='a'/></Precondition>"
        ))
    };
    guarded("").play("hunger=6 -> a; hunger=0 -> a; done -> work");
    guarded("").play("-> rest");
    guarded("else='SUCCESS'").play("-> work");
    guarded("else='SKIPPED'").play("-> work");
    guarded("_successIf='alarm'").play("alarm=1 -> work");
}

#[test]
fn while_do_else_changes_branch_at_once_and_ends_as_its_branch_does() {
    let with = |rest: &str| {
        then(&format!(
            "<WhileDoElse><ScriptCondition code='alarm'/><Achieve goal='a'/>{rest}</WhileDoElse>"
        ))
    };
    with("<Achieve goal='b'/>").play("-> b; alarm=1 -> a; alarm=0 -> b; done -> work");
    with("<Achieve goal='b'/>").play("alarm=1 -> a; failed -> rest");
    with("").play("alarm=1 -> a; alarm=0 -> rest");
}

#[test]
fn a_switch_follows_its_key_and_takes_the_first_case_that_matches() {
    let switch = "<Switch3 variable='{day}' case_1='1' case_2='-2' case_3='1'><Achieve goal='a'/>
        <Achieve goal='b'/><Achieve goal='eat'/><Achieve goal='c'/></Switch3>";
    then(switch).play("-> c; day=1 -> a; day=-2 -> b; day=7 -> c; done -> work");
    then(switch).play("day=1 -> a; failed -> rest");
}

#[test]
fn a_blackboard_check_halts_its_child_on_a_mismatch() {
    for (mismatch, goal) in [("FAILURE", "rest"), ("SUCCESS", "work")] {
        let ports = format!("value_A='{{money}}' value_B='3' return_on_mismatch='{mismatch}'");
        then(&format!("<BlackboardCheckInt {ports}><Pursue goal='a'/></BlackboardCheckInt>"))
            .play(&format!("money=3 -> a; money=4 -> {goal}"));
    }
}

#[test]
fn a_standard_node_that_cannot_run_is_named_as_one() {
    for kind in ["AsyncSequence", "IfThenElse", "LoopInt", "Switch2"] {
        let node = format!("<{kind}><AlwaysSuccess/></{kind}>");
        let refusal = policy(&tree_toml(&node)).unwrap_err().to_string();
        assert_says(
            &refusal,
            &format!("b.toml:2: BehaviorTree.CPP's node `{kind}` is not supported"),
        );
        let said =
            checked(&[("t.xml", &document(&format!("<BehaviorTree>{node}</BehaviorTree>")))]);
        assert_says(&said.unwrap(), &format!("nodes that are not supported:\n  {kind} (t.xml:2; "));
    }
}

#[test]
fn each_tree_of_a_project_is_described() {
    let tree =
        |id| document(&format!("<BehaviorTree ID='{id}'><Pursue goal='{id}'/></BehaviorTree>"));
    let project = document("<include path='guard.xml'/><include path='trader.xml'/>");
    let files =
        [("two.btproj", &*project), ("guard.xml", &tree("guard")), ("trader.xml", &tree("trader"))];
    let said = checked(&files).unwrap();
    for expected in ["A project of 2 trees", "`guard` of 1 node", "`trader` of 1 node"] {
        assert_says(&said, expected);
    }
}

#[test]
fn and_binds_tighter_than_or_with_a_warning_where_versions_differ() {
    Agent::tree("<Pursue goal='a' _while='alarm || day && money'/>").play("alarm=1 -> a");
    for (code, warns) in [
        ("a || b && c", true),
        ("d && (a || !(b) && c)", true),
        ("a && b || c", false),
        ("a || (b && c)", false),
        ("(a || b) && c", false),
    ] {
        let tree =
            document(&format!("<BehaviorTree><ScriptCondition code='{code}'/></BehaviorTree>"));
        let said = checked(&[("t.xml", &tree)]).unwrap();
        assert_eq!(said.contains("warning: t.xml:2: a condition of the form"), warns, "{code}");
    }
}
