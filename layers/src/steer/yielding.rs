//! Giving way, where avoidance alone would have people stand face to face for good.
//!
//! Someone held up beside a wall claims the way. Whoever is in it and ranks lower backs off until
//! it can stand aside, and passes the claim on to those behind it, as in priority inheritance (Okumura
//! et al. 2019). Those who follow the claimant share its rank, so a passage empties in convoys.

use super::stands;
use crate::map::Map;
use crate::party::Parties;
use crate::sets::{AwakeSet, Residence};
use crate::{AgentId, Archive, Problem, Tick};
use glam::Vec2;

/// Seconds between turns. The counts below are of turns.
const TURN: f32 = 0.2;
/// Making less than this share of the wanted speed is being held up.
const HELD_UP: f32 = 0.15;
/// Turns held up before a claim: in a place too narrow to pass in, and in any other.
const PATIENCE: [u8; 2] = [5, 30];
/// A claim lasts this long after it was last needed, and a yield this long.
const CLAIM_LASTS: u32 = 25;
const YIELD_LASTS: u32 = 3;
/// A convoy takes nobody new after this long, so that the other side gets its turn.
const CONVOY_LASTS: u32 = 100;
/// A claimant that is still held up after this long, and up to as long again, goes last instead. The
/// other may have nowhere to back into.
const GIVING_UP: u32 = 40;
/// The cosine between two headings below which they are opposed. Any wider, and a crowd that leaves
/// by one door would give way to itself.
const HEAD_ON: f32 = -0.7;
/// Metres between bodies within which a claim is felt.
const REACH: f32 = 1.0;
/// Metres that one who yields leaves beside the claimant's line.
const BERTH: f32 = 0.1;
/// The share of its free speed at which it backs off.
const BACKING: f32 = 0.8;
/// Metres along the side of the squares in which neighbours are looked for, and their number.
const SQUARE: f32 = 2.0;
const SQUARES: usize = 4096;

/// Lower goes first: by priority, then size, then the turn on which it was first held up, then id.
type Rank = [u32; 3];
const LAST: Rank = [u32::MAX; 3];

/// Someone who claims the way, or yields it.
#[derive(Clone, Copy, Debug)]
struct Party {
    id: AgentId,
    slot: u32,
    own: Rank,
    /// That of the convoy that it is in; or of the claim that it yields to, until the turn `yields_to`.
    shared: Rank,
    yields_to: u32,
    /// The turn on which it stops being a party.
    until: u32,
    /// Turns for which it has claimed the way and not moved.
    in_vain: u32,
    /// Where it backs off to; zero while it stands aside.
    retreat: Vec2,
}

/// What one party asks of someone near it.
#[derive(Clone, Copy, Debug)]
struct Call {
    to: AgentId,
    row: u32,
    rank: Rank,
    /// The way to go, which is zero to stand aside; `None` is to join the convoy.
    away: Option<Vec2>,
    until: u32,
}

/// Everyone who is in a standoff. Most crowds have nobody.
#[derive(Debug, Default)]
pub struct Yielding {
    /// By id.
    parties: Vec<Party>,
    calls: Vec<Call>,
    /// Rows of those in the squares round the parties, after their square.
    around: Vec<(u32, u32)>,
    /// Rows of those within reach of one party.
    near: Vec<usize>,
}

/// What a turn sees.
struct Scene<'a> {
    map: &'a Map,
    awake: &'a AwakeSet,
    /// Those who walk together, and not the parties to a standoff.
    companions: &'a Parties,
    turn: u32,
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

impl Party {
    fn is_yielding(&self, turn: u32) -> bool {
        turn < self.yields_to
    }

    fn rank(&self) -> Rank {
        self.own.min(self.shared)
    }
}

impl Scene<'_> {
    fn party(&self, row: usize) -> Party {
        let (id, slot) = (self.awake.ids[row], self.awake.slots[row]);
        let priority = (i32::from(i8::MAX) - i32::from(self.awake.priorities[row])) as u32;
        let size = 255 - (self.awake.bodies[row].radius * 10.0) as u32;
        let own = [priority << 8 | size, self.turn, id.0];
        let until = self.turn + CLAIM_LASTS;
        Party { id, slot, own, shared: LAST, yields_to: 0, until, in_vain: 0, retreat: Vec2::ZERO }
    }

    fn sees(&self, row: usize, offset: Vec2) -> bool {
        let from = self.awake.positions[row];
        self.map.in_sight(from, from + offset, self.awake.levels[row])
    }

    /// Whether someone has been held up by a wall for long enough to claim the way.
    fn loses_patience(&self, row: usize) -> bool {
        let (AwakeSet { positions, levels, bodies, stalls, steering, .. }, map) =
            (self.awake, self.map);
        let radius = bodies[row].radius;
        let is_narrow = || {
            let [heading, left] =
                [steering[row], steering[row].perp()].map(|it| it.normalize_or_zero() * radius);
            [3.0, 6.0].into_iter().any(|ahead| {
                [left, -left].into_iter().all(|side| {
                    !self.sees(row, 4.0 * side) || !self.sees(row, ahead * heading + 3.0 * side)
                })
            })
        };
        map.walls.within(positions[row], levels[row], radius + 0.4)
            && (stalls[row] >= PATIENCE[1] || is_narrow())
    }

    /// A follower who drove its leader off would go after it, and drive it on for ever. And companions
    /// are torn apart by backing off, so they do it only where two cannot pass.
    fn may_send_back(&self, row: usize, other: usize) -> bool {
        let AwakeSet { slots, positions, bodies, .. } = self.awake;
        let [own, theirs] = [row, other].map(|row| slots[row] as usize);
        let across = (positions[other] - positions[row]).normalize_or_zero().perp()
            * (1.5 * (bodies[row].radius + bodies[other].radius));
        let is_tight = |row: usize| !self.sees(row, across) && !self.sees(row, -across);
        self.companions.of(theirs).is_none()
            || self.companions.leader(own) != self.companions.leader(theirs)
                && (is_tight(row) || is_tight(other))
    }

    /// The clear direction that is nearest to `wanted`.
    fn way_out(&self, row: usize, wanted: Vec2) -> Vec2 {
        const TWELFTH: Vec2 = Vec2::new(0.866_025_4, 0.5);
        let (radius, first) = (self.awake.bodies[row].radius, wanted.normalize_or_zero());
        let mut turned = [first; 2];
        let ways = (0..4).flat_map(|_| {
            turned = [turned[0].rotate(TWELFTH), turned[1].rotate(TWELFTH * Vec2::new(1.0, -1.0))];
            turned
        });
        [first]
            .into_iter()
            .chain(ways)
            .find(|&way| self.sees(row, way * (radius + 0.35)))
            .unwrap_or(first)
    }

    /// What the party in `row` asks of whoever is in row `other`, if anything.
    fn call(
        &self,
        (party, row): (&Party, usize),
        (theirs, other): (Option<&Party>, usize),
        is_at_a_door: bool,
    ) -> Option<Call> {
        let AwakeSet { ids, positions, bodies, steering, stalls, targets, .. } = self.awake;
        let (offset, span) =
            (positions[other] - positions[row], bodies[row].radius + bodies[other].radius);
        if other == row || offset.length() > span + REACH || !self.awake.meet(self.map, row, other)
        {
            return None;
        }
        let yields = party.is_yielding(self.turn);
        if !yields && !self.may_send_back(row, other) {
            return None;
        }
        let (rank, way) =
            if yields { (party.shared, party.retreat) } else { (party.rank(), steering[row]) };
        let (way, heading) = (way.try_normalize()?, steering[other].normalize_or_zero());
        let (ahead, aside) = (way.dot(offset), way.perp_dot(offset));
        let they_yield = theirs.is_some_and(|it| it.is_yielding(self.turn));
        let their_rank = theirs.map_or_else(|| self.scene_rank(other), Party::rank);
        let call = |away, until| {
            self.sees(row, offset).then_some(Call {
                to: ids[other],
                row: other as u32,
                rank,
                away,
                until,
            })
        };
        let is_standing = stands(steering[other]);
        if rank >= their_rank
            && !(they_yield && rank == their_rank && (!yields || ahead > 0.0))
            && !is_standing
        {
            return None;
        }
        // Two who make for one door from its two sides face each other too, but aim short of each other.
        let aims_past = |row: usize, offset: Vec2| {
            (targets[row].point - positions[row] - offset).dot(offset) > 0.0
        };
        let is_head_on =
            heading.dot(way) < HEAD_ON && aims_past(row, offset) && aims_past(other, -offset);
        let is_jammed = heading.dot(way) < HEAD_ON && stalls[row].min(stalls[other]) >= PATIENCE[1];
        let cuts_in = party.shared != LAST && heading.dot(way) < 0.3;
        let opposes =
            heading.dot(offset) < 0.0 && ((is_head_on || is_jammed) && !is_at_a_door || cuts_in);
        let blocks = is_standing && stalls[row] >= PATIENCE[0] / 2;
        if !(yields || they_yield || opposes || blocks) {
            let follows = heading.dot(way) > 0.5
                && party.shared != LAST
                && self.turn < rank[1].saturating_add(CONVOY_LASTS);
            return call(None, party.until).filter(|_| follows);
        }
        if ahead > 0.0
            && aside.abs() < span + BERTH
            && (!yields || offset.length() < span + REACH / 2.0)
        {
            let side = way.perp() * if aside < 0.0 { -1.0 } else { 1.0 };
            return call(
                Some(offset.normalize_or_zero() + 0.5 * way + side),
                self.turn + CLAIM_LASTS,
            );
        }
        call(Some(Vec2::ZERO), self.turn + CLAIM_LASTS)
            .filter(|_| they_yield && !yields && ahead > -span / 2.0)
    }

    /// Whether someone is getting by across the way that another wants to go.
    fn passes_across(&self, other: usize, row: usize) -> bool {
        let [theirs, own] = [other, row].map(|it| self.awake.steering[it].normalize_or_zero());
        self.awake.stalls[other] < PATIENCE[0] && theirs.perp_dot(own).abs() > -HEAD_ON
    }

    /// The rank of someone who is no party: behind every party of its priority and size.
    fn scene_rank(&self, row: usize) -> Rank {
        [self.party(row).own[0], u32::MAX, u32::MAX]
    }
}

impl Yielding {
    /// Makes room, so that an ordinary standoff allocates nothing.
    pub fn new() -> Self {
        let (parties, calls) = (Vec::with_capacity(256), Vec::with_capacity(1024));
        Self { parties, calls, around: Vec::with_capacity(4096), near: Vec::with_capacity(128) }
    }

    /// Takes a turn if one is due, and steers those who yield.
    pub fn steer(
        &mut self,
        tick: &Tick,
        map: &Map,
        awake: &mut AwakeSet,
        residences: &[Residence],
        companions: &Parties,
    ) {
        let row_of = |party: &Party| residences[party.slot as usize].row();
        self.parties.retain(|party| {
            row_of(party).is_some_and(|row| {
                awake.ids.get(row) == Some(&party.id) && awake.slots[row] == party.slot
            })
        });
        let (ticks, row_of) = (tick.steps(TURN), |party: &Party| row_of(party).unwrap_or_default());
        let turn = tick.index / ticks;
        if tick.index.is_multiple_of(ticks) {
            count_stalls(tick, awake);
            let scene = Scene { map, awake, companions, turn };
            self.admit(&scene);
            self.look_around(&scene, row_of);
            self.make_calls(&scene, row_of);
            self.answer_calls(&scene);
        }
        for party in self.parties.iter().filter(|party| party.is_yielding(turn)) {
            let row = row_of(party);
            awake.steering[row] = party.retreat * (BACKING * awake.bodies[row].speed.min(1.5));
        }
    }

    fn find(&self, id: AgentId) -> Result<usize, usize> {
        self.parties.binary_search_by_key(&id, |party| party.id)
    }

    fn party_of(&mut self, scene: &Scene<'_>, row: usize) -> &mut Party {
        let at = self.find(scene.awake.ids[row]).unwrap_or_else(|at| {
            self.parties.insert(at, scene.party(row));
            at
        });
        &mut self.parties[at]
    }

    fn admit(&mut self, scene: &Scene<'_>) {
        self.parties.retain(|party| scene.turn < party.until);
        let stalled = scene
            .awake
            .rows
            .iter()
            .map(|&row| row as usize)
            .filter(|&row| scene.awake.stalls[row] >= PATIENCE[0]);
        for row in stalled.filter(|&row| scene.loses_patience(row)) {
            self.party_of(scene, row).until = scene.turn + CLAIM_LASTS;
        }
    }

    fn look_around(&mut self, scene: &Scene<'_>, row_of: impl Fn(&Party) -> usize) {
        let AwakeSet { rows, positions, bodies, .. } = scene.awake;
        self.around.clear();
        if self.parties.is_empty() {
            return;
        }
        let mut watched = [false; SQUARES];
        for row in self.parties.iter().map(row_of) {
            squares(positions[row], REACH + 3.0 * bodies[row].radius)
                .for_each(|it| watched[it as usize] = true);
        }
        let placed = rows.iter().map(|&row| (square(positions[row as usize]), row));
        self.around.extend(placed.filter(|it| watched[it.0 as usize]));
        self.around.sort_unstable();
    }

    fn make_calls(&mut self, scene: &Scene<'_>, row_of: impl Fn(&Party) -> usize) {
        let mut calls = std::mem::take(&mut self.calls);
        for at in 0..self.parties.len() {
            let (party, first) = (self.parties[at], calls.len());
            let row = row_of(&party);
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
            let is_at_a_door = self.near.iter().any(|&other| scene.passes_across(other, row));
            calls.extend(self.near.iter().filter_map(|&other| {
                let theirs = self.find(ids[other]).ok().map(|at| &self.parties[at]);
                scene.call((&party, row), (theirs, other), is_at_a_door)
            }));
            let pushes =
                calls[first..].iter().any(|call| call.away.is_some_and(|it| it != Vec2::ZERO));
            if pushes && !party.is_yielding(scene.turn) {
                // It leads a convoy from now on.
                calls.push(Call {
                    to: party.id,
                    row: row as u32,
                    rank: party.rank(),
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
        for party in self
            .parties
            .iter_mut()
            .filter(|party| party.yields_to != 0 && party.yields_to <= scene.turn + 1)
        {
            (party.shared, party.yields_to) = (LAST, 0);
        }
        for call in calls.drain(..) {
            let row = call.row as usize;
            let party = self.party_of(scene, row);
            (party.shared, party.until, party.yields_to) =
                (call.rank, party.until.max(call.until), 0);
            if let Some(away) = call.away {
                (party.retreat, party.yields_to, party.in_vain) =
                    (scene.way_out(row, away), scene.turn + YIELD_LASTS + 1, 0);
                continue;
            }
            party.in_vain =
                if scene.awake.stalls[row] >= PATIENCE[0] { party.in_vain + 1 } else { 0 };
            if party.in_vain
                > GIVING_UP
                    + crate::random::mix(u64::from(party.id.0) ^ u64::from(party.own[1]) << 32)
                        as u32
                        % GIVING_UP
            {
                (party.own, party.shared, party.in_vain) =
                    ([u32::MAX - 1, scene.turn, party.id.0], LAST, 0);
            }
        }
        self.calls = calls;
    }

    /// Writes the parties.
    pub fn save(&self, archive: &mut Archive) {
        let words = self.parties.iter().flat_map(|it| {
            [[it.id.0, it.slot, it.yields_to], it.own, it.shared, [it.until, it.in_vain, 0]]
        });
        archive.put("yielding.parties", words.flatten());
        archive.put_points("yielding.retreat", self.parties.iter().map(|party| party.retreat));
    }

    /// Reads back what `save` wrote, if it did, for a crowd of so many `slots`.
    pub fn load(&mut self, archive: &Archive, slots: usize) -> Result<(), Problem> {
        let Ok(words) = archive.list::<u32>("yielding.parties") else { return Ok(()) };
        let parties = words.as_chunks::<3>().0.as_chunks().0;
        let retreats = archive.points("yielding.retreat", parties.len())?;
        for (&[[id, slot, yields_to], own, shared, [until, in_vain, _]], retreat) in
            parties.iter().zip(retreats)
        {
            if slot as usize >= slots || retreat.length() > 2.0 || in_vain > 2 * GIVING_UP {
                return Err(Archive::damaged("yielding.parties"));
            }
            self.parties.push(Party {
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

fn count_stalls(tick: &Tick, awake: &mut AwakeSet) {
    let AwakeSet { rows, velocities, steering, stalls, .. } = awake;
    tick.each(rows, &mut stalls[..], |chunk, stalls| {
        for (run, local) in chunk.runs() {
            for (stall, (velocity, wanted)) in
                stalls[local].iter_mut().zip(velocities[run.clone()].iter().zip(&steering[run]))
            {
                let is_held = (velocity.dot(*wanted) < HELD_UP * wanted.length_squared().min(2.0))
                    & !stands(*wanted);
                *stall = if is_held {
                    (*stall).min(2 * PATIENCE[1]) + 1
                } else {
                    stall.saturating_sub(3)
                };
            }
        }
    });
}
