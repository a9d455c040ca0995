//! What changed between two sets of results, and whether it is a regression.

mod outcome;
mod text;
mod time;

use std::collections::{BTreeMap, BTreeSet};

use self::outcome::OutcomeChange;
use self::time::{TimeChange, Verdict};
use crate::analysis::{Axis, Point, Study, label, metrics, varying};
use crate::numbers::counted;
use crate::results::{Combination, LAYERS, Results, ResultsError, Role, Trial};

/// The changes between two sets of results. Its `Display` is the text of `throng compare`.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// Reasons why the two sides may not be comparable.
    pub warnings: Vec<String>,
    threshold: f64,
    rows: Vec<Row>,
    /// The median tick over all rows, if there are several.
    overall: Option<TimeChange>,
}

/// One combination that both sides hold.
#[derive(Clone, Debug)]
struct Row {
    name: String,
    /// What went wrong on the old side and on the new.
    trouble: [Option<String>; 2],
    p50: Option<TimeChange>,
    p99: Option<TimeChange>,
    /// The layer that changed most, and by how many nanoseconds per agent-tick.
    layer: (&'static str, f64),
    same_state: bool,
    outcomes: Vec<OutcomeChange>,
}

impl Row {
    fn newly_fails(&self) -> bool {
        matches!(self.trouble, [None, Some(_)])
    }

    fn has(&self, verdict: Verdict) -> bool {
        [&self.p50, &self.p99].into_iter().flatten().any(|change| change.verdict == verdict)
    }

    fn regressed(&self) -> bool {
        self.newly_fails()
            || self.has(Verdict::Regressed)
            || self.outcomes.iter().any(|outcome| outcome.regressed)
    }
}

impl Comparison {
    /// Whether anything got worse past the threshold: a time, an outcome, or a run that now fails.
    pub fn regressed(&self) -> bool {
        self.rows.iter().any(Row::regressed)
            || self.overall.as_ref().is_some_and(|change| change.verdict == Verdict::Regressed)
    }
}

type Pair<'a> = [&'a Point<'a>; 2];

/// Compares every combination that `old` and `new` share. `threshold` is the share by which a time
/// or an outcome may worsen, such as 0.05.
pub fn compare(old: &Results, new: &Results, threshold: f64) -> Result<Comparison, ResultsError> {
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
    let p50 = time::changes(&pairs, metrics::p50, threshold);
    let p99 = time::changes(&pairs, metrics::p99, threshold);
    let axes =
        [Axis::Agents].into_iter().chain(varying(&pairs.iter().map(|p| p[1]).collect::<Vec<_>>()));
    let axes: Vec<Axis> = axes.collect::<BTreeSet<_>>().into_iter().collect();
    let row = |((&pair, p50), p99): ((&Pair, _), _)| Row {
        name: row_name(&studies[1], pair[1], &axes),
        trouble: pair.map(Point::trouble),
        p50,
        p99,
        layer: most_changed_layer(pair),
        same_state: same_seed(pair).all(|[old, new]| hash(old) == hash(new))
            && same_seed(pair).next().is_some(),
        outcomes: outcome::changes(pair, threshold, pairs.len()),
    };
    Ok(Comparison {
        warnings: warnings(&studies, &pairs),
        threshold,
        rows: pairs.iter().zip(p50).zip(p99).map(row).collect(),
        overall: time::overall(&pairs, threshold),
    })
}

fn row_name(study: &Study, point: &Point, axes: &[Axis]) -> String {
    let role = match &point.combination.role {
        Role::Grid => String::new(),
        Role::Control => " (control)".to_owned(),
        Role::Step { name, .. } | Role::Published { name, .. } => format!(" ({name})"),
    };
    format!("{} · {}{role}", study.place(point), label(point, axes))
}

/// Pairs each new point with the old one of its combination, from the same machine if there is one.
fn pair_up<'a>([old, new]: &'a [Study<'a>; 2]) -> Vec<Pair<'a>> {
    let mut earlier = BTreeMap::<&Combination, Vec<&Point>>::new();
    for point in &old.points {
        earlier.entry(point.combination).or_default().push(point);
    }
    let pair = |point: &'a Point<'a>| {
        let elsewhere =
            |other: &&&Point| old.setups[other.setup].machine != new.setups[point.setup].machine;
        Some([*earlier.get(point.combination)?.iter().min_by_key(elsewhere)?, point])
    };
    new.points.iter().filter_map(pair).collect()
}

/// The old and new trial of each seed that ran to the end on both sides.
fn same_seed<'a>([old, new]: Pair<'a>) -> impl Iterator<Item = [&'a Trial; 2]> {
    let ran = |trial: &&&Trial| trial.measurement().is_some();
    old.trials.iter().filter(ran).filter_map(move |&before| {
        Some([before, *new.trials.iter().filter(ran).find(|after| after.seed == before.seed)?])
    })
}

fn hash(trial: &Trial) -> Option<&str> {
    Some(&trial.measurement()?.state_hash)
}

fn most_changed_layer(pair: Pair) -> (&'static str, f64) {
    let [old, new] = pair.map(Point::layers);
    let changes = (0..LAYERS.len()).map(|layer| (LAYERS[layer], new[layer] - old[layer]));
    changes.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).unwrap_or_default()
}

fn warnings(studies: &[Study; 2], pairs: &[Pair]) -> Vec<String> {
    let mut warnings = BTreeSet::new();
    for pair in pairs {
        let [old, new] = pair.map(|point| &point.trials[0].provenance);
        let mut differ = |what: &str, old: &dyn ToString, new: &dyn ToString| {
            let (old, new) = (old.to_string(), new.to_string());
            if old != new {
                warnings.insert(format!(
                    "The {what} differ: {old} before, {new} now. Times may differ for that reason \
                     alone; measure both sides alike."
                ));
            }
        };
        differ("machines", &old.machine, &new.machine);
        differ("build profiles", &old.profile, &new.profile);
        if pair.iter().all(|point| point.is_sound()) {
            differ("SIMD levels", &old.simd, &new.simd);
        }
    }
    let mut warnings: Vec<String> = warnings.into_iter().collect();
    let mut count_of = |test: &dyn Fn(Pair) -> bool, say: &dyn Fn(String) -> String| {
        let hits = pairs.iter().filter(|&&pair| test(pair)).count();
        warnings.extend((hits > 0).then(|| say(counted(hits, "combination"))));
    };
    let ran = |pair: Pair| pair.iter().all(|point| point.is_sound());
    count_of(
        &|pair| same_seed(pair).any(|[a, b]| a.provenance.inputs_hash != b.provenance.inputs_hash),
        &|which| {
            format!(
                "The inputs differ in {which}: a scenario, one of its files or the timed window changed."
            )
        },
    );
    count_of(&|pair| ran(pair) && same_seed(pair).next().is_none(), &|which| {
        format!("The seeds differ in {which}, so the inputs differ and outcomes cannot be matched.")
    });
    count_of(&|pair| ran(pair) && pair.iter().any(|point| point.trials.len() < 2), &|which| {
        format!(
            "With one repeat, noise is unknown in {which}, so the threshold alone judges. Use three or more."
        )
    });
    for (index, side) in ["old", "new"].into_iter().enumerate() {
        let paired: BTreeSet<_> =
            pairs.iter().map(|p| (p[index].setup, p[index].combination)).collect();
        let alone = studies[index].points.len() - paired.len();
        if alone > 0 {
            warnings.push(format!(
                "Not compared: {} only in the {side} results.",
                counted(alone, "combination")
            ));
        }
        let results = studies[index].results;
        let own: BTreeSet<_> =
            results.trials.iter().flat_map(|t| t.warnings.iter().cloned()).collect();
        let notes =
            results.gaps().into_iter().chain(results.notes.clone()).chain(own.into_iter().take(3));
        warnings.extend(notes.map(|note| format!("In the {side} results: {note}")));
    }
    warnings
}
