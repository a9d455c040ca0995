//! Plots, drawn with plotters as SVG. They are narrow enough to read on a phone, and lay out their
//! own text so that no label is cut off or overlaps another.

mod bars;
mod canvas;
mod chart;
mod frame;
mod heat_map;
mod lettering;
mod map;
pub(crate) mod palette;
mod scale;
mod tags;
mod timeline;

pub(crate) use bars::{Bar, Bars};
pub(crate) use canvas::{Look, PLOT_CLASS};
pub(crate) use chart::{Chart, MOST_SERIES, Series};
pub(crate) use heat_map::{HeatMap, Tile};
pub(crate) use map::draw_picture;
pub(crate) use scale::Ruler;
pub(crate) use timeline::draw_timeline;

/// A drawn plot.
#[derive(Clone)]
pub(crate) struct Plot {
    /// Its file's name without the extension, before it is made safe and unique.
    pub(crate) name: String,
    pub(crate) svg: String,
    /// It needs the page's whole width, and scrolls on a phone.
    pub(crate) wide: bool,
}

/// What a plot is called.
#[derive(Clone)]
pub(crate) struct Heading {
    pub(crate) file: String,
    pub(crate) title: String,
    /// The conditions under which it holds, so that a plot pasted elsewhere still says them.
    pub(crate) subtitle: String,
}

impl Heading {
    pub(crate) fn new(file: &str, title: impl Into<String>, subtitle: impl Into<String>) -> Self {
        Self { file: file.to_owned(), title: title.into(), subtitle: subtitle.into() }
    }

    /// Keeps the first `most` of a plot's lines or bars, and says so if that leaves any out.
    fn keep<T>(&mut self, items: &mut Vec<T>, most: usize) {
        if items.len() > most {
            self.title += &format!(" (the first {most} of {})", items.len());
            items.truncate(most);
        }
    }
}
