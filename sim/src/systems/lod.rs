//! `lod`: reviews the tiers of those who are due, and moves them between the sets.

use crate::charges::Charges;
use crate::components::{Slice, SliceMut};
use crate::lookout::Lookout;
use crate::movers::Navigating;
use crate::sets::Sets;
use crate::tiers::Tiers;
use crate::wakes::{AT_ONCE, Visits};
use specs::{ReadExpect, System, WriteExpect};
use throng_layers::lod::LodBatch;
use throng_layers::navigation::Rides;
use throng_layers::party::Parties;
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
    /// The crowd, to move between the tiers.
    pub(crate) struct Retiering<'a> {
        sets: Sets<'a>,
        tiers: WriteExpect<'a, Tiers>,
        rides: ReadExpect<'a, Rides>,
        parties: ReadExpect<'a, Parties>,
        charges: ReadExpect<'a, Charges>,
        navigating: WriteExpect<'a, Navigating>,
    }
}

system_data! {
    pub(crate) struct LodData<'a> {
        crowd: Retiering<'a>,
        visits: WriteExpect<'a, Visits>,
        review: WriteExpect<'a, Review>,
    }
}

impl Retiering<'_> {
    /// Puts an agent, and those whom it leads, in a tier. A body that the game moves has the high one.
    pub(crate) fn change(&mut self, slot: usize, tier: Tier) {
        let tier = if self.charges.is_moved(slot) { Tier::High } else { tier };
        let awake = self.tiers.is_awake(tier);
        if self.tiers.roster.tier(slot) != tier {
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
        for at in 0..self.parties.followers(slot).len() {
            self.change(self.parties.followers(slot)[at] as usize, tier);
        }
    }
}

pub(crate) struct AssignTiers;

impl<'a> System<'a> for AssignTiers {
    type SystemData = LodData<'a>;

    fn run(&mut self, mut data: LodData<'a>) {
        let (tiers, time) = (&mut *data.crowd.tiers, data.crowd.sets.tick.time());
        tiers.viewpoints.clear();
        tiers.viewpoints.extend(tiers.viewers.iter().map(|viewer| viewer.viewpoint(time)));
        if tiers.rule.is_active() {
            data.list_due();
            data.assign();
            data.change_tiers();
            data.book_next_reviews();
        }
        let Sets { tick, awake, avoiding, residences, .. } = &mut data.crowd.sets;
        awake.settle(tick, &mut *avoiding.0, residences.slice_mut());
    }
}

impl LodData<'_> {
    fn list_due(&mut self) {
        let (tiers, Sets { tick, wakes, ids, .. }) = (&*self.crowd.tiers, &mut self.crowd.sets);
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
            (&mut *self.crowd.tiers, &mut *self.review);
        let (due, whereabouts) = (&self.visits.reviewed[..], self.crowd.sets.whereabouts());
        if !rule.goes_by_distance() {
            positions.extend(
                (positions.len()..roster.slots()).map(|slot| self.crowd.sets.anchors.slice()[slot]),
            );
            let awake = self.crowd.sets.awake.members().map(|(slot, _)| slot);
            for slot in due.iter().map(|&slot| slot as usize).chain(awake) {
                positions[slot] = whereabouts.position(slot);
            }
        }
        changes.clear();
        let ids = self.crowd.sets.ids.slice();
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
        rule.assign(&self.crowd.sets.tick, batch);
    }

    fn change_tiers(&mut self) {
        for &(slot, tier) in &self.review.changes {
            if self.crowd.parties.leader(slot as usize) == slot as usize {
                self.crowd.change(slot as usize, tier);
            }
        }
    }

    fn book_next_reviews(&mut self) {
        let (tiers, tick) = (&*self.crowd.tiers, *self.crowd.sets.tick);
        let (may_wait, edge) = (tiers.rule.goes_by_distance(), tiers.settings.distances[2]);
        for slot in self.visits.reviewed.iter().map(|&slot| slot as usize) {
            let (tier, mut wait) = (tiers.roster.tier(slot), 1);
            if may_wait && tier == Tier::Off {
                let (position, speed) = (
                    self.crowd.sets.whereabouts().position(slot),
                    self.crowd.sets.bodies.slice()[slot].speed,
                );
                wait = self.review.lookout.safe_ticks(&tick, position, speed, edge).max(1);
            }
            let turn = tiers.turns.lod.turn(
                tier,
                self.crowd.sets.ids.slice()[slot],
                tick.index.saturating_add(wait),
            );
            self.crowd.sets.wakes.reviews.wake(slot, turn);
        }
    }
}
