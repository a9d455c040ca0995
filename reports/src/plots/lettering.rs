//! Text widths without a font at hand. They err on the wide side of Arial and its stand-ins.

pub(super) const FONTS: &str = "Arial, Liberation Sans, sans-serif";

fn ems(letter: char) -> f64 {
    match letter {
        'i' | 'j' | 'l' | '\'' | '|' => 0.25,
        ' ' | '.' | ',' | ':' | ';' | '!' | '/' | 'f' | 't' | 'I' | '·' => 0.30,
        'r' | '(' | ')' | '-' | '"' | '[' | ']' => 0.36,
        'm' | 'w' | 'M' | '%' => 0.90,
        'W' | '@' => 1.02,
        'A'..='Z' | '&' => 0.76,
        '!'..='~' | '×' | '−' | '–' | '²' | '©' => 0.59,
        '\u{a0}'..='\u{52f}' => 0.80,
        _ => 1.25,
    }
}

pub(super) fn width(text: &str, size: f64) -> f64 {
    size * text.chars().map(ems).sum::<f64>()
}

/// The text without the characters that XML forbids or that would break a line.
pub(super) fn printable(text: &str) -> String {
    text.replace(
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}

/// The longest start of the text that fits, at least one character.
fn fitting(text: &str, size: f64, room: f64) -> &str {
    let mut used = 0.0;
    let over = text.char_indices().find(|&(at, letter)| {
        used += size * ems(letter);
        used > room && at > 0
    });
    over.map_or(text, |(at, _)| &text[..at])
}

/// The text, ending in an ellipsis if it had to be shortened.
pub(super) fn shortened(text: &str, size: f64, room: f64) -> String {
    match fitting(text, size, room) {
        whole if whole.len() == text.len() => whole.to_owned(),
        _ => format!("{}…", fitting(text, size, room - width("…", size)).trim_end()),
    }
}

/// The text broken at spaces into at most `most` lines.
pub(super) fn wrapped(text: &str, size: f64, room: f64, most: usize) -> Vec<String> {
    let (mut lines, mut rest) = (Vec::new(), text.trim());
    while !rest.is_empty() {
        let start = fitting(rest, size, room);
        if start.len() == rest.len() || lines.len() + 1 == most {
            lines.push(shortened(rest, size, room));
            break;
        }
        let end = start.rfind(' ').unwrap_or(start.len());
        lines.push(rest[..end].to_owned());
        rest = rest[end..].trim_start();
    }
    lines
}
