//! Axes for plotters. Its own logarithmic one has ticks at every digit or only at decades, and neither
//! of its own drops a label that would touch the next.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

use crate::numbers::{plain, rounded};

/// What an axis measures.
#[derive(Clone)]
pub(crate) struct Ruler {
    pub(super) title: String,
    logarithmic: bool,
    /// Put ticks at the values plotted, such as the crowd sizes that ran.
    at_values: bool,
}

impl Ruler {
    /// An axis that includes zero, so that lengths compare.
    pub(crate) fn linear(title: &str) -> Self {
        Self { title: title.to_owned(), logarithmic: false, at_values: false }
    }

    pub(crate) fn log(title: &str) -> Self {
        Self { title: format!("{title}, log scale"), logarithmic: true, at_values: false }
    }

    pub(crate) fn ticked_at_values(self) -> Self {
        Self { at_values: true, ..self }
    }

    pub(super) fn can_show(&self, value: f64) -> bool {
        value.is_finite() && (value > 1e-12 || !self.logarithmic)
    }
}

pub(super) struct Scale {
    logarithmic: bool,
    /// The ends, as logarithms on a logarithmic axis.
    ends: [f64; 2],
    pub(super) ticks: Vec<(f64, String)>,
}

impl Scale {
    /// An axis that holds all `values`, with a little room beyond them.
    pub(super) fn new(ruler: &Ruler, values: impl IntoIterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.into_iter().filter(|&v| ruler.can_show(v)).collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        let (low, high) = (*values.first().unwrap_or(&1.0), *values.last().unwrap_or(&1.0));
        let ends = if ruler.logarithmic {
            // A measured axis spans a factor of four at least, so that noise does not look like a trend.
            let (decades, least) = ((high / low).log10(), if ruler.at_values { 0.1 } else { 0.6 });
            let room = (0.06 * decades).max((least - decades) / 2.0);
            [low.log10() - room, high.log10() + room]
        } else {
            [1.08 * low.min(0.0), if high > 1e-9 { 1.08 * high } else { 1.0 }]
        };
        let ticks = match ruler {
            Ruler { at_values: true, .. } if values.len() <= 12 => values,
            Ruler { logarithmic: true, .. } => log_ticks(ends),
            _ => linear_ticks(ends),
        };
        Self::with_ticks(ruler.logarithmic, ends, ticks)
    }

    /// A linear axis from exactly `low` to `high`.
    pub(super) fn spanning(low: f64, high: f64) -> Self {
        let ends = [low, high.max(low + 1e-6 * low.abs().max(1.0))];
        Self::with_ticks(false, ends, linear_ticks(ends))
    }

    fn with_ticks(logarithmic: bool, ends: [f64; 2], ticks: Vec<f64>) -> Self {
        Self {
            logarithmic,
            ends,
            ticks: ticks.into_iter().map(|v| (v, Self::format(&v))).collect(),
        }
    }

    /// Without the ticks whose names would touch, along `length` pixels.
    pub(super) fn spaced(mut self, length: f64, extent: impl Fn(&str) -> f64) -> Self {
        let (mut ticks, mut taken) = (std::mem::take(&mut self.ticks), f64::NEG_INFINITY);
        ticks.retain(|(value, name)| {
            let (middle, half) = (self.share(*value) * length, extent(name) / 2.0);
            let is_clear = middle - half >= taken;
            taken = if is_clear { middle + half } else { taken };
            is_clear
        });
        Self { ticks, ..self }
    }

    /// 0 at the low end and 1 at the high end; beyond those for a value off the axis.
    pub(super) fn share(&self, value: f64) -> f64 {
        let value = if self.logarithmic { value.max(1e-30).log10() } else { value };
        (value - self.ends[0]) / (self.ends[1] - self.ends[0])
    }
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        from + (self.share(*value).clamp(0.0, 1.0) * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let is_bold = !hint.weight().allow_light_points();
        self.ticks.iter().map(|tick| tick.0).filter(|_| is_bold).collect()
    }

    fn range(&self) -> Range<f64> {
        let [low, high] =
            self.ends.map(|end| if self.logarithmic { 10_f64.powf(end) } else { end });
        low..high
    }
}

impl ValueFormatter<f64> for Scale {
    fn format(&v: &f64) -> String {
        if v.abs() >= 1e4 { rounded(v.round(), v.abs().log10() as i32 + 1) } else { plain(v) }
    }
}

fn linear_ticks([low, high]: [f64; 2]) -> Vec<f64> {
    RangedCoordf64::from(low..high).key_points(7)
}

fn log_ticks([low, high]: [f64; 2]) -> Vec<f64> {
    let steps: &[f64] = match high - low {
        ..1.0 => &[1.0, 1.5, 2.0, 3.0, 5.0, 7.0],
        ..3.2 => &[1.0, 2.0, 5.0],
        _ => &[1.0],
    };
    let decades = (low.floor() as i32..=high.ceil() as i32).step_by(1 + (high - low) as usize / 9);
    let ticks = decades.flat_map(|decade| steps.iter().map(move |step| step * 10_f64.powi(decade)));
    ticks.filter(|tick| (low..=high).contains(&tick.log10())).collect()
}
