//! What was simulated: pictures of the maps, how busy their streets were, and what got done.

use std::collections::BTreeSet;

use super::columns::agents_cell;
use crate::analysis::{Point, Study, Subject, metrics};
use crate::numbers::{figure, percent, rounded, tally};
use crate::plots::draw_picture;
use crate::report::document::{Cell, Section, TableOf};
use crate::results::PlaceUse;

const MOST_PICTURES: usize = 6;

pub(super) fn section(study: &Study) -> Section {
    let mut section = Section::new("crowd", "The crowd");
    let subjects = study.subjects();
    let mut pictures: Vec<_> = study.results.pictures.iter().collect();
    let place =
        |scenario: &str| subjects.iter().position(|s| s.curve[0].combination.scenario == scenario);
    pictures.sort_by_key(|picture| place(picture.scenario()).unwrap_or(usize::MAX));
    // Variants of a scenario share its map, and one picture of a map is enough.
    let mut maps = Vec::new();
    pictures.retain(|picture| {
        let is_new = !maps.contains(&&picture.whole.areas);
        maps.push(&picture.whole.areas);
        is_new
    });
    pictures
        .into_iter()
        .take(MOST_PICTURES)
        .flat_map(draw_picture)
        .for_each(|plot| section.plot(plot));

    let has_figures =
        |point: &&Point| point.is_sound() && point.runs().any(|run| run.town.is_some());
    let points: Vec<&Point> =
        subjects.iter().flat_map(|s| s.curve.iter().copied()).filter(has_figures).collect();
    let table = TableOf::new("How hard the benchmark is", &points)
        .column("Scenario", |point| Cell::text(study.place(point)))
        .column("Agents", |point| agents_cell(point))
        .averaged("Walking|of agents", |run| Some(run.town?.walking_share), percent)
        .averaged(
            "Density|per m² around a walker",
            |run| Some(run.town?.density_seen),
            |d| rounded(d, 2),
        )
        .column("Trip|mean s", |point| {
            let cut = point
                .too_short_for_trips()
                .map(|length| format!("only those under {} s", tally(length.round())));
            Cell::number(point.mean(metrics::trip_seconds), figure).noted(cut)
        })
        .averaged("Trip|p95 s", |run| run.town?.trip_p95_s, figure)
        .outcomes();
    section.table(table.done());
    for subject in subjects.iter().take(MOST_PICTURES) {
        goals_by_kind(&mut section, subject);
        places_by_kind(&mut section, subject);
    }
    section
}

/// A total can hold up while one goal is never reached, so each has its row.
fn goals_by_kind(section: &mut Section, subject: &Subject) {
    let Some(&point) = subject.curve.iter().rfind(|point| point.is_sound()) else { return };
    let runs = subject.points.iter().flat_map(|point| point.runs());
    let names: BTreeSet<&String> = runs.flat_map(|run| run.outcome.goals_by_kind.keys()).collect();
    let rate = |goal: &str| point.mean(|run| metrics::rate_of_goal(run, goal)).unwrap_or(0.0);
    let mut goals: Vec<(&String, f64)> = names.into_iter().map(|it| (it, rate(it))).collect();
    goals.sort_by(|a, b| b.1.total_cmp(&a.1));
    let all: f64 = goals.iter().map(|goal| goal.1).sum();
    let caption = format!("Goals completed, by kind: {}", subject.setting(&[point]));
    let table = TableOf::new(caption, &goals)
        .column("Goal", |goal| Cell::text(goal.0))
        .column("Completed|per agent-min", |goal| Cell::number(Some(goal.1), figure))
        .column("Share|of all goals", |goal| {
            Cell::number((all > 0.0).then(|| goal.1 / all), percent)
        });
    section.table(table.done());
}

fn places_by_kind(section: &mut Section, subject: &Subject) {
    let Some(&point) = subject.curve.iter().rfind(|point| point.is_sound()) else { return };
    let kinds: BTreeSet<&String> = point.runs().flat_map(|run| run.outcome.places.keys()).collect();
    let kinds: Vec<_> = kinds.into_iter().collect();
    let cell = |kind: &str, pick: fn(&PlaceUse) -> Option<f64>| {
        Cell::number(point.mean(|run| pick(run.outcome.places.get(kind)?)), figure)
    };
    let table = TableOf::new(format!("Places, by kind: {}", subject.setting(&[point])), &kinds)
        .column("Place", |kind| Cell::text(*kind))
        .column("Served|people a minute", |kind| cell(kind, |it| Some(it.per_minute)))
        .column("Wait|mean s", |kind| cell(kind, |it| (it.waited > 0).then_some(it.mean_wait_s)))
        .column("Wait|longest s", |kind| {
            cell(kind, |it| (it.waited > 0).then_some(it.longest_wait_s))
        })
        .column("Gave up|times", |kind| cell(kind, |it| Some(it.gave_up as f64)))
        .column("Load|people a batch", |kind| cell(kind, |it| it.mean_load));
    section.table(table.done());
}
