//! The four deciding systems.

use super::{Deciding, Surroundings, scene};
use crate::components::{Destination, Progress, Requested, Slice, SliceMut, Status};
use crate::systems::{Tiers, Turn};
use crate::{Budgets, Event};
use specs::{ReadExpect, ReadStorage, System, Write, WriteExpect, WriteStorage};
use throng_layers::goal::SelectBatch;
use throng_layers::goap::{Orders, Outcome};
use throng_layers::{Tick, Work};

type Shared<'a> = (Option<Write<'a, Deciding, specs::shred::PanicHandler>>, ReadExpect<'a, Tiers>);

pub(crate) struct Sense;

impl<'a> System<'a> for Sense {
    type SystemData = (Shared<'a>, Surroundings<'a>);

    fn run(&mut self, ((deciding, tiers), around): Self::SystemData) {
        if let Some(mut deciding) = deciding {
            deciding.minds.sense(&scene(&around), tiers.due(Turn::Sense));
        }
    }
}

pub(crate) struct Select;

impl<'a> System<'a> for Select {
    type SystemData = (
        Shared<'a>,
        ReadExpect<'a, Tick>,
        WriteStorage<'a, Requested>,
        WriteStorage<'a, Progress>,
        WriteExpect<'a, Work>,
    );

    fn run(
        &mut self,
        ((deciding, tiers), tick, mut goals, mut status, mut work): Self::SystemData,
    ) {
        let Some(mut deciding) = deciding else { return };
        let Deciding { minds, selector, mixed, sifted, .. } = &mut *deciding;
        let (mut due, professions) = (tiers.due(Turn::Select), minds.professions());
        if *mixed {
            sifted.clear();
            sifted.reserve(professions.len());
            sifted.extend(due.iter().filter(|&&slot| professions[slot as usize] != u8::MAX));
            due = sifted;
        }
        let (goals, status, facts) = (goals.slice_mut(), status.slice_mut(), minds.facts());
        selector.select(
            &tick,
            SelectBatch { due, professions, facts, status, goals, __non_exhaustive: () },
        );
        work.decisions += due.len() as u64;
        work.evaluations += due.len().saturating_sub(selector.skipped().unwrap_or(0)) as u64;
    }
}

pub(crate) struct Plan;

impl<'a> System<'a> for Plan {
    type SystemData = (
        Shared<'a>,
        Surroundings<'a>,
        (ReadStorage<'a, Requested>, WriteStorage<'a, Progress>),
        (ReadExpect<'a, Budgets>, WriteExpect<'a, Work>),
    );

    fn run(&mut self, data: Self::SystemData) {
        let ((deciding, tiers), around, (goals, mut status), (budgets, mut work)) = data;
        let Some(mut deciding) = deciding else { return };
        let budget = budgets.allowance(budgets.plan_expansions, tiers.agents());
        let request = (goals.slice(), status.slice_mut());
        *work += deciding.minds.plan(&scene(&around), tiers.due(Turn::Plan), request, budget);
    }
}

pub(crate) struct Act;

impl<'a> System<'a> for Act {
    type SystemData = (
        Shared<'a>,
        Surroundings<'a>,
        (ReadStorage<'a, Requested>, WriteStorage<'a, Progress>),
        (WriteStorage<'a, Destination>, WriteStorage<'a, Status>),
        (WriteExpect<'a, Vec<Event>>, WriteExpect<'a, Work>),
    );

    fn run(&mut self, data: Self::SystemData) {
        let ((deciding, tiers), around, (goals, mut status), movement, (mut events, mut work)) =
            data;
        let Some(mut deciding) = deciding else { return };
        let (Deciding { minds, leavers, .. }, scene) = (&mut *deciding, scene(&around));
        let (mut destinations, mut moves) = movement;
        let orders = Orders {
            goals: goals.slice(),
            status: status.slice_mut(),
            destinations: destinations.slice_mut(),
            moves: moves.slice_mut(),
        };
        minds.act(&scene, tiers.due(Turn::Act), orders, |slot, outcome| match outcome {
            Outcome::Reached(goal) => {
                work.goals_completed += 1;
                events.push(Event::GoalCompleted { agent: scene.ids[slot], goal });
            }
            Outcome::Leaves(fate) => leavers.push((slot, fate)),
            _ => {}
        });
    }
}
