//! `lod`: reviews the tiers of those who are due, and moves them between the sets.

use crate::components::{Slice, SliceMut};
use crate::lookout::Lookout;
use crate::movers::Navigating;
use crate::sets::Sets;
use crate::tiers::Tiers;
use crate::wakes::{AT_ONCE, Visits};
use specs::{ReadExpect, System, WriteExpect};
use throng_layers::lod::LodBatch;
use throng_layers::navigation::Rides;
use throng_layers::{Tier, Vec2};

/// What reviews keep from tick to tick.
#[derive(Default)]
pub(crate) struct Review {
    pub(crate) lookout: Lookout,
    pub(crate) changes: Vec<(u32, Tier)>,
    /// By slot, for a rule that may read positions for itself.
    positions: Vec<Vec2>,
}

system_data! {
    pub(crate) struct LodData<'a> {
        sets: Sets<'a>,
        tiers: WriteExpect<'a, Tiers>,
        visits: WriteExpect<'a, Visits>,
        rides: ReadExpect<'a, Rides>,
        review: WriteExpect<'a, Review>,
        navigating: WriteExpect<'a, Navigating>,
    }
}

pub(crate) struct AssignTiers;

impl<'a> System<'a> for AssignTiers {
    type SystemData = LodData<'a>;

    fn run(&mut self, mut data: LodData<'a>) {
        let (tiers, time) = (&mut *data.tiers, data.sets.tick.time());
        tiers.viewpoints.clear();
        tiers.viewpoints.extend(tiers.viewers.iter().map(|viewer| viewer.viewpoint(time)));
        if tiers.rule.is_active() {
            data.list_due();
            data.assign();
            data.change_tiers();
            data.book_next_reviews();
        }
        let Sets { tick, awake, avoiding, residences, .. } = &mut data.sets;
        awake.settle(tick, &mut *avoiding.0, residences.slice_mut());
    }
}

impl LodData<'_> {
    fn list_due(&mut self) {
        let (tiers, Sets { tick, wakes, ids, .. }) = (&*self.tiers, &mut self.sets);
        if self.review.lookout.watch(tick, &tiers.viewpoints) {
            for slot in tiers.live_slots() {
                wakes.reviews.wake(
                    slot,
                    tiers.turns.lod.turn(tiers.roster.tier(slot), ids.slice()[slot], tick.index),
                );
            }
        }
        wakes.reviews.take(tick.index, &mut self.visits.reviewed);
    }

    fn assign(&mut self) {
        let (Tiers { roster, viewpoints, settings, rule, .. }, Review { changes, positions, .. }) =
            (&mut *self.tiers, &mut *self.review);
        let (due, whereabouts) = (&self.visits.reviewed[..], self.sets.whereabouts());
        if !rule.goes_by_distance() {
            positions.extend(
                (positions.len()..roster.slots()).map(|slot| self.sets.anchors.slice()[slot]),
            );
            let awake = self.sets.awake.members().map(|(slot, _)| slot);
            for slot in due.iter().map(|&slot| slot as usize).chain(awake) {
                positions[slot] = whereabouts.position(slot);
            }
        }
        changes.clear();
        let ids = self.sets.ids.slice();
        let batch = LodBatch {
            due,
            positions,
            viewpoints,
            settings,
            roster,
            changes,
            ids,
            whereabouts,
            __non_exhaustive: (),
        };
        rule.assign(&self.sets.tick, batch);
    }

    fn change_tiers(&mut self) {
        for &(slot, tier) in &self.review.changes {
            let (slot, awake) = (slot as usize, self.tiers.is_awake(tier));
            if awake != self.tiers.is_awake(self.tiers.roster.tier(slot))
                && self.rides.rider(slot).is_none()
            {
                let pose = self.sets.leave(slot);
                self.navigating.navigator.rouse(&self.sets.tick, slot);
                self.sets.enter(slot, awake, pose);
            }
            // Its turns have changed, and each visit books the next.
            self.tiers.roster.set(slot, Some(tier));
            self.sets.wakes.minds.wake(slot, AT_ONCE);
        }
    }

    fn book_next_reviews(&mut self) {
        let (tiers, tick) = (&*self.tiers, *self.sets.tick);
        let (may_wait, edge) = (tiers.rule.goes_by_distance(), tiers.settings.distances[2]);
        for slot in self.visits.reviewed.iter().map(|&slot| slot as usize) {
            let (tier, mut wait) = (tiers.roster.tier(slot), 1);
            if may_wait && tier == Tier::Off {
                let (position, speed) =
                    (self.sets.whereabouts().position(slot), self.sets.bodies.slice()[slot].speed);
                wait = self.review.lookout.safe_ticks(&tick, position, speed, edge).max(1);
            }
            let turn = tiers.turns.lod.turn(
                tier,
                self.sets.ids.slice()[slot],
                tick.index.saturating_add(wait),
            );
            self.sets.wakes.reviews.wake(slot, turn);
        }
    }
}
