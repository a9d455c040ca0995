//! A sheet of plotters' that grows downwards, with what plotters cannot lay out: a wrapped heading, and a
//! legend in rows above the plot.

use plotters::coord::Shift;
use plotters::element::{DashedPathElement, Drawable, PointCollection};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::lettering::{FONTS, printable, shortened, width, wrapped};
use super::palette::{INK, PAPER, SOFT};
use super::{Heading, Plot};

/// The class of every plot's root element, by which an earlier report's plots are known.
pub(crate) const PLOT_CLASS: &str = "throng-plot";
/// Pixels. A phone shows this at about three quarters of its size.
pub(super) const WIDTH: f64 = 480.0;
pub(super) const MARGIN: f64 = 6.0;
pub(super) const TEXT: f64 = 12.5;
/// Plotters takes whole coordinates, so it draws this much larger and the SVG is scaled back.
const FINENESS: f64 = 4.0;
/// Plotters divides font sizes by this when it writes SVG.
const FONT_SHRINK: f64 = 1.24;

/// Pixels of sheet. It is cut off under the last thing on it.
const LONGEST: f64 = 20_000.0;
pub(super) const IN_MEMORY: &str = "an SVG in memory takes any shape";

pub(super) type At = (f64, f64);

/// Pixels as plotters' units.
pub(super) fn fine(pixels: f64) -> i32 {
    (pixels * FINENESS).round().clamp(-1e6, 1e6) as i32
}

fn place((x, y): At) -> (i32, i32) {
    (fine(x), fine(y))
}

pub(super) fn pixels((x, y): (i32, i32)) -> At {
    (f64::from(x) / FINENESS, f64::from(y) / FINENESS)
}

pub(super) fn stroke(colour: impl Color, width: f64) -> ShapeStyle {
    colour.stroke_width(fine(width) as u32)
}

pub(super) fn font(size: f64, style: FontStyle, colour: RGBColor) -> TextStyle<'static> {
    FontDesc::new(FONTS.into(), size * FINENESS * FONT_SHRINK, style).color(&colour)
}

/// How a series is told from the others. Shape and dashes carry it through grey print.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Look {
    pub(crate) colour: RGBColor,
    pub(crate) shape: usize,
    pub(crate) dashes: usize,
}

impl Look {
    /// Its line through points, in any coordinates.
    pub(super) fn line<'a, C: Clone + 'static>(
        self,
        points: Vec<C>,
        width: f64,
    ) -> DynElement<'static, SVGBackend<'a>, C> {
        let style = stroke(self.colour, width);
        match [None, Some((7.0, 4.0)), Some((2.0, 3.0)), Some((12.0, 3.0))][self.dashes % 4] {
            Some((on, off)) => {
                DashedPathElement::new(points, fine(on), fine(off), style).into_dyn()
            }
            None => PathElement::new(points, style).into_dyn(),
        }
    }
}

/// What stands beside a name in a legend.
#[derive(Clone, Copy)]
pub(super) enum Key {
    Fill(RGBColor),
    Line(Look),
    Marker(Look),
    Cross(RGBColor),
}

pub(super) struct Canvas<'a> {
    pub(super) area: DrawingArea<SVGBackend<'a>, Shift>,
    pub(super) width: f64,
    /// Where the next thing goes.
    pub(super) y: f64,
}

impl<'a> Canvas<'a> {
    /// The heading, and whatever `draw` puts under it.
    pub(super) fn plot(heading: &Heading, width: f64, draw: impl FnOnce(&mut Canvas)) -> Plot {
        let (width, mut drawn) = (width.ceil(), String::new());
        let size = (fine(width) as u32, fine(LONGEST) as u32);
        let area = SVGBackend::with_string(&mut drawn, size).into_drawing_area();
        area.fill(&PAPER).expect(IN_MEMORY);
        let mut canvas = Canvas { area, width, y: MARGIN };
        let bold = font(15.0, FontStyle::Bold, INK);
        for line in wrapped(&heading.title, 15.0 * 1.08, width - 2.0 * MARGIN, 3) {
            canvas.write(&line, (MARGIN, canvas.y + 9.0), HPos::Left, &bold);
            canvas.y += 21.0;
        }
        canvas.paragraph(&heading.subtitle);
        canvas.y += 6.0;
        draw(&mut canvas);
        let height = (canvas.y + MARGIN).ceil();
        drop(canvas);

        let body = drawn.split_once('\n').map_or("", |(_, body)| body);
        // Plotters spells out SVG's defaults, which doubles the size of a picture of a crowd.
        let body = [" opacity=\"1\"", " stroke=\"none\"", " stroke-width=\"1\""]
            .iter()
            .fold(body.to_owned(), |body, default| body.replace(default, ""));
        let label = printable(&format!("{}. {}", heading.title, heading.subtitle));
        let Ok(label) = askama::filters::escape(label, askama::filters::Html);
        let svg = format!(
            "<svg class=\"{PLOT_CLASS}\" xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" \
             height=\"{height}\" viewBox=\"0 0 {} {}\" stroke-linejoin=\"round\" role=\"img\" \
             aria-label=\"{label}\">\n{body}",
            fine(width),
            fine(height)
        );
        Plot { name: heading.file.clone(), svg, wide: width > WIDTH }
    }

    fn put<E: Drawable<SVGBackend<'a>>>(&self, element: E)
    where
        for<'e> &'e E: PointCollection<'e, (i32, i32)>,
    {
        self.area.draw(&element).expect(IN_MEMORY);
    }

    fn write(&self, text: &str, at: At, align: HPos, style: &TextStyle) {
        self.put(Text::new(printable(text), place(at), style.pos(Pos::new(align, VPos::Center))));
    }

    pub(super) fn paragraph(&mut self, text: &str) {
        for line in wrapped(text, TEXT, self.width - 2.0 * MARGIN, 4) {
            self.text(&line, (MARGIN, self.y + 8.0), HPos::Left, SOFT);
            self.y += 18.0;
        }
    }

    /// `at` is the middle of the line's height.
    pub(super) fn text(&self, text: &str, at: At, align: HPos, colour: RGBColor) {
        self.write(text, at, align, &font(TEXT, FontStyle::Normal, colour));
    }

    pub(super) fn line(&self, points: impl IntoIterator<Item = At>, colour: RGBColor, width: f64) {
        self.dashed(points, Look { colour, shape: 0, dashes: 0 }, width);
    }

    pub(super) fn dashed(&self, points: impl IntoIterator<Item = At>, look: Look, width: f64) {
        self.put(look.line(points.into_iter().map(place).collect(), width));
    }

    pub(super) fn polygon(&self, corners: impl IntoIterator<Item = At>, colour: RGBColor) {
        self.put(Polygon::new(corners.into_iter().map(place).collect::<Vec<_>>(), colour));
    }

    pub(super) fn rectangle(&self, from: At, to: At, colour: RGBColor) {
        self.put(Rectangle::new([from, to].map(place), colour.filled()));
    }

    pub(super) fn disc(&self, at: At, radius: f64, colour: RGBColor) {
        self.put(Circle::new(place(at), fine(radius), colour.filled()));
    }

    pub(super) fn marker(&self, (x, y): At, Look { colour, shape, .. }: Look) {
        match shape % 4 {
            0 => self.disc((x, y), 3.6, colour),
            1 => self.rectangle((x - 3.2, y - 3.2), (x + 3.2, y + 3.2), colour),
            2 => self.put(TriangleMarker::new(place((x, y + 0.5)), fine(5.2), colour)),
            _ => self.polygon([(x, y - 4.6), (x + 4.6, y), (x, y + 4.6), (x - 4.6, y)], colour),
        }
    }

    pub(super) fn cross(&self, at: At, colour: RGBColor) {
        self.put(Cross::new(place(at), fine(4.0), stroke(colour, 2.0)));
    }

    /// Entries in lines across the sheet.
    pub(super) fn legend(&mut self, entries: &[(Key, String)]) {
        let mut x = MARGIN;
        for (key, name) in entries {
            let key_width = if matches!(key, Key::Line(_)) { 26.0 } else { 11.0 };
            let name = shortened(name, TEXT, self.width - 2.0 * MARGIN - key_width - 5.0);
            let entry_width = key_width + 5.0 + width(&name, TEXT);
            if x > MARGIN && x + entry_width > self.width - MARGIN {
                (x, self.y) = (MARGIN, self.y + 19.0);
            }
            let (middle, y) = (x + key_width / 2.0, self.y + 9.0);
            match *key {
                Key::Fill(colour) => self.rectangle((x, y - 5.5), (x + key_width, y + 5.5), colour),
                Key::Marker(look) => self.marker((middle, y), look),
                Key::Cross(colour) => self.cross((middle, y), colour),
                Key::Line(look) => {
                    self.dashed([(x, y), (x + key_width, y)], look, 2.0);
                    self.marker((middle, y), look);
                }
            }
            self.text(&name, (x + key_width + 5.0, y), HPos::Left, INK);
            x += entry_width + 10.0;
        }
        self.y += if entries.is_empty() { 0.0 } else { 25.0 };
    }
}
