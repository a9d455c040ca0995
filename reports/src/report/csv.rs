//! `results.csv`: one row per run.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::analysis::method_name;
use crate::results::{Measurement, Role, Status, Trial};

const FIRST_COLUMNS: [&str; 29] = [
    "scenario",
    "agents",
    "seed",
    "selector",
    "planner",
    "navigation",
    "avoidance",
    "lod",
    "threads",
    "simd",
    "parameters",
    "role",
    "repeat",
    "status",
    "tick_p50_ms",
    "tick_p99_ms",
    "tick_max_ms",
    "ns_per_agent_tick",
    "machine",
    "version",
    "profile",
    "simd_level",
    "inputs_hash",
    "state_hash",
    "messages",
    "cache",
    "method",
    "scenario_name",
    "agents_present",
];

/// Text that a spreadsheet will not run: what could start a formula gets an apostrophe before it.
fn inert(text: &str) -> String {
    let starts = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let risky = text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(starts);
    if risky { format!("'{text}") } else { text.to_owned() }
}

fn first_cells(trial: &Trial) -> [String; 29] {
    let (what, from, run) = (&trial.combination, &trial.provenance, trial.measurement());
    let number = |pick: fn(&Measurement) -> f64| run.map_or(String::new(), |r| pick(r).to_string());
    let parameters: Vec<_> = what.parameters.iter().map(|(k, v)| format!("{k}={v}")).collect();
    let role = match &what.role {
        Role::Grid => "grid".to_owned(),
        Role::Control => "control".to_owned(),
        Role::Step { name, .. } => format!("step: {name}"),
        Role::Published { name, .. } => format!("published: {name}"),
    };
    let (status, reason) = match &trial.status {
        Status::Ok(_) => ("ok", None),
        Status::Failed { reason } => ("failed", Some(reason.clone())),
        Status::TimedOut { limit_s } => ("timed_out", Some(format!("over {limit_s} s"))),
    };
    let messages: Vec<_> = reason.into_iter().chain(trial.warnings.iter().cloned()).collect();
    let agents = if what.agents == 0 { run.map_or(0, |run| run.agents) } else { what.agents };
    [
        what.scenario.clone(),
        agents.to_string(),
        trial.seed.to_string(),
        what.selector.clone(),
        what.planner.clone(),
        what.navigation.clone(),
        what.avoidance.clone(),
        what.lod.clone(),
        what.threads.to_string(),
        what.simd.clone(),
        parameters.join(" "),
        role,
        trial.repeat.to_string(),
        status.to_owned(),
        number(|run| run.tick_ms.p50),
        number(|run| run.tick_ms.p99),
        number(|run| run.tick_ms.max),
        number(|run| run.ns_per_agent_tick),
        from.machine.to_string(),
        from.version.clone(),
        from.profile.clone(),
        from.simd.clone(),
        from.inputs_hash.clone(),
        run.map(|run| run.state_hash.clone()).unwrap_or_default(),
        messages.join(" | "),
        what.cache.name().to_owned(),
        method_name(from.method).replace(' ', "_"),
        from.scenario_name.clone(),
        number(|run| run.agents as f64),
    ]
    .map(|cell| inert(&cell))
}

/// Every other number and flag of a run, under its path in the results file.
fn figures(trial: &Trial) -> BTreeMap<String, String> {
    fn walk(path: &str, value: &Value, figures: &mut BTreeMap<String, String>) {
        if value.is_number() || value.is_boolean() {
            figures.insert(path.to_owned(), value.to_string());
        }
        for (key, value) in value.as_object().into_iter().flatten() {
            walk(&format!("{path}_{key}"), value, figures);
        }
    }
    let mut figures = BTreeMap::new();
    let run = trial.measurement().map(|run| Measurement { timeline: None, ..run.clone() });
    let run = serde_json::to_value(run).unwrap_or_default();
    for (key, value) in run.as_object().into_iter().flatten() {
        if key != "tick_ms" && !FIRST_COLUMNS.contains(&key.as_str()) {
            walk(if key == "layers" { "ns" } else { key }, value, &mut figures);
        }
    }
    figures
}

pub(super) fn render(trials: &[&Trial]) -> Result<Vec<u8>, csv::Error> {
    let rows: Vec<_> = trials.iter().map(|trial| (first_cells(trial), figures(trial))).collect();
    let columns: BTreeSet<&String> = rows.iter().flat_map(|(_, figures)| figures.keys()).collect();
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer
        .write_record(FIRST_COLUMNS.into_iter().chain(columns.iter().map(|name| name.as_str())))?;
    for (first, figures) in &rows {
        let rest = columns.iter().map(|&name| figures.get(name).map_or("", String::as_str));
        writer.write_record(first.iter().map(String::as_str).chain(rest))?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}
