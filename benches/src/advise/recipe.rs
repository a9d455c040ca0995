//! A stack, as the ways in which it departs from the one that was asked about.

use crate::Axis;
use std::collections::BTreeMap;
use throng_reports::numbers::count;
use throng_reports::results::Combination;

/// How far agents are made cheaper.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lod {
    #[default]
    Off,
    /// A choice from the registry, with the scenario's own settings.
    Named(String),
    /// Awake within this many metres of a viewer.
    Within(u32),
    /// The same, but only the nearest `agents`.
    Nearest { metres: u32, agents: u64 },
}

/// The default is the full stack: the layers asked about, with LOD off.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Recipe {
    /// Layers other than those asked about.
    pub(super) layers: BTreeMap<Axis, String>,
    pub(super) lod: Lod,
    /// Milliseconds between an agent's looks, if that is longer than the scenario's own.
    pub(super) look_ms: Option<u32>,
}

impl Recipe {
    pub(super) fn with_lod(&self, lod: Lod) -> Self {
        Self { lod, ..self.clone() }
    }

    pub(super) fn with_look(&self, milliseconds: u32) -> Self {
        Self { look_ms: Some(milliseconds), ..self.clone() }
    }

    pub(super) fn with_layer(&self, axis: Axis, choice: &str) -> Self {
        let mut recipe = self.clone();
        recipe.layers.insert(axis, choice.to_owned());
        recipe
    }

    /// The scenario keys that it sets, if its avoidance is `avoidance`. The tiers keep the
    /// proportions of their defaults.
    pub(super) fn parameters(&self, avoidance: &str) -> BTreeMap<String, String> {
        let mut keys = BTreeMap::new();
        if let Lod::Within(metres) | Lod::Nearest { metres, .. } = self.lod {
            let distances = format!("[{},{metres},{}]", metres.div_ceil(2), 3 * metres);
            keys.insert("lod.distances".to_owned(), distances);
        }
        if let Lod::Nearest { agents, .. } = self.lod {
            let caps = format!("[{},{},{agents}]", agents / 3, agents - agents / 3);
            keys.insert("lod.caps".to_owned(), caps);
        }
        if let Some(milliseconds) = self.look_ms {
            let seconds = f64::from(milliseconds) / 1e3;
            keys.insert(format!("{avoidance}.look_interval"), seconds.to_string());
        }
        keys
    }

    /// `asked`, changed as this says.
    pub(super) fn applied_to(&self, asked: &Combination) -> Combination {
        let mut combination = asked.clone();
        for (axis, choice) in layers_of(&mut combination) {
            self.layers.get(&axis).into_iter().for_each(|ours| choice.clone_from(ours));
        }
        combination.lod = match &self.lod {
            Lod::Off => "off",
            Lod::Named(name) => name,
            Lod::Within(_) => "distance",
            Lod::Nearest { .. } => "budget",
        }
        .to_owned();
        combination.parameters.extend(self.parameters(&combination.avoidance));
        combination
    }

    /// Each departure from the full stack in words, and this recipe without it.
    pub(super) fn compromises(&self) -> Vec<(String, Self)> {
        let lod = match &self.lod {
            Lod::Off => None,
            Lod::Named(name) => Some(format!("lod {name}")),
            Lod::Within(metres) => Some(format!("awake to {metres} m")),
            Lod::Nearest { agents, .. } => Some(format!("nearest {} awake", count(*agents))),
        };
        let look = self.look_ms.map(|ms| format!("look every {} s", f64::from(ms) / 1e3));
        let layers = self.layers.iter().map(|(axis, choice)| {
            let mut without = self.clone();
            without.layers.remove(axis);
            (format!("{} {choice}", axis.name()), without)
        });
        let lod = lod.map(|words| (words, self.with_lod(Lod::Off)));
        let look = look.map(|words| (words, Self { look_ms: None, ..self.clone() }));
        lod.into_iter().chain(look).chain(layers).collect()
    }

    pub(super) fn name(&self) -> String {
        let words: Vec<String> = self.compromises().into_iter().map(|(words, _)| words).collect();
        if words.is_empty() { "full stack".to_owned() } else { words.join(", ") }
    }
}

/// The layers that a recipe may swap.
pub(super) fn layers_of(combination: &mut Combination) -> [(Axis, &mut String); 4] {
    [
        (Axis::Selector, &mut combination.selector),
        (Axis::Planner, &mut combination.planner),
        (Axis::Navigation, &mut combination.navigation),
        (Axis::Avoidance, &mut combination.avoidance),
    ]
}

/// The arguments with which `throng run` runs `combination`'s stack.
pub(super) fn flags(combination: &Combination) -> Vec<String> {
    let mut copy = combination.clone();
    let layers = layers_of(&mut copy).map(|(axis, choice)| (axis.name(), choice.clone()));
    let lod = ("lod", combination.lod.clone());
    let threads = (combination.threads > 1).then(|| ("threads", combination.threads.to_string()));
    let keys = combination.parameters.iter().map(|(key, value)| ("set", format!("{key}={value}")));
    let pairs = layers.into_iter().chain([lod]).chain(threads).chain(keys);
    pairs.flat_map(|(flag, value)| [format!("--{flag}"), value]).collect()
}

/// Keys of two parts, as the tables of a scenario file.
pub(super) fn tables(parameters: &BTreeMap<String, String>) -> String {
    let mut tables = BTreeMap::<&str, String>::new();
    for (key, value) in parameters {
        let (table, key) = key.split_once('.').unwrap_or_default();
        *tables.entry(table).or_default() += &format!("{key} = {}\n", value.replace(',', ", "));
    }
    tables.iter().map(|(table, keys)| format!("[{table}]\n{keys}")).collect()
}
