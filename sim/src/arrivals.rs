//! One group coming in: all at once or at a rate, alone or in parties.

use crate::placement::{self, Spot};
use crate::sets::Surroundings;
use crate::{Event, Scenario, census, parties, population};
use specs::World;
use throng_layers::{Problem, Tick};

/// Metres from its spot within which someone who arrives at a rate looks for room.
const ELBOW: f32 = 2.5;

pub(crate) struct Arrivals {
    /// The first may come on this tick. Those of tick 0 are there from the start.
    pub(crate) tick: u32,
    pub(crate) group: usize,
    /// One for each member who will ever come.
    pub(crate) spots: Vec<Spot>,
    pub(crate) entered: usize,
    /// The sizes of the parties still to come, the next last.
    sizes: Vec<u8>,
}

impl Arrivals {
    pub(crate) fn new(scenario: &Scenario, seed: u64, group: usize, mut spots: Vec<Spot>) -> Self {
        let spec = &scenario.groups[group];
        let (mut sizes, ever) = (spec.party_sizes(seed, group), spec.due_by(f64::INFINITY));
        let mut ends = sizes.iter().scan(0, |end, &size| {
            *end += usize::from(size);
            Some(*end)
        });
        spots.truncate(ends.find(|&end| end >= ever).unwrap_or(ever));
        sizes.reverse();
        let tick = scenario.tick_at(spec.enters_at).max((!spec.rate.is_empty()).into());
        Self { tick, group, spots, entered: 0, sizes }
    }

    pub(crate) fn is_over(&self) -> bool {
        self.entered >= self.spots.len()
    }

    fn next_size(&mut self) -> usize {
        self.sizes.pop().map_or(1, usize::from)
    }

    /// Takes it that so many have come.
    pub(crate) fn skip(&mut self, entered: usize) {
        while self.entered < entered.min(self.spots.len()) {
            self.entered += self.next_size();
        }
    }

    /// Brings in whole parties that are due, until `allowed` have come. Returns how many came, and how
    /// many more are due.
    pub(crate) fn bring_in(
        &mut self,
        world: &mut World,
        scenario: &Scenario,
        allowed: usize,
    ) -> Result<(usize, usize), Problem> {
        let (spec, before, tick) =
            (&scenario.groups[self.group], self.entered, *world.fetch::<Tick>());
        let due = spec.due_by(tick.time() + f64::from(tick.dt)).min(self.spots.len());
        while self.entered < due && self.entered - before < allowed {
            let (size, mut members) = (self.next_size(), Vec::new());
            for (rank, member) in (self.entered..self.entered + size).enumerate() {
                let spot = self.spots[member];
                let spot = if spec.rate.is_empty() {
                    spot
                } else {
                    room_near(world, spot, spec.radius_of(rank))
                };
                let agent = population::enter(world, scenario, self.group, (member, rank), spot)?;
                if size > 1 {
                    members.push(census::slot_of(world, agent)? as u32);
                }
                if self.tick > 0 {
                    world.fetch_mut::<Vec<Event>>().push(Event::Entered { agent });
                }
            }
            parties::form(world, members);
            self.entered += size;
        }
        Ok((self.entered - before, due.saturating_sub(self.entered)))
    }
}

/// The nearest spot that nobody awake stands on.
fn room_near(world: &World, (point, level): Spot, radius: f32) -> Spot {
    let around: Surroundings<'_> = world.system_data();
    let (awake, map) = (&*around.awake, &**around.map);
    let is_near = |&(_, row): &(usize, usize)| {
        awake.levels[row] == level
            && awake.positions[row].distance_squared(point) < (ELBOW + 4.0).powi(2)
    };
    let near: Vec<_> = awake
        .members()
        .filter(is_near)
        .map(|(_, row)| (awake.positions[row], awake.bodies[row].radius))
        .collect();
    let is_free = |&at: &_| {
        near.iter().all(|&(other, size)| other.distance(at) > radius + size + 0.05)
            && (at == point || map.in_sight(point, at, level) && map.has_room(at, level, radius))
    };
    (placement::spiral(point, ELBOW).find(is_free).unwrap_or(point), level)
}
