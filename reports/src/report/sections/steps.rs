//! The layers added one at a time, from bare movement to the whole stack.

use super::columns::name_cell;
use super::marks::layer_bars;
use crate::analysis::{Point, Study, metrics};
use crate::numbers::{count, figure, times};
use crate::plots::Heading;
use crate::report::document::{Cell, Section, TableOf};
use crate::results::Role;
use crate::statistics::Estimate;

pub(super) fn section(study: &Study) -> Section {
    let mut section = Section::new("steps", "Adding the layers one at a time");
    let mut ladders = std::collections::BTreeMap::<_, Vec<&Point>>::new();
    for point in study.points.iter().filter(|p| matches!(p.combination.role, Role::Step { .. })) {
        ladders.entry((point.setup, point.agents())).or_default().push(point);
    }
    for ((setup, agents), steps) in ladders.into_iter().take(4) {
        let machine = if study.setups.len() > 1 {
            format!(" on {}", study.setup_name(setup))
        } else {
            String::new()
        };
        ladder(&mut section, &format!("{} agents{machine}", count(agents)), &steps);
    }
    section
}

fn name(point: &Point) -> String {
    match &point.combination.role {
        Role::Step { name, .. } => {
            point.awake().map_or(name.clone(), |awake| format!("{name} ({awake})"))
        }
        _ => String::new(),
    }
}

fn ladder<'a>(section: &mut Section, setting: &str, steps: &[&'a Point<'a>]) {
    let against_previous = |point: &Point| -> Option<Estimate> {
        let index = steps.iter().position(|step| std::ptr::eq(*step, point))?;
        point.over(steps[index.checked_sub(1)?], metrics::cost)
    };
    let cost = |point: &&Point| {
        let ns = figure(point.cost().filter(|_| point.is_sound())?);
        let level = against_previous(point)
            .is_some_and(|step| step.interval.is_some() && !step.excludes(1.0));
        let doubt = if level { ", a step within the noise" } else { "" };
        Some(match std::ptr::eq(*point, steps[0]) {
            true => format!("The cost starts at {ns} ns per agent-tick for {}.", name(point)),
            false => format!("Adding {} makes it {ns} ns{doubt}.", name(point)),
        })
    };
    let costs: Vec<String> = steps.iter().take(8).filter_map(cost).collect();
    if costs.len() > 1 {
        section.answer("Layer by layer", &costs.join(" "), setting);
    }
    let plus = |index: usize| if index == 0 { "" } else { "+ " };
    let named: Vec<_> =
        steps.iter().enumerate().map(|(i, &p)| (format!("{}{}", plus(i), name(p)), p)).collect();
    section.plot(layer_bars(
        Heading::new("steps", "Each step's stack, in mean ns per agent-tick", setting),
        &named,
    ));
    let table = TableOf::new(format!("What each step costs and buys: {setting}"), steps)
        .column("Step", |point| name_cell(point, name(point)))
        .column("Scenario", |point| Cell::text(&point.combination.scenario))
        .timed("Cost|ns/agent-tick", metrics::cost)
        .column("Against|the step before", |point| Cell::estimate(against_previous(point), times))
        .p99()
        .outcomes();
    section.table(table.in_summary(true).done());
}
