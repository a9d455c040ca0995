//! The flags that define a sweep, or change one.

use crate::arguments::{parse_setting, vehicles_setting};
use throng_benches::{Axis, BUILT_IN_SWEEPS, DeviceProfile, Sweep, Window, parse_replays};
use throng_layers::Problem;

#[derive(clap::Args)]
#[command(next_help_heading = "Axes (comma lists; `all` is every choice)")]
pub(super) struct Axes {
    /// Built-in names, scenario files or map files [default: town]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    scenario: Vec<String>,
    /// Crowd sizes [default: the scenario's]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    agents: Vec<String>,
    /// Numbers of vehicles [default: the scenario's, which is usually none]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    vehicles: Vec<u32>,
    /// How goals are chosen
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    selector: Vec<String>,
    /// How a goal becomes actions
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    planner: Vec<String>,
    /// How routes are found
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    navigation: Vec<String>,
    /// How agents keep apart
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    avoidance: Vec<String>,
    /// How distant agents are made cheaper
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    lod: Vec<String>,
    /// Worker threads
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    threads: Vec<String>,
    /// Vector instructions: auto, narrow or off
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    simd: Vec<String>,
    /// `warm`, or `cold` to clear the caches before a tick as a game's frame does [default: warm,
    /// but cold where devices are projected]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    cache: Vec<String>,
    /// Values of a scenario parameter, such as `lod.hysteresis=0,0.2`; may be repeated
    #[arg(long, value_name = "KEY=LIST", value_parser = parse_setting)]
    set: Vec<(String, String)>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Method")]
pub(super) struct Method {
    /// Repeats of each combination, each on a seed of its own [default: 5]
    #[arg(long, value_name = "N")]
    seeds: Option<u32>,
    /// The first repeat's seed [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Simulated seconds before timing begins [default: 60]
    #[arg(long, value_name = "SECONDS")]
    warm_up: Option<f64>,
    /// Simulated seconds to time [default: 20]
    #[arg(long)]
    seconds: Option<f64>,
    /// The most replays of those seconds [default: until the times settle]
    #[arg(long, value_name = "N", value_parser = parse_replays)]
    replays: Option<u32>,
    /// Wall seconds after which a trial's first run is given up [default: 600]
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<f64>,
    /// Also run one combination against itself, to show the noise
    #[arg(long)]
    control: bool,
    /// Tick budgets for the report to answer for [default: 2,1,4]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    ms: Vec<f64>,
    /// Devices to project the `--simd narrow` results onto: names, profile files or `all`
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    device: Vec<String>,
}

/// The sweep that `source` names, with the flags put over it. With no source, axes alone define
/// one; with neither, it is the default.
pub(super) fn define(
    source: Option<&str>,
    mut axes: Axes,
    method: Method,
) -> Result<Sweep, Problem> {
    axes.set.extend(axes.vehicles.iter().copied().map(vehicles_setting));
    let mut lists = vec![
        (Axis::Scenario, axes.scenario),
        (Axis::Agents, axes.agents),
        (Axis::Selector, axes.selector),
        (Axis::Planner, axes.planner),
        (Axis::Navigation, axes.navigation),
        (Axis::Avoidance, axes.avoidance),
        (Axis::Lod, axes.lod),
        (Axis::Threads, axes.threads),
        (Axis::Simd, axes.simd),
        (Axis::Cache, axes.cache),
    ];
    lists.retain(|(_, values)| !values.is_empty());
    let mut sweep = match source {
        Some(source) => Sweep::find(source)?,
        None if lists.is_empty() && axes.set.is_empty() => Sweep::find(BUILT_IN_SWEEPS[0])?,
        None => Sweep::new("sweep"),
    };
    if source.is_none() && sweep.devices.is_empty() && !method.device.is_empty() {
        sweep.set_axis(Axis::Simd, ["narrow"]);
    }
    for (axis, values) in lists {
        sweep.set_axis(axis, values);
    }
    for (key, _) in &axes.set {
        let same = axes.set.iter().filter(|(other, _)| other == key);
        sweep.set_parameter(key, same.flat_map(|(_, values)| split_list(values)));
    }
    method.apply(&mut sweep)?;
    Ok(sweep)
}

impl Method {
    fn apply(self, sweep: &mut Sweep) -> Result<(), Problem> {
        sweep.seeds = self.seeds.unwrap_or(sweep.seeds);
        sweep.first_seed = self.seed.unwrap_or(sweep.first_seed);
        sweep.time_limit_s = self.time_limit.unwrap_or(sweep.time_limit_s);
        sweep.replays = self.replays.or(sweep.replays);
        sweep.control |= self.control;
        sweep.set_window(Window::new(self.warm_up, self.seconds));
        if !self.ms.is_empty() {
            sweep.budgets_ms = self.ms;
        }
        if !self.device.is_empty() {
            let found = self.device.iter().map(|source| DeviceProfile::find(source));
            sweep.devices = found.collect::<Result<Vec<_>, _>>()?.concat();
        }
        Ok(())
    }
}

/// Splits at the commas that are outside brackets, so that a value may be a list or a polygon.
fn split_list(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let parts = text.split(|c| {
        depth += i32::from("[({".contains(c)) - i32::from("])}".contains(c));
        c == ',' && depth == 0
    });
    parts.map(str::trim).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_listed_value_may_itself_be_a_list() {
        assert_eq!(super::split_list("[1, 2],[3,4], 5"), ["[1, 2]", "[3,4]", "5"]);
    }
}
