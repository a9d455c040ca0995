//! What a map is made from. Every reader and generator writes a [`MapPlan`], and snapshots store it.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A map before it is built. Coordinates are metres from `origin`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MapPlan {
    /// Added to a position to give the source's own coordinates, which may be too large for `f32`.
    pub origin: [f64; 2],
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
        self.open - (time - f64::from(self.offset)).rem_euclid(f64::from(self.cycle)) as f32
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
