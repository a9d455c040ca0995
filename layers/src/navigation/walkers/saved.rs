//! Navigation's share of a snapshot.

use super::{Alarm, NONE, Phase, Walker, Walkers};
use crate::navigation::router::Router;
use crate::navigation::signals::Berth;
use crate::{Archive, Problem};

/// A phase is stored as its index here.
const PHASES: [Phase; 6] =
    [Phase::Fresh, Phase::Resting, Phase::Queued, Phase::Walking, Phase::Settling, Phase::Stranded];

impl<R: Router> Walkers<R> {
    pub(super) fn write(&self, archive: &mut Archive) {
        let (alarms, walkers) = (self.alarms.iter(), self.walkers.iter());
        let guards = alarms.clone().zip(walkers.clone());
        archive.put("navigate.wake", alarms.clone().map(|alarm| alarm.wake));
        archive.put("navigate.order", alarms.clone().map(|alarm| u32::from(alarm.order)));
        archive.put("navigate.phase", alarms.map(|alarm| alarm.phase as u8));
        archive.put(
            "navigate.crossing",
            guards.map(|(a, w)| if a.guarded { w.crossing } else { NONE }),
        );
        archive.put("navigate.moved_to", walkers.clone().map(|walker| walker.moved_to));
        archive.put("navigate.set_off", walkers.clone().map(|walker| walker.set_off));
        archive.put("navigate.berth", walkers.map(|walker| walker.berth));
        archive.put("navigate.queue", self.queue.iter().copied());
        archive.put("navigate.debt", [self.debt]);
        self.router.save(&self.trails, archive);
    }

    pub(super) fn read(&mut self, archive: &Archive) -> Result<(), Problem> {
        let (slots, map) = (self.alarms.len(), &self.map);
        let wake = archive.get::<u32>("navigate.wake", slots)?;
        let order = archive.get::<u32>("navigate.order", slots)?;
        let phase =
            archive.checked("navigate.phase", slots, |p: u8| usize::from(p) < PHASES.len())?;
        let crossings = map.crossings().len() as u32;
        let crossing =
            archive.checked("navigate.crossing", slots, |c: u32| c == NONE || c < crossings)?;
        let now = self.walkers.first().map_or(0, |walker| walker.moved_to);
        let moved_to = archive.checked("navigate.moved_to", slots, |tick: u32| tick <= now)?;
        let set_off = archive.checked("navigate.set_off", slots, |tick: u32| tick <= now)?;
        let berth = archive.checked("navigate.berth", slots, |b: u32| {
            b == NONE || Berth(b).point(map).is_some()
        })?;
        for slot in 0..slots {
            self.alarms[slot] = Alarm {
                wake: wake[slot],
                order: order[slot] as u16,
                phase: PHASES[usize::from(phase[slot])],
                guarded: crossing[slot] != NONE,
            };
            let (moved_to, crossing, berth) = (moved_to[slot], crossing[slot], berth[slot]);
            self.walkers[slot] =
                Walker { moved_to, set_off: set_off[slot], crossing, berth, in_queue: false };
            if berth != NONE {
                self.kerbs.mark(Berth(berth), true);
            }
        }
        for &slot in archive.list::<u32>("navigate.queue")? {
            let walker = self.walkers.get_mut(slot as usize);
            walker.ok_or_else(|| Archive::damaged("navigate.queue"))?.in_queue = true;
            self.queue.push_back(slot);
        }
        self.debt = archive.checked("navigate.debt", 1, |debt: u64| debt < u64::MAX / 2)?[0];
        self.router.load(&mut self.trails, archive)
    }
}
