//! A window of ticks that can be run again.

use throng_layers::{Problem, Work};
use throng_sim::{Checkpoint, Registry, Simulation};

/// Untimed ticks between a checkpoint and its window, in which a resumed simulation grows its
/// buffers and gets the caches back.
pub(crate) const LEAD_IN: u32 = 12;

/// Where a run had got to, and what it took to get there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ending {
    hash: u64,
    work: Work,
}

impl Ending {
    pub(crate) fn of(simulation: &Simulation) -> Self {
        Self { hash: simulation.state_hash(), work: simulation.work() }
    }
}

/// How far replays are known to repeat the first run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Proof {
    Wanted,
    Given,
    /// A layer does something else on each run, so its best times may not be of the same work.
    Failed,
}

pub(crate) struct Tape {
    checkpoint: Checkpoint,
    registry: Registry,
    /// The ticks of the window.
    window: std::ops::Range<u32>,
    ending: Ending,
    /// Whether to begin at time zero, and not at the checkpoint.
    from_zero: bool,
    proof: Proof,
}

impl Tape {
    /// `checkpoint` is from [`LEAD_IN`] ticks before `window`, or from time zero.
    pub(crate) fn new(
        checkpoint: Checkpoint,
        registry: Registry,
        window: std::ops::Range<u32>,
        ending: Ending,
    ) -> Self {
        let from_zero = checkpoint.snapshot().ticks() == 0;
        Self { checkpoint, registry, window, ending, from_zero, proof: Proof::Wanted }
    }

    /// A simulation whose next tick is the window's first.
    pub(super) fn rewind(&self) -> Result<Simulation, Problem> {
        let snapshot = self.checkpoint.snapshot();
        let mut simulation = match self.from_zero {
            true => {
                Simulation::with_registry(snapshot.scenario(), snapshot.config(), &self.registry)
            }
            false => self.checkpoint.resume(&self.registry),
        }?;
        while simulation.ticks() < self.window.start {
            simulation.tick();
        }
        Ok(simulation)
    }

    pub(super) fn ticks(&self) -> usize {
        self.window.len()
    }

    /// Whether the replay that has just ended counts. If the first does not repeat the original, a
    /// layer keeps state that it does not save, and the next begins at time zero.
    pub(super) fn accepts(&mut self, replay: Option<&Simulation>) -> bool {
        if self.proof == Proof::Wanted {
            match replay.is_some_and(|replay| Ending::of(replay) == self.ending) {
                true => self.proof = Proof::Given,
                false if self.from_zero => self.proof = Proof::Failed,
                false => self.from_zero = true,
            }
        }
        self.proof != Proof::Wanted
    }

    pub(super) fn warning(&self) -> Option<String> {
        let text = "Two runs on one seed did different work, so each tick's best time may hide real \
                    spikes. Make every layer, sensor and action depend on the seed alone.";
        (self.proof == Proof::Failed).then(|| text.to_owned())
    }
}
