//! Behaviour trees in the XML of BehaviorTree.CPP: version 4 as Groot2 saves it, and version 3.

mod describe;
mod dialect;
mod elements;
mod precedence;
mod standard;

pub(crate) use describe::describe_tree;
pub use precedence::warnings;

use crate::TextFile;
use dialect::Version;
use std::collections::{BTreeMap, BTreeSet};
use throng_layers::goal::{Survey, Tree, TreeNode};
use throng_layers::{Origin, Problem};

/// Over a file and all that it includes.
const MOST_ELEMENTS: usize = 100_000;
const MOST_INCLUDES: usize = 256;
const MOST_MB: usize = 16;
/// Trees that no other uses, each of which is described or drawn.
const MOST_MAIN_TREES: usize = 100;

/// Reads a tree file and those that it includes.
///
/// The tree to run is `main`, or else the file's `main_tree_to_execute`, or else the one tree that
/// no other uses. BehaviorTree.CPP's own nodes are refused if they cannot run here; the rest are
/// judged by [`Tree::survey`].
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
    let (tree, mains) = read_project(file, xml, line, main)?;
    if mains.len() > 1 {
        return Err(several(&mains).at(&tree.origin));
    }
    // The file's other trees may hold what they like.
    if tree.nodes.iter().any(|node| standard::obstacle(&node.kind).is_some()) {
        let foreign = tree.survey()?.foreign;
        let refusal =
            foreign.iter().find_map(|it| Some(standard::refusal(&it.kind)?.at(&it.origin)));
        refusal.map_or(Ok(()), Err)?;
    }
    Ok(tree)
}

/// The `ID` and the survey of a file's main tree or, if it names none, of each that no other uses.
pub fn survey(file: &TextFile) -> Result<Vec<(String, Survey)>, Problem> {
    let (mut tree, mains) = read_project(file, file.text(), 1, None)?;
    survey_each(&mut tree, mains)
}

fn survey_each(tree: &mut Tree, mains: Vec<String>) -> Result<Vec<(String, Survey)>, Problem> {
    if mains.len() > MOST_MAIN_TREES {
        return Err(several(&mains).at(&tree.origin));
    }
    let survey = |main: String| {
        tree.main.clone_from(&main);
        Ok((main, tree.survey()?))
    };
    mains.into_iter().map(survey).collect()
}

fn several(mains: &[String]) -> Problem {
    Problem::new(format!(
        "several trees could be the main one ({}); name it in `main_tree_to_execute`, or with \
         `tree` in the behaviour file",
        mains[..mains.len().min(12)].join(", ")
    ))
}

/// All the trees, and the `ID` of each that could be the main one. The first is made so.
fn read_project(
    file: &TextFile,
    xml: &str,
    line: u32,
    main: Option<&str>,
) -> Result<(Tree, Vec<String>), Problem> {
    let mut project = Project::default();
    let root = project.document(file, xml, line)?;
    project.modernise()?;
    project.apply_defaults()?;
    let named = main.or(root.attribute("main_tree_to_execute")).filter(|id| !id.is_empty());
    let mains = named.map_or_else(|| project.outermost(), |id| vec![id.to_owned()]);
    let Some(main) = mains.first().cloned() else {
        return Err(Problem::new("there is no `<BehaviorTree>`").at(&root.origin));
    };
    Ok((Tree { main, nodes: project.nodes, origin: root.origin, __non_exhaustive: () }, mains))
}

#[derive(Default)]
struct Project {
    /// The trees' elements as they are written, until they are turned into `nodes`.
    written: Vec<(TreeNode, Version)>,
    nodes: Vec<TreeNode>,
    /// The nodes that `TreeNodesModel` lists, other than subtrees.
    modelled: BTreeSet<String>,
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
                "BehaviorTree" => {
                    let lifted = |it: &TreeNode| TreeNode { depth: it.depth - 1, ..it.clone() };
                    self.written.extend(section.iter().map(|element| (lifted(element), version)));
                    Ok(())
                }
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

    fn modernise(&mut self) -> Result<(), Problem> {
        dialect::modernise(&mut self.written, &self.modelled)?;
        let written: Vec<TreeNode> = self.written.drain(..).map(|(node, _)| node).collect();
        let mut met = BTreeSet::new();
        for tree in written.chunk_by(|_, next| next.depth > 0) {
            // `WriteTreeToXML` writes a subtree once for each use of it.
            let shape: Vec<_> =
                tree.iter().map(|it| (it.depth, &it.kind, &it.attributes)).collect();
            if met.insert(shape) {
                standard::rewrite(tree, 0, &mut self.nodes);
            }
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
            let Some(id) = entry[0].attribute("ID") else { continue };
            if entry[0].kind != "SubTree" {
                self.modelled.extend((entry[0].kind != "SubTreePlus").then(|| id.to_owned()));
                continue;
            }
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

    /// The trees that no other uses.
    fn outermost(&self) -> Vec<String> {
        let ids = |kind: &str| -> BTreeSet<&str> {
            let nodes = self.nodes.iter().filter(|node| node.kind == kind);
            nodes.map(|node| node.attribute("ID").unwrap_or_default()).collect()
        };
        let (trees, used) = (ids("BehaviorTree"), ids("SubTree"));
        let unused: Vec<&str> = trees.difference(&used).copied().collect();
        // With none unused they form a ring, which is reported when they are expanded.
        let first = trees.first().copied().filter(|_| unused.is_empty());
        unused.into_iter().chain(first).map(str::to_owned).collect()
    }
}
