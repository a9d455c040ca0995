//! A crowd driven through steering, avoidance and integration alone, for the avoidance promises.

use std::sync::Arc;
use throng_layers::avoidance::{AVOIDANCES, AvoidBatch, Avoidance};
use throng_layers::map::{Floor, Map, MapPlan};
use throng_layers::{AgentId, Arrival, Body, Motion, MoveTarget, Random, Simd, Tick, Vec2};
use throng_layers::{integrate::integrate, navigation::NO_CROSSING, steer::steer};

pub(crate) const BODY: Body = Body { radius: 0.2, standing_radius: 0.2, speed: 1.4 };

pub(crate) struct Crowd {
    pub(crate) avoidance: Box<dyn Avoidance>,
    pub(crate) tick: Tick,
    pub(crate) awake: Vec<u32>,
    pub(crate) positions: Vec<Vec2>,
    pub(crate) velocities: Vec<Vec2>,
    pub(crate) levels: Vec<i8>,
    pub(crate) bodies: Vec<Body>,
    pub(crate) targets: Vec<MoveTarget>,
}

pub(crate) fn floor(rings: Vec<Vec<Vec2>>, level: i8) -> Floor {
    Floor { rings, level, ..Floor::default() }
}

pub(crate) fn square(half: f32) -> Vec<Vec2> {
    [[-half, -half], [half, -half], [half, half], [-half, half]].map(Vec2::from).to_vec()
}

pub(crate) fn map_of(floors: Vec<Floor>) -> Arc<Map> {
    Arc::new(Map::new(MapPlan { floors, ..MapPlan::default() }).unwrap())
}

pub(crate) fn field(half: f32) -> Arc<Map> {
    map_of(vec![floor(vec![square(half)], 0)])
}

impl Crowd {
    pub(crate) fn new(choice: &str, map: &Arc<Map>, simd: Simd) -> Self {
        let (.., factory) = AVOIDANCES.iter().find(|(name, ..)| *name == choice).unwrap();
        Self {
            avoidance: factory(map, simd),
            tick: Tick { dt: 1.0 / 30.0, seed: 1, ..Tick::default() },
            awake: Vec::new(),
            positions: Vec::new(),
            velocities: Vec::new(),
            levels: Vec::new(),
            bodies: Vec::new(),
            targets: Vec::new(),
        }
    }

    /// Adds an agent that walks to `goal` and stands there, and returns its slot.
    pub(crate) fn add(&mut self, position: Vec2, goal: Vec2) -> usize {
        let slot = self.positions.len();
        self.avoidance.reset(slot);
        self.awake.push(slot as u32);
        self.positions.push(position);
        self.velocities.push(Vec2::ZERO);
        self.levels.push(0);
        self.bodies.push(BODY);
        let speed = if goal == position { 0.0 } else { BODY.speed };
        self.targets.push(MoveTarget { point: goal, speed, arrival: Arrival::Stand });
        slot
    }

    /// Adds agents anywhere in a disc, overlapping or not. Every fifth one stands.
    pub(crate) fn scatter(&mut self, count: usize, centre: Vec2, radius: f32) {
        let mut random = Random::keyed(1, "scatter", &[self.positions.len() as u32]);
        for index in 0..count {
            let [position, goal] = [(); 2].map(|()| centre + random.in_disc() * radius);
            self.add(position, if index % 5 == 0 { position } else { goal });
        }
    }

    /// Runs some ticks, and returns the pairs examined.
    pub(crate) fn run(&mut self, ticks: u32) -> u64 {
        let slots = self.positions.len();
        let ids: Vec<AgentId> = (0..slots as u32).map(AgentId).collect();
        let (mut steering, mut motions) = (vec![Vec2::ZERO; slots], vec![Motion::default(); slots]);
        let (mut tests, crossings) = (0, vec![NO_CROSSING; slots]);
        for _ in 0..ticks {
            steer(&self.tick, &self.awake, &self.positions, &self.targets, &mut steering);
            let batch = AvoidBatch {
                awake: &self.awake,
                ids: &ids,
                positions: &self.positions,
                velocities: &self.velocities,
                levels: &self.levels,
                storeys: None,
                bodies: &self.bodies,
                steering: &steering,
                motions: &mut motions,
                __non_exhaustive: (),
            };
            tests += self.avoidance.avoid(&self.tick, batch);
            let steps = (&motions[..], &crossings[..], &[][..]);
            integrate(&self.tick, &self.awake, steps, &mut self.positions, &mut self.velocities);
            self.tick.index += 1;
        }
        tests
    }

    pub(crate) fn bits(&self) -> Vec<[u32; 2]> {
        let vectors = self.positions.iter().chain(&self.velocities);
        vectors.map(|vector| vector.to_array().map(f32::to_bits)).collect()
    }

    /// Metres; negative if nobody touches.
    pub(crate) fn deepest_overlap(&self) -> f32 {
        let pairs = (0..self.positions.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let overlap = |(a, b): (usize, usize)| {
            self.bodies[a].radius + self.bodies[b].radius
                - self.positions[a].distance(self.positions[b])
        };
        pairs.map(overlap).fold(f32::MIN, f32::max)
    }

    pub(crate) fn distance_left(&self, slot: usize) -> f32 {
        self.positions[slot].distance(self.targets[slot].point)
    }
}
