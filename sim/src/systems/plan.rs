//! `plan`: those who need a plan queue for one, and the queue is served within its budget.

use crate::components::{Progress, Requested, Slice, SliceMut};
use crate::decide::{Deciding, MaybeDeciding};
use crate::scenario::Budgets;
use crate::sets::Surroundings;
use crate::tiers::Tiers;
use crate::wakes::Visits;
use specs::{ReadExpect, ReadStorage, System, WriteExpect, WriteStorage};
use throng_layers::Work;

system_data! {
    pub(crate) struct PlanData<'a> {
        around: Surroundings<'a>,
        tiers: ReadExpect<'a, Tiers>,
        budgets: ReadExpect<'a, Budgets>,
        goals: ReadStorage<'a, Requested>,
        status: WriteStorage<'a, Progress>,
        deciding: MaybeDeciding<'a>,
        visits: WriteExpect<'a, Visits>,
        work: WriteExpect<'a, Work>,
    }
}

pub(crate) struct Plan;

impl<'a> System<'a> for Plan {
    type SystemData = PlanData<'a>;

    fn run(&mut self, mut data: PlanData<'a>) {
        let Some(Deciding { minds, plans, .. }) = data.deciding.as_deref_mut() else { return };
        // A budget that suits the whole crowd would let its sleepers' first plans fill the first
        // seconds' frames. The first tick is loading, so they are made there.
        let is_loading = data.around.tick.index == 0 && data.tiers.sleepers() > 0;
        let allowed = data.budgets.allowance(data.budgets.plan_expansions, data.tiers.agents());
        let (scene, request) = (data.around.scene(), (data.goals.slice(), data.status.slice_mut()));
        *data.work += plans.plan(
            (minds, &scene),
            &mut data.visits.thinkers,
            request,
            if is_loading { u32::MAX } else { allowed },
        );
    }
}
