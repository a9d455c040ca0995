//! From a definition to the list of combinations, with every name and input checked.

use super::definition::{Axis, Grid, Sweep, Values};
use crate::inputs::{Fingerprint, Inputs, Source};
use crate::stored::positive;
use crate::trial::Point;
use crate::window::Window;
use crate::{Harness, choices, host};
use std::collections::{BTreeMap, BTreeSet};
use throng_layers::Problem;
use throng_layers::avoidance::simd_in_use;
use throng_reports::results::{Cache, Combination, Role};

const MOST_COMBINATIONS: usize = 10_000;
const MOST_SEEDS: u32 = 1000;
const MOST_TRIALS: usize = 50_000;
const DEFAULT_SCENARIO: &str = "town";
/// Stands for a scenario's own crowd until that is loaded.
const OWN_CROWD: u64 = 0;
const NOT_PROJECTED: &str =
    "no run of this sweep can be projected onto a device; give `--simd narrow`, on one thread";

/// A sweep that is ready to measure.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) sweep: Sweep,
    pub(super) points: Vec<Point>,
    /// A hash of all that decides the results, so that a folder is resumed only by the same sweep.
    pub(super) id: String,
    notes: Vec<String>,
}

impl Plan {
    /// What the readers dropped or made up.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The combinations, in the order in which the sweep gives them.
    #[doc(hidden)]
    pub fn combinations(&self) -> impl ExactSizeIterator<Item = &Combination> {
        self.points.iter().map(|point| &point.combination)
    }
}

impl Harness {
    /// Lists a sweep's combinations, and reads each scenario once, so that a misspelt name or a
    /// broken file is found now and not an hour into the measuring.
    pub fn plan(&self, sweep: &Sweep) -> Result<Plan, Problem> {
        checked_seeds(sweep.seeds)?;
        checked_time_limit(sweep.time_limit_s)?;
        checked_budgets(&sweep.budgets_ms)?;
        sweep.replays.map(checked_replays).transpose()?;
        let mut points = Vec::new();
        for grid in &sweep.grids {
            grid.window.check()?;
            let mut more = self.expand(grid, MOST_COMBINATIONS - points.len())?;
            if !sweep.devices.is_empty() && !grid.axes.contains_key(&Axis::Cache) {
                more.iter_mut().for_each(chill_if_projected);
            }
            points.extend(more);
        }
        if points.len() * sweep.seeds as usize > MOST_TRIALS {
            let (count, seeds) = (points.len(), sweep.seeds);
            return Err(Problem::new(format!(
                "{count} combinations on {seeds} seeds are past the limit of {MOST_TRIALS} trials"
            )));
        }
        name_scenarios(&mut points);
        let mut id = Fingerprint::default();
        let mut notes = read_inputs(&mut points, sweep.first_seed, self.registry(), &mut id)
            .map_err(|problem| at_its_parameter(sweep, problem))?;
        check_windows(&points)?;
        if !sweep.devices.is_empty() && !points.iter().any(will_be_projected) {
            notes.push(NOT_PROJECTED.to_owned());
        }
        let mut seen = BTreeSet::new();
        points.retain(|point| seen.insert(point.combination.clone()));
        if sweep.control {
            points.extend(control(&points));
        }
        let asked: Vec<_> = points.iter().map(|point| (&point.combination, point.window)).collect();
        id.add(&(asked, sweep.seeds, sweep.first_seed, sweep.time_limit_s, sweep.replays));
        id.add(&(&sweep.budgets_ms, host::VERSION, host::PROFILE));
        id.add(
            &sweep.devices.iter().map(|device| (&device.name, device.score)).collect::<Vec<_>>(),
        );
        Ok(Plan { sweep: sweep.clone(), points, id: id.to_string(), notes })
    }

    fn expand(&self, grid: &Grid, room: usize) -> Result<Vec<Point>, Problem> {
        let config = throng_sim::Config::default();
        let base = Combination { role: grid.role.clone(), ..choices::combination(&config) };
        let mut points = vec![Point {
            combination: Combination { agents: OWN_CROWD, ..base },
            source: Source::named(DEFAULT_SCENARIO),
            window: grid.window,
        }];
        for (&axis, values) in &grid.axes {
            let values = self.spelt_out(axis, values);
            points = multiply(&points, axis.name(), &values, room, |point, value| {
                self.set(point, axis, value.trim(), &values)
            })?;
        }
        for (key, values) in &grid.parameters {
            points = multiply(&points, key, values, room, |point, value| {
                point.combination.parameters.insert(key.clone(), value.to_owned());
                Ok(())
            })?;
        }
        if points.len() > room { Err(too_many()) } else { Ok(points) }
    }

    /// The values with `all` replaced by every choice in the registry.
    fn spelt_out(&self, axis: Axis, values: &Values) -> Values {
        let every = choices::names(self.registry(), axis);
        let items = values.items.iter().flat_map(|item| match item.eq_ignore_ascii_case("all") {
            true if !every.is_empty() => every.iter().map(ToString::to_string).collect(),
            _ => vec![item.clone()],
        });
        Values { items: items.collect(), origin: values.origin.clone() }
    }

    fn set(&self, point: &mut Point, axis: Axis, value: &str, all: &Values) -> Result<(), Problem> {
        let choice = || choices::find(self.registry(), axis, value);
        let combination = &mut point.combination;
        match axis {
            Axis::Scenario => {
                point.source = Source { name: value.to_owned(), origin: all.origin.clone() };
            }
            Axis::Agents => combination.agents = choices::parse_agents(value)?,
            Axis::Selector => combination.selector = choice()?,
            Axis::Planner => combination.planner = choice()?,
            Axis::Navigation => combination.navigation = choice()?,
            Axis::Avoidance => combination.avoidance = choice()?,
            Axis::Lod => combination.lod = choice()?,
            Axis::Threads => combination.threads = choices::parse_threads(value)?,
            Axis::Simd => combination.simd = choice()?,
            Axis::Cache => combination.cache = choices::parse_cache(value)?,
        }
        Ok(())
    }
}

fn will_be_projected(Point { combination, .. }: &Point) -> bool {
    choices::parse_simd(&combination.simd)
        .is_ok_and(|simd| combination.runs_as_on_a_phone(simd_in_use(simd).1))
}

/// Devices are projected from one thread with narrow vectors or none, and from cold caches.
fn chill_if_projected(Point { combination, .. }: &mut Point) {
    if combination.threads == 1 && combination.simd != "auto" {
        combination.cache = Cache::Cold;
    }
}

fn multiply(
    points: &[Point],
    key: &str,
    values: &Values,
    room: usize,
    set: impl Fn(&mut Point, &str) -> Result<(), Problem>,
) -> Result<Vec<Point>, Problem> {
    if values.items.is_empty() {
        return Err(Problem::new(format!("`{key}` has no values")).at(&values.origin));
    }
    if points.len() * values.items.len() > room {
        return Err(too_many().at(&values.origin));
    }
    let pairs = points.iter().flat_map(|point| values.items.iter().map(move |item| (point, item)));
    pairs
        .map(|(point, value)| {
            let mut point = point.clone();
            set(&mut point, value).map_err(|problem| problem.at(&values.origin))?;
            Ok(point)
        })
        .collect()
}

fn too_many() -> Problem {
    Problem::new(format!("the sweep is past the limit of {MOST_COMBINATIONS} combinations"))
}

/// Calls each scenario by its short name, unless two would then share one.
fn name_scenarios(points: &mut [Point]) {
    let mut owners = BTreeMap::<String, BTreeSet<String>>::new();
    for Point { source, .. } in &*points {
        owners.entry(source.short_name()).or_default().insert(source.identity());
    }
    for Point { source, combination, .. } in points {
        let short = source.short_name();
        combination.scenario = if owners[&short].len() == 1 { short } else { source.identity() };
    }
}

/// Loads each scenario with each set of parameters at its smallest size, and adds it to `id`. A
/// larger crowd that does not fit is a result, and is left for its trial to record.
fn read_inputs(
    points: &mut [Point],
    seed: u64,
    registry: &throng_sim::Registry,
    id: &mut Fingerprint,
) -> Result<Vec<String>, Problem> {
    let mut groups = BTreeMap::<_, Vec<&mut Point>>::new();
    for point in points {
        let Combination { scenario, parameters, .. } = point.combination.clone();
        groups.entry((scenario, parameters)).or_default().push(point);
    }
    let mut notes = BTreeSet::new();
    for ((name, parameters), mut group) in groups {
        group.sort_by_key(|point| point.combination.agents);
        let smallest = Some(group[0].combination.agents).filter(|&agents| agents != OWN_CROWD);
        let inputs = Inputs::load(&group[0].source, &parameters, smallest, seed)?;
        id.add(&inputs.hash);
        let stand_ins = crate::stand_ins::StandIns::new(&inputs.scenario, registry).notes;
        notes.extend(inputs.notes().iter().chain(&stand_ins).map(|note| format!("{name}: {note}")));
        for point in group.iter_mut().filter(|point| point.combination.agents == OWN_CROWD) {
            point.combination.agents = inputs.crowd();
        }
    }
    Ok(notes.into_iter().collect())
}

/// The scenario's reader names a bad override, and the sweep file knows its line.
fn at_its_parameter(sweep: &Sweep, mut problem: Problem) -> Problem {
    let named = problem.message.strip_prefix("in `").and_then(|rest| rest.split_once('='));
    let mut parameters = sweep.grids.iter().flat_map(|grid| &grid.parameters);
    let written = named.and_then(|(named, _)| parameters.find(|(key, _)| key.ends_with(named)));
    if let Some((_, values)) = written.filter(|(_, values)| values.origin.line > 0) {
        problem.origin = values.origin.clone();
    }
    problem
}

/// Times taken over different stretches of one scenario could not be set side by side.
fn check_windows(points: &[Point]) -> Result<(), Problem> {
    let mut windows = BTreeMap::<_, Window>::new();
    for Point { combination, window, source } in points {
        let key = (&combination.scenario, &combination.parameters);
        if *windows.entry(key).or_insert(*window) != *window {
            let cause = format!(
                "two grids time `{}` over different windows; give both the same `warm_up` and \
                 `seconds`",
                combination.scenario
            );
            return Err(Problem::new(cause).at(&source.origin));
        }
    }
    Ok(())
}

/// A twin of the first combination, at the middle one of its sizes.
fn control(points: &[Point]) -> Option<Point> {
    let first = &points.iter().find(|point| point.combination.role == Role::Grid)?.combination;
    let same = |point: &&Point| {
        Combination { agents: first.agents, ..point.combination.clone() } == *first
    };
    let mut sizes: Vec<&Point> = points.iter().filter(same).collect();
    sizes.sort_by_key(|point| point.combination.agents);
    let mut twin = sizes[(sizes.len() - 1) / 2].clone();
    twin.combination.role = Role::Control;
    Some(twin)
}

pub(super) fn checked_seeds(seeds: u32) -> Result<u32, Problem> {
    positive("seeds", seeds.into(), MOST_SEEDS.into()).map(|_| seeds)
}

pub(super) fn checked_replays(replays: u32) -> Result<u32, Problem> {
    choices::parse_replays(&replays.to_string())
}

pub(super) fn checked_time_limit(seconds: f64) -> Result<f64, Problem> {
    const A_WEEK: f64 = 604_800.0;
    positive("time_limit", seconds, A_WEEK)
}

pub(super) fn checked_budgets(all: &[f64]) -> Result<Vec<f64>, Problem> {
    all.iter().map(|&ms| positive("budgets_ms", ms, crate::inquiry::MOST_MS)).collect()
}
