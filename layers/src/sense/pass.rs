//! Running the world's sensors, and those of the agents who are visited.

use super::seeker::Seeker;
use super::span::{Span, own_time, reaching};
use crate::batch::Rows;
use crate::behaviour::logic::{Logic, Target, TargetKind};
use crate::behaviour::spec::Scope;
use crate::mind::boards;
use crate::mind::knowledge::{Knowledge, Scene};
use crate::mind::minds::Minds;
use crate::mind::state::{Claim, NONE};
use crate::{AgentId, Tick, prefetch};

/// Seconds between the times that the grid of agents is rebuilt.
const NEIGHBOURS_EVERY: f32 = 0.25;

impl Logic {
    /// Each target that agents keep looking for, with its number and its cell of their memory.
    fn remembered(&self) -> impl Iterator<Item = (&Target, u8, usize)> {
        let used = self.targets.iter().zip(0..).filter(|(target, _)| target.used);
        used.filter_map(|(target, number)| Some((target, number, target.memory?)))
    }
}

impl Minds {
    /// Runs the world's sensors. Returns whether a key of the world has crossed a threshold since the
    /// last call, so that everyone must be visited.
    pub fn sense_world(&mut self, scene: &Scene<'_>) -> bool {
        let (known, now) = (&mut self.known, scene.tick.index);
        known.items.refresh();
        let is_due = |interval: u32| now.is_multiple_of(interval);
        let hunts =
            |target: &Target| target.used && matches!(target.finds, TargetKind::Agent { .. });
        if known.logic.targets.iter().any(hunts) && is_due(scene.tick.steps(NEIGHBOURS_EVERY)) {
            let living =
                (0..known.professions.len()).filter(|&slot| known.professions[slot] != NONE);
            known
                .neighbours
                .fill(living.map(|slot| (scene.position(slot), (scene.ids[slot], slot as u32))));
        }
        for (number, target) in known.logic.targets.iter().enumerate() {
            if target.used && target.scope == Scope::World && is_due(target.interval) {
                known.landmarks[number] = Seeker::world(known, scene).search(number as u8);
            }
        }
        for sensor in known.logic.sensors[1].iter().filter(|sensor| is_due(sensor.interval)) {
            let value = Seeker::world(known, scene).read(sensor);
            known.boards.set_world(&known.logic, sensor.key, value);
        }
        std::mem::take(&mut known.boards.world_changed)
    }

    /// Brings the keys of the agents in `due` (ascending slots) up to date.
    pub fn sense(&mut self, scene: &Scene<'_>, due: &[u32]) {
        // Each layer of the visit reads these, and would wait for them one by one.
        for slot in due.iter().map(|&slot| slot as usize) {
            prefetch(&self.known.boards.agents, slot * self.known.boards.stride);
            prefetch(&self.known.minds, slot);
            prefetch(&self.known.professions, slot);
            prefetch(&self.sense_at, slot);
            prefetch(&self.requests, slot);
            prefetch(scene.ids, slot);
        }
        let logic = &self.known.logic;
        if !logic.sensors[0].is_empty() || logic.remembered().next().is_some() {
            self.look(scene, due);
        }
        self.note(scene, due);
    }

    /// Sensors may read other agents' keys, so no key is written until all have looked.
    fn look(&mut self, scene: &Scene<'_>, due: &[u32]) {
        let now = scene.tick.index;
        if self.known.logic.has_custom_sensors() {
            due.iter().for_each(|&slot| {
                self.catch_up(scene.ids[slot as usize], slot as usize, now.saturating_sub(1))
            });
        }
        let (known, sense_at, logic) = (&self.known, &self.sense_at, &self.known.logic);
        let readings = Rows { values: &mut self.readings, stride: logic.sensors[0].len() };
        let memories = Rows { values: &mut self.memories, stride: logic.memories };
        scene.tick.each(due, (readings, memories), |chunk, (mut readings, mut memories)| {
            for (slot, index) in chunk.indices().filter(|&(slot, _)| sense_at[slot] <= now) {
                let span = Span::new(scene.ids[slot], sense_at[slot], now, logic.sense_period);
                let memory = memories.row(index);
                for (target, number, cell) in logic.remembered() {
                    if span.includes(target.interval) || memory[cell].is_none() {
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
        let Knowledge { logic, boards, professions, .. } = &mut self.known;
        let (world, now, sensors) = (&boards.world, scene.tick.index, &logic.sensors[0]);
        let (rows, readings) =
            (Rows { values: &mut boards.agents, stride: boards.stride }, &self.readings);
        scene.tick.each(due, (rows, &mut self.sense_at[..]), |chunk, (mut rows, sense_at)| {
            for (slot, index) in chunk.indices() {
                let row = rows.row(index);
                if sense_at[index] <= now {
                    let span = Span::new(scene.ids[slot], sense_at[index], now, logic.sense_period);
                    logic.drift(&logic.professions[usize::from(professions[slot])], &span, row);
                    for (sensor, &value) in sensors.iter().zip(&readings[slot * sensors.len()..]) {
                        if span.includes(sensor.interval) {
                            row[usize::from(sensor.key)] = value;
                        }
                    }
                    sense_at[index] = span.next;
                }
                boards::settle(logic, row, world);
            }
        });
    }

    /// The tick at which one of an agent's sensors is next due.
    pub(crate) fn next_look(&self, agent: AgentId, slot: usize) -> u32 {
        let (logic, at) = (&self.known.logic, self.sense_at[slot]);
        let memory = &self.memories[slot * logic.memories..];
        // What was not found is looked for again at once.
        let targets =
            logic.remembered().map(|(target, _, cell)| memory[cell].map_or(1, |_| target.interval));
        let intervals = logic.sensors[0].iter().map(|sensor| sensor.interval).chain(targets);
        let ahead = |interval: u32| match interval <= logic.sense_period {
            true => 0,
            false => u64::from(interval) - own_time(agent, at) % u64::from(interval),
        };
        let soonest = intervals.filter(|&interval| interval != Tick::NEVER).map(ahead).min();
        soonest.map_or(Tick::NEVER, |ahead| reaching(at, logic.sense_period, ahead))
    }

    /// Whether an agent is after another, or has one in sight.
    pub(crate) fn is_engaged(&self, slot: usize) -> bool {
        let (logic, memory) =
            (&self.known.logic, &self.memories[slot * self.known.logic.memories..]);
        matches!(self.known.minds[slot].claim, Claim::Quarry { .. })
            || logic.remembered().any(|(target, _, cell)| {
                matches!(target.finds, TargetKind::Agent { .. }) && memory[cell].is_some()
            })
    }
}
