//! What tags mean to a driver, after the OpenStreetMap wiki's pages for each key.

use super::extract::{Extract, Restriction, Tags};
use super::meaning;
use crate::map::roads::{Piece, assemble};
use glam::{DVec2, Vec2};
use std::collections::BTreeMap;
use throng_layers::map::{Road, Roads};

/// Each kind that is driven, with its priority, and its limit in km/h where no tag gives one. Service
/// roads and tracks are not: they lead to yards and parking.
const KINDS: [(&str, u8, f32); 9] = [
    ("motorway", 6, 100.0),
    ("trunk", 5, 60.0),
    ("primary", 4, 50.0),
    ("secondary", 3, 50.0),
    ("tertiary", 2, 40.0),
    ("unclassified", 1, 30.0),
    ("residential", 1, 30.0),
    ("road", 1, 30.0),
    ("living_street", 0, 12.0),
];
const ROUNDABOUT: u8 = 9;
/// Metres from a junction within which lights are that junction's.
const LIGHTS_AT: f32 = 30.0;
/// West, south, east and north, in degrees, of the larger lands where traffic keeps left.
const KEEPING_LEFT: [[f64; 4]; 9] = [
    [-11.0, 49.9, 1.45, 61.0],
    [1.45, 51.1, 1.8, 53.0],
    [129.6, 30.0, 142.1, 41.6],
    [139.3, 41.3, 146.0, 45.6],
    [112.0, -48.0, 179.0, -10.0],
    [68.0, 5.9, 90.0, 29.0],
    [95.0, -11.0, 116.0, 7.0],
    [98.5, 7.0, 102.3, 17.8],
    [16.5, -35.0, 36.0, -18.0],
];

/// `middle` is the map's longitude and latitude. What is dropped is told in the roads' own notes.
pub(super) fn roads(extract: &Extract, nodes: &[Vec2], middle: DVec2) -> Roads {
    let (mut pieces, mut of_way) = (Vec::new(), BTreeMap::new());
    for (way, like) in extract.ways.iter().filter_map(|way| Some((way, road(&way.tags)?))) {
        let first = pieces.len();
        let ends = way
            .nodes
            .windows(2)
            .filter_map(|pair| Some([extract.node(pair[0])?, extract.node(pair[1])?]));
        let is_sound = |ends: &[u32; 2]| {
            let [from, to] = ends.map(|node| nodes[node as usize]);
            from != to
                && f64::from(from.abs().max(to.abs()).max_element()) < crate::map::MOST_EXTENT
        };
        pieces.extend(ends.filter(is_sound).map(|ends| Piece { ends, like: like.clone() }));
        of_way.insert(way.id, first..pieces.len());
    }
    let mut roads = Roads::default();
    let road_of;
    (roads.all, road_of) = assemble(nodes, &pieces);

    let mut meeting = BTreeMap::<u32, Vec<u32>>::new();
    (0..).zip(&roads.all).for_each(|(at, road)| {
        road.ends.into_iter().for_each(|end| meeting.entry(end).or_default().push(at))
    });
    let bans = |restriction: &Restriction| {
        let via = extract.node(restriction.via?)?;
        let at_via = |way: i64| {
            Some(road_of[of_way.get(&way)?.clone().find(|&it| pieces[it].ends.contains(&via))?])
        };
        let (from, to) = (at_via(restriction.from?)?, at_via(restriction.to?)?);
        let banned =
            meeting.get(&via)?.iter().filter(move |&&road| (road == to) != restriction.is_only);
        Some(banned.map(move |&road| [from, road]).collect::<Vec<_>>())
    };
    roads.bans = extract.restrictions.iter().filter_map(bans).flatten().collect();
    let by_way = extract
        .restrictions
        .iter()
        .filter(|it| it.via.is_none() && it.from.is_some_and(|way| of_way.contains_key(&way)));
    super::note(
        &mut roads.notes,
        "turn restrictions ignored, as they go by a way and not by a node",
        by_way.count(),
    );

    let lit: std::collections::BTreeSet<u32> =
        extract.nodes_that(|tags| tags.get("highway") == "traffic_signals").collect();
    for (piece, &road) in pieces.iter().zip(&road_of) {
        for node in piece.ends.into_iter().filter(|node| lit.contains(node)) {
            let metres = |end: &u32| nodes[*end as usize].distance(nodes[node as usize]);
            let junctions = roads.all[road as usize]
                .ends
                .into_iter()
                .filter(|end| meeting[end].len() > 2 && metres(end) < LIGHTS_AT);
            roads.lights.extend(junctions.min_by(|a, b| metres(a).total_cmp(&metres(b))));
        }
    }
    let is_inside = |&[west, south, east, north]: &[f64; 4]| {
        (west..east).contains(&middle.x) && (south..north).contains(&middle.y)
    };
    (roads.keep_left, roads.times_signals) = (KEEPING_LEFT.iter().any(is_inside), true);
    roads
}

/// What a way is like to drive, if the public may.
fn road(tags: &Tags) -> Option<Road> {
    let kind = tags.get("highway").trim_end_matches("_link");
    let &(_, priority, usual_speed) = KINDS.iter().find(|known| known.0 == kind)?;
    let access = ["motorcar", "motor_vehicle", "vehicle", "access"]
        .into_iter()
        .map(|key| tags.get(key))
        .find(|it| !it.is_empty());
    if tags.has("area")
        || matches!(
            access,
            Some("no" | "private" | "agricultural" | "forestry" | "military" | "emergency")
        )
    {
        return None;
    }
    let is_ring = matches!(tags.get("junction"), "roundabout" | "circular");
    let count = |key: &str| tags.get(key).parse::<u8>().ok().filter(|&lanes| lanes > 0);
    let fitting = meaning::width(tags).map_or(u8::MAX, |metres| (metres / 2.9) as u8);
    let all = count("lanes").unwrap_or(0).min(fitting);
    let lanes = match tags.get("oneway") {
        "yes" | "true" | "1" => [all.max(1), 0],
        "-1" | "reverse" => [0, all.max(1)],
        "" if is_ring || tags.get("highway") == "motorway" => [all.max(1), 0],
        _ => {
            let forward = count("lanes:forward")
                .or(count("lanes:backward").map(|it| all.saturating_sub(it)))
                .unwrap_or(all.div_ceil(2));
            let forward = forward.min(all.saturating_sub(1));
            [forward.max(1), (all - forward).max(1)]
        }
    };
    let mut road = Road::new(Vec::new(), [0; 2]);
    (road.lanes, road.level) = (lanes.map(|lanes| lanes.min(6)), meaning::level(tags));
    road.speed = limit(tags.get("maxspeed")).unwrap_or(usual_speed).clamp(5.0, 140.0) / 3.6;
    road.priority = if is_ring { ROUNDABOUT } else { priority };
    Some(road)
}

/// Km/h, from `50`, `20 mph` or `walk`.
fn limit(text: &str) -> Option<f32> {
    let digits = text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len());
    let number = text[..digits].parse::<f32>().ok().or((text == "walk").then_some(7.0))?;
    Some(if text.contains("mph") { number * 1.609 } else { number })
}
