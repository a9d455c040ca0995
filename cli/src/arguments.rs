//! Flags that several commands share.

use std::collections::BTreeMap;
use std::time::Duration;
use throng_benches::{Axis, RunSetup, parse_agents, parse_simd, parse_threads};
use throng_layers::{Problem, Simd};
use throng_sim::Config;

/// The flags that say what is simulated, which a snapshot has settled already.
pub(crate) const SETTLED_BY_A_SNAPSHOT: [&str; 10] = [
    "scenario",
    "agents",
    "vehicles",
    "set",
    "selector",
    "planner",
    "navigation",
    "avoidance",
    "lod",
    "seed",
];

/// One choice for each layer.
#[derive(clap::Args)]
#[command(next_help_heading = "Layers (see `throng list`)")]
pub(crate) struct Layers {
    /// How goals are chosen [default: bt]
    #[arg(long, value_name = "NAME")]
    selector: Option<String>,
    /// How a goal becomes actions [default: backward]
    #[arg(long, value_name = "NAME")]
    planner: Option<String>,
    /// How routes are found [default: lanes]
    #[arg(long, value_name = "NAME")]
    navigation: Option<String>,
    /// How agents keep apart [default: force]
    #[arg(long, value_name = "NAME")]
    avoidance: Option<String>,
    /// How distant agents are made cheaper [default: off]
    #[arg(long, value_name = "NAME")]
    lod: Option<String>,
    /// Worker threads, or `all` [default: 1]
    #[arg(long, value_name = "N", value_parser = parse_threads)]
    threads: Option<u32>,
    /// Vector instructions: auto, narrow (128 bits, as on a phone) or off [default: auto]
    #[arg(long, value_name = "LEVEL", value_parser = parse_simd)]
    simd: Option<Simd>,
    /// One seed gives one result [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Layers {
    /// The layers for which a choice was given.
    pub(crate) fn named(&self) -> Vec<Axis> {
        let given = [
            (Axis::Selector, &self.selector),
            (Axis::Planner, &self.planner),
            (Axis::Navigation, &self.navigation),
            (Axis::Avoidance, &self.avoidance),
            (Axis::Lod, &self.lod),
        ];
        given.into_iter().filter(|(_, choice)| choice.is_some()).map(|(axis, _)| axis).collect()
    }

    pub(crate) fn config(self) -> Config {
        let mut config = Config::default();
        config.selector = self.selector.unwrap_or(config.selector);
        config.planner = self.planner.unwrap_or(config.planner);
        config.navigation = self.navigation.unwrap_or(config.navigation);
        config.avoidance = self.avoidance.unwrap_or(config.avoidance);
        config.lod = self.lod.unwrap_or(config.lod);
        config.threads = self.threads.map_or(config.threads, |threads| threads as usize);
        config.simd = self.simd.unwrap_or(config.simd);
        config.seed = self.seed.unwrap_or(config.seed);
        config
    }
}

/// Changes to a scenario's parameters.
#[derive(clap::Args)]
pub(crate) struct Overrides {
    /// Vehicles on the map's roads [default: the scenario's, which is usually none]
    #[arg(long, value_name = "N")]
    vehicles: Option<u32>,
    /// Override a scenario parameter, such as `lod.hysteresis=0.2`; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_setting)]
    set: Vec<(String, String)>,
}

impl Overrides {
    pub(crate) fn parameters(self) -> Result<BTreeMap<String, String>, Problem> {
        let mut parameters = BTreeMap::new();
        for (key, value) in self.set.into_iter().chain(self.vehicles.map(vehicles_setting)) {
            if parameters.insert(key.clone(), value).is_some() {
                return Err(Problem::new(format!("`{key}` is set twice; keep one")));
            }
        }
        Ok(parameters)
    }
}

/// What `run` and `explain` simulate, apart from the scenario's name.
#[derive(clap::Args)]
pub(crate) struct Crowd {
    /// The size of the crowd; groups keep their proportions
    #[arg(long, value_name = "N", value_parser = parse_agents)]
    agents: Option<u64>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    layers: Layers,
}

impl Crowd {
    pub(crate) fn setup(self, scenario: String) -> Result<RunSetup, Problem> {
        let mut setup = RunSetup::default();
        setup.scenario = scenario;
        setup.agents = self.agents;
        setup.parameters = self.overrides.parameters()?;
        setup.config = self.layers.config();
        Ok(setup)
    }
}

/// Keeping to one core.
#[derive(clap::Args)]
pub(crate) struct Pin {
    /// Run on this core alone, counted from 0; a phone's fastest is usually its last
    #[arg(long, value_name = "CORE")]
    pin: Option<usize>,
}

impl Pin {
    pub(crate) fn apply(&self) -> Result<(), Problem> {
        self.pin.map_or(Ok(()), throng_benches::pin_to_core)
    }
}

pub(crate) fn vehicles_setting(count: u32) -> (String, String) {
    ("traffic.count".to_owned(), count.to_string())
}

pub(crate) fn parse_setting(text: &str) -> Result<(String, String), Problem> {
    match text.split_once('=') {
        Some((key, value)) if !key.trim().is_empty() => {
            Ok((key.trim().to_owned(), value.trim().to_owned()))
        }
        _ => Err(Problem::new("write it as KEY=VALUE")),
    }
}

/// Reads `5` or `5%` as 0.05.
pub(crate) fn parse_share(text: &str) -> Result<f64, Problem> {
    match text.trim().trim_end_matches('%').parse::<f64>() {
        Ok(percent) if percent >= 0.0 && percent.is_finite() => Ok(percent / 100.0),
        _ => Err(Problem::new("give a percentage of zero or more, such as 5")),
    }
}

pub(crate) fn parse_minutes(text: &str) -> Result<Duration, Problem> {
    const A_DAY: f64 = 1440.0;
    match text.trim().parse::<f64>() {
        Ok(minutes) if minutes > 0.0 && minutes <= A_DAY => {
            Ok(Duration::from_secs_f64(minutes * 60.0))
        }
        _ => Err(Problem::new(format!("give a number of minutes above zero, and at most {A_DAY}"))),
    }
}
