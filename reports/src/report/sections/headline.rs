//! The sentences that say how many agents fit.

use super::caveats::{asleep, cache_state, caveat};
use super::marks::stack_axes;
use crate::analysis::{Axis, Capacity, Crossing, Point, Subject, label, metrics};
use crate::numbers::{count, figure, listed, plain, times, with_interval};
use crate::statistics::Estimate;

/// Past this multiple of the median, the p99 tick says more about spikes than about the crowd.
const SPIKY: f64 = 3.0;
const MOST_LOD_SETTINGS: usize = 2;

/// How many fit in `budget` milliseconds, and the scenario and stack for which that holds.
pub(super) fn answer(subject: &Subject, budget: f64) -> (String, String) {
    let curve = subject.coldest(&subject.curve);
    let setting = subject.full_setting(&curve);
    let Some(capacity) = Capacity::measured(&curve, budget) else {
        let trouble =
            curve[0].trouble().map_or("had no agents".to_owned(), |t| format!("did not run ({t})"));
        return (format!("These results cannot tell: the smallest crowd {trouble}."), setting);
    };
    let mut text = match (curve.as_slice(), capacity.nearest.typical(metrics::p99)) {
        ([point], Some(tick)) => one_size(point, tick, budget),
        _ => largest_crowd(&curve, &capacity, budget),
    };
    text += &caveat(capacity.nearest);
    let spread = capacity.nearest.typical(|run| Some(run.tick_ms.p99 / run.tick_ms.p50));
    if let Some(spread) = spread.filter(|spread| spread.value > SPIKY) {
        text += &format!(" Spikes set the limit: p99 is {} the median tick.", times(spread.value));
    }
    (text, setting)
}

fn one_size(point: &Point, tick: Estimate, budget: f64) -> String {
    let verdict = match tick.interval {
        Some([low, high]) if low < budget && budget < high => "may or may not fit",
        _ if tick.value > budget => "does not fit",
        _ => "fits",
    };
    let warm = point.typical(metrics::warm_p99).map(|it| format!("; {} ms warm", figure(it.value)));
    format!(
        "This crowd {verdict} in {} ms: its p99 tick is {} ms {}{}. One crowd size cannot tell how \
         many more or fewer would, so sweep two or more.",
        plain(budget),
        with_interval(tick, figure),
        cache_state(point),
        warm.unwrap_or_default(),
    )
}

fn largest_crowd<'a>(curve: &[&'a Point<'a>], capacity: &Capacity, budget: f64) -> String {
    let warm = Capacity::if_warm(curve, budget, Estimate::exact(1.0))
        .map(|warm| format!("; {} with warm ones", warm.crowd.words()));
    format!(
        "A p99 tick of {} ms holds {} {}{}.{}",
        plain(budget),
        capacity.words(),
        cache_state(curve[0]),
        warm.unwrap_or_default(),
        limit(capacity),
    )
}

/// Why the answer is only a bound.
fn limit(capacity: &Capacity) -> String {
    match (capacity.crowd, capacity.stopped_by) {
        (_, Some(point)) => format!(
            " The next size, {}, did not run ({}).",
            count(point.agents()),
            point.trouble().unwrap_or_default()
        ),
        (Crossing::AtLeast(_), _) => " No larger crowd was measured.".to_owned(),
        (Crossing::Under(_), _) => " No smaller crowd was measured.".to_owned(),
        (Crossing::About(_), _) => String::new(),
    }
}

/// The curves that differ from `base` in LOD and its settings alone.
pub(super) fn with_lod<'a>(subject: &Subject<'a>, base: &[&Point]) -> Vec<Vec<&'a Point<'a>>> {
    let only_lod = |curve: &Vec<&Point>| {
        let axes = stack_axes(&[curve[0], base[0]]);
        curve.len() > 1 && !axes.is_empty() && axes.iter().all(Axis::is_lod)
    };
    subject.curves().into_iter().filter(only_lod).take(MOST_LOD_SETTINGS).collect()
}

/// How many fit with each LOD setting, against a run that differs in nothing else. Where the
/// headline is that of another SIMD level, the reference stack's own answer comes first.
pub(super) fn other_stacks(subject: &Subject, budget: f64) -> Option<(String, String)> {
    let cold = subject.coldest(&subject.curve);
    let base = if with_lod(subject, &cold).is_empty() { &subject.curve } else { &cold };
    let lods = with_lod(subject, base);
    let capacity = Capacity::measured(base, budget).filter(|_| base.len() > 1)?;
    let mut axes = stack_axes(&[base[0], cold[0]]);
    axes.retain(|axis| *axis == Axis::Simd);
    if lods.is_empty() && axes.is_empty() {
        return None;
    }
    let mut text = String::new();
    if !std::ptr::eq(base[0], cold[0]) {
        axes.push(Axis::Lod);
        let (stack, ms) = (listed(axes.iter().map(|axis| base[0].label(axis))), plain(budget));
        text += &format!("With {stack}, {ms} ms holds {}.", capacity.words());
    }
    text.extend(lods.iter().filter_map(|curve| lod_sentence(curve, base, budget)));
    if text.is_empty() {
        return None;
    }
    let text = format!("{} That is {}.", text.trim_start(), cache_state(base[0]));
    Some((text, subject.setting(&[base.clone(), lods.concat()].concat())))
}

fn lod_sentence<'a>(curve: &[&'a Point<'a>], base: &[&Point], budget: f64) -> Option<String> {
    let capacity = Capacity::measured(curve, budget)?;
    let (point, name) = (capacity.nearest, label(curve[0], &stack_axes(&[curve[0], base[0]])));
    if !matches!(capacity.crowd, Crossing::AtLeast(_)) {
        return Some(format!(" With {name} it holds {}.{}", capacity.words(), caveat(point)));
    }
    // A bound beside the other's answer would read as the size of the gain, so the ticks are given.
    let tick = |point: &Point| Some(figure(point.typical(metrics::p99)?.value));
    let rival = base.iter().find(|other| other.agents() == point.agents() && other.is_sound());
    let against = rival.and_then(|&rival| Some(format!(" instead of {} ms", tick(rival)?)));
    let facts = listed(asleep(point).into_iter().chain(point.faults()));
    Some(format!(
        " With {name} the sweep never reached the limit: its largest crowd, {}, had a p99 tick of {} ms{}{}.",
        count(point.present()),
        tick(point)?,
        against.unwrap_or_default(),
        if facts.is_empty() { facts } else { format!(", and {facts}") },
    ))
}
