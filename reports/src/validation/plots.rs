//! Simulated against measured people: speed by density, and flow by door width.

use super::{Check, Point, ROLES, Realism, Role, Validation};
use plotters::coord::{Shift, types::RangedCoordf64};
use plotters::prelude::*;
use std::error::Error;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawn = Result<(), Box<dyn Error>>;
type Placed<'a> = Vec<(f64, &'a Check)>;

// From Okabe and Ito's palette, which is safe for colour blindness.
const SIMULATED: RGBColor = RGBColor(0, 114, 178);
const HELD_OUT: RGBColor = RGBColor(213, 94, 0);
const MEASURED: RGBColor = RGBColor(40, 40, 40);
const FAINT: RGBColor = RGBColor(150, 150, 150);
const FONT: &str = "sans-serif";
/// Pixels.
const NOTE_HEIGHT: u32 = 20;

pub(super) fn all(validation: &Validation) -> Vec<(&'static str, String)> {
    let placed = |pick: fn(Point) -> Option<f64>| -> Placed<'_> {
        validation.checks.iter().filter_map(|check| Some((pick(check.point?)?, check))).collect()
    };
    let one_way = placed(|point| if let Point::OneWay(x) = point { Some(x) } else { None });
    let two_way = placed(|point| if let Point::TwoWay(x) = point { Some(x) } else { None });
    let doors = placed(|point| if let Point::Door(x) = point { Some(x) } else { None });
    let title = |what: &str| format!("{what}: {} against measured people", validation.avoidance);
    let corridors =
        sheet(&title("Walking speed"), 1040, &[&one_way[..], &two_way].concat(), |area| {
            let (left, right) = area.split_horizontally(520);
            corridor(&left, "One-way corridor", &one_way)?;
            corridor(&right, "Two-way corridor", &two_way)
        });
    let doors = sheet(&title("Flow through a door"), 720, &doors, |area| door(area, &doors));
    let plots = [("corridors.svg", corridors), ("doors.svg", doors)];
    plots.into_iter().filter_map(|(name, svg)| Some((name, svg?))).collect()
}

/// A titled picture with the errors and the source at its foot, unless there are no points.
fn sheet(
    title: &str,
    width: u32,
    points: &Placed<'_>,
    draw: impl Fn(&Area<'_>) -> Drawn,
) -> Option<String> {
    let source = format!("Source: {}", points.first()?.1.source);
    let errors = Realism::of(points.iter().map(|&(_, check)| check));
    let errors = errors.iter().map(|realism| format!("Simulated, {realism}"));
    let notes: Vec<String> = errors.chain(ROLES.map(String::from)).chain([source]).collect();
    let foot = NOTE_HEIGHT * notes.len() as u32 + 10;
    let mut svg = String::new();
    let drawn: Drawn = (|| {
        let root = SVGBackend::with_string(&mut svg, (width, 470 + foot)).into_drawing_area();
        root.fill(&WHITE)?;
        root.draw_text(title, &(FONT, 23).into_font().color(&MEASURED), (16, 12))?;
        for (note, top) in notes.iter().zip((478..).step_by(NOTE_HEIGHT as usize)) {
            root.draw_text(note, &(FONT, 14).into_font().color(&MEASURED), (16, top))?;
        }
        draw(&root.margin(44, foot, 0, 0))?;
        Ok(root.present()?)
    })();
    drawn.expect("drawing into a string cannot fail");
    Some(svg)
}

fn axes<'a, 'b>(
    area: &'a Area<'b>,
    caption: &str,
    [x, y]: [(&str, f64, f64); 2],
) -> Result<Chart<'a, 'b>, Box<dyn Error>> {
    let mut chart = ChartBuilder::on(area)
        .caption(caption, (FONT, 18))
        .margin(4)
        .margin_right(20)
        .x_label_area_size(46)
        .y_label_area_size(58)
        .build_cartesian_2d(x.1..x.2, y.1..y.2)?;
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0).bold_line_style(FAINT.mix(0.25)).label_style((FONT, 16));
    mesh.x_desc(x.0).y_desc(y.0).draw()?;
    Ok(chart)
}

fn highest(points: &Placed<'_>, at_least: f64) -> f64 {
    points
        .iter()
        .map(|(_, check)| check.value * 1.08)
        .filter(|value| value.is_finite())
        .fold(at_least, f64::max)
}

fn corridor(area: &Area<'_>, caption: &str, points: &Placed<'_>) -> Drawn {
    let ranges = [("Density (people/m²)", 0.0, 3.5), ("Speed (m/s)", 0.0, highest(points, 2.4))];
    let mut chart = axes(area, caption, ranges)?;
    let weidmann = (1..=70)
        .map(|step| f64::from(step) * 0.05)
        .map(|density| (density, 1.34 * (1.0 - (-1.913 * (1.0 / density - 1.0 / 5.4)).exp())));
    chart
        .draw_series(LineSeries::new(weidmann, FAINT.stroke_width(2)))?
        .label("Weidmann's curve")
        .legend(|(x, y)| PathElement::new([(x, y), (x + 16, y)], FAINT.stroke_width(2)));
    figures(&mut chart, points, SeriesLabelPosition::UpperRight)
}

fn door(area: &Area<'_>, points: &Placed<'_>) -> Drawn {
    let ranges = [
        ("Width (m)", 0.7, 2.7),
        ("Flow (people per metre per second)", 0.0, highest(points, 2.6)),
    ];
    figures(&mut axes(area, "", ranges)?, points, SeriesLabelPosition::LowerRight)
}

/// Measurements with the range that passes, the simulated points, and the legend.
fn figures<'a, 'b: 'a>(
    chart: &mut Chart<'a, 'b>,
    points: &Placed<'_>,
    legend: SeriesLabelPosition,
) -> Drawn {
    let bars = points.iter().filter_map(|(x, check)| {
        Some(ErrorBar::new_vertical(*x, check.low?, check.measured?, check.high?, MEASURED, 12))
    });
    chart
        .draw_series(bars)?
        .label("Measured, and the range that passes")
        .legend(|(x, y)| Circle::new((x + 8, y), 6, MEASURED));
    let unmeasured = points.iter().filter(|(_, check)| check.measured.is_none());
    let ranges = unmeasured.filter_map(|(x, check)| Some([(*x, check.low?), (*x, check.high?)]));
    chart
        .draw_series(ranges.map(|ends| PathElement::new(ends, FAINT.mix(0.4).stroke_width(6))))?
        .label("Range that passes, not measured")
        .legend(|(x, y)| {
            PathElement::new([(x + 8, y - 6), (x + 8, y + 6)], FAINT.mix(0.4).stroke_width(6))
        });
    let finite = |role| {
        let points =
            points.iter().filter(move |(_, check)| check.role == role && check.value.is_finite());
        points.map(|(x, check)| (*x, check.value))
    };
    chart
        .draw_series(finite(Role::Fitted).map(|at| Circle::new(at, 4, SIMULATED.filled())))?
        .label("Simulated, fitted")
        .legend(|(x, y)| Circle::new((x + 8, y), 4, SIMULATED.filled()));
    chart
        .draw_series(finite(Role::HeldOut).map(|at| TriangleMarker::new(at, 6, HELD_OUT.filled())))?
        .label("Simulated, held out")
        .legend(|(x, y)| TriangleMarker::new((x + 8, y), 6, HELD_OUT.filled()));
    let mut labels = chart.configure_series_labels();
    labels
        .position(legend)
        .label_font((FONT, 15))
        .background_style(WHITE.mix(0.9))
        .border_style(FAINT);
    Ok(labels.draw()?)
}
