//! A sheet that grows downwards as shapes are put on it, and hands them to plotters at the end.

use plotters::element::{DashedPathElement, DynElement};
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

pub(super) type At = (f64, f64);

/// How a series is told from the others. Shape and dashes carry it through grey print.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Look {
    pub(crate) colour: RGBColor,
    pub(crate) shape: usize,
    pub(crate) dashes: usize,
}

/// What stands beside a name in a legend.
#[derive(Clone, Copy)]
pub(super) enum Key {
    Fill(RGBColor),
    Line(Look),
    Marker(Look),
    Cross(RGBColor),
}

enum Shape {
    Path { points: Vec<At>, colour: RGBColor, width: f64, dashes: Option<(f64, f64)> },
    Polygon(Vec<At>, RGBAColor),
    Disc(At, f64, RGBColor),
    Text { text: String, at: At, size: f64, colour: RGBColor, align: HPos, style: FontStyle },
}

pub(super) struct Canvas {
    pub(super) width: f64,
    /// Where the next thing goes.
    pub(super) y: f64,
    heading: Heading,
    shapes: Vec<Shape>,
}

impl Canvas {
    pub(super) fn new(heading: &Heading, width: f64) -> Self {
        let mut canvas = Self { width, y: MARGIN, heading: heading.clone(), shapes: Vec::new() };
        for text in wrapped(&heading.title, 15.0 * 1.08, width - 2.0 * MARGIN, 3) {
            let (at, style) = ((MARGIN, canvas.y + 9.0), FontStyle::Bold);
            canvas.shapes.push(Shape::Text {
                text,
                at,
                size: 15.0,
                colour: INK,
                align: HPos::Left,
                style,
            });
            canvas.y += 21.0;
        }
        canvas.paragraph(&heading.subtitle);
        canvas.y += 6.0;
        canvas
    }

    pub(super) fn paragraph(&mut self, text: &str) {
        for line in wrapped(text, TEXT, self.width - 2.0 * MARGIN, 4) {
            self.text(&line, (MARGIN, self.y + 8.0), HPos::Left, SOFT);
            self.y += 18.0;
        }
    }

    /// `at` is the middle of the line's height.
    pub(super) fn text(&mut self, text: &str, at: At, align: HPos, colour: RGBColor) {
        let (text, style) = (text.to_owned(), FontStyle::Normal);
        self.shapes.push(Shape::Text { text, at, size: TEXT, colour, align, style });
    }

    pub(super) fn line(&mut self, points: impl Into<Vec<At>>, colour: RGBColor, width: f64) {
        self.shapes.push(Shape::Path { points: points.into(), colour, width, dashes: None });
    }

    pub(super) fn dashed(&mut self, points: impl Into<Vec<At>>, look: Look, width: f64) {
        let dashes = [None, Some((7.0, 4.0)), Some((2.0, 3.0)), Some((12.0, 3.0))][look.dashes % 4];
        self.shapes.push(Shape::Path { points: points.into(), colour: look.colour, width, dashes });
    }

    pub(super) fn polygon(&mut self, corners: Vec<At>, colour: impl Color) {
        self.shapes.push(Shape::Polygon(corners, colour.to_rgba()));
    }

    pub(super) fn rectangle(&mut self, (x0, y0): At, (x1, y1): At, colour: impl Color) {
        self.polygon(vec![(x0, y0), (x1, y0), (x1, y1), (x0, y1)], colour);
    }

    pub(super) fn disc(&mut self, at: At, radius: f64, colour: RGBColor) {
        self.shapes.push(Shape::Disc(at, radius, colour));
    }

    pub(super) fn marker(&mut self, (x, y): At, look: Look) {
        let corners: &[At] = match look.shape % 4 {
            0 => return self.disc((x, y), 3.6, look.colour),
            1 => &[(-3.2, -3.2), (3.2, -3.2), (3.2, 3.2), (-3.2, 3.2)],
            2 => &[(0.0, -4.6), (4.4, 3.4), (-4.4, 3.4)],
            _ => &[(0.0, -4.6), (4.6, 0.0), (0.0, 4.6), (-4.6, 0.0)],
        };
        self.polygon(corners.iter().map(|(dx, dy)| (x + dx, y + dy)).collect(), look.colour);
    }

    pub(super) fn cross(&mut self, (x, y): At, colour: RGBColor) {
        self.line([(x - 4.0, y - 4.0), (x + 4.0, y + 4.0)], colour, 2.0);
        self.line([(x - 4.0, y + 4.0), (x + 4.0, y - 4.0)], colour, 2.0);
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

    pub(super) fn finish(self) -> Plot {
        let (width, height) = (self.width.ceil(), (self.y + MARGIN).ceil());
        let size = ((width * FINENESS) as u32, (height * FINENESS) as u32);
        let mut drawn = String::new();
        {
            let area = SVGBackend::with_string(&mut drawn, size).into_drawing_area();
            let mut shapes = self.shapes.into_iter().map(Shape::element);
            let drawing =
                area.fill(&PAPER).and_then(|()| shapes.try_for_each(|shape| area.draw(&shape)));
            drawing.expect("an SVG in memory takes any shape");
        }
        let body = drawn.split_once('\n').map_or("", |(_, body)| body);
        // Plotters spells out SVG's defaults, which doubles the size of a picture of a crowd.
        let body = [" opacity=\"1\"", " stroke=\"none\"", " stroke-width=\"1\""]
            .iter()
            .fold(body.to_owned(), |body, default| body.replace(default, ""));
        let Heading { file, title, subtitle } = self.heading;
        let label = printable(&format!("{title}. {subtitle}"));
        let Ok(label) = askama::filters::escape(label, askama::filters::Html);
        let svg = format!(
            "<svg class=\"{PLOT_CLASS}\" xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" \
             height=\"{height}\" viewBox=\"0 0 {} {}\" stroke-linejoin=\"round\" role=\"img\" \
             aria-label=\"{label}\">\n{body}",
            size.0, size.1
        );
        Plot { name: file, svg, wide: width > WIDTH }
    }
}

impl Shape {
    fn element<'a, B: DrawingBackend>(self) -> DynElement<'a, B, (i32, i32)> {
        let fine = |length: f64| (length * FINENESS).round().clamp(-1e6, 1e6) as i32;
        let place = |(x, y): At| (fine(x), fine(y));
        let all = |points: Vec<At>| points.into_iter().map(place).collect::<Vec<_>>();
        match self {
            Self::Path { points, colour, width, dashes } => {
                let stroke = colour.stroke_width(fine(width) as u32);
                match dashes {
                    Some((on, off)) => {
                        DashedPathElement::new(all(points), fine(on), fine(off), stroke).into_dyn()
                    }
                    None => PathElement::new(all(points), stroke).into_dyn(),
                }
            }
            Self::Polygon(corners, colour) => {
                Polygon::new(all(corners), colour.filled()).into_dyn()
            }
            Self::Disc(at, radius, colour) => {
                Circle::new(place(at), fine(radius), colour.filled()).into_dyn()
            }
            Self::Text { text, at, size, colour, align, style } => {
                let font = FontDesc::new(FONTS.into(), size * FINENESS * FONT_SHRINK, style);
                let style = font.color(&colour).pos(Pos::new(align, VPos::Center));
                Text::new(printable(&text), place(at), style).into_dyn()
            }
        }
    }
}
