//! `integrate`: the awake take their step.

use crate::components::{Anchor, Slice, SliceMut};
use crate::movers::Navigating;
use crate::tiers::Tiers;
use specs::{ReadExpect, System, WriteExpect, WriteStorage};
use std::sync::Arc;
use throng_layers::integrate::integrate;
use throng_layers::map::{Map, Overlay};
use throng_layers::sets::AwakeSet;
use throng_layers::{Motion, Tick};

/// The awake and their motions by slot, for a navigator from another crate to restrain.
#[derive(Default)]
pub(crate) struct Restraint {
    slots: Vec<u32>,
    motions: Vec<Motion>,
}

system_data! {
    pub(crate) struct IntegrateData<'a> {
        tick: ReadExpect<'a, Tick>,
        map: ReadExpect<'a, Arc<Map>>,
        overlay: ReadExpect<'a, Overlay>,
        tiers: ReadExpect<'a, Tiers>,
        navigating: ReadExpect<'a, Navigating>,
        awake: WriteExpect<'a, AwakeSet>,
        anchors: WriteStorage<'a, Anchor>,
        restraint: WriteExpect<'a, Restraint>,
    }
}

pub(crate) struct Integrate;

impl<'a> System<'a> for Integrate {
    type SystemData = IntegrateData<'a>;

    fn run(&mut self, mut data: IntegrateData<'a>) {
        let goes_by_slot = data.navigating.navigator.walkers().is_none();
        if goes_by_slot {
            data.restrain();
        }
        let AwakeSet { rows, motions, crossings, positions, velocities, .. } = &mut *data.awake;
        integrate(
            &data.tick,
            rows,
            (motions, crossings, data.overlay.crossings(&data.map)),
            positions,
            velocities,
        );
        if goes_by_slot {
            let (awake, anchors) = (&*data.awake, data.anchors.slice_mut());
            awake.members().for_each(|(slot, row)| anchors[slot] = awake.positions[row]);
        }
    }
}

impl IntegrateData<'_> {
    fn restrain(&mut self) {
        let (awake, Restraint { slots, motions }) = (&mut *self.awake, &mut *self.restraint);
        self.tiers.roster.list(self.tiers.awake(), slots);
        motions.resize(self.tiers.roster.slots(), Motion::default());
        awake.members().for_each(|(slot, row)| motions[slot] = awake.motions[row]);
        self.navigating.navigator.restrain(&self.tick, slots, self.anchors.slice(), motions);
        for row in awake.rows.iter().map(|&row| row as usize) {
            awake.motions[row] = motions[awake.slots[row] as usize];
        }
    }
}
