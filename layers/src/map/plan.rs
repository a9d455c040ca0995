//! What a map is made from. Every reader and generator writes a [`MapPlan`], and snapshots store it.

use super::{Axes, Surface};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A map before it is built. Coordinates are metres from `origin`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MapPlan {
    /// Added to a position to give the source's own coordinates, which may be too large for `f32`.
    pub origin: [f64; 2],
    /// How the source gives a point in space.
    pub axes: Axes,
    /// The ends of streets. Streets join only where they share a node.
    pub nodes: Vec<Vec2>,
    /// Straight strips of walkable ground.
    pub streets: Vec<Street>,
    /// Rooms, squares and fields.
    pub floors: Vec<Floor>,
    /// Signal timings, which streets refer to.
    pub signals: Vec<Signal>,
    /// Things to walk to and use.
    pub places: Vec<Place>,
    /// The heights of levels. A level with none is at height 0.
    pub surfaces: Vec<Surface>,
    /// Where people may walk from one level's floor onto another's.
    pub landings: Vec<Landing>,
    /// Lifts, escalators, ladders and jumps.
    pub links: Vec<OffMeshLink>,
    /// The cost and speed of tagged ground.
    pub terrains: Vec<Terrain>,
    /// Where vehicles drive.
    pub roads: super::Roads,
    /// Random points keep to the largest connected ground, so that nobody starts on a roof.
    pub keep_to_main_ground: bool,
    /// Tag names: bit `i` of a tag mask is `tags[i]`. At most 32.
    pub tags: Vec<String>,
    /// Drawn under the map in pictures; the simulation ignores it.
    pub scenery: Vec<Scenery>,
    /// A line that every picture of the map must show.
    pub credit: Option<String>,
    /// What the reader dropped or made up, to tell the user.
    pub notes: Vec<String>,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

/// A straight lane. The ground within half its width of its centre line is walkable.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Street {
    /// Indices into [`MapPlan::nodes`].
    pub ends: [u32; 2],
    /// Metres.
    pub width: f32,
    /// 0 on the ground, above on bridges, below in tunnels.
    pub level: i8,
    /// A mask over [`MapPlan::tags`].
    pub tags: u32,
    /// Walked only from the first end to the second.
    pub one_way: bool,
    /// The signal that opens it. Joined streets with one signal make one crossing.
    pub signal: Option<u32>,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

/// A walkable polygon, crossed in any direction. Streets join it at their nodes inside it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Floor {
    /// The outline, then the holes, in either winding. The first point need not be repeated.
    pub rings: Vec<Vec<Vec2>>,
    /// As [`Street::level`].
    pub level: i8,
    /// A mask over [`MapPlan::tags`].
    pub tags: u32,
    /// Routes keep to the streets drawn on this floor, and cut across only to reach them.
    pub prefer_streets: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

/// A point at which the floors of two levels are the same ground. They should overlap for a metre or
/// two round it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Landing {
    /// Metres.
    pub point: Vec2,
    /// The two levels.
    pub levels: [i8; 2],
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

/// How an [`OffMeshLink`] takes its passengers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LinkKind {
    /// All together, in one car that must come back for the next.
    Lift,
    /// One after another, evenly spaced.
    Escalator,
    /// The same. The kind tells a game what to draw.
    Ladder,
    /// The same.
    #[default]
    Jump,
}

/// A way from one point to another that is ridden, and not walked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OffMeshLink {
    /// What it is.
    pub kind: LinkKind,
    /// Each on a floor, or within a metre of the end of a street.
    pub ends: [Vec2; 2],
    /// The level of each.
    pub levels: [i8; 2],
    /// For one passage.
    pub seconds: f32,
    /// Passengers at once. They all go the same way.
    pub capacity: u32,
    /// Taken only from the first end to the second.
    pub one_way: bool,
    /// A mask over [`MapPlan::tags`].
    pub tags: u32,
    /// A passage lasts until the game ends it. Routes still count `seconds`.
    pub ended_by_game: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

impl Default for OffMeshLink {
    fn default() -> Self {
        let (kind, ends, levels, one_way, tags, ended_by_game) = Default::default();
        Self {
            kind,
            ends,
            levels,
            seconds: 1.0,
            capacity: 1,
            one_way,
            tags,
            ended_by_game,
            __non_exhaustive: (),
        }
    }
}

/// What lanes, floors and links with some tags are like to walk on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Terrain {
    /// A mask over [`MapPlan::tags`].
    pub tags: u32,
    /// How many times its time a route counts. More makes people go further round.
    pub cost: f32,
    /// The share of their free speed at which people walk.
    pub speed: f32,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

impl Default for Terrain {
    fn default() -> Self {
        Self { tags: 0, cost: 1.0, speed: 1.0, __non_exhaustive: () }
    }
}

/// When a crossing is open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Signal {
    /// Seconds from one opening to the next.
    pub cycle: f32,
    /// Seconds that it stays open.
    pub open: f32,
    /// The time of its first opening, in seconds.
    pub offset: f32,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

impl Signal {
    /// Seconds until it closes; zero or less while it is closed.
    pub fn open_for(&self, time: f64) -> f32 {
        // The same as `rem_euclid`, which takes three times as long.
        let (since, cycle) = (time - f64::from(self.offset), f64::from(self.cycle));
        let phase = since - (since / cycle) as i64 as f64 * cycle;
        self.open - if phase < 0.0 { phase + cycle } else { phase } as f32
    }
}

/// A smart object: somewhere with room for a few users at once.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    /// What behaviours look for, such as `shop` or `bench`.
    pub kind: String,
    /// As [`Street::level`].
    pub level: i8,
    /// Where each user stands: at least one point, on walkable ground.
    pub slots: Vec<Vec2>,
    /// What events call it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The queue stands along these points, its head first, and slots go only to those at its head. With
    /// none, a slot is claimed from afar.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub line: Vec<Vec2>,
    /// Its users all start and finish together. It gets a straight line if it has none.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub batch: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

/// A building, to draw.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scenery {
    /// Its outline.
    pub outline: Vec<Vec2>,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}
