//! Tick time along a run, stacked by layer, with the scenario's events marked.

use plotters::series::AreaSeries;
use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, IN_MEMORY, Key, Look, MARGIN, TEXT, WIDTH};
use super::frame::{Frame, Room};
use super::lettering::{shortened, width};
use super::palette::{INK, LAYER_COLOURS};
use super::scale::{Ruler, Scale};
use super::{Heading, Plot};
use crate::analysis::{PARTS, part_name, parts_along};
use crate::results::Timeline;

/// `levels` are named times in milliseconds. The axis reaches at least `ceiling_ms`, so that
/// timelines shown together can share it.
pub(crate) fn draw_timeline(
    heading: &Heading,
    timeline: &Timeline,
    levels: &[(f64, String)],
    ceiling_ms: f64,
) -> Plot {
    Canvas::plot(heading, WIDTH, |canvas| draw_on(canvas, timeline, levels, ceiling_ms))
}

fn draw_on(canvas: &mut Canvas, timeline: &Timeline, levels: &[(f64, String)], ceiling_ms: f64) {
    let points = parts_along(timeline);
    let time = |point: usize| timeline.start_s + point as f64 * timeline.step_s;
    let stacked =
        |point: usize, layers: usize| points[point][..layers].iter().sum::<f32>() as f64 / 1e3;
    let used: Vec<usize> = (0..PARTS).filter(|&l| points.iter().any(|p| p[l] > 0.0)).collect();
    let window = time(0)..=time(points.len());
    let marks: Vec<_> =
        timeline.marks.iter().filter(|mark| window.contains(&mark.time_s)).take(24).collect();

    let keys: Vec<_> =
        used.iter().map(|&l| (Key::Fill(LAYER_COLOURS[l]), part_name(l).to_owned())).collect();
    canvas.legend(&keys);
    let ruler = Ruler::linear(&match timeline.ticks_per_point {
        0 | 1 => "Tick (ms)".to_owned(),
        ticks => format!("Slowest tick of every {ticks} (ms)"),
    });
    let heights = (0..points.len()).map(|point| stacked(point, PARTS)).chain([ceiling_ms]);
    let scales = [Scale::spanning(*window.start(), *window.end()), Scale::new(&ruler, heights)];
    let room = Room { height: 170.0, above: if marks.is_empty() { 0.0 } else { 18.0 }, levels };
    let mut frame = Frame::draw(canvas, scales, ["Simulated time (s)", &ruler.title], &room);

    let mut taken = 0.0;
    for mark in marks {
        let (x, _) = frame.at(mark.time_s, 0.0);
        canvas.dashed(
            [(x, frame.top - 6.0), (x, frame.bottom)],
            Look { colour: INK, shape: 0, dashes: 2 },
            0.75,
        );
        let name = shortened(&mark.name, TEXT, 200.0);
        let half = width(&name, TEXT) / 2.0;
        let centre = x.clamp(MARGIN + half, WIDTH - MARGIN - half);
        if centre - half >= taken {
            canvas.text(&name, (centre, frame.top - 16.0), HPos::Center, INK);
            taken = centre + half + 6.0;
        }
    }
    // Each layer is filled down to zero, the topmost first, so that no seam shows between them.
    for &layer in used.iter().rev() {
        let steps = (0..points.len()).flat_map(|point| {
            [point, point + 1].map(|edge| (time(edge), stacked(point, layer + 1)))
        });
        let area = AreaSeries::new(steps, 0.0, LAYER_COLOURS[layer]);
        frame.chart.draw_series(area).expect(IN_MEMORY);
    }
    frame.draw_levels(canvas);
}
