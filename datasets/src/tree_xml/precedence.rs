//! `a || b && c` is `(a || b) && c` in BehaviorTree.CPP up to 4.8, and `a || (b && c)` from 4.9.

use std::collections::BTreeSet;
use throng_layers::goal::{Tree, TreeNode};
use throng_layers::goap::Behaviour;

const SCRIPTS: [&str; 6] = ["code", "if", "_failureIf", "_successIf", "_skipIf", "_while"];

/// What the trees of a behaviour say that BehaviorTree.CPP may take in another way.
pub fn warnings(behaviour: &Behaviour) -> Vec<String> {
    of_trees(behaviour.professions.iter().filter_map(|profession| profession.policy.bt.as_ref()))
}

/// One warning for each line that has such a condition.
pub(super) fn of_trees<'a>(trees: impl IntoIterator<Item = &'a Tree>) -> Vec<String> {
    let doubtful =
        |node: &&TreeNode| SCRIPTS.iter().filter_map(|it| node.attribute(it)).any(is_doubtful);
    let nodes = trees.into_iter().flat_map(|tree| &tree.nodes).filter(doubtful);
    let lines: BTreeSet<_> = nodes.map(|node| (&node.origin.file, node.origin.line)).collect();
    let warning = |(file, line)| {
        format!(
            "{file}:{line}: a condition of the form `a || b && c` is read as `a || (b && c)`, but \
             BehaviorTree.CPP up to 4.8 reads `(a || b) && c`; add brackets"
        )
    };
    lines.into_iter().map(warning).collect()
}

/// Whether `&&` follows `||` within one pair of brackets. The other order has one meaning.
fn is_doubtful(script: &str) -> bool {
    let (mut after_or, mut outer) = (false, Vec::new());
    for at in 0..script.len() {
        match script.as_bytes()[at..] {
            [b'(', ..] => outer.push(std::mem::take(&mut after_or)),
            [b')', ..] => after_or = outer.pop().unwrap_or(false),
            [b'|', b'|', ..] => after_or = true,
            [b'&', b'&', ..] if after_or => return true,
            _ => {}
        }
    }
    false
}
