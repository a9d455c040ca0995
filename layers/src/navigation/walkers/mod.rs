//! A navigator made from a [`Router`]: it notices orders, and serves searches fairly within a budget.

mod saved;
mod step;
mod stride;

use super::router::{PREFETCH_STAGES, Router};
use super::signals::{self, Berth, Kerbs};
use super::{NavigateBatch, Navigator, Travellers, Visit};
use crate::batch::{BLOCK, those};
use crate::map::Map;
use crate::prefetch::prefetch;
use crate::{Archive, Motion, MoveStatus, Outbox, Problem, Tick, Work};
use glam::Vec2;
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;
use step::{Agent, Step};

const NONE: u32 = u32::MAX;

/// All that most agents' ticks read, kept apart from the rest to stay in cache.
#[derive(Clone, Copy, Debug, Default)]
struct Alarm {
    /// The next tick on which the aim needs another look.
    wake: u32,
    /// The order being followed.
    order: u16,
    phase: Phase,
    /// Whether it is close to the crossing in [`Walker::crossing`].
    guarded: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Phase {
    /// Has not seen its order yet.
    #[default]
    Fresh,
    /// Has no order, or is done with it.
    Resting,
    /// In the queue for a search.
    Queued,
    Walking,
    /// Has arrived, and is taking its last steps.
    Settling,
    /// Has no route until the set of closed lanes changes.
    Stranded,
}

#[derive(Clone, Copy, Debug)]
struct Walker {
    /// The first tick that a far agent has not yet been moved for.
    moved_to: u32,
    /// The tick on which it took its order.
    set_off: u32,
    crossing: u32,
    /// The waiting slot that it holds.
    berth: u32,
    /// Whether its slot number is in the queue, perhaps for an order since withdrawn.
    in_queue: bool,
}

/// What an agent needs from state that others share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Request {
    LeaveBerth,
    Berth { crossing: u32 },
    Route,
    Arrived,
}

pub(super) struct Walkers<R: Router> {
    map: Arc<Map>,
    router: R,
    alarms: Vec<Alarm>,
    walkers: Vec<Walker>,
    trails: Vec<R::Trail>,
    kerbs: Kerbs,
    requests: Outbox<(Request, u32)>,
    queue: VecDeque<u32>,
    /// Expansions spent beyond earlier ticks' budgets: a search cannot be paused.
    debt: u64,
}

impl<R: Router> Walkers<R> {
    pub(super) fn new(map: &Arc<Map>, router: R) -> Self {
        Self {
            map: Arc::clone(map),
            router,
            alarms: Vec::new(),
            walkers: Vec::new(),
            trails: Vec::new(),
            kerbs: Kerbs::new(map),
            requests: Outbox::default(),
            queue: VecDeque::new(),
            debt: 0,
        }
    }

    /// The parallel part: everything that touches only the agent's own state.
    fn walk(&mut self, tick: &Tick, batch: &mut NavigateBatch<'_>, far: bool) {
        let step = Step::new(&self.map, &self.router, &self.requests, tick, batch);
        let state = (&mut self.alarms[..], &mut self.walkers[..], &mut self.trails[..]);
        let columns = (state, &mut *batch.levels, &mut *batch.targets, &mut *batch.status);
        let (travellers, router) = (batch.travellers, &self.router);
        let destinations = travellers.destinations;
        tick.each(if far { batch.far } else { batch.near }, columns, |chunk, columns| {
            let ((alarms, walkers, trails), levels, targets, status) = columns;
            let mut woken = [0; BLOCK];
            for slots in chunk.slots.chunks(BLOCK) {
                let woken = those(slots, chunk.base, &mut woken, |slot| {
                    let alarm = alarms[slot - chunk.base];
                    far | (tick.index >= alarm.wake) | (alarm.order != destinations[slot].order)
                });
                for (slot, at) in woken.indices() {
                    prefetch(walkers, at);
                    prefetch(trails, at);
                    prefetch(targets, at);
                    prefetch(travellers.positions, slot);
                    prefetch(travellers.bodies, slot);
                    prefetch(travellers.ids, slot);
                    prefetch(travellers.avoided, slot);
                }
                for stage in 0..PREFETCH_STAGES {
                    woken.indices().for_each(|(_, at)| router.prefetch(&trails[at], stage));
                }
                for (slot, at) in woken.indices() {
                    let (alarm, walker, trail) =
                        (&mut alarms[at], &mut walkers[at], &mut trails[at]);
                    let (level, target, status) =
                        (&mut levels[at], &mut targets[at], &mut status[at]);
                    step.run(&mut Agent { slot, far, alarm, walker, trail, level, target, status });
                }
            }
        });
    }

    fn take_requests(&mut self, tick: &Tick, batch: &mut NavigateBatch<'_>) {
        for (request, slot) in self.requests.drain() {
            let walker = &mut self.walkers[slot as usize];
            match request {
                Request::Route if walker.in_queue => {}
                Request::Route => {
                    walker.in_queue = true;
                    self.queue.push_back(slot);
                }
                Request::Arrived => batch.arrivals.push((slot, tick.index - walker.set_off)),
                Request::LeaveBerth => leave_berth(&mut self.kerbs, walker),
                Request::Berth { crossing } => {
                    leave_berth(&mut self.kerbs, walker);
                    let position = batch.travellers.positions[slot as usize];
                    let berth = self.kerbs.claim(&self.map, crossing, position);
                    walker.berth = berth.map_or(NONE, |berth| berth.0);
                }
            }
        }
    }

    /// First come, first served. The first tick has no budget: it is loading, not a frame.
    fn serve_queue(&mut self, tick: &Tick, batch: &mut NavigateBatch<'_>) -> Work {
        let budget = u64::from(batch.budget);
        let mut work = Work::default();
        while (tick.index == 0 || self.debt + work.route_expansions < budget)
            && let Some(slot) = self.queue.pop_front()
        {
            self.walkers[slot as usize].in_queue = false;
            if self.alarms[slot as usize].phase == Phase::Queued {
                self.serve(tick, batch, slot as usize, &mut work);
            }
        }
        if tick.index > 0 {
            self.debt = (self.debt + work.route_expansions).saturating_sub(budget);
        }
        work.route_wait_ticks = self.queue.len() as u64;
        work
    }

    fn serve(&mut self, tick: &Tick, batch: &mut NavigateBatch<'_>, slot: usize, work: &mut Work) {
        let destination = batch.travellers.destinations[slot];
        let alarm = &mut self.alarms[slot];
        if alarm.order != destination.order {
            // A newer order came while it was not due. It will queue again for that one.
            return;
        }
        self.router.release(std::mem::take(&mut self.trails[slot]));
        work.route_searches += 1;
        let trip = step::trip(&batch.travellers, slot, batch.levels[slot]);
        let Some(trail) = self.router.route(&trip, work) else {
            (alarm.phase, alarm.wake) = (Phase::Stranded, NONE);
            (batch.status[slot], batch.targets[slot].speed) = (MoveStatus::NoRoute, 0.0);
            return;
        };
        self.trails[slot] = trail;
        (alarm.phase, alarm.wake, batch.status[slot]) = (Phase::Walking, 0, MoveStatus::UnderWay);
        let due = |list: &[u32]| list.binary_search(&(slot as u32)).is_ok();
        let far = due(batch.far);
        if far || due(batch.near) {
            let step = Step::new(&self.map, &self.router, &self.requests, tick, batch);
            let (walker, trail) = (&mut self.walkers[slot], &mut self.trails[slot]);
            let (level, target) = (&mut batch.levels[slot], &mut batch.targets[slot]);
            let status = &mut batch.status[slot];
            step.run(&mut Agent { slot, far, alarm, walker, trail, level, target, status });
        }
    }
}

fn leave_berth(kerbs: &mut Kerbs, walker: &mut Walker) {
    match std::mem::replace(&mut walker.berth, NONE) {
        NONE => {}
        berth => kerbs.mark(Berth(berth), false),
    }
}

impl<R: Router> Navigator for Walkers<R> {
    fn reset(&mut self, tick: &Tick, slot: usize) {
        if slot >= self.alarms.len() {
            let fresh =
                Walker { moved_to: 0, set_off: 0, crossing: NONE, berth: NONE, in_queue: false };
            self.alarms.resize(slot + 1, Alarm::default());
            self.walkers.resize(slot + 1, fresh);
            self.trails.resize(slot + 1, R::Trail::default());
            self.router.reserve(slot + 1);
            self.requests.reserve(slot + 1);
            self.queue.reserve((slot + 1).saturating_sub(self.queue.len()));
        }
        self.alarms[slot] = Alarm::default();
        self.router.release(std::mem::take(&mut self.trails[slot]));
        leave_berth(&mut self.kerbs, &mut self.walkers[slot]);
        self.rouse(tick, slot);
    }

    fn rouse(&mut self, tick: &Tick, slot: usize) {
        self.alarms[slot].wake = 0;
        self.walkers[slot].moved_to = tick.index;
    }

    fn navigate(&mut self, tick: &Tick, mut batch: NavigateBatch<'_>) -> Work {
        self.walk(tick, &mut batch, false);
        self.walk(tick, &mut batch, true);
        self.take_requests(tick, &mut batch);
        let work = self.serve_queue(tick, &mut batch);
        self.take_requests(tick, &mut batch);
        for &slot in batch.far {
            self.walkers[slot as usize].moved_to = tick.index + 1;
        }
        work
    }

    fn restrain(&self, tick: &Tick, awake: &[u32], positions: &[Vec2], motions: &mut [Motion]) {
        let crossings = self.map.crossings();
        if crossings.is_empty() {
            return;
        }
        tick.each(awake, motions, |chunk, motions| {
            for (slot, at) in chunk.indices().filter(|&(slot, _)| self.alarms[slot].guarded) {
                let crossing = &crossings[self.walkers[slot].crossing as usize];
                signals::hold(crossing, tick, positions[slot], &mut motions[at]);
            }
        });
    }

    fn set_closed(&mut self, closed: &[bool]) {
        self.router.set_closed(closed);
        for alarm in self.alarms.iter_mut().filter(|alarm| alarm.phase == Phase::Stranded) {
            *alarm = Alarm::default();
        }
    }

    fn trace(&self, slot: usize, travellers: &Travellers<'_>, visit: &mut dyn FnMut(Vec2)) {
        self.trace_while(slot, travellers, &mut |point| {
            visit(point);
            ControlFlow::Continue(())
        });
    }

    fn trace_while(&self, slot: usize, travellers: &Travellers<'_>, visit: &mut Visit<'_>) {
        let (alarm, destination) = (self.alarms[slot], travellers.destinations[slot]);
        // Until it has seen a new order, its trail leads to the old destination.
        let routed = alarm.phase == Phase::Walking && alarm.order == destination.order;
        let trip = step::trip(travellers, slot, destination.level);
        if destination.arrival.is_some()
            && (!routed || self.router.trace(self.trails[slot], &trip, visit).is_continue())
        {
            let _ = visit(destination.point);
        }
    }

    fn save(&self, archive: &mut Archive) {
        self.write(archive);
    }

    fn load(&mut self, archive: &Archive) -> Result<(), Problem> {
        self.read(archive)
    }

    fn caches(&self) -> Option<super::Caches> {
        Some(Box::new(self.router.caches()))
    }

    fn restore_caches(&mut self, caches: &super::Caches) {
        caches.downcast_ref().into_iter().for_each(|caches| self.router.restore_caches(caches));
    }
}
