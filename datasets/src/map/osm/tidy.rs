//! Fewer, longer streets: mappers draw in more detail than a walker notices.

use super::network::{Edge, Meetings, Network};
use glam::{IVec2, Vec2};
use std::collections::HashMap;

/// Metres. Nodes closer than this are one node.
const SAME_PLACE: f32 = 0.5;
/// Metres that a straightened street may stray from the way as mapped.
const STRAY: f32 = 0.4;
/// Nodes that one street may replace, which bounds the work on a way with very many.
const MOST_REPLACED: usize = 64;

/// Each node moves to the first one near it on its level. Moves do not chain, or a finely drawn
/// curve would shrink to a point.
pub(super) fn merge_close_nodes(network: &mut Network) {
    let mut target = vec![u32::MAX; network.nodes.len()];
    // Only looked up, never iterated.
    let mut kept: HashMap<(IVec2, i8), Vec<u32>> = HashMap::new();
    let cell = |point: Vec2| (point / (8.0 * SAME_PLACE)).floor().as_ivec2();
    let (spare, used) = (network.edges.iter().filter(|e| e.spare), network.edges.iter());
    for edge in used.filter(|edge| !edge.spare).chain(spare) {
        for node in edge.ends {
            if target[node as usize] != u32::MAX {
                continue;
            }
            let at = network.at(node);
            let (low, high) = (cell(at - SAME_PLACE), cell(at + SAME_PLACE));
            let cells =
                (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y)));
            let near = cells.filter_map(|cell| kept.get(&(cell, edge.level))).flatten().copied();
            let other_end = Some(target[edge.beyond(node) as usize]).filter(|&end| end != u32::MAX);
            let near =
                near.chain(other_end).find(|&near| network.at(near).distance(at) < SAME_PLACE);
            target[node as usize] = near.unwrap_or(node);
            if near.is_none() {
                kept.entry((cell(at), edge.level)).or_default().push(node);
            }
        }
    }
    network.stand_ins.retain(|&(_, node)| target[node as usize] != u32::MAX);
    network.redirect(|node| target[node as usize]);
}

/// Replaces each nearly straight run of like edges by one. `pinned` nodes stay.
pub(super) fn straighten(network: &mut Network, pinned: impl Iterator<Item = u32>) {
    let meetings = network.meetings();
    let mut stays = vec![false; network.nodes.len()];
    pinned.for_each(|node| stays[node as usize] = true);
    let mut done = vec![false; network.edges.len()];
    let mut edges = Vec::new();
    for first in 0..network.edges.len() as u32 {
        if std::mem::replace(&mut done[first as usize], true) {
            continue;
        }
        let edge = network.edges[first as usize];
        let [mut run, ahead] =
            edge.ends.map(|node| follow(network, &meetings, (first, node), &stays, &mut done));
        run.reverse();
        run.extend(ahead);
        let mut start = 0;
        while start + 1 < run.len() {
            let ends = start + 2..run.len().min(start + MOST_REPLACED);
            let straight = ends.take_while(|&end| is_straight(network, &run[start..=end]));
            let end = straight.last().unwrap_or(start + 1);
            edges.push(Edge { ends: [run[start], run[end]], ..edge });
            start = end;
        }
    }
    network.edges = edges;
    network.redirect(|node| node);
}

/// The nodes from `node` onwards, while only one edge goes on and it is like the last.
fn follow(
    network: &Network,
    meetings: &Meetings,
    (mut edge, mut node): (u32, u32),
    stays: &[bool],
    done: &mut [bool],
) -> Vec<u32> {
    let kind = |edge: u32| Edge { ends: [0; 2], ..network.edges[edge as usize] };
    let mut run = vec![node];
    while let Some(next) = meetings.onward(node, edge) {
        if stays[node as usize] || done[next as usize] || kind(next) != kind(edge) {
            break;
        }
        done[next as usize] = true;
        (edge, node) = (next, network.edges[next as usize].beyond(node));
        run.push(node);
    }
    run
}

fn is_straight(network: &Network, run: &[u32]) -> bool {
    let from = network.at(run[0]);
    let (forward, length) = (network.at(run[run.len() - 1]) - from).normalize_and_length();
    length > 0.0
        && run.iter().all(|&node| {
            let offset = network.at(node) - from;
            offset.distance(forward * offset.dot(forward).clamp(0.0, length)) <= STRAY
        })
}
