//! From sheets to floors: a level for each, its outline, and its heights.

use super::joins;
use super::sheets::Sheet;
use super::spans::{NONE, RING, SIDES, Spans};
use crate::Problem;
use crate::map::{Area, Floor, Landing, MapPlan, Patch, Surface, nearest_on_segment};
use glam::Vec2;

const MOST_LEVELS: usize = 256;
/// Cells in the surfaces of all levels.
const MOST_CELLS: usize = 60_000_000;
/// Columns by which an outline may cut into the ground, and stand out of it. Any more would close a
/// gap of one column at a ledge.
const CUTS_IN: f32 = 1.1;
const STANDS_OUT: f32 = 0.3;

pub(super) fn plan(
    spans: &Spans,
    sheets: &[Sheet],
    landings: &[joins::Landing],
) -> Result<MapPlan, Problem> {
    let (levels, mut plan) = (levels(spans, sheets)?, MapPlan::default());
    let (mut holders, mut traced) = (vec![NONE; spans.len()], vec![0; spans.len()]);
    for ((index, sheet), &level) in (0..).zip(sheets).zip(&levels) {
        sheet.spans().for_each(|span| (holders[span as usize], traced[span as usize]) = (index, 0));
        let rings = rings(spans, sheet, |span| holders[span as usize] == index, &mut traced);
        plan.floors.push(Floor { rings, level, ..Floor::default() });
    }
    let mut cells = 0;
    for level in
        (0..MOST_LEVELS).map(|level| level as i8).take_while(|level| levels.contains(level))
    {
        let on_it: Vec<&Sheet> =
            sheets.iter().zip(&levels).filter(|it| *it.1 == level).map(|it| it.0).collect();
        plan.surfaces.push(surface(spans, level, &on_it, &mut cells)?);
    }
    plan.landings.extend(landings.iter().map(|&(span, pair)| Landing {
        point: spans.centre(span),
        levels: pair.map(|sheet| levels[sheet]),
        ..Landing::default()
    }));
    Ok(plan)
}

/// Each sheet takes the first level on which it touches no other.
fn levels(spans: &Spans, sheets: &[Sheet]) -> Result<Vec<i8>, Problem> {
    let mut taken: Vec<Vec<u64>> = Vec::new();
    let level = |sheet: &Sheet| {
        let is_free = |columns: &Vec<u64>| {
            sheet
                .spans()
                .map(|span| spans.column(span, [0, 0]))
                .all(|it| columns[it as usize / 64] >> (it % 64) & 1 == 0)
        };
        let level = taken.iter().position(is_free).unwrap_or(taken.len());
        if level == MOST_LEVELS {
            return Err(Problem::new(format!(
                "the level is more than the limit of {MOST_LEVELS} floors deep"
            )));
        }
        taken.resize_with(taken.len().max(level + 1), || vec![0; spans.columns().div_ceil(64)]);
        for column in sheet.spans().flat_map(|span| RING.map(|offset| spans.column(span, offset))) {
            taken[level][column as usize / 64] |= 1 << (column % 64);
        }
        Ok(level as i8)
    };
    sheets.iter().map(level).collect()
}

/// A sheet's outline, then its holes, through the middles of the sides that have no neighbour.
fn rings(
    spans: &Spans,
    sheet: &Sheet,
    holds: impl Fn(u32) -> bool,
    traced: &mut [u8],
) -> Vec<Vec<Vec2>> {
    let beside = |span: u32, side: usize| spans.beside(span, SIDES[side]).filter(|&it| holds(it));
    let mut rings = Vec::new();
    for (mut span, mut side) in sheet.spans().flat_map(|span| (0..4).map(move |side| (span, side)))
    {
        if beside(span, side).is_some() {
            continue;
        }
        let mut ring = Vec::new();
        while traced[span as usize] >> side & 1 == 0 {
            if let Some(next) = beside(span, side) {
                (span, side) = (next, (side + 3) % 4);
                continue;
            }
            traced[span as usize] |= 1 << side;
            ring.push(
                spans.centre(span)
                    + Vec2::from(SIDES[side].map(|it| it as f32)) * (spans.side / 2.0),
            );
            side = (side + 1) % 4;
        }
        rings.extend((ring.len() >= 3).then(|| straightened(ring, spans.side)));
    }
    let size = |ring: &Vec<Vec2>| Area { level: 0, rings: vec![ring.clone()] }.size().abs();
    let outer = (0..rings.len()).max_by(|&a, &b| size(&rings[a]).total_cmp(&size(&rings[b])));
    outer.into_iter().for_each(|outer| rings.swap(0, outer));
    rings
}

/// Douglas and Peucker's simplification, with one tolerance for each side. The ground is on the left.
fn straightened(ring: Vec<Vec2>, side: f32) -> Vec<Vec2> {
    let farthest = |from: Vec2| {
        let distance = |&at: &usize| ring[at].distance_squared(from);
        (0..ring.len()).max_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
    };
    let first = farthest(ring[0]);
    let second = first + (farthest(ring[first]) + ring.len() - first) % ring.len();
    let (mut kept, mut stack) = (Vec::new(), vec![[second, first + ring.len()], [first, second]]);
    while let Some([start, end]) = stack.pop() {
        let [from, to] = [start, end].map(|at| ring[at % ring.len()]);
        let excess = |at: usize| {
            let point = ring[at % ring.len()];
            let allowed =
                if (to - from).perp_dot(point - from) > 0.0 { STANDS_OUT } else { CUTS_IN };
            (nearest_on_segment(from, to, point).distance(point) - allowed * side, at)
        };
        match (start + 1..end).map(excess).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((excess, at)) if excess > 0.0 => stack.extend([[at, end], [start, at]]),
            _ => kept.push(from),
        }
    }
    if kept.len() >= 3 { kept } else { ring }
}

/// The heights of one level's sheets, in cells of two columns by two.
fn surface(
    spans: &Spans,
    level: i8,
    sheets: &[&Sheet],
    total: &mut usize,
) -> Result<Surface, Problem> {
    let place = |span: u32| glam::UVec2::from(spans.place(span)) / 2;
    let places = sheets.iter().flat_map(|sheet| sheet.spans()).map(place);
    let (low, high) = places
        .fold((glam::UVec2::MAX, glam::UVec2::ZERO), |(low, high), it| (low.min(it), high.max(it)));
    let size = high - low + 1;
    *total += size.element_product() as usize;
    if *total > MOST_CELLS {
        return Err(Problem::new(format!(
            "the level's floors need more than the limit of {MOST_CELLS} cells for their heights; cut out a part"
        )));
    }
    let mut sums = vec![(0.0, 0_u8, false); size.element_product() as usize];
    for sheet in sheets {
        for (at, span) in sheet.spans().enumerate() {
            let cell = place(span) - low;
            let (sum, count, owned) = &mut sums[(cell.y * size.x + cell.x) as usize];
            (*sum, *count, *owned) =
                (*sum + spans.height(span), *count + 1, *owned | (at < sheet.own.len()));
        }
    }
    let cells = sums.into_iter().map(|(sum, count, owned)| {
        (count > 0).then(|| Patch { height: sum / f32::from(count), owned })
    });
    let side = 2.0 * spans.side;
    Ok(Surface::raster(
        level,
        spans.low + low.as_vec2() * side,
        side,
        size.x,
        &cells.collect::<Vec<_>>(),
    ))
}
