//! `steer`: the velocity that each awake agent would take over its ground, and who gives way.

use crate::charges::Charges;
use crate::components::{Residence, Slice};
use crate::movers::Avoiding;
use specs::{ReadExpect, ReadStorage, System, WriteExpect};
use std::sync::Arc;
use throng_layers::avoidance::MovedBodies;
use throng_layers::map::Map;
use throng_layers::party::Parties;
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
charges: ReadExpect<'a, Charges>,
parties: ReadExpect<'a, Parties>,
moved: WriteExpect<'a, MovedBodies>,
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
            data.yielding.steer(
                &data.tick,
                &data.map,
                &mut data.awake,
                data.residences.slice(),
                &data.parties,
            );
        }
        data.moved.bodies.clear();
        for (&slot, charge) in &data.charges.0 {
            let row = data.residences.slice()[slot as usize].row();
            if let Some((row, (velocity, scripted))) = row.zip(charge.drive.motion(&data.tick)) {
                data.awake.positions[row] = scripted.unwrap_or(data.awake.positions[row]);
                data.moved.bodies.push((row, velocity));
            }
        }
        if !data.moved.bodies.is_empty() {
            data.moved.steer(&data.map, &mut data.awake);
        }
    }
}
