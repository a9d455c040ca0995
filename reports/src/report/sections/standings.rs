//! Which choice on an axis costs least, in sentences that hold for every pair that they name.

use crate::analysis::{Axis, Metric, Point, Subject, metrics};
use crate::numbers::{listed, percent, times, with_interval};
use crate::statistics::Ranking;

/// An interval that reaches this ratio says nothing worth quoting.
const HOPELESS: f64 = 10.0;

/// The choices on one axis, ranked at the crowd size of [`Subject::rivals`], so that the sentences
/// and a table of those rivals give the same figures.
pub(super) struct Standings<'a> {
    axis: Axis,
    entrants: Vec<&'a Point<'a>>,
    /// Choices that did not run to the end.
    absent: Vec<&'a Point<'a>>,
}

impl<'a> Standings<'a> {
    pub(super) fn new(subject: &Subject<'a>, axis: &Axis) -> Self {
        let (entrants, absent) = subject.rivals(axis).into_iter().partition(|p| p.is_sound());
        Self { axis: axis.clone(), entrants, absent }
    }

    /// The conditions of the ranking.
    pub(super) fn setting(&self, subject: &Subject) -> String {
        match [self.entrants.as_slice(), &self.absent].concat().as_slice() {
            [] => subject.name.clone(),
            rivals => subject.setting(rivals),
        }
    }

    fn ranking(&self, metric: Metric) -> Option<Ranking> {
        Ranking::new(&self.entrants.iter().map(|point| point.by_seed(metric)).collect::<Vec<_>>())
    }

    fn name(&self, entrant: usize) -> String {
        self.axis.label(self.entrants[entrant].combination)
    }

    /// Sentences on `what`, such as "the whole tick".
    pub(super) fn verdict(&self, metric: Metric, what: &str) -> String {
        let Some(ranking) = self.ranking(metric) else {
            return format!("There is no ranking: not every choice has a time for {what}.");
        };
        if !ranking.knows_the_noise() {
            return format!("One seed cannot tell which choice is cheapest in {what}.");
        }
        let leaders = ranking.leaders();
        let names = listed(leaders.iter().map(|&leader| self.name(leader)));
        // Each of the rest is set against the cheapest leader that it is measurably behind.
        let behind = |leader: usize| {
            let is_its = |entrant: &&usize| {
                leaders.iter().find(|&&other| ranking.differ(other, **entrant)) == Some(&leader)
            };
            let cost = |(index, &entrant): (usize, &usize)| {
                let ratio = with_interval(ranking.ratio(entrant, leader), times);
                match index {
                    0 => format!("{} costs {ratio} as much", self.name(entrant)),
                    _ => format!("{} {ratio}", self.name(entrant)),
                }
            };
            listed(ranking.order.iter().filter(is_its).enumerate().map(cost))
        };
        if let [leader] = leaders[..] {
            return format!("In {what}, {names} is cheapest; {}.", behind(leader));
        }
        let mut text = format!("In {what} there is no measurable difference between {names}");
        let pairs = leaders.iter().flat_map(|&a| leaders.iter().map(move |&b| (a, b)));
        text += &match pairs.map(|(a, b)| ranking.ratio(a, b).ends()[1]).fold(1.0, f64::max) {
            reach if reach < HOPELESS => {
                format!(", though the noise could hide a gap of {}.", times(reach))
            }
            _ => ", though the noise could hide even a large gap.".to_owned(),
        };
        for &leader in &leaders {
            let costs = behind(leader);
            if !costs.is_empty() {
                text += &format!(" Against {}, {costs}.", self.name(leader));
            }
        }
        text
    }

    /// What the choices achieved, a sentence or two, since the cheapest may be doing less.
    pub(super) fn outcomes(&self) -> String {
        let mut text = self.achievements();
        for (entrant, point) in self.entrants.iter().enumerate() {
            let faults = listed(point.faults());
            if !faults.is_empty() && !self.move_alike() {
                text += &format!(" With {}, {faults}.", self.name(entrant));
            }
        }
        for point in &self.absent {
            let (name, trouble) = (point.label(&self.axis), point.trouble().unwrap_or_default());
            text += &format!(" With {name} it did not run ({trouble}).");
        }
        text
    }

    /// Whether the choices gave the same state on every seed.
    fn move_alike(&self) -> bool {
        self.entrants.len() > 1
            && self.entrants.windows(2).all(|pair| pair[0].ends_as(pair[1]) == Some(true))
    }

    fn achievements(&self) -> String {
        if self.move_alike() {
            return " The crowd is identical under each.".to_owned();
        }
        let measures: [(Metric, &str, &str, [&str; 2]); 2] = [
            (metrics::goal_rate, "goals completed", "completes", ["more goals", "fewer goals"]),
            (metrics::progress, "walking speed", "walks", ["faster", "slower"]),
        ];
        let ranked = measures.into_iter().find_map(|it| Some((self.ranking(it.0)?, it)));
        let Some((ranking, (_, what, does, [more, less]))) = ranked else { return String::new() };
        let gap = |entrant: usize| {
            let other = (0..entrant).find(|&other| ranking.differ(other, entrant))?;
            let change = ranking.ratio(entrant, other).value - 1.0;
            let (size, way) = (percent(change.abs()), if change > 0.0 { more } else { less });
            let [name, other] = [entrant, other].map(|it| self.name(it));
            Some(format!("{size} {way} with {name} than with {other}"))
        };
        match listed((1..self.entrants.len()).filter_map(gap)) {
            _ if !ranking.knows_the_noise() => String::new(),
            gaps if gaps.is_empty() => format!(" There is no measurable difference in {what}."),
            // Given one policy, all selectors give one crowd.
            gaps if self.axis == Axis::Selector => {
                format!(" Their policies differ, so the crowd {does} {gaps}.")
            }
            gaps => format!(" The crowd {does} {gaps}."),
        }
    }
}
