//! The part of an OpenStreetMap file that matters here, whichever format it came in.

use glam::DVec2;
use throng_layers::Problem;

/// Nodes, ways' references to them and relations' members, all together.
const MOST_PARTS: usize = 12_000_000;

/// The keys that are kept.
#[rustfmt::skip]
const KEYS: [&str; 52] = [
    "access", "amenity", "area", "barrier", "bridge", "building", "crossing", "crossing:signals",
    "crossing_ref", "cycleway", "door", "entrance", "est_width", "foot", "footway", "highway",
    "indoor", "junction", "lanes", "lanes:backward", "lanes:forward", "layer", "level", "location",
    "locked", "man_made", "maxspeed", "motor_vehicle", "motorcar", "motorroad", "office", "oneway",
    "oneway:foot", "path", "place", "public_transport", "railway", "restriction", "shop",
    "sidewalk", "sidewalk:both", "sidewalk:both:width", "sidewalk:left", "sidewalk:left:width",
    "sidewalk:right", "sidewalk:right:width", "sidewalk:width", "traffic_signals", "tunnel", "type",
    "vehicle", "width",
];

/// An element's tags, in lower case.
#[derive(Clone, Debug, Default)]
pub(super) struct Tags(Vec<(&'static str, Box<str>)>);

impl Tags {
    pub(super) fn insert(&mut self, key: &str, value: &str) {
        const LONGEST_VALUE: usize = 255;
        let known = KEYS.into_iter().find(|known| known.eq_ignore_ascii_case(key.trim()));
        if let Some(key) = known.filter(|key| self.get(key).is_empty()) {
            let value = value.trim();
            if !value.is_empty() && value.len() <= LONGEST_VALUE {
                self.0.push((key, value.to_lowercase().into()));
            }
        }
    }

    /// Empty where the key is absent.
    pub(super) fn get(&self, key: &str) -> &str {
        debug_assert!(KEYS.contains(&key), "`{key}` is not kept");
        self.0.iter().find(|tag| tag.0 == key).map_or("", |tag| &tag.1)
    }

    /// Whether the key is present with a value other than `no`.
    pub(super) fn has(&self, key: &str) -> bool {
        !matches!(self.get(key), "" | "no")
    }
}

impl<'a> FromIterator<(&'a str, &'a str)> for Tags {
    fn from_iter<I: IntoIterator<Item = (&'a str, &'a str)>>(pairs: I) -> Self {
        let mut tags = Self::default();
        pairs.into_iter().for_each(|(key, value)| tags.insert(key, value));
        tags
    }
}

#[derive(Debug, Default)]
pub(super) struct Way {
    pub(super) id: i64,
    pub(super) nodes: Vec<i64>,
    pub(super) tags: Tags,
}

impl Way {
    pub(super) fn is_closed(&self) -> bool {
        self.nodes.len() > 3 && self.nodes.first() == self.nodes.last()
    }
}

#[derive(Debug, Default)]
pub(super) struct Relation {
    pub(super) id: i64,
    /// Each member way, and whether it bounds a hole.
    pub(super) ways: Vec<(i64, bool)>,
    pub(super) turn: Restriction,
    pub(super) tags: Tags,
}

/// A turn from one way, by a node, onto another way.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Restriction {
    pub(super) from: Option<i64>,
    pub(super) via: Option<i64>,
    pub(super) to: Option<i64>,
    /// Whether every other turn is forbidden, and not this one.
    pub(super) is_only: bool,
}

impl Relation {
    pub(super) fn add_member(&mut self, is_way: bool, id: i64, role: &str) {
        let role = role.to_ascii_lowercase();
        self.ways.extend(is_way.then_some((id, role == "inner")));
        match (is_way, role.as_str()) {
            (true, "from") => self.turn.from = Some(id),
            (false, "via") => self.turn.via = Some(id),
            (true, "to") => self.turn.to = Some(id),
            _ => {}
        }
    }
}

/// After [`Extract::sort`], each list is in order of id, with no id twice.
#[derive(Debug, Default)]
pub(super) struct Extract {
    /// Longitude and latitude, in degrees.
    pub(super) nodes: Vec<(i64, DVec2)>,
    pub(super) tagged_nodes: Vec<(i64, Tags)>,
    pub(super) ways: Vec<Way>,
    pub(super) relations: Vec<Relation>,
    pub(super) restrictions: Vec<Restriction>,
    parts: usize,
}

impl Extract {
    pub(super) fn add_node(&mut self, id: i64, at: DVec2, tags: Tags) -> Result<(), Problem> {
        if !(at.x.abs() <= 180.0 && at.y.abs() <= 90.0) {
            return Err(Problem::new(format!(
                "node {id} has lat {} and lon {}; they must be within 90 and 180 degrees of zero",
                at.y, at.x
            )));
        }
        self.count(1 + 2 * tags.0.len())?;
        self.nodes.push((id, at));
        self.tagged_nodes.extend((!tags.0.is_empty()).then_some((id, tags)));
        Ok(())
    }

    pub(super) fn add_way(&mut self, way: Way) -> Result<(), Problem> {
        self.count(1 + way.nodes.len() + way.tags.0.len())?;
        self.ways.push(way);
        Ok(())
    }

    pub(super) fn add_relation(&mut self, relation: Relation) -> Result<(), Problem> {
        self.count(1 + relation.ways.len() + relation.tags.0.len())?;
        let rule = relation.tags.get("restriction");
        let turn = Restriction { is_only: rule.starts_with("only_"), ..relation.turn };
        self.restrictions.extend((turn.is_only || rule.starts_with("no_")).then_some(turn));
        self.relations.extend((relation.tags.get("type") == "multipolygon").then_some(relation));
        Ok(())
    }

    fn count(&mut self, parts: usize) -> Result<(), Problem> {
        self.parts += parts;
        if self.parts > MOST_PARTS { Err(too_large()) } else { Ok(()) }
    }

    /// Overpass writes ways before nodes, and may write an element twice, once without its tags.
    pub(super) fn sort(&mut self) {
        self.nodes.sort_by_key(|node| node.0);
        self.nodes.dedup_by_key(|node| node.0);
        self.tagged_nodes.sort_by_key(|node| node.0);
        self.tagged_nodes.dedup_by_key(|node| node.0);
        self.ways.sort_by_key(|way| (way.id, way.tags.0.is_empty()));
        self.ways.dedup_by_key(|way| way.id);
        self.relations.sort_by_key(|relation| relation.id);
        self.relations.dedup_by_key(|relation| relation.id);
    }

    /// A node's index in `nodes`.
    pub(super) fn node(&self, id: i64) -> Option<u32> {
        self.nodes.binary_search_by_key(&id, |node| node.0).ok().map(|index| index as u32)
    }

    /// The index of each node whose tags pass a test.
    pub(super) fn nodes_that(&self, test: fn(&Tags) -> bool) -> impl Iterator<Item = u32> {
        self.tagged_nodes
            .iter()
            .filter(move |node| test(&node.1))
            .filter_map(|node| self.node(node.0))
    }

    /// None for a node that was made up, and so lies past the end of `nodes`.
    pub(super) fn node_tags(&self, node: u32) -> Option<&Tags> {
        let id = self.nodes.get(node as usize)?.0;
        let index = self.tagged_nodes.binary_search_by_key(&id, |node| node.0).ok()?;
        Some(&self.tagged_nodes[index].1)
    }

    pub(super) fn way(&self, id: i64) -> Option<&Way> {
        self.ways.binary_search_by_key(&id, |way| way.id).ok().map(|index| &self.ways[index])
    }
}

pub(super) fn too_large() -> Problem {
    Problem::new(format!(
        "the extract holds more than the limit of {MOST_PARTS} nodes, tags and references; \
         cut out a smaller part, as with `osmium extract`"
    ))
}
