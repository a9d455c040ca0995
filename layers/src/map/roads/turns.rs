//! The ways from each stretch to the next, and which lanes they leave and join.

use super::line::resample;
use super::stretches::Arc;
use super::{Network, RoadLane, Stretch, Turn};
use crate::map::{Groups, Map};
use glam::Vec2;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use std::ops::Range;

/// Metres in the longest turn, and roads that are tried for those of one stretch.
const LONGEST_TURN: usize = 400;
const MOST_TRIED: usize = 200;
/// The cosine of the sharpest change of direction at one junction.
const SHARPEST: f32 = -0.8;
/// Metres each side of a junction in which a turn leaves the lanes for a curve.
const CURVE: usize = 6;
/// The cosine within which a turn is straight on.
const STRAIGHT: f32 = 0.8;

/// A stretch as an arc, and which of its free parts it is.
type Part = (usize, usize);

/// The stretch that a way ends at, and the arcs along it, the first and last included.
struct Way {
    to: Part,
    arcs: Vec<usize>,
}

/// Keeps the stretches of the largest connected part.
pub(super) fn join(map: &Map, arcs: &[Arc]) -> Network {
    let mut leaving = BTreeMap::<u32, Vec<usize>>::new();
    arcs.iter().enumerate().for_each(|(at, arc)| leaving.entry(arc.ends[0]).or_default().push(at));
    let bans: BTreeSet<[u32; 2]> = map.plan.roads.bans.iter().copied().collect();
    let parts: Vec<Part> = arcs
        .iter()
        .enumerate()
        .flat_map(|(at, arc)| (0..arc.free.len()).map(move |it| (at, it)))
        .collect();
    let ways: Vec<Vec<Way>> =
        parts.iter().map(|&part| ways_from(arcs, &leaving, &bans, part)).collect();

    let (mut groups, mut sizes) = (Groups::new(parts.len()), vec![0; parts.len()]);
    let index = |part: &Part| parts.binary_search(part).unwrap_or_default();
    for (from, ways) in (0..).zip(&ways) {
        for other in ways.iter().map(|way| index(&way.to) as u32) {
            groups.join([from, other]);
        }
    }
    // The two directions of a road belong together, though no turn may join them.
    for (at, _) in
        (0..).zip(parts.windows(2)).filter(|(_, pair)| arcs[pair[0].0].road == arcs[pair[1].0].road)
    {
        groups.join([at, at + 1]);
    }
    (0..)
        .zip(&parts)
        .for_each(|(at, &(arc, part))| sizes[groups.of(at) as usize] += arcs[arc].free[part].len());
    let largest = (0..parts.len() as u32).max_by_key(|&it| sizes[it as usize]);
    let kept: Vec<usize> =
        (0..parts.len()).filter(|&at| Some(groups.of(at as u32)) == largest).collect();

    let mut network = Network::default();
    kept.iter().for_each(|&at| add_stretch(map, &arcs[parts[at].0], parts[at].1, &mut network));
    for (stretch, &at) in kept.iter().enumerate() {
        let first = network.turns.len() as u32;
        let stretch_at = |way: &Way| kept.binary_search(&index(&way.to)).unwrap_or_default();
        for (way, lanes, rank) in lane_pairs(map, arcs, parts[at], &ways[at]) {
            let (points, length) = resample(&path(arcs, parts[at].1, way, lanes));
            let [from, to] = [stretch, stretch_at(way)].map(|it| &network.stretches[it]);
            let line = network.lines.add(map, &points, length.max(0.1), from.speed.max(to.speed));
            let nodes = way.arcs[1..].iter().map(|&arc| arcs[arc].ends[0]).collect();
            let (from, to) =
                (from.lanes.start + u32::from(lanes[0]), to.lanes.start + u32::from(lanes[1]));
            network.turns.push(Turn { line, from, to, rank, conflicts: 0..0, nodes });
        }
        network.stretches[stretch].turns = first..network.turns.len() as u32;
    }
    let reached: BTreeSet<u32> =
        network.turns.iter().map(|turn| network.lanes[turn.to as usize].stretch).collect();
    network.sources = (0..)
        .zip(&network.lanes)
        .filter(|(_, lane)| !reached.contains(&lane.stretch))
        .map(|(at, _)| at)
        .collect();
    network
}

fn add_stretch(map: &Map, arc: &Arc, part: usize, network: &mut Network) {
    let (road, free, first) = (
        &map.plan.roads.all[arc.road as usize],
        arc.free[part].clone(),
        network.lanes.len() as u32,
    );
    let length: f32 =
        arc.points[free.clone()].windows(2).map(|piece| piece[0].0.distance(piece[1].0)).sum();
    for lane in 0..arc.lanes {
        let points: Vec<_> = free.clone().map(|at| arc.on_lane(lane, at)).collect();
        let line = network.lines.add(map, &points, length, road.speed);
        network.lanes.push(RoadLane { line, stretch: network.stretches.len() as u32 });
    }
    let (lanes, ends) =
        (first..network.lanes.len() as u32, [free.start, free.end - 1].map(|at| arc.points[at].0));
    network.stretches.push(Stretch {
        lanes,
        turns: 0..0,
        length,
        speed: road.speed,
        priority: road.priority,
        ends,
        light: None,
    });
}

/// The shortest way to each stretch that is reached without passing another.
fn ways_from(
    arcs: &[Arc],
    leaving: &BTreeMap<u32, Vec<usize>>,
    bans: &BTreeSet<[u32; 2]>,
    (start, part): Part,
) -> Vec<Way> {
    if part + 1 < arcs[start].free.len() {
        return vec![Way { to: (start, part + 1), arcs: vec![start] }];
    }
    let (mut ways, mut seen, mut open) =
        (Vec::new(), BTreeSet::new(), BinaryHeap::from([Reverse((0, vec![start]))]));
    while let Some(Reverse((metres, way))) = open.pop().filter(|_| seen.len() < MOST_TRIED) {
        let (last, arc) = (way[way.len() - 1], &arcs[way[way.len() - 1]]);
        if way.len() > 1 && !seen.insert(last) {
            continue;
        } else if way.len() > 1 && !arc.free.is_empty() {
            let turns_back = last != start && arc.road == arcs[start].road;
            ways.extend(
                ((last, 0) != (start, part) && !turns_back)
                    .then_some(Way { to: (last, 0), arcs: way }),
            );
            continue;
        }
        let metres = metres + if way.len() > 1 { arc.points.len() } else { 0 };
        let may_take = |&&next: &&usize| {
            let is_gentle = arc.heading(arc.points.len() - 1).dot(arcs[next].heading(0)) > SHARPEST;
            is_gentle && !bans.contains(&[arc.road, arcs[next].road]) && metres <= LONGEST_TURN
        };
        let onward = leaving.get(&arc.ends[1]).into_iter().flatten().filter(may_take);
        open.extend(onward.map(|&next| Reverse((metres, [&way[..], &[next]].concat()))));
    }
    ways
}

/// Each way with the lanes that it leaves and joins, and its rank. A turn leaves from the lane on its
/// own side, and the way straight on from every lane.
fn lane_pairs<'a>(
    map: &Map,
    arcs: &[Arc],
    (arc, part): Part,
    ways: &'a [Way],
) -> Vec<(&'a Way, [u8; 2], u8)> {
    let (from, side) = (&arcs[arc], if map.plan.roads.keep_left { -1.0 } else { 1.0 });
    let heading = from.heading(from.free[part].end - 1);
    let onward = |way: &Way| arcs[way.to.0].heading(arcs[way.to.0].free[way.to.1].start);
    // Rises from the kerb's side to the other.
    let bearing =
        |way: &Way| (1.0 - heading.dot(onward(way))).copysign(heading.perp_dot(onward(way)) * side);
    let mut ways: Vec<&Way> = ways.iter().collect();
    ways.sort_by(|a, b| bearing(a).total_cmp(&bearing(b)));
    let crosses = |way: &Way| ways.len() > 1 && bearing(way) > 1.0 - STRAIGHT;
    let rank =
        |way: &Way| 2 * map.plan.roads.all[from.road as usize].priority + u8::from(!crosses(way));
    let mut pairs = Vec::new();
    for lane in 0..from.lanes {
        let suits = |way: &&&Way| match bearing(way) {
            it if it.abs() <= 1.0 - STRAIGHT => true,
            it => lane == if it < 0.0 { 0 } else { from.lanes - 1 },
        };
        let own: Vec<&&Way> = ways.iter().filter(suits).collect();
        let shared = ways
            .get(usize::from(lane) * ways.len() / usize::from(from.lanes))
            .filter(|_| own.is_empty());
        for &way in own.into_iter().chain(shared) {
            let last = arcs[way.to.0].lanes - 1;
            let joined = if crosses(way) {
                last.saturating_sub(from.lanes - 1 - lane)
            } else {
                lane.min(last)
            };
            pairs.push((way, [lane, joined], rank(way)));
        }
    }
    pairs
}

/// Along the lanes of a way's arcs, with a curve at each junction.
fn path(arcs: &[Arc], part: usize, way: &Way, lanes: [u8; 2]) -> Vec<(Vec2, i8)> {
    let (first, last) = (&arcs[way.arcs[0]], &arcs[way.to.0]);
    let (start, end) = (first.free[part].end - 1, last.free[way.to.1].start);
    if way.arcs.len() == 1 {
        return (start..=end).map(|at| first.on_lane(lanes[0], at)).collect();
    }
    let (mut path, mut heading) = (Vec::new(), Vec2::ZERO);
    for (step, arc) in way.arcs.iter().map(|&arc| &arcs[arc]).enumerate() {
        let count = arc.points.len();
        let trim = CURVE.min((count - 1) / 2);
        let (kept, lane): (Range<usize>, u8) = match step {
            0 => (start..count.saturating_sub(CURVE).max(start + 1), lanes[0]),
            _ if step + 1 == way.arcs.len() => (CURVE.min(end)..end + 1, lanes[1]),
            _ if count < CURVE => continue,
            _ => (trim..count - trim, lanes[0].min(lanes[1])),
        };
        let (to, level) = arc.on_lane(lane, kept.start);
        if let Some(&(from, own)) = path.last() {
            let points = curve([from, to], [heading, arc.heading(kept.start)]);
            path.extend(
                points.map(|(share, point)| (point, if share < 0.5 { own } else { level })),
            );
        }
        heading = arc.heading(kept.end - 1);
        path.extend(kept.map(|at| arc.on_lane(lane, at)));
    }
    path
}

/// Points of the Bézier curve that leaves one point and reaches another along their headings.
fn curve(
    [from, to]: [Vec2; 2],
    [leaving, reaching]: [Vec2; 2],
) -> impl Iterator<Item = (f32, Vec2)> {
    const POINTS: u8 = 16;
    // This makes a right angle about a quarter of a circle.
    let handle = 0.39 * from.distance(to);
    let [near, far] = [from + leaving * handle, to - reaching * handle];
    (1..POINTS).map(|it| f32::from(it) / f32::from(POINTS)).map(move |t| {
        let [a, b, c] = [from.lerp(near, t), near.lerp(far, t), far.lerp(to, t)];
        (t, a.lerp(b, t).lerp(b.lerp(c, t), t))
    })
}
