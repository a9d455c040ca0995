//! Other ways of writing a node, turned into the compact form of version 4.

use super::standard::{is_number, key};
use std::collections::{BTreeMap, BTreeSet};
use throng_layers::Problem;
use throng_layers::goal::TreeNode;

/// The leaves that run here, whose names no tree can take.
const LEAVES: [&str; 6] =
    ["Achieve", "Pursue", "ScriptCondition", "AlwaysSuccess", "AlwaysFailure", "Sleep"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Version {
    Three,
    Four,
    /// Version 3 files do not say what they are, and version 4 runs a file that forgets to.
    Unstated,
}

impl Version {
    pub(super) fn of(root: &TreeNode) -> Result<Self, Problem> {
        match root.attribute("BTCPP_format").map(str::trim) {
            None => Ok(Self::Unstated),
            Some("3") => Ok(Self::Three),
            Some("4") => Ok(Self::Four),
            Some(other) => {
                let message = format!("BTCPP_format `{other}` is not supported; 3 and 4 are");
                Err(Problem::new(message).at(&root.origin))
            }
        }
    }
}

/// Rewrites all of a project's nodes, each with the version of its file. `modelled` are the nodes
/// that `TreeNodesModel` says are a program's own.
pub(super) fn modernise(
    nodes: &mut [(TreeNode, Version)],
    modelled: &BTreeSet<String>,
) -> Result<(), Problem> {
    nodes.iter_mut().try_for_each(|(node, version)| compact(node, *version))?;
    call_trees_by_name(nodes, modelled);
    brace_keys(nodes);
    nodes.iter_mut().for_each(|(node, _)| rename(node));
    Ok(())
}

fn compact(node: &mut TreeNode, version: Version) -> Result<(), Problem> {
    if matches!(&*node.kind, "Action" | "Condition" | "Control" | "Decorator") {
        let Some(id) = node.attributes.iter().position(|(name, _)| name == "ID") else {
            return Err(Problem::new(format!("`<{}>` needs an `ID`", node.kind)).at(&node.origin));
        };
        node.kind = node.attributes.remove(id).1;
    }
    // `WriteTreeToXML` numbers the nodes of a tree that is running.
    node.attributes.retain(|(name, _)| name != "_uid" && name != "_fullpath");
    for (_, value) in &mut node.attributes {
        if version != Version::Four && value.starts_with("${") && value.ends_with('}') {
            value.remove(0);
        }
    }
    Ok(())
}

/// In version 3, a leaf that has a tree's name and is no node of the program calls that tree.
fn call_trees_by_name(nodes: &mut [(TreeNode, Version)], modelled: &BTreeSet<String>) {
    let id = |node: &TreeNode| node.attribute("ID").unwrap_or_default().to_owned();
    let trees = nodes.iter().filter(|(node, _)| node.depth == 0);
    let trees: BTreeSet<String> = trees.map(|(node, _)| id(node)).collect();
    for tree in nodes.chunk_by_mut(|_, next| next.0.depth > 0) {
        let own = id(&tree[0].0);
        for index in 1..tree.len() {
            let is_leaf =
                tree.get(index + 1).is_none_or(|next| next.0.depth <= tree[index].0.depth);
            let (node, version) = &mut tree[index];
            let taken =
                node.kind == own || modelled.contains(&node.kind) || LEAVES.contains(&&*node.kind);
            if *version != Version::Four && is_leaf && !taken && trees.contains(&node.kind) {
                let called = std::mem::replace(&mut node.kind, "SubTree".to_owned());
                node.attributes.insert(0, ("ID".to_owned(), called));
            }
        }
    }
}

/// A bare word on a `SubTree` is a key in version 3, and a literal in version 4. Where a file does
/// not say which it is, the port's use does: only a literal can name a goal or give a time.
fn brace_keys(nodes: &mut [(TreeNode, Version)]) {
    let has_three = nodes.iter().any(|(node, _)| node.kind == "SubTreePlus");
    let literal_ports = if has_three { BTreeSet::new() } else { literal_ports(nodes) };
    for (node, version) in nodes.iter_mut().filter(|(node, _)| node.kind == "SubTree") {
        for (name, value) in &mut node.attributes {
            let port = !name.starts_with('_') && name != "ID" && name != "name";
            let literal = match version {
                Version::Three => false,
                Version::Four => true,
                Version::Unstated => is_number(value) || literal_ports.contains(name),
            };
            if port && !literal && !value.trim_start().starts_with('{') {
                *value = format!("{{{value}}}");
            }
        }
    }
}

/// The names that ports read a value from, directly or through further subtrees.
fn literal_ports(nodes: &[(TreeNode, Version)]) -> BTreeSet<String> {
    let (mut read, mut passed_on) = (Vec::new(), BTreeMap::<&str, Vec<&str>>::new());
    for (node, _) in nodes {
        for (port, value) in &node.attributes {
            let Some(name) = key(value).map(|name| if name == "=" { port } else { name }) else {
                continue;
            };
            match (&*node.kind, &**port) {
                ("SubTree", port) => passed_on.entry(port).or_default().push(name),
                // These become conditions, which read keys.
                (_, "variable" | "value_A" | "value_B") => {}
                _ => read.push(name),
            }
        }
    }
    let mut names = BTreeSet::new();
    while let Some(name) = read.pop() {
        read.extend(passed_on.remove(name).unwrap_or_default());
        names.insert(name.to_owned());
    }
    names
}

fn rename(node: &mut TreeNode) {
    match &*node.kind {
        "SubTreePlus" => node.kind = "SubTree".to_owned(),
        // Version 3 spelt it so.
        "RetryUntilSuccesful" => node.kind = "RetryUntilSuccessful".to_owned(),
        _ => {}
    }
    for (name, _) in &mut node.attributes {
        let modern = match (&*node.kind, &**name) {
            ("Parallel", "success_threshold" | "threshold") => "success_count",
            ("Parallel", "failure_threshold") => "failure_count",
            ("SubTree", "__autoremap" | "__shared_blackboard") => "_autoremap",
            _ => continue,
        };
        modern.clone_into(name);
    }
}
