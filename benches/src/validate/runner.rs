//! Runs scenes on every seed, records the tracks, and watches how the crowd behaves in all of them.

use super::{Check, Overlaps, Role, Tracks, ValidateOptions};
use geo::{Coord, Rect, unary_union};
use glam::Vec2;
use std::collections::BTreeSet;
use throng_datasets::LoadOptions;
use throng_sim::{Config, Floor, Group, Map, MapPlan, Problem, Registry, Scenario, Simulation};

/// Ticks between tests of who is on walkable ground.
const GROUND_PERIOD: u32 = 5;

/// Two opposite corners, as `[x0, y0, x1, y1]` in metres.
pub(super) type Rectangle = [f32; 4];

pub(super) fn outline([x0, y0, x1, y1]: Rectangle) -> Vec<Vec2> {
    [[x0, y0], [x1, y0], [x1, y1], [x0, y1]].map(Vec2::from).to_vec()
}

pub(super) fn corners([x0, y0, x1, y1]: Rectangle) -> [Vec2; 2] {
    [Vec2::new(x0, y0), Vec2::new(x1, y1)]
}

/// A scene on the floor that some rectangles cover together.
pub(super) fn scene(
    rooms: &[Rectangle],
    seconds: f32,
    groups: Vec<Group>,
) -> Result<Scenario, Problem> {
    let room = |&[x0, y0, x1, y1]: &Rectangle| {
        Rect::<f64>::new((x0.into(), y0.into()), (x1.into(), y1.into())).to_polygon()
    };
    let rooms: Vec<_> = rooms.iter().map(room).collect();
    let point = |corner: &Coord| Vec2::new(corner.x as f32, corner.y as f32);
    let floors = unary_union(&rooms).into_iter().map(|polygon| {
        let rings = std::iter::once(polygon.exterior()).chain(polygon.interiors());
        Floor {
            rings: rings.map(|ring| ring.coords().map(point).collect()).collect(),
            ..Floor::default()
        }
    });
    let map = Map::new(MapPlan { floors: floors.collect(), ..MapPlan::default() })?;
    let mut scenario = Scenario::new("validation", map);
    (scenario.seconds, scenario.groups) = (seconds, groups);
    Ok(scenario)
}

/// A built-in scene, with any one parameter set.
pub(super) fn built_in(
    name: &str,
    seed: u64,
    agents: Option<u32>,
    set: Option<(&str, f64)>,
) -> Result<Scenario, Problem> {
    let mut options = LoadOptions::default();
    (options.seed, options.agents) = (seed, agents);
    options.overrides.extend(set.map(|(key, value)| (key.to_owned(), value.to_string())));
    throng_datasets::load(name, &options)
}

pub(super) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

fn over_seeds<const N: usize>(
    options: &ValidateOptions,
    mut figures: impl FnMut(Config) -> Result<[f64; N], Problem>,
) -> Result<[f64; N], Problem> {
    let mut all = Vec::new();
    for offset in 0..options.seeds {
        let mut config = options.config.clone();
        config.seed = config.seed.wrapping_add(offset.into());
        all.push(figures(config)?);
    }
    Ok(std::array::from_fn(|figure| mean(all.iter().map(|figures| figures[figure]))))
}

/// One finished run.
pub(super) struct Run {
    pub(super) scenario: Scenario,
    pub(super) tracks: Tracks,
    /// The last frame.
    pub(super) frames: usize,
    /// Agents that had not left by then.
    pub(super) remaining: usize,
}

impl Run {
    pub(super) fn frame_at(&self, seconds: f32) -> usize {
        (seconds / self.scenario.dt).round() as usize
    }

    pub(super) fn seconds(&self, frames: usize) -> f64 {
        frames as f64 * f64::from(self.scenario.dt)
    }
}

pub(super) struct Runner<'a> {
    options: &'a ValidateOptions,
    registry: &'a Registry,
    /// The worst of any one run.
    overlap_share: f64,
    deepest_overlap: f64,
    acceleration: f64,
    outside: usize,
}

impl<'a> Runner<'a> {
    pub(super) fn new(options: &'a ValidateOptions, registry: &'a Registry) -> Self {
        Self {
            options,
            registry,
            overlap_share: 0.0,
            deepest_overlap: 0.0,
            acceleration: 0.0,
            outside: 0,
        }
    }

    pub(super) fn fitting(&self) -> bool {
        self.options.fitting
    }

    /// The mean over the seeds of some figures of a scene, which is made for each seed.
    pub(super) fn measure<const N: usize>(
        &mut self,
        scene: impl Fn(u64) -> Result<Scenario, Problem>,
        figures: impl Fn(&Run) -> [f64; N],
    ) -> Result<[f64; N], Problem> {
        over_seeds(self.options, |config| Ok(figures(&self.run(scene(config.seed)?, &config)?)))
    }

    /// The same for a scene with no people, which `figures` steps for itself.
    pub(super) fn simulate<const N: usize>(
        &self,
        scenario: &Scenario,
        figures: fn(&mut Simulation) -> [f64; N],
    ) -> Result<[f64; N], Problem> {
        over_seeds(self.options, |config| {
            Ok(figures(&mut Simulation::with_registry(scenario, &config, self.registry)?))
        })
    }

    fn run(&mut self, scenario: Scenario, config: &Config) -> Result<Run, Problem> {
        let mut simulation = Simulation::with_registry(&scenario, config, self.registry)?;
        let mut tracks = Tracks::new(1.0 / f64::from(scenario.dt));
        let (mut overlaps, mut outside, mut positions) =
            (Overlaps::default(), BTreeSet::new(), Vec::new());
        let last = (scenario.seconds / scenario.dt).round() as u32;
        loop {
            let frame = simulation.ticks();
            positions.clear();
            for agent in simulation.agents() {
                tracks.record(agent.id.0 as usize, frame as usize, agent.position);
                positions.push(agent.position);
                if frame % GROUND_PERIOD == 0 && !scenario.map.contains(agent.position, agent.level)
                {
                    outside.insert(agent.id);
                }
            }
            overlaps.sample(positions.iter().copied(), scenario.groups[0].radius);
            if frame == last || simulation.finished() {
                break;
            }
            simulation.tick();
        }
        self.overlap_share = self.overlap_share.max(overlaps.share());
        self.deepest_overlap = self.deepest_overlap.max(overlaps.deepest());
        self.acceleration = self.acceleration.max(tracks.acceleration());
        self.outside += outside.len();
        Ok(Run {
            scenario,
            tracks,
            frames: simulation.ticks() as usize,
            remaining: simulation.len(),
        })
    }

    /// What must hold in every run, judged on the worst so far.
    pub(super) fn conduct(&self) -> [Check; 4] {
        let at_most = |name, value, limit, aim| {
            let mut check = Check::new(name, value, None, Some(limit));
            (check.aim, check.role) = (aim, Role::Summary);
            check
        };
        [
            at_most("worst run: overlap share", self.overlap_share, 0.001, Some(0.0)),
            at_most("worst run: deepest overlap (m)", self.deepest_overlap, 0.06, Some(0.025)),
            at_most("worst run: mean acceleration (m/s²)", self.acceleration, 2.5, Some(0.8)),
            at_most("people seen outside the walkable area", self.outside as f64, 0.0, None),
        ]
    }
}
