//! Making the network one connected whole: spare edges where needed, and no islands.

use super::network::Network;
use super::squares::{Square, entrances};
use geo::Area;
use throng_layers::map::Groups;

/// Metres. A shorter dead end is what remains of a path that ran to the middle of a road.
const SHORTEST_DEAD_END: f32 = 5.0;

/// Keeps the spare edges that join what is otherwise apart, shortest first as in Kruskal's
/// algorithm, then the largest connected part. Says what was dropped.
pub(super) fn keep_largest_part(
    network: &mut Network,
    squares: &mut Vec<Square>,
    merged: &mut Groups,
    notes: &mut Vec<String>,
) {
    let first_square = network.nodes.len() as u32;
    let entrances = entrances(network, squares);
    let mut parts = Groups::new(network.nodes.len() + squares.len());
    for &(node, square) in &entrances {
        parts.join([node, first_square + square]);
    }
    for square in 0..squares.len() as u32 {
        parts.join([square, merged.of(square)].map(|square| first_square + square));
    }
    let mut edges = std::mem::take(&mut network.edges);
    edges.sort_by_cached_key(|edge| edge.spare.then(|| network.span(edge).length().to_bits()));
    edges.retain(|edge| parts.join(edge.ends) || !edge.spare);
    network.edges = edges;
    prune_dead_ends(network, &entrances);

    // Sizes are in square metres, so that a map of one square has a largest part too.
    let mut sizes = vec![0.0; network.nodes.len() + squares.len()];
    for edge in &network.edges {
        sizes[parts.of(edge.ends[0]) as usize] += network.span(edge).length() * edge.width;
    }
    for (square, member) in squares.iter().zip(first_square..) {
        sizes[parts.of(member) as usize] += square.outline.polygon().unsigned_area() as f32;
    }
    let largest = (0..sizes.len()).max_by(|&a, &b| sizes[a].total_cmp(&sizes[b])).unwrap_or(0);
    network.edges.retain(|edge| parts.of(edge.ends[0]) as usize == largest);
    let mut members = first_square..;
    squares.retain(|_| members.next().is_some_and(|member| parts.of(member) as usize == largest));

    let islands = sizes.iter().filter(|&&size| size > 0.0).count().saturating_sub(1);
    if islands > 0 {
        let share = 100.0 * (1.0 - sizes[largest] / sizes.iter().sum::<f32>());
        notes.push(format!(
            "islands dropped, as no way leads to them: {islands} ({share:.1}% of the ground)"
        ));
    }
}

/// Drops the spare edges that lead nowhere, and stubs. The edges left are spare no longer.
fn prune_dead_ends(network: &mut Network, entrances: &[(u32, u32)]) {
    let meetings = network.meetings();
    let nodes = 0..network.nodes.len() as u32;
    let mut ways: Vec<usize> = nodes.clone().map(|node| meetings.at(node).len()).collect();
    let mut on_square = vec![false; ways.len()];
    entrances.iter().for_each(|&(node, _)| on_square[node as usize] = true);
    let mut kept = vec![true; network.edges.len()];
    for mut node in nodes {
        while ways[node as usize] == 1 {
            let Some(&index) = meetings.at(node).iter().find(|&&edge| kept[edge as usize]) else {
                break;
            };
            let edge = &network.edges[index as usize];
            let beyond = edge.beyond(node);
            let stub = ways[beyond as usize] > 2 && network.span(edge).length() < SHORTEST_DEAD_END;
            if !(edge.spare || stub) || on_square[node as usize] {
                break;
            }
            kept[index as usize] = false;
            edge.ends.iter().for_each(|&end| ways[end as usize] -= 1);
            node = beyond;
        }
    }
    let mut kept = kept.into_iter();
    network.edges.retain(|_| kept.next().unwrap_or(true));
    network.edges.iter_mut().for_each(|edge| edge.spare = false);
}
