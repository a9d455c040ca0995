//! Widening the strips of a square in which two people could not pass.

use crate::map::Outline;
use geo::algorithm::buffer::{BufferStyle, LineJoin};
use geo::orient::Direction;
use geo::{Area, BooleanOps, Buffer, LineString, MultiPolygon, Orient};
use glam::DVec2;

/// Metres: half of the narrowest strip that is left as it is, and what a narrower one gains each side.
const MARGIN: f64 = 0.6;
/// Square metres. Less is the tip of a corner, which nobody walks through.
const SMALLEST: f64 = 0.5;

/// `None` if it has no narrow strip. A lawn drawn close to a square's edge often leaves one, and
/// people who meet in it stand for good.
pub(super) fn widened(outline: &Outline) -> Option<Outline> {
    let grown = |shape: &MultiPolygon, metres| {
        shape.buffer_with_style(BufferStyle::new(metres).line_join(LineJoin::Miter(0.5)))
    };
    let square = MultiPolygon(vec![outline.polygon().orient(Direction::Default)]);
    // A little more than it lost, so that rounding leaves no slivers along its sides.
    let roomy = grown(&grown(&square, -MARGIN), MARGIN + 0.01);
    let mut strips = square.difference(&roomy);
    strips.0.retain(|strip| strip.unsigned_area() >= SMALLEST);
    if strips.0.is_empty() {
        return None;
    }
    let strips = strips.orient(Direction::Default);
    let strips = strips.buffer_with_style(BufferStyle::new(MARGIN).line_join(LineJoin::Bevel));
    let [whole] = &square.union(&strips).0[..] else { return None };
    // A millimetre hides the last bits, in which the buffer's trigonometry can differ.
    let ring = |ring: &LineString| {
        ring.coords().map(|at| (DVec2::new(at.x, at.y) * 1e3).round() / 1e3).collect()
    };
    let holes = whole.interiors().iter();
    Outline::new(std::iter::once(whole.exterior()).chain(holes).map(ring).collect()).ok()
}
