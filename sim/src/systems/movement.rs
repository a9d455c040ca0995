//! The `navigate`, `steer`, `avoid` and `integrate` systems.

use super::{Tiers, Turn};
use crate::components::{Avoided, Body, Destination, Id, Level, Motion, Position, Slice, SliceMut};
use crate::components::{Status, Steering, Target, Velocity};
use crate::{Budgets, Event};
use specs::{ReadExpect, ReadStorage, System, WriteExpect, WriteStorage};
use throng_layers::avoidance::{self, AvoidBatch, Avoidance};
use throng_layers::navigation::{NavigateBatch, Navigator, Travellers};
use throng_layers::{Tick, Work};

pub(crate) struct Navigating {
    pub(crate) navigator: Box<dyn Navigator>,
    /// A flag for each lane.
    pub(crate) closed: Vec<bool>,
    arrivals: Vec<(u32, u32)>,
}

impl Navigating {
    pub(crate) fn new(navigator: Box<dyn Navigator>, lanes: usize) -> Self {
        Self { navigator, closed: vec![false; lanes], arrivals: Vec::new() }
    }
}

pub(crate) struct Avoiding(pub(crate) Box<dyn Avoidance>);

/// The step, and who is due in it.
type Now<'a> = (ReadExpect<'a, Tick>, ReadExpect<'a, Tiers>);

pub(crate) type TravellerData<'a> = (
    ReadStorage<'a, Id>,
    ReadStorage<'a, Position>,
    ReadStorage<'a, Body>,
    ReadStorage<'a, Avoided>,
    ReadStorage<'a, Destination>,
);

pub(crate) fn travellers<'a>(data: &'a TravellerData<'_>) -> Travellers<'a> {
    Travellers {
        ids: data.0.slice(),
        positions: data.1.slice(),
        bodies: data.2.slice(),
        avoided: data.3.slice(),
        destinations: data.4.slice(),
        __non_exhaustive: (),
    }
}

pub(crate) struct Navigate;

impl<'a> System<'a> for Navigate {
    type SystemData = (
        Now<'a>,
        ReadExpect<'a, Budgets>,
        TravellerData<'a>,
        (WriteStorage<'a, Level>, WriteStorage<'a, Target>, WriteStorage<'a, Status>),
        (WriteExpect<'a, Navigating>, WriteExpect<'a, Work>, WriteExpect<'a, Vec<Event>>),
    );

    fn run(&mut self, ((tick, tiers), budgets, crowd, results, state): Self::SystemData) {
        let ((mut levels, mut targets, mut status), (mut navigating, mut work, mut events)) =
            (results, state);
        let Navigating { navigator, arrivals, .. } = &mut *navigating;
        arrivals.reserve(tiers.agents() / 16 + 1024);
        let travellers = travellers(&crowd);
        let batch = NavigateBatch {
            near: tiers.due(Turn::Navigate),
            far: tiers.due(Turn::Far),
            far_pace: tiers.settings.far_pace,
            budget: budgets.allowance(budgets.route_expansions, tiers.agents()),
            travellers,
            levels: levels.slice_mut(),
            targets: targets.slice_mut(),
            status: status.slice_mut(),
            arrivals,
            __non_exhaustive: (),
        };
        *work += navigator.navigate(&tick, batch);
        events.extend(arrivals.drain(..).map(|(slot, ticks)| Event::TripEnded {
            agent: travellers.ids[slot as usize],
            seconds: ticks as f32 * tick.dt,
        }));
    }
}

pub(crate) struct Steer;

impl<'a> System<'a> for Steer {
    type SystemData =
        (Now<'a>, ReadStorage<'a, Position>, ReadStorage<'a, Target>, WriteStorage<'a, Steering>);

    fn run(&mut self, ((tick, tiers), positions, targets, mut steering): Self::SystemData) {
        let awake = tiers.due(Turn::Awake);
        avoidance::steer(&tick, awake, positions.slice(), targets.slice(), steering.slice_mut());
    }
}

pub(crate) struct Avoid;

impl<'a> System<'a> for Avoid {
    type SystemData = (
        Now<'a>,
        (ReadStorage<'a, Id>, ReadStorage<'a, Body>, ReadStorage<'a, Level>),
        (ReadStorage<'a, Position>, ReadStorage<'a, Velocity>, ReadStorage<'a, Steering>),
        (WriteStorage<'a, Motion>, WriteExpect<'a, Avoiding>, WriteExpect<'a, Work>),
    );

    fn run(&mut self, ((tick, tiers), who, how, results): Self::SystemData) {
        let ((ids, bodies, levels), (positions, velocities, steering)) = (who, how);
        let (mut motions, mut avoiding, mut work) = results;
        let batch = AvoidBatch {
            awake: tiers.due(Turn::Awake),
            ids: ids.slice(),
            positions: positions.slice(),
            velocities: velocities.slice(),
            levels: levels.slice(),
            bodies: bodies.slice(),
            steering: steering.slice(),
            motions: motions.slice_mut(),
            __non_exhaustive: (),
        };
        work.neighbour_tests += avoiding.0.avoid(&tick, batch);
    }
}

pub(crate) struct Integrate;

impl<'a> System<'a> for Integrate {
    type SystemData = (
        Now<'a>,
        (ReadExpect<'a, Navigating>, ReadStorage<'a, Target>),
        (WriteStorage<'a, Motion>, WriteStorage<'a, Position>, WriteStorage<'a, Velocity>),
    );

    fn run(&mut self, ((tick, tiers), (navigating, targets), results): Self::SystemData) {
        let (mut motions, mut positions, mut velocities) = results;
        let (positions, velocities) = (positions.slice_mut(), velocities.slice_mut());
        let awake = tiers.due(Turn::Awake);
        navigating.navigator.restrain(&tick, awake, positions, motions.slice_mut());
        avoidance::integrate(&tick, awake, motions.slice(), positions, velocities);

        let targets = targets.slice();
        tick.each(
            tiers.due(Turn::Far),
            (positions, velocities),
            |chunk, (positions, velocities)| {
                for (slot, at) in chunk.indices() {
                    let target = targets[slot];
                    velocities[at] =
                        (target.point - positions[at]).normalize_or_zero() * target.speed;
                    positions[at] = target.point;
                }
            },
        );
    }
}
