//! `key=value` changes to a parsed TOML file, which is how a sweep varies any parameter.
//!
//! A key is dotted. In a list it takes an index from 0 or a table's `name`; with neither, the rest
//! of the key applies to every table of the list.

use std::ops::Range;
use throng_layers::Problem;
use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};

const MOST_DEPTH: usize = 8;

/// Sets `key` to `value`, which is TOML or else a bare string. The new parts lie at `offset`.
pub(super) fn apply<'i>(
    table: &mut DeTable<'i>,
    key: &str,
    value: &'i str,
    offset: usize,
) -> Result<(), Problem> {
    let path: Vec<&str> = key.split('.').map(str::trim).collect();
    if path.len() > MOST_DEPTH || path.contains(&"") {
        return Err(Problem::new("a key is names joined by dots, as in `group.radius`"));
    }
    let value = value.trim();
    let parsed = DeValue::parse(value).map_or(DeValue::String(value.into()), Spanned::into_inner);
    set_in_table(table, &path, &moved(parsed, &(offset..offset + 1)))
}

fn moved<'i>(value: DeValue<'i>, span: &Range<usize>) -> Spanned<DeValue<'i>> {
    let value = match value {
        DeValue::Array(items) => {
            let items = items.into_iter().map(|item| moved(item.into_inner(), span));
            DeValue::Array(items.collect::<DeArray<'_>>())
        }
        DeValue::Table(entries) => {
            let entries = entries.into_iter().map(|(key, value)| {
                (Spanned::new(span.clone(), key.into_inner()), moved(value.into_inner(), span))
            });
            DeValue::Table(entries.collect())
        }
        value => value,
    };
    Spanned::new(span.clone(), value)
}

fn set_in_table<'i>(
    table: &mut DeTable<'i>,
    path: &[&str],
    new: &Spanned<DeValue<'i>>,
) -> Result<(), Problem> {
    let known = table.keys().find(|key| key.get_ref().eq_ignore_ascii_case(path[0])).cloned();
    let key = known.unwrap_or_else(|| Spanned::new(new.span(), path[0].to_lowercase().into()));
    let empty = || Spanned::new(new.span(), DeValue::Table(DeTable::new()));
    set(table.entry(key).or_insert_with(empty), &path[1..], new)
}

fn set<'i>(
    old: &mut Spanned<DeValue<'i>>,
    path: &[&str],
    new: &Spanned<DeValue<'i>>,
) -> Result<(), Problem> {
    let Some((&step, rest)) = path.split_first() else {
        *old = new.clone();
        return Ok(());
    };
    match old.get_mut() {
        DeValue::Table(table) => set_in_table(table, path, new),
        DeValue::Array(items) => {
            let named = |item: &Spanned<DeValue<'_>>| {
                item.get_ref().get("name").and_then(|name| name.get_ref().as_str()) == Some(step)
            };
            let named = items.iter().position(named).filter(|_| !rest.is_empty());
            match named.or(step.parse().ok()) {
                Some(index) if index < items.len() => set(&mut items.as_mut()[index], rest, new),
                Some(_) => Err(Problem::new(format!("the list has {} items, from 0", items.len()))),
                None => items.iter_mut().try_for_each(|item| set(item, path, new)),
            }
        }
        _ => Err(Problem::new(format!("`{step}` is asked of a single value, which has no keys"))),
    }
}
