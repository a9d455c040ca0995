//! Where each agent is, which set it is in, and when it is next due.
//!
//! Format 1 had no sets: a far agent was wherever it had last been put, and each slot was its own
//! row. That is what a missing column means here.

use crate::components::{Body, Slice, SliceMut};
use crate::movers::{Avoiding, Navigating};
use crate::sets::{Pose, Sets, Sleepers, Surroundings, pose};
use crate::tiers::Tiers;
use crate::wakes::Wakes;
use specs::{World, WorldExt};
use std::sync::Arc;
use throng_layers::map::Map;
use throng_layers::navigation::Rides;
use throng_layers::sets::Residence;
use throng_layers::steer::Yielding;
use throng_layers::{Archive, Problem, Vec2};

/// Rows are left empty until the next tick by those who leave or are teleported. A damaged snapshot
/// may not claim more than this many for each slot, and this many besides.
const MOST_ROWS_EACH: usize = 4;
const SPARE_ROWS: usize = 1 << 20;

pub(super) fn save(world: &World, archive: &mut Archive) {
    let (around, tiers) = (world.system_data::<Surroundings<'_>>(), world.fetch::<Tiers>());
    let (whereabouts, bodies, slots) =
        (around.whereabouts(), world.read_storage::<Body>(), tiers.roster.slots());
    let poses = || {
        let nowhere = Pose { position: Vec2::ZERO, velocity: Vec2::ZERO };
        let live =
            |slot: usize| pose(&whereabouts, &around.awake, slot, bodies.slice()[slot].speed);
        (0..slots)
            .map(|slot| tiers.roster.is_live(slot).then_some(slot))
            .map(move |slot| slot.map_or(nowhere, live))
    };
    archive.put_points("agent.position", poses().map(|pose| pose.position));
    archive.put_points("agent.velocity", poses().map(|pose| pose.velocity));
    archive.put_points("leg.from", whereabouts.anchors.iter().copied());
    let residences = || whereabouts.residences.iter();
    archive.put(
        "leg.ticks",
        residences().map(|it| it.row().map_or(it.ticks_asleep(around.tick.index), |_| 0)),
    );
    archive.put("awake.row", residences().map(|it| it.row().unwrap_or(0) as u32));
    archive.put("awake.rows", [around.awake.slots.len() as u32]);
    archive.put("awake.storey", around.awake.storeys.iter().map(|&storey| storey as u8));
    archive.put("awake.pace", around.awake.paces.iter().copied());
    archive.put("awake.stall", around.awake.stalls.iter().copied());
    archive.put_points("awake.shift", around.awake.motions.iter().map(|motion| motion.shift));
    if !around.parties.is_empty() {
        // A follower has no route to tell it by.
        archive.put("awake.crossing", around.awake.crossings.iter().copied());
    }
    world.fetch::<Rides>().save(archive);
    world.fetch::<Yielding>().save(archive);
    let sleepers = world.fetch::<Sleepers>();
    archive.put("leg.laid", [u8::from(sleepers.legs)]);
    sleepers.congestion.iter().for_each(|congestion| congestion.save(archive));
    world.fetch::<Wakes>().save(archive, slots);
    world.fetch::<Avoiding>().0.save(archive);
}

/// Each slot's pose, and where its leg began.
fn poses(world: &World, archive: &Archive) -> Result<(Vec<Pose>, Vec<Vec2>), Problem> {
    let (tiers, [low, high]) = (world.fetch::<Tiers>(), world.fetch::<Arc<Map>>().bounds());
    let slots = tiers.roster.slots();
    let (positions, velocities) =
        (archive.points("agent.position", slots)?, archive.points("agent.velocity", slots)?);
    let anchors = if archive.has("leg.from") {
        archive.points("leg.from", slots)?
    } else {
        positions.clone()
    };
    let on_map = |point: Vec2| point.clamp(low, high).distance(point) < 1e3;
    if !tiers
        .live_slots()
        .all(|it| on_map(positions[it]) && on_map(anchors[it]) && velocities[it].length() <= 1e4)
    {
        return Err(Archive::damaged("agent.position"));
    }
    Ok((
        positions
            .into_iter()
            .zip(velocities)
            .map(|(position, velocity)| Pose { position, velocity })
            .collect(),
        anchors,
    ))
}

/// Called last, once the components, the roster and the navigator are restored.
pub(super) fn load(world: &World, archive: &Archive) -> Result<(), Problem> {
    let ((poses, anchors), tiers) = (poses(world, archive)?, world.fetch::<Tiers>());
    let (mut sets, slots, has_sets) =
        (world.system_data::<Sets<'_>>(), poses.len(), archive.has("awake.row"));
    let column = |name, len| has_sets.then(|| archive.get::<u32>(name, len)).transpose();
    let (saved_rows, ticks) = (column("awake.row", slots)?, column("leg.ticks", slots)?);
    let saved_row = |slot: usize| saved_rows.map_or(slot, |rows| rows[slot] as usize);
    let saved_len = column("awake.rows", 1)?.map_or(slots, |len| len[0] as usize);
    let mut rides = world.fetch_mut::<Rides>();
    rides.load(archive, |slot| tiers.roster.is_live(slot))?;
    world.fetch_mut::<Yielding>().load(archive, slots)?;
    let is_awake =
        |slot: &usize| tiers.is_awake(tiers.roster.tier(*slot)) && rides.rider(*slot).is_none();
    let awake = || tiers.live_slots().filter(is_awake);
    // An avoidance that now goes by slot cannot use what was saved by row, and looks afresh.
    let keeps_rows = sets.awake.is_dense() || awake().all(|slot| saved_row(slot) == slot);
    let row = |slot: usize| if keeps_rows { saved_row(slot) } else { slot };
    let len = if sets.awake.is_dense() {
        saved_len.min(MOST_ROWS_EACH * slots + SPARE_ROWS)
    } else {
        slots
    };

    sets.anchors.slice_mut().copy_from_slice(&anchors);
    sets.sleepers.legs = has_sets && archive.get::<u8>("leg.laid", 1)?[0] != 0;
    for slot in tiers.live_slots() {
        let since = sets.tick.index.wrapping_sub(ticks.map_or(0, |ticks| ticks[slot]));
        sets.residences.slice_mut()[slot] =
            if is_awake(&slot) { Residence::awake(row(slot)) } else { Residence::asleep(since) };
        if !is_awake(&slot) {
            if !has_sets {
                sets.targets.slice_mut()[slot].point = poses[slot].position;
            }
            sets.count_in(slot);
        }
    }
    let agents: Vec<_> =
        awake().map(|slot| (row(slot), sets.as_awake(slot, poses[slot]))).collect();
    let Sets { awake: set, avoiding, sleepers, wakes, .. } = &mut sets;
    set.restore(&mut *avoiding.0, len, agents.into_iter())
        .ok_or_else(|| Archive::damaged("awake.row"))?;
    if let Some(walkers) = world.fetch::<Navigating>().navigator.walkers() {
        awake().for_each(|slot| set.crossings[row(slot)] = walkers[slot].crossing);
    }
    if let Some(saved) = archive.list::<u32>("awake.crossing").ok().filter(|_| keeps_rows) {
        set.crossings.iter_mut().zip(saved).for_each(|(crossing, &saved)| *crossing = saved);
    }
    if keeps_rows && archive.has("awake.pace") {
        let paces =
            archive.checked("awake.pace", saved_len, |pace: f32| (0.0..=100.0).contains(&pace))?;
        let (storeys, stalls) =
            (archive.get::<u8>("awake.storey", saved_len)?, archive.get("awake.stall", saved_len)?);
        let shifts = archive.points("awake.shift", saved_len)?;
        for row in 0..saved_len.min(len) {
            set.motions[row].shift = shifts[row];
            (set.paces[row], set.storeys[row], set.stalls[row]) =
                (paces[row], storeys[row] as i8, stalls[row]);
        }
    }
    if keeps_rows {
        avoiding.0.load(archive)?;
    }
    sleepers.congestion.iter_mut().try_for_each(|congestion| congestion.load(archive))?;
    wakes.load(archive, slots, |slot| tiers.roster.is_live(slot))
}
