//! Contact, on every tick: the few neighbours that a look found within touching distance.

use crate::{AgentId, Motion, Random, Tick};
use glam::Vec2;

/// As many as can touch one disc of their own size.
pub(super) const MOST_CONTACTS: usize = 6;
/// Metres per second at which overlapping bodies part, beyond undoing their own approach.
const PARTING_SPEED: f32 = 0.9;
/// Metres short of touching at which contact begins: a single pass a tick leaves some overlap.
const SKIN: f32 = 0.035;
/// Metres of overlap that a wall may press two bodies into.
const WEDGED: f32 = 0.02;
/// Metres of gap, beyond what their closing speed covers, within which two may come to touch.
pub(super) const CONTACT_SLACK: f32 = 0.14;

/// Where an agent will be after this step if it touches nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Disc {
    pub(super) centre: Vec2,
    pub(super) radius: f32,
    /// One more than the tick that it is for. An older disc is of someone asleep or gone.
    pub(super) stamp: u32,
}

impl Disc {
    #[inline(always)]
    pub(super) fn after(tick: &Tick, position: Vec2, velocity: Vec2, radius: f32) -> Self {
        Self { centre: position + velocity * tick.dt, radius, stamp: tick.index.wrapping_add(1) }
    }
}

/// The way that `own` leaves `other` when both are on one point: opposite for the two, and the same
/// on every run.
#[cold]
pub(super) fn parting_direction(own: AgentId, other: AgentId) -> Vec2 {
    let pair = [own.min(other).0, own.max(other).0];
    let direction = Random::keyed(0, "parting", &pair).in_disc().normalize_or(Vec2::X);
    if own < other { direction } else { -direction }
}

/// The slots of those whom an agent may touch before its next look. Their number is kept apart.
pub(super) type Contacts = [u32; MOST_CONTACTS];

/// Picks the nearest of those offered, whatever order they come in.
#[derive(Clone, Copy, Default)]
pub(super) struct NearestContacts {
    pub(super) contacts: Contacts,
    pub(super) len: u8,
    gaps: [f32; MOST_CONTACTS],
}

impl NearestContacts {
    #[inline(always)]
    pub(super) fn offer(&mut self, slot: u32, gap: f32, ids: &[AgentId]) {
        let mut place = usize::from(self.len);
        if place < MOST_CONTACTS {
            self.len += 1;
        } else {
            let rank = |place: usize| (self.gaps[place], ids[self.contacts[place] as usize]);
            place = (1..MOST_CONTACTS).fold(0, |a, b| if rank(b) > rank(a) { b } else { a });
            if (gap, ids[slot as usize]) > rank(place) {
                return;
            }
        }
        (self.contacts[place], self.gaps[place]) = (slot, gap);
    }
}

/// Its share, by the two bodies' areas, of every overlap of the agent in `slot`, pointing out of it; and what to add to its `step` so
/// that it presses no deeper into any.
#[inline(always)]
pub(super) fn overlap(
    slot: usize,
    contacts: &[u32],
    discs: &[Disc],
    ids: &[AgentId],
    step: Vec2,
) -> [Vec2; 2] {
    /// Adding this and taking it away rounds to four micrometres. Sums of such terms are exact, and so
    /// the same in any order.
    const GRAIN: f32 = 48.0;
    let own = discs[slot];
    let (mut total, mut pressing) = (Vec2::ZERO, Vec2::ZERO);
    for &other in contacts {
        let disc = discs[other as usize];
        let (offset, touching) = (own.centre - disc.centre, own.radius + disc.radius + SKIN);
        let squared = offset.length_squared();
        if squared < touching * touching && disc.stamp == own.stamp {
            let distance = squared.sqrt();
            let outward = match distance > 1e-5 {
                true => offset / distance,
                false => parting_direction(ids[slot], ids[other as usize]),
            };
            let depth = touching - distance;
            pressing += outward * (-step.dot(outward)).min(depth - SKIN).max(0.0) + GRAIN - GRAIN;
            let [theirs, ours] = [disc.radius * disc.radius, own.radius * own.radius];
            total += outward * (theirs / (theirs + ours) * depth) + GRAIN - GRAIN;
        }
    }
    [total, pressing]
}

/// Whether walls have turned the `step` of the agent in `slot` into someone who is ahead of it, as
/// when two come abreast to a door for one. It then waits. Of any two, only one is behind.
pub(super) fn is_wedged(
    slot: usize,
    contacts: &[u32],
    discs: &[Disc],
    positions: &[Vec2],
    step: Vec2,
) -> bool {
    let (from, own) = (positions[slot], discs[slot]);
    contacts.iter().map(|&other| (discs[other as usize], positions[other as usize])).any(
        |(disc, other)| {
            let (after, allowed) =
                ((from + step).distance(disc.centre), own.radius + disc.radius - WEDGED);
            let together = (own.centre - from) + (disc.centre - other);
            disc.stamp == own.stamp
                && after < allowed
                && after < from.distance(disc.centre)
                && together.dot(other - from) > 0.0
        },
    )
}

/// Several contacts may each take out the same part of a velocity, which must not send it back faster.
#[inline(always)]
pub(super) fn eased(velocity: Vec2, change: Vec2) -> Vec2 {
    let into = -velocity.dot(change);
    if change.length_squared() > into {
        velocity + change * (into / change.length_squared())
    } else {
        velocity + change
    }
}

/// Takes an overlap out of the velocity that causes it, and the rest out of the position, slowly:
/// agents that wake up inside each other part at a stroll and keep no momentum from it.
#[inline]
pub(super) fn resolve(velocity: Vec2, overlap: Vec2, dt: f32) -> Motion {
    let depth = overlap.length();
    if depth < 1e-6 {
        return Motion { velocity, shift: Vec2::ZERO };
    }
    let outward = overlap / depth;
    let braking = (-velocity.dot(outward)).clamp(0.0, depth / dt);
    let shift = outward * (depth - braking * dt).min(PARTING_SPEED * dt);
    Motion { velocity: velocity + outward * braking + 0.0, shift }
}

/// [`resolve`] for a model whose velocity already parts an overlapping pair: the two together move
/// nobody faster than the faster alone.
pub(super) fn resolve_unhurried(velocity: Vec2, overlap: Vec2, dt: f32) -> Motion {
    let longest = velocity.length().max(PARTING_SPEED) * dt;
    let Motion { velocity, shift } = resolve(velocity, overlap, dt);
    Motion { velocity, shift: (velocity * dt + shift).clamp_length_max(longest) - velocity * dt }
}
