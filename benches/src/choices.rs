//! Axis values as people type them, and a configuration as results store it.

use crate::timing::MOST_REPLAYS;
use crate::{Axis, host};
use throng_layers::avoidance::LookSettings;
use throng_layers::{Problem, Simd};
use throng_reports::results::{Cache, Combination};
use throng_sim::{Choices, Config, LodSettings, MOST_AGENTS, Registry, Scenario};

const SIMD: [(&str, Simd); 3] =
    [("auto", Simd::Auto), ("narrow", Simd::Narrow), ("off", Simd::Off)];
const CACHES: [Cache; 2] = [Cache::Warm, Cache::Cold];
const MOST_THREADS: u32 = 256;

/// Reads a crowd size, such as `2000`, `2_000`, `2k` or `2e3`.
pub fn parse_agents(text: &str) -> Result<u64, Problem> {
    let digits = text.trim().replace('_', "").to_lowercase();
    let (digits, scale) = match (digits.strip_suffix('k'), digits.strip_suffix('m')) {
        (Some(thousands), _) => (thousands, "e3"),
        (_, Some(millions)) => (millions, "e6"),
        _ => (digits.as_str(), ""),
    };
    // Half the world would read 1.000 as a thousand, and the rest as one.
    if scale.is_empty() && digits.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3) {
        let cause = format!("`agents` is `{text}`; write it with no separator between thousands");
        return Err(Problem::new(cause));
    }
    whole_number("agents", text, &format!("{digits}{scale}"), MOST_AGENTS as u32).map(u64::from)
}

/// A warning for each table of the scenario that only a choice which is not in use would read.
pub(crate) fn unused_settings(scenario: &Scenario, stack: &Combination) -> Vec<String> {
    let unread = |name, looks| looks != LookSettings::default() && stack.avoidance != name;
    [
        ("lod", scenario.lod != LodSettings::default() && stack.lod == "off", "--lod distance"),
        ("force", unread("force", scenario.avoidance.force), "--avoidance force"),
        ("orca", unread("orca", scenario.avoidance.orca), "--avoidance orca"),
    ]
    .into_iter()
    .filter(|(_, is_unused, _)| *is_unused)
    .map(|(table, _, flag)| {
        format!("The `{table}` settings had no effect on these times. Give `{flag}` to use them.")
    })
    .collect()
}

/// Reads a thread count, where `all` is every core.
pub fn parse_threads(text: &str) -> Result<u32, Problem> {
    if text.eq_ignore_ascii_case("all") {
        return Ok(host::cores().min(MOST_THREADS));
    }
    whole_number("threads", text, text.trim(), MOST_THREADS)
}

/// Reads `auto`, `narrow` or `off`.
pub fn parse_simd(text: &str) -> Result<Simd, Problem> {
    let found = SIMD.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
    found.map(|&(_, simd)| simd).ok_or_else(|| Problem::unknown("simd", text, SIMD.map(|s| s.0)))
}

/// Reads `warm` or `cold`.
pub fn parse_cache(text: &str) -> Result<Cache, Problem> {
    let found = CACHES.into_iter().find(|cache| cache.name().eq_ignore_ascii_case(text));
    found.ok_or_else(|| Problem::unknown("cache", text, CACHES.map(Cache::name)))
}

/// Reads the most replays of a trial.
pub fn parse_replays(text: &str) -> Result<u32, Problem> {
    whole_number("replays", text, text.trim(), MOST_REPLAYS)
}

fn whole_number(key: &str, typed: &str, digits: &str, most: u32) -> Result<u32, Problem> {
    match digits.parse::<f64>() {
        // `--agents 10,000` arrives as 10 and 000.
        _ if digits.len() == 3 && digits.starts_with('0') && !digits.contains('.') => {
            Err(Problem::new(format!(
                "`{key}` has the value `{typed}`; commas part the values of a list, so write none \
             between thousands"
            )))
        }
        Ok(number) if number > f64::from(most) => {
            Err(Problem::new(format!("`{key}` is {typed}, which is past the limit of {most}")))
        }
        Ok(number) if number >= 1.0 && number.fract() == 0.0 => Ok(number as u32),
        _ => Err(Problem::new(format!("`{key}` must be a whole number from 1, not `{typed}`"))),
    }
}

impl Axis {
    /// The name and summary of each of this axis's choices; none if it is not a layer.
    #[doc(hidden)]
    pub fn choices(self, registry: &Registry) -> Vec<(&str, &str)> {
        fn listed<F: Copy>(choices: &Choices<F>) -> Vec<(&str, &str)> {
            choices.iter().map(|choice| (&*choice.name, &*choice.summary)).collect()
        }
        match self {
            Self::Selector => listed(&registry.selectors),
            Self::Planner => listed(&registry.planners),
            Self::Navigation => listed(&registry.navigators),
            Self::Avoidance => listed(&registry.avoidances),
            Self::Lod => listed(&registry.lods),
            _ => Vec::new(),
        }
    }

    /// Makes `name` this layer's choice in `config`. Does nothing if the axis is not a layer.
    #[doc(hidden)]
    pub fn choose(self, config: &mut Config, name: &str) {
        let choice = match self {
            Self::Selector => &mut config.selector,
            Self::Planner => &mut config.planner,
            Self::Navigation => &mut config.navigation,
            Self::Avoidance => &mut config.avoidance,
            Self::Lod => &mut config.lod,
            _ => return,
        };
        name.clone_into(choice);
    }
}

/// The names that an axis takes; none if its values are not names.
pub(crate) fn names(registry: &Registry, axis: Axis) -> Vec<&str> {
    match axis {
        Axis::Simd => SIMD.map(|(name, _)| name).to_vec(),
        Axis::Cache => CACHES.map(Cache::name).to_vec(),
        _ => axis.choices(registry).into_iter().map(|(name, _)| name).collect(),
    }
}

/// The registry's own spelling of a choice.
pub(crate) fn find(registry: &Registry, axis: Axis, typed: &str) -> Result<String, Problem> {
    let names = names(registry, axis);
    match names.iter().find(|name| name.to_lowercase() == typed.to_lowercase()) {
        Some(name) => Ok((*name).to_owned()),
        None => Err(Problem::unknown(axis.name(), typed, names)),
    }
}

/// `config` in the registry's spelling, so that a slip is refused before a large map is read.
pub(crate) fn checked(registry: &Registry, config: &Config) -> Result<Config, Problem> {
    let mut spelt = config.clone();
    for (axis, typed) in [
        (Axis::Selector, &config.selector),
        (Axis::Planner, &config.planner),
        (Axis::Navigation, &config.navigation),
        (Axis::Avoidance, &config.avoidance),
        (Axis::Lod, &config.lod),
    ] {
        axis.choose(&mut spelt, &find(registry, axis, typed)?);
    }
    Ok(spelt)
}

/// A combination with `config`'s axes, and no scenario or crowd yet.
pub(crate) fn combination(config: &Config) -> Combination {
    let simd = SIMD.iter().find(|(_, simd)| *simd == config.simd).map_or("auto", |(name, _)| name);
    Combination {
        selector: config.selector.clone(),
        planner: config.planner.clone(),
        navigation: config.navigation.clone(),
        avoidance: config.avoidance.clone(),
        lod: config.lod.clone(),
        threads: config.threads as u32,
        simd: simd.to_owned(),
        ..Combination::default()
    }
}

pub(crate) fn config(combination: &Combination, seed: u64) -> Result<Config, Problem> {
    let mut config = Config::default();
    config.selector.clone_from(&combination.selector);
    config.planner.clone_from(&combination.planner);
    config.navigation.clone_from(&combination.navigation);
    config.avoidance.clone_from(&combination.avoidance);
    config.lod.clone_from(&combination.lod);
    config.threads = combination.threads as usize;
    config.simd = parse_simd(&combination.simd)?;
    config.seed = seed;
    Ok(config)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowd_is_read_as_people_write_it_and_never_guessed() {
        for text in ["2000", " 2_000", "2k", "2K", "2e3", "2000.0", "0.002M"] {
            assert_eq!(parse_agents(text), Ok(2000), "{text}");
        }
        for text in ["0", "-5", "nan", "inf", "2.5", "2.000", "000", "", "many", "1e30"] {
            assert!(parse_agents(text).unwrap_err().message.contains("`agents`"), "{text}");
        }
    }
}
