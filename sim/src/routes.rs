//! Reading the way that an agent will go.

use crate::charges::{self, Charges};
use crate::components::{Avoided, Body, Destination, Id, Slice};
use crate::movers::Navigating;
use specs::{ReadExpect, ReadStorage};
use std::ops::ControlFlow;
use throng_layers::Vec2;
use throng_layers::navigation::{Rides, Travellers};
use throng_layers::party::Parties;
use throng_layers::sets::Whereabouts;

system_data! {
    pub(crate) struct Routes<'a> {
        navigating: ReadExpect<'a, Navigating>,
        rides: ReadExpect<'a, Rides>,
        parties: ReadExpect<'a, Parties>,
        charges: ReadExpect<'a, Charges>,
        ids: ReadStorage<'a, Id>,
        bodies: ReadStorage<'a, Body>,
        avoided: ReadStorage<'a, Avoided>,
        orders: ReadStorage<'a, Destination>,
    }
}

impl Routes<'_> {
    /// Visits each point at which the agent will turn, or its party's leader, until `visit` breaks off.
    pub(crate) fn trace(
        &self,
        whereabouts: Whereabouts<'_>,
        slot: usize,
        visit: &mut dyn FnMut(Vec2) -> ControlFlow<()>,
    ) {
        let travellers = Travellers {
            ids: self.ids.slice(),
            positions: whereabouts.anchors,
            bodies: self.bodies.slice(),
            avoided: self.avoided.slice(),
            destinations: self.orders.slice(),
            whereabouts: Some(whereabouts),
            rides: Some(&self.rides),
            __non_exhaustive: (),
        };
        let guide = charges::guide(&self.parties, &self.charges, slot);
        self.navigating.navigator.trace_while(guide, &travellers, visit);
    }
}
