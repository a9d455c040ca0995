//! Giving way, where avoidance alone would have people stand face to face for good.
//!
//! Someone held up by a gap between walls claims the way. Whoever is in it and ranks lower backs off until
//! it can stand aside, and passes the claim on to those behind it, as in priority inheritance (Okumura
//! et al. 2019). Those who follow the claimant share its rank, so a passage empties in convoys.

mod calls;

use super::stands;
use crate::map::Map;
use crate::party::Parties;
use crate::sets::{AwakeSet, Residence};
use crate::{AgentId, Archive, Problem, Tick};
use calls::{Call, Flow, Onward, Scene};
use glam::Vec2;
use std::cell::Cell;
use std::ops::ControlFlow;

/// Seconds between turns. The counts below are of turns.
const TURN: f32 = 0.2;
/// Seconds between the counts, for routes, of those who have been held up for so many turns.
const BETWEEN_COUNTS: f32 = 5.0;
const JAMMED: u8 = 10;
/// Making less than this share of the wanted speed is being held up.
const HELD_UP: f32 = 0.15;
/// Turns held up before a claim by a gap, and before two are jammed.
const PATIENCE: [u8; 2] = [5, 30];
/// Turns before a claim by any wall. No more are counted, so that a long wait is soon forgotten.
const MOST_STALLS: u8 = 100;
/// A claim lasts this long after it was last needed, and a yield this long.
const CLAIM_LASTS: u32 = 25;
const YIELD_LASTS: u32 = 3;
/// A convoy takes nobody new after this long, so that the other side gets its turn.
const CONVOY_LASTS: u32 = 100;
/// A claimant that is still held up after this long, and up to as long again, goes last instead. The
/// other may have nowhere to back into.
const GIVING_UP: u32 = 40;
/// Metres between bodies within which a claim is felt.
const REACH: f32 = 1.0;
/// The share of its free speed at which it backs off.
const BACKING: f32 = 0.8;
/// Metres along the side of the squares in which neighbours are looked for, and their number.
const SQUARE: f32 = 2.0;
const SQUARES: usize = 4096;
/// Routes that are remembered within a turn.
const TRACED: usize = 1024;

/// Visits the points at which the agent in a row will turn, until the visitor breaks off.
type Trace<'a> = dyn Fn(&AwakeSet, usize, &mut dyn FnMut(Vec2) -> ControlFlow<()>) + 'a;

/// Lower goes first: by priority, then size, then the turn on which it was first held up, then id.
type Rank = [u32; 3];
const LAST: Rank = [u32::MAX; 3];

/// Someone who claims the way, or yields it.
#[derive(Clone, Copy, Debug)]
struct Contender {
    id: AgentId,
    slot: u32,
    own: Rank,
    /// That of the convoy that it is in; or of the claim that it yields to, until the turn `yields_to`.
    shared: Rank,
    yields_to: u32,
    /// The turn on which it stops being a contender.
    until: u32,
    /// Turns for which it has claimed the way and not moved.
    in_vain: u32,
    /// Where it backs off to; zero while it stands aside.
    retreat: Vec2,
}

/// Everyone who is in a standoff. Most crowds have nobody.
#[derive(Debug, Default)]
pub struct Yielding {
    /// By id.
    contenders: Vec<Contender>,
    calls: Vec<Call>,
    /// Rows of those in the squares round the contenders, after their square.
    around: Vec<(u32, u32)>,
    /// Rows of those within reach of one contender.
    near: Vec<usize>,
}

fn square(point: Vec2) -> u32 {
    let at = (point / SQUARE + 32_768.0).as_uvec2();
    at.y.wrapping_mul(181).wrapping_add(at.x) % SQUARES as u32
}

/// The squares that reach `metres` round a point.
fn squares(point: Vec2, metres: f32) -> impl Iterator<Item = u32> {
    let steps = (metres / SQUARE).ceil() as i32;
    let offset = move |y| (-steps..=steps).map(move |x| Vec2::new(x as f32, y as f32) * SQUARE);
    (-steps..=steps).flat_map(offset).map(move |offset| square(point + offset))
}

impl Contender {
    fn is_yielding(&self, turn: u32) -> bool {
        turn < self.yields_to
    }

    fn rank(&self) -> Rank {
        self.own.min(self.shared)
    }
}

impl Yielding {
    /// Makes room for so many awake agents, so that ordinary standoffs allocate nothing.
    pub fn new(awake: usize) -> Self {
        let room = 256 + awake / 4;
        Self {
            contenders: Vec::with_capacity(room),
            calls: Vec::with_capacity(8 * room),
            around: Vec::with_capacity(awake),
            near: Vec::with_capacity(128),
        }
    }

    /// Takes a turn if one is due, and steers those who yield.
    pub fn steer(
        &mut self,
        tick: &Tick,
        map: &Map,
        awake: &mut AwakeSet,
        residences: &[Residence],
        parties: &Parties,
        trace: &Trace<'_>,
    ) {
        let row_of = |contender: &Contender| residences[contender.slot as usize].row();
        self.contenders.retain(|contender| {
            row_of(contender).is_some_and(|row| {
                awake.ids.get(row) == Some(&contender.id) && awake.slots[row] == contender.slot
            })
        });
        let (ticks, row_of) =
            (tick.steps(TURN), |contender: &Contender| row_of(contender).unwrap_or_default());
        let turn = tick.index / ticks;
        if tick.index.is_multiple_of(ticks) {
            count_stalls(tick, awake);
            let mut traced = [None::<Onward>; TRACED];
            let traced = Cell::from_mut(&mut traced[..]).as_slice_of_cells();
            let scene = Scene { map, awake, parties, trace, traced, turn };
            self.admit(&scene);
            self.look_around(&scene, row_of);
            self.make_calls(&scene, row_of);
            self.answer_calls(&scene);
        }
        for contender in self.contenders.iter().filter(|contender| contender.is_yielding(turn)) {
            let row = row_of(contender);
            awake.steering[row] = contender.retreat * (BACKING * awake.bodies[row].speed.min(1.5));
        }
    }

    /// The slots of those who have been held up for long, on the ticks when routes are to hear of them.
    pub fn held_up(tick: &Tick, awake: &AwakeSet) -> Option<impl Iterator<Item = u32>> {
        let rows = awake.rows.iter().map(|&row| row as usize);
        let held = rows.filter(|&row| awake.stalls[row] >= JAMMED).map(|row| awake.slots[row]);
        tick.index.is_multiple_of(tick.steps(BETWEEN_COUNTS)).then_some(held)
    }

    fn find(&self, id: AgentId) -> Result<usize, usize> {
        self.contenders.binary_search_by_key(&id, |contender| contender.id)
    }

    fn contender_of(&mut self, scene: &Scene<'_>, row: usize) -> &mut Contender {
        let at = self.find(scene.awake.ids[row]).unwrap_or_else(|at| {
            self.contenders.insert(at, scene.contender(row));
            at
        });
        &mut self.contenders[at]
    }

    fn admit(&mut self, scene: &Scene<'_>) {
        self.contenders.retain(|contender| scene.turn < contender.until);
        let stalled = scene
            .awake
            .rows
            .iter()
            .map(|&row| row as usize)
            .filter(|&row| scene.awake.stalls[row] >= PATIENCE[0]);
        for row in stalled.filter(|&row| scene.loses_patience(row)) {
            let contender = self.contender_of(scene, row);
            contender.until = scene.turn + CLAIM_LASTS;
            // A convoy can take in people who go opposite ways, and neither then outranks the other.
            let is_closed = scene.turn >= contender.shared[1].saturating_add(CONVOY_LASTS);
            if is_closed && contender.yields_to == 0 && scene.awake.stalls[row] >= PATIENCE[1] {
                contender.shared = LAST;
            }
        }
    }

    fn look_around(&mut self, scene: &Scene<'_>, row_of: impl Fn(&Contender) -> usize) {
        let AwakeSet { rows, positions, bodies, .. } = scene.awake;
        self.around.clear();
        if self.contenders.is_empty() {
            return;
        }
        let mut watched = [false; SQUARES];
        for row in self.contenders.iter().map(row_of) {
            squares(positions[row], REACH + 3.0 * bodies[row].radius)
                .for_each(|it| watched[it as usize] = true);
        }
        let placed = rows.iter().map(|&row| (square(positions[row as usize]), row));
        self.around.extend(placed.filter(|it| watched[it.0 as usize]));
        self.around.sort_unstable();
    }

    fn make_calls(&mut self, scene: &Scene<'_>, row_of: impl Fn(&Contender) -> usize) {
        let mut calls = std::mem::take(&mut self.calls);
        for at in 0..self.contenders.len() {
            let (contender, first) = (self.contenders[at], calls.len());
            let row = row_of(&contender);
            let AwakeSet { positions, bodies, ids, .. } = scene.awake;
            let first_near = |square: u32| self.around.partition_point(|it| it.0 < square);
            self.near.clear();
            for square in squares(positions[row], REACH + 3.0 * bodies[row].radius) {
                let there =
                    self.around[first_near(square)..].iter().take_while(|it| it.0 == square);
                self.near.extend(there.map(|it| it.1 as usize).filter(|&it| {
                    let reach = REACH + bodies[it].radius + bodies[row].radius;
                    positions[it].distance_squared(positions[row]) < reach * reach
                }));
            }
            let flow = match contender.is_yielding(scene.turn) || scene.is_by_a_gap(row) {
                true => scene.flow(row, &self.near),
                false if scene.is_locked(row, &self.near) => Flow::Other,
                false => continue,
            };
            calls.extend(self.near.iter().filter_map(|&other| {
                let theirs = self.find(ids[other]).ok().map(|at| &self.contenders[at]);
                scene.call((&contender, row), (theirs, other), flow)
            }));
            let pushes =
                calls[first..].iter().any(|call| call.away.is_some_and(|it| it != Vec2::ZERO));
            if pushes && !contender.is_yielding(scene.turn) {
                // It leads a convoy from now on.
                calls.push(Call {
                    to: contender.id,
                    row: row as u32,
                    rank: contender.rank(),
                    away: None,
                    until: scene.turn + CLAIM_LASTS,
                });
            }
        }
        self.calls = calls;
    }

    /// Each answers the call of the best rank. Of those, a call to move comes first.
    fn answer_calls(&mut self, scene: &Scene<'_>) {
        let mut calls = std::mem::take(&mut self.calls);
        let bits =
            |call: &Call| call.away.map(|it| (it == Vec2::ZERO, it.x.to_bits(), it.y.to_bits()));
        calls.sort_unstable_by_key(|call| {
            (call.to, call.rank, call.away.is_none(), bits(call), !call.until)
        });
        calls.dedup_by_key(|call| call.to);
        for contender in self
            .contenders
            .iter_mut()
            .filter(|contender| contender.yields_to != 0 && contender.yields_to <= scene.turn + 1)
        {
            (contender.shared, contender.yields_to) = (LAST, 0);
        }
        for call in calls.drain(..) {
            let row = call.row as usize;
            let contender = self.contender_of(scene, row);
            (contender.shared, contender.until, contender.yields_to) =
                (call.rank, contender.until.max(call.until), 0);
            if let Some(away) = call.away {
                (contender.retreat, contender.yields_to, contender.in_vain) =
                    (scene.way_out(row, away), scene.turn + YIELD_LASTS + 1, 0);
                continue;
            }
            contender.in_vain =
                if scene.awake.stalls[row] >= PATIENCE[0] { contender.in_vain + 1 } else { 0 };
            if contender.in_vain
                > GIVING_UP
                    + crate::random::mix(
                        u64::from(contender.id.0) ^ u64::from(contender.own[1]) << 32,
                    ) as u32
                        % GIVING_UP
            {
                (contender.own, contender.shared, contender.in_vain) =
                    ([u32::MAX - 1, scene.turn, contender.id.0], LAST, 0);
            }
        }
        self.calls = calls;
    }

    /// Writes the contenders.
    pub fn save(&self, archive: &mut Archive) {
        let words = self.contenders.iter().flat_map(|it| {
            [[it.id.0, it.slot, it.yields_to], it.own, it.shared, [it.until, it.in_vain, 0]]
        });
        archive.put("yielding.contenders", words.flatten());
        archive.put_points(
            "yielding.retreat",
            self.contenders.iter().map(|contender| contender.retreat),
        );
    }

    /// Reads back what `save` wrote, if it did, for a crowd of so many `slots`.
    pub fn load(&mut self, archive: &Archive, slots: usize) -> Result<(), Problem> {
        let Ok(words) = archive.list::<u32>("yielding.contenders") else { return Ok(()) };
        let contenders = words.as_chunks::<3>().0.as_chunks().0;
        let retreats = archive.points("yielding.retreat", contenders.len())?;
        for (&[[id, slot, yields_to], own, shared, [until, in_vain, _]], retreat) in
            contenders.iter().zip(retreats)
        {
            if slot as usize >= slots || retreat.length() > 2.0 || in_vain > 2 * GIVING_UP {
                return Err(Archive::damaged("yielding.contenders"));
            }
            self.contenders.push(Contender {
                id: AgentId(id),
                slot,
                own,
                shared,
                yields_to,
                until,
                in_vain,
                retreat,
            });
        }
        Ok(())
    }
}

/// Contact can take back all of a step, which counts. Being shoved on does not.
fn count_stalls(tick: &Tick, awake: &mut AwakeSet) {
    let AwakeSet { rows, velocities, motions, steering, stalls, .. } = awake;
    let per_second = 1.0 / tick.dt;
    tick.each(rows, &mut stalls[..], |chunk, stalls| {
        for (run, local) in chunk.runs() {
            let moves = velocities[run.clone()].iter().zip(&motions[run.clone()]);
            for (stall, ((&velocity, motion), &wanted)) in
                stalls[local].iter_mut().zip(moves.zip(&steering[run]))
            {
                let made = velocity.dot(wanted) + (motion.shift.dot(wanted) * per_second).min(0.0);
                let is_held = (made < HELD_UP * wanted.length_squared().min(2.0)) & !stands(wanted);
                *stall =
                    if is_held { (*stall).min(MOST_STALLS) + 1 } else { stall.saturating_sub(3) };
            }
        }
    });
}
