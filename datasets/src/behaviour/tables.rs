//! The tables of a behaviour file, as they are written.

use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use throng_layers::goap::{Fate, MoveMode, Scope};
use toml::Spanned;

pub(super) type Statements = Vec<Spanned<String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BehaviourTable {
    #[serde(rename = "format")]
    pub(super) _format: IgnoredAny,
    pub(super) name: Option<String>,
    pub(super) planning: Option<Spanned<PlanningTable>>,
    #[serde(default)]
    pub(super) key: Vec<Spanned<KeyTable>>,
    #[serde(default)]
    pub(super) need: Vec<Spanned<NeedTable>>,
    #[serde(default)]
    pub(super) sensor: Vec<Spanned<SensorTable>>,
    #[serde(default)]
    pub(super) target: Vec<Spanned<TargetTable>>,
    #[serde(default)]
    pub(super) goal: Vec<Spanned<GoalTable>>,
    #[serde(default)]
    pub(super) action: Vec<Spanned<ActionTable>>,
    #[serde(default)]
    pub(super) profession: Vec<Spanned<ProfessionTable>>,
    /// The selectors' reader takes these.
    #[serde(rename = "policy")]
    pub(super) _policy: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct PlanningTable {
    pub(super) replan_every: Option<f32>,
    pub(super) cost_per_metre: Option<f32>,
    pub(super) search_limit: Option<u32>,
    pub(super) cache: Option<bool>,
}

/// `[low, high]`.
#[derive(Clone, Copy, Deserialize)]
#[serde(transparent)]
pub(super) struct Ends(
    #[serde(deserialize_with = "throng_layers::exact_list")] pub(super) [f64; 2],
);

/// One value, or a range to draw from.
#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "a number, true or false, or a range such as [10, 20]")]
pub(super) enum Spread {
    Flag(bool),
    One(f64),
    Between([f64; 2]),
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "a number of seconds, \"always\" or \"once\"")]
pub(super) enum Every {
    Seconds(f32),
    Word(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct KeyTable {
    pub(super) name: String,
    #[serde(default)]
    pub(super) scope: Scope,
    pub(super) range: Option<Ends>,
    pub(super) start: Option<Spread>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NeedTable {
    pub(super) name: String,
    pub(super) rate: f32,
    pub(super) range: Option<Ends>,
    pub(super) start: Option<Spread>,
    pub(super) urgent: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ClockTable {
    pub(super) start_hour: f32,
    pub(super) day_seconds: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SensorTable {
    pub(super) key: Spanned<String>,
    pub(super) every: Option<Every>,
    pub(super) clock: Option<ClockTable>,
    pub(super) on: Option<Statements>,
    #[serde(default)]
    pub(super) off: Statements,
    pub(super) distance_to: Option<Spanned<String>>,
    #[serde(default)]
    pub(super) random: bool,
    pub(super) custom: Option<String>,
    #[serde(default)]
    pub(super) parameters: BTreeMap<String, f64>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Point {
    Random,
    Home,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Anchor {
    Agent,
    Home,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TargetTable {
    pub(super) name: String,
    #[serde(default)]
    pub(super) scope: Scope,
    pub(super) every: Option<Every>,
    pub(super) within: Option<f32>,
    pub(super) of: Option<Anchor>,
    pub(super) point: Option<Point>,
    pub(super) place: Option<String>,
    pub(super) queue: Option<u8>,
    pub(super) longest_line: Option<u32>,
    pub(super) item: Option<String>,
    pub(super) exit: Option<String>,
    pub(super) agent: Option<Vec<String>>,
    #[serde(default)]
    pub(super) with: Statements,
    pub(super) away_from: Option<Spanned<String>>,
    pub(super) custom: Option<String>,
    #[serde(default)]
    pub(super) parameters: BTreeMap<String, f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GoalTable {
    pub(super) name: String,
    pub(super) conditions: Statements,
    #[serde(default)]
    pub(super) cost: f32,
    #[serde(default)]
    pub(super) then: Statements,
    #[serde(default)]
    pub(super) script: Statements,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ActionTable {
    pub(super) name: String,
    #[serde(default)]
    pub(super) conditions: Statements,
    #[serde(default)]
    pub(super) effects: Statements,
    #[serde(default)]
    pub(super) target_effects: Statements,
    pub(super) cost: Option<f32>,
    pub(super) target: Option<Spanned<String>>,
    pub(super) range: Option<f32>,
    #[serde(default)]
    pub(super) moves: MoveMode,
    pub(super) seconds: Option<Spread>,
    #[serde(default)]
    pub(super) until: Statements,
    pub(super) patience: Option<f32>,
    #[serde(default)]
    pub(super) depletes: f32,
    #[serde(default)]
    pub(super) fate: Fate,
    pub(super) drops: Option<String>,
    #[serde(default)]
    pub(super) ended_by_game: bool,
    pub(super) custom: Option<String>,
    #[serde(default)]
    pub(super) parameters: BTreeMap<String, f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ProfessionTable {
    pub(super) name: String,
    pub(super) policy: Option<Spanned<String>>,
    pub(super) speed: Option<f32>,
    #[serde(default)]
    pub(super) avoid: Vec<String>,
    #[serde(default)]
    pub(super) goals: Statements,
    #[serde(default)]
    pub(super) actions: Statements,
    #[serde(default)]
    pub(super) rates: BTreeMap<String, f32>,
    #[serde(default)]
    pub(super) costs: BTreeMap<String, f32>,
    #[serde(default)]
    pub(super) seconds: BTreeMap<String, Spread>,
    #[serde(default)]
    pub(super) start: BTreeMap<String, Spread>,
}
