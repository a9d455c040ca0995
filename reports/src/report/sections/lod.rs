//! What LOD saves, and what that costs in how the crowd behaves.

use std::collections::BTreeSet;

use super::caveats::asleep;
use super::columns::{awake_cell, name_cell};
use super::marks::{failed_bar, look};
use crate::analysis::{Axis, Metric, Point, Study, Subject, label, metrics, varying};
use crate::numbers::{change, count, figure, listed, percent, times, with_interval};
use crate::plots::palette::TIER_COLOURS;
use crate::plots::{Bar, Bars, Chart, Heading, Look, Plot, Ruler, Series};
use crate::report::document::{Cell, Section, TableOf};
use crate::results::LAYERS;
use crate::statistics::{Estimate, FALSE_ALARMS, Mean, average};

const TIERS: [&str; 4] = ["high", "medium", "low", "off"];

/// A combination with LOD on, and the same with it off.
struct Priced<'a> {
    on: &'a Point<'a>,
    off: &'a Point<'a>,
    /// The LOD choice, and any of its parameters that were set.
    setting: String,
}

impl<'a> Priced<'a> {
    /// LOD's parameters do nothing while it is off, so the run with it off need not share them.
    fn new(on: &'a Point<'a>, among: &[&'a Point<'a>]) -> Option<Self> {
        let is_baseline = |off: &&&Point| {
            Axis::Lod.is_default(off.combination) && varying(&[on, off]).iter().all(Axis::is_lod)
        };
        let baselines = among.iter().filter(is_baseline);
        let off = baselines.min_by_key(|off| (!off.is_sound(), varying(&[on, off]).len()))?;
        let parameters = on.combination.parameters.keys().cloned().map(Axis::Parameter);
        let axes = std::iter::once(Axis::Lod).chain(parameters.filter(Axis::is_lod));
        let setting = axes.map(|axis| on.label(&axis)).collect::<Vec<_>>().join(" · ");
        (!Axis::Lod.is_default(on.combination)).then_some(Self { on, off, setting })
    }

    fn name(&self) -> String {
        format!("{} · {}", self.setting, self.on.label(&Axis::Agents))
    }

    fn speed_up(&self) -> Option<Estimate> {
        self.off.over(self.on, metrics::cost)
    }

    /// The change from the same seed with LOD off, as a share.
    fn drift(&self, metric: Metric) -> Option<Estimate> {
        let off = self.off.by_seed(metric);
        let seeds: Vec<[f64; 2]> = (self.on.by_seed(metric).into_iter())
            .filter_map(|(seed, on)| Some([on, *off.get(&seed)?]))
            .collect();
        let base = average(seeds.iter().map(|seed| seed[1])).filter(|&base| base > 0.0)?;
        let changes: Vec<f64> = seeds.iter().map(|[on, off]| (on - off) / base).collect();
        Some(Mean::of(&changes).estimate(FALSE_ALARMS))
    }
}

pub(super) fn section(study: &Study, subjects: &[Subject]) -> Section {
    let mut section = Section::new("lod", "The price of LOD");
    for subject in subjects {
        let free: Vec<Axis> = subject.axes.iter().filter(|axis| axis.is_lod()).cloned().collect();
        let slice = subject.slice(&free);
        let priced: Vec<Priced> = slice.iter().filter_map(|on| Priced::new(on, &slice)).collect();
        if priced.is_empty() {
            continue;
        }
        let setting = subject.setting(&slice);
        for pair in largest_of_each(&priced) {
            if let Some(text) = sentence(pair) {
                section.answer("LOD", &text, &subject.setting(&[pair.on, pair.off]));
            }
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
        "An awake agent steers and avoids on every tick; a far one walks in long straight steps. Drift is the \
         change from the same seed with LOD off. Far agents skip avoidance, so overlap is given for the high tier too.",
    );
    section
}

fn by_setting<'a, 'b>(priced: &'b [Priced<'a>]) -> impl Iterator<Item = &'b [Priced<'a>]> {
    priced.chunk_by(|a, b| a.setting == b.setting)
}

/// Each LOD setting at the largest crowd that ran.
fn largest_of_each<'a, 'b>(priced: &'b [Priced<'a>]) -> impl Iterator<Item = &'b Priced<'a>> {
    by_setting(priced).filter_map(|sizes| sizes.iter().rfind(|pair| pair.speed_up().is_some()))
}

fn sentence(pair: &Priced) -> Option<String> {
    let (gain, name) = (pair.speed_up()?, &pair.setting);
    let ratio = with_interval(gain, times);
    let mut text = match gain.interval.is_some() && !gain.excludes(1.0) {
        true => format!("{name} ran {ratio} as fast as LOD off, which is within the noise"),
        false => format!("{name} runs {ratio} as fast as LOD off"),
    };
    text += &asleep(pair.on).map_or(".".to_owned(), |asleep| format!("; {asleep}."));
    let drifts =
        [("goals completed", metrics::goal_rate as Metric), ("trip time", metrics::trip_seconds)];
    let drifts = drifts.map(|(what, metric)| {
        Some(format!("{what} by {}", with_interval(pair.drift(metric)?, change)))
    });
    text += &match listed(drifts.into_iter().flatten()) {
        _ if pair.on.ends_as(pair.off).is_none() => {
            " The two share no seed, so its effect on behaviour is unknown.".to_owned()
        }
        none if none.is_empty() => {
            " No goal or trip ended in the window, so its effect on behaviour is unknown."
                .to_owned()
        }
        drifts => format!(" It changes {drifts}."),
    };
    if pair.off.too_short_for_trips().is_some() {
        text += " Long trips are missing from that, as the run ended before they did.";
    }
    let faults = listed(pair.on.faults());
    if !faults.is_empty() {
        text += &format!(" With it on, {faults}.");
    }
    Some(text)
}

fn saving_plot(study: &Study, heading: Heading, priced: &[Priced]) -> Plot {
    let series = |sizes: &[Priced]| {
        let mark = |pair: &Priced| {
            Some((100.0 * pair.on.mean(metrics::awake)?, Some(pair.speed_up()?.map(saved))))
        };
        let look = look(study, &[Axis::Lod], sizes[0].on);
        let earlier = by_setting(priced).take_while(|other| other[0].setting != sizes[0].setting);
        let alike =
            earlier.filter(|other| other[0].on.combination.lod == sizes[0].on.combination.lod);
        Series {
            name: sizes[0].setting.clone(),
            look: Look { shape: look.shape + alike.count(), ..look },
            points: sizes.iter().filter_map(mark).collect(),
        }
    };
    let off = Series {
        name: label(priced[0].off, &[Axis::Lod]),
        look: look(study, &[Axis::Lod], priced[0].off),
        points: vec![(100.0, Some(Estimate::exact(0.0)))],
    };
    let series = std::iter::once(off).chain(by_setting(priced).map(series)).collect();
    let [x, y] =
        ["Agents awake (%)", "Time saved (% of the mean tick with LOD off)"].map(Ruler::linear);
    let tag = |pair: &Priced| {
        Some((
            100.0 * pair.on.mean(metrics::awake)?,
            saved(pair.speed_up()?.value),
            label(pair.on, &[Axis::Agents]),
        ))
    };
    let tags = priced.iter().rev().filter_map(tag);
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
        failed_bar(pair.name(), pair.on).unwrap_or_else(|| Bar {
            name: pair.name(),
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
            name_cell(if pair.off.is_sound() { pair.on } else { pair.off }, pair.name())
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
    let Some(pair @ Priced { on: point, .. }) = largest_of_each(priced).next() else { return };
    let named: BTreeSet<&String> = point
        .runs()
        .filter_map(|run| run.lod.as_ref())
        .flat_map(|lod| lod.periods.keys())
        .collect();
    let mut layers: Vec<&String> = named.into_iter().collect();
    layers
        .sort_by_key(|layer| LAYERS.iter().position(|name| name == layer).unwrap_or(LAYERS.len()));
    let caption = format!("Periods achieved, in ticks between an agent's updates: {}", pair.name());
    let mut table = TableOf::new(caption, &layers).column("Layer", |layer| Cell::text(*layer));
    for (tier, name) in TIERS.into_iter().enumerate() {
        let period = |layer: &String| {
            point.mean(|run| run.lod.as_ref()?.periods.get(layer)?.to_array()[tier])
        };
        table = table.column(&format!("{name}|tier"), |layer| Cell::number(period(layer), figure));
    }
    section.table(table.done());
}
