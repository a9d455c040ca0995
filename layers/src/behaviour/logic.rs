//! A behaviour with its names resolved and its seconds turned into ticks, shared by every agent.

use super::extend::{Action, KeySensor, TargetSensor};
use super::repertoire::Repertoire;
use super::requirement::Requirement;
use super::rule::{Condition, Effect};
use super::spec::{Behaviour, Fate, MoveMode, Scope};
use crate::keys::{KeyNames, Thresholds};

/// Agents in one place's queue.
pub(crate) const LONGEST_QUEUE: u8 = 16;

pub(crate) struct Logic {
    pub(crate) behaviour: Behaviour,
    pub(crate) keys: KeyNames,
    /// By key number: the agent's keys, then the world's.
    pub(crate) ranges: Vec<[i32; 2]>,
    pub(crate) needs: Vec<Need>,
    pub(crate) latches: Vec<Latch>,
    /// Those that write an agent's key, and those that write the world's.
    pub(crate) sensors: [Vec<Sensor>; 2],
    pub(crate) targets: Vec<Target>,
    pub(crate) actions: Vec<CompiledAction>,
    pub(crate) item_kinds: Vec<String>,
    /// Each goal's `then`.
    pub(crate) sequels: Vec<Vec<Effect>>,
    pub(crate) professions: Vec<CompiledProfession>,
    /// Ticks between the times that an agent's needs and sensors are looked at.
    pub(crate) sense_period: u32,
    /// Targets that each agent remembers.
    pub(crate) memories: usize,
    /// Those of every condition here, and of the selector's.
    pub(crate) thresholds: Thresholds,
}

pub(crate) struct Need {
    pub(crate) key: u16,
    pub(crate) urgent: Option<Condition>,
}

pub(crate) struct Latch {
    pub(crate) key: u16,
    pub(crate) on: Requirement,
    pub(crate) off: Requirement,
}

pub(crate) struct Sensor {
    pub(crate) key: u16,
    /// Ticks.
    pub(crate) interval: u32,
    pub(crate) reads: SensorKind,
}

pub(crate) enum SensorKind {
    Random,
    Clock { start_hour: f64, day_seconds: f64 },
    Distance(u8),
    Custom(Option<Box<dyn KeySensor>>),
}

pub(crate) struct Target {
    pub(crate) scope: Scope,
    /// Ticks that an answer stands for.
    pub(crate) interval: u32,
    /// Where in an agent's memory the answer is kept, if it is.
    pub(crate) memory: Option<usize>,
    /// Whether any action or sensor looks for it. If not, it is never searched for.
    pub(crate) used: bool,
    pub(crate) within: f32,
    pub(crate) around_home: bool,
    /// People.
    pub(crate) longest_line: u32,
    pub(crate) finds: TargetKind,
}

pub(crate) enum TargetKind {
    Point,
    Home,
    Place { kind: String, queue: u8 },
    Agent { professions: Vec<u8>, with: Requirement },
    AwayFrom(u8),
    Item(u8),
    Exit(String),
    Custom(Option<Box<dyn TargetSensor>>),
}

/// An action, as `act` runs it.
pub(crate) struct CompiledAction {
    pub(crate) conditions: Requirement,
    pub(crate) effects: Vec<Effect>,
    pub(crate) target_effects: Vec<Effect>,
    pub(crate) until: Requirement,
    pub(crate) target: Option<u8>,
    pub(crate) range: f32,
    pub(crate) mode: MoveMode,
    /// Ticks.
    pub(crate) patience: u32,
    /// Ticks.
    pub(crate) depletes: u32,
    pub(crate) fate: Fate,
    pub(crate) drops: Option<u8>,
    pub(crate) is_ended_by_game: bool,
    pub(crate) code: Option<Box<dyn Action>>,
}

/// A profession's parameters.
pub(crate) struct CompiledProfession {
    pub(crate) repertoire: Repertoire,
    /// Points a tick, for each need.
    pub(crate) rates: Vec<f64>,
    /// The range of each action's duration, in ticks.
    pub(crate) durations: Vec<[u32; 2]>,
    /// The range of each agent key's first value.
    pub(crate) start: Vec<[i32; 2]>,
}

impl Logic {
    /// Keys that each agent has.
    pub(crate) fn stride(&self) -> usize {
        self.keys.agent.len()
    }

    /// Whether a game's own code senses for agents. It may read any key's exact value.
    pub(crate) fn has_custom_sensors(&self) -> bool {
        self.sensors[0].iter().any(|sensor| matches!(sensor.reads, SensorKind::Custom(_)))
            || self.targets.iter().any(|target| matches!(target.finds, TargetKind::Custom(_)))
    }

    pub(crate) fn key_name(&self, key: u16) -> &str {
        let key = usize::from(key);
        self.keys.agent.get(key).unwrap_or_else(|| &self.keys.world[key - self.stride()])
    }
}
