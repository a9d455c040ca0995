//! `select`: the selector picks goals for those who are visited.

use crate::components::{Progress, Requested, SliceMut};
use crate::decide::{Deciding, MaybeDeciding};
use crate::tiers::Tiers;
use crate::wakes::Visits;
use specs::{ReadExpect, System, WriteExpect, WriteStorage};
use throng_layers::goal::SelectBatch;
use throng_layers::{Tick, Work};

system_data! {
    pub(crate) struct SelectData<'a> {
        tick: ReadExpect<'a, Tick>,
        tiers: ReadExpect<'a, Tiers>,
        visits: ReadExpect<'a, Visits>,
        deciding: MaybeDeciding<'a>,
        goals: WriteStorage<'a, Requested>,
        status: WriteStorage<'a, Progress>,
        work: WriteExpect<'a, Work>,
    }
}

pub(crate) struct Select;

impl<'a> System<'a> for Select {
    type SystemData = SelectData<'a>;

    fn run(&mut self, mut data: SelectData<'a>) {
        let Some(Deciding { minds, selector, thinkers, .. }) = data.deciding.as_deref_mut() else {
            return;
        };
        let (due, professions, facts) =
            (&data.visits.thinkers[..], minds.professions(), minds.facts());
        let (goals, status) = (data.goals.slice_mut(), data.status.slice_mut());
        selector.select(
            &data.tick,
            SelectBatch { due, professions, facts, status, goals, __non_exhaustive: () },
        );
        data.work.evaluations += due.len().saturating_sub(selector.skipped().unwrap_or(0)) as u64;
        let turns = turns(&data.tiers, data.tick.index) * *thinkers as u64
            / data.tiers.agents().max(1) as u64;
        data.work.decisions += turns.max(due.len() as u64);
    }
}

/// The agents whose turn to select it is. Most rest, and are passed over without a visit.
fn turns(tiers: &Tiers, now: u32) -> u64 {
    let share = |(count, period): (usize, u32)| {
        (count as u64 + u64::from(now % period)) / u64::from(period)
    };
    tiers.roster.counts().into_iter().zip(tiers.turns.select.0).map(share).sum()
}
