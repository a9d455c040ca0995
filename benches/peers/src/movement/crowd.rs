//! A crowd of any side's making: warmed up, judged by the same code, and saved for its replays.

use crate::replays::{Lap, time_step};
use std::hint::black_box;
use throng_benches::validate::Overlaps;
use throng_sim::{Simulation, Vec2};

/// Seconds in a step.
pub(super) const DT: f32 = 1.0 / 30.0;
/// Steps over which a crowd's progress and overlap are taken.
const JUDGED: usize = 100;
/// The step of those from which laps are replayed, so that a short lap lies in their middle.
const SAVED_AT: usize = 40;
/// Steps at the start of a replay that are not timed: they fill the caches.
const LEAD_IN: usize = 4;
/// Steps between samples of overlap. It shares no factor with the steps between looks.
const SAMPLE_PERIOD: usize = 5;

/// One agent of the scene, in metres and metres per second.
#[derive(Clone, Copy)]
pub(super) struct Walker {
    pub(super) position: Vec2,
    pub(super) goal: Vec2,
    pub(super) radius: f32,
    pub(super) speed: f32,
}

/// Makes a crowd as it was when it was saved.
pub(super) type Saved = Box<dyn Fn() -> Box<dyn Crowd>>;

pub(super) trait Crowd {
    fn step(&mut self);
    /// In the order of the scene's walkers.
    fn positions(&self) -> Vec<Vec2>;
    fn save(&self) -> Saved;
}

/// Saves a crowd that can be copied.
pub(super) fn copies(crowd: &(impl Crowd + Clone + 'static)) -> Saved {
    let crowd = crowd.clone();
    Box::new(move || Box::new(crowd.clone()))
}

impl Crowd for Simulation {
    fn step(&mut self) {
        self.tick();
    }

    fn positions(&self) -> Vec<Vec2> {
        self.agents().map(|agent| agent.position).collect()
    }

    fn save(&self) -> Saved {
        let saved = self.snapshot();
        Box::new(move || Box::new(saved.resume(&Default::default()).expect("a snapshot resumes")))
    }
}

/// The physical limit: each position and velocity is read and written, and nobody avoids anything.
#[derive(Clone)]
pub(super) struct PlainPass(Vec<[Vec2; 2]>);

impl PlainPass {
    pub(super) fn new(walkers: &[Walker]) -> Self {
        let velocity = |it: &Walker| (it.goal - it.position).normalize_or_zero() * it.speed;
        Self(walkers.iter().map(|walker| [walker.position, velocity(walker)]).collect())
    }
}

impl Crowd for PlainPass {
    fn step(&mut self) {
        let kept = black_box(1.0);
        for [position, velocity] in &mut self.0 {
            *velocity *= kept;
            *position += *velocity * DT;
        }
    }

    fn positions(&self) -> Vec<Vec2> {
        self.0.iter().map(|&[position, _]| position).collect()
    }

    fn save(&self) -> Saved {
        copies(self)
    }
}

/// A crowd that has been judged, and can be timed any number of times.
pub(super) struct Judged {
    saved: Saved,
    agents: usize,
    figures: Vec<(&'static str, f64)>,
}

impl Judged {
    /// With `goals`, one for each agent, it is judged by its progress to them; with none, by its speed.
    pub(super) fn new(mut crowd: Box<dyn Crowd>, radius: f32, goals: Option<&[Vec2]>) -> Self {
        let (mut saved, mut overlaps, mut metres) = (None, Overlaps::default(), 0.0);
        let mut positions = crowd.positions();
        for step in 1..=JUDGED {
            crowd.step();
            if step == SAVED_AT {
                saved = Some(crowd.save());
            }
            if step % SAMPLE_PERIOD == 0 {
                let before = std::mem::replace(&mut positions, crowd.positions());
                overlaps.sample(positions.iter().copied(), radius);
                for (agent, (from, &to)) in before.iter().zip(&positions).enumerate() {
                    let gain =
                        |goals: &[Vec2]| from.distance(goals[agent]) - to.distance(goals[agent]);
                    metres += f64::from(goals.map_or(from.distance(to), gain));
                }
            }
        }
        let (agents, seconds) = (positions.len(), JUDGED as f64 * f64::from(DT));
        let pace = if goals.is_some() { "progress (m/s)" } else { "mean speed (m/s)" };
        let figures = vec![
            (pace, metres / agents as f64 / seconds),
            ("overlap share", overlaps.share()),
            ("deepest (m)", overlaps.deepest()),
        ];
        Self { saved: saved.expect("it is saved among the judged steps"), agents, figures }
    }

    /// Nanoseconds per agent in each of `steps` steps, which are the same on every call.
    pub(super) fn lap(&self, steps: usize) -> Lap {
        let mut crowd = (self.saved)();
        (0..LEAD_IN).for_each(|_| crowd.step());
        let steps = (0..steps).map(|_| time_step(self.agents, || black_box(&mut crowd).step()));
        Lap { steps: steps.collect(), figures: self.figures.clone() }
    }
}
