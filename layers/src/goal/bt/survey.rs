//! What a tree holds, whether or not it can run here.

use super::build::{self, GATES, POST_CONDITIONS};
use super::expand::{Expanded, Placed, Value, expand};
use crate::goal::compiler::Compiler;
use crate::goal::{Outline, Role, Tree};
use crate::{Origin, Problem};

/// A tree read without the behaviour, or the program, that it was written for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Survey {
    /// Its structure with subtrees in place, in document order.
    pub outline: Outline,
    /// The first use of each kind of node that belongs to another program.
    pub foreign: Vec<ForeignNode>,
    /// Whatever else stops it from running, unknown keys and goals aside.
    pub problems: Vec<Problem>,
}

/// A kind of node that Throng does not have.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ForeignNode {
    /// Its name.
    pub kind: String,
    /// Where it is first used.
    pub origin: Origin,
    /// Whether it has no children there.
    pub is_leaf: bool,
    /// If its name is close to one of ours, the complaint that suggests that one.
    pub slip: Option<Problem>,
}

impl Tree {
    /// Describes the main tree. It fails only if the structure itself is broken.
    #[doc(hidden)]
    pub fn survey(&self) -> Result<Survey, Problem> {
        let expanded = expand(self).map_err(|problem| problem.at(&self.origin))?;
        let mut compiler = Compiler::new(None, 1.0);
        let outline = build::build(&expanded, &mut compiler).outline;
        let mut seen = std::collections::BTreeSet::new();
        let foreign = (expanded.nodes.iter())
            .filter(|node| build::is_foreign(node.source) && seen.insert(&node.source.kind))
            .map(|Placed { source, children, .. }| ForeignNode {
                kind: source.kind.clone(),
                origin: source.origin.clone(),
                is_leaf: children.is_empty(),
                slip: build::slip(&source.kind).map(|problem| problem.at(&source.origin)),
            })
            .collect();
        Ok(Survey { outline, foreign, problems: compiler.problems })
    }
}

pub(super) fn outline(expanded: &Expanded<'_>) -> Outline {
    let mut outline = Outline::default();
    for (index, placed) in expanded.nodes.iter().enumerate() {
        let (role, label, shown) = title(expanded, placed);
        let source = placed.source;
        let name = source.attribute("name").filter(|name| !name.is_empty() && *name != source.kind);
        let attributes = source.attributes.iter().filter(|(name, value)| {
            let scripted =
                GATES.iter().any(|(gate, _)| gate == name) || POST_CONDITIONS.contains(&&**name);
            let port = !name.starts_with('_') && !["name", "ID", shown].contains(&&**name);
            (scripted || port) && !value.trim().is_empty()
        });
        let details = attributes
            .map(|(name, value)| format!("{}: {}", name.trim_start_matches('_'), brief(value)));
        let name = name.map(|name| format!("\"{}\"", brief(name)));
        outline.add(role, label, name.into_iter().chain(details).take(MOST_DETAILS).collect());
        placed.children.iter().for_each(|&child| outline.link(index, child, ""));
    }
    outline
}

/// Each use of a subtree gets its own copy of the text, so the text is bounded.
const MOST_DETAILS: usize = 12;

fn brief(text: &str) -> String {
    const MOST_CHARACTERS: usize = 200;
    let text = text.trim();
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}

/// A node's role and label, and the attribute that the label shows.
fn title(expanded: &Expanded<'_>, placed: &Placed<'_>) -> (Role, String, &'static str) {
    let source = placed.source;
    let text = |name| source.attribute(name).unwrap_or_default();
    match &*source.kind {
        "ScriptCondition" => (Role::Condition, brief(text("code")), "code"),
        "SubTree" => (Role::Control, format!("SubTree {}", brief(text("ID"))), "ID"),
        kind @ ("Achieve" | "Pursue") => {
            let goals = match expanded.port(placed.scope, "goal", text("goal")) {
                Ok(Value::Literal(goals)) => goals,
                _ => text("goal"),
            };
            (Role::Goal, format!("{kind} {}", brief(goals)), "goal")
        }
        kind if build::is_foreign(source) => (Role::Foreign, brief(kind), ""),
        kind => (Role::Control, kind.to_owned(), ""),
    }
}
