//! A behaviour as its author wrote it: plain data, with names in place of indices.

use super::statement::{Change, Test};
use crate::Origin;
use crate::goal::Policy;
use crate::keys::KeyNames;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Everything that agents can know, want and do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Behaviour {
    /// Shown in reports.
    pub name: String,
    /// Where it was written.
    pub origin: Origin,
    /// When and how hard agents plan.
    pub planning: Planning,
    /// The blackboards' entries.
    pub keys: Vec<KeySpec>,
    /// Keys that drift with time.
    pub needs: Vec<NeedSpec>,
    /// Keys that are read from the game.
    pub sensors: Vec<SensorSpec>,
    /// Ways to find somewhere to go.
    pub targets: Vec<TargetSpec>,
    /// What a selector can request.
    pub goals: Vec<GoalSpec>,
    /// What a planner can choose.
    pub actions: Vec<ActionSpec>,
    /// The kinds of agent.
    pub professions: Vec<Profession>,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

impl Behaviour {
    /// The keys' names in storage order.
    #[doc(hidden)]
    pub fn key_names(&self) -> KeyNames {
        let names = |scope| {
            self.keys.iter().filter(|key| key.scope == scope).map(|key| key.name.clone()).collect()
        };
        KeyNames { agent: names(Scope::Agent), world: names(Scope::World) }
    }

    /// The goals' names, in the order of their numbers.
    #[doc(hidden)]
    pub fn goal_names(&self) -> Vec<String> {
        self.goals.iter().map(|goal| goal.name.clone()).collect()
    }

    /// The kinds of item that it drops or looks for, in the order of their numbers.
    #[doc(hidden)]
    pub fn item_kinds(&self) -> Vec<String> {
        let sought = self
            .targets
            .iter()
            .filter_map(|it| if let Finding::Item(kind) = &it.finds { Some(kind) } else { None });
        let kinds = self.actions.iter().filter_map(|action| action.drops.as_ref()).chain(sought);
        kinds.cloned().collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// The number of the profession called `name`.
    #[doc(hidden)]
    pub fn profession(&self, name: &str) -> Result<u8, crate::Problem> {
        let names = || self.professions.iter().map(|profession| &*profession.name);
        let index = names().position(|known| known == name).and_then(|i| u8::try_from(i).ok());
        index.ok_or_else(|| crate::Problem::unknown("profession", name, names()))
    }
}

/// The planner's settings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Planning {
    /// Seconds between proactive plans. With `None`, an agent plans only when it has to.
    pub replan_every: Option<f32>,
    /// What a metre of walking adds to a plan. Each leg is rounded up to a whole unit of cost.
    pub cost_per_metre: f32,
    /// Expansions after which one search gives up.
    pub search_limit: u32,
    /// Whether to remember answers. It changes the time taken and nothing else.
    pub cache: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

impl Default for Planning {
    fn default() -> Self {
        Self {
            replan_every: None,
            cost_per_metre: 0.05,
            search_limit: 2048,
            cache: false,
            __non_exhaustive: (),
        }
    }
}

/// Who has a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Scope {
    /// Each agent has its own.
    #[default]
    Agent,
    /// There is one for everyone.
    World,
}

/// What a key can hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum KeyType {
    /// False or true, stored as 0 or 1.
    #[default]
    Flag,
    /// A whole number from the first to the second. Changes stop at the ends.
    Integer(i32, i32),
}

impl KeyType {
    /// The lowest and the highest value.
    pub fn range(self) -> [i32; 2] {
        match self {
            Self::Flag => [0, 1],
            Self::Integer(low, high) => [low, high],
        }
    }
}

/// An entry of a blackboard.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct KeySpec {
    /// Its name in conditions.
    pub name: String,
    /// Where it was written.
    pub origin: Origin,
    /// Which blackboard it is on.
    pub scope: Scope,
    /// What it can hold.
    pub holds: KeyType,
    /// Its first value is drawn evenly from this range, ends included.
    pub start: [i32; 2],
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

/// An agent's key that drifts with time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NeedSpec {
    /// The key.
    pub key: String,
    /// Where it was written.
    pub origin: Origin,
    /// Points gained each second; below zero it falls.
    pub rate: f32,
    /// From this value on, in the direction of the drift, the need counts as unmet.
    pub urgent: Option<i32>,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

/// How often a sensor runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Cadence {
    /// A key sensor runs whenever its agent is due, and a target sensor whenever it is needed.
    #[default]
    Always,
    /// Its first answer stands.
    Once,
    /// Its answer stands for this many seconds.
    Every(f32),
}

/// A kind of sensor or action that another crate supplies; see [`Extensions`](super::Extensions).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Custom {
    /// The name it was registered under.
    pub kind: String,
    /// Passed to its factory.
    pub parameters: BTreeMap<String, f64>,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

/// Writes one key. It is global if that key is the world's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SensorSpec {
    /// The key that it writes.
    pub key: String,
    /// Where it was written.
    pub origin: Origin,
    /// How often it runs.
    pub cadence: Cadence,
    /// What it reads.
    pub reads: Reading,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

/// What a key sensor reads.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reading {
    /// A value drawn evenly from the key's range.
    #[default]
    Random,
    /// The hour, from 0 to 23.
    Clock {
        /// The hour at time zero.
        start_hour: f32,
        /// Simulated seconds in a day.
        day_seconds: f32,
    },
    /// A flag that turns on when all of `on` hold. It turns off when all of `off` hold or, if there
    /// are none, as soon as `on` does not.
    Latch {
        /// What sets it.
        on: Vec<Test>,
        /// What clears it.
        off: Vec<Test>,
    },
    /// Whole metres to the named target; the key's highest value when there is none.
    Distance(String),
    /// Whatever another crate measures.
    Custom(Custom),
}

/// A target sensor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TargetSpec {
    /// Its name in actions.
    pub name: String,
    /// Where it was written.
    pub origin: Origin,
    /// A world target is found once for everyone, from the middle of the map.
    pub scope: Scope,
    /// How often it looks again.
    pub cadence: Cadence,
    /// What it looks for.
    pub finds: Finding,
    /// Metres from the agent, or from its home, beyond which it does not look.
    pub within: f32,
    /// Measure `within` from where the agent was spawned, so that it never strays.
    pub around_home: bool,
    /// It joins no line that has more people than this in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub longest_line: Option<u32>,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

impl Default for TargetSpec {
    fn default() -> Self {
        Self {
            name: String::new(),
            origin: Origin::default(),
            scope: Scope::Agent,
            cadence: Cadence::Always,
            finds: Finding::Point,
            within: 100.0,
            around_home: false,
            longest_line: None,
            __non_exhaustive: (),
        }
    }
}

/// What a target sensor looks for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Finding {
    /// A random walkable point.
    #[default]
    Point,
    /// Where the agent was spawned.
    Home,
    /// The nearest place of a kind with a free slot or, failing that, a short queue.
    Place {
        /// The kind, as the map names it.
        kind: String,
        /// How many may wait at one place.
        queue: u8,
    },
    /// The nearest other agent that fits.
    Agent {
        /// Its profession is one of these, or any if there are none.
        professions: Vec<String>,
        /// Its keys pass all of these.
        with: Vec<Test>,
    },
    /// A walkable point on the far side of the agent from the named target.
    AwayFrom(String),
    /// Whatever another crate finds.
    Custom(Custom),
    /// The nearest item of this kind that nobody else is fetching. An action takes it as it completes.
    Item(String),
    /// The open place of this kind that is nearest by walking. Any number may use it at once.
    Exit(String),
}

/// A state of the keys that is worth reaching.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GoalSpec {
    /// Its name in selectors.
    pub name: String,
    /// Where it was written.
    pub origin: Origin,
    /// It is reached when all of these hold.
    pub conditions: Vec<Test>,
    /// Added to its plan's cost, so that of several requested goals the cheaper comes first.
    pub cost: f32,
    /// Applied once it is reached, so that it can be pursued again.
    pub then: Vec<Change>,
    /// The actions that the `scripted` planner goes through. If there are none, it goes through
    /// every action that bears on the goal, in the order they were declared.
    pub script: Vec<String>,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

/// When an action performs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MoveMode {
    /// Once the agent is in range of the target.
    #[default]
    BeforePerforming,
    /// From the start, on the way there.
    WhilePerforming,
}

/// What becomes of an agent when it completes an action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fate {
    /// It goes on.
    #[default]
    Stay,
    /// It leaves the simulation.
    Despawn,
    /// It leaves, and a new agent of its profession enters at its home.
    Respawn,
}

/// Something that an agent can do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ActionSpec {
    /// Its name in scripts and explanations.
    pub name: String,
    /// Where it was written.
    pub origin: Origin,
    /// All must hold for it to start, and to go on.
    pub conditions: Vec<Test>,
    /// Applied when it completes; planners rely on them.
    pub effects: Vec<Change>,
    /// Applied to the agent that is its target.
    pub target_effects: Vec<Change>,
    /// What a planner pays for it, before walking.
    pub cost: f32,
    /// Where it is done; with `None`, on the spot.
    pub target: Option<String>,
    /// Metres from the target within which it can perform.
    pub range: f32,
    /// Whether it walks first.
    pub mode: MoveMode,
    /// Seconds that it performs for, drawn evenly from this range.
    pub seconds: [f32; 2],
    /// It performs again, with its effects each time, until all of these hold.
    pub until: Vec<Test>,
    /// Seconds of walking or queueing after which it fails.
    pub patience: f32,
    /// Seconds for which the slot that it used stays empty: an apple growing back.
    pub depletes: f32,
    /// What becomes of the agent afterwards.
    pub fate: Fate,
    /// Another crate's code, which performs in place of `seconds`.
    pub custom: Option<Custom>,
    /// The kind of item that it leaves on the ground as it completes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drops: Option<String>,
    /// It performs until the game ends it. Where there is no game, as in a benchmark, it takes `seconds`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ended_by_game: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

impl Default for ActionSpec {
    fn default() -> Self {
        Self {
            name: String::new(),
            origin: Origin::default(),
            conditions: Vec::new(),
            effects: Vec::new(),
            target_effects: Vec::new(),
            cost: 1.0,
            target: None,
            range: 0.6,
            mode: MoveMode::BeforePerforming,
            seconds: [0.0; 2],
            until: Vec::new(),
            patience: 300.0,
            depletes: 0.0,
            fate: Fate::Stay,
            custom: None,
            drops: None,
            ended_by_game: false,
            __non_exhaustive: (),
        }
    }
}

/// A kind of agent: its own parameters for the shared logic.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Profession {
    /// Its name in scenarios.
    pub name: String,
    /// Where it was written.
    pub origin: Origin,
    /// Every member's walking speed in metres per second, in place of the group's spread.
    pub speed: Option<f32>,
    /// Tags of lanes that it keeps off.
    pub avoid: Vec<String>,
    /// The goals that it may pursue; all if there are none.
    pub goals: Vec<String>,
    /// The actions that it can do; all if there are none.
    pub actions: Vec<String>,
    /// Its own rates for needs, in points per second.
    pub rates: BTreeMap<String, f32>,
    /// Its own costs for actions.
    pub costs: BTreeMap<String, f32>,
    /// Its own durations for actions, in seconds.
    pub seconds: BTreeMap<String, [f32; 2]>,
    /// Its own first values for keys.
    pub start: BTreeMap<String, [i32; 2]>,
    /// How it chooses goals.
    pub policy: Policy,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}
