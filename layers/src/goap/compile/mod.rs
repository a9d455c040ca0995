//! A behaviour with its names resolved and its seconds turned into ticks, shared by every agent.

mod actions;
mod names;
mod professions;
mod sensors;

use super::behaviour::{Behaviour, Fate, MoveMode, Scope};
use super::extend::{Action, Extensions, KeySensor, TargetSensor};
use super::planner::Repertoire;
use super::rule::{Condition, Effect};
use crate::keys::KeyNames;
use crate::{Problem, Tick};
use names::Names;

/// A tick that never comes, or an interval that never ends.
pub(super) const NEVER: u32 = u32::MAX;

pub(super) struct Logic {
    pub(super) behaviour: Behaviour,
    pub(super) keys: KeyNames,
    /// By key number: the agent's keys, then the world's.
    pub(super) ranges: Vec<[i32; 2]>,
    pub(super) needs: Vec<Need>,
    pub(super) latches: Vec<Latch>,
    /// Those that write an agent's key, and those that write the world's.
    pub(super) sensors: [Vec<Sensor>; 2],
    pub(super) targets: Vec<Target>,
    pub(super) deeds: Vec<Deed>,
    /// Each goal's `then`.
    pub(super) sequels: Vec<Vec<Effect>>,
    pub(super) trades: Vec<Trade>,
    /// Ticks between the times that an agent's needs and sensors are looked at.
    pub(super) sense_period: u32,
    /// Targets that each agent remembers.
    pub(super) memories: usize,
    /// Whether a change to the world's keys can flip a latch or spoil an action.
    pub(super) reads_world: bool,
}

pub(super) struct Need {
    pub(super) key: u16,
    pub(super) urgent: Option<Condition>,
}

pub(super) struct Latch {
    pub(super) key: u16,
    pub(super) on: Vec<Condition>,
    pub(super) off: Vec<Condition>,
}

pub(super) struct Sensor {
    pub(super) key: u16,
    /// Ticks.
    pub(super) interval: u32,
    pub(super) reads: Gauge,
}

pub(super) enum Gauge {
    Random,
    Clock { start_hour: f64, day_seconds: f64 },
    Distance(u8),
    Custom(Option<Box<dyn KeySensor>>),
}

pub(super) struct Target {
    pub(super) scope: Scope,
    /// Ticks that an answer stands for.
    pub(super) interval: u32,
    /// Where in an agent's memory the answer is kept, if it is.
    pub(super) memory: Option<usize>,
    pub(super) within: f32,
    pub(super) around_home: bool,
    pub(super) finds: Quest,
}

pub(super) enum Quest {
    Point,
    Home,
    Place { kind: String, queue: u8 },
    Agent { professions: Vec<u8>, with: Vec<Condition> },
    AwayFrom(u8),
    Custom(Option<Box<dyn TargetSensor>>),
}

/// An action, as `act` runs it.
pub(super) struct Deed {
    pub(super) conditions: Vec<Condition>,
    pub(super) effects: Vec<Effect>,
    pub(super) target_effects: Vec<Effect>,
    pub(super) until: Vec<Condition>,
    pub(super) target: Option<u8>,
    pub(super) range: f32,
    pub(super) mode: MoveMode,
    /// Ticks.
    pub(super) patience: u32,
    /// Ticks.
    pub(super) depletes: u32,
    pub(super) fate: Fate,
    pub(super) code: Option<Box<dyn Action>>,
}

/// A profession's parameters.
pub(super) struct Trade {
    pub(super) repertoire: Repertoire,
    /// Points a tick, for each need.
    pub(super) rates: Vec<f64>,
    /// The range of each action's duration, in ticks.
    pub(super) durations: Vec<[u32; 2]>,
    /// The range of each agent key's first value.
    pub(super) start: Vec<[i32; 2]>,
}

impl Logic {
    /// With no `extensions`, custom kinds are taken on trust.
    pub(super) fn new(
        behaviour: &Behaviour,
        dt: f32,
        extensions: Option<&Extensions>,
    ) -> Result<Self, Problem> {
        let tick = Tick { dt, ..Tick::default() };
        let names = Names::new(behaviour, tick, extensions).map_err(|p| p.at(&behaviour.origin))?;
        let needs = names.needs()?;
        let (latches, sensors) = names.sensors()?;
        let targets = names.targets()?;
        let deeds = names.deeds()?;
        let sequels = behaviour
            .goals
            .iter()
            .map(|goal| names.effects(&goal.then).map_err(|problem| problem.at(&goal.origin)));
        let sequels = sequels.collect::<Result<_, _>>()?;
        let trades = names.trades(&deeds)?;

        // A need is looked at as often as it gains a point, from once to four times a second.
        let fastest = trades.iter().flat_map(|t| &t.rates).fold(0.0_f64, |a, b| b.abs().max(a));
        let drift = ((1.0 / fastest) as u32).clamp(tick.steps(0.25), tick.steps(1.0));
        let remembered = targets.iter().filter(|target| target.memory.is_some());
        let memories = remembered.clone().count();
        let intervals = sensors[0].iter().map(|s| s.interval).chain(remembered.map(|t| t.interval));
        let sense_period = intervals.fold(drift, u32::min);
        let reads_world = (latches.iter().flat_map(|latch| latch.on.iter().chain(&latch.off)))
            .chain(deeds.iter().flat_map(|deed| &deed.conditions))
            .flat_map(Condition::keys)
            .any(|key| usize::from(key) >= names.keys.agent.len());
        let Names { keys, ranges, .. } = names;
        Ok(Self {
            behaviour: behaviour.clone(),
            keys,
            ranges,
            needs,
            latches,
            sensors,
            targets,
            deeds,
            sequels,
            trades,
            sense_period,
            memories,
            reads_world,
        })
    }

    /// Keys that each agent has.
    pub(super) fn stride(&self) -> usize {
        self.keys.agent.len()
    }

    pub(super) fn key_name(&self, key: u16) -> &str {
        let key = usize::from(key);
        self.keys.agent.get(key).unwrap_or_else(|| &self.keys.world[key - self.stride()])
    }
}
