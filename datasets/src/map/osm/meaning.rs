//! What tags mean to a walker. The rules follow the OpenStreetMap wiki's pages for each key.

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

pub(super) fn use_of(tags: &Tags) -> Option<Use> {
    let path = |usual: f32, lane_tags: u32| {
        let width = width(tags).unwrap_or(usual).clamp(LEAST_WIDTH, MOST_WIDTH);
        let signalled = lane_tags == lane::CROSSING && has_signals(tags);
        may_walk(tags).then_some(Use::Path(Path { width, tags: lane_tags, signalled }))
    };
    let is = |kind| ["footway", "path", "cycleway"].iter().any(|key| tags.get(key) == kind);
    match tags.get("highway") {
        "cycleway" | "bridleway" if !invites_walkers(tags) => None,
        "footway" | "path" | "cycleway" if is("crossing") => path(USUAL_WIDTH, lane::CROSSING),
        "footway" | "path" | "cycleway" if is("sidewalk") => path(USUAL_WIDTH, lane::PAVEMENT),
        "footway" | "path" | "cycleway" | "bridleway" | "corridor" | "track" => {
            path(USUAL_WIDTH, lane::FOOTWAY)
        }
        "pedestrian" => path(6.0, lane::FOOTWAY),
        "steps" => path(USUAL_WIDTH, lane::STEPS),
        "service" | "living_street" => path(4.0, lane::ROAD),
        "residential" | "unclassified" | "road" if has_no_pavement(tags) => path(5.0, lane::ROAD),
        "residential" | "unclassified" | "road" | "tertiary" | "tertiary_link" | "secondary"
        | "secondary_link" | "primary" | "primary_link" => Some(road(tags, Paving::Paved)),
        "trunk" | "trunk_link" => Some(road(tags, Paving::Forbidden)),
        _ => None,
    }
}

/// Whether a closed way or a multipolygon is open ground to walk over.
pub(super) fn is_square(tags: &Tags, multipolygon: bool) -> bool {
    let walked = matches!(tags.get("highway"), "pedestrian" | "footway" | "path" | "corridor");
    let square = tags.get("place") == "square" && matches!(tags.get("highway"), "" | "pedestrian");
    (square || (walked && (multipolygon || tags.has("area")))) && may_walk(tags)
}

fn invites_walkers(tags: &Tags) -> bool {
    matches!(tags.get("foot"), "yes" | "designated" | "permissive" | "destination")
}

fn may_walk(tags: &Tags) -> bool {
    let barred = |key| matches!(tags.get(key), "no" | "private");
    invites_walkers(tags) || !(barred("foot") || barred("access"))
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
            "" if tags.get("foot") != "use_sidepath" => untagged,
            _ => Paving::Spare,
        };
        let keys = [["sidewalk:left:width", "sidewalk:right:width"][side], "sidewalk:both:width"];
        let width = keys.into_iter().chain(["sidewalk:width"]).find_map(|k| metres(tags.get(k)));
        Side { paving, width: width.unwrap_or(USUAL_WIDTH).clamp(LEAST_WIDTH, MOST_WIDTH) }
    });
    Use::Road(Road { half_width, sides })
}

fn width(tags: &Tags) -> Option<f32> {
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
    let lit = ["traffic_signals", "pelican", "toucan", "puffin"];
    tags.has("crossing:signals") || tags.get("crossing").split(';').any(|kind| lit.contains(&kind))
}

pub(super) fn is_crossing(tags: &Tags) -> bool {
    tags.get("crossing") != "no" && (tags.get("highway") == "crossing" || tags.has("crossing"))
}

/// Above 0 on bridges and upper floors, below it in tunnels.
pub(super) fn level(tags: &Tags) -> i8 {
    let first = |key| tags.get(key).split(';').next()?.trim().parse::<f32>().ok();
    let given = first("layer").filter(|&layer| layer != 0.0).or_else(|| first("level"));
    match given.map(|level| level.round().clamp(-20.0, 20.0) as i8) {
        _ if tags.get("tunnel") == "building_passage" => 0,
        None | Some(0) if tags.has("bridge") => 1,
        None | Some(0) if tags.has("tunnel") => -1,
        level => level.unwrap_or(0),
    }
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
