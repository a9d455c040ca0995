//! What `throng validate` found: simulated figures beside measured ones, as a table and as plots.

mod plots;
mod realism;

pub use realism::Realism;

use serde::Serialize;
use std::fmt;

/// What must be said beside any figure that is called held out.
const ROLES: [&str; 2] = [
    "Fitted and held out refer to the default parameters of `force`.",
    "Held out is not fully blind: of two late fits, the one that passed those checks was kept.",
];

/// Every check of one avoidance choice.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Validation {
    /// The choice that was checked.
    pub avoidance: String,
    /// How many seeds each figure is taken over.
    pub seeds: u32,
    /// In the order of the table.
    pub checks: Vec<Check>,
    /// The errors against measured people, the held-out measurements apart from the fitted ones.
    pub realism: Vec<Realism>,
}

/// One simulated figure, and the range that it must lie in.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// The part of the validation that it belongs to, such as `doors`.
    pub part: String,
    /// What was simulated and measured, with the unit.
    pub name: String,
    /// The simulated figure.
    pub value: f64,
    /// The least that passes.
    pub low: Option<f64>,
    /// The most that passes.
    pub high: Option<f64>,
    /// Where there is no measurement, the figure that a fit aims at.
    pub aim: Option<f64>,
    /// The same figure for real people.
    pub measured: Option<f64>,
    /// Where `measured`, or the range, comes from.
    pub source: String,
    /// Whether the default `force` parameters were fitted to it.
    pub role: Role,
    /// Where it is drawn, if it is.
    pub point: Option<Point>,
}

/// What a check had to do with fitting the default `force` parameters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// The fit aimed at it.
    Fitted,
    /// The fit never saw it.
    HeldOut,
    /// It sums up several runs, whether fitted or held out.
    #[default]
    Summary,
}

impl Role {
    fn label(self) -> &'static str {
        match self {
            Self::Fitted => "fitted",
            Self::HeldOut => "held out",
            Self::Summary => "",
        }
    }
}

/// A check's place in a plot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Point {
    /// Speed in a one-way corridor, at this many people per m².
    OneWay(f64),
    /// Speed in a two-way corridor, at this many people per m².
    TwoWay(f64),
    /// Flow per metre through a door this many metres wide.
    Door(f64),
}

impl Check {
    /// A figure that passes between `low` and `high`.
    pub fn new(name: impl Into<String>, value: f64, low: Option<f64>, high: Option<f64>) -> Self {
        Self { name: name.into(), value, low, high, ..Self::default() }
    }

    /// Whether the figure is in its range. NaN never is.
    pub fn passed(&self) -> bool {
        (self.low.unwrap_or(f64::MIN)..=self.high.unwrap_or(f64::MAX)).contains(&self.value)
    }

    fn range(&self) -> String {
        match (self.low.map(number), self.high.map(number)) {
            (Some(low), Some(high)) if low == high => low,
            (Some(low), Some(high)) => format!("{low} to {high}"),
            (Some(low), None) => format!("at least {low}"),
            (None, Some(high)) => format!("at most {high}"),
            (None, None) => String::new(),
        }
    }
}

impl Validation {
    /// The checks of `avoidance`, over `seeds` seeds.
    pub fn new(avoidance: impl Into<String>, seeds: u32, checks: Vec<Check>) -> Self {
        let realism = Realism::of(checks.iter());
        Self { avoidance: avoidance.into(), seeds, checks, realism }
    }

    /// Whether every check passed.
    pub fn passed(&self) -> bool {
        self.checks.iter().all(Check::passed)
    }

    /// File names and SVG text: one plot for the corridors and one for the doors, if they were run.
    pub fn plots(&self) -> Vec<(&'static str, String)> {
        plots::all(self)
    }
}

/// Two decimals, and more for the small shares that would otherwise read as zero.
fn number(value: f64) -> String {
    match value.abs() {
        size if size.fract() == 0.0 => format!("{value:.0}"),
        size if size < 0.001 => format!("{value:.5}"),
        size if size < 0.25 => format!("{value:.3}"),
        _ => format!("{value:.2}"),
    }
}

impl fmt::Display for Validation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.checks.iter().map(|check| check.name.chars().count()).max().unwrap_or(0);
        for part in self.checks.chunk_by(|a, b| a.part == b.part) {
            writeln!(f, "{:width$}         simulated  measured  passes", part[0].part)?;
            for check in part {
                let verdict = if check.passed() { "ok" } else { "MISS" };
                let (value, measured) =
                    (number(check.value), check.measured.map_or(String::new(), number));
                let (name, range, role) = (&check.name, check.range(), check.role.label());
                let line = format!(
                    "{verdict:5} {name:width$} {value:>9} {measured:>9}  {range:15} {role}"
                );
                writeln!(f, "  {}", line.trim_end())?;
            }
            let mut sources: Vec<&str> = part.iter().map(|check| &*check.source).collect();
            sources.sort_unstable();
            sources.dedup();
            for source in sources.iter().filter(|source| !source.is_empty()) {
                writeln!(f, "  Source: {source}")?;
            }
            writeln!(f)?;
        }
        for quantity in self.realism.chunk_by(|a, b| a.quantity == b.quantity) {
            writeln!(f, "Against measured people, {}", quantity[0].quantity)?;
            quantity.iter().try_for_each(|realism| writeln!(f, "  {realism}"))?;
            writeln!(f)?;
        }
        let (all, passed) = (self.checks.len(), self.checks.iter().filter(|c| c.passed()).count());
        writeln!(f, "{}", ROLES.join("\n"))?;
        let seeds =
            if self.seeds == 1 { "1 seed".to_owned() } else { format!("{} seeds", self.seeds) };
        writeln!(f, "`{}` passes {passed} of {all} checks, over {seeds}.", self.avoidance)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_outside_its_range_or_not_a_number_is_a_miss() {
        let passes = |value| Check::new("speed", value, Some(1.0), None).passed();
        assert_eq!(
            [1.0, 7.0, 0.99, f64::NAN, f64::INFINITY].map(passes),
            [true, true, false, false, false]
        );
    }

    #[test]
    fn a_name_stays_text_in_the_plots_and_a_miss_shows_in_the_table() {
        let check = Check {
            point: Some(Point::Door(1.0)),
            ..Check::new("flow", 0.5, Some(1.5), Some(2.3))
        };
        let validation = Validation::new("</svg><b>&", 1, vec![check]);
        let [(name, svg)] = &validation.plots()[..] else { panic!("one plot") };
        assert!(*name == "doors.svg" && svg.contains("&lt;/svg&gt;&lt;b&gt;&amp;"));
        assert!(validation.to_string().contains("MISS") && !validation.passed());
    }
}
