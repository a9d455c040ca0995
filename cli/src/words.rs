//! Numbers and combinations as people read them.

use std::io::{self, Write};
pub(crate) use throng_reports::numbers::{count, counted};
use throng_reports::results::{Cache, Combination, Role};

/// Three significant figures, or the whole number if that has more.
pub(crate) fn figure(number: f64) -> String {
    let decimals = 2.0 - number.abs().log10().floor();
    match decimals {
        _ if number == 0.0 => "0".to_owned(),
        ..=0.0 => count(number.round() as u64),
        _ => format!("{number:.*}", decimals.min(6.0) as usize),
    }
}

/// A share from 0 to 1, as a percentage.
pub(crate) fn percent(share: f64) -> String {
    format!("{}%", figure(100.0 * share))
}

pub(crate) fn bytes(bytes: u64) -> String {
    match bytes {
        ..1_000_000 => format!("{} kB", figure(bytes as f64 / 1e3)),
        _ => format!("{} MB", figure(bytes as f64 / 1e6)),
    }
}

/// No more exact than an estimate deserves.
pub(crate) fn duration(seconds: f64) -> String {
    match seconds {
        ..1.0 => "under 1 s".to_owned(),
        ..120.0 => format!("{seconds:.0} s"),
        ..7200.0 => format!("{:.0} min", seconds / 60.0),
        _ => format!("{:.1} h", seconds / 3600.0),
    }
}

/// `bt, backward, lanes, force, lod off, 1 thread`.
pub(crate) fn stack(combination: &Combination) -> String {
    let Combination { selector, planner, navigation, avoidance, lod, threads, simd, .. } =
        combination;
    let plural = if *threads == 1 { "" } else { "s" };
    let simd = if simd == "auto" { String::new() } else { format!(", simd {simd}") };
    format!(
        "{selector}, {planner}, {navigation}, {avoidance}, lod {lod}, {threads} thread{plural}{simd}"
    )
}

/// A name from a file, with nothing in it that would break a line or steer the terminal.
pub(crate) fn one_line(name: &str) -> String {
    name.replace(char::is_control, " ")
}

/// The scenario with its parameters.
pub(crate) fn scenario(combination: &Combination) -> String {
    let set = combination.parameters.iter().map(|(key, value)| format!(" {key}={value}"));
    combination.scenario.clone() + &set.collect::<String>()
}

pub(crate) fn combination(of: &Combination) -> String {
    let role = match &of.role {
        Role::Control => " (against itself)".to_owned(),
        Role::Step { name, .. } | Role::Published { name, .. } => format!(" ({name})"),
        _ => String::new(),
    };
    let cold = if of.cache == Cache::Cold { ", caches cold" } else { "" };
    format!("{}, {} agents: {}{cold}{role}", scenario(of), count(of.agents), stack(of))
}

/// One argument, as a POSIX shell needs it.
pub(crate) fn quoted(word: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "-_./,=:+@%".contains(c);
    match !word.is_empty() && word.chars().all(plain) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

/// A line of a summary, with its label in a column.
pub(crate) fn row(
    out: &mut dyn Write,
    label: &str,
    text: impl std::fmt::Display,
) -> io::Result<()> {
    writeln!(out, "  {label:<10} {text}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_three_digits_at_any_size() {
        let written = [0.0, 0.000_123_4, 1.234, 12.34, 123.4, 1_234_005.6].map(figure);
        assert_eq!(written, ["0", "0.000123", "1.23", "12.3", "123", "1,234,006"]);
    }
}
