//! Making and breaking parties, so that every layer hears of it.

use crate::charges::{self, Charges};
use crate::components::{Body, Destination, get};
use crate::decide;
use crate::sets::Sets;
use crate::systems::Retiering;
use crate::tiers::Tiers;
use crate::wakes::{AT_ONCE, Wakes};
use specs::World;
use throng_layers::Tier;
use throng_layers::party::{Parties, Party};

/// Makes a party of agents who are in no other. The first leads.
pub(crate) fn form(world: &World, members: Vec<u32>) {
    let [leader, followers @ ..] = &members[..] else { return };
    if followers.is_empty() {
        return;
    }
    for slot in followers.iter().map(|&slot| slot as usize) {
        if world.fetch::<Charges>().drive(slot).is_none() {
            decide::suspend(world, slot);
            charges::send(world, slot, Default::default());
        }
    }
    let speeds: Vec<f32> =
        members.iter().map(|&slot| get::<Body>(world, slot as usize).speed).collect();
    let (leader, pace) = (*leader as usize, speeds.iter().copied().fold(f32::INFINITY, f32::min));
    set_speed(world, leader, pace);
    world.fetch_mut::<Parties>().add(Party { members, speeds });
    share_tier(world, leader);
}

fn set_speed(world: &World, slot: usize, speed: f32) {
    let body = throng_layers::Body { speed, ..get::<Body>(world, slot) };
    world.system_data::<Sets<'_>>().set_body(slot, body);
}

/// Breaks up an agent's party, and returns who was in it.
pub(crate) fn disband(world: &World, slot: usize) -> Vec<u32> {
    let Some(party) = world.fetch_mut::<Parties>().take(slot) else { return Vec::new() };
    set_speed(world, party.members[0] as usize, party.speeds[0]);
    party.members
}

/// Takes an agent out of its party. If it led, the next member does. Whoever now goes its own way takes
/// over the party's errand, or plans afresh.
pub(crate) fn leave(world: &World, slot: usize) {
    let mut members = disband(world, slot);
    let Some(leader) = members.first().map(|&leader| leader as usize) else { return };
    members.retain(|&member| member as usize != slot);
    let freed = if slot == leader { members[0] as usize } else { slot };
    if world.fetch::<Charges>().drive(freed).is_none() {
        let has_errand = !decide::has_mind(world, leader) && !decide::has_mind(world, freed);
        charges::send(
            world,
            freed,
            if has_errand { get::<Destination>(world, leader) } else { Default::default() },
        );
        world
            .fetch_mut::<Wakes>()
            .queues()
            .into_iter()
            .for_each(|queue| queue.wake(freed, AT_ONCE));
    }
    form(world, members);
}

/// Puts an agent, and those whom it leads, in a tier.
pub(crate) fn set_tier(world: &World, slot: usize, tier: Tier) {
    world.system_data::<Retiering<'_>>().change(slot, tier);
}

/// Puts an agent's party in its leader's tier.
pub(crate) fn share_tier(world: &World, slot: usize) {
    let leader = world.fetch::<Parties>().leader(slot);
    let tier = world.fetch::<Tiers>().roster.tier(leader);
    set_tier(world, leader, tier);
}
