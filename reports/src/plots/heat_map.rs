//! A grid of figures, each on a shade of its size.

use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, MARGIN, TEXT, WIDTH};
use super::lettering::{shortened, width};
use super::palette::{ALARM, GRID, INK, PAPER, SOFT, WASH, ramp};
use super::{Heading, Plot};
use crate::numbers::figure;

const WIDEST: f64 = 860.0;
const ROW_HEIGHT: f64 = 21.0;
/// The shades span at least this ratio, so that noise between equals does not look like a contrast.
const LEAST_SPAN: f64 = 4.0;

#[derive(Clone, Copy)]
pub(crate) enum Tile {
    NotRun,
    Failed,
    /// A value, and whether its crowd has a fault.
    Value(f64, bool),
}

pub(crate) struct HeatMap<'a> {
    pub(crate) heading: Heading,
    pub(crate) columns: &'a [String],
    pub(crate) rows: &'a [(String, Vec<Tile>)],
    /// The least and greatest value, over every sheet of the map.
    pub(crate) range: [f64; 2],
}

impl HeatMap<'_> {
    pub(crate) fn draw(self) -> Plot {
        let widest = |names: &mut dyn Iterator<Item = &String>| {
            names.map(|n| width(n, TEXT)).fold(0.0, f64::max)
        };
        let count = self.columns.len().max(1) as f64;
        let least_tile =
            (widest(&mut self.columns.iter()) + 6.0).clamp(58.0, (500.0 / count).max(58.0));
        let names = widest(&mut self.rows.iter().map(|row| &row.0)) + 8.0;
        let names = names.min(WIDEST - 2.0 * MARGIN - count * least_tile);
        let whole = 2.0 * MARGIN + names + count * least_tile;
        let width = if whole > WIDTH { whole.max(760.0) } else { WIDTH };
        Canvas::plot(&self.heading, width, |canvas| self.draw_on(canvas, names))
    }

    /// `names` is the width of the rows' names.
    fn draw_on(&self, canvas: &mut Canvas, names: f64) {
        let count = self.columns.len().max(1) as f64;
        let (left, tile) = (MARGIN + names, (canvas.width - 2.0 * MARGIN - names) / count);
        for (column, name) in self.columns.iter().enumerate() {
            let at = (left + (column as f64 + 0.5) * tile, canvas.y + 9.0);
            canvas.text(&shortened(name, TEXT, tile - 4.0), at, HPos::Center, SOFT);
        }
        canvas.y += ROW_HEIGHT;
        for (name, tiles) in self.rows {
            let at = (MARGIN, canvas.y + ROW_HEIGHT / 2.0);
            canvas.text(&shortened(name, TEXT, names - 7.0), at, HPos::Left, INK);
            canvas.line([(MARGIN, canvas.y + 0.5), (left, canvas.y + 0.5)], GRID, 0.75);
            for (column, &value) in tiles.iter().enumerate() {
                self.draw_tile(canvas, value, left + column as f64 * tile, tile);
            }
            canvas.y += ROW_HEIGHT;
        }
        canvas.y += 6.0;
        canvas.paragraph("Darker is slower. * The crowd has a fault, such as overlap. × It failed or timed out. A blank was not swept.");
    }

    fn draw_tile(&self, canvas: &Canvas, tile: Tile, left: f64, tile_width: f64) {
        let (from, to) = ((left + 1.0, canvas.y + 1.0), (left + tile_width, canvas.y + ROW_HEIGHT));
        let centre = (left + tile_width / 2.0, canvas.y + ROW_HEIGHT / 2.0 + 0.5);
        match tile {
            Tile::NotRun => canvas.rectangle(from, to, WASH),
            Tile::Failed => {
                canvas.rectangle(from, to, WASH);
                canvas.cross(centre, ALARM);
            }
            Tile::Value(value, faulty) => {
                let [low, high] = self.range;
                let share = ((value / low).ln() / (high / low).max(LEAST_SPAN).ln()).max(0.0);
                canvas.rectangle(from, to, ramp(share));
                let text = figure(value) + if faulty { "*" } else { "" };
                let text = shortened(&text, TEXT, tile_width - 2.0);
                canvas.text(&text, centre, HPos::Center, if share > 0.66 { PAPER } else { INK });
            }
        }
    }
}
