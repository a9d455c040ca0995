//! Refuses, by name, values that no run can produce.

use serde_json::Value;

use super::{Record, Status};

/// Keys whose numbers may be negative.
const SIGNED: [&str; 6] = ["drift", "origin_m", "areas", "places", "walking", "standing"];
/// Keys whose numbers may take any 64-bit value.
const UNBOUNDED: [&str; 1] = ["seed"];
/// Far above any time, count or size, and small enough that sums and products stay finite.
const LARGEST: f64 = 1e18;

/// Checks every number under `key`, and turns `3.0` into `3`, as tools that rewrite JSON do not
/// keep the two apart.
pub(super) fn numbers(value: &mut Value, key: &str) -> Result<(), String> {
    match value {
        // These keys are the user's names, which say nothing of their values.
        Value::Object(map) if key == "goals_by_kind" => {
            map.values_mut().try_for_each(|value| numbers(value, key))
        }
        Value::Object(map) => map.iter_mut().try_for_each(|(key, value)| numbers(value, key)),
        Value::Array(items) => items.iter_mut().try_for_each(|value| numbers(value, key)),
        Value::Number(number) => {
            let x = number.as_f64().unwrap_or(f64::INFINITY);
            if x < 0.0 && !SIGNED.contains(&key) {
                return Err(format!("`{key}` is {number}, but cannot be negative"));
            }
            if x.abs() > LARGEST && !UNBOUNDED.contains(&key) {
                return Err(format!("`{key}` is {number}, which is too large"));
            }
            if key.ends_with("_share") && x > 1.0 + 1e-6 {
                return Err(format!("`{key}` is {number}, but a share is from 0 to 1"));
            }
            if number.is_f64() && x.fract() == 0.0 && x.abs() < 2_f64.powi(53) {
                *value = Value::from(x as i64);
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

/// Checks what the types alone cannot.
pub(super) fn record(record: &Record) -> Result<(), String> {
    match record {
        Record::Sweep(sweep) => {
            if let Some(shard) = sweep.shard.filter(|s| s.index == 0 || s.index > s.count) {
                return Err(format!("there is no `shard` {}/{}", shard.index, shard.count));
            }
            sweep.budgets_ms.iter().try_for_each(|&ms| positive("budgets_ms", ms))
        }
        Record::Trial(trial) => {
            positive("threads", trial.combination.threads.into())?;
            match &trial.status {
                Status::Ok(run)
                    if !(run.tick_ms.p50..=run.tick_ms.max).contains(&run.tick_ms.p99) =>
                {
                    Err("`tick_ms` must rise from p50 to p99 to max".to_owned())
                }
                _ => Ok(()),
            }
        }
        Record::Picture(picture) => (picture.close_up.iter().chain([&picture.whole]))
            .flat_map(|view| view.size_m)
            .try_for_each(|side| positive("size_m", side.into())),
        Record::Calibration(calibration) => positive("workload_ms", calibration.workload_ms),
        Record::Device(device) => {
            positive("slowdown_low", device.slowdown_low)?;
            if (device.slowdown_low..=device.slowdown_high).contains(&device.slowdown) {
                return Ok(());
            }
            Err("`slowdown` must lie between `slowdown_low` and `slowdown_high`".to_owned())
        }
        Record::Budget(answer) => positive("budget_ms", answer.budget_ms),
    }
}

fn positive(key: &str, value: f64) -> Result<(), String> {
    if value > 0.0 { Ok(()) } else { Err(format!("`{key}` is {value}, but must be above zero")) }
}

/// Adds to serde's message the key that it leaves out: a misspelt one, or one that holds no number.
pub(super) fn explain(error: &serde_json::Error, record: &Value) -> String {
    let message = error.to_string();
    let mut entries = Vec::new();
    list_entries(record, &mut entries);
    if let Some(missing) = message.strip_prefix("missing field `").and_then(|m| m.strip_suffix('`'))
    {
        let likeness =
            |key: &str| strsim::normalized_damerau_levenshtein(&key.to_lowercase(), missing);
        let near = entries.iter().map(|&(key, _)| key).filter(|&key| key != missing);
        return match near.max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
            Some(key) if likeness(key) > 0.75 => format!("{message}; is `{key}` meant to be it?"),
            _ => message,
        };
    }
    let suspects: Vec<String> = (entries.iter())
        .filter(|(_, value)| match value {
            Value::Null => message.starts_with("invalid type: null"),
            Value::String(text) => message.contains(&format!("string {text:?}")),
            Value::Number(number) => message.contains(&format!("`{number}`")),
            _ => false,
        })
        .map(|(key, _)| format!("`{key}`"))
        .collect();
    if suspects.is_empty() { message } else { format!("{message}, in {}", suspects.join(" or ")) }
}

fn list_entries<'a>(value: &'a Value, entries: &mut Vec<(&'a str, &'a Value)>) {
    for (key, value) in value.as_object().into_iter().flatten() {
        entries.push((key, value));
        list_entries(value, entries);
    }
}
