//! What was simulated: pictures of the maps, and how busy their streets were.

use crate::analysis::{Point, Study, metrics};
use crate::numbers::{figure, percent, rounded, tally};
use crate::plots::draw_picture;
use crate::report::document::{Cell, Section, TableOf};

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
        .column("Agents", |point| Cell::number(Some(point.agents() as f64), tally))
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
    section
}
