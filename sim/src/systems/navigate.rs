//! `navigate`: visits those whose aim needs another look, or whose leg has ended.

use crate::charges::Charges;
use crate::components::{Avoided, Destination, Slice, SliceMut, Status};
use crate::decide::MaybeDeciding;
use crate::event::Event;
use crate::movers::Navigating;
use crate::scenario::Budgets;
use crate::sets::{Sets, Sleepers};
use crate::tiers::Tiers;
use crate::wakes::{AT_ONCE, Visits, fit};
use specs::{ReadExpect, ReadStorage, System, WriteExpect, WriteStorage};
use std::sync::Arc;
use throng_layers::map::{Map, Overlay};
use throng_layers::navigation::{NO_CROSSING, NavigateBatch, Rider, Rides, Travellers};
use throng_layers::party::Parties;
use throng_layers::sets::{Residence, Whereabouts};
use throng_layers::steer::Yielding;
use throng_layers::{MoveStatus, Vec2, Work, prefetch};

/// Agents ahead whose memory is asked for while one is handled.
const AHEAD: usize = 12;

/// The lists of one run.
#[derive(Default)]
pub(crate) struct Wayfaring {
    /// The leg and level that each far agent had before its visit.
    old_legs: Vec<([Vec2; 2], i8)>,
    arrivals: Vec<(u32, u32)>,
    pub(super) routed: Vec<u32>,
    pub(super) leaders: Vec<u32>,
    pub(super) riders: Vec<Rider>,
    /// Rows of those near where someone gets off a link.
    pub(super) bystanders: Vec<usize>,
}

impl Wayfaring {
    pub(crate) fn fit(&mut self, agents: usize) {
        fit(&mut self.old_legs, agents);
        fit(&mut self.arrivals, agents);
        fit(&mut self.routed, agents);
    }
}

system_data! {
    pub(crate) struct NavigateData<'a> {
        pub(super) sets: Sets<'a>,
        pub(super) tiers: ReadExpect<'a, Tiers>,
        pub(super) map: ReadExpect<'a, Arc<Map>>,
        pub(super) rides: WriteExpect<'a, Rides>,
        budgets: ReadExpect<'a, Budgets>,
        avoided: ReadStorage<'a, Avoided>,
        pub(super) destinations: WriteStorage<'a, Destination>,
        pub(super) overlay: WriteExpect<'a, Overlay>,
        pub(super) parties: ReadExpect<'a, Parties>,
        pub(super) charges: ReadExpect<'a, Charges>,
        pub(super) deciding: MaybeDeciding<'a>,
        pub(super) status: WriteStorage<'a, Status>,
        pub(super) navigating: WriteExpect<'a, Navigating>,
        pub(super) visits: WriteExpect<'a, Visits>,
        pub(super) lists: WriteExpect<'a, Wayfaring>,
        pub(super) events: WriteExpect<'a, Vec<Event>>,
        work: WriteExpect<'a, Work>,
    }
}

pub(crate) struct Navigate;

impl<'a> System<'a> for Navigate {
    type SystemData = NavigateData<'a>;

    fn run(&mut self, mut data: NavigateData<'a>) {
        data.ride();
        if let Some(mut slots) = Yielding::held_up(&data.sets.tick, &data.sets.awake) {
            data.navigating.navigator.note_held_up(&mut slots);
        }
        data.list_due();
        data.navigate();
        data.count_legs();
        data.follow_up();
        data.keep_together();
        data.lists.routed.clear();
    }
}

impl NavigateData<'_> {
    /// Lists who is due, and moves each one's anchor up to where it is.
    fn list_due(&mut self) {
        let (sets, Visits { near, far, .. }) = (&mut self.sets, &mut *self.visits);
        let now = sets.tick.index;
        sets.wakes.walks.take(now, near);
        let Sets { tick, awake, sleepers, levels, residences, anchors, targets, .. } = sets;
        let (levels, targets, old_legs) =
            (levels.slice(), targets.slice(), &mut self.lists.old_legs);
        let (residences, anchors) = (residences.slice_mut(), anchors.slice_mut());
        far.clear();
        old_legs.clear();
        let mut kept = 0;
        for at in 0..near.len() {
            let [slot, soon, later] =
                [0, AHEAD, 2 * AHEAD].map(|it| near[(at + it).min(near.len() - 1)] as usize);
            prefetch(residences, later);
            prefetch(anchors, later);
            prefetch(targets, later);
            prefetch(levels, later);
            residences[soon].row().into_iter().for_each(|row| prefetch(&awake.positions, row));
            let (legs, awake) = (sleepers.legs, &awake.positions[..]);
            let position =
                Whereabouts { tick, residences, anchors, targets, awake, legs }.position(slot);
            if residences[slot].row().is_some() {
                (near[kept], kept) = (slot as u32, kept + 1);
            } else {
                far.push(slot as u32);
                old_legs.push(([anchors[slot], targets[slot].point], levels[slot]));
                residences[slot] = Residence::asleep(now);
            }
            anchors[slot] = position;
        }
        near.truncate(kept);
    }

    fn navigate(&mut self) {
        let Sets { tick, sleepers, ids, bodies, levels, anchors, targets, .. } = &mut self.sets;
        let (Sleepers { legs, congestion }, Wayfaring { arrivals, routed, .. }) =
            (&mut **sleepers, &mut *self.lists);
        let travellers = Travellers {
            ids: ids.slice(),
            positions: anchors.slice(),
            bodies: bodies.slice(),
            avoided: self.avoided.slice(),
            destinations: self.destinations.slice(),
            whereabouts: None,
            rides: None,
            __non_exhaustive: (),
        };
        let batch = NavigateBatch {
            near: &self.visits.near,
            far: &self.visits.far,
            far_pace: self.tiers.settings.far_pace,
            budget: self.budgets.allowance(self.budgets.route_expansions, self.tiers.agents()),
            travellers,
            levels: levels.slice_mut(),
            targets: targets.slice_mut(),
            status: self.status.slice_mut(),
            arrivals,
            routed,
            legs,
            congestion: congestion.as_mut(),
            shifts: self.tiers.shifts(),
            rides: &mut self.rides,
            overlay: &mut self.overlay,
            parties: &self.parties,
            __non_exhaustive: (),
        };
        *self.work += self.navigating.navigator.navigate(tick, batch);
        // Catching up with a party, or moving up in a line, is no trip.
        arrivals.retain(|&(slot, _)| {
            let slot = slot as usize;
            crate::charges::guide(&self.parties, &self.charges, slot) == slot
                && !self.deciding.as_ref().is_some_and(|it| it.minds.is_in_line(slot))
        });
        self.events.extend(arrivals.drain(..).map(|(slot, ticks)| Event::TripEnded {
            agent: travellers.ids[slot as usize],
            seconds: ticks as f32 * tick.dt,
        }));
    }

    /// Everyone chose a pace by the crowd as it was. Only now do the new legs count.
    fn count_legs(&mut self) {
        let Sets { sleepers, levels, anchors, targets, .. } = &mut self.sets;
        let Some(congestion) = &mut sleepers.congestion else { return };
        let (levels, anchors, targets) = (levels.slice(), anchors.slice(), targets.slice());
        let old_legs = &self.lists.old_legs;
        for (at, (&slot, &old)) in self.visits.far.iter().zip(old_legs).enumerate() {
            old_legs
                .get(at + AHEAD)
                .into_iter()
                .for_each(|soon| congestion.prefetch(soon.0, soon.1));
            let slot = slot as usize;
            let new = ([anchors[slot], targets[slot].point], levels[slot]);
            if new != old {
                congestion.remove(old.0, old.1);
                congestion.add(new.0, new.1);
            }
        }
    }

    /// Hands the results on, and books each agent's next visit.
    fn follow_up(&mut self) {
        let Sets { tick, awake, wakes, ids, levels, residences, targets, .. } = &mut self.sets;
        let (walkers, tiers, status) =
            (self.navigating.navigator.walkers(), &*self.tiers, self.status.slice());
        let (ids, levels, residences, targets) =
            (ids.slice(), levels.slice(), residences.slice(), targets.slice());
        let visited = self.visits.near.iter().chain(&self.visits.far).chain(&self.lists.routed);
        let mut soon = visited.clone().skip(AHEAD);
        for slot in visited.map(|&slot| slot as usize) {
            if let Some(row) = soon.next().and_then(|&slot| residences[slot as usize].row()) {
                prefetch(&awake.targets, row);
                prefetch(&awake.crossings, row);
            }
            let (row, walker) = (residences[slot].row(), walkers.map(|walkers| &walkers[slot]));
            if let Some(row) = row {
                (awake.targets[row], awake.levels[row]) = (targets[slot], levels[slot]);
                awake.crossings[row] = walker.map_or(NO_CROSSING, |walker| walker.crossing);
            }
            if matches!(status[slot], MoveStatus::Arrived | MoveStatus::NoRoute) {
                wakes.minds.wake(slot, AT_ONCE);
            }
            let due = walker
                .map_or(AT_ONCE, |walker| walker.next_visit(row.is_some()))
                .max(tick.index + 1);
            let turn = |periods: throng_layers::lod::Periods| {
                periods.turn(tiers.roster.tier(slot), ids[slot], due)
            };
            let next = match (row, walker) {
                (Some(_), _) => turn(tiers.turns.navigate),
                (None, None) => turn(tiers.turns.movement),
                (None, Some(_)) => due,
            };
            wakes.walks.set(slot, next);
        }
    }
}
