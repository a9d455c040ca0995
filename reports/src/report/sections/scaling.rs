//! How many agents fit: tick time against crowd size.

use super::columns::{awake_cell, faults_cell};
use super::headline::{answer, other_stacks, with_lod};
use super::marks::{budget_levels, by_crowd, crowd_ruler, stack_axes};
use crate::analysis::{Axis, Capacity, Metric, Point, Study, Subject, groups, label, metrics};
use crate::numbers::{figure, listed, plain, tally};
use crate::plots::{Chart, Heading, MOST_SERIES, Plot, Ruler};
use crate::report::document::{Block, Cell, Section, TableOf};
use crate::statistics::Estimate;

pub(super) fn section(study: &Study, subjects: &[Subject]) -> Section {
    let mut section = Section::new("scaling", "How many agents fit");
    for (index, subject) in subjects.iter().enumerate() {
        let has_curves = subject.curves().iter().any(|curve| curve.len() > 1);
        if index > 0 && !has_curves {
            continue;
        }
        let budget = study.budgets_ms()[0];
        let (text, setting) = answer(subject, budget);
        if index == 0 {
            section.finding("How many fit", &text, &setting);
        } else {
            section.heading(subject.name.clone());
            section.answer("How many fit", &text, &setting);
        }
        match other_stacks(subject, budget) {
            Some((text, setting)) if index == 0 => section.finding("Other stacks", &text, &setting),
            Some((text, setting)) => section.blocks.push(Block::Answer(text, setting)),
            None => {}
        }
        plots(&mut section, study, subject, index == 0);
        table(&mut section, study, subject, index == 0);
    }
    section.note(
        "A crowd fits when its p99 tick does. Only agents present in the timed window count. Sizes between \
         two measured crowds are interpolated; ≥ and < mean that the sweep stopped there. Shaded bars and \
         small figures are 95% intervals. A game runs with cold caches, so it will fit fewer than a warm row \
         says. The columns after the budgets describe the measured crowd nearest the answer for the main budget.",
    );
    section
}

/// Every stack that was swept over sizes, if one plot can hold them; else the reference and its
/// LODs. The curve behind the headline is always among them.
fn lead_points<'a>(subject: &Subject<'a>) -> Vec<&'a Point<'a>> {
    let headline = subject.coldest(&subject.curve);
    let is_headline = |curve: &[&Point]| std::ptr::eq(curve[0], headline[0]);
    let same_simd =
        |curve: &[&Point]| curve[0].combination.simd == subject.curve[0].combination.simd;
    let mut curves = subject.curves();
    curves.retain(|curve| curve.len() > 1 && (same_simd(curve) || is_headline(curve)));
    // Colour and dashes tell two axes apart. A stand-in's SIMD level and its caches go together.
    let most_axes = if same_simd(&headline) { 2 } else { 3 };
    if curves.len() > MOST_SERIES || stack_axes(&curves.concat()).len() > most_axes {
        curves = [vec![subject.curve.clone()], with_lod(subject, &subject.curve)].concat();
        if !is_headline(&subject.curve) {
            curves.extend([vec![headline.clone()], with_lod(subject, &headline)].concat());
        }
    }
    curves.concat()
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

/// The crowd that a cold curve would fit with warm caches, and nothing for a warm curve.
pub(super) fn warm_cell<'a>(curve: &[&'a Point<'a>], ms: f64, slowdown: Estimate) -> Cell {
    Capacity::if_warm(curve, ms, slowdown).map_or_else(Cell::default, |it| capacity_cell(Some(it)))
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
    curves.sort_by_key(|curve| !curve[0].is_cold());
    let (points, budget) = (curves.concat(), study.budgets_ms()[0]);
    let mut axes = stack_axes(&points);
    axes.retain(|axis| *axis != Axis::Cache);
    let nearest = |curve: &[&Point], cell: &dyn Fn(&Point) -> Cell| {
        Capacity::measured(curve, budget).map_or_else(Cell::default, |c| cell(c.nearest))
    };
    let mut table = TableOf::new(
        format!("The largest crowd whose p99 tick fits: {}", subject.setting(&points)),
        &curves,
    )
    .column("Stack", |curve| Cell::text(label(curve[0], &axes)))
    .column("Caches", |curve| Cell::text(curve[0].combination.cache.name()));
    for ms in rising_budgets(study) {
        table = table.column(&format!("In {} ms|agents", plain(ms)), |c| {
            capacity_cell(Capacity::measured(c, ms))
        });
    }
    let limiting =
        |point: &Point| Cell::text(point.limiting_layers().first().map_or("", |layer| layer.0));
    let table = table
        .column(&format!("If warm|agents in {} ms", plain(budget)), |curve| {
            warm_cell(curve, budget, Estimate::exact(1.0))
        })
        .column("Measured at|agents", |c| {
            nearest(c, &|p| Cell::number(Some(p.present() as f64), tally))
        })
        .column("p99 tick|ms", |c| {
            nearest(c, &|p| {
                let seen = p.typical(metrics::p99_as_seen);
                Cell::number(p.typical(metrics::p99).map(|tick| tick.value), figure)
                    .noted(seen.map(|seen| format!("{} as seen", figure(seen.value))))
            })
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
