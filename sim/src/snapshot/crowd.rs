//! The agents' components, tiers and slots, as columns.

use crate::census::{self, Census};
use crate::components::{Avoided, Body, Column, Destination, Id, Level, Membership, Priority};
use crate::components::{Slice, SliceMut, Status, Target};
use crate::population;
use crate::scenario::check;
use crate::tiers::Tiers;
use crate::{MOST_AGENTS, Scenario};
use specs::{World, WorldExt};
use throng_layers::{AgentId, Archive, Arrival, MoveStatus, MoveTarget, Problem, Tier};

/// An arrival is stored as its index here.
const ARRIVALS: [Option<Arrival>; 3] = [None, Some(Arrival::Stand), Some(Arrival::MoveOn)];
/// The stored tier of an empty slot.
const VACANT: u8 = 4;

fn arrival_code(arrival: Option<Arrival>) -> u8 {
    arrival.map_or(0, |arrival| arrival as u8 + 1)
}

fn values<C: Column<Value: Copy>>(world: &World) -> Vec<C::Value> {
    world.read_storage::<C>().slice().to_vec()
}

fn fill<C: Column>(world: &World, value: impl Fn(usize) -> C::Value) {
    for (slot, held) in world.write_storage::<C>().slice_mut().iter_mut().enumerate() {
        *held = value(slot);
    }
}

pub(super) fn save(world: &World, archive: &mut Archive) {
    let (census, tiers) = (world.fetch::<Census>(), world.fetch::<Tiers>());
    let tier =
        |slot| if tiers.roster.is_live(slot) { tiers.roster.tier(slot) as u8 } else { VACANT };
    archive.put("agent.tier", (0..tiers.roster.slots()).map(tier));
    archive.put("crowd.vacant", census.vacant.iter().copied());
    archive.put("crowd.next_id", [census.next_id]);

    archive.put("agent.id", values::<Id>(world).iter().map(|id| id.0));
    archive.put("agent.group", values::<Membership>(world).into_iter().map(u32::from));
    archive.put("agent.level", values::<Level>(world).into_iter().map(i32::from));
    archive.put("agent.priority", values::<Priority>(world).into_iter().map(|it| it as u8));
    archive.put("agent.avoided_tags", values::<Avoided>(world));
    archive
        .put("agent.move_status", values::<Status>(world).into_iter().map(|status| status as u8));

    let bodies = values::<Body>(world);
    archive.put("agent.radius", bodies.iter().map(|body| body.radius));
    archive.put("agent.standing_radius", bodies.iter().map(|body| body.standing_radius));
    archive.put("agent.speed", bodies.iter().map(|body| body.speed));

    let orders = values::<Destination>(world);
    archive.put_points("destination.point", orders.iter().map(|order| order.point));
    archive.put("destination.range", orders.iter().map(|order| order.range));
    archive.put("destination.order", orders.iter().map(|order| u32::from(order.order)));
    archive.put("destination.level", orders.iter().map(|order| i32::from(order.level)));
    archive.put("destination.arrival", orders.iter().map(|order| arrival_code(order.arrival)));

    let targets = values::<Target>(world);
    archive.put_points("target.point", targets.iter().map(|target| target.point));
    archive.put("target.speed", targets.iter().map(|target| target.speed));
    archive.put("target.arrival", targets.iter().map(|target| arrival_code(Some(target.arrival))));
}

pub(super) fn load(
    world: &mut World,
    archive: &Archive,
    scenario: &Scenario,
) -> Result<(), Problem> {
    let tiers = archive.list::<u8>("agent.tier")?;
    let slots = archive.get::<u32>("agent.id", tiers.len().min(MOST_AGENTS))?.len();
    archive.checked("agent.tier", slots, |tier: u8| tier <= VACANT)?;
    for _ in 0..slots {
        population::open_slot(world);
    }
    load_bodies(world, archive, scenario, tiers)?;
    load_orders(world, archive, slots)?;
    load_census(world, archive, tiers)
}

fn load_bodies(
    world: &World,
    archive: &Archive,
    scenario: &Scenario,
    tiers: &[u8],
) -> Result<(), Problem> {
    let slots = tiers.len();
    let ids = archive.get::<u32>("agent.id", slots)?;
    let groups =
        archive.checked("agent.group", slots, |g: u32| g as usize <= scenario.groups.len())?;
    let levels = archive.get::<i32>("agent.level", slots)?;
    let avoided = archive.get::<u32>("agent.avoided_tags", slots)?;
    let radii = archive.get::<f32>("agent.radius", slots)?;
    let standing = archive.get::<f32>("agent.standing_radius", slots)?;
    let speeds =
        archive.checked("agent.speed", slots, |speed: f32| (0.0..=1e3).contains(&speed))?;
    let body = |slot: usize| throng_layers::Body {
        radius: radii[slot],
        standing_radius: standing[slot],
        speed: speeds[slot],
    };
    for slot in (0..slots).filter(|&slot| tiers[slot] != VACANT) {
        check::body(&throng_layers::Body { speed: 1.0, ..body(slot) })?;
        if slot == 0 || (radii[slot], avoided[slot]) != (radii[slot - 1], avoided[slot - 1]) {
            population::prepare(world, radii[slot], avoided[slot], None)?;
        }
    }
    fill::<Id>(world, |slot| AgentId(ids[slot]));
    fill::<Membership>(world, |slot| groups[slot] as u16);
    fill::<Level>(world, |slot| levels[slot] as i8);
    fill::<Avoided>(world, |slot| avoided[slot]);
    let priorities = archive.list::<u8>("agent.priority").unwrap_or_default();
    fill::<Priority>(world, |slot| priorities.get(slot).map_or(0, |&it| it as i8));
    fill::<Body>(world, body);
    Ok(())
}

fn load_orders(world: &World, archive: &Archive, slots: usize) -> Result<(), Problem> {
    let code =
        |name, choices: usize| archive.checked(name, slots, |code: u8| usize::from(code) < choices);
    let status = code("agent.move_status", MoveStatus::ALL.len())?;
    fill::<Status>(world, |slot| MoveStatus::ALL[usize::from(status[slot])]);

    let points = archive.points("destination.point", slots)?;
    let ranges = archive.checked("destination.range", slots, |range: f32| range >= 0.0)?;
    let orders = archive.get::<u32>("destination.order", slots)?;
    let levels = archive.get::<i32>("destination.level", slots)?;
    let arrivals = code("destination.arrival", ARRIVALS.len())?;
    fill::<Destination>(world, |slot| throng_layers::Destination {
        point: points[slot],
        range: ranges[slot],
        order: orders[slot] as u16,
        level: levels[slot] as i8,
        arrival: ARRIVALS[usize::from(arrivals[slot])],
    });

    let points = archive.points("target.point", slots)?;
    let speeds =
        archive.checked("target.speed", slots, |speed: f32| (0.0..=1e4).contains(&speed))?;
    let arrivals = code("target.arrival", ARRIVALS.len())?;
    fill::<Target>(world, |slot| MoveTarget {
        point: points[slot],
        speed: speeds[slot],
        arrival: ARRIVALS[usize::from(arrivals[slot])].unwrap_or_default(),
    });
    Ok(())
}

fn load_census(world: &mut World, archive: &Archive, tiers: &[u8]) -> Result<(), Problem> {
    let vacant = archive.list::<u32>("crowd.vacant")?;
    let mut listed = vacant.to_vec();
    listed.sort_unstable();
    if !listed
        .into_iter()
        .eq((0..tiers.len() as u32).filter(|&slot| tiers[slot as usize] == VACANT))
    {
        return Err(Archive::damaged("crowd.vacant"));
    }
    vacant.iter().for_each(|&slot| population::close_slot(world, slot as usize));

    let next_id =
        archive.checked("crowd.next_id", 1, |id: u32| id < u32::MAX - MOST_AGENTS as u32)?[0];
    world.fetch_mut::<Census>().next_id = next_id;
    for (slot, id) in values::<Id>(world).into_iter().enumerate() {
        let tier = Tier::ALL.get(usize::from(tiers[slot])).copied();
        if tier.is_some() {
            if id.0 >= next_id || census::slot_of(world, id).is_ok() {
                return Err(Archive::damaged("agent.id"));
            }
            world.fetch_mut::<Census>().note(id, slot);
        }
        world.fetch_mut::<Tiers>().roster.set(slot, tier);
    }
    Ok(())
}
