//! `summary.md`: the findings and the main tables, to paste into a pull request.

use super::Document;
use super::document::{Block, Cell, Table};

const MOST_ROWS: usize = 16;

/// Text that Markdown shows as it is, on one line.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        match letter {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => {
                escaped.extend(['\\', letter])
            }
            _ => escaped.push(if letter.is_control() { ' ' } else { letter }),
        }
    }
    escaped
}

fn paired(text: &str, note: &str) -> String {
    escape(&if note.is_empty() { text.to_owned() } else { format!("{text} ({note})") })
}

fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let mut text = format!("**{}**\n\n", escape(&table.caption));
    text += &line(table.columns.iter().map(|column| paired(&column.name, &column.unit)).collect());
    text +=
        &line(table.columns.iter().map(|c| if c.numeric { "--:" } else { "---" }.into()).collect());
    for row in table.rows.iter().take(MOST_ROWS) {
        text += &line(row.iter().map(|Cell { text, note, .. }| paired(text, note)).collect());
    }
    if table.rows.len() > MOST_ROWS {
        text += &format!("\n{} more rows are in the report.\n", table.rows.len() - MOST_ROWS);
    }
    text
}

pub(super) fn render(document: &Document) -> String {
    let mut parts =
        vec![format!("# {}\n", escape(&document.title)), escape(&document.scope) + "\n"];
    let findings = document.findings().map(|f| {
        format!("- **{}.** {} *({})*\n", escape(&f.topic), escape(&f.text), escape(&f.setting))
    });
    parts.push(findings.collect());
    parts.extend(
        document.warnings.iter().map(|warning| format!("> Warning: {}\n", escape(warning))),
    );
    for block in document.sections.iter().flat_map(|section| &section.blocks) {
        match block {
            Block::Table(shown) if shown.in_summary => parts.push(table(shown)),
            Block::Command(command) => {
                let command = command.replace(char::is_control, " ");
                parts.push(format!("To repeat it:\n\n    {command}\n"));
            }
            _ => {}
        }
    }
    parts
        .push("Ranges in brackets are 95% intervals over seeds, or a projection's range.\n".into());
    parts.join("\n")
}
