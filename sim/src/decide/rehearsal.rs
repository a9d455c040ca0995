//! Deciding done apart from a tick, so that a harness can time it. It all runs on the calling thread.

use super::deciding::Deciding;
use crate::Simulation;
use crate::components::{Progress, Requested, SliceMut};
use specs::WorldExt;
use throng_layers::goal::SelectBatch;
use throng_layers::goap::PlanQueue;
use throng_layers::{Tick, Workers};

impl Simulation {
    /// Lends `time` a job and the number of evaluations in it. The job has the selector evaluate up
    /// to `most` agents in full, spread over the crowd. That changes how the run goes on.
    ///
    /// `None` if nobody has a selector, or it does not say what it skips.
    #[doc(hidden)]
    pub fn rehearse_selection<R>(
        &mut self,
        most: usize,
        time: impl FnOnce(&mut dyn FnMut(), usize) -> R,
    ) -> Option<R> {
        let Deciding { minds, selector, .. } = &mut *self.world.try_fetch_mut::<Deciding>()?;
        let (professions, facts) = (minds.professions(), minds.facts());
        let slots = || (0..).zip(professions).filter(|(_, it)| **it != u8::MAX).map(|it| it.0);
        let due: Vec<u32> = slots().step_by(slots().count().div_ceil(most).max(1)).collect();
        let tick = Tick { workers: Workers::One, ..*self.world.fetch::<Tick>() };
        let (mut goals, mut status) =
            (self.world.write_storage::<Requested>(), self.world.write_storage::<Progress>());
        let measurable = selector.skipped().is_some() && !due.is_empty();
        let mut evaluate = || {
            let (due, goals, status) = (&due[..], goals.slice_mut(), status.slice_mut());
            let batch =
                SelectBatch { due, professions, facts, status, goals, __non_exhaustive: () };
            selector.select_in_full(&tick, batch);
        };
        measurable.then(|| time(&mut evaluate, due.len()))
    }

    /// Lends out the state of the `plan` layer, to sample its requests and answer them again.
    /// `None` when the scenario has no behaviour.
    #[doc(hidden)]
    pub fn rehearse_planning<R>(&mut self, with: impl FnOnce(&mut PlanQueue) -> R) -> Option<R> {
        Some(with(&mut self.world.try_fetch_mut::<Deciding>()?.plans))
    }
}
