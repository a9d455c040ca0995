//! How many agents fit: tick time against crowd size.

use super::columns::{awake_cell, faults_cell};
use super::marks::{budget_levels, by_crowd, crowd_ruler, stack_axes};
use crate::analysis::{
    Axis, Capacity, Crossing, Metric, Point, Study, Subject, groups, label, metrics,
};
use crate::numbers::{count, figure, listed, plain, tally, times, with_interval};
use crate::plots::{Chart, Heading, MOST_SERIES, Plot, Ruler};
use crate::report::document::{Cell, Section, TableOf};

/// Past this multiple of the median, the p99 tick says more about spikes than about the crowd.
const SPIKY: f64 = 3.0;

pub(super) fn section(study: &Study, subjects: &[Subject]) -> Section {
    let mut section = Section::new("scaling", "How many agents fit");
    for (index, subject) in subjects.iter().enumerate() {
        let has_curves = subject.curves().iter().any(|curve| curve.len() > 1);
        if index > 0 && !has_curves {
            continue;
        }
        let (answer, setting) = (answer(study, subject), subject.setting(&subject.curve));
        if index == 0 {
            section.finding("How many fit", &answer, &setting);
        } else {
            section.heading(subject.name.clone());
            section.answer("How many fit", &answer, &setting);
        }
        plots(&mut section, study, subject, index == 0);
        table(&mut section, study, subject, index == 0);
    }
    section.note(
        "A crowd fits when its p99 tick does. Sizes between two measured crowds are interpolated; \
         ≥ and < mean that the sweep stopped there. Shaded bars and small figures are 95% intervals. \
         Awake, the limiting layer and the outcome are those of the measured crowd nearest the answer for the main budget.",
    );
    section
}

fn answer(study: &Study, subject: &Subject) -> String {
    let budget = study.budgets_ms()[0];
    let Some(capacity) = Capacity::measured(&subject.curve, budget) else {
        let trouble = subject.curve[0]
            .trouble()
            .map_or("had no agents".to_owned(), |t| format!("did not run ({t})"));
        return format!("These results cannot tell: the smallest crowd {trouble}.");
    };
    let ms = plain(budget);
    let mut text = match (subject.curve.as_slice(), capacity.nearest.typical(metrics::p99)) {
        ([_], Some(tick)) => format!(
            "The p99 tick is {} ms, {} a budget of {ms} ms. One crowd size cannot tell the largest that fits.",
            with_interval(tick, figure),
            match tick.interval {
                Some([low, high]) if low < budget && budget < high => "and may or may not fit",
                _ if tick.value > budget => "over",
                _ => "within",
            },
        ),
        _ => format!("A p99 tick of {ms} ms holds {}.{}", capacity.words(), limit(&capacity)),
    };
    text += &caveat(capacity.nearest);
    let spread = capacity.nearest.typical(|run| Some(run.tick_ms.p99 / run.tick_ms.p50));
    if let Some(spread) = spread.filter(|spread| spread.value > SPIKY) {
        text += &format!(" Spikes decide that: p99 is {} the median tick.", times(spread.value));
    }
    for curve in &with_lod(subject) {
        if let Some(capacity) = Capacity::measured(curve, budget) {
            let name = label(curve[0], &[Axis::Lod]);
            text +=
                &format!(" With {name} it holds {}.{}", capacity.words(), caveat(capacity.nearest));
        }
    }
    text
}

/// Why the answer is only a bound.
fn limit(capacity: &Capacity) -> String {
    match (capacity.crowd, capacity.stopped_by) {
        (_, Some(point)) => {
            format!(
                " The next size, {}, did not run ({}).",
                count(point.agents()),
                point.trouble().unwrap_or_default()
            )
        }
        (Crossing::AtLeast(_), _) => " No larger crowd was measured.".to_owned(),
        (Crossing::Under(_), _) => " No smaller crowd was measured.".to_owned(),
        (Crossing::About(_), _) => String::new(),
    }
}

/// What a reader must know before quoting a crowd of this size.
pub(super) fn caveat(point: &Point) -> String {
    let facts: Vec<String> = point.awake().into_iter().chain(point.faults()).collect();
    match facts.is_empty() {
        true => String::new(),
        false => format!(" At {} agents, the crowd has {}.", count(point.agents()), listed(facts)),
    }
}

/// The curves that differ from the reference in LOD alone.
fn with_lod<'a>(subject: &Subject<'a>) -> Vec<Vec<&'a Point<'a>>> {
    let only_lod = |curve: &Vec<&Point>| stack_axes(&[curve[0], subject.curve[0]]) == [Axis::Lod];
    subject.curves().into_iter().filter(|curve| curve.len() > 1).filter(only_lod).take(2).collect()
}

/// Every stack that was swept over sizes, if one plot can hold them; else the reference and its LODs.
fn lead_points<'a>(subject: &Subject<'a>) -> Vec<&'a Point<'a>> {
    let same_simd =
        |curve: &Vec<&Point>| curve[0].combination.simd == subject.curve[0].combination.simd;
    let curves: Vec<_> =
        subject.curves().into_iter().filter(|c| c.len() > 1 && same_simd(c)).collect();
    match curves.len() <= MOST_SERIES && stack_axes(&curves.concat()).len() <= 2 {
        true => curves.concat(),
        false => [subject.curve.clone(), with_lod(subject).concat()].concat(),
    }
}

pub(super) fn lead_plot(study: &Study, subject: &Subject) -> Option<Plot> {
    let points = lead_points(subject);
    (subject.curve.len() > 1)
        .then(|| tick_plot(study, subject, &points, "scaling", ("p99", metrics::p99)))
}

pub(super) fn tick_plot<'a>(
    study: &Study,
    subject: &Subject,
    points: &[&'a Point<'a>],
    file: &str,
    (name, metric): (&str, Metric),
) -> Plot {
    let axes = stack_axes(points);
    let by = if axes.is_empty() {
        String::new()
    } else {
        format!(", by {}", listed(axes.iter().map(Axis::name)))
    };
    let heading =
        Heading::new(file, format!("{name} tick against crowd size{by}"), subject.setting(points));
    let ruler = Ruler::log(&format!("{name} tick (ms)"));
    Chart::new(heading, crowd_ruler(), ruler, by_crowd(study, points, metric))
        .levels(budget_levels(study))
        .draw()
}

fn plots(section: &mut Section, study: &Study, subject: &Subject, leads: bool) {
    let (lead, name) = (lead_points(subject), &subject.name);
    if subject.curve.len() > 1 {
        if !leads {
            section.plot(tick_plot(
                study,
                subject,
                &lead,
                &format!("scaling {name}"),
                ("p99", metrics::p99),
            ));
        }
        section.plot(tick_plot(
            study,
            subject,
            &lead,
            &format!("scaling median {name}"),
            ("Median", metrics::p50),
        ));
        let heading = Heading::new(
            &format!("cost per agent {name}"),
            "Cost per agent against crowd size",
            subject.setting(&lead),
        );
        let series = by_crowd(study, &lead, metrics::cost);
        section.plot(
            Chart::new(heading, crowd_ruler(), Ruler::linear("Mean ns per agent-tick"), series)
                .draw(),
        );
    }
    let shown = stack_axes(&lead);
    for axis in subject.axes.iter().filter(|axis| !shown.contains(axis)) {
        let slice = subject.slice(std::slice::from_ref(axis));
        if groups(&slice, &[Axis::Agents]).iter().filter(|curve| curve.len() > 1).count() > 1 {
            let file = format!("scaling {} {name}", axis.name());
            section.plot(tick_plot(study, subject, &slice, &file, ("p99", metrics::p99)));
        }
    }
}

pub(super) fn capacity_cell(capacity: Option<Capacity>) -> Cell {
    match capacity {
        Some(capacity) => Cell::number(Some(capacity.crowd.agents()), |_| capacity.crowd.short())
            .noted(capacity.range_text()),
        None => Cell::text("✕").alarm_if(true),
    }
}

pub(super) fn rising_budgets(study: &Study) -> Vec<f64> {
    let mut budgets = study.budgets_ms().to_vec();
    budgets.sort_by(f64::total_cmp);
    budgets
}

fn table(section: &mut Section, study: &Study, subject: &Subject, leads: bool) {
    let mut curves = subject.curves();
    if curves.iter().any(|curve| curve.len() > 1) {
        curves.retain(|curve| curve.len() > 1);
    }
    let points = curves.concat();
    let axes = stack_axes(&points);
    let nearest = |curve: &[&Point], cell: &dyn Fn(&Point) -> Cell| {
        Capacity::measured(curve, study.budgets_ms()[0])
            .map_or_else(Cell::default, |c| cell(c.nearest))
    };
    let mut table = TableOf::new(
        format!("The largest crowd whose p99 tick fits: {}", subject.setting(&points)),
        &curves,
    )
    .column("Stack", |curve| Cell::text(label(curve[0], &axes)));
    for ms in rising_budgets(study) {
        table = table.column(&format!("In {} ms|agents", plain(ms)), |c| {
            capacity_cell(Capacity::measured(c, ms))
        });
    }
    let limiting =
        |point: &Point| Cell::text(point.limiting_layers().first().map_or("", |layer| layer.0));
    let table = table
        .column("Outcome at|agents", |c| {
            nearest(c, &|p| Cell::number(Some(p.agents() as f64), tally))
        })
        .column("Awake|of agents", |curve| nearest(curve, &awake_cell))
        .column("Goals|per agent-min", |c| {
            nearest(c, &|p| Cell::number(p.mean(metrics::goal_rate), figure))
        })
        .column("Progress|m/s", |c| {
            nearest(c, &|p| Cell::number(p.mean(metrics::progress), figure))
        })
        .column("Limiting layer", |curve| nearest(curve, &limiting))
        .column("Faults", |curve| nearest(curve, &faults_cell));
    section.table(table.in_summary(leads).done());
}
