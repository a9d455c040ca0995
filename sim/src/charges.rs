//! Agents that the game has taken charge of: it orders them about, or moves their bodies itself.

use crate::components::{Destination, Id, Membership, Status, get, set};
use crate::movers::Navigating;
use crate::sets::{Pose, Sets};
use crate::tiers::Tiers;
use crate::wakes::{AT_ONCE, Wakes};
use crate::{Scenario, Viewer, decide, parties};
use specs::World;
use std::collections::BTreeMap;
use throng_layers::navigation::Rides;
use throng_layers::party::Parties;
use throng_layers::{Archive, Arrival, MoveStatus, Problem, Tick, Tier, Vec2};

/// Seconds for which a body goes on at the velocity that it was last given.
const COASTING: f32 = 0.5;
pub(crate) const FASTEST: f32 = 100.0;

/// How an agent in the game's charge moves.
pub(crate) enum Drive {
    /// It walks where it is told.
    Ordered,
    /// At a velocity, until a tick.
    Moved(Vec2, u32),
    /// Round its group's path, from a tick.
    Scripted(Viewer, u32),
}

pub(crate) struct Charge {
    pub(crate) drive: Drive,
    /// Where its errand was taking it.
    errand: throng_layers::Destination,
}

/// By slot.
#[derive(Default)]
pub(crate) struct Charges(pub(crate) BTreeMap<u32, Charge>);

impl Drive {
    /// The velocity of a body on this tick, and where it starts from if a script says.
    pub(crate) fn motion(&self, tick: &Tick) -> Option<(Vec2, Option<Vec2>)> {
        match self {
            Self::Ordered => None,
            Self::Moved(velocity, until) => {
                Some((if tick.index < *until { *velocity } else { Vec2::ZERO }, None))
            }
            Self::Scripted(path, since) => {
                let at = |index: u32| {
                    path.viewpoint(f64::from(index.saturating_sub(*since)) * f64::from(tick.dt))
                        .position
                };
                Some(((at(tick.index + 1) - at(tick.index)) / tick.dt, Some(at(tick.index))))
            }
        }
    }
}

impl Charges {
    #[inline]
    pub(crate) fn drive(&self, slot: usize) -> Option<&Drive> {
        self.0.get(&(slot as u32)).map(|charge| &charge.drive)
    }

    /// Whether the game or a script moves its body.
    #[inline]
    pub(crate) fn is_moved(&self, slot: usize) -> bool {
        matches!(self.drive(slot), Some(Drive::Moved(..) | Drive::Scripted(..)))
    }
}

/// The slot of whoever decides for an agent: its party's leader, unless the game has charge of it.
#[inline]
pub(crate) fn guide(parties: &Parties, charges: &Charges, slot: usize) -> usize {
    Some(parties.leader(slot))
        .filter(|&leader| leader != slot && charges.drive(slot).is_none())
        .unwrap_or(slot)
}

/// Ends whatever the agent was doing, and keeps its mind or errand from going on.
pub(crate) fn take(world: &World, slot: usize, drive: Drive) {
    let is_moved = !matches!(drive, Drive::Ordered);
    let old = world.fetch_mut::<Charges>().0.remove(&(slot as u32));
    let was_moved = old.as_ref().is_some_and(|it| !matches!(it.drive, Drive::Ordered));
    let errand = old.map(|it| it.errand).unwrap_or_else(|| {
        decide::suspend(world, slot);
        let follows = world.fetch::<Parties>().leader(slot) != slot;
        if follows { Default::default() } else { get::<Destination>(world, slot) }
    });
    world.fetch_mut::<Charges>().0.insert(slot as u32, Charge { drive, errand });
    if is_moved && !was_moved {
        let mut sets: Sets<'_> = world.system_data();
        let (mut rides, tiers) = (world.fetch_mut::<Rides>(), world.fetch::<Tiers>());
        let pose = sets.leave(slot);
        rides.forget(slot);
        sets.stand(slot, pose.position);
        sets.enter(slot, tiers.is_awake(tiers.roster.tier(slot)), pose);
        drop((sets, rides, tiers));
        send(world, slot, Default::default());
        parties::set_tier(world, slot, Tier::High);
    }
}

/// Gives an agent an order like `wanted`, or none.
pub(crate) fn send(world: &World, slot: usize, wanted: throng_layers::Destination) {
    let mut order = get::<Destination>(world, slot);
    match wanted.arrival {
        Some(arrival) => order.go(wanted.point, wanted.level, wanted.range, arrival),
        None => order.stop(),
    }
    set::<Destination>(world, slot, order);
    set::<Status>(world, slot, wanted.arrival.map_or(MoveStatus::Idle, |_| MoveStatus::Routing));
    world.fetch_mut::<Wakes>().walks.wake(slot, AT_ONCE);
}

/// Puts a body where the game says.
pub(crate) fn move_body(world: &World, slot: usize, pose: Pose, level: i8) {
    let tick = *world.fetch::<Tick>();
    take(world, slot, Drive::Moved(pose.velocity, tick.index + tick.steps(COASTING)));
    let mut sets: Sets<'_> = world.system_data();
    match sets.whereabouts().residences[slot].row() {
        Some(row) => {
            (sets.awake.positions[row], sets.awake.velocities[row]) =
                (pose.position, pose.velocity);
            sets.set_level(slot, level);
        }
        None => {
            sets.leave(slot);
            sets.set_level(slot, level);
            sets.enter(slot, false, pose);
        }
    }
}

/// Lets an agent go on with its own affairs, if the game has it.
pub(crate) fn hand_back(world: &World, slot: usize) {
    let Some(charge) = world.fetch_mut::<Charges>().0.remove(&(slot as u32)) else { return };
    world.fetch_mut::<Navigating>().navigator.reset(&world.fetch(), slot);
    send(world, slot, charge.errand);
    world.fetch_mut::<Wakes>().queues().into_iter().for_each(|queue| queue.wake(slot, AT_ONCE));
    parties::share_tier(world, slot);
}

/// The same for the members of a scenario's group.
pub(crate) fn hand_back_group(world: &World, group: usize) {
    let mut slots: Vec<usize> =
        world.fetch::<Charges>().0.keys().map(|&slot| slot as usize).collect();
    slots.retain(|&slot| usize::from(get::<Membership>(world, slot)) == group + 1);
    slots.sort_by_key(|&slot| get::<Id>(world, slot));
    slots.into_iter().for_each(|slot| hand_back(world, slot));
}

pub(crate) fn save(world: &World, archive: &mut Archive) {
    let charges = world.fetch::<Charges>();
    let words = charges.0.iter().flat_map(|(&slot, Charge { drive, errand })| {
        let (kind, tick) = match *drive {
            Drive::Ordered => (0, 0),
            Drive::Moved(_, until) => (1, until),
            Drive::Scripted(_, since) => (2, since),
        };
        [slot, kind, tick, errand.arrival.map_or(0, |it| it as u32 + 1), errand.level as u32]
    });
    archive.put("charges.words", words);
    let points = charges.0.values().flat_map(|Charge { drive, errand }| {
        let velocity = if let Drive::Moved(velocity, _) = drive { *velocity } else { Vec2::ZERO };
        [velocity, errand.point, Vec2::splat(errand.range)]
    });
    archive.put_points("charges.points", points);
}

pub(crate) fn load(world: &World, archive: &Archive, scenario: &Scenario) -> Result<(), Problem> {
    let Ok(words) = archive.list::<u32>("charges.words") else { return Ok(()) };
    let (words, damaged) = (words.as_chunks().0, || Archive::damaged("charges.words"));
    let points = archive.points("charges.points", 3 * words.len())?;
    for (&[slot, kind, tick, arrival, level], &[velocity, point, range]) in
        words.iter().zip(points.as_chunks().0)
    {
        if !world.fetch::<Tiers>().roster.is_live(slot as usize) || velocity.length() > FASTEST {
            return Err(damaged());
        }
        let group = usize::from(get::<Membership>(world, slot as usize)).checked_sub(1);
        let drive = match kind {
            0 => Drive::Ordered,
            1 => Drive::Moved(velocity, tick),
            _ => Drive::Scripted(
                group.and_then(|it| scenario.groups[it].script()).ok_or_else(damaged)?,
                tick,
            ),
        };
        let arrival = *[None, Some(Arrival::Stand), Some(Arrival::MoveOn)]
            .get(arrival as usize)
            .ok_or_else(damaged)?;
        let errand = throng_layers::Destination {
            point,
            range: range.x,
            order: 0,
            level: level as i8,
            arrival,
        };
        world.fetch_mut::<Charges>().0.insert(slot, Charge { drive, errand });
    }
    Ok(())
}
