//! Which choice on an axis costs least, in a sentence that claims no more than the repeats show.

use crate::analysis::{Axis, Metric, Point, Subject, groups, metrics};
use crate::numbers::{change, listed, times, with_interval};
use crate::statistics::{FALSE_ALARMS, Mean, Standing, rank};

/// An interval that reaches this ratio says nothing worth quoting.
const HOPELESS: f64 = 10.0;

/// The choices on one axis, ranked over the crowd sizes at which they all ran.
pub(super) struct Standings<'a> {
    axis: Axis,
    /// For each choice that ran, its points at those sizes.
    entrants: Vec<Vec<&'a Point<'a>>>,
    /// Choices that ran at no size.
    absent: Vec<&'a Point<'a>>,
}

impl<'a> Standings<'a> {
    pub(super) fn new(subject: &Subject<'a>, axis: &Axis) -> Self {
        let curves = groups(&subject.slice(std::slice::from_ref(axis)), &[Axis::Agents]);
        let ran_at =
            |curve: &[&Point], size: u64| curve.iter().any(|p| p.agents() == size && p.is_sound());
        let (curves, absent): (Vec<_>, Vec<_>) =
            curves.into_iter().partition(|c| c.iter().any(|p| p.is_sound()));
        let shared = |point: &&Point| curves.iter().all(|curve| ran_at(curve, point.agents()));
        let entrants =
            curves.iter().map(|curve| curve.iter().copied().filter(shared).collect::<Vec<_>>());
        Self {
            axis: axis.clone(),
            entrants: entrants.filter(|points| !points.is_empty()).collect(),
            absent: absent.into_iter().map(|curve| curve[0]).collect(),
        }
    }

    /// The conditions of the ranking.
    pub(super) fn setting(&self, subject: &Subject) -> String {
        match self.entrants.first().map_or(0, Vec::len) {
            0 => subject.name.clone(),
            1 => subject.setting(&self.entrants.concat()),
            sizes => format!(
                "{}, averaged over {sizes} crowd sizes",
                subject.setting(&self.entrants.concat())
            ),
        }
    }

    fn means(&self, metric: Metric) -> Option<Vec<Mean>> {
        let pooled = |points: &Vec<&Point>| {
            let means: Option<Vec<Mean>> =
                points.iter().map(|p| Mean::of_logs(&p.values(metric))).collect();
            Some(Mean::pooled(&means?))
        };
        self.entrants.iter().map(pooled).collect::<Option<Vec<_>>>().filter(|means| means.len() > 1)
    }

    fn name(&self, entrant: usize) -> String {
        self.axis.label(self.entrants[entrant][0].combination)
    }

    /// A sentence on `what`, such as "the whole tick".
    pub(super) fn verdict(&self, metric: Metric, what: &str) -> String {
        let Some(standings) = self.means(metric).map(|means| rank(&means)) else {
            return format!(
                "These results cannot tell: fewer than two choices have a time for {what} at one crowd size."
            );
        };
        if standings.iter().any(|standing| standing.ratio.interval.is_none()) {
            return format!("One repeat cannot tell which choice is cheapest in {what}.");
        }
        let (behind, level): (Vec<Standing>, Vec<Standing>) =
            standings.iter().partition(|s| s.is_measurably_behind());
        let names = listed(level.iter().map(|standing| self.name(standing.entrant)));
        if behind.is_empty() {
            let reach =
                level[1..].iter().map(|standing| standing.ratio.ends()[1]).fold(1.0, f64::max);
            let doubt = match reach < HOPELESS {
                true => format!("a gap of up to {} could hide in the noise", times(reach)),
                false => {
                    "the repeats are too few or too noisy to rule out even a large gap".to_owned()
                }
            };
            return format!(
                "In {what} there is no measurable difference between {names}; {doubt}."
            );
        }
        let costs =
            listed(behind.iter().map(|s| {
                format!("{} costs {}", self.name(s.entrant), with_interval(s.ratio, times))
            }));
        match level.len() {
            1 => format!("In {what}, {names} is cheapest; {costs}."),
            _ => format!(
                "In {what} there is no measurable difference between {names}; against {}, {costs}.",
                self.name(level[0].entrant)
            ),
        }
    }

    /// What the choices achieved, a sentence or two, since the cheapest may be doing less.
    pub(super) fn outcomes(&self) -> String {
        let mut text = self.achievements();
        for (entrant, points) in self.entrants.iter().enumerate() {
            let faults = points[points.len() - 1].faults();
            if !faults.is_empty() && !self.move_alike() {
                text += &format!(" With {}, the crowd has {}.", self.name(entrant), listed(faults));
            }
        }
        for point in &self.absent {
            let name = self.axis.label(point.combination);
            text +=
                &format!(" With {name}, it did not run ({}).", point.trouble().unwrap_or_default());
        }
        text
    }

    /// Whether the choices gave the same state on every seed.
    fn move_alike(&self) -> bool {
        let hashes = |points: &Vec<&'a Point<'a>>| -> Vec<&str> {
            points
                .iter()
                .flat_map(|point| point.runs())
                .map(|run| run.state_hash.as_str())
                .collect()
        };
        self.entrants.len() > 1
            && self.entrants.windows(2).all(|pair| hashes(&pair[0]) == hashes(&pair[1]))
    }

    fn achievements(&self) -> String {
        if self.move_alike() {
            return " The crowd is identical under each.".to_owned();
        }
        let measures: [(Metric, &str); 2] =
            [(metrics::goal_rate, "goals completed"), (metrics::progress, "walking progress")];
        let Some((means, what)) =
            measures.into_iter().find_map(|(m, what)| Some((self.means(m)?, what)))
        else {
            return String::new();
        };
        let gap = |entrant: usize| {
            means[entrant].minus(means[0]).estimate(FALSE_ALARMS / (means.len() - 1) as f64)
        };
        let unlike: Vec<_> =
            (1..means.len()).filter(|&entrant| gap(entrant).excludes(0.0)).collect();
        let changes = unlike
            .iter()
            .map(|&e| format!("{} with {}", change(gap(e).value.exp_m1()), self.name(e)));
        match unlike.len() {
            0 if gap(1).interval.is_none() => String::new(),
            0 => format!(" There is no measurable difference in {what}."),
            _ => {
                // Given one policy, all selectors give one crowd.
                let why =
                    if self.axis == Axis::Selector { ", as their policies differ" } else { "" };
                format!(
                    " Against {}, the change in {what} is {}{why}.",
                    self.name(0),
                    listed(changes)
                )
            }
        }
    }
}
