//! The data files that are compiled into the binary, from this crate's `data` folder.

use crate::TextFile;
use throng_layers::Problem;

macro_rules! embed {
    ($($path:literal,)*) => {
        &[$(($path, include_str!(concat!("../data/", $path)))),*]
    };
}

/// Each file's path within `data`, and its text. `throng init` writes them all.
#[rustfmt::skip]
pub(crate) const FILES: &[(&str, &str)] = embed![
    // Scenarios: each is a built-in, named by its file.
    "town.toml",
    "town-walkers.toml",
    "town-burst.toml",
    "town-alarm.toml",
    "town-teleport.toml",
    "city.toml",
    "storeys.toml",
    "mall.toml",
    "orchard.toml",
    "workshop.toml",
    "skirmish.toml",
    "policy.toml",
    "recipe.toml",

    // Behaviours and trees, under `behaviours/`.
    "behaviours/town.toml",
    "behaviours/mall.toml",
    "behaviours/orchard.toml",
    "behaviours/workshop.toml",
    "behaviours/skirmish.toml",

];

/// The name and summary of each built-in scenario.
pub fn built_ins() -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = scenario_files().map(|(name, text)| {
        let summary = text.lines().find_map(|line| line.strip_prefix("summary = "));
        (name, summary.unwrap_or_default().trim_matches('"'))
    });
    files.chain(crate::scenes::SCENES.iter().copied())
}

fn scenario_files() -> impl Iterator<Item = (&'static str, &'static str)> {
    let at_the_top = FILES.iter().filter(|(path, _)| !path.contains('/'));
    at_the_top.filter_map(|&(path, text)| Some((path.strip_suffix(".toml")?, text)))
}

pub(crate) fn scenario(name: &str) -> Option<TextFile> {
    let (name, _) = scenario_files().find(|file| file.0.eq_ignore_ascii_case(name))?;
    TextFile::built_in(&format!("{name}.toml")).ok()
}

pub(crate) fn behaviour(name: &str) -> Result<TextFile, Problem> {
    let names =
        FILES.iter().filter_map(|file| file.0.strip_prefix("behaviours/")?.strip_suffix(".toml"));
    TextFile::built_in(&format!("behaviours/{}.toml", name.to_lowercase()))
        .map_err(|_| Problem::unknown("built-in behaviour", name, names))
}
