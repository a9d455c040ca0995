//! `avoid`: what neighbours and walls make of each awake agent's steering.

use crate::movers::Avoiding;
use specs::{ReadExpect, System, WriteExpect};
use std::sync::Arc;
use throng_layers::map::Map;
use throng_layers::sets::AwakeSet;
use throng_layers::{Tick, Work};

pub(crate) struct Avoid;

impl<'a> System<'a> for Avoid {
    type SystemData = (
        ReadExpect<'a, Tick>,
        ReadExpect<'a, Arc<Map>>,
        WriteExpect<'a, AwakeSet>,
        WriteExpect<'a, Avoiding>,
        WriteExpect<'a, Work>,
    );

    fn run(&mut self, (tick, map, mut awake, mut avoiding, mut work): Self::SystemData) {
        work.neighbour_tests += avoiding.0.avoid(&tick, awake.batch(&map));
    }
}
