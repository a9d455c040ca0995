//! `sense`: runs the world's sensors, lists whose minds are due, and brings their keys up to date.

use crate::charges::Charges;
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
        charges: ReadExpect<'a, Charges>,
        wakes: WriteExpect<'a, Wakes>,
        visits: WriteExpect<'a, Visits>,
    }
}

pub(crate) struct Sense;

impl<'a> System<'a> for Sense {
    type SystemData = SenseData<'a>;

    fn run(&mut self, data: SenseData<'a>) {
        let SenseData { around, tiers, budgets, deciding, charges, mut wakes, mut visits } = data;
        let (now, Visits { thinkers, errand_runners, .. }) = (around.tick.index, &mut *visits);
        // Followers, and those in the game's charge, sense and do nothing else.
        let (any_is_led, is_led) =
            (!(around.parties.is_empty() && charges.0.is_empty()), |slot: u32| {
                around.parties.leader(slot as usize) != slot as usize
                    || charges.drive(slot as usize).is_some()
            });
        let Some(mut deciding) = deciding else {
            wakes.minds.take(now, errand_runners);
            if any_is_led {
                errand_runners.retain(|&slot| !is_led(slot));
            }
            return;
        };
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
        if any_is_led {
            errand_runners.retain(|&slot| !is_led(slot));
            for slot in thinkers.extract_if(.., |slot| is_led(*slot)).map(|slot| slot as usize) {
                let due = minds.follow_up(&scene, slot).max(now + 1);
                wakes.minds.set(
                    slot,
                    tiers.turns.sense.turn(tiers.roster.tier(slot), scene.ids[slot], due),
                );
            }
        }
    }
}
