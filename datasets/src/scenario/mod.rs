//! Scenario files: from their tables to a [`Scenario`].

mod arrivals;
mod changes;
mod crowd;
mod ground;
mod groups;
mod lanes;
mod places;
mod storeys;
mod tables;
mod timeline;
mod traffic;
mod values;

pub use crowd::written_crowd;

use crate::map::{self, Outline, Source};
use crate::{Kind, LoadOptions, TextFile};
use serde::Deserialize;
use std::collections::BTreeMap;
use tables::ScenarioTable;
use throng_layers::goap::Behaviour;
use throng_layers::map::{Axes, MapPlan};
use throng_layers::{Origin, Problem};
use throng_sim::Scenario;
use toml::Spanned;

/// The version of the file format.
const FORMAT: f64 = 1.0;
/// What a map file is run with.
const ON_A_MAP: &str = include_str!("on_a_map.toml");

/// Reads a scenario from text, which need not be on disk unless it names other files.
pub fn read_scenario(file: &TextFile, options: &LoadOptions) -> Result<Scenario, Problem> {
    Reader { file, options, has_lines: true }.scenario(None)
}

/// People living by the `town` behaviour on the map of a file with this name and hash.
pub(crate) fn on_a_map(
    name: &str,
    (source, digest): (Source, u64),
    options: &LoadOptions,
) -> Result<(Scenario, u64), Problem> {
    let file = TextFile::new(name, ON_A_MAP);
    file.absorb(digest);
    let reader = Reader { file: &file, options, has_lines: false };
    let table = reader.table()?;
    let is_level = matches!(source, Source::Level(_));
    let placed = |problem: Problem| problem.at(&file.whole());
    let mut plan =
        ground::plan_of(source, table.map.as_ref().map(Spanned::get_ref)).map_err(placed)?;
    if is_level {
        map::keep_main_ground(&mut plan).map_err(placed)?;
    }
    let agents = options.agents.or(Some(ground::usual_crowd(&plan)));
    let options = LoadOptions { agents, ..options.clone() };
    let reader = Reader { file: &file, options: &options, has_lines: false };
    Ok((reader.scenario(Some(plan))?, file.digest()))
}

struct Reader<'a> {
    file: &'a TextFile,
    options: &'a LoadOptions,
    /// Whether the user wrote the text, so that a line number means something to them.
    has_lines: bool,
}

impl Reader<'_> {
    fn scenario(&self, given: Option<MapPlan>) -> Result<Scenario, Problem> {
        let table = self.table()?;
        let counts = self.counts(&table.group)?;
        let behaviour = self.behaviour(&table)?;
        let (map, traffic) = self.map(&table, given, counts.iter().sum(), behaviour.as_ref())?;
        let mut scenario = Scenario::new(table.name.clone().unwrap_or_else(|| self.stem()), map);
        (scenario.behaviour, scenario.traffic) = (behaviour, traffic);
        self.settings(&table, &mut scenario)?;
        let groups = table.group.iter().zip(counts).filter(|(_, count)| *count > 0);
        let groups = groups.map(|(group, count)| self.group(group, count, &scenario));
        scenario.groups = groups.collect::<Result<_, _>>()?;
        self.timeline(&table, &mut scenario)?;
        scenario.check().map_err(|problem| problem.at(&self.file.whole()))?;
        Ok(scenario)
    }

    fn table(&self) -> Result<ScenarioTable, Problem> {
        #[derive(Deserialize)]
        struct Version {
            format: Spanned<f64>,
        }
        // A newer file's new keys are not what is wrong with it.
        let (_, overrides) = self.options.overrides_under("behaviour");
        let table = self.file.toml_with::<ScenarioTable>(&overrides).or_else(|problem| {
            self.file
                .toml()
                .map_or(Ok(()), |version: Version| self.check_format(&version.format))?;
            Err(Kind::Scenario
                .mistaken(self.file)
                .or_else(|| self.chosen_layer())
                .unwrap_or(problem))
        })?;
        let missing = "a scenario file starts with `format = 1`";
        let missing = || Problem::new(missing).at(&self.file.whole());
        self.check_format(table.format.as_ref().ok_or_else(missing)?)?;
        Ok(table)
    }

    /// A layer is chosen for each run, so that one scenario serves every choice.
    fn chosen_layer(&self) -> Option<Problem> {
        const LAYERS: [&str; 5] = ["selector", "planner", "navigation", "avoidance", "lod"];
        let keys: BTreeMap<String, Spanned<toml::Value>> = self.file.toml().ok()?;
        keys.iter().find_map(|(key, value)| {
            let layer = LAYERS.iter().find(|layer| layer.eq_ignore_ascii_case(key))?;
            let choice = value.get_ref().as_str()?;
            let cause = format!(
                "a scenario does not choose layers; give `--{layer} {choice}` to the command, or set `{layer}` in your engine's options"
            );
            Some(self.refuse(value, cause))
        })
    }

    fn check_format(&self, format: &Spanned<f64>) -> Result<(), Problem> {
        match *format.get_ref() {
            FORMAT => Ok(()),
            other => Err(self.refuse(
                format,
                format!(
                    "the file has format {other}, and this version of Throng reads format {FORMAT}"
                ),
            )),
        }
    }

    /// Each is checked as it is set, so that a refusal has its line.
    fn settings(&self, table: &ScenarioTable, scenario: &mut Scenario) -> Result<(), Problem> {
        let mut set = |origin: Origin, set: &dyn Fn(&mut Scenario)| {
            set(scenario);
            scenario.check().map_err(|problem| problem.at(&origin))
        };
        if let Some(seconds) = &table.seconds {
            set(self.origin(seconds), &|scenario| scenario.seconds = (*seconds.get_ref()).into())?;
        }
        if let Some(dt) = &table.dt {
            set(self.origin(dt), &|scenario| scenario.dt = (*dt.get_ref()).into())?;
        }
        if let Some(lod) = &table.lod {
            set(self.origin(lod), &|scenario| scenario.lod = lod.get_ref().clone())?;
        }
        if let Some(budgets) = &table.budgets {
            set(self.origin(budgets), &|scenario| scenario.budgets = budgets.get_ref().clone())?;
        }
        if let Some(force) = &table.force {
            set(self.origin(force), &|scenario| scenario.avoidance.force = *force.get_ref())?;
        }
        if let Some(orca) = &table.orca {
            set(self.origin(orca), &|scenario| scenario.avoidance.orca = *orca.get_ref())?;
        }
        Ok(())
    }

    fn behaviour(&self, table: &ScenarioTable) -> Result<Option<Behaviour>, Problem> {
        let (overrides, _) = self.options.overrides_under("behaviour");
        let file = match (&table.behaviour, &table.goals, &table.recipe) {
            (None, None, None) if overrides.is_empty() => return Ok(None),
            (None, None, None) => {
                let cause =
                    format!("`behaviour.{}` is set, and there is no behaviour", overrides[0].0);
                return Err(Problem::new(cause).at(&self.file.whole()));
            }
            (Some(name), None, None) => {
                let opened = match name.get_ref() {
                    path if path.contains(['.', '/', '\\']) => self.file.beside(path),
                    built_in => crate::built_in::behaviour(built_in),
                };
                opened.map_err(|problem| self.named_at(name, problem))?
            }
            (None, Some(goals), None) => {
                crate::selector::generated_behaviour(goals.get_ref().0 as usize)
                    .map_err(|problem| problem.at(&self.origin(goals)))?
            }
            (Some(_), Some(goals), None) => {
                return Err(
                    self.refuse(goals, "`goals` generates a behaviour, so leave out `behaviour`")
                );
            }
            (None, None, Some(recipe)) => crate::behaviour::generated_recipe(
                recipe.get_ref().depth.0,
                recipe.get_ref().ways.0,
            )
            .map_err(|problem| problem.at(&self.origin(recipe)))?,
            (.., Some(recipe)) => {
                let cause = "`recipe` generates a behaviour, so leave out `behaviour` and `goals`";
                return Err(self.refuse(recipe, cause));
            }
        };
        let behaviour = crate::behaviour::read_with(&file, &overrides)?;
        self.file.absorb(file.digest());
        Ok(Some(behaviour))
    }

    /// `maps/helsinki.osm.pbf` is `helsinki`.
    fn stem(&self) -> String {
        let stem = std::path::Path::new(self.file.name()).file_stem().unwrap_or_default();
        stem.to_string_lossy().trim_end_matches(".osm").to_owned()
    }

    fn origin<T>(&self, value: &Spanned<T>) -> Origin {
        if self.has_lines { self.file.origin(value.span().start) } else { self.file.whole() }
    }

    fn refuse<T>(&self, value: &Spanned<T>, cause: impl Into<String>) -> Problem {
        Problem::new(cause).at(&self.origin(value))
    }

    /// A fault of a whole file is put on the line that names that file.
    fn named_at(&self, name: &Spanned<String>, problem: Problem) -> Problem {
        if problem.origin.line == 0 { self.refuse(name, problem.to_string()) } else { problem }
    }

    fn polygons(&self, wkt: &Spanned<String>, axes: Axes) -> Result<Vec<Outline>, Problem> {
        // TOML drops a line end that comes straight after opening quotes.
        let quoted = self.file.text().get(wkt.span()).unwrap_or_default();
        let dropped = usize::from(quoted.get(3..4) == Some("\n"));
        let first = self.origin(wkt);
        let line = |offset: usize| {
            let lines = wkt.get_ref().as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n');
            let within = (lines.count() + dropped).min(quoted.matches('\n').count());
            Origin::new(&first.file, first.line + within as u32)
        };
        map::wkt::polygons(wkt.get_ref(), axes, line)
    }
}
