//! Getting on and off links. A rider is out of the awake set, whatever its tier, on a leg to the far end.

use super::navigate::NavigateData;
use crate::components::{Slice, SliceMut};
use crate::event::Event;
use crate::sets::Pose;
use crate::wakes::AT_ONCE;
use throng_layers::navigation::Rider;
use throng_layers::{MoveStatus, Vec2};

/// Points round a link's end that are tried for room to step off, and the metres that they spread over.
const TRIES: u32 = 96;
const SPREAD: f32 = 4.0;
/// Metres left between bodies there.
const GAP: f32 = 0.25;

impl NavigateData<'_> {
    pub(super) fn ride(&mut self) {
        if self.rides.is_empty() {
            return;
        }
        let (mut riders, tick) = (std::mem::take(&mut self.lists.riders), *self.sets.tick);
        riders.extend(self.rides.riders().filter(|rider| rider.ends <= tick.index));
        riders.drain(..).for_each(|rider| self.alight(rider));
        let whereabouts = self.sets.whereabouts();
        let (parties, charges, status) = (&*self.parties, &*self.charges, self.status.slice());
        let companions = |slot: usize| {
            let comes = |it: &u32| {
                charges.drive(*it as usize).is_none() && status[*it as usize] != MoveStatus::NoRoute
            };
            parties.followers(slot).iter().copied().filter(comes)
        };
        // A leader is not there until its party is.
        let position = |slot: usize| {
            let at = whereabouts.position(slot);
            let is_there = |it: u32| {
                status[it as usize] == MoveStatus::Idle
                    && whereabouts.position(it as usize).distance(at) < SPREAD
            };
            if companions(slot).all(is_there) { at } else { Vec2::INFINITY }
        };
        self.rides.board(&self.map, &tick, position, companions, &mut riders);
        riders.drain(..).for_each(|rider| self.board(rider));
        self.lists.riders = riders;
        let sets = &mut self.sets;
        sets.awake.close_holes(&mut *sets.avoiding.0, sets.residences.slice_mut());
    }

    fn board(&mut self, Rider { slot, passage, .. }: Rider) {
        let (slot, link) = (slot as usize, &self.map.plan().links[passage.link()]);
        let (pose, end) = (self.sets.leave(slot), passage.ends(&self.map)[1].0);
        self.sets.enter_on_leg(
            slot,
            pose.position,
            end,
            pose.position.distance(end) / link.seconds,
        );
        self.status.slice_mut()[slot] = MoveStatus::OnLink;
        let (agent, link) = (self.sets.ids.slice()[slot], passage.link() as u32);
        self.events.push(Event::LinkStarted { agent, link, backward: passage.side() == 1 });
    }

    /// It stays on the link, and holds its place there, while there is no room.
    fn alight(&mut self, Rider { slot, passage, .. }: Rider) {
        let (slot, (end, level)) = (slot as usize, passage.ends(&self.map)[1]);
        let awake = self.tiers.is_awake(self.tiers.roster.tier(slot));
        let Some(position) = (if awake { self.room_near(slot, end, level) } else { Some(end) })
        else {
            return;
        };
        self.sets.leave(slot);
        self.sets.levels.slice_mut()[slot] = level;
        self.sets.stand(slot, position);
        self.sets.enter(slot, awake, Pose { position, velocity: Vec2::ZERO });
        self.rides.land(slot);
        if crate::charges::guide(&self.parties, &self.charges, slot) != slot {
            self.status.slice_mut()[slot] = MoveStatus::Idle;
        }
        self.navigating.navigator.rouse(&self.sets.tick, slot);
        self.sets.wakes.minds.wake(slot, AT_ONCE);
        self.events.push(Event::LinkEnded {
            agent: self.sets.ids.slice()[slot],
            link: passage.link() as u32,
        });
    }

    fn room_near(&mut self, slot: usize, end: Vec2, level: i8) -> Option<Vec2> {
        /// A turn by the golden angle spreads points evenly over a disc.
        const TURN: Vec2 = Vec2::new(-0.737_368_9, 0.675_490_3);
        let (map, awake, near) = (&**self.map, &*self.sets.awake, &mut self.lists.bystanders);
        let (radius, height) =
            (self.sets.bodies.slice()[slot].radius, map.meeting_height(end, level));
        near.clear();
        near.extend(awake.members().map(|(_, row)| row).filter(|&row| {
            awake.positions[row].distance_squared(end) < (SPREAD + 4.5).powi(2)
                && (map.meeting_height(awake.positions[row], awake.levels[row]) - height).abs()
                    < 1.9
        }));
        let headings = std::iter::successors(Some(Vec2::X), |heading| Some(heading.rotate(TURN)));
        let mut points = (0..TRIES)
            .zip(headings)
            .map(|(at, it)| end + it * (SPREAD * (at as f32 / TRIES as f32).sqrt()));
        points.find(|&point| {
            near.iter().all(|&row| {
                awake.positions[row].distance(point) >= radius + awake.bodies[row].radius + GAP
            }) && (point == end
                || (map.in_sight(end, point, level) && map.has_room(point, level, radius)))
        })
    }
}
