//! `sense`: runs the world's sensors, lists whose minds are due, and brings their keys up to date.

use crate::components::Slice;
use crate::decide::MaybeDeciding;
use crate::sets::Surroundings;
use crate::tiers::Tiers;
use crate::wakes::{Visits, Wakes};
use specs::{ReadExpect, System, WriteExpect};

system_data! {
    pub(crate) struct SenseData<'a> {
        around: Surroundings<'a>,
        tiers: ReadExpect<'a, Tiers>,
        deciding: MaybeDeciding<'a>,
        wakes: WriteExpect<'a, Wakes>,
        visits: WriteExpect<'a, Visits>,
    }
}

pub(crate) struct Sense;

impl<'a> System<'a> for Sense {
    type SystemData = SenseData<'a>;

    fn run(&mut self, SenseData { around, tiers, deciding, mut wakes, mut visits }: SenseData<'a>) {
        let (now, Visits { thinkers, errand_runners, .. }) = (around.tick.index, &mut *visits);
        let Some(mut deciding) = deciding else { return wakes.minds.take(now, errand_runners) };
        let (scene, minds) = (around.scene(), &mut deciding.minds);
        if minds.sense_world(&scene) {
            for slot in tiers.live_slots() {
                wakes.minds.wake(
                    slot,
                    tiers.turns.select.turn(tiers.roster.tier(slot), around.ids.slice()[slot], now),
                );
            }
        }
        wakes.minds.take(now, thinkers);
        errand_runners.clear();
        errand_runners
            .extend(thinkers.extract_if(.., |slot| minds.professions()[*slot as usize] == u8::MAX));
        minds.sense(&scene, thinkers);
    }
}
