//! `steer`: the velocity that each awake agent would take with nobody in the way.

use specs::{ReadExpect, System, WriteExpect};
use throng_layers::sets::AwakeSet;
use throng_layers::{Tick, steer};

pub(crate) struct Steer;

impl<'a> System<'a> for Steer {
    type SystemData = (ReadExpect<'a, Tick>, WriteExpect<'a, AwakeSet>);

    fn run(&mut self, (tick, mut awake): Self::SystemData) {
        let AwakeSet { rows, positions, targets, steering, .. } = &mut *awake;
        steer::steer(&tick, rows, positions, targets, steering);
    }
}
