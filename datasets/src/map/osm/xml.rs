//! OpenStreetMap XML, as the website, JOSM, Overpass and osmium write it.

use super::extract::{Extract, Relation, Tags, Way};
use super::versions::{Kind, Versions};
use crate::TextFile;
use glam::DVec2;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use std::borrow::Cow;
use std::collections::HashMap;
use std::str::FromStr;
use throng_layers::Problem;

const MOST_DEPTH: usize = 16;

pub(super) fn read(file: &TextFile, versions: &mut Versions) -> Result<Extract, Problem> {
    let mut reader = Reader::from_str(file.text());
    reader.config_mut().expand_empty_elements = true;
    let mut document = Document::default();
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|error| {
            let cause = format!("the XML is damaged or cut off: {error}");
            file.problem(reader.error_position() as usize, cause)
        })?;
        match event {
            Event::Start(tag) => document.open(&tag, versions),
            Event::End(_) => document.close(),
            Event::Text(_) => document.text(&file.text()[start..reader.buffer_position() as usize]),
            Event::Eof if document.depth == 0 && document.rooted => {
                return document.finish().map_err(|problem| problem.at(&file.whole()));
            }
            Event::Eof if document.rooted => Err(Problem::new("the file is cut off before </osm>")),
            Event::Eof => Err(Problem::new("this is not an OpenStreetMap file: it has no <osm>")),
            _ => Ok(()),
        }
        .map_err(|problem| problem.at(&file.origin(start)))?;
    }
}

#[derive(Default)]
struct Document {
    extract: Extract,
    depth: usize,
    rooted: bool,
    /// The child of `<osm>` that is open.
    element: Element,
    tags: Tags,
    in_member_way: bool,
    /// Overpass's `out geom` gives a member's positions inside it, with no ids for its nodes.
    /// One that lies outside the query's box has no position.
    drawn: Vec<(i64, Vec<Option<DVec2>>)>,
}

#[derive(Default)]
enum Element {
    Node(i64, DVec2),
    Way(Way),
    Relation(Relation),
    Remark,
    #[default]
    Ignored,
}

impl Document {
    fn open(&mut self, tag: &BytesStart<'_>, versions: &mut Versions) -> Result<(), Problem> {
        self.depth += 1;
        let name = tag.local_name().into_inner();
        match self.depth {
            1 if name.eq_ignore_ascii_case("osm") => self.rooted = true,
            1 => {
                let cause =
                    format!("this is not an OpenStreetMap file: it holds <{name}>, not <osm>");
                return Err(Problem::new(cause));
            }
            2 => self.element = element(&name.to_ascii_lowercase(), tag, versions)?,
            3 => self.add_child(&name.to_ascii_lowercase(), tag)?,
            4 if name.eq_ignore_ascii_case("nd") => self.draw_member(tag)?,
            4..=MOST_DEPTH => {}
            _ => return Err(Problem::new(format!("elements nest deeper than {MOST_DEPTH}"))),
        }
        Ok(())
    }

    fn add_child(&mut self, name: &str, tag: &BytesStart<'_>) -> Result<(), Problem> {
        self.in_member_way = false;
        match (name, &mut self.element) {
            ("tag", _) => {
                let [key, value] = attributes(tag, ["k", "v"])?;
                self.tags.insert(&key, &value);
            }
            ("nd", Element::Way(way)) => {
                let [id, lon, lat] = attributes(tag, ["ref", "lon", "lat"])?;
                let id = number("ref", &id)?;
                way.nodes.push(id);
                // Overpass's `out geom` gives the positions here, and no nodes.
                if !lat.is_empty() {
                    self.extract.add_node(id, position(&lon, &lat)?, Tags::default())?;
                }
            }
            ("member", Element::Relation(relation)) => {
                let [kind, id, role] = attributes(tag, ["type", "ref", "role"])?;
                if kind.eq_ignore_ascii_case("way") {
                    self.drawn.pop_if(|(_, points)| points.is_empty());
                    let id = number("ref", &id)?;
                    self.in_member_way = true;
                    relation.add_member(true, id, &role);
                    self.drawn.push((id, Vec::new()));
                } else if kind.eq_ignore_ascii_case("node") && role.eq_ignore_ascii_case("via") {
                    relation.add_member(false, number("ref", &id)?, &role);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn draw_member(&mut self, tag: &BytesStart<'_>) -> Result<(), Problem> {
        if let Some((_, points)) = self.drawn.last_mut().filter(|_| self.in_member_way) {
            let [lon, lat] = attributes(tag, ["lon", "lat"])?;
            points.push((!lat.is_empty()).then(|| position(&lon, &lat)).transpose()?);
        }
        Ok(())
    }

    /// Makes ways of the drawn members. A point is the node that stands there, or a new one.
    fn finish(mut self) -> Result<Extract, Problem> {
        self.drawn.retain(|(_, points)| !points.is_empty() && points.iter().all(Option::is_some));
        let key = |at: DVec2| at.to_array().map(f64::to_bits);
        let known = self.extract.nodes.iter().filter(|_| !self.drawn.is_empty());
        let mut ids: HashMap<_, i64> = known.map(|&(id, at)| (key(at), id)).collect();
        for (id, points) in self.drawn {
            let mut way = Way { id, ..Way::default() };
            for at in points.into_iter().flatten() {
                let unused = i64::MIN + ids.len() as i64;
                let node = *ids.entry(key(at)).or_insert(unused);
                self.extract.add_node(node, at, Tags::default())?;
                way.nodes.push(node);
            }
            self.extract.add_way(way)?;
        }
        Ok(self.extract)
    }

    fn close(&mut self) -> Result<(), Problem> {
        self.depth = self.depth.saturating_sub(1);
        if self.depth != 1 {
            return Ok(());
        }
        let tags = std::mem::take(&mut self.tags);
        match std::mem::take(&mut self.element) {
            Element::Node(id, at) => self.extract.add_node(id, at, tags),
            Element::Way(way) => self.extract.add_way(Way { tags, ..way }),
            Element::Relation(relation) => self.extract.add_relation(Relation { tags, ..relation }),
            Element::Remark | Element::Ignored => Ok(()),
        }
    }

    /// When a query runs out of time or memory, Overpass ends the file neatly and says so here.
    fn text(&self, text: &str) -> Result<(), Problem> {
        if matches!(self.element, Element::Remark) && text.contains("error") {
            return Err(Problem::new(format!("the download is incomplete: {}", text.trim())));
        }
        Ok(())
    }
}

fn element(name: &str, tag: &BytesStart<'_>, versions: &mut Versions) -> Result<Element, Problem> {
    let [id, lon, lat, action, visible, version] =
        attributes(tag, ["id", "lon", "lat", "action", "visible", "version"])?;
    let kind = match name {
        "node" => Kind::Node,
        "way" => Kind::Way,
        "relation" => Kind::Relation,
        "remark" => return Ok(Element::Remark),
        _ => return Ok(Element::Ignored),
    };
    let id = number("id", &id)?;
    let deleted = action.eq_ignore_ascii_case("delete") || visible.eq_ignore_ascii_case("false");
    Ok(match kind {
        _ if !versions.admit(kind, id, version.trim().parse().ok()) || deleted => Element::Ignored,
        Kind::Node => Element::Node(id, position(&lon, &lat)?),
        Kind::Way => Element::Way(Way { id, ..Way::default() }),
        Kind::Relation => Element::Relation(Relation { id, ..Relation::default() }),
    })
}

/// The values of the named attributes, empty where absent.
fn attributes<'a, const N: usize>(
    tag: &'a BytesStart<'_>,
    names: [&str; N],
) -> Result<[Cow<'a, str>; N], Problem> {
    let mut values = [const { Cow::Borrowed("") }; N];
    for attribute in tag.attributes().with_checks(false) {
        let attribute =
            attribute.map_err(|error| Problem::new(format!("the XML is damaged: {error}")))?;
        if let Some(at) = names.iter().position(|name| name.eq_ignore_ascii_case(attribute.key.0)) {
            // A name with a stray `&` in it is no reason to refuse a map.
            let unescaped = match quick_xml::escape::unescape(&attribute.value) {
                Ok(Cow::Owned(text)) => Some(Cow::Owned(text)),
                _ => None,
            };
            values[at] = unescaped.unwrap_or(attribute.value);
        }
    }
    Ok(values)
}

fn position(lon: &str, lat: &str) -> Result<DVec2, Problem> {
    Ok(DVec2::new(number("lon", lon)?, number("lat", lat)?))
}

fn number<T: FromStr>(name: &str, text: &str) -> Result<T, Problem> {
    text.trim().parse().map_err(|_| match text {
        "" => Problem::new(format!("the `{name}` attribute is missing")),
        _ => Problem::new(format!("`{name}` must be a number, not `{text:.40}`")),
    })
}
