//! Why a target finds no place although there are some in reach.

use super::seeker::Seeker;
use crate::behaviour::logic::TargetKind;
use crate::behaviour::spec::Scope;
use crate::mind::places::NOBODY;

impl Seeker<'_> {
    /// In words, what keeps the agent from the places that a target looks for. `None` if there are
    /// none in reach, or it is not places that the target looks for.
    pub(crate) fn shortage(&self, number: u8) -> Option<String> {
        let (target, places) = (&self.known.logic.targets[usize::from(number)], &self.known.places);
        let TargetKind::Place { kind, .. } = &target.finds else { return None };
        let world = Seeker::world(self.known, self.scene);
        let seeker = if target.scope == Scope::World { &world } else { self };
        let nearest = |fits: &dyn Fn(u32) -> bool| {
            let reach = (seeker.anchor(target).0, target.within);
            let grid = &places.by_target[usize::from(number)];
            grid.best(seeker.position, reach, |place| fits(place).then_some(0.0))
        };
        let (place, now) = (nearest(&|_| true)?, self.scene.tick.index);
        if nearest(&|place| self.wait_at(place, target).is_some()).is_some() {
            return Some(format!("the {kind} that it last found is taken, until it looks again"));
        } else if nearest(&|place| places.crowding(place, target, self.people(), now).is_some())
            .is_some()
        {
            return Some(format!("it could not get to the {kind} that has room"));
        }
        let seats = &places.seats[places.seats_of(place)];
        let taken = seats.iter().filter(|seat| seat.holder != NOBODY).count();
        let depleted = match seats.iter().filter(|seat| seat.ready > now).count() {
            0 => String::new(),
            depleted => format!(", {depleted} depleted"),
        };
        let which = match nearest(&|other| other != place) {
            Some(_) => format!("every {kind} within {} m is full; the nearest has", target.within),
            None => format!("the {kind} is full, with"),
        };
        let (slots, waiting) = (seats.len(), places.queue(place).count());
        Some(format!("{which} {taken} of {slots} slots taken{depleted} and {waiting} in its queue"))
    }
}
