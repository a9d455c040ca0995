//! A scenario: who is where on which map, and what happens when. Plain data, stored in snapshots.

mod arrivals;
pub(crate) mod check;
mod timeline;
mod viewer;

pub use arrivals::Companion;
pub use viewer::Viewer;

use serde::{Deserialize, Serialize};
use std::sync::Arc;
use throng_layers::avoidance::AvoidanceSettings;
use throng_layers::goap::Behaviour;
use throng_layers::lod::LodSettings;
use throng_layers::map::{Map, Obstacle, Place};
use throng_layers::{Origin, Vec2};

/// The largest crowd.
pub const MOST_AGENTS: usize = 10_000_000;

/// Everything about a simulation but the choice of layers.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scenario {
    /// For people to read.
    pub name: String,
    /// How long a run lasts unless told otherwise, in simulated seconds.
    pub seconds: f32,
    /// Seconds in a step.
    pub dt: f32,
    /// Where it takes place.
    pub map: Arc<Map>,
    /// What professions do. Groups without a profession need none.
    pub behaviour: Option<Behaviour>,
    /// The people. Ids count from 0 in the order that they enter.
    pub groups: Vec<Group>,
    /// Whom LOD measures from. With none, one stands in the middle of the map.
    pub viewers: Vec<Viewer>,
    /// Things that happen at set times.
    pub events: Vec<TimedEvent>,
    /// Tiers and their periods.
    pub lod: LodSettings,
    /// Caps on the work of one tick.
    pub budgets: Budgets,
    /// How often `force` and `orca` look.
    #[serde(default)]
    pub avoidance: AvoidanceSettings,
    /// The vehicles: by default, none.
    #[serde(default)]
    pub traffic: crate::TrafficSettings,
}

impl Scenario {
    /// An empty scenario of 60 seconds at 30 steps a second.
    pub fn new(name: impl Into<String>, map: impl Into<Arc<Map>>) -> Self {
        Self {
            name: name.into(),
            seconds: 60.0,
            dt: 1.0 / 30.0,
            map: map.into(),
            behaviour: None,
            groups: Vec::new(),
            viewers: Vec::new(),
            events: Vec::new(),
            lod: LodSettings::default(),
            budgets: Budgets::default(),
            avoidance: AvoidanceSettings::default(),
            traffic: crate::TrafficSettings::default(),
        }
    }

    /// The people in all its groups, late ones included.
    pub fn agents(&self) -> usize {
        self.groups.iter().fold(0, |total, group| group.start.count().saturating_add(total))
    }
}

/// People who start alike.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Group {
    /// Where it was written, for errors.
    pub origin: Origin,
    /// Where they appear.
    pub start: Start,
    /// The level of the start, and of the errand's target or exit.
    pub level: i8,
    /// When they appear, in seconds. Late groups come in as fast as [`Budgets::spawns`] allows.
    pub enters_at: f32,
    /// What they do.
    pub errand: Errand,
    /// Metres.
    pub radius: f32,
    /// Metres, while standing. `None` is the same as `radius`.
    pub standing_radius: Option<f32>,
    /// Free walking speed.
    pub speed: Speed,
    /// Lane tags to keep off.
    pub avoid: Vec<String>,
    /// Where two cannot pass, the higher goes first.
    #[serde(default)]
    pub priority: i8,
    /// The level of each given position in turn. With none, all are on `level`.
    #[serde(default)]
    pub position_levels: Vec<i8>,
    /// The level of each target in turn, or of the exit. With none, it is `level`; or for targets, the
    /// nearest level that holds them.
    #[serde(default)]
    pub goal_levels: Vec<i8>,
    /// For people to read.
    #[serde(default)]
    pub name: Option<String>,
    /// Arrivals a second from `enters_at` on, as `[time, rate]` in order of time. The rate goes evenly from
    /// each to the next, and stays as it is before the first and after the last. With none, all come at once.
    #[serde(default)]
    pub rate: Vec<[f32; 2]>,
    /// The least and the most members of the parties that they come in. Members have consecutive ids.
    #[serde(default)]
    pub party: Option<[u8; 2]>,
    /// How the second, third and later members of each party differ. The last stands for any more.
    #[serde(default)]
    pub companions: Vec<Companion>,
    /// Its one member is moved round this loop at the mean speed, as a game would move the player.
    #[serde(default)]
    pub path: Vec<Vec2>,
}

impl Group {
    /// People of the usual size and speed.
    pub fn new(start: Start, errand: Errand) -> Self {
        Self {
            origin: Origin::default(),
            start,
            level: 0,
            enters_at: 0.0,
            errand,
            radius: 0.2,
            standing_radius: None,
            speed: Speed::default(),
            avoid: Vec::new(),
            priority: 0,
            position_levels: Vec::new(),
            goal_levels: Vec::new(),
            name: None,
            rate: Vec::new(),
            party: None,
            companions: Vec::new(),
            path: Vec::new(),
        }
    }
}

/// A normal distribution of speeds in metres per second, cut off at 2.5 deviations.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Speed {
    /// The mean.
    pub mean: f32,
    /// The standard deviation.
    pub sd: f32,
}

impl Default for Speed {
    fn default() -> Self {
        Self { mean: 1.4, sd: 0.17 }
    }
}

/// Where a group appears.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Start {
    /// One agent at each point. They may overlap, and then part.
    Positions(Vec<Vec2>),
    /// At random in a polygon, not touching.
    Area {
        /// Outlines and holes: a point is inside if an odd number of them enclose it.
        rings: Vec<Vec<Vec2>>,
        /// How many.
        count: usize,
    },
    /// At random over the whole map, on any level, not touching.
    Anywhere {
        /// How many.
        count: usize,
    },
}

impl Start {
    /// How many agents it places.
    pub fn count(&self) -> usize {
        match self {
            Self::Positions(positions) => positions.len(),
            Self::Area { count, .. } | Self::Anywhere { count } => *count,
        }
    }
}

/// What a group does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Errand {
    /// Stands where it is.
    Stand,
    /// Walks to a point.
    Walk {
        /// One for each agent in turn, starting over if there are fewer.
        targets: Vec<Vec2>,
        /// Metres from its target at which an agent has arrived.
        range: f32,
        /// Whether it then leaves, or stands.
        leave: bool,
    },
    /// Walks into a polygon, given as for [`Start::Area`], and leaves.
    Exit(Vec<Vec<Vec2>>),
    /// Walks from one random point to another within this many metres of where it started, for
    /// ever: movement with no decisions.
    Roam(f32),
    /// Lives by the behaviour's profession of this name.
    Profession(String),
}

impl Errand {
    /// Everyone walks to one point and stands there.
    pub fn walk_to(target: Vec2) -> Self {
        Self::Walk { targets: vec![target], range: 0.3, leave: false }
    }
}

/// Something that happens at a set time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TimedEvent {
    /// Where it was written, for errors.
    pub origin: Origin,
    /// Seconds.
    pub at: f32,
    /// What happens.
    pub what: Happening,
}

impl TimedEvent {
    /// `what` happens `at` seconds.
    pub fn new(at: f32, what: Happening) -> Self {
        Self { origin: Origin::default(), at, what }
    }
}

/// What a [`TimedEvent`] does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Happening {
    /// Sets one of the world's keys.
    SetKey {
        /// Its name.
        key: String,
        /// Its new value.
        value: i32,
    },
    /// Closes or opens lanes, on every level. Someone on a lane as it closes may walk off it. On a floor,
    /// `near` with no tag closes the disc itself, as an obstacle.
    SetLanes {
        /// Only lanes with this tag.
        tag: Option<String>,
        /// Only lanes that pass within this many metres of this point.
        near: Option<(Vec2, f32)>,
        /// Whether they close.
        closed: bool,
    },
    /// Puts a viewer somewhere, to stay.
    MoveViewer {
        /// An index into the viewers.
        viewer: usize,
        /// Metres.
        to: Vec2,
    },
    /// The same as [`Self::SetLanes`], on one level.
    SetLanesOn {
        /// Which.
        level: i8,
        /// As there.
        tag: Option<String>,
        /// As there.
        near: Option<(Vec2, f32)>,
        /// As there.
        closed: bool,
    },
    /// As [`Simulation::add_obstacle`](crate::Simulation::add_obstacle).
    AddObstacle(Obstacle),
    /// Shifts an obstacle.
    MoveObstacle {
        /// Its name.
        name: String,
        /// Metres.
        by: Vec2,
    },
    /// Takes an obstacle away.
    RemoveObstacle {
        /// Its name.
        name: String,
    },
    /// Adds an open place.
    AddPlace(Place),
    /// Moves a place and its line.
    MovePlace {
        /// Its name.
        name: String,
        /// Where the middle of its slots goes.
        to: Vec2,
        /// The level there.
        level: i8,
    },
    /// Opens or shuts a place.
    SetPlace {
        /// Its name.
        name: String,
        /// Whether it opens.
        open: bool,
    },
    /// Shuts a place for good.
    RemovePlace {
        /// Its name.
        name: String,
    },
    /// Holds a signal, or lets it run.
    HoldSignal {
        /// An index into the signals of the map's plan.
        signal: u32,
        /// Whether it is held open; `None` lets it run.
        open: Option<bool>,
    },
    /// Puts an item down.
    DropItem {
        /// As the behaviour names it.
        kind: String,
        /// Metres.
        position: Vec2,
        /// The level there.
        level: i8,
    },
    /// Has a group that was moved along its `path`, or by the game, go on with its own errand.
    HandBack {
        /// An index into the groups.
        group: usize,
    },
}

/// Caps on the work of one tick, which trade a short delay for an even frame time. They count
/// operations, so they give the same results on every machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Budgets {
    /// With this off, all work is done in the tick that asks for it.
    pub enabled: bool,
    /// Plan search nodes, per thousand agents.
    pub plan_expansions: u32,
    /// Route search nodes, per thousand agents.
    pub route_expansions: u32,
    /// Late agents let in, per thousand agents.
    pub spawns: u32,
}

impl Default for Budgets {
    fn default() -> Self {
        Self { enabled: true, plan_expansions: 400, route_expansions: 600, spawns: 10 }
    }
}

impl Budgets {
    /// What `per_thousand` allows a crowd in one tick. A small crowd is allowed what 4,000 are.
    pub(crate) fn allowance(&self, per_thousand: u32, agents: usize) -> u32 {
        let scaled = u64::from(per_thousand) * agents.max(4000) as u64 / 1000;
        u32::try_from(scaled).ok().filter(|_| self.enabled).unwrap_or(u32::MAX)
    }

    /// The ticks over which a crowd hears that a world key has changed: five at most.
    pub(crate) fn ticks_to_hear(&self, agents: usize) -> u32 {
        const HEARERS_PER_THOUSAND: u32 = 200;
        (agents as u32).div_ceil(self.allowance(HEARERS_PER_THOUSAND, agents)).clamp(1, 5)
    }
}
