//! Cutting the ways at gates that are locked or private.

use super::access;
use super::extract::Extract;
use super::meaning::Use;
use super::network::Meetings;
use super::segments::Segment;
use glam::Vec2;

/// Metres left between the ground on the two sides of a barrier, at the least.
const GAP: f32 = 0.5;

/// Ends each way short of a shut barrier. Ground that still touched would be walked over.
pub(super) fn cut_ways(
    extract: &Extract,
    segments: &mut Vec<Segment>,
    nodes: &mut Vec<Vec2>,
    notes: &mut Vec<String>,
) {
    let meetings = Meetings::new(nodes.len(), segments.iter().map(|segment| segment.ends));
    let shut = extract.nodes_that(access::is_shut).filter(|&node| !meetings.at(node).is_empty());
    let (mut kept, mut barriers) = (vec![true; segments.len()], 0);
    for barrier in shut {
        barriers += 1;
        for &first in meetings.at(barrier) {
            // A whole width, as the other side may be a junction that cannot give way.
            let mut left = GAP + ground_width(&segments[first as usize]);
            let mut next = Some((first, barrier));
            while let Some((index, node)) = next.take().filter(|next| kept[next.0 as usize]) {
                let ends = &mut segments[index as usize].ends;
                let Some(end) = ends.iter().position(|&end| end == node) else { break };
                let beyond = ends[1 - end];
                let [from, to] = [node, beyond].map(|node| nodes[node as usize]);
                if from.distance(to) > left {
                    ends[end] = nodes.len() as u32;
                    nodes.push(from.move_towards(to, left));
                } else {
                    kept[index as usize] = false;
                    left -= from.distance(to);
                    next = meetings.onward(beyond, index).map(|onward| (onward, beyond));
                }
            }
        }
    }
    let mut kept = kept.into_iter();
    segments.retain(|_| kept.next().unwrap_or(true));
    super::note(notes, "locked or private gates and other barriers that close a way", barriers);
}

fn ground_width(segment: &Segment) -> f32 {
    match segment.used {
        Use::Path(path) => path.width,
        Use::Road(road) => road.sides[0].width.max(road.sides[1].width),
    }
}
