//! Who claims the way, and what it asks of each person near it.

use super::{
    CLAIM_LASTS, CONVOY_LASTS, Contender, LAST, MOST_STALLS, PATIENCE, REACH, Rank, Trace,
};
use crate::AgentId;
use crate::map::Map;
use crate::party::Parties;
use crate::sets::AwakeSet;
use crate::steer::stands;
use glam::Vec2;
use std::cell::Cell;
use std::ops::ControlFlow;

/// The cosine between two headings below which they are opposed. Any wider, and a crowd that leaves
/// by one door would give way to itself.
const HEAD_ON: f32 = -0.7;
/// Metres along their routes at which two are seen to be going one way, or not.
const FORESIGHT: f32 = 3.0;
/// People within reach of one, itself included, that are not yet a crowd.
const FEW: usize = 7;
/// Radii to each side within which walls make a gap.
const GAP: f32 = 4.0;
/// Metres that one who yields leaves beside the claimant's line.
const BERTH: f32 = 0.1;

/// What one contender asks of someone near it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Call {
    pub(super) to: AgentId,
    pub(super) row: u32,
    pub(super) rank: Rank,
    /// The way to go, which is zero to stand aside; `None` is to join the convoy.
    pub(super) away: Option<Vec2>,
    pub(super) until: u32,
}

/// Who is moving round a contender.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    /// Nobody has for some time.
    None,
    /// Someone passes across its way, as at a door.
    Across,
    Other,
}

/// Where the agent in a row will be some way on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Onward {
    row: u32,
    point: Vec2,
    metres: f32,
}

/// What a turn sees.
pub(super) struct Scene<'a> {
    pub(super) map: &'a Map,
    pub(super) awake: &'a AwakeSet,
    pub(super) parties: &'a Parties,
    pub(super) trace: &'a Trace<'a>,
    /// What `trace` gave in this turn, by the low bits of the row. A jam asks for each many times.
    pub(super) traced: &'a [Cell<Option<Onward>>],
    pub(super) turn: u32,
}

impl Scene<'_> {
    pub(super) fn contender(&self, row: usize) -> Contender {
        let (id, slot) = (self.awake.ids[row], self.awake.slots[row]);
        let priority = (i32::from(i8::MAX) - i32::from(self.awake.priorities[row])) as u32;
        let size = 255 - (self.awake.bodies[row].radius * 10.0) as u32;
        let own = [priority << 8 | size, self.turn, id.0];
        let until = self.turn + CLAIM_LASTS;
        Contender {
            id,
            slot,
            own,
            shared: LAST,
            yields_to: 0,
            until,
            in_vain: 0,
            retreat: Vec2::ZERO,
        }
    }

    fn sees(&self, row: usize, offset: Vec2) -> bool {
        let from = self.awake.positions[row];
        self.map.in_sight(from, from + offset, self.awake.levels[row])
    }

    /// Whether someone who is held up becomes a contender, or stays one.
    pub(super) fn loses_patience(&self, row: usize) -> bool {
        let AwakeSet { positions, levels, bodies, .. } = self.awake;
        self.map.walls.within(positions[row], levels[row], bodies[row].radius + 0.4)
            && (self.awake.stalls[row] > MOST_STALLS || self.is_by_a_gap(row))
    }

    /// Whether someone with no gap in sight is one of a few who are locked together, among the rows
    /// `near` it. A crowd in which people sent each other back would never settle.
    pub(super) fn is_locked(&self, row: usize, near: &[usize]) -> bool {
        near.len() <= FEW
            && self.awake.stalls[row] >= PATIENCE[1]
            && self.flow(row, near) == Flow::None
    }

    /// Whether walls are close on two opposite sides of someone, or of the way just ahead.
    pub(super) fn is_by_a_gap(&self, row: usize) -> bool {
        let AwakeSet { positions, levels, bodies, steering, .. } = self.awake;
        let (heading, radius, level) =
            (steering[row].normalize_or_zero(), bodies[row].radius, levels[row]);
        let (left, slant) = (heading.perp(), std::f32::consts::FRAC_1_SQRT_2);
        let axes = [left, (heading + left) * slant, (heading - left) * slant, heading];
        let steps = [0.0, 3.0, 6.0].into_iter().map(|radii| radii * radius * heading);
        steps.take_while(|&step| self.sees(row, step)).any(|step| {
            let (from, reach) = (positions[row] + step, GAP * radius);
            let is_shut = |side: Vec2| !self.map.in_sight(from, from + side * reach, level);
            self.map.walls.within(from, level, reach)
                && axes.into_iter().any(|axis| is_shut(axis) && is_shut(-axis))
        })
    }

    /// A follower who drove its leader off would go after it, and drive it on for ever. And companions
    /// are torn apart by backing off, so they do it only where two cannot pass.
    fn may_send_back(&self, row: usize, other: usize) -> bool {
        let AwakeSet { slots, positions, bodies, .. } = self.awake;
        let [own, theirs] = [row, other].map(|row| slots[row] as usize);
        let across = (positions[other] - positions[row]).normalize_or_zero().perp()
            * (1.5 * (bodies[row].radius + bodies[other].radius));
        let is_tight = |row: usize| !self.sees(row, across) && !self.sees(row, -across);
        self.parties.of(theirs).is_none()
            || self.parties.leader(own) != self.parties.leader(theirs)
                && (is_tight(row) || is_tight(other))
    }

    /// The clear direction that is nearest to `wanted`.
    pub(super) fn way_out(&self, row: usize, wanted: Vec2) -> Vec2 {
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

    /// What the contender in `row` asks of whoever is in row `other`, if anything.
    pub(super) fn call(
        &self,
        (contender, row): (&Contender, usize),
        (theirs, other): (Option<&Contender>, usize),
        flow: Flow,
    ) -> Option<Call> {
        let AwakeSet { ids, positions, bodies, steering, stalls, targets, .. } = self.awake;
        let (offset, span) =
            (positions[other] - positions[row], bodies[row].radius + bodies[other].radius);
        if other == row || offset.length() > span + REACH || !self.awake.meet(self.map, row, other)
        {
            return None;
        }
        let yields = contender.is_yielding(self.turn);
        if !yields && !self.may_send_back(row, other) {
            return None;
        }
        let (rank, way) = if yields {
            (contender.shared, contender.retreat)
        } else {
            (contender.rank(), steering[row])
        };
        let (way, heading) = (way.try_normalize()?, steering[other].normalize_or_zero());
        let (ahead, aside) = (way.dot(offset), way.perp_dot(offset));
        let they_yield = theirs.is_some_and(|it| it.is_yielding(self.turn));
        let their_rank = theirs.map_or_else(|| self.scene_rank(other), Contender::rank);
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
        // Two who go into one gap together can wedge each other in its mouth.
        let presses = offset.length() < span + BERTH && heading.dot(offset) < span / 2.0;
        if flow == Flow::None && !yields && presses {
            return call(Some(offset.normalize_or_zero() - heading), self.turn + CLAIM_LASTS);
        }
        // Two who make for one door from its two sides face each other too, but aim short of each other.
        let aims_past = |row: usize, offset: Vec2| {
            (targets[row].point - positions[row] - offset).dot(offset) > 0.0
        };
        let is_head_on =
            heading.dot(way) < HEAD_ON && aims_past(row, offset) && aims_past(other, -offset);
        let is_jammed = heading.dot(way) < HEAD_ON && stalls[row].min(stalls[other]) >= PATIENCE[1];
        let cuts_in = contender.shared != LAST && heading.dot(way) < 0.3;
        let opposes = || {
            heading.dot(offset) < 0.0
                && ((is_head_on || is_jammed) && flow != Flow::Across || cuts_in)
                && !self.merge(row, other)
        };
        let blocks = is_standing && stalls[row] >= PATIENCE[0] / 2;
        if !(yields || they_yield || blocks || opposes()) {
            let follows = heading.dot(way) > 0.5
                && contender.shared != LAST
                && self.turn < rank[1].saturating_add(CONVOY_LASTS);
            return call(None, contender.until).filter(|_| follows);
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

    fn onward(&self, row: usize) -> Onward {
        let kept = &self.traced[row % self.traced.len()];
        if let Some(onward) = kept.get().filter(|it| it.row as usize == row) {
            return onward;
        }
        let (mut at, mut left) = (self.awake.positions[row], FORESIGHT);
        let mut visit = |point: Vec2| {
            (at, left) = (at.move_towards(point, left), left - at.distance(point));
            if left > 0.0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        match self.awake.targets[row].point {
            aim if aim.distance(self.awake.positions[row]) > FORESIGHT => _ = visit(aim),
            _ => (self.trace)(self.awake, row, &mut visit),
        }
        let onward = Onward { row: row as u32, point: at, metres: FORESIGHT - left.max(0.0) };
        kept.set(Some(onward));
        onward
    }

    /// Whether two who face each other are about to go the same way, as into a door from its two sides.
    fn merge(&self, row: usize, other: usize) -> bool {
        let [own, theirs] = [row, other].map(|it| self.onward(it));
        own.point.distance(theirs.point) < 0.45 * (own.metres + theirs.metres)
            && self.map.in_sight(own.point, theirs.point, self.awake.levels[row])
    }

    /// How those in the rows `near` someone are getting on.
    pub(super) fn flow(&self, row: usize, near: &[usize]) -> Flow {
        let AwakeSet { steering, stalls, .. } = self.awake;
        let passes_across = |&other: &usize| {
            let [theirs, own] = [other, row].map(|it| steering[it].normalize_or_zero());
            stalls[other] < PATIENCE[0] && theirs.perp_dot(own).abs() > -HEAD_ON
        };
        if near.iter().all(|&it| stalls[it] >= PATIENCE[1] || stands(steering[it])) {
            Flow::None
        } else if near.iter().any(passes_across) {
            Flow::Across
        } else {
            Flow::Other
        }
    }

    /// The rank of someone who is no contender: behind every contender of its priority and size.
    fn scene_rank(&self, row: usize) -> Rank {
        [self.contender(row).own[0], u32::MAX, u32::MAX]
    }
}
