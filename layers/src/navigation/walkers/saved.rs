//! Navigation's share of a snapshot.

use super::Walkers;
use crate::navigation::router::Router;
use crate::navigation::walker::{NO_CROSSING, Phase, Ticket, Walker};
use crate::{Archive, Problem};

/// A phase is stored as its index here.
const PHASES: [Phase; 6] =
    [Phase::Fresh, Phase::Resting, Phase::Queued, Phase::Walking, Phase::Settling, Phase::Stranded];

impl<R: Router> Walkers<R> {
    pub(super) fn write(&self, archive: &mut Archive) {
        let walkers = || self.walkers.iter();
        archive.put("navigate.wake", walkers().map(|walker| walker.wake));
        archive.put("navigate.order", walkers().map(|walker| u32::from(walker.order)));
        archive.put("navigate.phase", walkers().map(|walker| walker.phase as u8));
        archive.put("navigate.crossing", walkers().map(|walker| walker.crossing));
        archive.put("navigate.set_off", walkers().map(|walker| walker.set_off));
        archive.put("navigate.berth", walkers().map(|walker| walker.ticket.0));
        archive.put("navigate.queue", self.queue.iter().copied());
        archive.put("navigate.debt", [self.debt]);
        self.detours.save(archive);
        self.router.save(&self.trails, archive);
    }

    pub(super) fn read(&mut self, archive: &Archive) -> Result<(), Problem> {
        let (slots, map) = (self.walkers.len(), &self.map);
        let wake = archive.get::<u32>("navigate.wake", slots)?;
        let order = archive.get::<u32>("navigate.order", slots)?;
        let phase =
            archive.checked("navigate.phase", slots, |p: u8| usize::from(p) < PHASES.len())?;
        let crossings = map.crossings().len() as u32;
        let crossing = archive
            .checked("navigate.crossing", slots, |c: u32| c == NO_CROSSING || c < crossings)?;
        let set_off = archive.get::<u32>("navigate.set_off", slots)?;
        let exists =
            |ticket: u32| Ticket(ticket).berth().is_none_or(|berth| berth.point(map).is_some());
        let tickets = archive.checked("navigate.berth", slots, exists)?;
        // In format 1 far agents had no legs, and so no tick on which one ended.
        let has_legs = !archive.has("navigate.moved_to");
        for (slot, walker) in self.walkers.iter_mut().enumerate() {
            *walker = Walker {
                wake: if has_legs { wake[slot] } else { 0 },
                set_off: set_off[slot],
                crossing: crossing[slot],
                ticket: Ticket(tickets[slot]),
                order: order[slot] as u16,
                phase: PHASES[usize::from(phase[slot])],
                in_queue: false,
            };
            walker.ticket.berth().into_iter().for_each(|berth| self.kerbs.mark(berth, true));
        }
        for &slot in archive.list::<u32>("navigate.queue")? {
            let walker = self.walkers.get_mut(slot as usize);
            walker.ok_or_else(|| Archive::damaged("navigate.queue"))?.in_queue = true;
            self.queue.push_back(slot);
        }
        self.debt = archive.checked("navigate.debt", 1, |debt: u64| debt < u64::MAX / 2)?[0];
        self.detours.load(archive, slots)?;
        self.router.load(&mut self.trails, archive)
    }
}
