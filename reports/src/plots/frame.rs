//! A pair of axes on a canvas: grid, tick labels and titles.

use plotters::style::text_anchor::HPos;

use super::canvas::{At, Canvas, Look, MARGIN, TEXT};
use super::lettering::{shortened, width};
use super::palette::{GREY, GRID, INK, SOFT};
use super::scale::Scale;

const LINE_HEIGHT: f64 = 16.0;

pub(super) struct Frame {
    x: Scale,
    y: Scale,
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) top: f64,
    pub(super) bottom: f64,
    levels: Vec<(f64, String)>,
}

/// The size of a frame, in pixels.
pub(super) struct Room<'a> {
    pub(super) height: f64,
    /// Kept clear between the y title and the grid.
    pub(super) above: f64,
    /// Named levels, which are drawn across the grid and labelled to its right.
    pub(super) levels: &'a [(f64, String)],
}

impl Frame {
    pub(super) fn draw(
        canvas: &mut Canvas,
        [x, y]: [Scale; 2],
        titles: [&str; 2],
        room: &Room,
    ) -> Self {
        let title = |text| shortened(text, TEXT, canvas.width - 2.0 * MARGIN);
        let [x_title, y_title] = titles.map(title);
        canvas.text(&y_title, (MARGIN, canvas.y + 8.0), HPos::Left, SOFT);
        let widest =
            |labels: &[(f64, String)]| labels.iter().map(|l| width(&l.1, TEXT)).fold(0.0, f64::max);
        let levels: Vec<_> =
            room.levels.iter().filter(|l| (0.0..=1.0).contains(&y.share(l.0))).cloned().collect();
        let top = canvas.y + 26.0 + room.above;
        let (left, right) =
            (MARGIN + widest(&y.ticks) + 8.0, canvas.width - MARGIN - widest(&levels) - 6.0);
        let frame = Self { x, y, left, right, top, bottom: top + room.height, levels };
        frame.draw_y_ticks(canvas);
        frame.draw_x_ticks(canvas);

        canvas.line([(left, frame.bottom), (right, frame.bottom)], GREY, 1.0);
        canvas.text(&x_title, (canvas.width / 2.0, frame.bottom + 33.0), HPos::Center, SOFT);
        canvas.y = frame.bottom + 44.0;
        frame
    }

    /// Where a point is, held within the frame.
    pub(super) fn at(&self, x: f64, y: f64) -> At {
        let y = self.bottom - self.y.share(y).clamp(0.0, 1.0) * (self.bottom - self.top);
        (self.across(x), y)
    }

    pub(super) fn across(&self, x: f64) -> f64 {
        self.left + self.x.share(x).clamp(0.0, 1.0) * (self.right - self.left)
    }

    fn draw_y_ticks(&self, canvas: &mut Canvas) {
        let mut last = f64::INFINITY;
        for (value, name) in &self.y.ticks {
            let (_, y) = self.at(0.0, *value);
            if last - y >= LINE_HEIGHT {
                canvas.line([(self.left, y), (self.right, y)], GRID, 1.0);
                canvas.text(name, (self.left - 7.0, y), HPos::Right, SOFT);
                last = y;
            }
        }
    }

    fn draw_x_ticks(&self, canvas: &mut Canvas) {
        let mut taken = 0.0;
        for (value, name) in &self.x.ticks {
            let (x, half) = (self.across(*value), width(name, TEXT) / 2.0);
            canvas.line([(x, self.top), (x, self.bottom + 4.0)], GRID, 1.0);
            let centre = x.min(canvas.width - half - 1.0);
            if centre - half >= taken {
                canvas.text(name, (centre, self.bottom + 15.5), HPos::Center, SOFT);
                taken = centre + half + 6.0;
            }
        }
    }

    /// A level too near an earlier one to be named is left out.
    pub(super) fn draw_levels(&self, canvas: &mut Canvas) {
        let mut drawn: Vec<f64> = Vec::new();
        for (value, name) in &self.levels {
            let (_, y) = self.at(0.0, *value);
            if drawn.iter().all(|other| (other - y).abs() >= LINE_HEIGHT) {
                let colour = if drawn.is_empty() { INK } else { SOFT };
                let look = Look { colour, shape: 0, dashes: 1 };
                canvas.dashed(
                    [(self.left, y), (self.right, y)],
                    look,
                    if drawn.is_empty() { 1.0 } else { 0.5 },
                );
                canvas.text(name, (self.right + 5.0, y), HPos::Left, colour);
                drawn.push(y);
            }
        }
    }
}
