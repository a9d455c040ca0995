//! Signalled crossings: the stretch of road that closes, and the slots where people wait for it.

use super::buckets::{Buckets, bounds};
use super::{Map, Signal, nearest_on_segment};
use glam::Vec2;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

/// A rectangle of road that nobody may step into while its signal is closed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
// What walkers read comes first, and so shares a cache line.
#[repr(C)]
pub struct Crossing {
    /// The middle of the stop line at one end.
    pub from: Vec2,
    /// The middle of the stop line at the other.
    pub to: Vec2,
    /// Metres.
    pub width: f32,
    /// The level that it is on.
    pub level: i8,
    /// When it is open.
    pub signal: Signal,
    /// The index of that signal in the map's plan.
    pub timing: u32,
    /// A unit vector from `from` to `to`.
    pub(crate) forward: Vec2,
    /// Where to wait before each stop line, the best first. At most [`MOST_SLOTS`].
    pub(crate) slots: [Vec<Vec2>; 2],
}

pub(crate) const MOST_SLOTS: usize = 32;
/// Metres between a stop line and any other way, so that passers-by never touch the crossing.
const SET_BACK: f32 = 0.7;
const SLOT_SPACING: f32 = 0.6;
/// Metres by which a crossing may be lengthened at each end.
const FARTHEST_KERB: u8 = 9;

impl Crossing {
    /// `point` from the rectangle's centre, along it and across it; and its half sizes likewise.
    #[inline]
    fn local(&self, point: Vec2) -> (Vec2, Vec2) {
        let offset = point - self.from.midpoint(self.to);
        let half = Vec2::new((self.to - self.from).dot(self.forward), self.width) / 2.0;
        (Vec2::new(offset.dot(self.forward), self.forward.perp_dot(offset)), half)
    }

    /// Metres from `point` to the rectangle; zero inside it.
    #[inline]
    pub(crate) fn distance(&self, point: Vec2) -> f32 {
        self.distance_squared(point).sqrt()
    }

    #[inline]
    pub(crate) fn distance_squared(&self, point: Vec2) -> f32 {
        let (point, half) = self.local(point);
        (point.abs() - half).max(Vec2::ZERO).length_squared()
    }

    /// Which end `point` is at: 0 for `from`.
    pub(crate) fn end_at(&self, point: Vec2) -> usize {
        usize::from(self.local(point).0.x > 0.0)
    }

    /// How far along the segment, from 0 to 1, it first touches the rectangle.
    pub(crate) fn entry(&self, from: Vec2, to: Vec2) -> Option<f32> {
        let ((from, half), (to, _)) = (self.local(from), self.local(to));
        let step = to - from;
        let step = Vec2::select(step.abs().cmplt(Vec2::splat(1e-6)), Vec2::splat(1e-6), step);
        let (a, b) = ((-half - from) / step, (half - from) / step);
        let (enter, leave) = (a.min(b).max_element().max(0.0), a.max(b).min_element().min(1.0));
        (enter <= leave).then_some(enter)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Crossings {
    crossings: Vec<Crossing>,
    index: Buckets,
}

impl Crossings {
    pub(super) fn new(map: &Map) -> Self {
        Self::with_slots(map, chains(map).iter().filter_map(|chain| road(map, chain)).collect())
    }

    /// With each stop line that is on a carriageway moved back to the kerb, if there is one near.
    pub(super) fn reaching_kerbs(&self, map: &Map, is_driven: impl Fn(Vec2, i8) -> bool) -> Self {
        let kerb = |line: Vec2, back: Vec2, level: i8| {
            let waits_at = |line: Vec2| line + back * SLOT_SPACING;
            (0..=FARTHEST_KERB * 4)
                .map(|quarters| line + back * (f32::from(quarters) / 4.0))
                .take_while(|&it| {
                    map.in_sight(line, waits_at(it), level)
                        && !self.within(waits_at(it), level, 0.3)
                })
                .find(|&it| !is_driven(waits_at(it), level))
                .unwrap_or(line)
        };
        let longer = self.crossings.iter().map(|it| Crossing {
            from: kerb(it.from, -it.forward, it.level),
            to: kerb(it.to, it.forward, it.level),
            ..it.clone()
        });
        Self::with_slots(map, longer.collect())
    }

    fn with_slots(map: &Map, crossings: Vec<Crossing>) -> Self {
        let index = Buckets::new(
            crossings.len(),
            |at| {
                let Crossing { from, to, width, .. } = crossings[at];
                let [low, high] = bounds([from, to]);
                [low - width / 2.0, high + width / 2.0]
            },
            |at, point| crossings[at].distance(point),
        );
        let mut all = Self { crossings, index };
        for at in 0..all.crossings.len() {
            let Crossing { from, to, forward, .. } = all.crossings[at];
            all.crossings[at].slots = [(from, -forward), (to, forward)]
                .map(|(line, back)| all.slots(map, at, line, back));
        }
        all
    }

    /// Takes away the waiting slots within `reach` of a point, but for the last at each kerb.
    pub(super) fn keep_clear(&mut self, point: Vec2, level: i8, reach: f32) {
        let near: Vec<_> = self.near(point, level, reach + 5.0 * SLOT_SPACING).collect();
        for (at, _) in near {
            for slots in &mut self.crossings[at].slots {
                if slots.iter().any(|slot| slot.distance(point) >= reach) {
                    slots.retain(|slot| slot.distance(point) >= reach);
                }
            }
        }
    }

    pub(super) fn retime(&mut self, signals: &[Signal]) {
        self.crossings.iter_mut().for_each(|it| it.signal = signals[it.timing as usize]);
    }

    pub(crate) fn all(&self) -> &[Crossing] {
        &self.crossings
    }

    /// The crossings on `level` within `reach` of `point`, with their distances.
    #[inline]
    pub(crate) fn near(
        &self,
        point: Vec2,
        level: i8,
        reach: f32,
    ) -> impl Iterator<Item = (usize, f32)> {
        let near =
            self.index.near(point, reach).filter(move |&at| self.crossings[at].level == level);
        let near = near.map(move |at| (at, self.crossings[at].distance_squared(point)));
        near.filter(move |at| at.1 <= reach * reach).map(|(at, squared)| (at, squared.sqrt()))
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, point: Vec2, stage: u8) {
        self.index.prefetch(point, stage, &self.crossings);
    }

    /// Visits every crossing on `level` that a segment may touch, some perhaps twice.
    #[inline]
    pub(crate) fn along(
        &self,
        from: Vec2,
        to: Vec2,
        level: i8,
        mut visit: impl FnMut(u32, &Crossing),
    ) {
        let _ = self.index.along(from, to, |at| {
            if self.crossings[at].level == level {
                visit(at as u32, &self.crossings[at]);
            }
            ControlFlow::Continue(())
        });
    }

    pub(crate) fn within(&self, point: Vec2, level: i8, reach: f32) -> bool {
        self.near(point, level, reach).next().is_some()
    }

    /// Rows behind a stop line and along the kerb. They leave the middle of every other way clear,
    /// and fill from the right, so that those coming over have the left to get out by.
    fn slots(&self, map: &Map, at: usize, line: Vec2, back: Vec2) -> Vec<Vec2> {
        let Crossing { width, level, .. } = self.crossings[at];
        let right = back.perp();
        let columns = (width / 2.0 / SLOT_SPACING) as i32 + 4;
        let grid = (0..5).flat_map(|row| (-columns..columns).map(move |column| (row, column)));
        let mut slots: Vec<(f32, Vec2)> = grid
            .map(|(row, column)| {
                let (behind, aside) = (row as f32 + 0.6, column as f32 + 0.5);
                let rank = behind + 0.3 * aside.abs() + if aside < 0.0 { 1.5 } else { 0.0 };
                (rank, line + (back * behind + right * aside) * SLOT_SPACING)
            })
            .filter(|&(_, slot)| {
                let blocks = |(lane, _): (u32, f32)| {
                    let [from, to] = map.lane_ends(&map.lanes()[lane as usize]);
                    map.plan.streets[lane as usize].signal.is_none()
                        && nearest_on_segment(from, to, slot).distance(slot) < 0.9
                };
                !self.within(slot, level, 0.3)
                    && !map.streets_near(slot, level, 0.0).any(blocks)
                    && map.has_room(slot, level, 0.25)
                    && map.in_sight(line + back * 3.0 * SLOT_SPACING, slot, level)
            })
            .collect();
        slots.sort_by(|a, b| a.0.total_cmp(&b.0));
        slots.iter().take(MOST_SLOTS).map(|&(_, slot)| slot).collect()
    }
}

/// Groups of joined streets that share a signal.
fn chains(map: &Map) -> Vec<Vec<u32>> {
    let streets = &map.plan.streets;
    let mut meeting: BTreeMap<(u32, u32), Vec<u32>> = BTreeMap::new();
    for (index, street) in streets.iter().enumerate() {
        for key in street.signal.iter().flat_map(|&signal| street.ends.map(|node| (signal, node))) {
            meeting.entry(key).or_default().push(index as u32);
        }
    }
    // A chain ends where another way joins it, as on a corner or an island in the road.
    let mut ways = vec![0_u32; map.plan.nodes.len()];
    streets.iter().flat_map(|street| street.ends).for_each(|node| ways[node as usize] += 1);
    let mut taken = vec![false; streets.len()];
    let mut chains = Vec::new();
    for first in 0..streets.len() {
        let Some(signal) = streets[first].signal else { continue };
        let (mut chain, mut front) = (Vec::new(), vec![first as u32]);
        while let Some(street) = front.pop() {
            if !std::mem::replace(&mut taken[street as usize], true) {
                chain.push(street);
                let ends = streets[street as usize].ends.into_iter();
                let through = ends.filter(|&node| ways[node as usize] == 2);
                front.extend(through.flat_map(|node| &meeting[&(signal, node)]));
            }
        }
        chains.extend((!chain.is_empty()).then_some(chain));
    }
    chains
}

/// The longest stretch of a chain that is clear of every other way.
fn road(map: &Map, chain: &[u32]) -> Option<Crossing> {
    const STEP: f32 = 0.25;
    let lanes = || chain.iter().map(|&lane| &map.lanes()[lane as usize]);
    let points = || lanes().flat_map(|lane| map.lane_ends(lane));
    let farthest =
        |from: Vec2| points().max_by(|a, b| a.distance(from).total_cmp(&b.distance(from)));
    let to = farthest(points().next()?)?;
    let from = farthest(to)?;
    let forward = (to - from).try_normalize()?;
    let street = &map.plan.streets[chain[0] as usize];
    let level = street.level;
    let bend = points().map(|point| forward.perp_dot(point - from).abs()).fold(0.0, f32::max);
    let width = lanes().map(|lane| lane.width).fold(0.0, f32::max) + 2.0 * bend;

    // People from a tunnel or a bridge change level a little before the node that it ends at.
    let other_level = |&node: &u32| {
        map.graph.leaving(node).iter().any(|&link| map.graph.lane(link).level != level)
    };
    let landings = lanes().flat_map(|lane| lane.ends).filter(other_level);
    let landings: Vec<Vec2> = landings.map(|node| map.graph.position(node)).collect();

    let clear = |along: f32| {
        let middle = from + forward * along;
        landings.iter().all(|landing| landing.distance(middle) >= width / 2.0 + SET_BACK)
            && [-0.5, -0.25, 0.0, 0.25, 0.5].into_iter().all(|side| {
                let point = middle + forward.perp() * (side * width);
                let other = |(lane, gap): (u32, f32)| gap < SET_BACK && !chain.contains(&lane);
                let on_floor = map.mesh.near(point, level, SET_BACK).any(|(cell, gap)| {
                    gap < SET_BACK && !map.mesh.cells[cell as usize].prefer_streets
                });
                !on_floor && !map.streets_near(point, level, SET_BACK).any(other)
            })
    };
    let (mut best, mut start) = ((0, 0), 0);
    for step in 0..=(from.distance(to) / STEP) as u32 {
        if !clear(step as f32 * STEP) {
            start = step + 1;
        } else if step - start > best.1 - best.0 {
            best = (start, step);
        }
    }
    let [from, to] = [best.0, best.1].map(|step| from + forward * (step as f32 * STEP));
    let timing = street.signal?;
    let signal = map.plan.signals[timing as usize];
    let slots = Default::default();
    (best.1 - best.0 >= 2).then_some(Crossing {
        from,
        to,
        width,
        level,
        signal,
        timing,
        forward,
        slots,
    })
}
