//! The selectors and action graphs of a behaviour, as diagrams that the reports crate can draw.

use crate::Harness;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use std::path::Path;
use throng_datasets::{LoadOptions, TextFile, load, read_behaviour, read_map, survey_trees};
use throng_layers::Minds;
use throng_layers::goal::{self, Outline, SelectorSetup, Survey};
use throng_layers::goap::{Behaviour, Finding, Profession};
use throng_layers::map::Map;
use throng_layers::{Problem, Tick};
use throng_reports::diagram::{Diagram, Edge, Node, Role};

/// Seconds. Compiling needs one, and no diagram depends on it.
const STEP: f32 = 1.0 / 30.0;

/// One diagram of a behaviour or of a tree file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Drawing {
    /// The profession, or a main tree of a tree file.
    pub subject: String,
    /// A selector's name, or `actions` for the GOAP graph.
    pub part: String,
    /// What to draw.
    pub diagram: Diagram,
}

impl Drawing {
    fn new(subject: &str, part: &str, outline: &Outline) -> Self {
        let diagram = diagram(format!("{subject}: {part}"), outline);
        Self { subject: subject.into(), part: part.into(), diagram }
    }
}

impl Harness {
    /// Every diagram of a tree file, a behaviour file or a scenario's behaviour.
    #[doc(hidden)]
    pub fn drawings(&self, source: &str) -> Result<Vec<Drawing>, Problem> {
        let ending = Path::new(source).extension().unwrap_or_default();
        if ["xml", "btproj"].iter().any(|tree| ending.eq_ignore_ascii_case(tree)) {
            let trees = survey_trees(&TextFile::read(source)?)?;
            let draw =
                |(main, survey): &(String, Survey)| Drawing::new(main, "bt", &survey.outline);
            return Ok(trees.iter().map(draw).collect());
        }
        let behaviour = behaviour_of(source, ending.eq_ignore_ascii_case("toml"))?;
        let (keys, goals) = (behaviour.key_names(), behaviour.goal_names());
        let minds = self.idle_minds(behaviour.clone())?;
        let mut drawings = Vec::new();
        for (number, Profession { name, policy, .. }) in (0..).zip(&behaviour.professions) {
            let professions = &[(&**name, policy)];
            let setup = SelectorSetup {
                keys: &keys,
                goals: &goals,
                professions,
                dt: STEP,
                __non_exhaustive: (),
            };
            for selector in policy.selectors() {
                let compiled = self.registry().selectors.find(selector)?.make(&setup)?;
                drawings.push(Drawing::new(name, selector, &compiled.outline(0)));
            }
            drawings.push(Drawing::new(name, "actions", &minds.outline(number)));
        }
        Ok(drawings)
    }

    /// The behaviour compiled for an empty room, without other crates' code, which is not drawn.
    fn idle_minds(&self, mut behaviour: Behaviour) -> Result<Minds, Problem> {
        behaviour.sensors.clear();
        behaviour.actions.iter_mut().for_each(|action| action.custom = None);
        for target in &mut behaviour.targets {
            if matches!(target.finds, Finding::Custom(_)) {
                target.finds = Finding::Point;
            }
        }
        let room = Map::new(read_map("room.wkt", b"POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))".into())?)?;
        let (registry, tick) = (self.registry(), Tick { dt: STEP, ..Tick::default() });
        Minds::new(&behaviour, &room, &tick, &registry.extensions)
    }
}

fn behaviour_of(source: &str, is_toml: bool) -> Result<Behaviour, Problem> {
    if is_toml {
        let file = TextFile::read(source)?;
        let tables: BTreeMap<String, IgnoredAny> = file.toml()?;
        if !tables.keys().any(|table| table.eq_ignore_ascii_case("map")) {
            return read_behaviour(&file);
        }
    }
    let behaviour = load(source, &LoadOptions::default())?.behaviour;
    behaviour.ok_or_else(|| Problem::new(format!("`{source}` has no behaviour to draw")))
}

/// An outline as a diagram, with the same node numbers.
pub(crate) fn diagram(title: impl Into<String>, outline: &Outline) -> Diagram {
    let nodes = outline.nodes.iter().map(|node| Node {
        role: match node.role {
            goal::Role::Condition => Role::Condition,
            goal::Role::Goal => Role::Goal,
            goal::Role::Action => Role::Action,
            goal::Role::Foreign => Role::Foreign,
            _ => Role::Control,
        },
        label: node.label.clone(),
        details: node.details.clone(),
    });
    let edges = outline.edges.iter().map(|edge| Edge {
        from: edge.from,
        to: edge.to,
        label: edge.label.clone(),
        transition: edge.transition,
    });
    Diagram { title: title.into(), nodes: nodes.collect(), edges: edges.collect() }
}
