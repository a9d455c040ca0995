//! An avoidance choice against measured pedestrians, verification tests and hard scenes, all run
//! through the real [`Simulation`](throng_sim::Simulation). docs/movement.md has the method.

mod corridors;
mod doors;
mod hard_scenes;
mod overlaps;
mod passages;
mod rimea;
mod runner;
mod tracks;
mod traffic;

pub use overlaps::Overlaps;
pub use throng_reports::validation::{Check, Realism, Role, Validation};
pub use tracks::{Tracks, Traffic};

use runner::Runner;
use throng_sim::{Config, Problem, Registry};

type Part = fn(&mut Runner<'_>) -> Result<Vec<Check>, Problem>;

/// The parts of a validation that are about walking on the flat: the first of [`parts`].
pub const PARTS: [&str; 6] = ["corridors", "doors", "rimea", "counterflow", "circle", "crossing"];
const RUNS: [(&str, Part); 9] = [
    (PARTS[0], corridors::check),
    (PARTS[1], doors::check),
    (PARTS[2], rimea::check),
    (PARTS[3], hard_scenes::counterflow),
    (PARTS[4], hard_scenes::circle),
    (PARTS[5], hard_scenes::crossing),
    ("stairs", passages::stairs),
    ("narrow", passages::narrow),
    ("traffic", traffic::check),
];
const MOST_SEEDS: u32 = 1000;

/// The parts of a validation, in the order that they run.
pub fn parts() -> impl Iterator<Item = &'static str> + Clone {
    RUNS.into_iter().map(|(name, _)| name)
}

/// What to validate.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ValidateOptions {
    /// The layer choices, and the first seed.
    pub config: Config,
    /// Seeds that each figure is taken over.
    pub seeds: u32,
    /// Names from [`parts`]; none means all.
    pub parts: Vec<String>,
    /// For fitting a model: runs nothing that is held out, and `crossing` with a small crowd.
    pub fitting: bool,
}

impl Default for ValidateOptions {
    fn default() -> Self {
        Self { config: Config::default(), seeds: 3, parts: Vec::new(), fitting: false }
    }
}

impl ValidateOptions {
    /// Refuses unknown names and impossible counts, as [`validate`] does before it starts.
    pub fn check(&self, registry: &Registry) -> Result<(), Problem> {
        registry.avoidances.find(&self.config.avoidance)?;
        registry.navigators.find(&self.config.navigation)?;
        let seeds = self.seeds;
        if !(1..=MOST_SEEDS).contains(&seeds) {
            return Err(Problem::new(format!(
                "`seeds` is {seeds}; it must be from 1 to {MOST_SEEDS}"
            )));
        }
        let known = |name: &&String| parts().any(|part| name.eq_ignore_ascii_case(part));
        let unknown = self.parts.iter().find(|name| !known(name));
        unknown.map_or(Ok(()), |name| Err(Problem::unknown("part", name, parts())))
    }
}

/// Runs the checks. `starting` hears each part's name as it begins.
pub fn validate(
    options: &ValidateOptions,
    registry: &Registry,
    starting: &mut dyn FnMut(&str),
) -> Result<Validation, Problem> {
    options.check(registry)?;
    let asked = |part: &str| options.parts.iter().any(|name| name.eq_ignore_ascii_case(part));
    let mut checks = Vec::new();
    for (part, run) in RUNS {
        if (options.parts.is_empty() || asked(part))
            && (!options.fitting || (part != "rimea" && PARTS.contains(&part)))
        {
            starting(part);
            let mut runner = Runner::new(options, registry);
            let first = checks.len();
            checks.extend(run(&mut runner)?);
            checks.extend(runner.conduct());
            checks[first..].iter_mut().for_each(|check| check.part = part.into());
        }
    }
    let avoidance = &registry.avoidances.find(&options.config.avoidance)?.name;
    Ok(Validation::new(avoidance, options.seeds, checks))
}
