//! Deciding's part of the state hash and of snapshots.

use super::deciding::Deciding;
use crate::components::{Id, Progress, Requested, Slice, SliceMut};
use crate::sets::Surroundings;
use crate::tiers::Tiers;
use specs::{World, WorldExt};
use throng_layers::goal::{GoalStatus, Goals};
use throng_layers::goap::PlanCache;
use throng_layers::{Archive, Problem};

const STATUSES: [GoalStatus; 3] = [GoalStatus::Running, GoalStatus::Completed, GoalStatus::Failed];

/// Feeds `word` what the agents in `slots` know and intend, but nothing private to the selector:
/// selectors that express one policy give one hash.
pub(crate) fn hash(world: &World, slots: &[u32], word: &mut impl FnMut(u64)) {
    let Some(deciding) = world.try_fetch::<Deciding>() else { return };
    let (goals, around) =
        (world.read_storage::<Requested>(), world.system_data::<Surroundings<'_>>());
    let scene = around.scene();
    deciding.minds.facts().world.iter().for_each(|&value| word(value as u64));
    for &slot in slots {
        word(goals.slice()[slot as usize].to_bits());
        deciding.minds.hash(&scene, slot as usize, word);
    }
}

pub(crate) fn save(world: &World, archive: &mut Archive) {
    let Some(deciding) = world.try_fetch::<Deciding>() else { return };
    let (goals, status) = (world.read_storage::<Requested>(), world.read_storage::<Progress>());
    archive.put("decide.goals", goals.slice().iter().map(|goals| goals.to_bits()));
    archive.put("decide.status", status.slice().iter().map(|&status| status as u8));
    deciding.minds.save(archive);
    deciding.plans.save(archive);
    deciding.selector.save(archive);
}

pub(crate) fn plan_cache(world: &World) -> Option<PlanCache> {
    world.try_fetch::<Deciding>()?.plans.cache.clone()
}

pub(crate) fn restore_plan_cache(world: &World, plans: &PlanCache) {
    world.fetch_mut::<Deciding>().plans.cache = Some(plans.clone());
}

/// Called once every slot exists with its movement components, and the roster is restored.
pub(crate) fn load(world: &World, archive: &Archive) -> Result<(), Problem> {
    let Some(mut deciding) = world.try_fetch_mut::<Deciding>() else { return Ok(()) };
    let Deciding { minds, selector, plans, thinkers } = &mut *deciding;
    let (mut goals, mut status) =
        (world.write_storage::<Requested>(), world.write_storage::<Progress>());
    let (slots, tiers) = (goals.slice().len(), world.fetch::<Tiers>());
    minds.load(archive, world.read_storage::<Id>().slice())?;
    plans.load(minds, archive)?;
    let requests = archive.get::<u64>("decide.goals", slots)?;
    let news = archive.checked("decide.status", slots, |it: u8| STATUSES.len() > it.into())?;
    let mut professions = minds.professions().to_vec();
    for (slot, profession) in professions.iter_mut().enumerate() {
        match (tiers.roster.is_live(slot), *profession) {
            (_, u8::MAX) => *profession = 0,
            (false, _) => return Err(Archive::damaged("goap.profession")),
            (true, _) => {
                *thinkers += 1;
                goals.slice_mut()[slot] = Goals::from_bits(requests[slot]);
                status.slice_mut()[slot] = STATUSES[usize::from(news[slot])];
            }
        }
        selector.reset(slot, *profession);
    }
    selector.load(archive, &professions)
}
