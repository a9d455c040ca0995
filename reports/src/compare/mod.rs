//! What changed between two sets of results, and whether it is a regression.

mod outcome;
mod text;
mod time;
mod verdict;
mod warnings;
mod work;

use std::collections::{BTreeMap, BTreeSet};

use self::outcome::OutcomeChange;
use self::time::TimeChange;
use self::verdict::{Doubt, Verdict};
use self::work::WorkChange;
use crate::analysis::{Axis, PARTS, Point, Study, label, metrics, part_name, varying};
use crate::numbers::counted;
use crate::results::{Cache, Combination, Results, ResultsError, Role, Trial};

/// Standard deviations of a count of chance events, past which a reshuffled crowd is no excuse.
const BEYOND_CHANCE: f64 = 3.0;

/// What a comparison judges, besides outcomes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum By {
    /// Tick times, which hold only for the machine that took them.
    #[default]
    Time,
    /// Operation counts, which are the same on any machine.
    Work,
}

/// The changes between two sets of results. Its `Display` is the text of `throng compare`.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// Reasons why the two sides may not be comparable.
    pub warnings: Vec<String>,
    by: By,
    threshold: f64,
    rows: Vec<Row>,
    /// The median tick over all rows, if there are several.
    overall_time: Option<TimeChange>,
    /// The costs that changed over all rows, if there are several.
    overall_work: Vec<WorkChange>,
}

/// One combination that both sides hold.
#[derive(Clone, Debug)]
struct Row {
    name: String,
    /// What went wrong on the old side and on the new.
    trouble: [Option<String>; 2],
    /// What that amounts to, or the lack of anything to compare.
    status: Verdict,
    p50: Option<TimeChange>,
    p99: Option<TimeChange>,
    /// The layer that changed most, and by how many nanoseconds per agent-tick.
    layer: (&'static str, f64),
    work: Vec<WorkChange>,
    /// None if the sides share no seed.
    same_state: Option<bool>,
    outcomes: Vec<OutcomeChange>,
}

impl Row {
    fn times(&self) -> impl Iterator<Item = &TimeChange> {
        self.p50.iter().chain(&self.p99)
    }

    fn verdicts(&self) -> impl Iterator<Item = Verdict> {
        (self.times().filter_map(TimeChange::concern))
            .chain(self.work.iter().filter_map(|work| work.verdict))
            .chain(self.outcomes.iter().map(|outcome| outcome.verdict))
            .chain([self.status])
    }

    fn regressed(&self) -> bool {
        self.verdicts().any(|verdict| verdict == Verdict::Regressed)
    }

    fn doubts(&self) -> impl Iterator<Item = Doubt> {
        self.verdicts().filter_map(Verdict::doubt)
    }
}

impl Comparison {
    /// Whether anything got worse past the threshold and beyond doubt: a time or a count, an
    /// outcome, or a run that now fails.
    pub fn regressed(&self) -> bool {
        self.verdicts().any(|verdict| verdict == Verdict::Regressed)
    }

    /// Whether nothing is proven worse, but something may be.
    fn inconclusive(&self) -> bool {
        !self.regressed() && self.doubts().next().is_some()
    }

    fn verdicts(&self) -> impl Iterator<Item = Verdict> {
        (self.rows.iter().flat_map(Row::verdicts))
            .chain(self.overall_time.iter().filter_map(TimeChange::concern))
            .chain(self.overall_work.iter().filter_map(|work| work.verdict))
    }

    fn doubts(&self) -> impl Iterator<Item = Doubt> {
        self.verdicts().filter_map(Verdict::doubt)
    }
}

type Pair<'a> = [&'a Point<'a>; 2];

/// [`compare_by`] time.
pub fn compare(old: &Results, new: &Results, threshold: f64) -> Result<Comparison, ResultsError> {
    compare_by(By::Time, old, new, threshold)
}

/// Compares every combination that `old` and `new` share. `threshold` is the share by which a time,
/// a count or an outcome may worsen, such as 0.05.
pub fn compare_by(
    by: By,
    old: &Results,
    new: &Results,
    threshold: f64,
) -> Result<Comparison, ResultsError> {
    if !(threshold.is_finite() && threshold >= 0.0) {
        let cause = format!("the threshold is {threshold}, but must be a number, zero or more");
        return Err(ResultsError::new(cause));
    }
    let merged = [old, new].map(|side| Results::merge([side.clone()]));
    let studies = [Study::new(&merged[0]), Study::new(&merged[1])];
    let pairs = pair_up(&studies);
    if pairs.is_empty() {
        let [old, new] = studies.each_ref().map(|study| counted(study.points.len(), "combination"));
        return Err(ResultsError::new(format!(
            "nothing to compare: the old results hold {old} and the new {new}, with none in \
             common; run the same sweep for both, or set unlike ones side by side with `throng report`"
        )));
    }
    let axes =
        [Axis::Agents].into_iter().chain(varying(&pairs.iter().map(|p| p[1]).collect::<Vec<_>>()));
    let axes: Vec<Axis> = axes.collect::<BTreeSet<_>>().into_iter().collect();
    let row = |&pair: &Pair| Row {
        name: row_name(&studies[1], pair[1], &axes),
        trouble: pair.map(Point::trouble),
        status: status(pair, by),
        p50: None,
        p99: None,
        layer: most_changed_layer(pair),
        work: Vec::new(),
        same_state: pair[0].ends_as(pair[1]),
        outcomes: match pair.iter().all(|point| point.is_sound()) {
            true => outcome::changes(pair, threshold, pairs.len()),
            false => Vec::new(),
        },
    };
    let mut comparison = Comparison {
        warnings: warnings::all(&studies, &pairs, by),
        by,
        threshold,
        rows: pairs.iter().map(row).collect(),
        overall_time: None,
        overall_work: Vec::new(),
    };
    match by {
        By::Time => comparison.judge_times(&pairs),
        By::Work => comparison.judge_work(&pairs),
    }
    Ok(comparison)
}

impl Comparison {
    fn judge_times(&mut self, pairs: &[Pair]) {
        let [p50, p99] =
            [metrics::p50, metrics::p99].map(|metric| time::changes(pairs, metric, self.threshold));
        for ((row, &pair), (p50, p99)) in
            self.rows.iter_mut().zip(pairs).zip(p50.into_iter().zip(p99))
        {
            (row.p50, row.p99) = (p50, p99.map(|p99| p99.unless_unsettled(pair)));
        }
        self.overall_time = time::overall(pairs, self.threshold);
    }

    fn judge_work(&mut self, pairs: &[Pair]) {
        let mut whole = Vec::new();
        for (row, &pair) in self.rows.iter_mut().zip(pairs) {
            if row.trouble == [None, None] {
                row.work = work::changes(&[pair], self.threshold, pairs.len());
                whole.push(pair);
            }
        }
        if whole.len() > 1 {
            self.overall_work = work::changes(&whole, self.threshold, 1);
            self.overall_work.retain(|work| work.verdict.is_some());
        }
    }
}

fn status(pair @ [old, new]: Pair, by: By) -> Verdict {
    match by {
        By::Time if old.is_sound() && !new.is_sound() => Verdict::Regressed,
        By::Time => Verdict::Same,
        By::Work if new.failed() && !old.failed() => Verdict::Regressed,
        By::Work if old.failed() => Verdict::Same,
        // A time limit is the one ending that depends on the machine.
        By::Work if !(old.is_sound() && new.is_sound()) => Verdict::Inconclusive(Doubt::TIME_LIMIT),
        By::Work if same_seed(pair).next().is_none() => Verdict::Inconclusive(Doubt::SEEDS),
        By::Work => Verdict::Same,
    }
}

fn row_name(study: &Study, point: &Point, axes: &[Axis]) -> String {
    let role = match &point.combination.role {
        Role::Grid => String::new(),
        Role::Control => " (control)".to_owned(),
        Role::Step { name, .. } | Role::Published { name, .. } => format!(" ({name})"),
    };
    format!("{} · {}{role}", study.place(point), label(point, axes))
}

/// Pairs each new point with the old one of its combination that was measured most like it. A warm
/// point and a cold one are paired only if neither has a like partner.
fn pair_up<'a>([old, new]: &'a [Study<'a>; 2]) -> Vec<Pair<'a>> {
    let any_cache = |point: &Point| Combination { cache: Cache::Warm, ..point.combination.clone() };
    let mut earlier = BTreeMap::<Combination, Vec<&Point>>::new();
    for point in &old.points {
        earlier.entry(any_cache(point)).or_default().push(point);
    }
    let repeated: BTreeSet<&Combination> = new.points.iter().map(|p| p.combination).collect();
    let pair = |point: &'a Point<'a>| {
        let is_free = |other: &&&Point| {
            other.combination == point.combination || !repeated.contains(other.combination)
        };
        let unlikeness = |other: &&&Point| {
            let (theirs, ours) = (&old.setups[other.setup], &new.setups[point.setup]);
            [
                other.combination != point.combination,
                same_seed([other, point])
                    .all(|[a, b]| a.provenance.inputs_hash != b.provenance.inputs_hash),
                theirs.method != ours.method,
                theirs.machine != ours.machine,
            ]
        };
        let partners = earlier.get(&any_cache(point))?.iter().filter(is_free);
        Some([*partners.min_by_key(unlikeness)?, point])
    };
    new.points.iter().filter_map(pair).collect()
}

/// An old and a new trial of each seed that ran to the end on both sides.
fn same_seed<'a>([old, new]: Pair<'a>) -> impl Iterator<Item = [&'a Trial; 2]> {
    let [old, new] = [old, new].map(|point| {
        let ran = point.trials.iter().filter(|trial| trial.measurement().is_some());
        ran.map(|&trial| (trial.seed, trial)).collect::<BTreeMap<_, _>>()
    });
    old.into_iter().filter_map(move |(seed, before)| Some([before, *new.get(&seed)?]))
}

fn most_changed_layer(pair: Pair) -> (&'static str, f64) {
    let [old, new] = pair.map(Point::layers);
    let changes = (0..PARTS).map(|layer| (part_name(layer), new[layer] - old[layer]));
    changes.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).unwrap_or_default()
}
