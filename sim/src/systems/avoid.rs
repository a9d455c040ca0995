//! `avoid`: what neighbours and walls make of each awake agent's steering.

use crate::movers::Avoiding;
use specs::{ReadExpect, System, WriteExpect};
use std::sync::Arc;
use throng_layers::avoidance::{MovedBodies, keep_off_obstacles};
use throng_layers::map::{Map, Overlay};
use throng_layers::sets::AwakeSet;
use throng_layers::{Tick, Work};

system_data! {
    pub(crate) struct AvoidData<'a> {
        tick: ReadExpect<'a, Tick>,
        map: ReadExpect<'a, Arc<Map>>,
        overlay: ReadExpect<'a, Overlay>,
        moved: ReadExpect<'a, MovedBodies>,
        awake: WriteExpect<'a, AwakeSet>,
        avoiding: WriteExpect<'a, Avoiding>,
        work: WriteExpect<'a, Work>,
    }
}

pub(crate) struct Avoid;

impl<'a> System<'a> for Avoid {
    type SystemData = AvoidData<'a>;

    fn run(&mut self, data: AvoidData<'a>) {
        let AvoidData { tick, map, overlay, moved, mut awake, mut avoiding, mut work } = data;
        work.neighbour_tests += avoiding.0.avoid(&tick, awake.batch(&map));
        if !moved.bodies.is_empty() {
            moved.part(&tick, &map, &mut awake);
        }
        if !overlay.obstacles.is_empty() {
            keep_off_obstacles(&tick, &map, &overlay.obstacles, &mut awake);
        }
        moved.carry_on(&mut awake);
    }
}
