//! `act`: runs the actions and errands of those who are visited, and books each one's next visit.

use crate::components::{
    Body, Destination, Membership, Progress, Requested, Slice, SliceMut, Status,
};
use crate::decide::{Deciding, MaybeDeciding};
use crate::event::Event;
use crate::sets::Surroundings;
use crate::tiers::Tiers;
use crate::wakes::{AT_ONCE, Visits, Wakes};
use specs::{ReadExpect, ReadStorage, System, WriteExpect, WriteStorage};
use throng_layers::act::{Errands, NextVisit, Orders, Outcome};
use throng_layers::goal::GoalStatus;
use throng_layers::goap::Fate;
use throng_layers::{AgentId, Tick, Work};

/// Those to take out once the tick is over.
#[derive(Default)]
pub(crate) struct Leavers(pub(crate) Vec<(AgentId, Fate)>);

system_data! {
    pub(crate) struct ActData<'a> {
        around: Surroundings<'a>,
        tiers: ReadExpect<'a, Tiers>,
        visits: ReadExpect<'a, Visits>,
        errands: ReadExpect<'a, Errands>,
        groups: ReadStorage<'a, Membership>,
        bodies: ReadStorage<'a, Body>,
        goals: ReadStorage<'a, Requested>,
        status: WriteStorage<'a, Progress>,
        destinations: WriteStorage<'a, Destination>,
        moves: WriteStorage<'a, Status>,
        deciding: MaybeDeciding<'a>,
        wakes: WriteExpect<'a, Wakes>,
        leavers: WriteExpect<'a, Leavers>,
        events: WriteExpect<'a, Vec<Event>>,
        work: WriteExpect<'a, Work>,
    }
}

pub(crate) struct Act;

impl<'a> System<'a> for Act {
    type SystemData = ActData<'a>;

    fn run(&mut self, mut data: ActData<'a>) {
        let (scene, Wakes { minds: queue, walks, .. }) = (data.around.scene(), &mut *data.wakes);
        let mut report = |slot: usize, outcome| match outcome {
            Outcome::Ordered => walks.wake(slot, AT_ONCE),
            Outcome::Reached(goal) => {
                data.work.goals_completed += 1;
                data.events.push(Event::GoalCompleted { agent: scene.ids[slot], goal });
            }
            Outcome::Leaves(fate) => data.leavers.0.push((scene.ids[slot], fate)),
        };
        let (tiers, soonest) = (&*data.tiers, scene.tick.index + 1);
        let mut book = |slot: usize, next: NextVisit, select: u32| {
            let (tier, turns) = (tiers.roster.tier(slot), &tiers.turns);
            let polls = [
                (turns.sense, next.sense),
                (turns.select, select),
                (turns.plan, next.plan),
                (turns.act, next.act),
            ];
            let polls =
                polls.map(|(periods, from)| periods.turn(tier, scene.ids[slot], from.max(soonest)));
            queue.set(slot, polls.into_iter().fold(next.event, u32::min));
        };
        let orders = &mut Orders {
            goals: data.goals.slice(),
            status: data.status.slice_mut(),
            destinations: data.destinations.slice_mut(),
            moves: data.moves.slice_mut(),
            shifts: tiers.shifts(),
        };

        for slot in data.visits.errand_runners.iter().map(|&slot| slot as usize) {
            if let Some(group) = usize::from(data.groups.slice()[slot]).checked_sub(1) {
                let agent = (slot, group, data.bodies.slice()[slot]);
                book(slot, data.errands.run(&scene, agent, orders, &mut report), Tick::NEVER);
            }
        }
        let Some(Deciding { minds, plans, selector, .. }) = data.deciding.as_deref_mut() else {
            return;
        };
        minds.act(&scene, (&data.visits.thinkers, plans.plans_whole()), orders, report);
        for slot in data.visits.thinkers.iter().map(|&slot| slot as usize) {
            let mut next = minds.next_visit(scene.ids[slot], slot);
            if orders.status[slot] != GoalStatus::Running {
                next.event = AT_ONCE;
            }
            book(
                slot,
                next,
                if selector.rests(slot, minds.facts()) { Tick::NEVER } else { AT_ONCE },
            );
        }
        minds.take_stirred().for_each(|slot| queue.wake(slot as usize, AT_ONCE));
        data.events.extend(minds.take_news().map(|news| Event::of(news, scene.tick.dt)));
    }
}
