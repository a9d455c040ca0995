//! Which turns come too near each other to be taken at once.

use super::{LONGEST, Network, Sample, WIDEST};
use crate::Problem;
use crate::map::buckets::{Buckets, bounds};
use glam::Vec2;

/// Metres between the middles of two vehicles that pass: their width, and room for the points of a
/// line being a metre apart.
const APART: f32 = WIDEST + 0.45;
/// Metres from where two turns into one lane first touch to where they are as one.
const MERGED: usize = 5;
/// Metres along a way beyond which two points that touch are on the two sides of a hairpin.
const HAIRPIN: usize = 7;
/// Pairs of points that are compared.
const MOST_COMPARED: u64 = 3_000_000_000;

/// A turn that is in the way of another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conflict {
    pub(crate) turn: u32,
    /// Metres along it that a vehicle's rear must have passed to be out of the way.
    pub(crate) until: f32,
    /// Metres along the turn that it is in the way of, up to which that one is clear of it.
    pub(crate) from: f32,
}

/// Where a vehicle's ends pass, and its middle.
fn swept(sample: &Sample) -> [Vec2; 2] {
    [sample.point, sample.point + sample.inward]
}

/// Metres by which the longest vehicle sticks out of a hairpin, which is too tight for its length.
fn overhang(sample: &Sample) -> f32 {
    1.4 * (sample.inward.length() - 1.5).max(0.0)
}

/// On turns that are joined, by a level that both are on somewhere, a vehicle can be half on each level.
fn touches(a: &Sample, line: &[Sample], is_joined: bool) -> bool {
    line.iter().any(|b| {
        a.point.distance_squared(b.point) < LONGEST * LONGEST
            && (a.level == b.level || is_joined)
            && swept(a).iter().any(|&own| {
                let apart = APART + overhang(a) + overhang(b);
                swept(b).iter().any(|&other| own.distance_squared(other) < apart * apart)
            })
    })
}

pub(super) fn find(network: &mut Network) -> Result<(), Problem> {
    let Network { turns, lines, conflicts, .. } = network;
    let boxes: Vec<[Vec2; 2]> =
        turns.iter().map(|turn| bounds(lines.of(turn.line).iter().flat_map(swept))).collect();
    let index = Buckets::new(turns.len(), |turn| boxes[turn], |_, _| 0.0);
    let (mut near, mut compared) = (Vec::new(), 0);
    for at in 0..turns.len() {
        let ([low, high], own, first) = (boxes[at], &turns[at], conflicts.len() as u32);
        let (low, high) = (low - LONGEST, high + LONGEST);
        near.clear();
        near.extend(index.near(low.midpoint(high), (high - low).max_element() / 2.0));
        near.sort_unstable();
        near.dedup();
        let is_rival =
            |&other: &usize| boxes[other][0].cmple(high).all() && boxes[other][1].cmpge(low).all();
        for other in near.iter().copied().filter(is_rival) {
            let (ours, theirs) = (lines.of(own.line), lines.of(turns[other].line));
            compared += (ours.len() * theirs.len()) as u64;
            let is_joined = (ours.chunk_by(|a, b| a.level == b.level))
                .any(|run| theirs.iter().any(|it| it.level == run[0].level));
            let touches = |it: &Sample, line: &[Sample]| touches(it, line, is_joined);
            let is_near = |it: &Sample| it.point.clamp(low, high) == it.point;
            let meets = |it: &Sample| is_near(it) && touches(it, ours);
            let last = if turns[other].from == own.from {
                // Those from one lane follow each other, and meet only where a way doubles back.
                (HAIRPIN..theirs.len())
                    .rfind(|&at| touches(&theirs[at], &ours[..ours.len().min(at - HAIRPIN)]))
            } else if turns[other].to == own.to {
                // Once two have run together, the later one simply follows.
                Some(
                    (theirs.iter().rposition(|it| !meets(it)).unwrap_or(0) + MERGED)
                        .min(theirs.len()),
                )
            } else {
                theirs.iter().rposition(meets)
            };
            conflicts.extend(last.map(|last| {
                let from = ours.iter().position(|it| touches(it, theirs)).unwrap_or(0) as f32 - 1.0;
                Conflict { turn: other as u32, until: last as f32 + 1.0, from }
            }));
        }
        turns[at].conflicts = first..conflicts.len() as u32;
        if compared > MOST_COMPARED {
            return Err(Problem::new(
                "the roads' junctions are too many or too tangled to lay out; cut out a smaller part",
            ));
        }
    }
    Ok(())
}
