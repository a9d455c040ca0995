//! What a sweep asks for, before anything is loaded or checked against the registry.

use crate::DeviceProfile;
use crate::window::Window;
use std::collections::BTreeMap;
use throng_layers::Origin;
use throng_reports::results::Role;

/// Something that a sweep can vary, apart from a scenario's own parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Axis {
    /// Built-in names, scenario files or map files.
    Scenario,
    /// Crowd sizes.
    Agents,
    /// Goal-selection choices, or `all`.
    Selector,
    /// Planning choices, or `all`.
    Planner,
    /// Navigation choices, or `all`.
    Navigation,
    /// Avoidance choices, or `all`.
    Avoidance,
    /// Level-of-detail choices, or `all`.
    Lod,
    /// Thread counts, where `all` is every core.
    Threads,
    /// `auto`, `narrow` or `off`.
    Simd,
    /// `warm`, or `cold` to clear the caches before a tick as a game's frame does.
    Cache,
}

impl Axis {
    /// The name used in files and flags.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scenario => "scenario",
            Self::Agents => "agents",
            Self::Selector => "selector",
            Self::Planner => "planner",
            Self::Navigation => "navigation",
            Self::Avoidance => "avoidance",
            Self::Lod => "lod",
            Self::Threads => "threads",
            Self::Simd => "simd",
            Self::Cache => "cache",
        }
    }
}

/// The values of one axis or parameter, as they were typed.
#[derive(Clone, Debug, Default)]
pub(super) struct Values {
    pub(super) items: Vec<String>,
    pub(super) origin: Origin,
}

/// Every combination of some values. An axis that is left out takes its default.
#[derive(Clone, Debug, Default)]
pub(super) struct Grid {
    pub(super) axes: BTreeMap<Axis, Values>,
    pub(super) parameters: BTreeMap<String, Values>,
    pub(super) window: Window,
    pub(super) role: Role,
}

/// A sweep's definition: one grid of combinations or several, and how to repeat them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sweep {
    /// Names the report and the default folder.
    pub name: String,
    /// The question that it answers.
    pub description: String,
    /// Repeats of each combination, each on a seed of its own.
    pub seeds: u32,
    /// The first repeat's seed; the rest follow it.
    pub first_seed: u64,
    /// Wall seconds after which a trial's first run is given up.
    pub time_limit_s: f64,
    /// The most replays of a trial's window. By default it is replayed until its times settle.
    pub replays: Option<u32>,
    /// Tick budgets for the report to answer for, in milliseconds.
    pub budgets_ms: Vec<f64>,
    /// Devices to project onto.
    #[doc(hidden)]
    pub devices: Vec<DeviceProfile>,
    /// Whether to run one combination against itself, to show the noise.
    pub control: bool,
    pub(super) grids: Vec<Grid>,
}

impl Sweep {
    /// One combination: `town` at its own size, on the default stack.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            description: String::new(),
            seeds: 5,
            first_seed: 1,
            time_limit_s: 600.0,
            replays: None,
            budgets_ms: Vec::new(),
            devices: Vec::new(),
            control: false,
            grids: vec![Grid::default()],
        }
    }

    /// Replaces an axis's values in every grid.
    pub fn set_axis(&mut self, axis: Axis, values: impl IntoIterator<Item = impl ToString>) {
        let values = Values::typed(values);
        for grid in &mut self.grids {
            grid.axes.insert(axis, values.clone());
        }
    }

    /// Replaces the values of a scenario parameter in every grid.
    pub fn set_parameter(&mut self, key: &str, values: impl IntoIterator<Item = impl ToString>) {
        let values = Values::typed(values);
        for grid in &mut self.grids {
            grid.parameters.insert(key.to_owned(), values.clone());
        }
    }

    /// Replaces the parts of every grid's window that `window` gives.
    pub fn set_window(&mut self, window: Window) {
        for grid in &mut self.grids {
            grid.window = window.or(grid.window);
        }
    }
}

impl Values {
    fn typed(values: impl IntoIterator<Item = impl ToString>) -> Self {
        let items = values.into_iter().map(|value| value.to_string()).collect();
        Self { items, origin: Origin::default() }
    }
}
