//! What `throng check` says of a tree file.

use super::{precedence, standard};
use crate::TextFile;
use throng_layers::Problem;
use throng_layers::goal::{ForeignNode, Outline, Survey};

/// Describes the main tree or, if the file names none, each that could be it.
pub(crate) fn describe_tree(file: &TextFile) -> Result<String, Problem> {
    let (mut tree, mains) = super::read_project(file, file.text(), 1, None)?;
    let surveys = super::survey_each(&mut tree, mains)?;
    let described = surveys.iter().map(|(main, survey)| describe(main, survey));
    let mut parts = described.collect::<Result<Vec<_>, _>>()?;
    if let count @ 2.. = parts.len() {
        let heading = "trees that no other uses; a behaviour file picks one with `tree = \"ID\"`.";
        parts.insert(0, format!("A project of {count} {heading}"));
    }
    parts.extend(precedence::of_trees([&tree]).iter().map(|warning| format!("warning: {warning}")));
    Ok(parts.join("\n"))
}

/// The tree's structure, and which of its nodes belong to another program.
///
/// A tree made only of our nodes must be able to run. Another program's is described as it is, with
/// a list of what would have to change.
fn describe(main: &str, survey: &Survey) -> Result<String, Problem> {
    let (standard, own): (Vec<_>, Vec<_>) =
        survey.foreign.iter().partition(|node| standard::obstacle(&node.kind).is_some());
    let (leaves, controls): (Vec<_>, Vec<_>) = own.into_iter().partition(|node| node.is_leaf);
    // A program's own leaf may well be called `Sweep`, but its own `Sequnce` is a slip.
    let slip = controls.iter().find_map(|node| node.slip.as_ref());
    if let Some(problem) = slip.or(survey.problems.first().filter(|_| survey.foreign.is_empty())) {
        return Err(problem.clone());
    }
    let count = survey.outline.nodes.len();
    let name = if main.is_empty() { String::new() } else { format!(" `{main}`") };
    let plural = if count == 1 { "" } else { "s" };
    let mut lines = vec![format!("a behaviour tree{name} of {count} node{plural}")];
    lines.extend(structure(&survey.outline));
    let last = match (survey.foreign.len(), standard.len()) {
        (0, _) => "Its keys and goals are checked with the behaviour file that names it.",
        (foreign, standard) if foreign == standard => "To run it here, replace those.",
        _ => "To run it here, replace those with Achieve, Pursue and ScriptCondition.",
    };
    let sections = [
        (
            "BehaviorTree.CPP nodes that are not supported:",
            standard.into_iter().map(foreign).collect(),
        ),
        ("Leaves that belong to another program:", leaves.into_iter().map(foreign).collect()),
        (
            "Control nodes that belong to another program:",
            controls.into_iter().map(foreign).collect(),
        ),
        ("Also not supported:", survey.problems.iter().map(Problem::to_string).collect::<Vec<_>>()),
    ];
    for (title, entries) in sections.into_iter().filter(|(_, entries)| !entries.is_empty()) {
        lines.push(title.to_owned());
        lines.extend(entries.into_iter().map(|entry| format!("  {entry}")));
    }
    lines.push(last.to_owned());
    Ok(lines.join("\n"))
}

fn structure(outline: &Outline) -> impl Iterator<Item = String> {
    // A parent comes before its children, and so do its edges.
    let mut depths = vec![1; outline.nodes.len()];
    outline.edges.iter().for_each(|edge| depths[edge.to] = depths[edge.from] + 1);
    outline.nodes.iter().zip(depths).map(|(node, depth)| format!("{}{node}", "  ".repeat(depth)))
}

fn foreign(node: &ForeignNode) -> String {
    let slip = node.slip.as_ref().and_then(|slip| slip.message.rsplit_once("; "));
    let hint = standard::obstacle(&node.kind).or(slip.map(|(_, hint)| hint));
    let hint = hint.map(|hint| format!("; {hint}")).unwrap_or_default();
    format!("{} ({}:{}{hint})", node.kind, node.origin.file, node.origin.line)
}
