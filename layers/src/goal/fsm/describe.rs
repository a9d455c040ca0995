//! A machine's outline: a node for each state, numbered as the states are.

use super::Node;
use super::build::transitions;
use crate::goal::{Ending, Machine, Outline, OutlineEdge, Role, Transition};

pub(super) fn outline(machine: &Machine, nodes: &[Node]) -> Outline {
    let mut outline = Outline::default();
    outline.add(Role::Control, "any state", Vec::new());
    for (index, state) in (1..).zip(&machine.states) {
        let plain = state.goals.is_empty() || state.goals == [state.name.clone()];
        let details = [
            state.entry.as_ref().map(|goal| format!("entry: {goal}")),
            (!plain).then(|| format!("goal: {}", state.goals.join(", "))),
            state.exit.as_ref().map(|goal| format!("exit: {goal}")),
        ];
        let role = if state.goals.is_empty() { Role::Control } else { Role::Goal };
        outline.add(role, &state.name, details.into_iter().flatten().collect());
        let path = &nodes[index].path;
        let parent = path[path.len() - 2];
        let initial = nodes[nodes[parent].leaf].path.contains(&index);
        if initial || parent != 0 {
            outline.link(parent, index, if initial { "initial" } else { "" });
        }
    }
    for (from, written) in transitions(machine).enumerate() {
        for (arrow, transition) in nodes[from].arrows.iter().zip(written) {
            let label = label(transition);
            outline.edges.push(OutlineEdge { from, to: arrow.to, label, transition: true });
        }
    }
    outline
}

fn label(transition: &Transition) -> String {
    let on = transition.on.map(|ending| match ending {
        Ending::Completed => "completed".to_owned(),
        Ending::Failed => "failed".to_owned(),
        Ending::Ended => "ended".to_owned(),
    });
    let after = transition.after.map(|seconds| format!("after {seconds} s"));
    [on, after, transition.when.clone()].into_iter().flatten().collect::<Vec<_>>().join(", ")
}
