//! Lines or scattered points, with intervals.

use plotters::prelude::{Color, LineSeries};

use super::canvas::{Canvas, IN_MEMORY, Key, Look, WIDTH, stroke};
use super::frame::{Frame, Room};
use super::palette::{ALARM, SOFT};
use super::scale::{Ruler, Scale};
use super::tags::draw_tags;
use super::{Heading, Plot};
use crate::statistics::Estimate;

/// More lines than this cannot be told apart. There is room for one for each layer.
pub(crate) const MOST_SERIES: usize = 10;
/// More names than this would bury the points.
const MOST_TAGS: usize = 16;
/// An interval may stretch the axis by this factor past its value; a longer one runs off the plot.
const MOST_STRETCH: f64 = 1.6;
/// A level this many times beyond the data is left out, as it would squash them: the first level,
/// and the others.
const FARTHEST_LEVEL: [f64; 2] = [30.0, 2.0];

pub(crate) struct Series {
    pub(crate) name: String,
    pub(crate) look: Look,
    /// By rising x. No y means that the combination failed.
    pub(crate) points: Vec<(f64, Option<Estimate>)>,
}

pub(crate) struct Chart {
    heading: Heading,
    x: Ruler,
    y: Ruler,
    series: Vec<Series>,
    levels: Vec<(f64, String)>,
    tags: Vec<(f64, f64, String)>,
    joined: bool,
    marked: bool,
}

impl Chart {
    pub(crate) fn new(heading: Heading, x: Ruler, y: Ruler, series: Vec<Series>) -> Self {
        Self {
            heading,
            x,
            y,
            series,
            levels: Vec::new(),
            tags: Vec::new(),
            joined: true,
            marked: true,
        }
    }

    /// Named horizontal lines, the most important first.
    pub(crate) fn levels(self, levels: Vec<(f64, String)>) -> Self {
        Self { levels, ..self }
    }

    /// Leaves the points unjoined, and names those among `tags`: beside them while there is room,
    /// earlier ones first, and the rest under the plot.
    pub(crate) fn scattered(mut self, mut tags: Vec<(f64, f64, String)>) -> Self {
        if tags.len() > MOST_TAGS {
            self.heading.title += &format!(" ({MOST_TAGS} of {} named)", tags.len());
            tags.truncate(MOST_TAGS);
        }
        Self { joined: false, tags, ..self }
    }

    pub(crate) fn without_markers(self) -> Self {
        Self { marked: false, ..self }
    }

    pub(crate) fn draw(mut self) -> Plot {
        for series in &mut self.series {
            series
                .points
                .retain(|(x, y)| self.x.can_show(*x) && y.is_none_or(|y| self.y.can_show(y.value)));
        }
        self.series.retain(|series| !series.points.is_empty());
        self.heading.keep(&mut self.series, MOST_SERIES);
        Canvas::plot(&self.heading, WIDTH, |canvas| self.draw_on(canvas))
    }

    fn draw_on(&self, canvas: &mut Canvas) {
        let any_failed = self.points().any(|(_, y)| y.is_none());
        canvas.legend(&self.legend(any_failed));
        let room = Room {
            height: 230.0,
            above: if any_failed { 14.0 } else { 0.0 },
            levels: &self.levels,
        };
        let scales = [Scale::new(&self.x, self.points().map(|(x, _)| x)), self.y_scale()];
        let mut frame = Frame::draw(canvas, scales, [&self.x.title, &self.y.title], &room);
        frame.draw_levels(canvas);
        for Series { look, points, .. } in &self.series {
            for (x, ends) in points.iter().filter_map(|&(x, y)| Some((x, y?.interval?))) {
                let band =
                    LineSeries::new(ends.map(|y| (x, y)), stroke(look.colour.mix(0.28), 5.0));
                frame.chart.draw_series(band).expect(IN_MEMORY);
            }
        }
        // The first series is the reference, so it goes on top.
        for series in self.series.iter().rev() {
            self.draw_values(canvas, &frame, series);
        }
        self.draw_failures(canvas, &frame);
        let markers: Vec<_> =
            self.points().filter_map(|(x, y)| Some(frame.at(x, y?.value))).collect();
        draw_tags(canvas, &frame, &markers, &self.tags);
    }

    fn points(&self) -> impl Iterator<Item = (f64, Option<Estimate>)> {
        self.series.iter().flat_map(|series| series.points.iter().copied())
    }

    fn legend(&self, any_failed: bool) -> Vec<(Key, String)> {
        let key = if self.joined { Key::Line } else { Key::Marker };
        let named = self.series.iter().filter(|series| !series.name.is_empty());
        let failed = any_failed.then(|| (Key::Cross(SOFT), "failed or timed out".to_owned()));
        named.map(|series| (key(series.look), series.name.clone())).chain(failed).collect()
    }

    fn y_scale(&self) -> Scale {
        let reach = |y: Estimate| {
            let [low, high] = y.ends();
            let [a, b] = [y.value / MOST_STRETCH, y.value * MOST_STRETCH];
            [y.value, low.max(a.min(b)), high.min(a.max(b))]
        };
        let values: Vec<f64> = self.points().filter_map(|(_, y)| y).flat_map(reach).collect();
        let near = |(index, &(level, _)): (usize, &(f64, String))| {
            let reach = FARTHEST_LEVEL[index.min(1)];
            (values.iter().any(|v| v * reach >= level) && values.iter().any(|v| v / reach <= level))
                .then_some(level)
        };
        let levels = self.levels.iter().enumerate().filter_map(near);
        Scale::new(&self.y, values.iter().copied().chain(levels))
    }

    fn draw_values(&self, canvas: &Canvas, frame: &Frame, series: &Series) {
        for stretch in series.points.split(|(_, y)| y.is_none()) {
            let points: Vec<_> = stretch.iter().filter_map(|&(x, y)| Some((x, y?.value))).collect();
            if self.joined && points.len() > 1 {
                let line = series.look.line(points.clone(), 2.0);
                frame.chart.plotting_area().draw(&line).expect(IN_MEMORY);
            }
            for (x, y) in points.into_iter().filter(|_| self.marked) {
                canvas.marker(frame.at(x, y), series.look);
            }
        }
    }

    /// Above the grid, where no value could be mistaken for them.
    fn draw_failures(&self, canvas: &Canvas, frame: &Frame) {
        let mut drawn: Vec<f64> = Vec::new();
        for series in &self.series {
            for &(x, _) in series.points.iter().filter(|(_, y)| y.is_none()) {
                let earlier = drawn.iter().filter(|&&other| other == x).count() as f64;
                let across = frame.at(x, 0.0).0;
                let inwards = if across > canvas.width / 2.0 { -11.0 } else { 11.0 };
                let colour = if series.name.is_empty() { ALARM } else { series.look.colour };
                canvas.cross((across + inwards * earlier, frame.top - 10.0), colour);
                drawn.push(x);
            }
        }
    }
}
