//! `steer`: the velocity that each awake agent would take over its ground, and who gives way.

use crate::charges::Charges;
use crate::components::{Anchor, Residence, Slice, Target};
use crate::movers::Avoiding;
use crate::routes::Routes;
use specs::{ReadExpect, ReadStorage, System, WriteExpect};
use std::sync::Arc;
use throng_layers::avoidance::MovedBodies;
use throng_layers::map::Map;
use throng_layers::party::Parties;
use throng_layers::sets::{AwakeSet, Whereabouts};
use throng_layers::steer::Yielding;
use throng_layers::{Tick, steer};

system_data! {
    pub(crate) struct SteerData<'a> {
        tick: ReadExpect<'a, Tick>,
        map: ReadExpect<'a, Arc<Map>>,
        avoiding: ReadExpect<'a, Avoiding>,
        residences: ReadStorage<'a, Residence>,
        anchors: ReadStorage<'a, Anchor>,
        targets: ReadStorage<'a, Target>,
        routes: Routes<'a>,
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
            let (tick, residences) = (&*data.tick, data.residences.slice());
            let (anchors, targets) = (data.anchors.slice(), data.targets.slice());
            let everyone =
                Whereabouts { tick, residences, anchors, targets, awake: &[], legs: false };
            data.yielding.steer(
                tick,
                &data.map,
                &mut data.awake,
                residences,
                &data.parties,
                &|awake, row, visit| {
                    let whereabouts = Whereabouts { awake: &awake.positions, ..everyone };
                    data.routes.trace(whereabouts, awake.slots[row] as usize, visit);
                },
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
