//! Contact, on every tick: the few neighbours that a look found within touching distance.

use super::parting_direction;
use crate::{AgentId, Motion, Tick};
use glam::Vec2;

/// As many as can touch one disc of their own size.
pub(super) const MOST_CONTACTS: usize = 6;
/// Metres per second at which overlapping bodies part, beyond undoing their own approach.
const PARTING_SPEED: f32 = 0.9;
/// Metres short of touching at which contact begins: a single pass a tick leaves some overlap.
const SKIN: f32 = 0.025;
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

/// The slots of those whom an agent may touch before its next look.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Contacts {
    pub(super) slots: [u32; MOST_CONTACTS],
    pub(super) len: u8,
}

/// Fills [`Contacts`] with the nearest of those offered.
#[derive(Clone, Copy, Default)]
pub(super) struct NearestContacts {
    pub(super) contacts: Contacts,
    gaps: [f32; MOST_CONTACTS],
}

impl NearestContacts {
    #[inline(always)]
    pub(super) fn offer(&mut self, slot: u32, gap: f32) {
        let mut place = usize::from(self.contacts.len);
        if place < MOST_CONTACTS {
            self.contacts.len += 1;
        } else {
            let farther = |a: usize, b: usize| if self.gaps[b] > self.gaps[a] { b } else { a };
            place = (1..MOST_CONTACTS).fold(0, farther);
            if gap >= self.gaps[place] {
                return;
            }
        }
        (self.contacts.slots[place], self.gaps[place]) = (slot, gap);
    }
}

impl Contacts {
    /// Half of every overlap of the agent in `slot`, pointing out of it.
    #[inline(always)]
    pub(super) fn overlap(&self, slot: usize, discs: &[Disc], ids: &[AgentId]) -> Vec2 {
        let own = discs[slot];
        let mut total = Vec2::ZERO;
        for &other in &self.slots[..usize::from(self.len)] {
            let disc = discs[other as usize];
            let (offset, touching) = (own.centre - disc.centre, own.radius + disc.radius + SKIN);
            let squared = offset.length_squared();
            if squared < touching * touching && disc.stamp == own.stamp {
                let distance = squared.sqrt();
                let outward = match distance > 1e-5 {
                    true => offset / distance,
                    false => parting_direction(ids[slot], ids[other as usize]),
                };
                total += outward * (0.5 * (touching - distance));
            }
        }
        total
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
