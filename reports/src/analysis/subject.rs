//! One scenario on one setup, and the slices through it that vary one thing at a time.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{Axis, Point};

pub(crate) struct Subject<'a> {
    pub(crate) name: String,
    pub(crate) points: Vec<&'a Point<'a>>,
    /// The axes that vary, other than the crowd.
    pub(crate) axes: Vec<Axis>,
    /// The reference stack by rising crowd: the one nearest the defaults among those swept furthest.
    pub(crate) curve: Vec<&'a Point<'a>>,
}

impl<'a> Subject<'a> {
    pub(super) fn new(name: String, points: Vec<&'a Point<'a>>) -> Self {
        let axes: Vec<Axis> = varying(&points).into_iter().filter(|a| *a != Axis::Agents).collect();
        let curve = groups(&points, &[Axis::Agents]).into_iter().min_by_key(|curve| {
            let sizes = curve.iter().filter(|point| point.is_sound()).count();
            let oddness = axes.iter().filter(|axis| !axis.is_default(curve[0].combination)).count();
            (Reverse(sizes.min(2)), oddness, Reverse(sizes))
        });
        Self { name, axes, curve: curve.unwrap_or_default(), points }
    }

    /// Each stack by rising crowd.
    pub(crate) fn curves(&self) -> Vec<Vec<&'a Point<'a>>> {
        groups(&self.points, &[Axis::Agents])
    }

    /// The curve that says how many fit in a game, whose frame leaves the caches cold: `curve`'s
    /// own stack timed cold, or failing that the same at another SIMD level, or else `curve`.
    pub(crate) fn coldest(&self, curve: &[&'a Point<'a>]) -> Vec<&'a Point<'a>> {
        let sizes = |curve: &[&Point]| curve.iter().filter(|p| p.is_sound()).count().min(2);
        let changes = |other: &[&Point]| varying(&[other[0], curve[0]]);
        let stands_in = |other: &Vec<&Point>| {
            other[0].is_cold()
                && sizes(other) >= sizes(curve).max(1)
                && changes(other)
                    .iter()
                    .all(|a| matches!(a, Axis::Cache | Axis::Simd | Axis::Agents))
        };
        let cold = self.curves().into_iter().filter(stands_in);
        cold.min_by_key(|other| changes(other).contains(&Axis::Simd)).unwrap_or(curve.to_vec())
    }

    /// The points that differ only in `free` and the crowd: the slice with most choices, and of
    /// those the nearest to the reference stack. Empty if `free` is never varied alone.
    pub(crate) fn slice(&self, free: &[Axis]) -> Vec<&'a Point<'a>> {
        let with_crowd = [free, &[Axis::Agents]].concat();
        let choices = |slice: &[&Point]| groups(slice, &[Axis::Agents]).len();
        let slices = groups(&self.points, &with_crowd).into_iter().filter(|s| choices(s) > 1);
        let nearest = slices.min_by_key(|slice| {
            let all_failed = !slice.iter().any(|point| point.is_sound());
            (all_failed, Reverse(choices(slice)), self.distance(slice[0], free))
        });
        nearest.unwrap_or_default()
    }

    /// The slice along `axis` at one crowd size: the largest of those at which most choices ran.
    pub(crate) fn rivals(&self, axis: &Axis) -> Vec<&'a Point<'a>> {
        let free = std::slice::from_ref(axis);
        let sizes = groups(&self.slice(free), free).into_iter().filter(|rivals| rivals.len() > 1);
        let fullest = sizes.max_by_key(|rivals| {
            (
                rivals.len(),
                rivals.iter().filter(|point| point.is_sound()).count(),
                rivals[0].agents(),
            )
        });
        fullest.unwrap_or_default()
    }

    fn distance(&self, point: &Point, free: &[Axis]) -> usize {
        let reference = self.curve[0].combination;
        let differs = |axis: &&Axis| axis.value(point.combination) != axis.value(reference);
        self.axes.iter().filter(|axis| !free.contains(axis)).filter(differs).count()
    }

    /// The scenario, and what `points` have in common that a reader would not assume: a choice that
    /// is not the default, and whether LOD is on.
    pub(crate) fn setting(&self, points: &[&Point]) -> String {
        let (free, first) = (varying(points), points[0].combination);
        let worth_saying = |axis: &Axis| match axis {
            Axis::Lod => true,
            Axis::Agents => first.agents > 0,
            _ => !axis.is_default(first),
        };
        let held = every_axis(points).into_iter().filter(|a| !free.contains(a) && worth_saying(a));
        let words = held.map(|axis| points[0].label(&axis));
        std::iter::once(self.name.clone()).chain(words).collect::<Vec<_>>().join(", ")
    }

    /// The scenario by its own name, and the whole stack, with nothing left to be assumed.
    pub(crate) fn full_setting(&self, curve: &[&Point]) -> String {
        let mut names = curve.iter().flat_map(|p| &p.trials).map(|t| &t.provenance.scenario_name);
        let scenario = match names.find(|name| !name.is_empty()) {
            Some(name) if *name != self.name => format!("{name} ({})", self.name),
            _ => self.name.clone(),
        };
        let crowd = (curve.len() == 1).then(|| format!(", {}", curve[0].label(&Axis::Agents)));
        format!("{scenario}: {}{}", whole_stack(curve[0]), crowd.unwrap_or_default())
    }
}

/// Every choice and parameter of a point, the defaults too.
pub(crate) fn whole_stack(point: &Point) -> String {
    let axes = every_axis(&[point]).into_iter().filter(|axis| *axis != Axis::Agents);
    axes.map(|axis| axis.full_label(point.combination)).collect::<Vec<_>>().join(", ")
}

fn every_axis(points: &[&Point]) -> Vec<Axis> {
    let names: BTreeSet<_> = points.iter().flat_map(|p| p.combination.parameters.keys()).collect();
    let parameters = names.into_iter().cloned().map(Axis::Parameter);
    Axis::STACK.into_iter().chain(parameters).chain([Axis::Agents]).collect()
}

/// The axes on which some of the points differ.
pub(crate) fn varying(points: &[&Point]) -> Vec<Axis> {
    let differs = |axis: &Axis| {
        points
            .windows(2)
            .any(|pair| axis.value(pair[0].combination) != axis.value(pair[1].combination))
    };
    every_axis(points).into_iter().filter(differs).collect()
}

/// Splits points into groups whose members differ only in `free`, keeping their order.
pub(crate) fn groups<'a>(points: &[&'a Point<'a>], free: &[Axis]) -> Vec<Vec<&'a Point<'a>>> {
    let held: Vec<Axis> = varying(points).into_iter().filter(|axis| !free.contains(axis)).collect();
    let mut groups = BTreeMap::<_, Vec<&Point>>::new();
    for &point in points {
        let values: Vec<_> = held.iter().map(|axis| axis.order(point.combination)).collect();
        groups.entry((point.setup, &point.combination.scenario, values)).or_default().push(point);
    }
    groups.into_values().collect()
}

/// A point by its values on `axes`, or by its whole stack if there are none. Among more than two
/// axes only the values that are not the default are said, so that the name stays short.
pub(crate) fn label(point: &Point, axes: &[Axis]) -> String {
    let terse = axes.iter().filter(|axis| !matches!(axis, Axis::Agents | Axis::Cache)).count() > 2;
    let axes = if axes.is_empty() { &Axis::STACK[..5] } else { axes };
    let is_implied = |axis: &Axis| {
        axis.is_default(point.combination)
            && (terse || axes.len() > 1 && matches!(axis, Axis::Parameter(_)))
    };
    let mut said: Vec<String> =
        axes.iter().filter(|axis| !is_implied(axis)).map(|axis| point.label(axis)).collect();
    if axes.iter().all(|axis| is_implied(axis) || *axis == Axis::Agents) && said.len() < axes.len()
    {
        said.insert(0, "default stack".to_owned());
    }
    said.join(" · ")
}
