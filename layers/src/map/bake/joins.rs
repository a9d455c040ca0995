//! Where sheets join, they overlap, so that nobody meets a wall there. Landings in the overlap say
//! where a route may pass from one to the other.

use super::sheets::Sheet;
use super::spans::{NONE, RING, SIDES, Spans};
use std::collections::{BTreeMap, BTreeSet};

/// Metres by which a sheet reaches onto its neighbours.
const REACH: f32 = 2.5;
/// Metres of overlap that leave room to change sheets.
const ROOM: f32 = 1.0;
/// Metres from a landing to the edge of the overlap: the least, and as much as is any use.
const CLEAR: [f32; 2] = [0.25, 0.8];
/// Metres between landings.
const APART: f32 = 1.4;

/// A span, and two sheets that hold it.
pub(super) type Landing = (u32, [usize; 2]);

/// By span, the last sheet that was seen to hold it.
struct Holders<'a>(&'a Spans, Vec<u32>);

impl Holders<'_> {
    fn holds(&self, sheet: u32, span: u32) -> bool {
        self.1[span as usize] == sheet
    }

    /// Gives `sheet` each of `front` that it can hold, and what lies within [`REACH`] of those.
    fn borrow(&mut self, sheet: u32, mut front: Vec<u32>) -> Vec<u32> {
        let (spans, mut borrowed) = (self.0, Vec::new());
        for _ in 0..spans.steps(REACH) {
            let first = borrowed.len();
            for span in front {
                if !self.holds(sheet, span) && !spans.clashes(span, |it| self.holds(sheet, it)) {
                    self.1[span as usize] = sheet;
                    borrowed.push(span);
                }
            }
            front = borrowed[first..].iter().flat_map(|&span| spans.neighbours(span)).collect();
        }
        borrowed
    }
}

pub(super) fn overlap(spans: &Spans, sheets: &mut Vec<Sheet>) -> Vec<Landing> {
    let mut owners = vec![NONE; spans.len()];
    for (index, sheet) in (0..).zip(&*sheets) {
        sheet.own.iter().for_each(|&span| owners[span as usize] = index);
    }
    let mut holders = Holders(spans, vec![NONE; spans.len()]);
    // Each step over a cut that has too little overlap beyond it.
    let mut cramped = BTreeSet::new();
    for (index, sheet) in (0..).zip(&mut *sheets) {
        sheet.own.iter().for_each(|&span| holders.1[span as usize] = index);
        let steps = sheet
            .own
            .iter()
            .flat_map(|&span| SIDES.map(|side| Some((span, side, spans.beside(span, side)?))));
        let cut: Vec<_> = steps.flatten().filter(|step| owners[step.2 as usize] != index).collect();
        sheet.borrowed = holders.borrow(index, cut.iter().map(|step| step.2).collect());
        for (from, side, to) in cut {
            let beyond = std::iter::successors(Some(to), |&span| spans.beside(span, side));
            if beyond.take(spans.steps(ROOM) as usize).any(|span| !holders.holds(index, span)) {
                cramped.insert([from, to]);
            }
        }
    }
    // On a spiral stair neither sheet can reach onto the other. A third then lies across the cut.
    let first_bridge = sheets.len() as u32;
    for &[from, to] in &cramped {
        let is_bridged = |span: u32| (first_bridge..NONE).contains(&holders.1[span as usize]);
        let is_deep = || {
            std::iter::once(from)
                .chain(RING.into_iter().filter_map(|it| spans.beside(from, it)))
                .all(is_bridged)
        };
        if cramped.contains(&[to, from]) && !is_deep() {
            let borrowed = holders.borrow(sheets.len() as u32, vec![from]);
            sheets.push(Sheet { own: Vec::new(), borrowed });
        }
    }
    landings(spans, sheets, &owners)
}

fn landings(spans: &Spans, sheets: &[Sheet], owners: &[u32]) -> Vec<Landing> {
    let mut borrowers = BTreeMap::<u32, Vec<usize>>::new();
    for (index, sheet) in sheets.iter().enumerate() {
        sheet.borrowed.iter().for_each(|&span| borrowers.entry(span).or_default().push(index));
    }
    let mut overlaps = BTreeMap::<[usize; 2], BTreeSet<u32>>::new();
    for (span, mut holders) in borrowers {
        holders.push(owners[span as usize] as usize);
        holders.sort_unstable();
        for (at, &first) in holders.iter().enumerate() {
            for &second in &holders[at + 1..] {
                overlaps.entry([first, second]).or_default().insert(span);
            }
        }
    }
    let of_pair = |(pair, overlap): ([usize; 2], BTreeSet<u32>)| {
        roomiest(spans, overlap).into_iter().map(move |span| (span, pair))
    };
    overlaps.into_iter().flat_map(of_pair).collect()
}

/// Spans that are well apart, and as far as can be from the edge of `overlap`.
fn roomiest(spans: &Spans, mut overlap: BTreeSet<u32>) -> Vec<u32> {
    let [least, most] = CLEAR.map(|metres| (metres / spans.side - 0.4).ceil().max(0.0) as usize);
    let mut rims = Vec::new();
    for peeled in 0..most {
        let offsets: &[_] = if peeled % 2 == 0 { &SIDES } else { &RING };
        let is_inner = |span: &u32| {
            offsets
                .iter()
                .all(|&it| spans.beside(*span, it).is_some_and(|it| overlap.contains(&it)))
        };
        let (inner, rim) = overlap.iter().copied().partition::<BTreeSet<u32>, _>(is_inner);
        rims.extend((peeled >= least).then_some(rim));
        overlap = inner;
    }
    let mut chosen: Vec<u32> = Vec::new();
    let point = |span: u32| spans.centre(span).extend(spans.height(span));
    for span in overlap.into_iter().chain(rims.into_iter().rev().flatten()) {
        if chosen.iter().rev().all(|&other| point(other).distance(point(span)) >= APART) {
            chosen.push(span);
        }
    }
    chosen
}
