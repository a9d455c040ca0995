//! The text of `throng compare`.

use std::fmt;

use super::time::{TimeChange, Verdict};
use super::{Comparison, Row};
use crate::numbers::{change, count, counted, figure, plain, with_interval};

impl Verdict {
    fn words(self) -> &'static str {
        match self {
            Self::Regressed => "REGRESSION",
            Self::Slower => "slower, within the threshold",
            Self::Faster => "faster",
            Self::TooNoisy => "no measurable difference (too noisy to rule one out)",
            Self::Same => "no measurable difference",
        }
    }
}

fn time_line(f: &mut fmt::Formatter<'_>, name: &str, time: &TimeChange) -> fmt::Result {
    let ms = format!("{} → {} ms", figure(time.ms[0]), figure(time.ms[1]));
    let size = with_interval(time.change, change);
    writeln!(f, "  {name:<8} {ms:<20} {size:<26} {}", time.verdict.words())
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.name.replace(char::is_control, " "))?;
        if self.trouble != [None, None] {
            let [old, new] =
                self.trouble.each_ref().map(|trouble| trouble.as_deref().unwrap_or("ran"));
            let verdict = if self.newly_fails() { "  REGRESSION" } else { "" };
            return writeln!(f, "  status   {old} → {new}{verdict}");
        }
        for (name, time) in [("p50", &self.p50), ("p99", &self.p99)] {
            time.iter().try_for_each(|time| time_line(f, name, time))?;
        }
        let measurable = [Verdict::Regressed, Verdict::Slower, Verdict::Faster];
        if self.layer.1 != 0.0 && measurable.into_iter().any(|verdict| self.has(verdict)) {
            let (layer, ns) = self.layer;
            let sign = if ns > 0.0 { "+" } else { "" };
            writeln!(f, "  layer    {layer} changed most: {sign}{} ns per agent-tick", figure(ns))?;
        }
        for outcome in &self.outcomes {
            let verdict = if outcome.regressed { "  REGRESSION" } else { "" };
            writeln!(f, "  outcome  {}{verdict}", outcome.text)?;
        }
        match (self.outcomes.is_empty(), self.same_state) {
            (true, true) => writeln!(f, "  outcome  identical (same state hash)"),
            (true, false) => {
                writeln!(f, "  outcome  no change in the figures, but another state hash")
            }
            (false, _) => Ok(()),
        }
    }
}

impl fmt::Display for Comparison {
    /// Regressions come last, next to the verdict, where a CI log is read.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (worse, rest): (Vec<&Row>, Vec<&Row>) =
            self.rows.iter().partition(|row| row.regressed());
        rest.iter().chain(&worse).try_for_each(|row| writeln!(f, "{row}"))?;
        if let Some(overall) = &self.overall {
            writeln!(f, "All combinations (geometric mean)")?;
            time_line(f, "p50", overall)?;
            writeln!(f)?;
        }
        let (limit, all) = (plain(100.0 * self.threshold), counted(self.rows.len(), "combination"));
        match (self.regressed(), worse.len()) {
            (false, _) => write!(f, "No regression past {limit}% in {all}.")?,
            (true, 0) => write!(f, "Regression past {limit}% over the {all} together.")?,
            (true, some) => write!(f, "Regression past {limit}% in {} of {all}.", count(some))?,
        }
        let noisy = |row: &&&Row| {
            row.p50.as_ref().is_some_and(|t| t.verdict == Verdict::TooNoisy && t.change.value > 0.0)
        };
        match rest.iter().filter(noisy).count() {
            0 => writeln!(f),
            unsure => writeln!(
                f,
                " {} looked slower but within noise; more repeats or a quieter machine would tell.",
                count(unsure)
            ),
        }
    }
}
