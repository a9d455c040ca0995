//! One tick, top to bottom.

use crate::systems::{Act, AssignTiers, Avoid, Integrate, Navigate, Plan, Select, Sense, Steer};
use crate::traffic;
use specs::{RunNow, World};
use std::time::Duration;
use throng_layers::Instant;
use throng_layers::traffic::Traffic;

macro_rules! layers {
    ($($name:literal: $system:ident $(then $traffic:path)?,)*) => {
        /// The layers in the order that they run, as named in results.
        pub const LAYERS: [&str; 9] = [$($name),*];

        /// An index into [`LAYERS`], named after the layer's system.
        #[derive(Clone, Copy, Debug)]
        #[doc(hidden)]
        pub enum Layer {
            $($system,)*
        }

        /// Each layer needs the one above, so they run in sequence, and each shares its own agents out
        /// among the threads.
        pub(crate) fn run(world: &World, stopwatch: &mut Stopwatch) {
            let has_traffic = world.has_value::<Traffic>();
            $($system.run_now(world);
            stopwatch.lap(Layer::$system);
            $(if has_traffic {
                $traffic(world);
                let lap = stopwatch.split();
                stopwatch.traffic += lap;
            })?)*
        }
    };
}

layers! {
    "lod": AssignTiers,
    "sense": Sense,
    "select": Select,
    "plan": Plan,
    "act": Act,
    "navigate": Navigate,
    "steer": Steer then traffic::drive,
    "avoid": Avoid then traffic::restrain,
    "integrate": Integrate,
}

/// Charges each layer the time since the last one ended, so the layers add up to the whole tick.
pub(crate) struct Stopwatch {
    pub(crate) layers: [Duration; LAYERS.len()],
    pub(crate) traffic: Duration,
    lap_began: Instant,
}

impl Stopwatch {
    pub(crate) fn start() -> Self {
        Self { layers: Default::default(), traffic: Duration::ZERO, lap_began: Instant::now() }
    }

    pub(crate) fn lap(&mut self, layer: Layer) {
        let lap = self.split();
        self.layers[layer as usize] += lap;
    }

    fn split(&mut self) -> Duration {
        let now = Instant::now();
        now - std::mem::replace(&mut self.lap_began, now)
    }
}
