//! Putting a word of a TOML file into the letter case that its reader expects. No offset moves.

use std::ops::Range;
use toml::de::{DeTable, DeValue};

/// `text` with `meant` in place of the `word` at `span`, and wherever else that has the same role.
/// A user's own name elsewhere may be spelt alike, and stays as it is.
pub(super) fn corrected(text: &str, span: Range<usize>, word: &str, meant: &str) -> Option<String> {
    let start_in = |span: Range<usize>| Some(span.start + text.get(span)?.find(word)?);
    let first = start_in(span.clone())?;
    let (table, mut uses) = (DeTable::parse(text).ok()?, Vec::new());
    find_in_table(table.get_ref(), word, &mut Vec::new(), &mut uses);
    let role = uses.iter().find(|(_, at)| *at == span).map(|(path, _)| path);
    let alike = uses.iter().filter(|(path, _)| Some(path) == role);
    let starts = alike.filter_map(|(_, span)| start_in(span.clone()));
    let mut corrected = text.to_owned();
    for start in starts.chain(repeated_headers(text, first..first + word.len())).chain([first]) {
        corrected.replace_range(start..start + word.len(), meant);
    }
    Some(corrected)
}

pub(super) fn is_header(line: &str) -> bool {
    let name = line.trim_start().strip_prefix('[').map(|rest| rest.trim_start_matches(['[', ' ']));
    name.is_some_and(|name| !name.starts_with(|c: char| c.is_ascii_digit() || c == '-'))
}

/// The parsed table knows only the first of many `[[Group]]` lines.
fn repeated_headers(text: &str, word: Range<usize>) -> impl Iterator<Item = usize> {
    let line = text[..word.start].rfind('\n').map_or(0, |end| end + 1);
    let (opening, column) = (&text[line..word.end], word.start - line);
    let is_whole = move |at: &usize| {
        text[..*at].ends_with('\n') && text[at + opening.len()..].starts_with([']', '.'])
    };
    let lines = is_header(opening).then(|| text.match_indices(opening).map(|(at, _)| at));
    lines.into_iter().flatten().filter(is_whole).map(move |at| at + column)
}

/// Each key or value that is `word`, with the keys that lead to it.
type Uses<'t> = Vec<(Vec<&'t str>, Range<usize>)>;

fn find_in_table<'t>(
    table: &'t DeTable<'_>,
    word: &str,
    path: &mut Vec<&'t str>,
    uses: &mut Uses<'t>,
) {
    for (key, value) in table {
        uses.extend((key.get_ref() == word).then(|| (path.clone(), key.span())));
        path.push(key.get_ref());
        find_in_value(value, word, path, uses);
        path.pop();
    }
}

fn find_in_value<'t>(
    value: &'t toml::Spanned<DeValue<'_>>,
    word: &str,
    path: &mut Vec<&'t str>,
    uses: &mut Uses<'t>,
) {
    match value.get_ref() {
        DeValue::Table(table) => find_in_table(table, word, path, uses),
        DeValue::Array(items) => {
            items.iter().for_each(|item| find_in_value(item, word, path, uses))
        }
        DeValue::String(text) if text == word => uses.push((path.clone(), value.span())),
        _ => {}
    }
}
