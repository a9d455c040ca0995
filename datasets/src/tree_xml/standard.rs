//! The nodes that come with BehaviorTree.CPP and that the tree selector does not have.
//!
//! Those that choose a child by keys alone are rewritten with pre-conditions, which does the same on
//! every tick. Each keeps its name in diagrams.

use throng_layers::Problem;
use throng_layers::goal::TreeNode;

const WRITES: &str = "a selector reads keys and never writes them";
const QUEUES: &str = "keys hold numbers, not queues";
const UPDATES: &str = "keys do not record when they were written";
const SWITCHES: &str =
    "it needs a `{key}`, a whole number for each case, and a child for each and one more";
const CHECKS: &str = "it needs keys or numbers, one child, and SUCCESS or FAILURE on a mismatch";

/// Why a node of BehaviorTree.CPP 3 or 4 cannot run as it is written; `None` for any other node.
pub(super) fn obstacle(kind: &str) -> Option<&'static str> {
    Some(match kind {
        "AsyncSequence" => "use `Sequence`",
        "AsyncFallback" => "use `Fallback`",
        "IfThenElse" => "use `WhileDoElse`, or a `Fallback` of guarded branches",
        "TryCatch" => "use a `Fallback`",
        "ManualSelector" => "nobody is at a terminal to choose",
        "Precondition" => "it needs `if`, one child, and an `else` of SUCCESS, FAILURE or SKIPPED",
        "WhileDoElse" => "it needs a plain `ScriptCondition`, then one or two branches",
        "Switch2" | "Switch3" | "Switch4" | "Switch5" | "Switch6" => SWITCHES,
        "BlackboardCheckInt" | "BlackboardCheckDouble" | "BlackboardCheckBool" => CHECKS,
        "BlackboardCheckString" => "keys hold numbers, not text",
        "Script" | "SetBlackboard" | "UnsetBlackboard" => WRITES,
        "LoopInt" | "LoopBool" | "LoopDouble" | "LoopString" => QUEUES,
        "WasEntryUpdated" | "SkipUnlessUpdated" | "WaitValueUpdate" => UPDATES,
        _ => return None,
    })
}

pub(super) fn refusal(kind: &str) -> Option<Problem> {
    let why = obstacle(kind)?;
    Some(Problem::new(format!("BehaviorTree.CPP's node `{kind}` is not supported: {why}")))
}

/// A child to tick under a pre-condition.
struct Branch<'a> {
    gate: (&'static str, String),
    body: Body<'a>,
}

enum Body<'a> {
    /// A node and all beneath it.
    Written(&'a [TreeNode]),
    Leaf(&'static str),
}

/// Adds `nodes`, which is a node and all beneath it, to `out` with its top at `depth`.
pub(super) fn rewrite(nodes: &[TreeNode], depth: u16, out: &mut Vec<TreeNode>) {
    let top = &nodes[0];
    let children: Vec<_> = nodes[1..].chunk_by(|_, next| next.depth > top.depth + 1).collect();
    let Some((ports, branches)) = branches(top, &children) else {
        out.push(TreeNode { depth, ..top.clone() });
        return children.into_iter().for_each(|child| rewrite(child, depth + 1, out));
    };
    let made = |depth, kind, attributes: &[(&str, &str)]| TreeNode {
        origin: top.origin.clone(),
        ..TreeNode::new(depth, kind, attributes)
    };
    // A reactive node halts the branch that is left, and ends as its one open branch does.
    let kind = if branches.len() == 1 { "Sequence" } else { "ReactiveFallback" };
    let mut chooser = made(depth, kind, &[]);
    let kept = top.attributes.iter().filter(|(name, _)| !ports.contains(name));
    chooser.attributes.extend(kept.cloned());
    chooser
        .attributes
        .extend(top.attribute("name").is_none().then(|| ("name".into(), top.kind.clone())));
    out.push(chooser);
    for Branch { gate: (gate, condition), body } in branches {
        out.push(made(depth + 1, "Sequence", &[(gate, &condition)]));
        match body {
            Body::Written(nodes) => rewrite(nodes, depth + 2, out),
            Body::Leaf(kind) => out.push(made(depth + 2, kind, &[])),
        }
    }
}

/// The ports that a node's branches take the place of, and those branches.
fn branches<'a>(
    node: &TreeNode,
    children: &[&'a [TreeNode]],
) -> Option<(Vec<String>, Vec<Branch<'a>>)> {
    let mut ports = Vec::new();
    let mut port = |name: &str| {
        ports.push(name.to_owned());
        node.attribute(name).map(str::trim).filter(|text| !text.is_empty())
    };
    let not = |script: &str| format!("!({})", script.trim().trim_end_matches(';'));
    let during = |condition, body| Branch { gate: ("_while", condition), body };
    let either = |condition: String, then, otherwise| {
        let opposite = not(&condition);
        vec![during(condition, Body::Written(then)), during(opposite, otherwise)]
    };
    let branches = match (&*node.kind, children) {
        ("Precondition", [child]) => {
            let gate = match port("else").unwrap_or("FAILURE") {
                "FAILURE" => "_failureIf",
                "SUCCESS" => "_successIf",
                "SKIPPED" => "_skipIf",
                _ => return None,
            };
            vec![Branch { gate: (gate, not(port("if")?)), body: Body::Written(child) }]
        }
        ("WhileDoElse", [[test], then, rest @ ..])
            if is_plain_condition(test) && rest.len() < 2 =>
        {
            let otherwise =
                rest.first().map_or(Body::Leaf("AlwaysFailure"), |it| Body::Written(it));
            either(test.attribute("code")?.to_owned(), *then, otherwise)
        }
        ("BlackboardCheckInt" | "BlackboardCheckDouble" | "BlackboardCheckBool", [child]) => {
            let otherwise = match port("return_on_mismatch").unwrap_or("FAILURE") {
                "FAILURE" => "AlwaysFailure",
                "SUCCESS" => "AlwaysSuccess",
                _ => return None,
            };
            let [a, b] = [port("value_A")?, port("value_B")?].map(operand);
            either(format!("{} == {}", a?, b?), *child, Body::Leaf(otherwise))
        }
        (kind, [cases @ .., default]) if kind == format!("Switch{}", cases.len()) => {
            obstacle(kind)?;
            let variable =
                key(port("variable")?).map(|key| if key == "=" { "variable" } else { key })?;
            let (mut branches, mut others) = (Vec::new(), Vec::new());
            for (case, number) in cases.iter().zip(1..) {
                let value: i32 = port(&format!("case_{number}"))?.parse().ok()?;
                // Of two cases with one value, the first is taken.
                let condition = match others.contains(&format!("{variable} != {value}")) {
                    true => "false".to_owned(),
                    false => format!("{variable} == {value}"),
                };
                branches.push(during(condition, Body::Written(case)));
                others.push(format!("{variable} != {value}"));
            }
            branches.push(during(others.join(" && "), Body::Written(default)));
            branches
        }
        _ => return None,
    };
    Some((ports, branches))
}

fn is_plain_condition(node: &TreeNode) -> bool {
    let plain = |(name, text): &(String, String)| match &**name {
        "code" => !text.trim().is_empty(),
        name => matches!(name, "name" | "_description") || text.trim().is_empty(),
    };
    node.kind == "ScriptCondition" && node.attributes.iter().all(plain)
}

/// The name in `{name}`.
pub(super) fn key(port: &str) -> Option<&str> {
    port.trim().strip_prefix('{')?.strip_suffix('}').map(str::trim)
}

pub(super) fn is_number(port: &str) -> bool {
    let port = port.trim();
    port.parse().is_ok_and(f64::is_finite)
        || ["true", "false"].iter().any(|word| word.eq_ignore_ascii_case(port))
}

fn operand(port: &str) -> Option<&str> {
    key(port).or(is_number(port).then_some(port))
}
