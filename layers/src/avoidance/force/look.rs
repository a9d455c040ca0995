//! Looking: finding the neighbours of a group of agents, and adding up what they mean.
//!
//! One look is a long chain of roots and divisions. Each stage therefore runs for many agents before
//! the next begins, which lets the processor overlap their chains. No agent's result depends on who
//! else is in its group, on the order of its neighbours, or on the width of a vector.

use super::super::batch::AvoidBatch;
use super::super::contact::NearestContacts;
use super::super::grid::{Grid, PADDING, Runs, SLOT_BITS, SLOT_MASK};
use super::lookers::{Column, GROUP, Lookers, load, store};
use super::pairs::{Looker, NOWHERE, Pairs};
use super::parameters::ForceParameters;
use crate::map::Walls;
use fearless_simd::{Simd, prelude::*};
use glam::Vec2;

/// Neighbours gathered before they are weighed.
const ROOM: usize = 512;
/// Windows listed before they are read. The narrowest vector fills [`ROOM`] from this many.
const MOST_WINDOWS: usize = ROOM / 4;
const LANE_NUMBERS: [u32; PADDING] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// What each member's look found.
#[derive(Default)]
pub(super) struct Sights {
    /// Metres per second, along the heading and to its left.
    pub(super) push: [Column; 2],
    /// Metres per second that keep the time gap.
    pub(super) speed_limit: Column,
    /// People ahead, weighted by nearness.
    pub(super) crowding: Column,
    pub(super) nearest: [NearestContacts; GROUP],
}

/// One vector's worth of the grid, in a run that a member must read.
#[derive(Clone, Copy, Default)]
struct Window {
    at: u32,
    run_end: u32,
    member: u32,
}

/// The `run_end` of a window with one agent, who counts from any distance.
const ONE_BEYOND_REACH: u32 = 0;

/// The working space of looks.
pub(super) struct Looks<'a> {
    grid: &'a Grid,
    model: &'a ForceParameters,
    walls: &'a Walls,
    batch: &'a AvoidBatch<'a>,
    /// Seconds until the step after the next look.
    foresight: f32,
    pub(super) lookers: Lookers,
    pub(super) sights: Sights,
    windows: [Window; MOST_WINDOWS],
    /// Neighbours in range, packed: relative position, velocity and radius.
    columns: [[f32; ROOM + PADDING]; 5],
    tags: [u32; ROOM + PADDING],
    /// Where each member's neighbours end in those.
    ends: [usize; GROUP],
    /// About where each member is in the grid.
    middles: [u32; GROUP],
    /// Those who may be touched: their slot with the member above it, and the gap.
    close: [u32; ROOM + PADDING],
    close_gaps: [f32; ROOM + PADDING],
}

#[inline(always)]
fn load_words<S: Simd>(simd: S, column: &[u32], at: usize) -> S::u32s {
    S::u32s::from_slice(simd, &column[at..at + S::u32s::LEN])
}

/// Rounds to a quarter of a thousandth. Sums of such terms are exact, and so the same in any order.
#[inline(always)]
fn grained<S: Simd>(values: S::f32s) -> S::f32s {
    const GRAIN: f32 = 3072.0;
    values + GRAIN - GRAIN
}

impl<'a> Looks<'a> {
    pub(super) fn new(
        (grid, walls): (&'a Grid, &'a Walls),
        model: &'a ForceParameters,
        batch: &'a AvoidBatch<'a>,
        foresight: f32,
    ) -> Self {
        Self {
            grid,
            model,
            walls,
            batch,
            foresight,
            lookers: Lookers::default(),
            sights: Sights::default(),
            windows: [Window::default(); MOST_WINDOWS],
            columns: [[0.0; ROOM + PADDING]; 5],
            tags: [0; ROOM + PADDING],
            ends: [0; GROUP],
            middles: [0; GROUP],
            close: [0; ROOM + PADDING],
            close_gaps: [0.0; ROOM + PADDING],
        }
    }

    /// Fills in the sights of the first `count` lookers, and returns the pairs examined. Nobody in
    /// range is left out, however dense the crowd. In a large crowd, `meanwhile` is called
    /// as each is weighed.
    #[inline(always)]
    pub(super) fn look<S: Simd>(
        &mut self,
        simd: S,
        count: usize,
        mut meanwhile: impl FnMut(),
    ) -> usize {
        (self.sights.push, self.sights.crowding) = Default::default();
        self.sights.speed_limit = [f32::MAX; GROUP];
        self.sights.nearest.iter_mut().for_each(|nearest| nearest.len = 0);
        let (mut member, mut resume, mut tests) = (0, 0, 0);
        while member < count {
            let listed = self.list_windows::<S>(&mut member, count, &mut resume, &mut tests);
            if listed > 0 {
                match self.grid.is_plain() {
                    true => self.gather::<S, true>(simd, listed),
                    false => self.gather::<S, false>(simd, listed),
                }
                self.weigh_all(
                    simd,
                    self.windows[0].member as usize,
                    self.windows[listed - 1].member as usize,
                    &mut meanwhile,
                );
            }
        }
        tests
    }

    /// Lists the windows of members from `member` on, until there is no more room. Listing them first
    /// spares a wrongly guessed branch for each run. In a pile-up one member takes several calls, and
    /// `resume` counts the windows that it has had.
    #[inline(always)]
    fn list_windows<S: Simd>(
        &mut self,
        member: &mut usize,
        count: usize,
        resume: &mut usize,
        tests: &mut usize,
    ) -> usize {
        let lanes = S::f32s::LEN as u32;
        // Most runs are covered by this many, which are written whether needed or not.
        let usual = if lanes > 4 { 2 } else { 3 };
        let (room, mut listed) = (ROOM / lanes as usize, 0);
        while *member < count {
            let (at, Lookers { position, forward, tags, .. }) = (*member % GROUP, &self.lookers);
            let centre =
                Vec2::new(position[0][at] + forward[0][at], position[1][at] + forward[1][at]);
            let runs = self.grid.runs(centre, (tags[at] >> SLOT_BITS) as i8);
            self.middles[at] = runs[1].start;
            let lens = runs.each_ref().map(|run| run.end - run.start);
            let window = |at: u32, run_end: u32| Window { at, run_end, member: *member as u32 };
            let is_short = lens[0].max(lens[1]).max(lens[2]) <= usual * lanes && lens[3] == 0;
            if is_short && !self.grid.has_giants() {
                if listed + 3 * usual as usize > room {
                    break;
                }
                for (run, len) in runs[..3].iter().zip(lens) {
                    for step in 0..usual {
                        self.windows[(listed + step as usize) % MOST_WINDOWS] =
                            window(run.start + step * lanes, run.end);
                    }
                    listed += len.div_ceil(lanes) as usize;
                }
            } else if !self.list_long_runs::<S>(*member, runs, &mut listed, resume) {
                break;
            }
            *tests += lens.iter().sum::<u32>() as usize;
            *member += 1;
        }
        listed
    }

    /// Lists one member's windows, however many. Returns whether there was room for them all.
    #[inline(always)]
    fn list_long_runs<S: Simd>(
        &mut self,
        member: usize,
        runs: Runs,
        listed: &mut usize,
        resume: &mut usize,
    ) -> bool {
        let (lanes, mut skipped) = (S::f32s::LEN, std::mem::take(resume));
        let mut had = skipped;
        let mut list = |run: std::ops::Range<u32>, run_end: u32| {
            let passed = skipped.min(run.len().div_ceil(lanes));
            skipped -= passed;
            let mut at = run.start + (passed * lanes) as u32;
            while at < run.end && *listed < ROOM / lanes {
                self.windows[*listed % MOST_WINDOWS] =
                    Window { at, run_end, member: member as u32 };
                (*listed, had, at) = (*listed + 1, had + 1, at + lanes as u32);
            }
            at >= run.end
        };
        let mut fits = runs.iter().all(|run| list(run.clone(), run.end));
        if fits && self.grid.has_giants() {
            let (at, Lookers { position, forward, tags, .. }) = (member % GROUP, &self.lookers);
            let [own, ahead] = [position, forward].map(|[x, y]| Vec2::new(x[at], y[at]));
            let mut beyond = self.grid.beyond_reach(tags[at] & SLOT_MASK, own, ahead);
            fits = beyond.all(|at| list(at..at + 1, ONE_BEYOND_REACH));
        }
        *resume = if fits { 0 } else { had };
        fits
    }

    /// Packs the agents of the listed windows that are in range. `PLAIN` is [`Grid::is_plain`].
    #[inline(always)]
    fn gather<S: Simd, const PLAIN: bool>(&mut self, simd: S, listed: usize) {
        let (grid, lookers, lanes) = (self.grid, &self.lookers, S::f32s::LEN);
        let (all, reach) = (grid.tags.len(), grid.reach() * grid.reach());
        let (from_x, from_y, from_tags) = (&grid.x[..all], &grid.y[..all], &grid.tags[..all]);
        let (from_vx, from_vy, from_radii) = (&grid.vx[..all], &grid.vy[..all], &grid.radii[..all]);
        let [to_x, to_y, to_vx, to_vy, to_radii] = &mut self.columns;
        let mut len = 0;
        for window in &self.windows[..listed] {
            let (at, member, to) = (window.at as usize, window.member as usize % GROUP, len % ROOM);
            let x = load(simd, from_x, at) - lookers.position[0][member];
            let y = load(simd, from_y, at) - lookers.position[1][member];
            let tags = load_words(simd, from_tags, at);
            let (off_x, off_y) = (x - lookers.forward[0][member], y - lookers.forward[1][member]);
            let own = lookers.tags[member];
            let meets = if PLAIN {
                // The difference is zero for the looker itself, and past the slot bits for another level.
                ((tags ^ own) - 1).simd_lt(SLOT_MASK)
            } else {
                let [lowest, most] = grid.meeting_tags(own);
                let mut meets = (tags - lowest).simd_le(most);
                if let Some(storey) = grid.met_by_all() {
                    meets |= (tags & !SLOT_MASK).simd_eq(storey);
                }
                meets & !tags.simd_eq(own)
            };
            let (reach, count) = match window.run_end {
                ONE_BEYOND_REACH if !PLAIN => (f32::INFINITY, 1),
                end => (reach, end - window.at),
            };
            let keep =
                meets & (off_x * off_x + off_y * off_y).simd_lt(reach) & first_lanes(simd, count);
            store::<S>(to_x, to, x.compress(keep));
            store::<S>(to_y, to, y.compress(keep));
            store::<S>(to_vx, to, load(simd, from_vx, at).compress(keep));
            store::<S>(to_vy, to, load(simd, from_vy, at).compress(keep));
            store::<S>(to_radii, to, load(simd, from_radii, at).compress(keep));
            tags.compress(keep).store_slice(&mut self.tags[to..to + lanes]);
            len += keep.to_bitmask().count_ones() as usize;
            self.ends[member] = len;
        }
    }

    /// Adds the gathered neighbours to the sights of the members from `first` to `last`. Each has a
    /// window among those listed, since it is in its own neighbourhood.
    #[inline(always)]
    fn weigh_all<S: Simd>(
        &mut self,
        simd: S,
        first: usize,
        last: usize,
        meanwhile: &mut impl FnMut(),
    ) {
        let (mut start, mut close) = (0, 0);
        for member in (first..last + 1).map(|member| member % GROUP) {
            let end = self.ends[member].max(start);
            if self.grid.is_large() {
                meanwhile();
                let [x, y] = &self.lookers.position;
                self.grid.prefetch_band_after(
                    Vec2::new(x[member], y[member]),
                    self.middles[member] as usize,
                );
            }
            if self.lookers.is_screened[member] {
                self.screen(member, start..end);
            }
            close = self.weigh(simd, member, start..end, close);
            start = end;
        }
        for (&tag, &gap) in self.close[..close].iter().zip(&self.close_gaps) {
            self.sights.nearest[(tag >> SLOT_BITS) as usize % GROUP].offer(
                tag & SLOT_MASK,
                gap,
                self.batch.ids,
            );
        }
    }

    /// Puts the gathered neighbours who are behind a thin wall out of reach.
    #[inline(never)]
    fn screen(&mut self, member: usize, part: std::ops::Range<usize>) {
        let (slot, [x, y, ..]) =
            ((self.lookers.tags[member] & SLOT_MASK) as usize, &mut self.columns);
        let (from, level) = (self.batch.positions[slot], self.batch.levels[slot]);
        let behind =
            Vec2::new(self.lookers.heading[0][member], self.lookers.heading[1][member]) * NOWHERE;
        for at in part {
            if self.walls.screens(from, from + Vec2::new(x[at], y[at]), level) {
                (x[at], y[at]) = behind.into();
            }
        }
    }

    /// Adds gathered neighbours to a sight. Appends at `close` those who may be touched, and
    /// returns the new length of that list.
    #[inline(always)]
    fn weigh<S: Simd>(
        &mut self,
        simd: S,
        member: usize,
        part: std::ops::Range<usize>,
        mut close: usize,
    ) -> usize {
        let (model, looker, lanes) =
            (self.model, Looker::of(&self.lookers, member, self.model), S::f32s::LEN);
        let zero = S::f32s::splat(simd, 0.0);
        let (mut push_x, mut push_y, mut crowding) = (zero, zero, zero);
        let mut speed_limit = S::f32s::splat(simd, self.sights.speed_limit[member]);
        let mut next = part.start;
        while next < part.end {
            let (at, to, used) =
                (next % ROOM, close % ROOM, first_lanes(simd, (part.end - next) as u32));
            let [x, y, vx, vy, radii] = &self.columns;
            let columns = [
                load(simd, x, at),
                load(simd, y, at),
                load(simd, vx, at),
                load(simd, vy, at),
                load(simd, radii, at),
            ];
            let pairs = Pairs::new(simd, &looker, columns, used);
            let push = pairs.push(simd, model, &looker);
            push_x += grained::<S>(push.0);
            push_y += grained::<S>(push.1);
            crowding += grained::<S>(pairs.crowding(model));
            speed_limit = speed_limit.min(pairs.speed_limit(simd, model));

            let gaps = pairs.least_gap(&looker, self.foresight);
            let keep = gaps.simd_lt(self.lookers.slack[member]) & used;
            let tags = load_words(simd, &self.tags, at) & SLOT_MASK | (member as u32) << SLOT_BITS;
            tags.compress(keep).store_slice(&mut self.close[to..to + lanes]);
            store::<S>(&mut self.close_gaps, to, pairs.gap.compress(keep));
            close += keep.to_bitmask().count_ones() as usize;
            next += lanes;
        }
        let sights = &mut self.sights;
        sights.push[0][member] += push_x.reduce_sum();
        sights.push[1][member] += push_y.reduce_sum();
        sights.crowding[member] += crowding.reduce_sum();
        sights.speed_limit[member] = speed_limit.reduce_min();
        close
    }
}

#[inline(always)]
fn first_lanes<S: Simd>(simd: S, count: u32) -> S::mask32s {
    load_words(simd, &LANE_NUMBERS, 0).cast_signed().simd_lt(count as i32)
}
