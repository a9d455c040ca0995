//! From what a user names, a built-in, a scenario file or a map file, to a [`Scenario`].

use crate::file::{fold, in_memory, read_bytes};
use crate::map::{self, Format, Source};
use crate::{TextFile, built_in, scenario, scenes};
use std::path::Path;
use throng_layers::{Origin, Problem};
use throng_sim::{Scenario, Snapshot};

/// Changes to make to a scenario as it loads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadOptions {
    /// The whole crowd. Groups with a `count` are scaled in proportion, and a generated map grows.
    pub agents: Option<u32>,
    /// For generated maps and places.
    pub seed: u64,
    /// Dotted keys of the scenario file and their new values, such as `group.radius` and `0.25`.
    pub overrides: Vec<(String, String)>,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self { agents: None, seed: throng_sim::Config::default().seed, overrides: Vec::new() }
    }
}

type Overrides = Vec<(String, String)>;

impl LoadOptions {
    /// The overrides of keys inside `table`, with its name taken off; and all the others.
    pub(crate) fn overrides_under(&self, table: &str) -> (Overrides, Overrides) {
        let (mut inside, mut others) = (Vec::new(), Vec::new());
        for (key, value) in &self.overrides {
            match key.split_once('.').filter(|(first, _)| first.trim().eq_ignore_ascii_case(table))
            {
                Some((_, rest)) => inside.push((rest.to_owned(), value.clone())),
                None => others.push((key.clone(), value.clone())),
            }
        }
        (inside, others)
    }
}

/// Loads a built-in scenario by its name, a scenario file, or a map file, which gets the `town`
/// behaviour. Write `./town` for a file that has a built-in's name.
///
/// ```
/// let mut options = throng_datasets::LoadOptions::default();
/// options.agents = Some(600);
/// assert_eq!(throng_datasets::load("town", &options)?.agents(), 600);
/// # Ok::<(), throng_sim::Problem>(())
/// ```
pub fn load(source: &str, options: &LoadOptions) -> Result<Scenario, Problem> {
    load_with_digest(source, options).map(|(scenario, _)| scenario)
}

/// As [`load`], with a hash of every file read and of the overrides. The hash is the same on any
/// machine, in any folder, and for any seed or size of crowd.
pub fn load_with_digest(source: &str, options: &LoadOptions) -> Result<(Scenario, u64), Problem> {
    let (scenario, digest) = match scenes::build(source, options).transpose()? {
        Some(scene) => {
            let digest = fold(0, scene.name.as_bytes());
            (scene, digest)
        }
        None => match find(source)? {
            Input::Toml(file) => (scenario::read_scenario(&file, options)?, file.digest()),
            Input::Other(bytes) => on_a_map(source, map::read(source, bytes)?, options)?,
        },
    };
    let overrides = options.overrides.iter().flat_map(|(key, value)| [key, value]);
    Ok((scenario, overrides.fold(digest, |hash, text| fold(hash, text.as_bytes()))))
}

fn find(source: &str) -> Result<Input, Problem> {
    if let Some(file) = built_in::scenario(source) {
        return Ok(Input::Toml(file));
    }
    let path = Path::new(source);
    if !source.contains(['.', '/', '\\']) && in_memory(path).is_none() && !path.exists() {
        let names = crate::built_ins().map(|(name, _)| name);
        return Err(Problem::unknown("scenario or file", source, names));
    }
    Input::open(path)
}

pub(crate) fn on_a_map(
    name: &str,
    (mut source, format, digest): (Source, Format, u64),
    options: &LoadOptions,
) -> Result<(Scenario, u64), Problem> {
    // A grid's closed-off courtyards would hold people who can reach nothing.
    if let Source::Plan(plan) = &mut source
        && format == Format::Grid
        && plan.floors.len() > 1
    {
        let islands = plan.floors.split_off(1).len();
        plan.notes.push(format!("islands dropped, as no way leads to them: {islands}"));
    }
    scenario::on_a_map(name, (source, digest), options)
}

pub(crate) enum Input {
    Toml(TextFile),
    Other(Vec<u8>),
}

impl Input {
    /// Goes by the name, and by the contents for a file saved as `door.toml.txt` or with no ending.
    pub(crate) fn open(path: &Path) -> Result<Self, Problem> {
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) {
            return TextFile::read(path).map(Self::Toml);
        }
        let bytes = read_bytes(path, map::MOST_MB)?;
        if Snapshot::recognises(&bytes) {
            let cause = "this is a snapshot; go on from it with `throng run --resume FILE`";
            return Err(Problem::new(cause).at(&Origin::new(path.to_string_lossy(), 0)));
        }
        let head =
            String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]).replace([' ', '\0'], "");
        if head.contains("format=") && !head.contains('<') && Format::sniffed(&bytes).is_none() {
            return TextFile::from_disk(path, bytes).map(Self::Toml);
        }
        Ok(Self::Other(bytes))
    }
}
