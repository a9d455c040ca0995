//! Behaviour trees in the XML of BehaviorTree.CPP: version 4 as Groot2 saves it, and version 3.

mod describe;
mod dialect;
mod elements;

pub(crate) use describe::describe_tree;

use crate::TextFile;
use dialect::Version;
use std::collections::{BTreeMap, BTreeSet};
use throng_layers::goal::{Tree, TreeNode};
use throng_layers::{Origin, Problem};

/// Over a file and all that it includes.
const MOST_ELEMENTS: usize = 100_000;
const MOST_INCLUDES: usize = 256;
const MOST_MB: usize = 16;

/// Reads a tree file and those that it includes.
///
/// The tree to run is `main`, or else the file's `main_tree_to_execute`, or else the one tree that
/// no other uses. Nodes are not judged here: see [`Tree::survey`].
pub fn read(file: &TextFile, main: Option<&str>) -> Result<Tree, Problem> {
    read_inline(file, file.text(), 1, main)
}

/// Reads XML that starts on a `line` of `file`.
pub(crate) fn read_inline(
    file: &TextFile,
    xml: &str,
    line: u32,
    main: Option<&str>,
) -> Result<Tree, Problem> {
    let mut project = Project::default();
    let root = project.document(file, xml, line)?;
    project.apply_defaults()?;
    let named = main.or(root.attribute("main_tree_to_execute")).filter(|id| !id.is_empty());
    let main = named.map_or_else(|| project.outermost(), |id| Ok(id.to_owned()));
    let main = main.map_err(|problem| problem.at(&root.origin))?;
    Ok(Tree { main, nodes: project.nodes, origin: root.origin, __non_exhaustive: () })
}

#[derive(Default)]
struct Project {
    nodes: Vec<TreeNode>,
    /// Each subtree's ports that have a default, from `TreeNodesModel`.
    defaults: BTreeMap<String, BTreeMap<String, String>>,
    /// The text of each file met, and whether it is still being read. Paths cannot tell two files
    /// apart, since one file has many.
    texts: BTreeMap<String, bool>,
    elements: usize,
    includes: usize,
    bytes: usize,
}

impl Project {
    /// Adds a document's trees, and returns its `root` element.
    fn document(&mut self, file: &TextFile, xml: &str, line: u32) -> Result<TreeNode, Problem> {
        let start = Origin::new(file.name(), line);
        let elements = elements::elements(xml, &start, MOST_ELEMENTS - self.elements)?;
        self.elements += elements.len();
        let Some((root, rest)) = elements.split_first().filter(|(root, _)| root.kind == "root")
        else {
            let origin = elements.first().map_or(&start, |first| &first.origin);
            return Err(Problem::new("a behaviour tree file starts with `<root>`").at(origin));
        };
        let version = Version::of(root)?;
        self.texts.insert(xml.to_owned(), true);
        for section in rest.chunk_by(|_, next| next.depth > 1) {
            let head = &section[0];
            match &*head.kind {
                _ if head.depth == 0 => Err(Problem::new("nothing may follow `</root>`")),
                "BehaviorTree" => self.tree(section, version),
                "include" => self.include(file, head),
                "TreeNodesModel" => {
                    self.model(section);
                    Ok(())
                }
                other => Err(Problem::unknown(
                    "element",
                    other,
                    ["BehaviorTree", "include", "TreeNodesModel"],
                )),
            }
            .map_err(|problem| problem.at(&head.origin))?;
        }
        self.texts.insert(xml.to_owned(), false);
        Ok(root.clone())
    }

    fn tree(&mut self, section: &[TreeNode], version: Version) -> Result<(), Problem> {
        for element in section {
            let mut node = TreeNode { depth: element.depth - 1, ..element.clone() };
            dialect::modernise(&mut node, version)?;
            self.nodes.push(node);
        }
        Ok(())
    }

    fn include(&mut self, file: &TextFile, element: &TreeNode) -> Result<(), Problem> {
        if element.attribute("ros_pkg").is_some() {
            return Err(Problem::new("`ros_pkg` is not supported; give a `path` from this file"));
        }
        let path =
            element.attribute("path").ok_or_else(|| Problem::new("`<include>` needs a `path`"))?;
        let included = file
            .beside(path)
            .map_err(|problem| Problem::new(format!("cannot include {problem}")))?;
        self.includes += 1;
        self.bytes += included.text().len();
        if self.includes > MOST_INCLUDES || self.bytes > MOST_MB << 20 {
            let limit = format!("{MOST_INCLUDES} files or {MOST_MB} MB");
            return Err(Problem::new(format!("the includes come to over {limit}")));
        }
        match self.texts.get(included.text()) {
            Some(true) => {
                Err(Problem::new(format!("`{path}` includes itself, here or through others")))
            }
            Some(false) => Ok(()),
            None => self.document(&included, included.text(), 1).map(drop),
        }
    }

    fn model(&mut self, section: &[TreeNode]) {
        for entry in section[1..].chunk_by(|_, next| next.depth > 2) {
            let Some(id) = entry[0].attribute("ID").filter(|_| entry[0].kind == "SubTree") else {
                continue;
            };
            let ports = entry[1..].iter().filter_map(|port| {
                Some((port.attribute("name")?.to_owned(), port.attribute("default")?.to_owned()))
            });
            self.defaults.entry(id.to_owned()).or_default().extend(ports);
        }
    }

    /// Fills in the ports that a `SubTree` leaves out, unless it passes everything on.
    fn apply_defaults(&mut self) -> Result<(), Problem> {
        for call in self.nodes.iter_mut().filter(|node| node.kind == "SubTree") {
            let passes_all = call
                .attribute("_autoremap")
                .is_some_and(|text| text.trim() == "1" || text.trim().eq_ignore_ascii_case("true"));
            let ports = call.attribute("ID").and_then(|id| self.defaults.get(id));
            for (port, value) in ports.into_iter().flatten().filter(|_| !passes_all) {
                // Each copy is charged, or a small file could ask for a great many.
                self.bytes += size_of::<(String, String)>()
                    + port.len()
                    + value.len()
                    + call.attributes.len();
                if self.bytes > MOST_MB << 20 {
                    let message = format!("the subtrees' default ports come to over {MOST_MB} MB");
                    return Err(Problem::new(message).at(&call.origin));
                }
                if call.attribute(port).is_none() && !port.starts_with('_') {
                    call.attributes.push((port.clone(), value.clone()));
                }
            }
        }
        Ok(())
    }

    /// The one tree that no other uses.
    fn outermost(&self) -> Result<String, Problem> {
        let ids = |kind: &str| -> BTreeSet<&str> {
            let nodes = self.nodes.iter().filter(|node| node.kind == kind);
            nodes.map(|node| node.attribute("ID").unwrap_or_default()).collect()
        };
        let (trees, used) = (ids("BehaviorTree"), ids("SubTree"));
        let unused: Vec<&str> = trees.difference(&used).copied().collect();
        match (&unused[..], trees.first()) {
            (_, None) => Err(Problem::new("there is no `<BehaviorTree>`")),
            // With none unused they form a ring, which is reported when they are expanded.
            ([only], _) | ([], Some(only)) => Ok((*only).to_owned()),
            (several, _) => Err(Problem::new(format!(
                "several trees could be the main one ({}); name it in `main_tree_to_execute`",
                several[..several.len().min(12)].join(", ")
            ))),
        }
    }
}
