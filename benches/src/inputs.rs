//! A loaded scenario, with the hash that tells it from any other.

use crate::host::{self, memory::Heap};
use crate::window::{TIMED_S, WARM_UP_S, Window};
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::rc::Rc;
use throng_datasets::{LoadOptions, load_with_digest, written_crowd};
use throng_layers::{Origin, Problem};
use throng_reports::results::{Combination, Mark};
use throng_sim::Group;
use throng_sim::{Errand, Happening, Scenario};

/// Simulated seconds that a late group is given to come in and settle.
const SETTLING_S: f64 = 30.0;
/// Bytes of scenarios that a sweep keeps for its next trials.
const MOST_CACHED: i64 = 256 << 20;
const MOST_CACHED_SCENARIOS: usize = 16;

/// A built-in's name or a path, and where it was written.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) origin: Origin,
}

impl Source {
    pub(crate) fn named(name: &str) -> Self {
        Self { name: name.to_owned(), origin: Origin::default() }
    }

    /// The same for every spelling of one source.
    pub(crate) fn identity(&self) -> String {
        if is_built_in(&self.name) { self.name.to_lowercase() } else { self.name.clone() }
    }

    /// `maps/helsinki.osm.pbf` is `helsinki`.
    pub(crate) fn short_name(&self) -> String {
        let identity = self.identity();
        let stem = Path::new(&identity).file_stem().unwrap_or_default().to_string_lossy();
        stem.strip_suffix(".osm").unwrap_or(&stem).to_owned()
    }
}

pub(crate) fn is_built_in(name: &str) -> bool {
    throng_datasets::built_ins().any(|(built_in, _)| built_in.eq_ignore_ascii_case(name))
}

#[derive(Debug)]
pub(crate) struct Inputs {
    pub(crate) scenario: Scenario,
    /// Of the files and overrides, and not of the seed or the crowd's size.
    pub(crate) hash: u64,
    /// Heap bytes that the scenario holds, which are mostly the map's.
    pub(crate) bytes: i64,
}

impl Inputs {
    pub(crate) fn load(
        source: &Source,
        parameters: &BTreeMap<String, String>,
        agents: Option<u64>,
        seed: u64,
    ) -> Result<Self, Problem> {
        let mut options = LoadOptions::default();
        options.agents = agents.map(|agents| u32::try_from(agents).unwrap_or(u32::MAX));
        options.seed = seed;
        options.overrides = parameters.clone().into_iter().collect();
        let crowd = agents.or_else(|| Some(written_crowd(&source.name, &options)? as u64));
        crowd.map(|crowd| host::check_room(crowd, 1.0)).transpose()?;
        let (loaded, heap) = Heap::change(|| load_with_digest(&source.name, &options));
        let (scenario, hash) = loaded.map_err(|problem| problem.at(&source.origin))?;
        host::check_room_for(&scenario, heap.bytes, 1.0)?;
        Ok(Self { scenario, hash, bytes: heap.bytes })
    }

    pub(crate) fn notes(&self) -> &[String] {
        &self.scenario.map.plan().notes
    }

    /// Agents in all, late ones included.
    pub(crate) fn crowd(&self) -> u64 {
        self.scenario.agents() as u64
    }

    /// Whether the crowd goes on for ever, and so settles. Any other scene plays out, by emptying or
    /// by everyone arriving.
    pub(crate) fn lives_on(&self) -> bool {
        self.has(|errand| matches!(errand, Errand::Profession(_) | Errand::Roam(_)))
    }

    fn has(&self, is: fn(&Errand) -> bool) -> bool {
        self.scenario.groups.iter().any(|group| is(&group.errand))
    }

    /// `asked`, completed. A crowd that lives on is timed once it has settled, and not before its
    /// last group has come. A scene that plays out has no settled state, and is timed whole.
    pub(crate) fn timed_window(&self, asked: Window) -> Window {
        let whole = Window::new(Some(0.0), Some(self.scenario.seconds.into()));
        let seconds = asked.seconds.unwrap_or(TIMED_S);
        let last_s = self.scenario.groups.iter().map(Group::last_arrival).fold(0.0, f64::max);
        let warm_up_s =
            if last_s < WARM_UP_S + seconds / 2.0 { WARM_UP_S } else { last_s + SETTLING_S };
        let leaves = |it: &Errand| matches!(it, Errand::Exit(_) | Errand::Walk { leave: true, .. });
        match asked.warm_up_s {
            _ if self.lives_on() => asked.or(Window::new(Some(warm_up_s), Some(seconds))),
            _ if self.has(leaves) => whole,
            Some(_) => asked.or(Window::new(None, Some(seconds))),
            None => asked.or(whole),
        }
    }
}

/// What a scenario makes happen after time zero: late groups, and timed events.
pub(crate) fn cues(scenario: &Scenario) -> impl Iterator<Item = Mark> {
    let late = scenario.groups.iter().filter(|group| group.enters_at > 0.0);
    let paced = scenario.groups.iter().filter(|group| !group.rate.is_empty());
    let paced = paced.map(|group| {
        (
            group.last_arrival().round() as f32,
            format!("the last of {} has come", group.start.count()),
        )
    });
    let events = scenario.events.iter().map(|event| match &event.what {
        Happening::SetKey { key, value } => (event.at, format!("{key} = {value}")),
        Happening::SetLanes { closed: true, .. } => (event.at, "lanes close".to_owned()),
        Happening::SetLanes { .. } => (event.at, "lanes open".to_owned()),
        Happening::MoveViewer { .. } => (event.at, "viewer teleports".to_owned()),
        Happening::AddObstacle(it) => (event.at, format!("`{}` is put down", it.name)),
        Happening::SetLanesOn { .. } => (event.at, "lanes change".to_owned()),
        _ => (event.at, "event".to_owned()),
    });
    late.map(|group| (group.enters_at, format!("{} enter", group.start.count())))
        .chain(paced)
        .chain(events)
        .map(|(at, name)| Mark { time_s: at.into(), name })
}

/// The scenarios of the round in progress, since most of a round's trials share one.
#[derive(Default)]
pub(crate) struct InputsCache {
    seed: u64,
    loaded: BTreeMap<(String, BTreeMap<String, String>, u64), Rc<Inputs>>,
}

impl InputsCache {
    pub(crate) fn get(
        &mut self,
        combination: &Combination,
        seed: u64,
        load: impl FnOnce() -> Result<Inputs, Problem>,
    ) -> Result<Rc<Inputs>, Problem> {
        let Combination { scenario, parameters, agents, .. } = combination.clone();
        let key = (scenario, parameters, agents);
        if std::mem::replace(&mut self.seed, seed) != seed {
            self.loaded.clear();
        }
        if let Some(inputs) = self.loaded.get(&key) {
            return Ok(Rc::clone(inputs));
        }
        let bytes: i64 = self.loaded.values().map(|inputs| inputs.bytes).sum();
        if bytes > MOST_CACHED || self.loaded.len() >= MOST_CACHED_SCENARIOS {
            self.loaded.clear();
        }
        Ok(Rc::clone(self.loaded.entry(key).or_insert(Rc::new(load()?))))
    }
}

/// FNV-1a over values as JSON: the same on every machine, and only for telling inputs apart.
pub(crate) struct Fingerprint(u64);

impl Default for Fingerprint {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Fingerprint {
    pub(crate) fn add(&mut self, value: &impl Serialize) -> &mut Self {
        for byte in serde_json::to_vec(value).unwrap_or_default().into_iter().chain([0]) {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
        self
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
