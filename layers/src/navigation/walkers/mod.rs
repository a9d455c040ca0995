//! A navigator made from a [`Router`]: it notices orders, and serves searches fairly within a budget.

mod boarding;
mod detouring;
mod saved;
mod step;
mod stride;

use super::congestion::Congestion;
use super::detour::Detours;
use super::navigator::{Caches, NavigateBatch, Navigator, Travellers, Visit};
use super::rides::{Rides, Stage};
use super::router::{PREFETCH_STAGES, Router, Trip};
use super::signals::{self, Kerbs};
use super::walker::{Phase, Request, Ticket, Walker};
use crate::batch::{BLOCK, those, usual_room};
use crate::map::{Map, Overlay};
use crate::prefetch::prefetch;
use crate::{AgentId, Archive, Chunk, Motion, MoveStatus, Outbox, Problem, Tick, Work};
use glam::Vec2;
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;
use step::{Agent, Step};

/// Agents whose memory is asked for together, before any of them is stepped.
const TOGETHER: usize = 32;

pub(super) struct Walkers<R: Router> {
    map: Arc<Map>,
    router: R,
    walkers: Vec<Walker>,
    trails: Vec<R::Trail>,
    kerbs: Kerbs,
    detours: Detours,
    /// A flag for each lane, once any has been closed.
    closed: Vec<bool>,
    /// With the id and slot of each asker. They are served in the order of ids.
    requests: Outbox<(Request, AgentId, u32)>,
    serving: Vec<(Request, AgentId, u32)>,
    queue: VecDeque<u32>,
    /// Expansions spent beyond earlier ticks' budgets: a search cannot be paused.
    debt: u64,
}

/// One run of the layer, with what agents share taken out of the batch.
struct Pass<'a, 'b> {
    tick: &'a Tick,
    batch: NavigateBatch<'b>,
    congestion: Option<&'b mut Congestion>,
    rides: Rides,
    overlay: Overlay,
}

impl<R: Router> Walkers<R> {
    pub(super) fn new(map: &Arc<Map>, router: R) -> Self {
        let (walkers, trails, requests, serving, queue, debt) = Default::default();
        Self {
            map: Arc::clone(map),
            router,
            walkers,
            trails,
            kerbs: Kerbs::new(map),
            detours: Detours::default(),
            closed: Vec::new(),
            requests,
            serving,
            queue,
            debt,
        }
    }

    /// The parallel part: everything that touches only the agent's own state.
    fn walk(
        &mut self,
        Pass { tick, batch, congestion, rides, overlay }: &mut Pass<'_, '_>,
        far: bool,
    ) {
        let step = Step::new(
            &self.map,
            &self.router,
            &self.requests,
            tick,
            batch,
            (congestion.as_deref(), rides),
            (overlay, &self.detours),
        );
        let columns = (
            &mut self.walkers[..],
            &mut self.trails[..],
            &mut *batch.levels,
            &mut *batch.targets,
            &mut *batch.status,
        );
        let (travellers, router, now) = (batch.travellers, &self.router, tick.index);
        tick.each(if far { batch.far } else { batch.near }, columns, |chunk, columns| {
            let (walkers, trails, levels, targets, status) = columns;
            let (mut woken, mut aims) = ([0; BLOCK], [None; TOGETHER]);
            macro_rules! agent {
                ($slot:expr, $at:expr) => {{
                    let (walker, trail) = (&mut walkers[$at], &mut trails[$at]);
                    let (level, target) = (&mut levels[$at], &mut targets[$at]);
                    let (slot, status, door_wait) = ($slot, &mut status[$at], None);
                    Agent { slot, far, walker, trail, level, target, status, door_wait }
                }};
            }
            let groups = || chunk.slots.chunks(TOGETHER);
            for (slots, soon) in groups().zip(groups().skip(1).chain([&[][..]])) {
                let woken = those(slots, chunk.base, &mut woken, |slot| {
                    let walker = &walkers[slot - chunk.base];
                    (now >= walker.wake) | (walker.order != travellers.destinations[slot].order)
                });
                for stage in 0..PREFETCH_STAGES {
                    for (slot, at) in woken.indices() {
                        router.prefetch(&trails[at], stage);
                        step.prefetch(slot, far, stage);
                    }
                }
                let mut soon = Chunk { slots: soon, ..chunk }.indices();
                for ((slot, at), aim) in woken.indices().zip(&mut aims) {
                    if let Some((slot, at)) = soon.next() {
                        travellers.prefetch(slot);
                        prefetch(walkers, at);
                        prefetch(trails, at);
                        prefetch(status, at);
                        prefetch(levels, at);
                        prefetch(targets, at);
                    }
                    *aim = step.run(&mut agent!(slot, at));
                    aim.iter().for_each(|aim| step.prefetch_leg(slot, aim, 0));
                }
                let aimed =
                    || woken.indices().zip(&aims).filter_map(|(it, aim)| Some((it, (*aim)?)));
                for stage in (1..PREFETCH_STAGES).filter(|_| far) {
                    aimed().for_each(|((slot, _), aim)| step.prefetch_leg(slot, &aim, stage));
                }
                aimed().for_each(|((slot, at), aim)| step.stride(&mut agent!(slot, at), aim));
            }
        });
    }

    /// Steps one agent again, now that it has what it asked for.
    fn step_again(
        &mut self,
        pass: &mut Pass<'_, '_>,
        slot: usize,
        far: bool,
        door_wait: Option<f32>,
    ) {
        let Pass { tick, batch, congestion, rides, overlay } = pass;
        let step = Step::new(
            &self.map,
            &self.router,
            &self.requests,
            tick,
            batch,
            (congestion.as_deref(), rides),
            (overlay, &self.detours),
        );
        let (walker, trail) = (&mut self.walkers[slot], &mut self.trails[slot]);
        let (level, target, status) =
            (&mut batch.levels[slot], &mut batch.targets[slot], &mut batch.status[slot]);
        let agent = &mut Agent { slot, far, walker, trail, level, target, status, door_wait };
        if let Some(aim) = step.run(agent) {
            step.stride(agent, aim);
        }
    }

    /// Granting one request may raise another.
    fn take_requests(&mut self, pass: &mut Pass<'_, '_>) {
        let mut serving = std::mem::take(&mut self.serving);
        serving.extend(self.requests.drain());
        while !serving.is_empty() {
            serving
                .drain(..)
                .for_each(|(request, _, slot)| self.grant(pass, request, slot as usize));
            serving.extend(self.requests.drain());
        }
        self.serving = serving;
    }

    fn grant(&mut self, pass: &mut Pass<'_, '_>, request: Request, slot: usize) {
        let (walker, travellers) = (&mut self.walkers[slot], pass.batch.travellers);
        match request {
            Request::Route if std::mem::replace(&mut walker.in_queue, true) => {}
            Request::Route => self.queue.push_back(slot as u32),
            Request::Arrived => {
                pass.batch
                    .arrivals
                    .push((slot as u32, pass.tick.index.saturating_sub(walker.set_off)));
                self.router.release(std::mem::take(&mut self.trails[slot]));
                self.detours.cut(slot, 0);
            }
            Request::CutDetour { left } => self.detours.cut(slot, left as usize),
            Request::LeaveLink => pass.rides.forget(slot),
            Request::JoinLink => pass.rides.join(slot, pass.tick.index),
            Request::LeaveBerth => leave_berth(&mut self.kerbs, walker),
            Request::Berth { crossing } => {
                leave_berth(&mut self.kerbs, walker);
                let berth = self.kerbs.claim(&self.map, crossing, travellers.positions[slot]);
                walker.ticket = berth.map_or(Ticket::NONE, |berth| Ticket(berth.0));
            }
            Request::Door { door } => {
                leave_berth(&mut self.kerbs, walker);
                walker.ticket = Ticket::for_door(door);
                let queues = pass.congestion.as_mut().map(|congestion| &mut congestion.queues);
                let wait = queues.map(|queues| {
                    queues.join(
                        door,
                        pass.tick,
                        travellers.bodies[slot],
                        pass.batch.parties.people(slot),
                    )
                });
                self.step_again(pass, slot, true, wait);
            }
        }
    }

    /// First come, first served. The first tick has no budget: it is loading, not a frame.
    fn serve_queue(&mut self, pass: &mut Pass<'_, '_>) -> Work {
        let (budget, is_first) = (u64::from(pass.batch.budget), pass.tick.index == 0);
        let mut work = Work::default();
        while (is_first || self.debt + work.route_expansions < budget)
            && let Some(slot) = self.queue.pop_front()
        {
            for (&soon, stage) in self.queue.iter().zip((0..PREFETCH_STAGES).rev()) {
                let trip = step::trip(&pass.batch.travellers, soon as usize, 0);
                [trip.position, trip.goal]
                    .into_iter()
                    .for_each(|it| self.map.prefetch_streets(it, stage));
            }
            self.walkers[slot as usize].in_queue = false;
            if self.walkers[slot as usize].phase == Phase::Queued {
                self.serve(pass, slot as usize, &mut work);
            }
        }
        if !is_first {
            self.debt = (self.debt + work.route_expansions).saturating_sub(budget);
        }
        work.route_wait_ticks = self.queue.len() as u64;
        work
    }

    fn serve(&mut self, pass: &mut Pass<'_, '_>, slot: usize, work: &mut Work) {
        let (batch, walker) = (&mut pass.batch, &mut self.walkers[slot]);
        if walker.order != batch.travellers.destinations[slot].order {
            // A newer order came while it was not due. It will queue again for that one.
            return;
        }
        self.router.release(std::mem::take(&mut self.trails[slot]));
        self.detours.cut(slot, 0);
        work.route_searches += 1;
        let is_in = |list: &[u32]| list.binary_search(&(slot as u32)).is_ok();
        let far = is_in(batch.far);
        let is_due = far || is_in(batch.near);
        batch.routed.extend((!is_due).then_some(slot as u32));
        let trip = step::trip(&batch.travellers, slot, batch.levels[slot]);
        pass.rides.choose(&self.map, slot, &trip, work);
        let trip = boarding::to_link(&self.map, pass.rides.stage(slot), trip);
        let trail = self.router.route(&trip, work);
        self.trails[slot] = trail.unwrap_or_default();
        let has_way = trail.is_some()
            && (pass.overlay.obstacles.is_empty()
                || self.mend(pass, (slot, &Trip { far, ..trip }), work));
        let (batch, walker) = (&mut pass.batch, &mut self.walkers[slot]);
        if !has_way {
            (walker.phase, walker.wake) = (Phase::Stranded, Tick::NEVER);
            (batch.status[slot], batch.targets[slot].speed) = (MoveStatus::NoRoute, 0.0);
            return;
        }
        (walker.phase, walker.wake, batch.status[slot]) = (Phase::Walking, 0, MoveStatus::UnderWay);
        if is_due {
            self.step_again(pass, slot, far, None);
        }
    }
}

fn leave_berth(kerbs: &mut Kerbs, walker: &mut Walker) {
    if let Some(berth) = walker.ticket.berth() {
        kerbs.mark(berth, false);
        walker.ticket = Ticket::NONE;
    }
}

impl<R: Router> Navigator for Walkers<R> {
    fn reset(&mut self, _: &Tick, slot: usize) {
        if slot >= self.walkers.len() {
            self.walkers.resize(slot + 1, Walker::FRESH);
            self.trails.resize(slot + 1, R::Trail::default());
            self.router.reserve(slot + 1);
            let room = usual_room(slot + 1);
            self.requests.reserve(room);
            self.serving.reserve(room);
            self.queue.reserve(room.saturating_sub(self.queue.len()));
        }
        let walker = &mut self.walkers[slot];
        leave_berth(&mut self.kerbs, walker);
        self.detours.cut(slot, 0);
        // A newcomer must not inherit a place in the queue along with a slot.
        if std::mem::replace(walker, Walker::FRESH).in_queue {
            self.queue.retain(|&queued| queued as usize != slot);
        }
        self.router.release(std::mem::take(&mut self.trails[slot]));
    }

    fn prepare(&mut self, radius: f32, avoided: u32) -> Result<(), Problem> {
        self.router.prepare(radius, avoided)
    }

    fn rouse(&mut self, _: &Tick, slot: usize) {
        let walker = &mut self.walkers[slot];
        walker.wake = 0;
        if walker.ticket.door().is_some() {
            walker.ticket = Ticket::NONE;
        }
    }

    fn navigate(&mut self, tick: &Tick, mut batch: NavigateBatch<'_>) -> Work {
        *batch.legs = true;
        let (congestion, rides) = (batch.congestion.take(), std::mem::take(batch.rides));
        let overlay = std::mem::take(batch.overlay);
        let pass = &mut Pass { tick, congestion, rides, overlay, batch };
        self.walk(pass, false);
        self.walk(pass, true);
        self.take_requests(pass);
        let work = self.serve_queue(pass);
        self.take_requests(pass);
        std::mem::swap(pass.batch.rides, &mut pass.rides);
        std::mem::swap(pass.batch.overlay, &mut pass.overlay);
        if tick.index == 0 {
            let room = usual_room(self.walkers.len());
            self.requests.shrink_to(room);
            self.serving.shrink_to(room);
            self.queue.shrink_to(room);
        }
        work
    }

    fn walkers(&self) -> Option<&[Walker]> {
        Some(&self.walkers)
    }

    fn restrain(&self, tick: &Tick, awake: &[u32], positions: &[Vec2], motions: &mut [Motion]) {
        tick.each(awake, motions, |chunk, motions| {
            for (slot, at) in chunk.indices() {
                if let Some(crossing) =
                    self.map.crossings().get(self.walkers[slot].crossing as usize)
                {
                    motions[at] = signals::hold(crossing, tick, positions[slot], motions[at]);
                }
            }
        });
    }

    fn set_closed(&mut self, closed: &[bool]) {
        self.router.set_closed(closed);
        closed.clone_into(&mut self.closed);
        self.detours.forget_long_ways();
        for walker in &mut self.walkers {
            match walker.phase {
                Phase::Stranded => (walker.phase, walker.wake) = (Phase::Fresh, 0),
                Phase::Walking => walker.wake = 0,
                _ => {}
            }
        }
    }

    fn note_held_up(&mut self, slots: &mut dyn Iterator<Item = u32>) {
        self.router.note_held_up(slots.map(|slot| self.trails[slot as usize]));
    }

    fn trace(&self, slot: usize, travellers: &Travellers<'_>, visit: &mut dyn FnMut(Vec2)) {
        self.trace_while(slot, travellers, &mut |point| {
            visit(point);
            ControlFlow::Continue(())
        });
    }

    fn trace_while(&self, slot: usize, travellers: &Travellers<'_>, visit: &mut Visit<'_>) {
        let (walker, destination) = (self.walkers[slot], travellers.destinations[slot]);
        // Until it has seen a new order, its trail leads to the old destination.
        let routed = walker.phase == Phase::Walking && walker.order == destination.order;
        let mut trip = step::trip(travellers, slot, destination.level);
        trip.position = travellers.whereabouts.map_or(trip.position, |it| it.position(slot));
        let stage = travellers.rides.map_or(Stage::Walking, |rides| rides.stage(slot));
        let (trip, routed) = (
            boarding::to_link(&self.map, stage, trip),
            routed && !matches!(stage, Stage::Riding(_) | Stage::Landed),
        );
        if destination.arrival.is_some()
            && (!routed || self.router.trace(self.trails[slot], &trip, visit).is_continue())
            && (trip.goal == destination.point || visit(trip.goal).is_continue())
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

    fn caches(&self) -> Option<Caches> {
        Some(Box::new(self.router.caches()))
    }

    fn restore_caches(&mut self, caches: &Caches) {
        caches.downcast_ref().into_iter().for_each(|caches| self.router.restore_caches(caches));
    }
}
