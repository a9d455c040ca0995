//! A map with its crowd on it.

use plotters::style::text_anchor::HPos;

use super::canvas::{At, Canvas, Key, Look, MARGIN, WIDTH};
use super::palette::{GRID, INK, PAVEMENT, SOFT, choice};
use super::{Heading, Plot};
use crate::numbers::{count, plain};
use crate::results::{Picture, VIEW_STEPS, View};

const SIDE: f64 = WIDTH - 2.0 * MARGIN;

/// The whole map, and the close-up if there is one.
pub(crate) fn draw_picture(picture: &Picture) -> Vec<Plot> {
    let name = &picture.scenario;
    let draw = |view: &View, file: &str, title: String, frame: Option<&View>| {
        let drawn = view.walking.len() + view.standing.len();
        let mut subtitle =
            format!("{} agents at {} s", count(view.agents), plain(picture.time_s.round()));
        if (drawn as u64) < view.agents {
            subtitle += &format!(", of which {} are drawn", count(drawn));
        }
        Canvas::plot(&Heading::new(&format!("{file} {name}"), title, subtitle), WIDTH, |canvas| {
            draw_view(canvas, view, frame);
            canvas.paragraph(picture.credit.as_deref().unwrap_or_default());
        })
    };
    let whole = draw(&picture.whole, "crowd", name.clone(), picture.close_up.as_ref());
    let close_up = picture
        .close_up
        .iter()
        .map(|v| draw(v, "close-up", format!("{name}: a busy corner"), None));
    std::iter::once(whole).chain(close_up).collect()
}

fn draw_view(canvas: &mut Canvas, view: &View, close_up: Option<&View>) {
    let [wide, high] = view.size_m.map(f64::from);
    let per_metre = SIDE / wide.max(high);
    let radius = f64::from(view.radius_m) * per_metre;
    let dot = |place| Key::Marker(Look { colour: choice(place), shape: 0, dashes: 0 });
    let keys = [
        (dot(0), "walking", &view.walking),
        (dot(5), "standing", &view.standing),
        (Key::Fill(choice(2)), "place", &view.places),
    ];
    let mut keys: Vec<_> = keys
        .into_iter()
        .filter(|key| !key.2.is_empty())
        .map(|key| (key.0, key.1.to_owned()))
        .collect();
    keys.push((Key::Fill(PAVEMENT), "walkable".to_owned()));
    canvas.legend(&keys);

    let (top, bottom) = (canvas.y, canvas.y + high * per_metre);
    let per_step = SIDE / f64::from(VIEW_STEPS);
    let at =
        |&[x, y]: &[i16; 2]| (MARGIN + f64::from(x) * per_step, bottom - f64::from(y) * per_step);
    for area in &view.areas {
        canvas.polygon(without_holes(area).iter().map(at), PAVEMENT);
    }
    let half = (0.35 * per_metre).clamp(0.9, 3.5);
    for (x, y) in view.places.iter().map(at) {
        canvas.rectangle((x - half, y - half), (x + half, y + half), choice(2));
    }
    for (people, colour) in [(&view.standing, choice(5)), (&view.walking, choice(0))] {
        people.iter().for_each(|person| canvas.disc(at(person), radius.max(0.75), colour));
    }
    canvas.line(outline((MARGIN, top), (MARGIN + wide * per_metre, bottom)), GRID, 1.0);
    if let Some(inner) = close_up {
        let [x, y] = [0, 1].map(|a| f64::from(inner.origin_m[a] - view.origin_m[a]) * per_metre);
        let side = f64::from(inner.size_m[0]) * per_metre;
        let within = |x: f64, y: f64| {
            (MARGIN + x.clamp(0.0, wide * per_metre), (bottom - y).clamp(top, bottom))
        };
        canvas.line(outline(within(x, y), within(x + side, y + side)), INK, 1.25);
    }
    canvas.y = bottom + 4.0;
    draw_scale_bar(canvas, per_metre, radius >= 0.75);
}

/// One ring that fills an outline and leaves its holes clear, so that a storey below shows through
/// them. It goes out to each hole, round it against the outline's winding, and back.
fn without_holes(area: &[Vec<[i16; 2]>]) -> Vec<[i16; 2]> {
    let Some((outline, holes)) = area.split_first() else { return Vec::new() };
    let closed = |ring: &[[i16; 2]]| ring.iter().chain(ring.first()).copied().collect::<Vec<_>>();
    let (mut ring, winding) = (closed(outline), twice_the_area(outline).signum());
    for hole in holes {
        let mut round = closed(hole);
        if twice_the_area(hole).signum() == winding {
            round.reverse();
        }
        ring.extend(round.iter().chain(outline.first()));
    }
    ring
}

/// Negative for a ring that runs clockwise.
fn twice_the_area(ring: &[[i16; 2]]) -> i64 {
    let corners = ring.iter().map(|corner| corner.map(i64::from));
    corners.clone().zip(corners.cycle().skip(1)).map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum()
}

fn outline((x0, y0): At, (x1, y1): At) -> [At; 5] {
    [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)]
}

fn draw_scale_bar(canvas: &mut Canvas, per_metre: f64, to_scale: bool) {
    let most = 120.0 / per_metre;
    let decade = 10_f64.powf(most.log10().floor());
    let metres =
        [5.0, 2.0].into_iter().map(|step| step * decade).find(|&m| m <= most).unwrap_or(decade);
    let (end, y) = (MARGIN + metres * per_metre, canvas.y + 9.0);
    canvas.line([(MARGIN, y - 3.0), (MARGIN, y + 2.0), (end, y + 2.0), (end, y - 3.0)], INK, 1.0);
    canvas.text(&format!("{} m", plain(metres)), (end + 6.0, y), HPos::Left, SOFT);
    let size = if to_scale { "People are to scale" } else { "People are drawn larger than life" };
    canvas.text(size, (canvas.width - MARGIN, y), HPos::Right, SOFT);
    canvas.y += 20.0;
}

#[cfg(test)]
mod tests {
    use super::{twice_the_area, without_holes};

    #[test]
    fn a_hole_that_winds_either_way_is_left_unpainted() {
        let outline = vec![[0, 0], [10, 0], [10, 10], [0, 10]];
        let anticlockwise = vec![[1, 1], [3, 1], [3, 3], [1, 3]];
        let clockwise = vec![[5, 5], [5, 8], [8, 8], [8, 5]];
        let ring = without_holes(&[outline, anticlockwise, clockwise]);
        assert_eq!(twice_the_area(&ring), 2 * (100 - 4 - 9));
    }
}
