//! A map with its crowd on it.

use plotters::style::text_anchor::HPos;

use super::canvas::{At, Canvas, Key, Look, MARGIN, WIDTH};
use super::palette::{GRID, INK, PAPER, PAVEMENT, SOFT, choice};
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
    // A hole is painted over its area, so the larger areas go first and islands and bridges last.
    let mut areas: Vec<_> = view.areas.iter().filter(|area| !area.is_empty()).collect();
    areas.sort_by_cached_key(|area| std::cmp::Reverse(extent(&area[0])));
    for (index, ring) in areas.into_iter().flat_map(|area| area.iter().enumerate()) {
        canvas.polygon(ring.iter().map(at), if index == 0 { PAVEMENT } else { PAPER });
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

fn extent(ring: &[[i16; 2]]) -> i64 {
    let span = |axis: usize| {
        let along = ring.iter().map(|corner| i64::from(corner[axis]));
        along.clone().max().unwrap_or(0) - along.min().unwrap_or(0)
    };
    span(0) * span(1)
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
