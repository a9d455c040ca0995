//! Made-up results with known answers and seeded noise.

use throng_reports::results::*;

pub(crate) use crate::noise::Noise;

pub(crate) const AWKWARD_NAME: &str = "</script><b>\"한글\" & =1+1";
/// Nanoseconds per agent-tick of the default stack: 125 in all.
const DEFAULT_COSTS: [f64; 9] = [1.0, 6.0, 5.0, 8.0, 7.0, 14.0, 6.0, 70.0, 8.0];
const TICKS: usize = 120;
/// A cold tick over a warm one.
const COLD: f64 = 2.0;

/// The default stack on `town`, changed by words such as "lod=distance".
pub(crate) fn combination(agents: u64, changes: &str) -> Combination {
    let [scenario, selector, planner, navigation, avoidance, lod, simd] =
        ["town", "bt", "backward", "lanes", "force", "off", "auto"].map(String::from);
    let mut made = Combination {
        scenario,
        agents,
        selector,
        planner,
        navigation,
        avoidance,
        lod,
        threads: 1,
        simd,
        ..Default::default()
    };
    for (key, value) in changes.split(' ').filter_map(|word| word.split_once('=')) {
        match key {
            "scenario" => made.scenario = value.into(),
            "selector" => made.selector = value.into(),
            "planner" => made.planner = value.into(),
            "navigation" => made.navigation = value.into(),
            "avoidance" => made.avoidance = value.into(),
            "lod" => made.lod = value.into(),
            "simd" => made.simd = value.into(),
            "cache" => made.cache = if value == "cold" { Cache::Cold } else { Cache::Warm },
            "threads" => made.threads = value.parse().unwrap(),
            _ => drop(made.parameters.insert(key.into(), value.into())),
        }
    }
    made
}

fn goals(what: &Combination) -> u64 {
    what.parameters.get("goals").map_or(5, |goals| goals.parse().unwrap())
}

fn awake(what: &Combination) -> f64 {
    if what.lod == "off" { 1.0 } else { (0.05 + 400.0 / what.agents as f64).min(1.0) }
}

fn costs(what: &Combination) -> [f64; 9] {
    let mut costs = DEFAULT_COSTS;
    let factor = |name: &str| match name {
        "utility" | "astar" => 3.0,
        "goap" => 6.0,
        "navmesh" => 40.0,
        "orca" => 10.0,
        "flowfield" | "narrow" => 1.5,
        "scripted" | "none" => 0.1,
        _ => 1.0,
    };
    costs[2] *= factor(&what.selector) * goals(what) as f64 / 5.0;
    costs[3] *= factor(&what.planner);
    costs[5] *= factor(&what.navigation);
    costs[7] *= factor(&what.avoidance) * factor(&what.simd);
    let chill = if what.cache == Cache::Cold { COLD } else { 1.0 };
    costs.map(|cost| chill * cost * awake(what) / f64::from(what.threads).powf(0.8))
}

/// A sweep in the making. Unless it is noisy, every tick of a run takes the same time.
pub(crate) struct Lab {
    pub(crate) results: Results,
    pub(crate) machine: Machine,
    pub(crate) repeats: u32,
    /// The spread between repeats.
    pub(crate) spread: f64,
    pub(crate) slowdown: f64,
    pub(crate) method: Method,
    noise: Noise,
}

impl Lab {
    pub(crate) fn new(seed: u64, spread: f64) -> Self {
        let mut results = Results::default();
        let [id, name, description, command] =
            ["5eed", "sample", "Made-up figures.", "throng sweep sample.toml"].map(String::from);
        results.sweeps.push(Sweep { id, name, description, command, ..Default::default() });
        let machine =
            Machine { cpu: "Test CPU".into(), cores: 4, arch: "x86_64".into(), os: "linux".into() };
        let (method, noise) = (Method::BestOfReplays, Noise::new(seed));
        Self { results, machine, repeats: 3, spread, slowdown: 1.0, method, noise }
    }

    pub(crate) fn sweep(&mut self, sizes: &[u64], stacks: &[&str]) -> &mut Self {
        for stack in stacks {
            sizes.iter().for_each(|&agents| self.run(combination(agents, stack)));
        }
        self
    }

    pub(crate) fn run(&mut self, what: Combination) {
        for repeat in 0..self.repeats {
            let status = Status::Ok(Box::new(self.measure(&what, repeat)));
            self.record(what.clone(), repeat, status);
        }
    }

    pub(crate) fn record(&mut self, combination: Combination, repeat: u32, status: Status) {
        let (simd, simd_bits) =
            if combination.simd == "narrow" { ("sse4.2", 128) } else { ("avx2", 256) };
        let [version, profile, simd, inputs_hash] =
            ["0.1.0", "release", simd, "abc"].map(String::from);
        let provenance = Provenance {
            version,
            profile,
            machine: self.machine.clone(),
            simd,
            simd_bits,
            inputs_hash,
            method: self.method,
            scenario_name: String::new(),
        };
        let seed = u64::from(repeat) + 1;
        self.results.trials.push(Trial {
            sweep: "5eed".into(),
            combination,
            seed,
            repeat,
            provenance,
            warnings: vec![],
            status,
        });
    }

    fn measure(&mut self, what: &Combination, repeat: u32) -> Measurement {
        let (agents, alarm) = (what.agents, what.scenario == "town-alarm");
        let level = self.slowdown * self.noise.factor(self.spread) * agents as f64;
        let tick = |index: usize| {
            let jitter = self.noise.factor(self.spread);
            let mut layer_ns = costs(what).map(|cost| cost * level * jitter);
            if alarm && index == TICKS / 2 {
                layer_ns[3] *= if what.parameters.is_empty() { 15.0 } else { 120.0 };
            }
            TickSample { total_ns: layer_ns.iter().sum(), layer_ns, traffic_ns: None, agents }
        };
        let ticks: Vec<TickSample> = (0..TICKS).map(tick).collect();
        let marks =
            alarm.then(|| Mark { time_s: 62.0, name: "alarm".into() }).into_iter().collect();
        let run = Measurement::from_ticks(&ticks, 1.0 / 30.0);
        let TickMs { p50, p99, max } = run.tick_ms;
        let as_seen_ms = TickMs { p50: 1.1 * p50, p99: 3.0 * p99, max: 4.0 * max };
        let replays = Replays { count: 7, settled: true, as_seen_ms, ..Default::default() };
        let warm = TickMs { p50: p50 / COLD, p99: p99 / COLD, max: max / COLD };
        Measurement {
            replays: (self.method == Method::BestOfReplays).then_some(replays),
            warm_tick_ms: (what.cache == Cache::Cold).then_some(warm),
            warm_up_s: 60.0,
            timeline: (repeat == 0).then(|| Timeline::from_ticks(&ticks, 60.0, 1.0 / 30.0, marks)),
            ..with_outcome(run, what, repeat)
        }
    }

    pub(crate) fn device(&mut self, name: &str, slowdown: f64) {
        let (host, source) = (self.machine.clone(), "a published score".to_owned());
        let (slowdown_low, slowdown_high) = (slowdown / 1.5, slowdown * 1.5);
        let score = 1000.0 / slowdown;
        self.results.devices.push(Device {
            name: name.into(),
            class: "phone".into(),
            score,
            source,
            host,
            slowdown,
            slowdown_low,
            slowdown_high,
        });
    }
}

fn with_outcome(run: Measurement, what: &Combination, repeat: u32) -> Measurement {
    let (agents, lod_on) = (what.agents, what.lod != "off");
    let overlap_share = if what.avoidance == "none" { 0.12 } else { 0.0002 };
    let high = (awake(what) * agents as f64) as u64;
    let pace = if lod_on { 0.97 } else { 1.0 } * (1.0 + 0.01 * f64::from(repeat));
    let goals_completed = (pace * agents as f64 / 10.0).round() as u64;
    let work =
        [("decisions", 1.0), ("plans", 0.01), ("goal_switches", 0.0005), ("neighbour_tests", 14.0)];
    Measurement {
        agents,
        state_hash: format!("{repeat}{}{}{}{agents}", what.lod, what.avoidance, what.navigation),
        tiers: [
            high,
            (agents - high) / 8,
            (agents - high) / 4,
            agents - high - (agents - high) / 8 - (agents - high) / 4,
        ]
        .into(),
        outcome: Outcome {
            goals_completed,
            overlap_share,
            overlap_share_by_tier: [Some(overlap_share), None, None, None].into(),
            progress_m_s: Some(1.2),
            goals_by_kind: [
                ("eat", goals_completed / 4),
                ("work", goals_completed - goals_completed / 4),
            ]
            .map(|(goal, count)| (goal.to_owned(), count))
            .into(),
            ..Default::default()
        },
        work: work
            .map(|(name, rate)| (name.to_owned(), (rate * run.agent_ticks as f64) as u64))
            .into(),
        waits: [("plan".to_owned(), Wait { mean_s: 0.05, max_s: Some(0.8) })].into(),
        memory: Some(Memory { peak_bytes: 300 * agents, allocations_per_tick: Some(0.0) }),
        lod: Some(Lod {
            awake_share: awake(what),
            periods: [("avoid".to_owned(), [Some(1.0), Some(3.0), None, None].into())].into(),
        }),
        town: Some(Town {
            walking_share: 0.7,
            density_seen: 0.4,
            trips: 50,
            trip_mean_s: Some(60.0 / pace),
            trip_p95_s: Some(140.0),
        }),
        contest: Some(Contest {
            goals: goals(what),
            selector_bytes_per_agent: Some(4.0),
            selector_definition_size: Some(
                goals(what) * if what.selector == "fsm" { goals(what) } else { 3 },
            ),
            unmet_need_share: Some(0.08),
            reaction_ticks: Some(1.0),
            ..Default::default()
        }),
        ..run
    }
}

/// The same results with every run that ended well changed.
pub(crate) fn with_runs(results: &Results, mut change: impl FnMut(&mut Measurement)) -> Results {
    let mut results = results.clone();
    for trial in &mut results.trials {
        if let Status::Ok(run) = &mut trial.status {
            change(run);
        }
    }
    results
}

/// A 240 m square of streets round nine blocks.
pub(crate) fn streets(scenario: &str, people: usize) -> Scene {
    let square = |x: f32, y: f32, side: f32| {
        vec![[x, y], [x + side, y], [x + side, y + side], [x, y + side]]
    };
    let blocks = (0..9).map(|block| {
        square(8.0 + 77.0 * (block % 3) as f32, 8.0 + 77.0 * (block / 3) as f32, 69.0)
    });
    let mut noise = Noise::new(1);
    let person = |index: usize| {
        let (along, across) = (
            239.0 * noise.uniform() as f32,
            77.0 * (index % 4) as f32 + 8.0 * noise.uniform() as f32,
        );
        Person {
            position: if index % 8 < 4 { [along, across] } else { [across, along] },
            radius: 0.2,
            walking: !index.is_multiple_of(5),
        }
    };
    Scene {
        scenario: scenario.into(),
        time_s: 64.0,
        credit: Some("© The map's makers".into()),
        areas: vec![std::iter::once(square(0.0, 0.0, 239.0)).chain(blocks).collect()],
        places: vec![[4.0, 40.0], [120.0, 81.0]],
        crowd: (0..people).map(person).collect(),
    }
}

/// A sweep that fills every section.
pub(crate) fn everything() -> Results {
    let mut lab = Lab::new(1, 0.04);
    lab.sweep(
        &[1000, 4000, 16_000, 64_000],
        &["", "lod=distance", "threads=2", "simd=narrow cache=cold"],
    )
    .sweep(
        &[4000],
        &["selector=fsm", "selector=utility", "selector=goap", "planner=astar", "planner=scripted"],
    )
    .sweep(
        &[4000],
        &[
            "navigation=navmesh",
            "navigation=flowfield",
            "avoidance=orca",
            "avoidance=none",
            "lod=budget",
        ],
    )
    .sweep(&[1000, 4000, 16_000], &["navigation=navmesh avoidance=orca"])
    .sweep(&[10_000], &["scenario=town-alarm", "scenario=town-alarm budgets.enabled=false"]);
    lab.record(
        combination(64_000, "navigation=navmesh avoidance=orca"),
        0,
        Status::TimedOut { limit_s: 60.0 },
    );
    lab.record(
        combination(4000, "planner=mine"),
        0,
        Status::Failed { reason: "no plan reaches `eat`".into() },
    );
    for (goals, selector) in
        [4, 16, 64].into_iter().flat_map(|goals| ["bt", "fsm", "utility"].map(|s| (goals, s)))
    {
        lab.run(combination(500, &format!("scenario=policy selector={selector} goals={goals}")));
    }
    for (order, (name, stack)) in
        (0..).zip([("walking", "avoidance=none"), ("avoidance", ""), ("LOD", "lod=distance")])
    {
        lab.run(Combination {
            role: Role::Step { order, name: name.into() },
            ..combination(2000, stack)
        });
    }
    let [name, source, note] = ["2,000 agents", "an engine", "One thread."].map(String::from);
    lab.run(Combination {
        role: Role::Published { name, source, note },
        ..combination(2000, "simd=narrow")
    });
    lab.run(Combination { role: Role::Control, ..combination(4000, "") });
    lab.device("Fast phone", 1.5);
    lab.device("Slow phone", 6.0);
    let (machine, soak) = (lab.machine.clone(), vec![[0.0, 10.0], [60.0, 10.5], [120.0, 14.0]]);
    lab.results.calibrations.push(Calibration {
        machine: machine.clone(),
        workload_ms: 10.0,
        score: 1000.0,
        soak,
        ..Calibration::default()
    });
    lab.results.budgets.push(BudgetAnswer {
        agents: 15_000,
        agents_low: 14_000,
        agents_high: 16_500,
        limiting_layer: "avoid".into(),
        basis: Basis::Measured,
        budget_ms: 2.0,
        machine,
        combination: combination(0, ""),
        awake_share: 1.0,
        ..Default::default()
    });
    lab.results.pictures.push(Picture::new(&streets("town", 2000)));
    lab.results
}

/// 648 combinations.
pub(crate) fn hundreds() -> Results {
    let axes = [
        "selector=bt selector=fsm selector=utility selector=goap",
        "planner=backward planner=astar planner=scripted",
        "navigation=lanes navigation=navmesh navigation=flowfield",
        "avoidance=force avoidance=orca avoidance=none",
        "lod=off lod=distance",
    ];
    let stacks = axes.iter().fold(vec![String::new()], |stacks, axis| {
        stacks
            .iter()
            .flat_map(|stack| axis.split(' ').map(move |choice| format!("{stack} {choice}")))
            .collect()
    });
    let mut lab = Lab::new(2, 0.04);
    lab.sweep(&[1000, 10_000, 1_000_000], &stacks.iter().map(String::as_str).collect::<Vec<_>>());
    lab.results
}

/// [`everything`], with the awkward name or a very long one wherever a user can put a name.
pub(crate) fn awkward() -> Results {
    let long = "WWWWide_한글".repeat(12) + "\u{7}";
    let awkward =
        ["town", "sample", "utility", "alarm", "Slow phone", "false", "LOD", "eat", "2,000 agents"];
    let renames = (awkward.map(|plain| (plain, AWKWARD_NAME)).into_iter()).chain(
        ["policy", "flowfield", "Fast phone", "Test CPU"].map(|plain| (plain, long.as_str())),
    );
    let text = renames.fold(everything().to_jsonl().unwrap(), |text, (plain, name)| {
        text.replace(&format!("\"{plain}\""), &serde_json::to_string(name).unwrap())
    });
    Results::parse(text.as_bytes()).unwrap()
}
