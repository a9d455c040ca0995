//! The `sense` layer: needs drift, and sensors write keys and remembered targets.

mod shortage;
mod targets;

pub(super) use targets::{Found, Seeker};

use super::behaviour::Scope;
use super::boards;
use super::compile::{Gauge, NEVER, Quest, Sensor};
use super::extend::{View, Written};
use super::mind::NONE;
use super::minds::{Knowledge, Minds, Scene, draw};
use crate::random::mix;
use crate::{AgentId, Columns};

/// Seconds between the times that the grid of agents is rebuilt.
const NEIGHBOURS_EVERY: f32 = 0.25;

/// Rows of equal length, one for each slot.
struct Rows<'a, T>(&'a mut [T], usize);

impl<T> Rows<'_, T> {
    fn row(&mut self, index: usize) -> &mut [T] {
        &mut self.0[index * self.1..][..self.1]
    }
}

impl<T: Send> Columns for Rows<'_, T> {
    fn split(self, slots: usize) -> (Self, Self) {
        let (first, rest) = self.0.split_at_mut(slots * self.1);
        (Rows(first, self.1), Rows(rest, self.1))
    }
}

/// The time that one agent's sensing covers, on a clock of its own so that agents are staggered.
/// It is whole periods however seldom the agent is due, so far agents live at the same rate.
struct Span {
    from: u64,
    to: u64,
    first: bool,
    next: u32,
}

impl Span {
    #[inline]
    fn new(agent: AgentId, at: u32, now: u32, period: u32) -> Self {
        let phase = mix(agent.0.into()) >> 44;
        if at == 0 {
            return Self { from: 0, to: 0, first: true, next: now + 1 + phase as u32 % period };
        }
        let late = now - at;
        let next = at + period + if late < period { 0 } else { late / period * period };
        Self { from: phase + u64::from(at), to: phase + u64::from(next), first: false, next }
    }

    fn includes(&self, interval: u32) -> bool {
        let turn = |time: u64| time / u64::from(interval);
        self.first || (interval != NEVER && turn(self.from) != turn(self.to))
    }

    /// Whole points gained at `rate` a tick.
    #[inline]
    fn gain(&self, rate: f64) -> i64 {
        (rate * self.to as i64 as f64) as i64 - (rate * self.from as i64 as f64) as i64
    }
}

impl Seeker<'_> {
    fn read(&self, sensor: &Sensor) -> i32 {
        let [low, high] = self.known.logic.ranges[usize::from(sensor.key)];
        let tick = self.scene.tick;
        let value = match &sensor.reads {
            Gauge::Random => {
                draw(&mut self.random("sensor", [tick.index, sensor.key.into()]), [low, high])
            }
            Gauge::Clock { start_hour, day_seconds } => {
                ((start_hour + 24.0 * tick.time() / day_seconds) as u64 % 24) as i32
            }
            Gauge::Distance(target) => (self.target(*target))
                .map_or(high, |found| found.point.distance(self.position) as i32),
            Gauge::Custom(code) => {
                let (number, start) = (sensor.key, self.start(sensor.key));
                let written = Written { number, start, ..Written::default() };
                code.as_ref().map_or(low, |code| code.sense(&View { written, ..self.view() }))
            }
        };
        value.clamp(low, high)
    }
}

impl Minds {
    /// Runs the world's sensors, then those of the agents in `due` (ascending slots).
    pub fn sense(&mut self, scene: &Scene<'_>, due: &[u32]) {
        self.known.sense_world(scene);
        let Knowledge { logic, boards, .. } = &mut self.known;
        if std::mem::take(&mut boards.world_changed) && logic.reads_world {
            for (slot, pulse) in self.pulses.iter_mut().enumerate() {
                boards.settle(logic, slot);
                pulse.recheck = true;
            }
        }
        if logic.memories + logic.sensors[0].len() > 0 {
            self.look(scene, due);
        }
        self.note(scene, due);
    }

    /// Sensors may read other agents' keys, so no key is written until all have looked.
    fn look(&mut self, scene: &Scene<'_>, due: &[u32]) {
        let (known, sense_at, now) = (&self.known, &self.sense_at, scene.tick.index);
        let logic = &known.logic;
        let readings = Rows(&mut self.readings, logic.sensors[0].len());
        let memories = Rows(&mut self.memories, logic.memories);
        scene.tick.each(due, (readings, memories), |chunk, (mut readings, mut memories)| {
            for (slot, index) in chunk.indices().filter(|&(slot, _)| sense_at[slot] <= now) {
                let span = Span::new(scene.ids[slot], sense_at[slot], now, logic.sense_period);
                let memory = memories.row(index);
                for (target, number) in logic.targets.iter().zip(0..) {
                    if let Some(cell) = target.memory
                        && (span.includes(target.interval) || memory[cell].is_none())
                    {
                        memory[cell] = Seeker::agent(known, scene, slot, memory).search(number);
                    }
                }
                let seeker = Seeker::agent(known, scene, slot, memory);
                for (sensor, reading) in logic.sensors[0].iter().zip(readings.row(index)) {
                    if span.includes(sensor.interval) {
                        *reading = seeker.read(sensor);
                    }
                }
            }
        });
    }

    fn note(&mut self, scene: &Scene<'_>, due: &[u32]) {
        let Knowledge { logic, boards, .. } = &mut self.known;
        let (world, now, sensors) = (&boards.world, scene.tick.index, &logic.sensors[0]);
        let (professions, readings) = (&self.professions, &self.readings);
        let rows = Rows(&mut boards.agents, boards.stride);
        let columns = (rows, &mut self.sense_at[..], &mut self.pulses[..]);
        scene.tick.each(due, columns, |chunk, (mut rows, sense_at, pulses)| {
            for (slot, index) in chunk.indices() {
                if sense_at[index] > now {
                    continue;
                }
                let span = Span::new(scene.ids[slot], sense_at[index], now, logic.sense_period);
                let row = rows.row(index);
                let mut changed = false;
                let rates = &logic.trades[usize::from(professions[slot])].rates;
                for (need, &rate) in logic.needs.iter().zip(rates) {
                    let key = usize::from(need.key);
                    let [low, high] = logic.ranges[key].map(i64::from);
                    let value = (i64::from(row[key]) + span.gain(rate)).clamp(low, high) as i32;
                    changed |= std::mem::replace(&mut row[key], value) != value;
                }
                for (sensor, &value) in sensors.iter().zip(&readings[slot * sensors.len()..]) {
                    if span.includes(sensor.interval) {
                        let key = usize::from(sensor.key);
                        changed |= std::mem::replace(&mut row[key], value) != value;
                    }
                }
                boards::settle(logic, row, world);
                sense_at[index] = span.next;
                pulses[index].recheck |= changed;
            }
        });
    }
}

impl Knowledge {
    fn sense_world(&mut self, scene: &Scene<'_>) {
        let now = scene.tick.index;
        let is_due = |interval: u32| now.is_multiple_of(interval);
        if is_due(scene.tick.steps(NEIGHBOURS_EVERY))
            && self.logic.targets.iter().any(|target| matches!(target.finds, Quest::Agent { .. }))
        {
            let agents = self.minds.iter().zip(scene.positions).zip(0..);
            let living = agents.filter(|((mind, _), _)| mind.profession != NONE);
            self.neighbours.fill(living.map(|((_, &position), slot)| (position, slot)));
        }
        for (number, target) in self.logic.targets.iter().enumerate() {
            if target.scope == Scope::World && is_due(target.interval) {
                self.landmarks[number] = Seeker::world(self, scene).search(number as u8);
            }
        }
        for sensor in self.logic.sensors[1].iter().filter(|sensor| is_due(sensor.interval)) {
            let value = Seeker::world(self, scene).read(sensor);
            self.boards.set_world(&self.logic, sensor.key, value);
        }
    }
}
