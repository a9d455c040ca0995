//! Ways cut into straight pieces, with the pavements that something else already stands in for.

use super::access;
use super::extract::Extract;
use super::meaning::{self, Paving, Use};
use crate::map::tags;
use glam::Vec2;
use rstar::primitives::{GeomWithData, Line};
use rstar::{AABB, RTree};
use std::collections::BTreeMap;

/// Metres beyond a kerb in which a parallel way takes the place of the road's own pavement.
const BESIDE: f32 = 9.0;
/// The cosine of the widest angle that counts as parallel.
const PARALLEL: f32 = 0.85;

/// Ways looked at beside one road, which bounds the work where a file piles up thousands.
const MOST_NEIGHBOURS: usize = 100;

#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    /// Indices of the extract's nodes.
    pub(super) ends: [u32; 2],
    pub(super) level: i8,
    pub(super) used: Use,
}

/// The pieces of every way that walkers use. A way is cut where a node is missing.
pub(super) fn cut(extract: &Extract, notes: &mut Vec<String>) -> Vec<Segment> {
    let mut segments = Vec::new();
    let (mut clipped, mut unreadable, mut closed, mut one_way) = (0, 0, 0, 0);
    let mut aside = 0;
    let mut unwalked: BTreeMap<&str, usize> = BTreeMap::new();
    for way in extract.ways.iter().filter(|way| !meaning::kind(&way.tags).is_empty()) {
        if way.is_closed() && meaning::floor_tags(&way.tags, false).is_some() {
            continue;
        }
        let nodes: Vec<_> = way.nodes.iter().map(|&id| extract.node(id)).collect();
        let mut node_tags = nodes.iter().filter_map(|&node| extract.node_tags(node?));
        let used = meaning::use_of(&way.tags, node_tags.any(meaning::has_signals));
        match used {
            Some(used) if used.is_walked() && access::has_sidepath(&way.tags) => aside += 1,
            Some(used) if used.is_walked() => one_way += usize::from(way.tags.has("oneway:foot")),
            _ if access::is_barred(&way.tags) => closed += 1,
            _ => *unwalked.entry(meaning::kind(&way.tags)).or_default() += 1,
        }
        let Some(used) = used else { continue };
        let level = meaning::level(&way.tags);
        clipped += usize::from(nodes.contains(&None));
        unreadable += usize::from(meaning::has_unreadable_width(&way.tags));
        let pairs = nodes.windows(2).filter_map(|pair| Some([pair[0]?, pair[1]?]));
        segments.extend(pairs.filter(|[a, b]| a != b).map(|ends| Segment { ends, level, used }));
    }
    super::note(notes, "ways cut short, as they name missing nodes", clipped);
    super::note(notes, "ways given the usual width, as their `width` is unreadable", unreadable);
    super::note(notes, "ways dropped, as they are closed to walkers", closed);
    super::note(
        notes,
        "roads with `foot=use_sidepath`, walked only if nothing else connects",
        aside,
    );
    super::note(notes, "ways walked in both directions, despite `oneway:foot`", one_way);
    if !unwalked.is_empty() {
        notes.push(format!("ways dropped, as their kind is not walked: {}", commonest(unwalked)));
    }
    segments
}

fn commonest(kinds: BTreeMap<&str, usize>) -> String {
    const MOST_LISTED: usize = 6;
    let mut kinds: Vec<_> = kinds.into_iter().collect();
    kinds.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let others: usize = kinds.iter().skip(MOST_LISTED).map(|(_, count)| count).sum();
    let listed = kinds.iter().take(MOST_LISTED);
    let listed =
        listed.map(|(kind, count)| format!("{count} `{:.30}`", kind.escape_debug().to_string()));
    listed.chain((others > 0).then(|| format!("{others} more"))).collect::<Vec<_>>().join(", ")
}

/// Many roads say nothing of their pavements although these are mapped beside them, and the two
/// halves of a divided road have none between them. Such sides become spare.
pub(super) fn spare_doubled_pavements(segments: &mut [Segment], nodes: &[Vec2]) {
    let ends = |segment: &Segment| segment.ends.map(|node| nodes[node as usize]);
    let stands_in = |segment: &&Segment| match segment.used {
        Use::Path(path) => path.tags & (tags::PAVEMENT | tags::FOOTWAY) != 0,
        Use::Road(_) => true,
    };
    let lines = segments.iter().filter(stands_in).map(|segment| {
        let [from, to] = ends(segment);
        GeomWithData::new(Line::new(from.to_array(), to.to_array()), segment.level)
    });
    let lines = RTree::bulk_load(lines.collect());

    for segment in segments {
        let [from, to] = ends(segment);
        let (level, forward) = (segment.level, (to - from).normalize_or_zero());
        let Use::Road(road) = &mut segment.used else { continue };
        let reach = road.half_width + BESIDE;
        let is_doubled = |point: Vec2, outward: Vec2| {
            let far = point + outward * reach;
            let (low, high) = (point.min(far) - 2.0, point.max(far) + 2.0);
            let around = AABB::from_corners(low.to_array(), high.to_array());
            lines.locate_in_envelope_intersecting(&around).take(MOST_NEIGHBOURS).any(|other| {
                let line = other.geom();
                let offset = Vec2::from(line.nearest_point(&point.to_array())) - point;
                let direction = (Vec2::from(line.to) - Vec2::from(line.from)).normalize_or_zero();
                other.data == level
                    && direction.dot(forward).abs() > PARALLEL
                    && (2.0..reach).contains(&offset.dot(outward))
                    && offset.dot(forward).abs() < offset.dot(outward)
            })
        };
        for (side, outward) in road.sides.iter_mut().zip([forward.perp(), -forward.perp()]) {
            let samples = [0.2, 0.5, 0.8].into_iter().map(|share| from + (to - from) * share);
            if side.paving == Paving::Paved
                && samples.filter(|&point| is_doubled(point, outward)).count() >= 2
            {
                side.paving = Paving::Spare;
            }
        }
    }
}
