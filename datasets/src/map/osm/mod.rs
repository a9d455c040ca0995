//! OpenStreetMap extracts: their paths, pavements, crossings, squares and places.

mod access;
mod areas;
mod barriers;
mod connect;
mod driving;
mod extract;
mod landings;
mod meaning;
mod necks;
mod network;
mod pbf;
mod projection;
mod roads;
mod segments;
mod signals;
mod squares;
mod tidy;
mod versions;
mod xml;

pub(super) use pbf::is_pbf;

use super::{Frame, furnish, tags};
use crate::TextFile;
use extract::Extract;
use glam::Vec2;
use network::Network;
use projection::Projection;
use squares::Square;
use throng_layers::Problem;
use throng_layers::map::{Floor, MapPlan, Street};
use versions::Versions;

const CREDIT: &str = "© OpenStreetMap contributors, ODbL";
/// Straight pieces of walkable ways.
const MOST_SEGMENTS: usize = 1_000_000;

pub(super) fn read_xml(file: &TextFile) -> Result<MapPlan, Problem> {
    plan(|versions| xml::read(file, versions))
}

pub(super) fn read_pbf(bytes: &[u8]) -> Result<MapPlan, Problem> {
    plan(|versions| pbf::read(bytes, versions))
}

fn plan(read: impl Fn(&mut Versions) -> Result<Extract, Problem>) -> Result<MapPlan, Problem> {
    let mut notes = Vec::new();
    let mut extract = versions::newest(read, &mut notes)?;
    extract.sort();
    let mut segments = segments::cut(&extract, &mut notes);
    if segments.len() > MOST_SEGMENTS {
        return Err(Problem::new(format!(
            "the ways have more than the limit of {MOST_SEGMENTS} straight pieces; cut out a smaller part"
        )));
    }
    let shapes = areas::shapes(&extract, &mut notes)?;
    let on_squares =
        shapes.iter().filter(|shape| shape.floor.is_some()).flat_map(|shape| &shape.outers);
    let walked = segments.iter().flat_map(|segment| &segment.ends).chain(on_squares.flatten());
    let walked: Vec<_> = walked.map(|&node| extract.nodes[node as usize].1).collect();
    if walked.is_empty() {
        return Err(nothing_to_walk_on(&extract, &notes));
    }
    let projection = Projection::around(&walked)?;
    let mut nodes: Vec<Vec2> = extract.nodes.iter().map(|node| projection.metres(node.1)).collect();
    let (scenery, landmarks) = areas::landmarks(&extract, &shapes, &nodes);
    let mut squares = areas::squares(&shapes, &nodes, &mut notes);

    let roads = driving::roads(&extract, &nodes, projection.middle);

    barriers::cut_ways(&extract, &mut segments, &mut nodes, &mut notes);
    signals::light_paths(&extract, &mut segments, &mut nodes);
    segments::spare_doubled_pavements(&mut segments, &nodes);
    let mut network = roads::lay_out(&extract, &segments, nodes)?;
    tidy::merge_close_nodes(&mut network);
    let mut merged = squares::merged(&squares);
    landings::add(&mut network, &squares, &mut merged);
    connect::keep_largest_part(&mut network, &mut squares, &mut merged, &mut notes);
    if network.edges.is_empty() && squares.is_empty() {
        return Err(nothing_to_walk_on(&extract, &notes));
    }
    signals::spread(&mut network);
    let lost = signals::count_lost(&extract, &network);
    note(&mut notes, "lights dropped, as their crossings are too short or not walked", lost);
    let entrances = squares::entrances(&network, &squares);
    tidy::straighten(&mut network, entrances.into_iter().map(|(node, _)| node));

    let [lon, lat] = projection.middle.to_array();
    notes.push(format!("x and y are metres east and north of lat {lat:.7}, lon {lon:.7}"));
    let credit = Some(CREDIT.to_owned());
    let mut plan = MapPlan { roads, scenery, credit, notes, ..ground(&network, &squares) };
    furnish::place_landmarks(&mut plan, &landmarks);
    Ok(plan)
}

/// The streets and floors, with only the nodes that they use.
fn ground(network: &Network, squares: &[Square]) -> MapPlan {
    let (signals, obeyed) = signals::time(network);
    let mut plan = MapPlan { signals, tags: tags::names(), ..MapPlan::default() };
    // Node ids follow the order of mapping, not the ground. Neighbours should be near in memory.
    let mut edges: Vec<_> = network.edges.iter().zip(obeyed).collect();
    edges.sort_by_cached_key(|(edge, _)| {
        let tile = (network.at(edge.ends[0]) / 200.0).floor().as_ivec2();
        (tile.y, tile.x)
    });
    let mut renumbered = vec![None; network.nodes.len()];
    for (edge, signal) in edges {
        let ends = edge.ends.map(|node| {
            *renumbered[node as usize].get_or_insert_with(|| {
                plan.nodes.push(network.at(node));
                plan.nodes.len() as u32 - 1
            })
        });
        let (width, level, tags) = (edge.width, edge.level, edge.tags);
        plan.streets.push(Street {
            ends,
            width,
            level,
            tags,
            one_way: false,
            signal,
            __non_exhaustive: (),
        });
    }
    plan.floors.extend(squares.iter().map(|square| Floor {
        rings: square.outline.local(Frame::default()),
        level: square.level,
        tags: square.tags,
        prefer_streets: false,
        __non_exhaustive: (),
    }));
    plan
}

fn nothing_to_walk_on(extract: &Extract, notes: &[String]) -> Problem {
    let (nodes, ways) = (extract.nodes.len(), extract.ways.len());
    let remedy = if nodes == 0 && ways > 0 {
        "ask Overpass for the ways' nodes too, with `(._;>;);` or `out geom;`"
    } else {
        "it needs ways with a `highway` tag that are open to walkers, and their nodes"
    };
    let cause = format!("nothing to walk on among {nodes} nodes and {ways} ways; {remedy}");
    Problem::new([&[cause], notes].concat().join("; "))
}

fn note(notes: &mut Vec<String>, what: &str, count: usize) {
    notes.extend((count > 0).then(|| format!("{what}: {count}")));
}
