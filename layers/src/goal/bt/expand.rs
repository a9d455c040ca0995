//! Inlining subtrees, and following their ports back to keys and literals.

use crate::Problem;
use crate::goal::{Tree, TreeNode};
use std::collections::BTreeMap;

const MOST_DEPTH: usize = 256;
const MOST_NODES: usize = 10_000;

pub(super) struct Placed<'a> {
    pub(super) source: &'a TreeNode,
    pub(super) children: Vec<usize>,
    /// The `SubTree` node whose ports it sees; `None` in the main tree.
    pub(super) scope: Option<usize>,
}

/// The main tree with each subtree in place, in document order.
pub(super) struct Expanded<'a> {
    pub(super) nodes: Vec<Placed<'a>>,
}

/// What a name or a port comes to.
#[derive(Clone, Copy, Debug)]
pub(super) enum Value<'a> {
    Key(&'a str),
    Literal(&'a str),
}

impl<'a> Expanded<'a> {
    /// What `name` means inside `scope`. As in BehaviorTree.CPP, a subtree sees only its ports.
    pub(super) fn name(&self, scope: Option<usize>, name: &'a str) -> Result<Value<'a>, Problem> {
        if let Some(global) = name.strip_prefix('@') {
            return Ok(Value::Key(global));
        }
        let Some(call) = scope.map(|call| &self.nodes[call]) else { return Ok(Value::Key(name)) };
        let remaps_all = call.source.attribute("_autoremap").and_then(super::build::truth);
        match call.source.attribute(name).filter(|_| name != "name" && name != "ID") {
            Some(text) => self.port(call.scope, name, text),
            None if remaps_all == Some(true) => self.name(call.scope, name),
            None => Err(Problem::new(format!(
                "`{name}` is not passed to the subtree `{}`; give the SubTree `{name}=\"{{{name}}}\"` \
                 or `_autoremap=\"true\"`, or write `@{name}`",
                call.source.attribute("ID").unwrap_or_default()
            ))),
        }
    }

    /// The value of `port="text"` written inside `scope`.
    pub(super) fn port(
        &self,
        scope: Option<usize>,
        port: &'a str,
        text: &'a str,
    ) -> Result<Value<'a>, Problem> {
        match text.trim().strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            Some("=") => self.name(scope, port),
            Some(name) => self.name(scope, name.trim()),
            None => Ok(Value::Literal(text.trim())),
        }
    }
}

struct Expansion<'a> {
    tree: &'a Tree,
    /// The children of each element.
    children: Vec<Vec<usize>>,
    /// Each tree's element by its `ID`.
    trees: BTreeMap<&'a str, usize>,
    /// The trees being expanded, outermost first.
    open: Vec<&'a str>,
    nodes: Vec<Placed<'a>>,
}

pub(super) fn expand(tree: &Tree) -> Result<Expanded<'_>, Problem> {
    let mut children = vec![Vec::new(); tree.nodes.len()];
    let mut trees = BTreeMap::new();
    let mut path: Vec<usize> = Vec::new();
    for (index, node) in tree.nodes.iter().enumerate() {
        let refuse = |message: String| Err(Problem::new(message).at(&node.origin));
        if usize::from(node.depth) > path.len() {
            return refuse(format!("the node `{}` has no parent", node.kind));
        }
        path.truncate(node.depth.into());
        let id = node.attribute("ID").unwrap_or_default();
        match path.last() {
            Some(&parent) => children[parent].push(index),
            None if trees.insert(id, index).is_none() => {}
            None => return refuse(format!("the tree `{id}` is defined twice")),
        }
        path.push(index);
    }
    let mut expansion = Expansion { tree, children, trees, open: Vec::new(), nodes: Vec::new() };
    expansion.enter(&tree.main, None, 1)?;
    Ok(Expanded { nodes: expansion.nodes })
}

impl<'a> Expansion<'a> {
    fn enter(&mut self, id: &'a str, scope: Option<usize>, depth: usize) -> Result<usize, Problem> {
        let known = self.trees.keys().copied();
        let &root = self.trees.get(id).ok_or_else(|| Problem::unknown("tree", id, known))?;
        if self.open.contains(&id) {
            let calls = self.open.join(" > ");
            return Err(Problem::new(format!("the tree `{id}` contains itself: {calls} > {id}")));
        }
        let [top] = self.children[root][..] else {
            let count = self.children[root].len();
            let message = format!("the tree `{id}` must have one top node, not {count}");
            return Err(Problem::new(message).at(&self.tree.nodes[root].origin));
        };
        self.open.push(id);
        let placed = self.place(top, scope, depth);
        self.open.pop();
        placed
    }

    fn place(
        &mut self,
        element: usize,
        scope: Option<usize>,
        depth: usize,
    ) -> Result<usize, Problem> {
        let source = &self.tree.nodes[element];
        let refuse = |message: String| Err(Problem::new(message).at(&source.origin));
        if depth > MOST_DEPTH {
            return refuse(format!("the tree nests more than {MOST_DEPTH} deep"));
        }
        if self.nodes.len() == MOST_NODES {
            return refuse(format!(
                "with its subtrees in place, the tree has over {MOST_NODES} nodes"
            ));
        }
        let index = self.nodes.len();
        self.nodes.push(Placed { source, children: Vec::new(), scope });
        if source.kind == "SubTree" {
            let Some(id) = source.attribute("ID").filter(|_| self.children[element].is_empty())
            else {
                return refuse("a `SubTree` takes an `ID` and no children".to_owned());
            };
            let top = self.enter(id, Some(index), depth + 1).map_err(|p| p.at(&source.origin))?;
            self.nodes[index].children.push(top);
        }
        for place in 0..self.children[element].len() {
            let child = self.place(self.children[element][place], scope, depth + 1)?;
            self.nodes[index].children.push(child);
        }
        Ok(index)
    }
}
