//! Frames gathered into one set of tracks for each agent.

use super::frame::{WORLD_ROWS, route_row};
use super::track::{Track, write_number};
use super::{Frame, Stage, Thinning};
use std::collections::BTreeMap;

/// A replay that is being made.
#[derive(Debug)]
pub struct Recording {
    pub(super) stage: Stage,
    pub(super) thinning: Thinning,
    pub(super) last_frame: u32,
    /// By agent and first frame, the last frame of each time that someone was stuck.
    pub(super) jams: BTreeMap<(u32, u32), u32>,
    world: [Track; WORLD_ROWS],
    lives: BTreeMap<u32, Life>,
    /// Each has only its motion.
    vehicles: BTreeMap<u32, Life>,
}

/// One agent or vehicle, from the first frame that it is in to the last.
#[derive(Debug, Default)]
struct Life {
    first_frame: u32,
    last_frame: u32,
    motion: Track,
    state: Track,
    route: Track,
    mind: Track,
}

impl Recording {
    /// A replay with no frames yet.
    pub fn new(stage: Stage) -> Self {
        let (thinning, jams, world, lives, vehicles) = Default::default();
        Self { stage, thinning, last_frame: 0, jams, world, lives, vehicles }
    }

    /// Adds the next frame. Indices start at 0, and skip only what the frame's thinning drops.
    pub fn push(&mut self, frame: &Frame) {
        self.thin(frame.thinning);
        let index = frame.index;
        self.last_frame = index;
        for (track, row) in self.world.iter_mut().zip(frame.world_rows()) {
            track.set(index, &row);
        }
        for vehicle in &frame.vehicles {
            Life::seen(&mut self.vehicles, vehicle.id, index).motion.set(index, &vehicle.row());
        }
        for agent in &frame.agents {
            let life = Life::seen(&mut self.lives, agent.id, index);
            life.motion.set(index, &agent.motion_row());
            life.state.set(index, &agent.state_row());
            if let Some(route) = &agent.route {
                life.route.set(index, &route_row(route));
            }
            if let Some(mind) = &agent.mind {
                life.mind.set(index, &mind.row(index));
            }
        }
    }

    /// Notes that an agent was stuck from one simulated second to another.
    pub fn note_jam(&mut self, agent: u32, seconds: [f64; 2]) {
        let frame = |time: f64| ((time - self.stage.start_s) / self.stage.frame_s).round() as u32;
        let [from, to] = seconds.map(frame);
        self.jams.insert((agent, from), to);
    }

    /// Drops what `thinning` leaves out.
    pub(super) fn thin(&mut self, thinning: Thinning) {
        let before = std::mem::replace(&mut self.thinning, thinning);
        if thinning.agent_step != before.agent_step {
            self.lives.retain(|&id, _| thinning.keeps_agent(id));
            self.vehicles.retain(|&id, _| thinning.keeps_agent(id));
        }
        if thinning.mind_step != before.mind_step {
            for (_, life) in self.lives.iter_mut().filter(|(id, _)| !thinning.keeps_mind(**id)) {
                (life.route, life.mind) = Default::default();
            }
        }
        let step = thinning.frame_step;
        if step != before.frame_step {
            self.last_frame -= self.last_frame % step;
            self.world.iter_mut().for_each(|track| track.thin(step));
            self.lives.retain(|_, life| life.thin(step));
            self.vehicles.retain(|_, life| life.thin(step));
        }
    }

    /// The world's tracks; the vehicles, each with its first and last frame and its motion; then each
    /// agent's id, first and last frame, motion and state.
    pub(super) fn crowd_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        self.world.iter().for_each(|track| track.write(&mut out));
        write_number(&mut out, self.vehicles.len() as u32);
        for life in self.vehicles.values() {
            [life.first_frame, life.last_frame]
                .into_iter()
                .for_each(|it| write_number(&mut out, it));
            life.motion.write(&mut out);
        }
        for (&id, life) in &self.lives {
            for number in [id, life.first_frame, life.last_frame] {
                write_number(&mut out, number);
            }
            life.motion.write(&mut out);
            life.state.write(&mut out);
        }
        out
    }

    /// Each agent's route and mind, in the same order.
    pub(super) fn mind_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        for life in self.lives.values() {
            life.route.write(&mut out);
            life.mind.write(&mut out);
        }
        out
    }
}

impl Life {
    fn seen(lives: &mut BTreeMap<u32, Self>, id: u32, frame: u32) -> &mut Self {
        let life =
            lives.entry(id).or_insert_with(|| Self { first_frame: frame, ..Self::default() });
        life.last_frame = frame;
        life
    }

    /// Returns whether it is still in any frame.
    fn thin(&mut self, step: u32) -> bool {
        self.first_frame = self.first_frame.next_multiple_of(step);
        self.last_frame -= self.last_frame % step;
        for track in [&mut self.motion, &mut self.state, &mut self.route, &mut self.mind] {
            track.thin(step);
        }
        self.first_frame <= self.last_frame
    }
}
