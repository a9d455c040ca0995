//! `sense`: runs the world's sensors, lists whose minds are due, and brings their keys up to date.

use crate::decide::MaybeDeciding;
use crate::scenario::Budgets;
use crate::sets::Surroundings;
use crate::tiers::Tiers;
use crate::wakes::{Visits, Wakes};
use specs::{ReadExpect, System, WriteExpect};

system_data! {
    pub(crate) struct SenseData<'a> {
        around: Surroundings<'a>,
        tiers: ReadExpect<'a, Tiers>,
        budgets: ReadExpect<'a, Budgets>,
        deciding: MaybeDeciding<'a>,
        wakes: WriteExpect<'a, Wakes>,
        visits: WriteExpect<'a, Visits>,
    }
}

pub(crate) struct Sense;

impl<'a> System<'a> for Sense {
    type SystemData = SenseData<'a>;

    fn run(&mut self, data: SenseData<'a>) {
        let SenseData { around, tiers, budgets, deciding, mut wakes, mut visits } = data;
        let (now, Visits { thinkers, errand_runners, .. }) = (around.tick.index, &mut *visits);
        let Some(mut deciding) = deciding else { return wakes.minds.take(now, errand_runners) };
        let (scene, minds) = (around.scene(), &mut deciding.minds);
        if minds.sense_world(&scene) {
            let ticks = budgets.ticks_to_hear(tiers.agents());
            for slot in tiers.live_slots() {
                let (tier, id) = (tiers.roster.tier(slot), scene.ids[slot]);
                wakes.minds.wake(slot, tiers.turns.select.turn(tier, id, now + id.0 % ticks));
            }
        }
        wakes.minds.take(now, thinkers);
        errand_runners.clear();
        errand_runners
            .extend(thinkers.extract_if(.., |slot| minds.professions()[*slot as usize] == u8::MAX));
        minds.sense(&scene, thinkers);
    }
}
