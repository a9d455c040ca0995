//! Horizontal bars from zero, each under its own name and figure.

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Key, MARGIN, TEXT, WIDTH};
use super::lettering::{shortened, width, wrapped};
use super::palette::{ALARM, INK, SOFT, WASH};
use super::{Heading, Plot};

const THICKNESS: f64 = 13.0;
/// More bars than this belong in a table.
const MOST_BARS: usize = 12;

#[derive(Default)]
pub(crate) struct Bar {
    pub(crate) name: String,
    /// Lengths laid end to end. None means that the combination failed.
    pub(crate) parts: Vec<(f64, RGBColor)>,
    pub(crate) interval: Option<[f64; 2]>,
    /// The value with its unit, or what went wrong.
    pub(crate) figure: String,
}

impl Bar {
    fn length(&self) -> f64 {
        self.parts.iter().map(|part| part.0).sum()
    }
}

pub(crate) struct Bars {
    pub(crate) heading: Heading,
    pub(crate) legend: Vec<(RGBColor, String)>,
    pub(crate) bars: Vec<Bar>,
}

impl Bars {
    pub(crate) fn draw(mut self) -> Plot {
        self.heading.keep(&mut self.bars, MOST_BARS);
        let keys: Vec<_> =
            self.legend.into_iter().map(|(colour, name)| (Key::Fill(colour), name)).collect();
        let longest = self.bars.iter().map(Bar::length).fold(1e-12, f64::max);
        let reach =
            self.bars.iter().filter_map(|bar| Some(bar.interval?[1])).fold(longest, f64::max);
        Canvas::plot(&self.heading, WIDTH, |canvas| {
            canvas.legend(&keys);
            self.bars.iter().for_each(|bar| draw_bar(canvas, bar, reach.min(1.5 * longest)));
        })
    }
}

fn draw_bar(canvas: &mut Canvas, bar: &Bar, full_length: f64) {
    let (left, right) = (MARGIN, canvas.width - MARGIN);
    let figure = shortened(&bar.figure, TEXT, 0.6 * (right - left));
    for line in wrapped(&bar.name, TEXT, right - left - width(&figure, TEXT) - 10.0, 3) {
        canvas.text(&line, (left, canvas.y + 8.0), HPos::Left, INK);
        canvas.y += 17.0;
    }
    let failed = bar.parts.is_empty();
    canvas.text(&figure, (right, canvas.y - 9.0), HPos::Right, if failed { ALARM } else { SOFT });
    let (top, bottom) = (canvas.y + 1.0, canvas.y + 1.0 + THICKNESS);
    let middle = (top + bottom) / 2.0;
    let across = |value: f64| left + (right - left) * (value / full_length).clamp(0.0, 1.0);
    canvas.rectangle((left, top), (right, bottom), WASH);
    let mut start = 0.0;
    for &(length, colour) in &bar.parts {
        canvas.rectangle((across(start), top), (across(start + length), bottom), colour);
        start += length;
    }
    if let Some([low, high]) = bar.interval {
        canvas.line([(across(low), middle), (across(high), middle)], INK, 1.25);
        // An end that runs off the plot gets no cap.
        for end in [low, high].into_iter().filter(|&end| end <= full_length) {
            canvas.line([(across(end), middle - 3.5), (across(end), middle + 3.5)], INK, 1.25);
        }
    }
    if failed {
        canvas.cross((left + 8.0, middle), ALARM);
    }
    canvas.y = bottom + 8.0;
}
