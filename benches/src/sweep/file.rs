//! Reading a sweep file; docs/sweeps.md describes the format.

use super::definition::{Axis, Grid, Sweep, Values};
use super::plan::{checked_budgets, checked_replays, checked_seeds, checked_time_limit};
use crate::stored::check_format;
use crate::window::Window;
use crate::{DeviceProfile, inputs};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;
use throng_datasets::{Kind, TextFile};
use throng_layers::{Origin, Problem};
use throng_reports::results::Role;
use toml::{Spanned, Value};

const FORMAT: u32 = 1;

type Key<T = Value> = Option<Spanned<T>>;

/// Declares a table with a grid's keys, since serde cannot both flatten and refuse unknown keys.
macro_rules! table_with_axes {
    ($name:ident { $($(#[$more:meta])* $field:ident: $kind:ty,)* }) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct $name {
            $($(#[$more])* $field: $kind,)*
            scenario: Key,
            agents: Key,
            selector: Key,
            planner: Key,
            navigation: Key,
            avoidance: Key,
            lod: Key,
            threads: Key,
            simd: Key,
            cache: Key,
            warm_up: Key<f64>,
            seconds: Key<f64>,
            parameters: Option<BTreeMap<Spanned<String>, Value>>,
        }

        impl $name {
            /// `grid`, with whatever this table gives put in place of what it had.
            fn over(&self, mut grid: Grid, file: &TextFile) -> Result<Grid, Problem> {
                let axes = [
                    (Axis::Scenario, &self.scenario),
                    (Axis::Agents, &self.agents),
                    (Axis::Selector, &self.selector),
                    (Axis::Planner, &self.planner),
                    (Axis::Navigation, &self.navigation),
                    (Axis::Avoidance, &self.avoidance),
                    (Axis::Lod, &self.lod),
                    (Axis::Threads, &self.threads),
                    (Axis::Simd, &self.simd),
                    (Axis::Cache, &self.cache),
                ];
                for (axis, value) in axes {
                    grid.axes.extend(read_axis(axis, value, file)?.map(|values| (axis, values)));
                }
                for (key, value) in self.parameters.iter().flatten() {
                    let origin = file.origin(key.span().start);
                    read_parameter(key.get_ref().clone(), value, &origin, &mut grid.parameters);
                }
                let warm_up_s = checked(&self.warm_up, file, |&s| Window::checked_warm_up(s))?;
                let seconds = checked(&self.seconds, file, |&s| Window::checked_seconds(s))?;
                grid.window = Window { warm_up_s, seconds }.or(grid.window);
                Ok(grid)
            }
        }
    };
}

table_with_axes!(SweepTable {
    #[serde(rename = "format")]
    _format: u32,
    name: Option<String>,
    description: Option<String>,
    seeds: Key<u32>,
    first_seed: Option<u64>,
    time_limit: Key<f64>,
    replays: Key<u32>,
    budgets_ms: Key<Vec<f64>>,
    devices: Key,
    control: Option<bool>,
    grid: Option<Vec<Spanned<GridTable>>>,
});

table_with_axes!(GridTable {
    step: Option<String>,
    published: Option<Published>,
});

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Published {
    name: String,
    source: String,
    note: String,
}

impl Sweep {
    /// Reads a sweep file.
    #[doc(hidden)]
    pub fn read(file: &TextFile) -> Result<Self, Problem> {
        check_format(file, FORMAT)?;
        let table: SweepTable =
            file.toml().map_err(|problem| Kind::Sweep.mistaken(file).unwrap_or(problem))?;
        let stem = Path::new(file.name()).file_stem().unwrap_or_default().to_string_lossy();
        let mut sweep = Self::new(table.name.as_deref().unwrap_or(&stem));
        sweep.description = table.description.clone().unwrap_or_default();
        sweep.seeds = checked(&table.seeds, file, |&n| checked_seeds(n))?.unwrap_or(sweep.seeds);
        sweep.first_seed = table.first_seed.unwrap_or(sweep.first_seed);
        sweep.time_limit_s = checked(&table.time_limit, file, |&s| checked_time_limit(s))?
            .unwrap_or(sweep.time_limit_s);
        sweep.replays = checked(&table.replays, file, |&n| checked_replays(n))?;
        sweep.budgets_ms =
            checked(&table.budgets_ms, file, |all| checked_budgets(all))?.unwrap_or_default();
        sweep.devices =
            checked(&table.devices, file, |names| read_devices(names, file))?.unwrap_or_default();
        sweep.control = table.control.unwrap_or_default();

        let shared = table.over(Grid::default(), file)?;
        sweep.grids = (0..)
            .zip(table.grid.iter().flatten())
            .map(|(order, grid)| {
                let origin = file.origin(grid.span().start);
                let role = grid.get_ref().role(order).map_err(|problem| problem.at(&origin))?;
                grid.get_ref().over(Grid { role, ..shared.clone() }, file)
            })
            .collect::<Result<_, _>>()?;
        if sweep.grids.is_empty() {
            sweep.grids.push(shared);
        }
        Ok(sweep)
    }
}

impl GridTable {
    fn role(&self, order: u32) -> Result<Role, Problem> {
        match (self.step.clone(), self.published.clone()) {
            (None, None) => Ok(Role::Grid),
            (Some(name), None) => Ok(Role::Step { order, name }),
            (None, Some(Published { name, source, note })) => {
                Ok(Role::Published { name, source, note })
            }
            _ => Err(Problem::new("a grid may have `step` or `published`, but not both")),
        }
    }
}

/// Passes a key's value through `check`, and gives any problem the key's line.
fn checked<T, U>(
    key: &Key<T>,
    file: &TextFile,
    check: impl Fn(&T) -> Result<U, Problem>,
) -> Result<Option<U>, Problem> {
    let Some(value) = key else { return Ok(None) };
    let checked = check(value.get_ref());
    checked.map(Some).map_err(|problem| problem.at(&file.origin(value.span().start)))
}

fn read_axis(axis: Axis, key: &Key, file: &TextFile) -> Result<Option<Values>, Problem> {
    let items = checked(key, file, |value| match axis {
        Axis::Scenario => {
            let located = |name: String| {
                if inputs::is_built_in(&name) { Ok(name) } else { beside(file, &name) }
            };
            items(value).into_iter().map(located).collect()
        }
        _ => Ok(items(value)),
    })?;
    let origin = key.as_ref().map(|value| file.origin(value.span().start));
    Ok(items.zip(origin).map(|(items, origin)| Values { items, origin }))
}

/// A dotted key arrives as nested tables.
fn read_parameter(key: String, value: &Value, origin: &Origin, all: &mut BTreeMap<String, Values>) {
    let Value::Table(table) = value else {
        all.insert(key, Values { items: items(value), origin: origin.clone() });
        return;
    };
    for (inner, value) in table {
        read_parameter(format!("{key}.{inner}"), value, origin, all);
    }
}

fn read_devices(names: &Value, file: &TextFile) -> Result<Vec<DeviceProfile>, Problem> {
    let mut devices = Vec::new();
    for name in items(names) {
        let is_file = name.to_lowercase().contains(".toml");
        devices.extend(DeviceProfile::find(&if is_file { beside(file, &name)? } else { name })?);
    }
    Ok(devices)
}

/// A path written in `file`. A bare word that names no file is left for its reader to correct.
fn beside(file: &TextFile, name: &str) -> Result<String, Problem> {
    let path = file.path_of(name);
    if name.contains(['.', '/', '\\']) || path.as_ref().is_ok_and(|path| path.exists()) {
        return Ok(path?.to_string_lossy().into_owned());
    }
    Ok(name.to_owned())
}

/// A list's items, or a lone value, each as it would be typed on the command line.
fn items(value: &Value) -> Vec<String> {
    let list = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    list.iter().map(|item| item.as_str().map_or_else(|| item.to_string(), str::to_owned)).collect()
}
