//! What stays the same all through a replay. `scripts/stage.js` reads it.

use super::{Road, StopLine, centimetres};
use crate::diagram::Diagram;
use serde::{Serialize, Serializer};
use serde_json::json;

/// The map, and the names that frames refer to by index. Lengths are metres, with y to the north.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Stage {
    /// The scenario's name.
    pub title: String,
    /// What ran, as names and values: the layer choices and the seed.
    pub settings: Vec<(String, String)>,
    /// The credit that the map's licence asks for.
    pub credit: Option<String>,
    /// Simulated seconds at frame 0.
    pub start_s: f64,
    /// Simulated seconds from one frame to the next, before any thinning.
    pub frame_s: f64,
    /// Added to a position to give the map's own coordinates.
    pub origin: [f64; 2],
    /// The walkable polygons.
    pub ground: Vec<Ground>,
    /// The height of each storey's floor, ascending. Empty on a map with no heights.
    pub storeys: Vec<f32>,
    /// The heights of the ground, on a map that has them.
    pub relief: Vec<Relief>,
    /// Lifts, escalators, ladders and jumps.
    pub links: Vec<Link>,
    /// Where vehicles drive. There are none without vehicles.
    pub roads: Vec<Road>,
    /// In the order of [`Frame::lights`](super::Frame::lights).
    pub stop_lines: Vec<StopLine>,
    /// The outlines of buildings.
    #[serde(serialize_with = "lines")]
    pub buildings: Vec<Vec<[f32; 2]>>,
    /// The lane graph.
    pub lanes: Vec<Lane>,
    /// Where signals stop people.
    pub crossings: Vec<Crossing>,
    /// Things to walk to and use.
    pub places: Vec<Place>,
    /// Whom LOD measures from, in the order of [`Frame::viewers`](super::Frame::viewers).
    pub viewers: Vec<Viewer>,
    /// Metres from a viewer at which each lower tier starts. Empty when LOD is off.
    pub tier_distances: Vec<f32>,
    /// The names of the LOD tiers, from most detail to least.
    pub tiers: Vec<String>,
    /// The names of the ways that a walk can be going.
    pub statuses: Vec<String>,
    /// The names of the kinds of agent: professions, or groups without one.
    pub kinds: Vec<String>,
    /// The kinds that an agent can be of.
    pub kinds_in_use: Vec<u32>,
    /// Whether anyone comes in a party.
    pub has_parties: bool,
    /// The goals' names.
    pub goals: Vec<String>,
    /// The actions' names.
    pub actions: Vec<String>,
    /// The names of the stages that an action goes through.
    pub phases: Vec<String>,
    /// What agents know.
    pub keys: Vec<Key>,
    /// How each profession decides.
    pub professions: Vec<Profession>,
    /// What the numbers on a selector's nodes are, such as `scores`.
    pub selector_numbers: String,
}

impl Stage {
    /// As the page's scripts read it, with its diagrams drawn.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("every key is a field's name")
    }
}

/// A walkable polygon.
#[derive(Clone, Debug, Serialize)]
pub struct Ground {
    /// 0 on the ground, above on bridges, below in tunnels.
    pub level: i8,
    /// The outline, then the holes.
    #[serde(serialize_with = "lines")]
    pub rings: Vec<Vec<[f32; 2]>>,
}

/// The heights of one level's ground, or of a part of it, on a grid.
#[derive(Clone, Debug, Serialize)]
pub struct Relief {
    /// Whose.
    pub level: i8,
    /// The lowest corner of the first cell.
    pub corner: [f32; 2],
    /// Metres along a cell's side; 0 if one cell covers everything.
    pub side: f32,
    /// Stretches of a row: the column, the row, the cells, their decimetres of height and their storey.
    pub runs: Vec<[i32; 5]>,
}

/// A way that is ridden, and not walked.
#[derive(Clone, Debug, Serialize)]
pub struct Link {
    /// Such as `lift`.
    pub kind: String,
    /// Where people get on and off.
    #[serde(serialize_with = "line")]
    pub ends: [[f32; 2]; 2],
    /// The storey of each.
    pub storeys: [u8; 2],
    /// Taken only from the first to the second.
    pub one_way: bool,
}

/// A straight way between two nodes, and its storey.
#[derive(Clone, Debug, Serialize)]
pub struct Lane(#[serde(serialize_with = "line")] pub [[f32; 2]; 2], pub u8);

/// A rectangle of road that a signal opens and closes.
#[derive(Clone, Debug, Serialize)]
pub struct Crossing {
    /// The middles of its two stop lines.
    #[serde(serialize_with = "line")]
    pub ends: [[f32; 2]; 2],
    /// Metres.
    pub width: f32,
    /// Seconds from one opening to the next.
    pub cycle_s: f64,
    /// Seconds that it stays open.
    pub open_s: f64,
    /// The time of its first opening.
    pub offset_s: f64,
    /// Which it is on.
    pub storey: u8,
}

/// Somewhere with room for a few users at once.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Place {
    /// Its own name, or its kind, such as `shop` or `bench`.
    pub name: String,
    /// Which it is on.
    pub storey: u8,
    /// Whether it turns people away.
    pub shut: bool,
    /// Where its queue stands, head first, if that is drawn.
    #[serde(serialize_with = "line")]
    pub queue: Vec<[f32; 2]>,
    /// Where each user stands.
    #[serde(serialize_with = "line")]
    pub slots: Vec<[f32; 2]>,
}

/// A camera or a player.
#[derive(Clone, Debug, Serialize)]
pub struct Viewer {
    /// Radians anticlockwise from +x, while it stands.
    pub facing: f32,
    /// The whole angle that it sees, in radians. `None` is all round.
    pub field_of_view: Option<f32>,
}

/// An entry of a blackboard.
#[derive(Clone, Debug, Serialize)]
pub struct Key {
    /// Its name in conditions.
    pub name: String,
    /// Its lowest and highest value. `None` for a flag.
    pub range: Option<[i32; 2]>,
    /// Whether there is one for everyone.
    pub world: bool,
    /// Whether it drifts with time.
    pub need: bool,
    /// The values at which a need counts as unmet, ends included.
    pub urgent: Option<[i32; 2]>,
}

/// The diagrams of one kind of agent.
#[derive(Clone, Debug, Default)]
pub struct Profession {
    /// How it chooses goals. The title names its tab.
    pub selector: Diagram,
    /// How it reaches them.
    pub planner: Diagram,
}

impl Serialize for Profession {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq([&self.selector, &self.planner].map(|diagram| {
            let drawn = (!diagram.nodes.is_empty()).then(|| diagram.to_svg()).transpose();
            let problem = drawn.as_ref().err().map(ToString::to_string);
            json!({ "title": diagram.title, "svg": drawn.ok().flatten(), "problem": problem })
        }))
    }
}

/// Points as `x, y, x, y…` in centimetres, each from the one before, which packs well.
pub(super) fn steps(points: &[[f32; 2]]) -> Vec<i32> {
    let mut last = [0; 2];
    let step = |point: &[f32; 2]| {
        let point = point.map(centimetres);
        let from = std::mem::replace(&mut last, point);
        [point[0] - from[0], point[1] - from[1]]
    };
    points.iter().flat_map(step).collect()
}

pub(super) fn line<S: Serializer>(points: &[[f32; 2]], serializer: S) -> Result<S::Ok, S::Error> {
    steps(points).serialize(serializer)
}

fn lines<S: Serializer>(lines: &[Vec<[f32; 2]>], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(lines.iter().map(|points| steps(points)))
}
