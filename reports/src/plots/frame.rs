//! A chart of plotters' on a canvas, with margins that fit its labels, and named levels.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{At, Canvas, IN_MEMORY, Look, MARGIN, TEXT, fine, font, pixels, stroke};
use super::lettering::{shortened, width};
use super::palette::{GREY, GRID, INK, SOFT};
use super::scale::Scale;

const LINE_HEIGHT: f64 = 16.0;
/// Pixels of a tick mark. Plotters puts its label twice as far from the axis.
const TICK: f64 = 4.0;

pub(super) struct Frame<'a> {
    /// It draws in the axes' own units.
    pub(super) chart: ChartContext<'a, SVGBackend<'a>, Cartesian2d<Scale, Scale>>,
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) top: f64,
    pub(super) bottom: f64,
    /// How far down each is, and its name.
    pub(super) levels: Vec<(f64, String)>,
}

/// The size of a frame, in pixels.
pub(super) struct Room<'a> {
    pub(super) height: f64,
    /// Kept clear between the y title and the grid.
    pub(super) above: f64,
    /// Named levels, which are drawn across the grid and labelled to its right.
    pub(super) levels: &'a [(f64, String)],
}

impl<'a> Frame<'a> {
    pub(super) fn draw(
        canvas: &mut Canvas<'a>,
        [x, y]: [Scale; 2],
        titles: [&str; 2],
        room: &Room,
    ) -> Self {
        // Plotters would turn the y title on its side, where a long one does not fit.
        let [x_title, y_title] = titles.map(|it| shortened(it, TEXT, canvas.width - 2.0 * MARGIN));
        canvas.text(&y_title, (MARGIN, canvas.y + 8.0), HPos::Left, SOFT);
        let widest =
            |labels: &[(f64, String)]| labels.iter().map(|l| width(&l.1, TEXT)).fold(0.0, f64::max);
        let levels: Vec<_> =
            room.levels.iter().filter(|l| (0.0..=1.0).contains(&y.share(l.0))).cloned().collect();
        let top = canvas.y + 26.0 + room.above;
        let (left, bottom) = (MARGIN + widest(&y.ticks) + 2.0 * TICK, top + room.height);
        let right = canvas.width - (MARGIN + widest(&levels) + 6.0).max(widest(&x.ticks) / 2.0);

        let area =
            canvas.area.clone().shrink((0, fine(top)), (fine(right), fine(room.height + 44.0)));
        let mut chart = ChartBuilder::on(&area)
            .y_label_area_size(fine(left))
            .x_label_area_size(fine(44.0))
            .build_cartesian_2d(
                x.spaced(right - left, |name| width(name, TEXT) + 6.0),
                y.spaced(room.height, |_| LINE_HEIGHT),
            )
            .expect(IN_MEMORY);
        chart
            .configure_mesh()
            .bold_line_style(stroke(GRID, 1.0))
            .axis_style(stroke(GRID, 1.0))
            .set_all_tick_mark_size(fine(TICK))
            .label_style(font(TEXT, FontStyle::Normal, SOFT))
            .draw()
            .expect(IN_MEMORY);
        canvas.line([(left, bottom), (right, bottom)], GREY, 1.0);
        canvas.text(&x_title, (canvas.width / 2.0, bottom + 33.0), HPos::Center, SOFT);
        canvas.y = bottom + 44.0;

        let mut frame = Self { chart, left, right, top, bottom, levels: Vec::new() };
        // A level too near an earlier one to be named is left out.
        for (value, name) in levels {
            let (_, y) = frame.at(0.0, value);
            if frame.levels.iter().all(|(other, _)| (other - y).abs() >= LINE_HEIGHT) {
                frame.levels.push((y, name));
            }
        }
        frame
    }

    /// Where a point is, held within the frame.
    pub(super) fn at(&self, x: f64, y: f64) -> At {
        pixels(self.chart.backend_coord(&(x, y)))
    }

    pub(super) fn draw_levels(&self, canvas: &Canvas) {
        for (index, &(y, ref name)) in self.levels.iter().enumerate() {
            let (colour, width) = if index == 0 { (INK, 1.0) } else { (SOFT, 0.5) };
            let look = Look { colour, shape: 0, dashes: 1 };
            canvas.dashed([(self.left, y), (self.right, y)], look, width);
            canvas.text(name, (self.right + 5.0, y), HPos::Left, colour);
        }
    }
}
