//! A scenario file as it is written. `docs/scenarios.md` describes every key.

use super::arrivals::{CompanionTable, PartySize, Rate};
use super::changes::{
    AddObstacleTable, DropItemTable, HoldSignalTable, MoveObstacleTable, MovePlaceTable,
};
use super::storeys::{FloorTable, LinkTable, TerrainTable};
use super::traffic::{RoadTable, TrafficTable};
use super::values::{Count, Name, NotNegative, Point, Positive, Speed, Thousandths};
use serde::Deserialize;
use std::collections::BTreeMap;
use throng_layers::avoidance::LookSettings;
use throng_sim::{Budgets, LodSettings, MOST_AGENTS};
use toml::Spanned;

pub(super) const MOST_COUNT: u32 = MOST_AGENTS as u32;
/// A year.
const MOST_SECONDS: u32 = 31_536_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RecipeTable {
    pub(super) depth: Count<1000>,
    pub(super) ways: Count<1000>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ScenarioTable {
    pub(super) format: Option<Spanned<f64>>,
    pub(super) name: Option<String>,
    /// For the list of built-ins, and for readers of the file.
    #[serde(rename = "summary")]
    _summary: Option<String>,
    pub(super) seconds: Option<Spanned<Positive<MOST_SECONDS>>>,
    pub(super) dt: Option<Spanned<Thousandths<1, 100>>>,
    #[serde(alias = "behavior")]
    pub(super) behaviour: Option<Spanned<String>>,
    pub(super) goals: Option<Spanned<Count<1000>>>,
    pub(super) recipe: Option<Spanned<RecipeTable>>,
    pub(super) map: Option<Spanned<MapTable>>,
    #[serde(default)]
    pub(super) floor: Vec<Spanned<FloorTable>>,
    #[serde(default)]
    pub(super) link: Vec<Spanned<LinkTable>>,
    #[serde(default)]
    pub(super) terrain: Vec<Spanned<TerrainTable>>,
    #[serde(default)]
    pub(super) signal: Vec<Spanned<SignalTable>>,
    #[serde(default)]
    pub(super) lane: Vec<Spanned<LaneTable>>,
    #[serde(default)]
    pub(super) place: Vec<Spanned<PlaceTable>>,
    #[serde(default)]
    pub(super) group: Vec<Spanned<GroupTable>>,
    #[serde(default)]
    pub(super) viewer: Vec<Spanned<ViewerTable>>,
    #[serde(default)]
    pub(super) event: Vec<Spanned<EventTable>>,
    #[serde(default)]
    pub(super) road: Vec<Spanned<RoadTable>>,
    pub(super) traffic: Option<Spanned<TrafficTable>>,
    pub(super) lod: Option<Spanned<LodSettings>>,
    pub(super) budgets: Option<Spanned<Budgets>>,
    pub(super) force: Option<Spanned<LookSettings>>,
    pub(super) orca: Option<Spanned<LookSettings>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MapTable {
    pub(super) walkable: Option<Spanned<String>>,
    pub(super) file: Option<Spanned<String>>,
    pub(super) town: Option<GrownTable>,
    pub(super) field: Option<GrownTable>,
    pub(super) generate_places: Option<bool>,
    pub(super) prefer_lanes: Option<bool>,
    pub(super) scale: Option<Positive<1_000_000>>,
    pub(super) up: Option<throng_sim::Up>,
    pub(super) walker: Option<WalkerTable>,
    pub(super) baked: Option<bool>,
}

/// Whom a 3D level is baked for.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WalkerTable {
    pub(super) height: Option<Thousandths<500, 5_000>>,
    pub(super) step: Option<Thousandths<0, 2_500>>,
    pub(super) slope_degrees: Option<Thousandths<1_000, 70_000>>,
}

/// A map that grows with the crowd.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GrownTable {
    pub(super) area_per_agent: Option<Positive<10_000>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SignalTable {
    pub(super) name: Name,
    pub(super) cycle: Positive<86_400>,
    pub(super) open: Positive<86_400>,
    #[serde(default)]
    pub(super) offset: NotNegative<86_400>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LaneTable {
    pub(super) points: Vec<Point>,
    pub(super) width: Option<Positive<100>>,
    #[serde(default)]
    pub(super) spline: bool,
    #[serde(default)]
    pub(super) one_way: bool,
    #[serde(default)]
    pub(super) tags: Vec<Name>,
    pub(super) level: Option<i8>,
    pub(super) signal: Option<Spanned<Name>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PlaceTable {
    pub(super) kind: String,
    pub(super) name: Option<String>,
    #[serde(default)]
    pub(super) line: Vec<Point>,
    #[serde(default)]
    pub(super) batch: bool,
    pub(super) slots: Option<Vec<Point>>,
    pub(super) position: Option<Point>,
    pub(super) count: Option<Count<1_000_000>>,
    pub(super) per_agent: Option<Positive<10>>,
    pub(super) area: Option<Spanned<String>>,
    pub(super) capacity: Option<Count<100>>,
    #[serde(default)]
    pub(super) level: i8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GroupTable {
    pub(super) name: Option<String>,
    pub(super) rate: Option<Rate>,
    pub(super) party: Option<PartySize>,
    #[serde(default)]
    pub(super) companions: Vec<CompanionTable>,
    pub(super) path: Option<Vec<Point>>,
    pub(super) count: Option<Count<MOST_COUNT>>,
    pub(super) start: Option<Spanned<String>>,
    pub(super) positions: Option<Vec<Point>>,
    pub(super) exit: Option<Spanned<String>>,
    pub(super) target: Option<Point>,
    pub(super) targets: Option<Vec<Point>>,
    pub(super) range: Option<Thousandths<10, 10_000_000>>,
    pub(super) leave: Option<bool>,
    pub(super) roam: Option<Thousandths<1_000, 100_000_000>>,
    pub(super) profession: Option<String>,
    pub(super) radius: Option<Thousandths<50, 2_000>>,
    pub(super) standing_radius: Option<Thousandths<50, 2_000>>,
    pub(super) speed: Option<Speed>,
    #[serde(default)]
    pub(super) avoid: Vec<Spanned<Name>>,
    #[serde(default)]
    pub(super) enters_at: NotNegative<MOST_SECONDS>,
    #[serde(default)]
    pub(super) priority: i8,
    pub(super) to_level: Option<i8>,
    #[serde(default)]
    pub(super) level: i8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ViewerTable {
    pub(super) position: Option<Point>,
    pub(super) path: Option<Vec<Point>>,
    #[serde(default)]
    pub(super) relative: bool,
    pub(super) speed: Option<Positive<10_000>>,
    pub(super) facing_degrees: Option<f32>,
    pub(super) field_of_view_degrees: Option<Thousandths<1_000, 360_000>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EventTable {
    /// For overrides, which find it in the parsed file.
    #[serde(rename = "name")]
    _name: Option<String>,
    pub(super) at: NotNegative<MOST_SECONDS>,
    pub(super) every: Option<Positive<MOST_SECONDS>>,
    pub(super) until: Option<NotNegative<MOST_SECONDS>>,
    #[serde(default)]
    pub(super) set: BTreeMap<String, toml::Value>,
    pub(super) close: Option<LanesTable>,
    pub(super) open: Option<LanesTable>,
    pub(super) move_viewer: Option<MoveViewerTable>,
    pub(super) add_obstacle: Option<AddObstacleTable>,
    pub(super) move_obstacle: Option<MoveObstacleTable>,
    pub(super) remove_obstacle: Option<String>,
    pub(super) add_place: Option<PlaceTable>,
    pub(super) move_place: Option<MovePlaceTable>,
    pub(super) shut_place: Option<String>,
    pub(super) open_place: Option<String>,
    pub(super) remove_place: Option<String>,
    pub(super) hold_signal: Option<HoldSignalTable>,
    pub(super) release_signal: Option<Name>,
    pub(super) drop_item: Option<DropItemTable>,
    pub(super) hand_back: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LanesTable {
    pub(super) tag: Option<Name>,
    pub(super) near: Option<Point>,
    pub(super) radius: Option<Positive<100_000>>,
    pub(super) level: Option<i8>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MoveViewerTable {
    #[serde(default)]
    pub(super) viewer: u32,
    pub(super) to: Point,
    #[serde(default)]
    pub(super) relative: bool,
}
