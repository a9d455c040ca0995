//! Names beside scattered points, wherever they cover nothing, and under the plot if nowhere does.

use plotters::style::text_anchor::HPos;

use super::canvas::{At, Canvas, TEXT};
use super::frame::Frame;
use super::lettering::{shortened, width};
use super::palette::{GREY, INK};
use crate::numbers::figure;

const HALF_HEIGHT: f64 = 8.0;
const MARKER_REACH: f64 = 4.5;
/// Steps of a line's height from the point. A name level with its point could pass for a neighbour's.
const RISES: [f64; 10] = [-1.0, 1.0, -2.0, 2.0, -3.0, 3.0, -4.0, 4.0, -5.0, 5.0];

/// Left, top, right and bottom.
type Bounds = [f64; 4];

fn overlap(a: &Bounds, b: &Bounds) -> bool {
    a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3]
}

pub(super) fn draw_tags(
    canvas: &mut Canvas,
    frame: &Frame,
    markers: &[At],
    tags: &[(f64, f64, String)],
) {
    let around =
        |&(x, y): &At| [x - MARKER_REACH, y - MARKER_REACH, x + MARKER_REACH, y + MARKER_REACH];
    let mut taken: Vec<Bounds> = markers.iter().map(around).collect();
    for &(y, _) in &frame.levels {
        taken.push([frame.left, y - 0.5, frame.right, y + 0.5]);
        taken.push([frame.right, y - HALF_HEIGHT, canvas.width, y + HALF_HEIGHT]);
    }
    // A leader may cross those, but not a name.
    let first_name = taken.len();
    for (across, up, whole_name) in tags {
        let ((x, y), name) = (frame.at(*across, *up), shortened(whole_name, TEXT, 280.0));
        let length = width(&name, TEXT);
        let places = RISES.into_iter().flat_map(|rise| {
            let middle = y + rise * (2.0 * HALF_HEIGHT + 1.0);
            [x + 7.0, x - 7.0 - length]
                .map(|left| [left, middle - HALF_HEIGHT, left + length, middle + HALF_HEIGHT])
        });
        let leader = |place: &Bounds| match place[1] > y {
            true => [x - 0.5, y + MARKER_REACH, x + 0.5, place[1] + HALF_HEIGHT],
            false => [x - 0.5, place[1] + HALF_HEIGHT, x + 0.5, y - MARKER_REACH],
        };
        let is_free = |place: &Bounds| {
            let inside = place[0] >= frame.left
                && place[2] <= canvas.width
                && place[1] >= frame.top - 4.0
                && place[3] <= frame.bottom + 4.0;
            let crosses_a_name =
                taken[first_name..].iter().any(|other| overlap(&leader(place), other));
            inside && !crosses_a_name && !taken.iter().any(|other| overlap(place, other))
        };
        // A name that lies over or under another point walls that point's own name in.
        let walled_in = |place: &Bounds| {
            markers.iter().filter(|marker| (place[0]..=place[2]).contains(&marker.0)).count()
        };
        let Some(place) = places.filter(is_free).min_by_key(walled_in) else {
            canvas.paragraph(&format!("At ({}, {}): {whole_name}", figure(*across), figure(*up)));
            continue;
        };
        let middle = place[1] + HALF_HEIGHT;
        let (side, align) = if place[0] > x { (1.0, HPos::Left) } else { (-1.0, HPos::Right) };
        let start = y + (middle - y).signum() * MARKER_REACH;
        canvas.line([(x, start), (x, middle), (x + 5.0 * side, middle)], GREY, 0.75);
        taken.push(leader(&place));
        canvas.text(&name, (x + 7.0 * side, middle), align, INK);
        taken.push(place);
    }
}
