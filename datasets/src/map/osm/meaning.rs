//! What tags mean to a walker. The rules follow the OpenStreetMap wiki's pages for each key.

use super::access::{has_sidepath, invites_walkers, may_walk};
use super::extract::Tags;
use crate::map::{kinds, tags as lane};

/// Metres. Narrower ways are widened to this, so that two people can pass.
pub(super) const LEAST_WIDTH: f32 = 2.0;
/// Metres. Wider ways are narrowed to this: such a tag is usually about a square or a mistake.
const MOST_WIDTH: f32 = 15.0;
/// Metres, where no tag says.
pub(super) const USUAL_WIDTH: f32 = 3.0;
const TRAFFIC_LANE: f32 = 3.2;

#[derive(Clone, Copy, Debug)]
pub(super) enum Use {
    /// Walked along its own line.
    Path(Path),
    /// Walked beside.
    Road(Road),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Path {
    /// Metres.
    pub(super) width: f32,
    pub(super) tags: u32,
    pub(super) signalled: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Road {
    /// Metres from the middle to a kerb.
    pub(super) half_width: f32,
    /// Left and right, facing along the way.
    pub(super) sides: [Side; 2],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    pub(super) paving: Paving,
    /// Metres.
    pub(super) width: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Paving {
    Paved,
    /// Not paved, or mapped as a way of its own: walked only where nothing else connects.
    Spare,
    Forbidden,
}

impl Use {
    /// Whether anyone may walk on it or beside it.
    pub(super) fn is_walked(&self) -> bool {
        match self {
            Self::Path(_) => true,
            Self::Road(road) => road.sides.iter().any(|side| side.paving != Paving::Forbidden),
        }
    }
}

/// The value of `highway`, or its like for the ground that is mapped under another key.
pub(super) fn kind(tags: &Tags) -> &str {
    match tags.get("highway") {
        "" if [tags.get("railway"), tags.get("public_transport")].contains(&"platform") => {
            "platform"
        }
        "" if tags.get("man_made") == "pier" => "pier",
        "" if matches!(tags.get("indoor"), "corridor" | "area") => "corridor",
        kind => kind,
    }
}

/// `lit` is whether one of the way's nodes is a crossing with lights.
pub(super) fn use_of(tags: &Tags, lit: bool) -> Option<Use> {
    let aside = has_sidepath(tags);
    let path = |usual: f32, lane_tags: u32| {
        let width = width(tags).unwrap_or(usual).clamp(LEAST_WIDTH, MOST_WIDTH);
        let signalled = lane_tags == lane::CROSSING && has_signals(tags);
        (may_walk(tags) && !aside).then_some(Use::Path(Path { width, tags: lane_tags, signalled }))
    };
    let shared = |usual: f32| match path(usual, lane::ROAD) {
        _ if aside => Some(road(tags, Paving::Spare)),
        // Lights part walkers from traffic, so here they keep to its edges.
        Some(Use::Path(Path { width, .. })) if lit => {
            let paving = |side| match sidewalk(tags, side) {
                "separate" => Paving::Spare,
                _ => Paving::Paved,
            };
            let sides = [0, 1].map(|side| Side { paving: paving(side), width: USUAL_WIDTH });
            Some(Use::Road(Road { half_width: width.max(4.0) / 2.0, sides }))
        }
        path => path,
    };
    let is = |kind| ["footway", "path", "cycleway"].iter().any(|key| tags.get(key) == kind);
    let paved = [0, 1].into_iter().any(|side| sidewalk(tags, side) == "yes");
    match kind(tags) {
        "" | "no" | "construction" | "proposed" | "planned" | "abandoned" | "razed" => None,
        _ if tags.has("motorroad") && !invites_walkers(tags) => Some(road(tags, Paving::Forbidden)),
        "cycleway" | "bridleway" if !invites_walkers(tags) => None,
        "footway" | "path" | "cycleway" if is("crossing") => path(USUAL_WIDTH, lane::CROSSING),
        "footway" | "path" | "cycleway" if is("sidewalk") => path(USUAL_WIDTH, lane::PAVEMENT),
        "footway" | "path" | "cycleway" | "bridleway" | "corridor" | "track" | "platform"
        | "pier" | "elevator" => path(USUAL_WIDTH, lane::FOOTWAY),
        "pedestrian" => path(6.0, lane::FOOTWAY),
        "steps" => path(USUAL_WIDTH, lane::STEPS),
        "service" | "living_street" => shared(4.0),
        "residential" | "unclassified" | "road" if has_no_pavement(tags) => shared(5.0),
        "residential" | "unclassified" | "road" | "tertiary" | "tertiary_link" | "secondary"
        | "secondary_link" | "primary" | "primary_link" => Some(road(tags, Paving::Paved)),
        "trunk" | "trunk_link" | "busway" if invites_walkers(tags) => {
            Some(road(tags, Paving::Paved))
        }
        "trunk" | "trunk_link" => Some(road(tags, Paving::Forbidden)),
        "busway" | "motorway" | "motorway_link" => paved.then(|| road(tags, Paving::Forbidden)),
        _ if invites_walkers(tags) => path(USUAL_WIDTH, lane::FOOTWAY),
        _ => None,
    }
}

/// The lane tags of a closed way or a multipolygon that is open ground to walk over.
///
/// `place=square` alone is not: it outlines a square's roads and buildings too.
pub(super) fn floor_tags(tags: &Tags, multipolygon: bool) -> Option<u32> {
    let kind = kind(tags);
    // Nobody maps a ring of these as a line.
    let implied = matches!(kind, "platform" | "pier" | "elevator")
        || tags.get("highway").is_empty()
        || tags.get("place") == "square";
    if !(multipolygon || tags.has("area") || (implied && tags.get("area") != "no")) {
        return None;
    }
    match use_of(tags, false)? {
        Use::Path(path) if path.tags & (lane::ROAD | lane::STEPS) != 0 => Some(path.tags),
        Use::Path(_) => Some(lane::SQUARE),
        road => (road.is_walked() && matches!(kind, "residential" | "unclassified" | "road"))
            .then_some(lane::ROAD),
    }
}

fn has_no_pavement(tags: &Tags) -> bool {
    [0, 1].into_iter().all(|side| matches!(sidewalk(tags, side), "no" | "none"))
}

/// `yes`, `no`, `separate` or nothing, from whichever of the tagging schemes is used.
fn sidewalk(tags: &Tags, side: usize) -> &str {
    let own = [["sidewalk:left", "sidewalk:right"][side], "sidewalk:both"];
    let own = own.into_iter().map(|key| tags.get(key)).find(|value| !value.is_empty());
    own.unwrap_or(match (tags.get("sidewalk"), side) {
        ("both", _) | ("left", 0) | ("right", 1) => "yes",
        ("left" | "right", _) => "no",
        (value, _) => value,
    })
}

fn road(tags: &Tags, untagged: Paving) -> Use {
    let usual_lanes = if tags.has("oneway") { 1.5 } else { 2.0 };
    let lanes = metres(tags.get("lanes")).unwrap_or(usual_lanes);
    let half_width = width(tags).unwrap_or(lanes * TRAFFIC_LANE).clamp(4.0, 30.0) / 2.0;
    let sides = [0, 1].map(|side| {
        let paving = match sidewalk(tags, side) {
            _ if !may_walk(tags) => Paving::Forbidden,
            "yes" => Paving::Paved,
            _ if untagged == Paving::Forbidden => untagged,
            "" if !has_sidepath(tags) => untagged,
            _ => Paving::Spare,
        };
        let keys = [["sidewalk:left:width", "sidewalk:right:width"][side], "sidewalk:both:width"];
        let width = keys.into_iter().chain(["sidewalk:width"]).find_map(|k| metres(tags.get(k)));
        Side { paving, width: width.unwrap_or(USUAL_WIDTH).clamp(LEAST_WIDTH, MOST_WIDTH) }
    });
    Use::Road(Road { half_width, sides })
}

pub(super) fn width(tags: &Tags) -> Option<f32> {
    metres(tags.get("width")).or_else(|| metres(tags.get("est_width")))
}

pub(super) fn has_unreadable_width(tags: &Tags) -> bool {
    !tags.get("width").is_empty() && width(tags).is_none()
}

/// Reads `2.5`, `2,5`, `2.5 m`, `250 cm`, `8 ft`, `6'` and `6'6"`; of `2;3` or `2-3`, the first.
fn metres(text: &str) -> Option<f32> {
    const FOOT: f32 = 0.3048;
    let text = text.split([';', '-']).next()?.replace(',', ".");
    let digits = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    let number: f32 = text[..digits].parse().ok()?;
    let metres = match text[digits..].trim() {
        "" | "m" | "metre" | "metres" | "meter" | "meters" => number,
        "cm" => number / 100.0,
        "ft" | "feet" | "foot" | "'" | "′" | "’" => number * FOOT,
        "\"" | "″" | "in" => number * FOOT / 12.0,
        rest => {
            let inches = rest.strip_prefix(['\'', '′', '’'])?.trim_end_matches(['"', '″', '”']);
            (number + inches.trim().parse::<f32>().ok()? / 12.0) * FOOT
        }
    };
    (metres > 0.0 && metres.is_finite()).then_some(metres)
}

/// Whether a crossing, as a node or as a way, has lights for walkers.
pub(super) fn has_signals(tags: &Tags) -> bool {
    let is_lit = |kind| matches!(kind, "traffic_signals" | "pelican" | "toucan" | "puffin");
    let mut kinds = ["crossing", "crossing_ref"].into_iter().flat_map(|k| tags.get(k).split(';'));
    let at_lights = tags.get("highway") == "traffic_signals"
        && !matches!(tags.get("crossing"), "uncontrolled" | "unmarked" | "informal");
    match tags.get("crossing:signals") {
        "" => kinds.any(|kind| is_lit(kind.trim())) || (at_lights && is_crossing(tags)),
        signals => signals != "no",
    }
}

pub(super) fn is_crossing(tags: &Tags) -> bool {
    let mapped = tags.get("highway") == "crossing"
        || tags.has("crossing")
        || tags.has("crossing:signals")
        || tags.get("traffic_signals").contains("crossing");
    mapped && !forbids_crossing(tags)
}

pub(super) fn forbids_crossing(tags: &Tags) -> bool {
    tags.get("crossing") == "no"
}

/// Above 0 on bridges and upper floors, below it in tunnels.
///
/// `level` is the storey. `layer` only orders what overlaps, so a whole station may have one.
pub(super) fn level(tags: &Tags) -> i8 {
    let (storeys, layers) = (storeys(tags.get("level")), storeys(tags.get("layer")));
    // Stairs go on the storey that is not the street's, or they would join whatever they pass.
    let off_ground = |levels: &[i8]| levels.iter().copied().find(|&level| level != 0);
    let underground = tags.has("tunnel") || tags.get("location") == "underground";
    match (off_ground(&storeys), off_ground(&layers)) {
        (Some(storey), _) => storey,
        _ if tags.get("tunnel") == "building_passage" => 0,
        (_, Some(layer)) if storeys.is_empty() || underground || tags.has("bridge") => layer,
        _ if tags.has("bridge") => 1,
        _ => -i8::from(underground),
    }
}

/// Reads `2`, `1.5`, `0;1`, `0,1` and the ends of a range such as `0-3` or `-2--1`.
fn storeys(text: &str) -> Vec<i8> {
    let ends = text.split([';', ',']).map(str::trim).flat_map(|range| {
        let dash = range.match_indices('-').map(|(at, _)| at).find(|&at| at > 0);
        dash.map_or([range, ""], |at| [&range[..at], &range[at + 1..]])
    });
    ends.filter_map(|end| end.trim().parse::<f32>().ok()).map(|level| level.round() as i8).collect()
}

/// The kind of place that a café, a shop, an office or a bench is.
pub(super) fn amenity_kind(tags: &Tags) -> Option<&'static str> {
    match tags.get("amenity") {
        "cafe" | "restaurant" | "fast_food" | "food_court" | "pub" | "bar" | "ice_cream" => {
            Some(kinds::CAFE)
        }
        "bench" => Some(kinds::BENCH),
        "marketplace" => Some(kinds::SHOP),
        _ if tags.has("shop") && tags.get("shop") != "vacant" => Some(kinds::SHOP),
        _ => tags.has("office").then_some(kinds::WORK),
    }
}

/// What a building is used for. One that does not say is taken to hold both homes and work.
pub(super) fn building_kinds(tags: &Tags) -> &'static [&'static str] {
    match tags.get("building") {
        "" | "no" | "roof" | "garage" | "garages" | "shed" | "carport" | "service" | "ruins" => &[],
        "apartments" | "residential" | "house" | "detached" | "semidetached_house" | "terrace"
        | "dormitory" | "bungalow" | "hotel" => &[kinds::HOME],
        "yes" => &[kinds::HOME, kinds::WORK],
        _ => &[kinds::WORK],
    }
}
