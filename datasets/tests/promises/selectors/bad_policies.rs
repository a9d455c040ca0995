//! A faulty policy is refused with its file, its line and the cause.

use super::agreement::PRIORITIES;
use super::{GOALS, compile, keys, policy, tree_toml};

fn faults(toml: &str) -> String {
    let problems = policy(toml)
        .map_or_else(|p| vec![p], |policy| policy.check(&keys(), &GOALS.map(String::from)));
    problems.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_slip_anywhere_is_found_on_its_own_line() {
    assert_eq!(faults(PRIORITIES), "");
    let slips = [
        (r#"goal="work""#, r#"goal="wrok""#, "unknown goal `wrok`; did you mean `work`?"),
        (r#"_while="day""#, r#"_whlie="day""#, "did you mean `_while`?"),
        ("hunger >= 20", "hungr >= 20", "unknown key `hungr`; did you mean `hunger`?"),
        (r#"to = "fed""#, r#"to = "fedd""#, "unknown state `fedd`; did you mean `fed`?"),
        (r#"initial = "wander""#, r#"initial = "eat""#, "the initial state `eat` is not inside"),
        ("inertia = 1", "inertai = 1", "did you mean `inertia`?"),
        ("inertia = 1", "inertia = 2", "`inertia` must be from 0 to 1, not 2"),
        ("weight = 2", "weight = -2", "`weight` must be a number above zero, not -2"),
        ("weight = 2", "weight = nan", "`weight` must be a finite number"),
        ("[20, 0.1]", "[10, 0.1]", "must rise"),
        ("[20, 0.1]", "[20, 0.1, 3]", "each of `points` is [value, response]"),
        (r#"want = "paid""#, r#"want = "payd""#, "unknown flag `payd`; did you mean `paid`?"),
        (
            r#"want = "paid""#,
            r#"want = "money > 3""#,
            "no step sets anything in the aim `money > 3`",
        ),
        ("hunger = 0", "hunger = 0.5", "a whole number"),
    ];
    for (right, wrong, message) in slips {
        let line = PRIORITIES.lines().position(|line| line.contains(right)).unwrap() + 1;
        let said = faults(&PRIORITIES.replacen(right, wrong, 1));
        assert!(
            said.starts_with(&format!("b.toml:{line}: ")) && said.contains(message),
            "{wrong}: {said}"
        );
    }
}

#[test]
fn states_that_nothing_leads_to_and_parents_in_a_ring_are_named() {
    let machine = |states| faults(&format!("[policy.p.fsm]\nstate = [\n{states}]"));
    assert_eq!(
        machine("{ name = 'x' },\n{ name = 'y', transitions = [{ to = 'y' }] }"),
        "b.toml:4: the state `y` is unreachable: no transition leads to it"
    );
    assert!(
        machine("{ name = 'x', parent = 'y' }, { name = 'y', parent = 'x' }")
            .contains("form a ring")
    );
    assert!(machine("{ name = 'x' }, { name = 'x' }").contains("defined twice"));
}

#[test]
fn the_rest_of_the_scripting_language_is_refused_by_name() {
    let nested = format!("{}day{}", "(".repeat(100), ")".repeat(100));
    let scripts = [
        ("hunger := 3", "assignment `:=`"),
        ("hunger = 3", "compare with `==`"),
        ("hunger + 1 > 3", "arithmetic `+`"),
        ("hunger -1 > 3", "arithmetic `-`"),
        ("day | alarm", "bitwise operator `|`"),
        ("day == 'x'", "string `'`"),
        ("day ? 1 : 0", "ternary operator `?`"),
        ("day; alarm", "statement separator"),
        ("abs(day)", "function call `abs"),
        ("!hunger > 3", "ambiguous"),
        ("hunger >", "expected a key or a number at the end"),
        ("(day", "expected `)`"),
        ("day alarm", "found `alarm`"),
        ("hunger > nan", "unknown key `nan`"),
        (&nested, "more than 64 deep"),
    ];
    for (code, message) in scripts {
        let said = faults(&tree_toml(&format!(r#"<ScriptCondition code="{code}"/>"#)));
        assert!(said.starts_with("b.toml:2: ") && said.contains(message), "{code}: {said}");
    }
}

#[test]
fn a_node_that_cannot_run_says_why() {
    let yes = "<AlwaysSuccess/>";
    let nodes = [
        (format!("<Sequnce>{yes}</Sequnce>"), "did you mean `Sequence`?"),
        ("<OpenDoor/>".to_owned(), "`OpenDoor` belongs to another program"),
        (format!("<Inverter>{yes}{yes}</Inverter>"), "takes one child, not 2"),
        ("<Sequence/>".to_owned(), "takes at least one child"),
        (format!("<Repeat>{yes}</Repeat>"), "needs `num_cycles`"),
        (format!("<Timeout msec='-5'>{yes}</Timeout>"), "`msec` must be a whole number from 0"),
        (format!("<Parallel success_count='2'>{yes}</Parallel>"), "from -2 to 1, not `2`"),
        ("<Sleep msec='{hunger}'/>".to_owned(), "cannot be read from the key `hunger`"),
        ("<AlwaysSuccess _post='day := 1'/>".to_owned(), "the script `_post` is not supported"),
        ("<SubTree ID='main'/>".to_owned(), "contains itself: main > main"),
        (
            "<SubTree ID='s'/></BehaviorTree><BehaviorTree ID='s'><ScriptCondition code='day'/>"
                .to_owned(),
            "`day` is not passed to the subtree `s`",
        ),
    ];
    for (nodes, message) in nodes {
        let said = faults(&tree_toml(&nodes));
        assert!(said.starts_with("b.toml:2: ") && said.contains(message), "{nodes}: {said}");
    }
}

#[test]
fn a_selector_that_the_policy_lacks_names_those_it_has() {
    let problem = compile("fsm", &policy(&tree_toml("<AlwaysSuccess/>")).unwrap()).err().unwrap();
    assert_eq!(
        problem.to_string(),
        "b.toml:1: the profession `p` has no `fsm` policy; write one, or choose bt"
    );
}
