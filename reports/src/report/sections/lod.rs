//! What LOD saves, and what that costs in how the crowd behaves.

use std::collections::BTreeSet;

use super::columns::{awake_cell, name_cell};
use super::marks::{failed_bar, look};
use crate::analysis::{Axis, Metric, Point, Study, Subject, groups, label, metrics};
use crate::numbers::{change, count, figure, percent, times, with_interval};
use crate::plots::palette::TIER_COLOURS;
use crate::plots::{Bar, Bars, Chart, Heading, Plot, Ruler, Series};
use crate::report::document::{Cell, Section, TableOf};
use crate::results::LAYERS;
use crate::statistics::{Estimate, FALSE_ALARMS, Mean, average, ratio};

const TIERS: [&str; 4] = ["high", "medium", "low", "off"];
const AXES: [Axis; 2] = [Axis::Lod, Axis::Agents];

/// A combination with LOD on, and the same with it off.
struct Priced<'a> {
    on: &'a Point<'a>,
    off: &'a Point<'a>,
}

impl Priced<'_> {
    fn speed_up(&self) -> Option<Estimate> {
        let gain = ratio(&self.off.values(metrics::cost), &self.on.values(metrics::cost));
        (self.on.is_sound() && self.off.is_sound() && gain.value.is_finite()).then_some(gain)
    }

    /// The change from the same seed with LOD off, as a share.
    fn drift(&self, metric: Metric) -> Option<Estimate> {
        let seeds: Vec<[f64; 2]> = (self.on.trials.iter())
            .filter_map(|on| {
                let off = self.off.trials.iter().find(|off| off.seed == on.seed)?;
                Some([metric(on.measurement()?)?, metric(off.measurement()?)?])
            })
            .collect();
        let base = average(seeds.iter().map(|seed| seed[1])).filter(|&base| base > 0.0)?;
        let changes: Vec<f64> = seeds.iter().map(|[on, off]| (on - off) / base).collect();
        Some(Mean::of(&changes).estimate(FALSE_ALARMS))
    }
}

pub(super) fn section(study: &Study, subjects: &[Subject]) -> Section {
    let mut section = Section::new("lod", "The price of LOD");
    for subject in subjects {
        let slice = subject.slice(&[Axis::Lod]);
        let priced: Vec<Priced> = (groups(&slice, &[Axis::Lod]).into_iter())
            .filter(|rivals| Axis::Lod.is_default(rivals[0].combination))
            .flat_map(|rivals| {
                rivals[1..].iter().map(|&on| Priced { on, off: rivals[0] }).collect::<Vec<_>>()
            })
            .collect();
        if priced.is_empty() {
            continue;
        }
        let setting = subject.setting(&slice);
        if let Some(pair) = headline(&priced)
            && let Some(text) = sentence(pair)
        {
            section.answer("LOD", &text, &subject.setting(&[pair.on, pair.off]));
        }
        section.plot(saving_plot(
            study,
            Heading::new(
                &format!("lod saving {}", subject.name),
                "Time saved against agents awake",
                setting.clone(),
            ),
            &priced,
        ));
        section.plot(tier_plot(
            Heading::new(
                &format!("lod tiers {}", subject.name),
                "Agents in each tier at the end",
                setting.clone(),
            ),
            &priced,
        ));
        price_table(&mut section, &setting, &priced);
        period_table(&mut section, &priced);
    }
    section.note(
        "Awake is the share of agents due to move in a tick. Drift is the change from the same seed with LOD \
         off. Far agents skip avoidance, so overlap is given for the high tier too.",
    );
    section
}

/// The first LOD choice at its largest crowd.
fn headline<'a, 'b>(priced: &'b [Priced<'a>]) -> Option<&'b Priced<'a>> {
    let ran = priced.iter().filter(|pair| pair.speed_up().is_some());
    ran.min_by_key(|pair| {
        (Axis::Lod.order(pair.on.combination), std::cmp::Reverse(pair.on.agents()))
    })
}

fn sentence(pair: &Priced) -> Option<String> {
    let (gain, name) = (pair.speed_up()?, label(pair.on, &[Axis::Lod]));
    let speed = match gain.interval.is_some() && !gain.excludes(1.0) {
        true => {
            format!("makes no measurable difference to speed, at {}", with_interval(gain, times))
        }
        false => format!("runs {} as fast as LOD off", with_interval(gain, times)),
    };
    let mut text = format!("{name} {speed}, with {}.", pair.on.awake().unwrap_or_default());
    let drifts =
        [("goals completed", metrics::goal_rate as Metric), ("trip time", metrics::trip_seconds)];
    let drifts = drifts.map(|(what, metric)| {
        Some(format!("{} in {what}", with_interval(pair.drift(metric)?, change)))
    });
    let drifts = crate::numbers::listed(drifts.into_iter().flatten());
    text += &match drifts.is_empty() {
        true => " No goal or trip ended in the window, so its drift is unknown.".to_owned(),
        false => format!(" It drifts {drifts}."),
    };
    if pair.off.too_short_for_trips().is_some() {
        text += " The run was too short for the longer trips to end.";
    }
    Some(text)
}

fn saving_plot(study: &Study, heading: Heading, priced: &[Priced]) -> Plot {
    let on: Vec<&Point> = priced.iter().map(|pair| pair.on).collect();
    let series = |curve: Vec<&Point>| {
        let ours = priced.iter().filter(|pair| pair.on.combination.lod == curve[0].combination.lod);
        let mark = |pair: &Priced| {
            Some((100.0 * pair.on.mean(metrics::awake)?, Some(pair.speed_up()?.map(saved))))
        };
        Series {
            name: label(curve[0], &[Axis::Lod]),
            look: look(study, &[Axis::Lod], curve[0]),
            points: ours.filter_map(mark).collect(),
        }
    };
    let off = Series {
        name: label(priced[0].off, &[Axis::Lod]),
        look: look(study, &[Axis::Lod], priced[0].off),
        points: vec![(100.0, Some(Estimate::exact(0.0)))],
    };
    let series =
        std::iter::once(off).chain(groups(&on, &[Axis::Agents]).into_iter().map(series)).collect();
    let [x, y] =
        ["Agents awake (%)", "Time saved (% of the mean tick with LOD off)"].map(Ruler::linear);
    let tag = |pair: &Priced| {
        Some((
            100.0 * pair.on.mean(metrics::awake)?,
            saved(pair.speed_up()?.value),
            label(pair.on, &[Axis::Agents]),
        ))
    };
    let tags = priced
        .iter()
        .rev()
        .filter(|pair| pair.on.combination.lod == on[0].combination.lod)
        .filter_map(tag);
    Chart::new(heading, x, y, series).scattered(tags.collect()).draw()
}

/// The percentage of time that a speed-up saves.
fn saved(gain: f64) -> f64 {
    100.0 * (1.0 - 1.0 / gain)
}

fn tier_plot(heading: Heading, priced: &[Priced]) -> Plot {
    let bar = |pair: &Priced| {
        let tiers: [f64; 4] = std::array::from_fn(|tier| {
            pair.on.mean(|run| Some(run.tiers.to_array()[tier] as f64)).unwrap_or(0.0)
        });
        let total = tiers.iter().sum::<f64>().max(1.0);
        failed_bar(label(pair.on, &AXES), pair.on).unwrap_or_else(|| Bar {
            name: label(pair.on, &AXES),
            parts: tiers.map(|agents| agents / total).into_iter().zip(TIER_COLOURS).collect(),
            interval: None,
            figure: tiers.map(|agents| count(agents.round() as u64)).join(" / "),
        })
    };
    let legend = TIER_COLOURS.into_iter().zip(TIERS.map(String::from)).collect();
    Bars { heading, legend, bars: priced.iter().map(bar).collect() }.draw()
}

fn price_table(section: &mut Section, setting: &str, priced: &[Priced]) {
    let share = |point: &Point, metric: Metric| Cell::number(point.mean(metric), percent);
    let table = TableOf::new(format!("Against LOD off: {setting}"), priced)
        .column("LOD", |pair| {
            name_cell(if pair.off.is_sound() { pair.on } else { pair.off }, label(pair.on, &AXES))
        })
        .column("Speed-up", |pair| Cell::estimate(pair.speed_up(), times))
        .column("Time saved", |pair| {
            Cell::number(pair.speed_up().map(|gain| 1.0 - 1.0 / gain.value), percent)
        })
        .column("Awake|of agents", |pair| awake_cell(pair.on))
        .column("Drift|goals completed", |pair| {
            Cell::estimate(pair.drift(metrics::goal_rate), change)
        })
        .column("Drift|trip time", |pair| Cell::estimate(pair.drift(metrics::trip_seconds), change))
        .column("Overlap|high tier", |pair| share(pair.on, metrics::overlap_in_view))
        .column("Overlap|everyone", |pair| share(pair.on, metrics::overlap));
    section.table(table.in_summary(true).done());
}

fn period_table(section: &mut Section, priced: &[Priced]) {
    let Some(point) = headline(priced).map(|pair| pair.on) else { return };
    let named: BTreeSet<&String> = point
        .runs()
        .filter_map(|run| run.lod.as_ref())
        .flat_map(|lod| lod.periods.keys())
        .collect();
    let mut layers: Vec<&String> = named.into_iter().collect();
    layers
        .sort_by_key(|layer| LAYERS.iter().position(|name| name == layer).unwrap_or(LAYERS.len()));
    let caption =
        format!("Periods achieved, in ticks between an agent's updates: {}", label(point, &AXES));
    let mut table = TableOf::new(caption, &layers).column("Layer", |layer| Cell::text(*layer));
    for (tier, name) in TIERS.into_iter().enumerate() {
        let period = |layer: &String| {
            point.mean(|run| run.lod.as_ref()?.periods.get(layer)?.to_array()[tier])
        };
        table = table.column(&format!("{name}|tier"), |layer| Cell::number(period(layer), figure));
    }
    section.table(table.done());
}
