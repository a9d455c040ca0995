//! Criterion benchmarks on `town`: `layer/LAYER/CHOICE/AGENTS` is one layer's part of a tick, and
//! `tick/SELECTOR/PLANNER/NAVIGATION/AVOIDANCE/LOD/AGENTS` is a whole one. `mall/SELECTOR/LOD` is a
//! whole tick of `mall`, with its own crowd.

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, Throughput};
use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::time::Duration;
use throng_benches::{Axis, Clock, WallClock};
use throng_datasets::LoadOptions;
use throng_reports::results::TickSample;
use throng_sim::{Checkpoint, Config, LAYERS, Registry, Simulation};

/// With the settling, 60 simulated seconds: where a sweep's window begins.
const WARM_UP_TICKS: u32 = 1740;
/// Run after each restore and not timed, since a snapshot holds no caches.
const SETTLING_TICKS: u32 = 60;
const AGENTS: u32 = 4000;
/// For navigation and avoidance, where some choices cost many times the default.
const FEW_AGENTS: u32 = 1000;
const SIZES: [u32; 3] = [1000, 4000, 16_000];

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(3))
        .configure_from_args();
    layers(&mut criterion);
    ticks(&mut criterion);
    mall(&mut criterion);
    criterion.final_summary();
}

fn layers(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("layer");
    for (index, layer) in LAYERS.into_iter().enumerate() {
        let (axis, agents) = match layer {
            "lod" => (Some(Axis::Lod), AGENTS),
            "select" => (Some(Axis::Selector), AGENTS),
            "plan" => (Some(Axis::Planner), AGENTS),
            "navigate" => (Some(Axis::Navigation), FEW_AGENTS),
            "avoid" => (Some(Axis::Avoidance), FEW_AGENTS),
            _ => (None, AGENTS),
        };
        let default = Config::default();
        let choices =
            axis.map_or(vec![("default".to_owned(), default.clone())], |a| along(a, &default));
        for (choice, config) in choices {
            let name = format!("{layer}/{choice}/{agents}");
            measure(&mut group, &name, ("town", &config), agents, |tick| tick.layer_ns[index]);
        }
    }
    group.finish();
}

fn ticks(criterion: &mut Criterion) {
    let crossed = |first, second, agents| {
        let configs =
            along(first, &Config::default()).into_iter().flat_map(move |(_, c)| along(second, &c));
        configs.map(move |(_, config)| (config, agents))
    };
    let lods = along(Axis::Lod, &Config::default());
    let sizes = lods.iter().flat_map(|(_, config)| SIZES.map(|agents| (config.clone(), agents)));
    let stacks: BTreeMap<String, (Config, u32)> = crossed(Axis::Selector, Axis::Planner, AGENTS)
        .chain(crossed(Axis::Navigation, Axis::Avoidance, FEW_AGENTS))
        .chain(sizes)
        .map(|(config, agents)| {
            let Config { selector, planner, navigation, avoidance, lod, .. } = &config;
            (
                format!("{selector}/{planner}/{navigation}/{avoidance}/{lod}/{agents}"),
                (config, agents),
            )
        })
        .collect();
    let mut group = criterion.benchmark_group("tick");
    for (name, (config, agents)) in stacks {
        measure(&mut group, &name, ("town", &config), agents, |tick| tick.total_ns);
    }
    group.finish();
}

fn mall(criterion: &mut Criterion) {
    let scenario =
        throng_datasets::load("mall", &LoadOptions::default()).expect("mall is built in");
    let mut group = criterion.benchmark_group("mall");
    for (selector, config) in along(Axis::Selector, &Config::default()) {
        for (lod, config) in along(Axis::Lod, &config) {
            measure(
                &mut group,
                &format!("{selector}/{lod}"),
                ("mall", &config),
                scenario.agents() as u32,
                |tick| tick.total_ns,
            );
        }
    }
    group.finish();
}

/// `base` with each of an axis's choices in turn.
fn along(axis: Axis, base: &Config) -> Vec<(String, Config)> {
    let with = |(name, _): (&str, &str)| {
        let mut config = base.clone();
        axis.choose(&mut config, name);
        (name.to_owned(), config)
    };
    axis.choices(&Registry::default()).into_iter().map(with).collect()
}

/// Every sample restores one snapshot and runs the same number of ticks, so all time the same ones.
fn measure(
    group: &mut BenchmarkGroup<'_, WallTime>,
    name: &str,
    (scenario, config): (&str, &Config),
    agents: u32,
    part_ns: impl Fn(&TickSample) -> f64,
) {
    // Made only if the filter selects this benchmark.
    let warmed = LazyCell::new(|| warm(scenario, config, agents));
    group.sampling_mode(SamplingMode::Flat);
    // The mall's crowd is not all there yet, so a rate for each agent would flatter it.
    if scenario == "town" {
        group.throughput(Throughput::Elements(agents.into()));
    }
    group.bench_function(name, |bencher| {
        let mut simulation = warmed.resume(&Registry::default()).expect("its own checkpoint loads");
        (0..SETTLING_TICKS).for_each(|_| simulation.tick());
        let clock = WallClock::default();
        bencher.iter_custom(|ticks| {
            let ns: f64 = (0..ticks).map(|_| part_ns(&clock.tick(&mut simulation))).sum();
            Duration::from_nanos(ns as u64)
        });
    });
}

fn warm(scenario: &str, config: &Config, agents: u32) -> Checkpoint {
    let mut options = LoadOptions::default();
    (options.agents, options.seed) = (Some(agents), config.seed);
    let scenario = throng_datasets::load(scenario, &options).expect("it is built in");
    let mut simulation = Simulation::new(&scenario, config).expect("the choices are built in");
    (0..WARM_UP_TICKS).for_each(|_| simulation.tick());
    simulation.checkpoint()
}
