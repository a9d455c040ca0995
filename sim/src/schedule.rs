//! One tick, top to bottom.

use crate::decide::{Act, Plan, Select, Sense};
use crate::systems::errands::RunErrands;
use crate::systems::{AssignTiers, Avoid, Integrate, Navigate, Steer};
use rayon::ThreadPool;
use specs::shred::{ParSeq, seq};
use specs::{RunNow, System, WriteExpect};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The layers in the order that they run, as named in results.
pub const LAYERS: [&str; 9] =
    ["lod", "sense", "select", "plan", "act", "navigate", "steer", "avoid", "integrate"];

/// An index into [`LAYERS`].
#[derive(Clone, Copy)]
pub(crate) enum Layer {
    Lod,
    Sense,
    Select,
    Plan,
    Act,
    Navigate,
    Steer,
    Avoid,
    Integrate,
}

pub(crate) type Dispatcher = Box<dyn for<'a> RunNow<'a> + Send>;

/// Each layer needs the one above, so they run in sequence, and each splits its own agents over
/// the pool.
pub(crate) fn dispatcher(pool: Arc<ThreadPool>) -> Dispatcher {
    let tick = seq![
        Timed(Layer::Lod, AssignTiers),
        Timed(Layer::Sense, Sense),
        Timed(Layer::Select, Select),
        Timed(Layer::Plan, Plan),
        Timed(Layer::Act, Act),
        Timed(Layer::Act, RunErrands),
        Timed(Layer::Navigate, Navigate),
        Timed(Layer::Steer, Steer),
        Timed(Layer::Avoid, Avoid),
        Timed(Layer::Integrate, Integrate),
    ];
    Box::new(ParSeq::new(tick, pool))
}

/// Charges each layer the time since the last one ended, so the layers add up to the whole tick.
pub(crate) struct Stopwatch {
    pub(crate) layers: [Duration; LAYERS.len()],
    lap_began: Instant,
}

impl Stopwatch {
    pub(crate) fn start() -> Self {
        Self { layers: Default::default(), lap_began: Instant::now() }
    }

    pub(crate) fn lap(&mut self, layer: Layer) {
        let now = Instant::now();
        self.layers[layer as usize] += now - std::mem::replace(&mut self.lap_began, now);
    }
}

struct Timed<S>(Layer, S);

impl<'a, S: System<'a, SystemData: specs::SystemData<'a>>> System<'a> for Timed<S> {
    type SystemData = (S::SystemData, WriteExpect<'a, Stopwatch>);

    fn run(&mut self, (data, mut stopwatch): Self::SystemData) {
        self.1.run(data);
        stopwatch.lap(self.0);
    }
}
