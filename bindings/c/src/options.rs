//! The JSON objects that functions take.

use crate::boundary::{Failure, Outcome};
use crate::pointers::optional_text;
use crate::space::Space;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::collections::BTreeMap;
use std::ffi::c_char;
use throng_sim::{Config, Simd};

/// How to open a scenario. docs/engines.md lists the keys.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a JSON object")]
pub(crate) struct Options {
    pub(crate) agents: Option<u32>,
    vehicles: Option<u32>,
    seed: Option<u64>,
    selector: Option<String>,
    planner: Option<String>,
    navigation: Option<String>,
    avoidance: Option<String>,
    lod: Option<String>,
    threads: Option<usize>,
    simd: Simd,
    set: BTreeMap<String, Value>,
    axes: Option<String>,
    scale: Option<f64>,
    origin: [f64; 2],
}

/// Reads an object that may be null or blank.
///
/// # Safety
///
/// As for [`optional_text`].
pub(crate) unsafe fn parse<T: DeserializeOwned + Default>(
    json: *const c_char,
    name: &str,
) -> Outcome<T> {
    // SAFETY: the caller's promise is passed on.
    match unsafe { optional_text(json, name) }?.map(str::trim) {
        None | Some("") => Ok(T::default()),
        // Serde would read an array as the fields in order.
        Some(json) if !json.starts_with('{') => {
            Err(Failure::refused(format!("`{name}` must be a JSON object")))
        }
        Some(json) => serde_json::from_str(json)
            .map_err(|error| Failure::refused(format!("`{name}`: {error}"))),
    }
}

impl Options {
    pub(crate) fn config(&self) -> Config {
        let mut config = Config::default();
        for (choice, given) in [
            (&mut config.selector, &self.selector),
            (&mut config.planner, &self.planner),
            (&mut config.navigation, &self.navigation),
            (&mut config.avoidance, &self.avoidance),
            (&mut config.lod, &self.lod),
        ] {
            given.iter().for_each(|name| choice.clone_from(name));
        }
        config.seed = self.seed.unwrap_or(config.seed);
        config.threads = self.threads.unwrap_or(config.threads);
        config.simd = self.simd;
        config
    }

    /// `set` and `vehicles`, as `--set` would give them.
    #[cfg(feature = "files")]
    pub(crate) fn overrides(&self) -> impl Iterator<Item = (String, String)> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let vehicles = self.vehicles.map(|count| ("traffic.count".to_owned(), count.to_string()));
        self.set.iter().map(move |(key, value)| (key.clone(), text(value))).chain(vehicles)
    }

    pub(crate) fn space(&self) -> Outcome<Space> {
        Space::new(self.axes.as_deref().unwrap_or("map"), self.scale, self.origin)
    }

    /// Refuses the keys that change a scenario file.
    pub(crate) fn check_for_level(&self) -> Outcome {
        let cause =
            "a level by itself has no scenario, so `options` cannot give agents, vehicles or set";
        if self.agents.or(self.vehicles).is_none() && self.set.is_empty() {
            Ok(())
        } else {
            Err(Failure::refused(cause))
        }
    }

    /// Refuses the keys that a snapshot has settled.
    pub(crate) fn check_for_snapshot(&self) -> Outcome {
        let &Self { threads, simd, scale, origin, .. } = self;
        let allowed =
            Self { threads, simd, scale, origin, axes: self.axes.clone(), ..Self::default() };
        let cause = "a snapshot holds its own crowd, seed and layers; `options` may give only \
                     threads, simd, axes, scale and origin";
        if *self == allowed { Ok(()) } else { Err(Failure::refused(cause)) }
    }
}
