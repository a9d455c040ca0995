//! Cutting the ground into sheets, none of which lies over itself.
//!
//! It is first cut into small patches. Neighbours then merge, the most level first, unless they would
//! overlap. So each storey stays whole, and the cuts fall across stairs and ramps.

use super::spans::{NONE, Spans};
use crate::map::Groups;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

/// Metres across a patch, and from its first span to its highest or lowest.
const PATCH: f32 = 3.0;
const RISE: f32 = 0.3;
/// Square metres of a sheet that joins no other, below which it is a table or a window sill.
const LEAST_AREA: f32 = 2.0;

/// Connected ground that can be laid flat.
#[derive(Default)]
pub(super) struct Sheet {
    pub(super) own: Vec<u32>,
    /// Other sheets' spans, by which it overlaps them.
    pub(super) borrowed: Vec<u32>,
}

impl Sheet {
    pub(super) fn spans(&self) -> impl Iterator<Item = u32> + Clone {
        self.own.iter().chain(&self.borrowed).copied()
    }
}

/// The sheets of the largest island come first, and of those the largest.
pub(super) fn cut(spans: &Spans) -> Vec<Sheet> {
    let (patch_of, heights) = patches(spans);
    let (mut borders, clashes) =
        (BTreeMap::<[u32; 2], u32>::new(), RefCell::new(vec![Vec::new(); heights.len()]));
    for (span, &patch) in (0..).zip(&patch_of) {
        for other in spans.neighbours(span).map(|it| patch_of[it as usize]).filter(|&it| it > patch)
        {
            *borders.entry([patch, other]).or_default() += 1;
        }
        spans.clashes(span, |other| {
            let known = &mut clashes.borrow_mut()[patch as usize];
            known.extend(Some(patch_of[other as usize]).filter(|it| !known.contains(it)));
            false
        });
    }
    let mut borders: Vec<_> = borders.into_iter().collect();
    borders.sort_by_key(|&([a, b], length)| {
        (((heights[a as usize] - heights[b as usize]).abs() * 10.0) as u32, !length)
    });

    let [mut sheets, mut islands] = [(); 2].map(|()| Groups::new(heights.len()));
    let (mut clashes, mut refused) = (clashes.into_inner(), BTreeSet::new());
    for (pair, _) in borders {
        islands.join(pair);
        let mut pair = pair.map(|it| sheets.of(it));
        pair.sort_by_key(|&it| (clashes[it as usize].len(), it));
        let [fewer, more] = pair;
        if fewer == more || refused.contains(&pair) {
            continue;
        } else if clashes[fewer as usize].iter().any(|&it| sheets.of(it) == more) {
            refused.insert(pair);
            continue;
        }
        sheets.put_into(fewer, more);
        let moved = std::mem::take(&mut clashes[fewer as usize]);
        clashes[more as usize].extend(moved);
    }

    let (mut owned, mut sizes) = (vec![Vec::new(); heights.len()], vec![0_usize; heights.len()]);
    for (span, &patch) in (0..).zip(&patch_of) {
        owned[sheets.of(patch) as usize].push(span);
        sizes[islands.of(patch) as usize] += 1;
    }
    let mut found: Vec<_> =
        (0..).zip(owned).map(|(patch, own)| (sizes[islands.of(patch) as usize], own)).collect();
    found.retain(|(island, own)| {
        !own.is_empty() && *island as f32 * spans.side * spans.side >= LEAST_AREA
    });
    found.sort_by_key(|(island, own)| (!island, !own.len()));
    found.into_iter().map(|(_, own)| Sheet { own, borrowed: Vec::new() }).collect()
}

/// Each span's patch, and each patch's mean height.
fn patches(spans: &Spans) -> (Vec<u32>, Vec<f32>) {
    let (mut patch_of, mut heights, mut members) =
        (vec![NONE; spans.len()], Vec::new(), Vec::new());
    let across = spans.steps(PATCH);
    let tile = |span: u32| spans.place(span).map(|it| it / across);
    for seed in spans.all() {
        if patch_of[seed as usize] != NONE {
            continue;
        }
        let (patch, home, mut next) = (heights.len() as u32, tile(seed), 0);
        members.clear();
        members.push(seed);
        patch_of[seed as usize] = patch;
        while let Some(&span) = members.get(next) {
            next += 1;
            for other in spans.neighbours(span) {
                if patch_of[other as usize] == NONE
                    && (spans.height(other) - spans.height(seed)).abs() <= RISE
                    && tile(other) == home
                    && !spans.clashes(other, |it| patch_of[it as usize] == patch)
                {
                    patch_of[other as usize] = patch;
                    members.push(other);
                }
            }
        }
        heights.push(
            members.iter().map(|&span| spans.height(span)).sum::<f32>() / members.len() as f32,
        );
    }
    (patch_of, heights)
}
