//! Hand-drawn lanes, joined to each other and to the streets already on the map.

use glam::Vec2;
use rstar::primitives::{GeomWithData, Line};
use rstar::{AABB, RTree};
use std::collections::BTreeMap;
use throng_layers::Problem;
use throng_layers::map::{MapPlan, Street};

/// Metres. Points closer than this are one node.
pub(crate) const SAME_PLACE: f32 = 0.25;
/// Metres between the points that stand for a spline.
const SPLINE_STEP: f32 = 2.0;
const MOST_SPLINE_STEPS: f32 = 16.0;
/// Straight pieces of all drawn lanes, and the joints between them.
const MOST_PIECES: usize = 200_000;
/// Pairs of pieces near enough to be tested for a joint.
const MOST_PAIRS: usize = 20_000_000;

/// A polyline, and what each of its pieces is like.
pub(crate) struct DrawnLane {
    pub(crate) points: Vec<Vec2>,
    /// Its `ends` are unused.
    pub(crate) street: Street,
}

/// Points along a centripetal Catmull-Rom spline, which passes through `points` without looping
/// (Yuksel, Schaefer and Keyser 2011). No two of them in a row may be the same.
pub(crate) fn spline(points: &[Vec2]) -> Vec<Vec2> {
    let last = points.len() - 1;
    let mut curve = vec![points[0]];
    for index in 0..last {
        let (from, to) = (points[index], points[index + 1]);
        let before = if index > 0 { points[index - 1] } else { 2.0 * from - to };
        let after = points.get(index + 2).copied().unwrap_or(2.0 * to - from);
        let [a, b, c] =
            [(before, from), (from, to), (to, after)].map(|(p, q)| p.distance(q).sqrt());
        let leaving = (to - from) + b * ((from - before) / a - (to - before) / (a + b));
        let arriving = (to - from) + b * ((after - to) / c - (after - from) / (b + c));
        let steps = (from.distance(to) / SPLINE_STEP).ceil().min(MOST_SPLINE_STEPS);
        curve.extend((1..steps as u32).map(|step| {
            let (t, rest) = (step as f32 / steps, 1.0 - step as f32 / steps);
            let between = from + (to - from) * t * t * (3.0 - 2.0 * t);
            between + (leaving * rest - arriving * t) * t * rest
        }));
        curve.push(to);
    }
    curve
}

/// Adds the lanes. They join where they share a point, where they cross on one level, and where one
/// ends on another.
pub(crate) fn draw(plan: &mut MapPlan, lanes: &[DrawnLane]) -> Result<(), Problem> {
    if lanes.iter().map(|lane| lane.points.len()).sum::<usize>() > MOST_PIECES {
        return Err(too_many());
    }
    let first_drawn = plan.streets.len();
    let mut nodes = Nodes::of(plan);
    let mut tips = Vec::new();
    for DrawnLane { points, street } in lanes {
        let last = points.len() - 1;
        let node = |(index, &point): (usize, &Vec2)| {
            // A ramp is a lane that ends on a point of a lane of another level.
            nodes.at(plan, point, street.level, index == 0 || index == last)
        };
        let run: Vec<u32> = points.iter().enumerate().map(node).collect();
        tips.extend([run[0], run[last]].map(|node| (node, street.clone())));
        let pieces = run.windows(2).filter(|pair| pair[0] != pair[1]);
        plan.streets
            .extend(pieces.map(|pair| Street { ends: [pair[0], pair[1]], ..street.clone() }));
    }
    let mut joiner = Joiner::new(plan, nodes);
    joiner.join_crossings(plan, first_drawn)?;
    tips.into_iter().try_for_each(|(node, street)| joiner.join_tip(plan, node, street))?;
    joiner.split(plan);
    Ok(())
}

fn too_many() -> Problem {
    Problem::new(format!("the lanes have more than the limit of {MOST_PIECES} pieces and joints"))
}

/// Each node, with a level that it is on and whether a lane ends there.
struct Nodes(RTree<GeomWithData<[f32; 2], (u32, i8, bool)>>);

impl Nodes {
    fn of(plan: &MapPlan) -> Self {
        let ends =
            plan.streets.iter().flat_map(|street| street.ends.map(|n| (n, street.level, false)));
        let ends = ends.map(|end| GeomWithData::new(plan.nodes[end.0 as usize].to_array(), end));
        Self(RTree::bulk_load(ends.collect()))
    }

    /// The node at a point, made if need be. The end of a lane also takes one on another level.
    fn at(&mut self, plan: &mut MapPlan, point: Vec2, level: i8, is_end: bool) -> u32 {
        let near = self.0.locate_within_distance(point.to_array(), SAME_PLACE * SAME_PLACE);
        let near = near.map(|node| node.data).filter(|node| node.1 == level || node.2 || is_end);
        match near.min_by_key(|node| (node.1 != level, node.0)) {
            Some((node, ..)) => node,
            None => {
                let node = plan.nodes.len() as u32;
                plan.nodes.push(point);
                self.0.insert(GeomWithData::new(point.to_array(), (node, level, is_end)));
                node
            }
        }
    }
}

struct Joiner {
    nodes: Nodes,
    streets: RTree<GeomWithData<Line<[f32; 2]>, usize>>,
    widest: f32,
    /// The nodes to put into each street.
    cuts: BTreeMap<usize, Vec<u32>>,
    joints: usize,
    pairs: usize,
}

impl Joiner {
    fn new(plan: &MapPlan, nodes: Nodes) -> Self {
        let lines = (0..plan.streets.len()).map(|index| {
            let [from, to] = ends(plan, index);
            GeomWithData::new(Line::new(from.to_array(), to.to_array()), index)
        });
        let widest = plan.streets.iter().map(|street| street.width).fold(0.0, f32::max);
        let streets = RTree::bulk_load(lines.collect());
        Self { nodes, streets, widest, cuts: BTreeMap::new(), joints: 0, pairs: 0 }
    }

    /// The streets on a level whose boxes meet a box.
    fn near(
        &mut self,
        plan: &MapPlan,
        [a, b]: [Vec2; 2],
        level: i8,
    ) -> Result<Vec<usize>, Problem> {
        let around = AABB::from_corners(a.to_array(), b.to_array());
        let near = self.streets.locate_in_envelope_intersecting(&around);
        let mut near: Vec<usize> = near.map(|line| line.data).collect();
        self.pairs += near.len();
        near.retain(|&street| plan.streets[street].level == level);
        if self.pairs > MOST_PAIRS || self.joints > MOST_PIECES {
            Err(too_many())
        } else {
            Ok(near)
        }
    }

    fn cut(&mut self, street: usize, node: u32) {
        self.joints += 1;
        self.cuts.entry(street).or_default().push(node);
    }

    fn join_crossings(&mut self, plan: &mut MapPlan, first_drawn: usize) -> Result<(), Problem> {
        for street in first_drawn..plan.streets.len() {
            let (line, level) = (ends(plan, street), plan.streets[street].level);
            for other in self.near(plan, line, level)?.into_iter().filter(|&other| other < street) {
                if let Some(point) = intersection(line, ends(plan, other)) {
                    let node = self.nodes.at(plan, point, level, false);
                    self.cut(street, node);
                    self.cut(other, node);
                }
            }
        }
        Ok(())
    }

    /// Carries a lane that ends on another's ground, short of its centre line, on to that line.
    fn join_tip(&mut self, plan: &mut MapPlan, tip: u32, like: Street) -> Result<(), Problem> {
        let at = plan.nodes[tip as usize];
        let reach = self.widest / 2.0 + SAME_PLACE;
        let near = self.near(plan, [at - reach, at + reach], like.level)?;
        let (own, others): (Vec<usize>, Vec<usize>) =
            near.into_iter().partition(|&street| plan.streets[street].ends.contains(&tip));
        let &[own] = &own[..] else { return Ok(()) };
        let apart = |other: &usize| {
            !plan.streets[*other].ends.iter().any(|end| plan.streets[own].ends.contains(end))
        };
        let landings = others.into_iter().filter(apart).filter_map(|other| {
            let [from, to] = ends(plan, other);
            let point = Vec2::from(Line::new(from.into(), to.into()).nearest_point(&at.to_array()));
            let reach = plan.streets[other].width / 2.0 + SAME_PLACE;
            (point.distance(at) <= reach).then_some((other, point))
        });
        let nearest = landings.min_by(|a, b| a.1.distance(at).total_cmp(&b.1.distance(at)));
        if let Some((other, point)) = nearest {
            let node = self.nodes.at(plan, point, like.level, false);
            self.cut(other, node);
            let ends = if plan.streets[own].ends[1] == tip { [tip, node] } else { [node, tip] };
            plan.streets.extend((node != tip).then_some(Street { ends, ..like }));
        }
        Ok(())
    }

    fn split(self, plan: &mut MapPlan) {
        for (index, mut cuts) in self.cuts {
            let street = plan.streets[index].clone();
            let [first, last] = street.ends;
            let along = |node: u32| plan.nodes[node as usize].distance(plan.nodes[first as usize]);
            cuts.retain(|node| !street.ends.contains(node));
            cuts.sort_by(|&a, &b| along(a).total_cmp(&along(b)).then(a.cmp(&b)));
            cuts.dedup();
            cuts.push(last);
            plan.streets[index].ends[1] = cuts[0];
            let rest =
                cuts.windows(2).map(|pair| Street { ends: [pair[0], pair[1]], ..street.clone() });
            plan.streets.extend(rest);
        }
    }
}

fn ends(plan: &MapPlan, street: usize) -> [Vec2; 2] {
    plan.streets[street].ends.map(|node| plan.nodes[node as usize])
}

fn intersection([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> Option<Vec2> {
    let turn = (b - a).perp_dot(d - c);
    let shares = [(c - a).perp_dot(d - c) / turn, (c - a).perp_dot(b - a) / turn];
    let shares_an_end = [a, b].iter().any(|end| [c, d].contains(end));
    (!shares_an_end && shares.iter().all(|share| (0.0..=1.0).contains(share)))
        .then(|| a + (b - a) * shares[0])
}
