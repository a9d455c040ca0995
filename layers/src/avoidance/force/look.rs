//! Looking: finding the neighbours of a group of agents, and adding up what they mean.
//!
//! One look is a long chain of roots and divisions. Each stage therefore runs for the whole group
//! before the next begins, which lets the processor overlap the chains of different agents. No
//! agent's result depends on who else is in its group.

use super::super::contact::NearestContacts;
use super::super::grid::{Grid, LANES, Runs, SLOT_BITS, SLOT_MASK};
use super::ForceParameters;
use super::pairs::Pairs;
use fearless_simd::{Simd, f32x8, prelude::*, u32x8};
use glam::Vec2;
use std::ops::Range;

/// Agents that look together.
pub(super) const GROUP: usize = 16;
/// Neighbours gathered before they are weighed.
const ROOM: usize = 512;
/// The most candidates that one part of a look examines. Only a pile-up needs several parts.
const PART: usize = 256;
const LANE_NUMBERS: [u32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7];

/// The agent that looks.
#[derive(Clone, Copy, Default)]
pub(super) struct Looker {
    pub(super) tag: u32,
    pub(super) position: Vec2,
    /// From its position to the centre of the disc that it watches.
    pub(super) forward: Vec2,
    /// The unit vector that it wants to walk along.
    pub(super) heading: Vec2,
    /// The length of its steering.
    pub(super) speed: f32,
    /// The velocity that it shows to others, along its heading and to the left.
    pub(super) velocity: Vec2,
    /// The radius that it keeps clear.
    pub(super) radius: f32,
    /// Metres of foreseen gap within which it may come to touch someone.
    pub(super) slack: f32,
    pub(super) standing: bool,
}

/// What a look found.
#[derive(Clone, Copy, Default)]
pub(super) struct Sight {
    /// Metres per second, along the heading and to its left.
    pub(super) push: Vec2,
    /// Metres per second that keep the time gap.
    pub(super) speed_limit: f32,
    /// People ahead, weighted by nearness.
    pub(super) crowding: f32,
    pub(super) nearest: NearestContacts,
}

/// A group of lookers, and the working space of their looks.
pub(super) struct Looks<'a> {
    grid: &'a Grid,
    model: &'a ForceParameters,
    /// Seconds until the step after the next look.
    window: f32,
    pub(super) lookers: [Looker; GROUP],
    pub(super) runs: [Runs; GROUP],
    pub(super) sights: [Sight; GROUP],
    /// Neighbours in range, packed: relative position, velocity and radius.
    columns: [[f32; ROOM + LANES]; 5],
    tags: [u32; ROOM + LANES],
    /// Those who may be touched: their slot with the looker above it, and the foreseen gap.
    close: [u32; ROOM + LANES],
    close_gaps: [f32; ROOM + LANES],
}

/// The lookers whose neighbours are gathered and not yet weighed, and where each one's end.
#[derive(Default)]
struct Parts {
    ends: [(usize, usize); GROUP],
    count: usize,
    len: usize,
}

#[inline(always)]
fn load<S: Simd>(simd: S, column: &[f32], at: usize) -> f32x8<S> {
    f32x8::from_slice(simd, &column[at..at + LANES])
}

impl<'a> Looks<'a> {
    pub(super) fn new(grid: &'a Grid, model: &'a ForceParameters, window: f32) -> Self {
        Self {
            grid,
            model,
            window,
            lookers: Default::default(),
            runs: Default::default(),
            sights: Default::default(),
            columns: [[0.0; ROOM + LANES]; 5],
            tags: [0; ROOM + LANES],
            close: [0; ROOM + LANES],
            close_gaps: [0.0; ROOM + LANES],
        }
    }

    /// Fills in the sights of the first `count` lookers, and returns the pairs examined. Nobody in
    /// range is left out, however dense the crowd.
    #[inline(always)]
    pub(super) fn look<S: Simd>(&mut self, simd: S, count: usize) -> usize {
        self.sights[..count].fill(Sight { speed_limit: f32::MAX, ..Sight::default() });
        let (mut member, mut tests) = (0, 0);
        while member < count {
            let mut parts = Parts::default();
            while member < count && parts.count < GROUP && parts.len + PART <= ROOM {
                let (part, last) = take_part(&mut self.runs[member]);
                for run in part {
                    tests += run.len();
                    parts.len = self.gather(simd, member, run, parts.len);
                }
                parts.ends[parts.count] = (member, parts.len);
                parts.count += 1;
                member += usize::from(last);
            }
            let (mut start, mut close) = (0, 0);
            for &(member, end) in &parts.ends[..parts.count] {
                close = self.weigh(simd, member, start..end, close);
                start = end;
            }
            for (&tag, &gap) in self.close[..close].iter().zip(&self.close_gaps) {
                self.sights[(tag >> SLOT_BITS) as usize % GROUP]
                    .nearest
                    .offer(tag & SLOT_MASK, gap);
            }
        }
        tests
    }

    /// Appends at `len` the agents of `run` that are in range, and returns the new length.
    #[inline(always)]
    fn gather<S: Simd>(
        &mut self,
        simd: S,
        member: usize,
        run: Range<u32>,
        mut len: usize,
    ) -> usize {
        let (grid, looker) = (self.grid, self.lookers[member]);
        let (mut at, end) = (run.start as usize, run.end as usize);
        while at < end {
            let x = load(simd, &grid.x, at) - looker.position.x;
            let y = load(simd, &grid.y, at) - looker.position.y;
            let tags = u32x8::from_slice(simd, &grid.tags[at..at + LANES]);
            let (off_x, off_y) = (x - looker.forward.x, y - looker.forward.y);
            // The difference is zero for the looker itself, and past the slot bits for another level.
            let keep = ((tags ^ looker.tag) - 1).simd_lt(SLOT_MASK)
                & (off_x * off_x + off_y * off_y).simd_lt(grid.reach() * grid.reach())
                & u32x8::from_slice(simd, &LANE_NUMBERS).simd_lt((end - at) as u32);
            let [to_x, to_y, to_vx, to_vy, to_radii] = &mut self.columns;
            x.compress(keep).store_slice(&mut to_x[len..len + LANES]);
            y.compress(keep).store_slice(&mut to_y[len..len + LANES]);
            load(simd, &grid.vx, at).compress(keep).store_slice(&mut to_vx[len..len + LANES]);
            load(simd, &grid.vy, at).compress(keep).store_slice(&mut to_vy[len..len + LANES]);
            load(simd, &grid.radii, at).compress(keep).store_slice(&mut to_radii[len..len + LANES]);
            tags.compress(keep).store_slice(&mut self.tags[len..len + LANES]);
            len += keep.to_bitmask().count_ones() as usize;
            at += LANES;
        }
        len
    }

    /// Adds gathered neighbours to a sight. Appends at `close` those who may be touched, and
    /// returns the new length of that list.
    #[inline(always)]
    fn weigh<S: Simd>(
        &mut self,
        simd: S,
        member: usize,
        part: Range<usize>,
        mut close: usize,
    ) -> usize {
        let (model, looker) = (self.model, &self.lookers[member]);
        let zero = f32x8::splat(simd, 0.0);
        let (mut push_x, mut push_y, mut crowding) = (zero, zero, zero);
        let mut speed_limit = f32x8::splat(simd, self.sights[member].speed_limit);
        let mut at = part.start;
        while at < part.end {
            let used = u32x8::from_slice(simd, &LANE_NUMBERS).simd_lt((part.end - at) as u32);
            let [x, y, vx, vy, radii] = &self.columns;
            let columns = [
                load(simd, x, at),
                load(simd, y, at),
                load(simd, vx, at),
                load(simd, vy, at),
                load(simd, radii, at),
            ];
            let pairs = Pairs::new(simd, looker, columns, used);
            let push = pairs.push(simd, model, looker);
            (push_x, push_y) = (push_x + push.0, push_y + push.1);
            speed_limit = speed_limit.min(pairs.speed_limit(simd, model));
            crowding += pairs.crowding(model);

            let gaps = pairs.least_gap(looker, self.window);
            let keep = gaps.simd_lt(looker.slack) & used;
            let slots = u32x8::from_slice(simd, &self.tags[at..at + LANES]) & SLOT_MASK;
            let tags = slots | (member as u32) << SLOT_BITS;
            tags.compress(keep).store_slice(&mut self.close[close..close + LANES]);
            gaps.compress(keep).store_slice(&mut self.close_gaps[close..close + LANES]);
            close += keep.to_bitmask().count_ones() as usize;
            at += LANES;
        }
        // Adding to zero turns -0 into 0: instruction sets differ on which `min` and `max` return.
        let sight = &mut self.sights[member];
        sight.push += Vec2::new(push_x.reduce_sum(), push_y.reduce_sum());
        sight.crowding += crowding.reduce_sum();
        sight.speed_limit = speed_limit.reduce_min() + 0.0;
        close
    }
}

/// Takes at most [`PART`] candidates from `runs`, and says whether they were the last.
#[inline(always)]
fn take_part(runs: &mut Runs) -> (Runs, bool) {
    let mut part = runs.clone();
    if runs.iter().map(|run| run.end - run.start).sum::<u32>() <= PART as u32 {
        return (part, true);
    }
    let mut room = PART as u32;
    for (taken, run) in part.iter_mut().zip(runs) {
        taken.end = run.end.min(run.start + room);
        room -= taken.end - taken.start;
        run.start = taken.end;
    }
    (part, false)
}
