//! Navigation, avoidance, SIMD and scenario parameters, each varied alone.

use super::marks::rival_bars;
use super::standings::Standings;
use crate::analysis::{Axis, Study, Subject, metrics};
use crate::plots::Heading;
use crate::report::document::{Section, TableOf};

pub(super) fn section(study: &Study, subjects: &[Subject]) -> Section {
    let mut section = Section::new("choices", "Choices side by side");
    for subject in subjects {
        for axis in &subject.axes {
            let is_ours = match axis {
                Axis::Navigation | Axis::Avoidance | Axis::Simd => true,
                Axis::Parameter(_) => !has_own_section(subject),
                _ => false,
            };
            if is_ours {
                side_by_side(&mut section, study, subject, axis);
            }
        }
    }
    section
}

/// A growing policy belongs to the contest, and timed events to the worst frame.
fn has_own_section(subject: &Subject) -> bool {
    super::contest::policy_grows(subject)
        || subject.points.iter().any(|point| super::ticks::has_events(point))
}

fn side_by_side(section: &mut Section, study: &Study, subject: &Subject, axis: &Axis) {
    let rivals = subject.rivals(axis);
    if rivals.is_empty() {
        return;
    }
    let standings = Standings::new(subject, axis);
    let text = standings.verdict(metrics::cost, "the whole tick") + &standings.outcomes();
    section.heading(format!("{}: {}", axis.title(), subject.name));
    match axis {
        // It is the machine's doing, not a choice of architecture.
        Axis::Simd => section.text(text),
        _ => section.answer(&axis.title(), &text, &standings.setting(subject)),
    }
    let (file, setting) = (format!("{} {}", axis.name(), subject.name), subject.setting(&rivals));
    let heading = Heading::new(&file, "The whole tick, in mean ns per agent", setting.clone());
    section.plot(rival_bars(study, heading, &rivals, axis, metrics::cost));
    let axes = std::slice::from_ref(axis);
    let named: Vec<_> =
        rivals.iter().map(|&p| (super::marks::name_with_awake(p, axes), p)).collect();
    let heading = Heading::new(
        &format!("{file} by layer"),
        "By layer, in mean ns per agent-tick",
        setting.clone(),
    );
    section.plot(super::marks::layer_bars(heading, &named));
    let table = TableOf::new(format!("Cost beside outcome: {setting}"), &rivals)
        .named(&axis.title().replace('|', "¦"), axes)
        .timed("Cost|ns/agent-tick", metrics::cost)
        .p99()
        .outcomes()
        .averaged("Memory|peak", metrics::peak_bytes, crate::numbers::bytes);
    section.table(table.in_summary(*axis != Axis::Simd).done());
}
