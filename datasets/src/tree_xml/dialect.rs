//! Other ways of writing a node, turned into the compact form of version 4.

use throng_layers::Problem;
use throng_layers::goal::TreeNode;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Version {
    Three,
    Four,
}

impl Version {
    /// Version 3 files do not say what they are.
    pub(super) fn of(root: &TreeNode) -> Result<Self, Problem> {
        match root.attribute("BTCPP_format").map(str::trim) {
            None | Some("3") => Ok(Self::Three),
            Some("4") => Ok(Self::Four),
            Some(other) => {
                let message = format!("BTCPP_format `{other}` is not supported; 3 and 4 are");
                Err(Problem::new(message).at(&root.origin))
            }
        }
    }
}

pub(super) fn modernise(node: &mut TreeNode, version: Version) -> Result<(), Problem> {
    if matches!(&*node.kind, "Action" | "Condition" | "Control" | "Decorator") {
        let Some(id) = node.attributes.iter().position(|(name, _)| name == "ID") else {
            return Err(Problem::new(format!("`<{}>` needs an `ID`", node.kind)).at(&node.origin));
        };
        node.kind = node.attributes.remove(id).1;
    }
    if version == Version::Three && node.kind == "SubTree" {
        // Its ports name keys without braces, and it has no literals.
        for (name, value) in &mut node.attributes {
            let port = !name.starts_with('_') && name != "ID" && name != "name";
            if port && !value.trim_start().starts_with('{') {
                *value = format!("{{{value}}}");
            }
        }
    }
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
    Ok(())
}
