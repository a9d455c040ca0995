//! The text of `throng compare`.

use std::collections::BTreeSet;
use std::fmt;

use super::time::TimeChange;
use super::verdict::{Doubt, Verdict};
use super::work::WorkChange;
use super::{By, Comparison, Row};
use crate::numbers::{change, count, counted, figure, plain, tally, with_interval};

impl Verdict {
    /// `better` and `worse` are such as "faster" and "slower".
    fn words(self, [better, worse]: [&str; 2]) -> String {
        match self {
            Self::Regressed => "REGRESSION".to_owned(),
            Self::Worse => format!("{worse}, within the threshold"),
            Self::Better => better.to_owned(),
            Self::Inconclusive(Doubt(why)) => format!("inconclusive: {why}"),
            Self::Same => "no measurable difference".to_owned(),
        }
    }

    /// For the end of a line that speaks for itself unless something got worse.
    fn remark(self) -> String {
        match self {
            Self::Regressed | Self::Inconclusive(_) => format!("  {}", self.words([""; 2])),
            _ => String::new(),
        }
    }
}

impl fmt::Display for TimeChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ms = format!("{} → {} ms", figure(self.ms[0]), figure(self.ms[1]));
        let size = with_interval(self.change, change);
        write!(f, "{ms:<20} {size:<26} {}", self.verdict.words(["faster", "slower"]))
    }
}

impl fmt::Display for WorkChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.name.replace(char::is_control, " ");
        let counts = format!("{} → {}", tally(self.counts[0]), tally(self.counts[1]));
        let size = if self.change.is_finite() { change(self.change) } else { "new".to_owned() };
        let verdict =
            self.verdict.map_or("not judged".to_owned(), |v| v.words(["less work", "more work"]));
        write!(f, "{name:<18} {counts:<26} {size:<8} {verdict}")
    }
}

impl Row {
    fn write(&self, f: &mut fmt::Formatter<'_>, by: By) -> fmt::Result {
        writeln!(f, "{}", self.name.replace(char::is_control, " "))?;
        if self.trouble != [None, None] || self.status != Verdict::Same {
            let [old, new] =
                self.trouble.each_ref().map(|trouble| trouble.as_deref().unwrap_or("ran"));
            return writeln!(f, "  status   {old} → {new}{}\n", self.status.remark());
        }
        for (name, time) in [("p50", &self.p50), ("p99", &self.p99)] {
            time.iter().try_for_each(|time| writeln!(f, "  {name:<8} {time}"))?;
        }
        let measurable = [Verdict::Regressed, Verdict::Worse, Verdict::Better];
        if self.layer.1 != 0.0 && self.times().any(|time| measurable.contains(&time.verdict)) {
            let (layer, ns) = self.layer;
            let sign = if ns > 0.0 { "+" } else { "" };
            writeln!(f, "  layer    {layer} changed most: {sign}{} ns per agent-tick", figure(ns))?;
        }
        if by == By::Work && self.work.is_empty() {
            writeln!(f, "  work     the same counts")?;
        }
        self.work.iter().try_for_each(|work| writeln!(f, "  work     {work}"))?;
        for outcome in &self.outcomes {
            writeln!(f, "  outcome  {}{}", outcome.text, outcome.verdict.remark())?;
        }
        match (self.outcomes.is_empty(), self.same_state) {
            (true, Some(true)) => writeln!(f, "  outcome  identical (same state hash)")?,
            (true, Some(false)) => {
                writeln!(f, "  outcome  the same figures, though the state hash changed")?
            }
            (true, None) => writeln!(f, "  outcome  not compared: {}", Doubt::SEEDS.0)?,
            (false, _) => {}
        }
        writeln!(f)
    }
}

impl fmt::Display for Comparison {
    /// Regressions come last, next to the verdict, where a CI log is read.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (worse, rest): (Vec<&Row>, Vec<&Row>) =
            self.rows.iter().partition(|row| row.regressed());
        rest.iter().chain(&worse).try_for_each(|row| row.write(f, self.by))?;
        if let Some(overall) = &self.overall_time {
            writeln!(f, "All combinations (geometric mean)\n  p50      {overall}\n")?;
        }
        if !self.overall_work.is_empty() {
            writeln!(f, "All combinations (mean of a run)")?;
            self.overall_work.iter().try_for_each(|work| writeln!(f, "  work     {work}"))?;
            writeln!(f)?;
        }
        let (limit, all) = (plain(100.0 * self.threshold), counted(self.rows.len(), "combination"));
        let unsure = rest.iter().filter(|row| row.doubts().next().is_some()).count();
        let scope = |rows: usize| match rows {
            0 => format!("over the {all} together"),
            some => format!("in {} of {all}", count(some)),
        };
        if self.regressed() {
            writeln!(f, "Regression past {limit}% {}.", scope(worse.len()))
        } else if self.inconclusive() {
            let doubts: BTreeSet<&str> = self.doubts().map(|doubt| doubt.0).collect();
            let remedy = match self.by {
                By::Time => {
                    "Measure both sides again, alike and on more seeds, or use `--by work`."
                }
                By::Work => "Run both sides to the end on more seeds, the same for each.",
            };
            writeln!(
                f,
                "No regression past {limit}% is proven, but the result is inconclusive {} ({}). {remedy}",
                scope(unsure),
                Vec::from_iter(doubts).join("; "),
            )
        } else {
            writeln!(f, "No regression past {limit}% in {all}.")
        }
    }
}
