//! The claim that lanes and forces scale a hundred times further than a navmesh, A* and RVO.

use super::caveats::cache_state;
use super::scaling::tick_plot;
use crate::analysis::{Axis, Capacity, Crossing, Point, Study, Subject, groups, metrics, varying};
use crate::numbers::{count, plain, times, with_interval};
use crate::report::document::{Section, TableOf};

const CLAIMED: f64 = 100.0;
const AXES: [Axis; 2] = [Axis::Navigation, Axis::Avoidance];

pub(super) fn section(study: &Study, subjects: &[Subject]) -> Section {
    let mut section = Section::new("claim", "Lanes and forces against navmesh and ORCA");
    for subject in subjects {
        let slice = subject.slice(&AXES);
        let [ours, classic] =
            [("lanes", "force"), ("navmesh", "orca")].map(|(navigation, avoidance)| {
                let uses = |p: &&Point| {
                    p.combination.navigation == navigation && p.combination.avoidance == avoidance
                };
                slice.iter().copied().filter(uses).collect::<Vec<_>>()
            });
        if ours.is_empty() || classic.is_empty() {
            continue;
        }
        let both = [ours.as_slice(), &classic].concat();
        let cold = [&ours, &classic].map(|curve| subject.coldest(curve));
        let like_for_like = varying(&[cold[0][0], cold[1][0]]);
        let reach =
            match like_for_like.contains(&Axis::Cache) || like_for_like.contains(&Axis::Simd) {
                true => reach(study, &ours, &classic),
                false => reach(study, &cold[0], &cold[1]),
            };
        let text = format!("{} {reach}", cost(&both));
        section.answer("Lanes against navmesh", &text, &subject.setting(&both));
        if ours.len() > 1 {
            for (file, metric) in [
                ("claim", ("p99", metrics::p99 as _)),
                ("claim median", ("Median", metrics::p50 as _)),
            ] {
                section.plot(tick_plot(
                    study,
                    subject,
                    &both,
                    &format!("{file} {}", subject.name),
                    metric,
                ));
            }
        }
        let rows = groups(&both, &AXES).concat();
        let table = TableOf::new(format!("Cost beside outcome: {}", subject.setting(&both)), &rows)
            .named("Stack", &[Axis::Navigation, Axis::Avoidance, Axis::Agents])
            .timed("Cost|ns/agent-tick", metrics::cost)
            .p99()
            .outcomes();
        section.table(table.done());
    }
    section.note(
        "Published figures for Unreal give about 100 agents with a navmesh, A* and RVO, and 10,000 or more \
         with lanes and forces. Those are whole engine frames; this is the AI alone, with the same decision layers on both sides.",
    );
    section
}

/// At the largest crowd at which both ran.
fn cost<'a>(both: &[&'a Point<'a>]) -> String {
    let measured = |pair: Vec<&'a Point<'a>>| {
        Some((pair.get(1)?.over(pair[0], metrics::cost)?, pair[0].present()))
    };
    let Some((gap, agents)) = groups(both, &AXES).into_iter().rev().find_map(measured) else {
        return "The two never ran to the end at the same crowd size.".to_owned();
    };
    let doubt = if gap.interval.is_some() && !gap.excludes(1.0) {
        ", which is within the noise"
    } else {
        ""
    };
    format!(
        "A navmesh with ORCA costs {} as much as lanes with forces at {} agents{doubt}.",
        with_interval(gap, times),
        count(agents)
    )
}

fn reach<'a>(study: &Study, ours: &[&'a Point<'a>], classic: &[&'a Point<'a>]) -> String {
    let (budget, caches) = (study.budgets_ms()[0], cache_state(ours[0]));
    let (Some(ours), Some(classic)) =
        (Capacity::measured(ours, budget), Capacity::measured(classic, budget))
    else {
        return "These results cannot tell how much further either scales.".to_owned();
    };
    let factor = ours.crowd.agents() / classic.crowd.agents();
    let fits = format!(
        "In {} ms, lanes hold {} agents and the navmesh {}",
        plain(budget),
        ours.crowd.words(),
        classic.crowd.words()
    );
    // The least and the most that the factor could be, given noise and the ends of the sweep.
    let bound = |above: Crossing, below: Crossing, least: bool| {
        let (floor, ceiling) = if least { (above, below) } else { (below, above) };
        let known =
            !matches!(floor, Crossing::Under(_)) && !matches!(ceiling, Crossing::AtLeast(_));
        known.then(|| above.agents() / below.agents())
    };
    let [[our_low, our_high], [their_low, their_high]] =
        [&ours, &classic].map(|c| c.range.unwrap_or([c.crowd; 2]));
    let verdict = match (bound(our_low, their_high, true), bound(our_high, their_low, false)) {
        (Some(least), _) if least >= CLAIMED => "The claim of 100× holds here.",
        (_, Some(most)) if most < CLAIMED => "The claim of 100× does not hold here.",
        _ => "It would take more sizes or seeds to settle the claim of 100×.",
    };
    match (ours.crowd, classic.crowd) {
        (Crossing::About(_), Crossing::About(_)) => {
            format!("{fits}, {caches}. Lanes hold {} as many. {verdict}", times(factor))
        }
        _ => format!("{fits}, {caches}. {verdict}"),
    }
}
