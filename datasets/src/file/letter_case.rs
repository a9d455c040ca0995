//! `[[Group]]` and `[[group]]` are two lists to the TOML parser, and one to us.

use super::toml_errors::Fault;
use serde::de::Error;
use std::collections::BTreeMap;
use toml::Spanned;
use toml::de::{DeArray, DeString, DeTable, DeValue};

type Key<'i> = Spanned<DeString<'i>>;
type Value<'i> = Spanned<DeValue<'i>>;

/// Joins the entries whose keys differ only in letter case.
pub(super) fn join_alike(table: &mut DeTable<'_>) -> Result<(), Fault> {
    if table.keys().all(|key| !key.get_ref().contains(|c: char| c.is_ascii_uppercase())) {
        return Ok(());
    }
    let mut alike: BTreeMap<String, (Key<'_>, Vec<Value<'_>>)> = BTreeMap::new();
    for (key, value) in std::mem::take(table) {
        alike.entry(key.get_ref().to_ascii_lowercase()).or_insert((key, Vec::new())).1.push(value);
    }
    alike.into_values().try_for_each(|(key, values)| insert(table, key, values))
}

fn insert<'i>(
    table: &mut DeTable<'i>,
    key: Key<'i>,
    mut values: Vec<Value<'i>>,
) -> Result<(), Fault> {
    values.extend(table.remove(&key));
    values.sort_by_key(|value| value.span().start);
    let joined = match &values[..] {
        [_, again, ..] if !values.iter().all(holds_tables) => {
            let twice = Fault::custom(format!("duplicate key `{}`", key.get_ref()));
            return Err(twice.at(again.span()));
        }
        [first, _, ..] => Some(Spanned::new(first.span(), join(values)?)),
        _ => values.pop(),
    };
    table.extend(joined.map(|value| (key, value)));
    Ok(())
}

fn holds_tables(value: &Value<'_>) -> bool {
    match value.get_ref() {
        DeValue::Array(items) => items.iter().all(|item| item.get_ref().is_table()),
        other => other.is_table(),
    }
}

/// One table or one list of tables, as if all had been written under one spelling.
fn join(values: Vec<Value<'_>>) -> Result<DeValue<'_>, Fault> {
    // Each table of the list by where it starts, and each entry with the start of its own table.
    let (mut items, mut entries) = (BTreeMap::new(), Vec::new());
    for value in values {
        let (listed, tables) = (value.get_ref().is_array(), pieces(value));
        for (span, table) in tables.into_iter().map(|table| (table.span(), table.into_inner())) {
            let DeValue::Table(table) = table else { continue };
            entries.extend(table.into_iter().map(|(key, value)| (span.start, key, value)));
            items.extend(listed.then(|| (span.start, Spanned::new(span, DeTable::new()))));
        }
    }
    // `[group.speed]` belongs to the last `[[group]]` above it, however that is spelt.
    let mut parts: BTreeMap<_, Vec<Value<'_>>> = BTreeMap::new();
    for (start, key, value) in entries {
        let owner = |at: usize| items.range(..=at).next_back().map(|(&start, _)| start);
        match value.get_ref() {
            DeValue::Array(list) if !list.is_empty() && holds_tables(&value) => {
                for item in pieces(value) {
                    let (span, list) = (item.span(), DeArray::from_iter([item]));
                    let part = parts.entry((owner(span.start), key.clone())).or_default();
                    part.push(Spanned::new(span, DeValue::Array(list)));
                }
            }
            other => {
                let at = if other.is_table() { value.span().start } else { start };
                parts.entry((owner(at), key)).or_default().push(value);
            }
        }
    }
    let mut unlisted = DeTable::new();
    for ((owner, key), values) in parts {
        let item = owner.and_then(|start| items.get_mut(&start));
        insert(item.map_or(&mut unlisted, Spanned::get_mut), key, values)?;
    }
    let table = |item: Spanned<_>| Spanned::new(item.span(), DeValue::Table(item.into_inner()));
    match (items.is_empty(), unlisted.is_empty()) {
        (true, _) => Ok(DeValue::Table(unlisted)),
        (_, true) => Ok(DeValue::Array(items.into_values().map(table).collect())),
        _ => Err(Fault::custom("one key names both a table and a list of tables")),
    }
}

/// A list's items, or any other value by itself.
fn pieces(value: Value<'_>) -> Vec<Value<'_>> {
    match (value.span(), value.into_inner()) {
        (_, DeValue::Array(items)) => items.into_iter().collect(),
        (span, other) => vec![Spanned::new(span, other)],
    }
}
