//! What must hold between two ticks. Debug builds check it.

use super::Simulation;
use crate::components::{Body, Slice};
use crate::decide::Deciding;
use crate::sets::{Sleepers, Surroundings};
use crate::tiers::Tiers;
use crate::wakes::Wakes;
use specs::WorldExt;
use throng_layers::Tick;
use throng_layers::navigation::{Rider, Rides};

/// Ticks between checks, each of which costs several. A fault of these kinds stays.
const EVERY: u32 = 29;

impl Simulation {
    pub(super) fn check_invariants(&self) {
        if self.ticks() % EVERY == 1 {
            self.check_sets();
            self.check_queue();
            self.world
                .try_fetch::<Deciding>()
                .inspect(|deciding| deciding.minds.check_invariants());
        }
    }

    fn check_sets(&self) {
        let (around, tiers) =
            (self.world.system_data::<Surroundings<'_>>(), self.world.fetch::<Tiers>());
        let (awake, bodies) = (&*around.awake, self.world.read_storage::<Body>());
        let rides = self.world.fetch::<Rides>();
        let rides_awake = |rider: &&Rider| tiers.is_awake(tiers.roster.tier(rider.slot as usize));
        let sleepers = tiers.sleepers() + rides.riders().filter(rides_awake).count();
        for slot in tiers.live_slots() {
            let row = around.residences.slice()[slot].row();
            assert_eq!(
                row.is_some(),
                tiers.is_awake(tiers.roster.tier(slot)) && rides.rider(slot).is_none(),
                "slot {slot} is in the wrong set"
            );
            if let Some(row) = row {
                let held = (awake.slots[row] as usize, awake.ids[row], awake.bodies[row]);
                assert_eq!(
                    held,
                    (slot, around.ids.slice()[slot], bodies.slice()[slot]),
                    "row {row} is another's"
                );
            }
        }
        assert_eq!(
            awake.members().count() + sleepers,
            tiers.agents(),
            "a row holds someone who is not awake"
        );
        if let Some(congestion) = &self.world.fetch::<Sleepers>().congestion {
            assert_eq!(
                congestion.sleepers(),
                Some(sleepers),
                "the far crowd's density has drifted"
            );
        }
    }

    fn check_queue(&self) {
        let (mut wakes, tiers) = (self.world.fetch_mut::<Wakes>(), self.world.fetch::<Tiers>());
        for queue in wakes.queues() {
            queue.check_invariants();
            let mut vacant = (0..tiers.roster.slots()).filter(|&slot| !tiers.roster.is_live(slot));
            assert!(vacant.all(|slot| queue.get(slot) == Tick::NEVER), "an empty slot is due");
        }
        let (Some(deciding), around) =
            (self.world.try_fetch::<Deciding>(), self.world.system_data::<Surroundings<'_>>())
        else {
            return;
        };
        for slot in tiers.live_slots().filter(|&slot| deciding.minds.professions()[slot] != u8::MAX)
        {
            let needed = deciding.minds.next_action(slot).max(self.ticks());
            assert!(
                wakes.minds.get(slot) <= needed,
                "agent {} would oversleep",
                around.ids.slice()[slot].0
            );
        }
    }
}
