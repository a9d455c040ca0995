//! `steer`: the velocity that each awake agent would take over its ground, and who gives way.

use crate::components::{Residence, Slice};
use crate::movers::Avoiding;
use specs::{ReadExpect, ReadStorage, System, WriteExpect};
use std::sync::Arc;
use throng_layers::map::Map;
use throng_layers::sets::AwakeSet;
use throng_layers::steer::Yielding;
use throng_layers::{Tick, steer};

system_data! {
    pub(crate) struct SteerData<'a> {
        tick: ReadExpect<'a, Tick>,
        map: ReadExpect<'a, Arc<Map>>,
        avoiding: ReadExpect<'a, Avoiding>,
        residences: ReadStorage<'a, Residence>,
        awake: WriteExpect<'a, AwakeSet>,
        yielding: WriteExpect<'a, Yielding>,
    }
}

pub(crate) struct Steer;

impl<'a> System<'a> for Steer {
    type SystemData = SteerData<'a>;

    fn run(&mut self, mut data: SteerData<'a>) {
        let AwakeSet { rows, positions, targets, steering, .. } = &mut *data.awake;
        steer::steer(&data.tick, rows, positions, targets, steering);
        steer::tread(&data.tick, &data.map, &mut data.awake);
        if data.avoiding.0.congests() {
            data.yielding.steer(&data.tick, &data.map, &mut data.awake, data.residences.slice());
        }
    }
}
