//! Squares, buildings and amenities, from nodes, closed ways and multipolygons.

use super::extract::{self, Extract, Relation, Tags};
use super::squares::Square;
use super::{meaning, necks};
use crate::map::Outline;
use crate::map::frame::MOST_EXTENT;
use crate::map::furnish::Landmark;
use crate::map::outline::{coord, line_string};
use geo::{Contains, Polygon};
use glam::{DVec2, Vec2};
use std::collections::BTreeMap;
use throng_layers::Problem;
use throng_layers::map::Scenery;

/// Metres of a building's outline for each door.
const WALL_PER_DOOR: f32 = 30.0;
const MOST_DOORS: usize = 8;
/// Points that multipolygons may take from ways, or test holes against, in all.
const MOST_WORK: usize = 30_000_000;

/// A closed way or a multipolygon that means something here. Rings are indices of nodes.
pub(super) struct Shape<'a> {
    tags: &'a Tags,
    /// Its lane tags, if it is walked over.
    pub(super) floor: Option<u32>,
    pub(super) outers: Vec<Vec<u32>>,
    holes: Vec<Vec<u32>>,
}

pub(super) fn shapes<'a>(
    extract: &'a Extract,
    notes: &mut Vec<String>,
) -> Result<Vec<Shape<'a>>, Problem> {
    let matters = |tags: &Tags| tags.has("building") || meaning::amenity_kind(tags).is_some();
    let ring = |ids: &[i64]| ids.iter().map(|&id| extract.node(id)).collect::<Option<Vec<u32>>>();
    let rings = |ids: Vec<Vec<i64>>| ids.iter().map(|ids| ring(ids)).collect::<Option<Vec<_>>>();
    let (mut shapes, mut incomplete, mut work) = (Vec::new(), 0, 0);
    let mut add = |tags, floor, rings: Option<[Vec<Vec<u32>>; 2]>| match rings {
        Some([outers, holes]) => shapes.push(Shape { tags, floor, outers, holes }),
        None => incomplete += 1,
    };
    for way in &extract.ways {
        let floor = meaning::floor_tags(&way.tags, false);
        if way.is_closed() && (floor.is_some() || matters(&way.tags)) {
            add(&way.tags, floor, ring(&way.nodes[1..]).map(|ring| [vec![ring], Vec::new()]));
        }
    }
    for relation in &extract.relations {
        let floor = meaning::floor_tags(&relation.tags, true);
        if floor.is_some() || matters(&relation.tags) {
            let ways = relation.ways.iter().filter_map(|&(id, _)| extract.way(id));
            work += ways.map(|way| way.nodes.len()).sum::<usize>() * relation.ways.len().min(64);
            if work > MOST_WORK {
                return Err(extract::too_large());
            }
            let [outers, holes] = [false, true].map(|hole| rings(chain(extract, relation, hole)?));
            add(&relation.tags, floor, outers.zip(holes).map(<[_; 2]>::from));
        }
    }
    super::note(notes, "squares and buildings dropped, as parts of them are missing", incomplete);
    note_unwalked(extract, notes);
    Ok(shapes)
}

/// Counts the areas that look like ground and are not. A closed `highway` is counted with the ways.
fn note_unwalked(extract: &Extract, notes: &mut Vec<String>) {
    let ways = extract.ways.iter().map(|way| &way.tags);
    let relations = extract.relations.iter().map(|relation| &relation.tags);
    let outlines = ways.chain(relations.clone());
    let outlines =
        outlines.filter(|tags| tags.get("place") == "square" && meaning::kind(tags).is_empty());
    let what = "`place=square` outlines not walked over, as they have no `highway`";
    super::note(notes, what, outlines.count());
    let barred = relations.filter(|tags| {
        !meaning::kind(tags).is_empty() && meaning::floor_tags(tags, true).is_none()
    });
    super::note(notes, "multipolygons dropped, as they are not for walkers", barred.count());
}

/// Joins a multipolygon's outer or inner ways end to end. `None` if one is missing or a ring is open.
fn chain(extract: &Extract, relation: &Relation, holes: bool) -> Option<Vec<Vec<i64>>> {
    let members = relation.ways.iter().filter(|member| member.1 == holes);
    let ways: Vec<&[i64]> =
        members.map(|member| Some(&extract.way(member.0)?.nodes[..])).collect::<Option<_>>()?;
    let mut ending_at: BTreeMap<i64, Vec<usize>> = BTreeMap::new();
    for (index, way) in ways.iter().enumerate() {
        for &end in [way.first()?, way.last()?] {
            ending_at.entry(end).or_default().push(index);
        }
    }
    let mut used = vec![false; ways.len()];
    let mut rings = Vec::new();
    for first in 0..ways.len() {
        if std::mem::replace(&mut used[first], true) {
            continue;
        }
        let mut ring = ways[first].to_vec();
        while ring.first() != ring.last() {
            let end = *ring.last()?;
            let candidates = ending_at.get_mut(&end)?;
            let next = std::iter::from_fn(|| candidates.pop()).find(|&way| !used[way])?;
            used[next] = true;
            match ways[next] {
                [start, rest @ ..] if *start == end => ring.extend(rest),
                way => ring.extend(way.iter().rev().skip(1)),
            }
        }
        ring.pop();
        rings.extend((ring.len() >= 3).then_some(ring));
    }
    Some(rings)
}

pub(super) fn squares(
    shapes: &[Shape<'_>],
    nodes: &[Vec2],
    notes: &mut Vec<String>,
) -> Vec<Square> {
    let points = |ring: &Vec<u32>| -> Vec<DVec2> {
        ring.iter().map(|&node| nodes[node as usize].as_dvec2()).collect()
    };
    let (mut squares, mut crossed, mut narrow) = (Vec::new(), 0, 0);
    for (shape, tags) in shapes.iter().filter_map(|shape| Some((shape, shape.floor?))) {
        for outer in &shape.outers {
            let polygon = Polygon::new(line_string(&points(outer)), Vec::new());
            let within =
                |hole: &&Vec<u32>| points(hole).iter().any(|&at| polygon.contains(&coord(at)));
            let rings: Vec<_> =
                std::iter::once(outer).chain(shape.holes.iter().filter(within)).collect();
            match Outline::new(rings.iter().copied().map(points).collect()) {
                Ok(outline) => {
                    let outline =
                        necks::widened(&outline).inspect(|_| narrow += 1).unwrap_or(outline);
                    let nodes = rings.into_iter().flatten().copied().collect();
                    squares.push(Square::new(outline, nodes, meaning::level(shape.tags), tags));
                }
                Err(_) => crossed += 1,
            }
        }
    }
    super::note(notes, "squares dropped, as their outlines cross themselves", crossed);
    super::note(notes, "squares widened where two people could not pass", narrow);
    squares
}

/// The buildings to draw, and everything that becomes a place: amenities first, as they are exact.
pub(super) fn landmarks(
    extract: &Extract,
    shapes: &[Shape<'_>],
    nodes: &[Vec2],
) -> (Vec<Scenery>, Vec<Landmark>) {
    let amenity = |tags, position| Some(Landmark { kind: meaning::amenity_kind(tags)?, position });
    let tagged = extract.tagged_nodes.iter();
    let mut amenities: Vec<Landmark> =
        tagged.filter_map(|(id, tags)| amenity(tags, nodes[extract.node(*id)? as usize])).collect();
    let (mut scenery, mut doors) = (Vec::new(), Vec::new());
    for (shape, ring) in shapes.iter().flat_map(|s| s.outers.iter().map(move |ring| (s, ring))) {
        let outline: Vec<Vec2> = ring.iter().map(|&node| nodes[node as usize]).collect();
        if outline.iter().any(|point| f64::from(point.abs().max_element()) > MOST_EXTENT) {
            continue;
        }
        amenities.extend(amenity(shape.tags, outline.iter().sum::<Vec2>() / outline.len() as f32));
        if shape.tags.has("building") {
            let kinds = meaning::building_kinds(shape.tags).iter().cycle().skip(scenery.len() % 2);
            let positions = doors_of(&outline);
            doors.extend(kinds.zip(positions).map(|(kind, position)| Landmark { kind, position }));
            scenery.push(Scenery { outline, __non_exhaustive: () });
        }
    }
    amenities.extend(doors);
    (scenery, amenities)
}

/// Points spread evenly round an outline: a larger building takes in more people.
fn doors_of(outline: &[Vec2]) -> Vec<Vec2> {
    let sides = || outline.iter().zip(outline.iter().cycle().skip(1));
    let length: f32 = sides().map(|(from, to)| from.distance(*to)).sum();
    let count = ((length / WALL_PER_DOOR) as usize).clamp(1, MOST_DOORS);
    let (mut doors, mut walked) = (Vec::new(), 0.0);
    for (&from, &to) in sides() {
        let (along, side) = (to - from).normalize_and_length();
        loop {
            let next = length * (doors.len() as f32 + 0.5) / count as f32 - walked;
            if doors.len() == count || next > side {
                break;
            }
            doors.push(from + along * next);
        }
        walked += side;
    }
    doors
}
