//! One block of the town: a ring of pavement round buildings or a square, and its places.

use super::layout::{Layout, PAVEMENT_WIDTH};
use crate::map::kinds::{BENCH, CAFE, HOME, SHOP, SLOT_INSET, SLOT_PITCH, WORK};
use crate::map::tags;
use glam::Vec2;
use throng_layers::Random;
use throng_layers::map::{Floor, MapPlan, Place, Scenery, Street};

/// What the fronts of every built block hold, three to a side, in an order drawn from the seed.
const FRONTS: [&str; 12] =
    [WORK, WORK, WORK, WORK, HOME, HOME, HOME, SHOP, SHOP, CAFE, CAFE, BENCH];
/// Metres from a corner's centre that stay free for turning and for waiting to cross.
const CORNER: f32 = 4.5;
/// Metres from the middle of a square to the sides of its fountain.
const FOUNTAIN: f32 = 3.0;

pub(super) struct Block {
    /// The corners of the pavement's centre line.
    low: Vec2,
    high: Vec2,
}

impl Block {
    pub(super) fn new(layout: &Layout, column: usize, row: usize) -> Self {
        let (x, y) = (layout.columns[column], layout.rows[row]);
        Self { low: Vec2::new(x.from, y.from), high: Vec2::new(x.to, y.to) }
    }

    pub(super) fn pave(&self, plan: &mut MapPlan) {
        let first = plan.nodes.len() as u32;
        plan.nodes.extend(corners(self.low, self.high));
        plan.streets.extend((0..4).map(|side| Street {
            ends: [first + side, first + (side + 1) % 4],
            width: PAVEMENT_WIDTH,
            tags: tags::PAVEMENT,
            ..Street::default()
        }));
    }

    /// Four buildings, with places along their walls.
    pub(super) fn build(&self, plan: &mut MapPlan, random: &mut Random) {
        let (low, high) = (self.low + PAVEMENT_WIDTH / 2.0, self.high - PAVEMENT_WIDTH / 2.0);
        let share = Vec2::new(random.between(0.35, 0.65), random.between(0.35, 0.65));
        let meeting = low + (high - low) * share;
        plan.scenery.extend(corners(low, high).map(|corner| Scenery {
            outline: corners(corner.min(meeting), corner.max(meeting)).into(),
            __non_exhaustive: (),
        }));

        let mut fronts = FRONTS;
        for last in (1..fronts.len()).rev() {
            fronts.swap(last, random.below(last as u32 + 1) as usize);
        }
        for ([from, to], kinds) in sides(self.low, self.high).into_iter().zip(fronts.chunks(3)) {
            line(plan, [from, to], CORNER, PAVEMENT_WIDTH / 2.0 - SLOT_INSET, kinds);
        }
    }

    /// Open ground, with benches round a fountain and stalls along the kerb.
    pub(super) fn open_square(&self, plan: &mut MapPlan) {
        let middle = (self.low + self.high) / 2.0;
        // The outline lies inside the pavement, and takes in its corners so that the two join.
        let outline = corners(self.low - 1.0, self.high + 1.0);
        let fountain = corners(middle - FOUNTAIN, middle + FOUNTAIN);
        let rings = vec![outline.into(), fountain.into()];
        plan.floors.push(Floor { rings, tags: tags::SQUARE, ..Floor::default() });
        for side in sides(middle - FOUNTAIN, middle + FOUNTAIN) {
            line(plan, side, 0.5, -SLOT_INSET, &[BENCH]);
        }
        for (side, stall) in sides(self.low, self.high).into_iter().zip([CAFE, SHOP, CAFE, SHOP]) {
            line(plan, side, 2.0 * CORNER, SLOT_INSET - PAVEMENT_WIDTH / 2.0, &[stall, WORK]);
        }
    }
}

/// Shares a side between places, but for `margin` at its ends. Slots lie `left` metres to its left.
fn line(plan: &mut MapPlan, [from, to]: [Vec2; 2], margin: f32, left: f32, kinds: &[&str]) {
    let along = (to - from).normalize();
    let front = (from.distance(to) - 2.0 * margin) / kinds.len() as f32;
    let count = (front / SLOT_PITCH) as usize;
    for (index, kind) in kinds.iter().enumerate() {
        let centre = from + along * (margin + front * (index as f32 + 0.5)) + along.perp() * left;
        let slot = |slot| centre + along * SLOT_PITCH * (slot as f32 - (count - 1) as f32 / 2.0);
        plan.places.push(Place {
            kind: (*kind).to_owned(),
            level: 0,
            slots: (0..count).map(slot).collect(),
            ..Place::default()
        });
    }
}

/// Anticlockwise from the south-west.
fn corners(low: Vec2, high: Vec2) -> [Vec2; 4] {
    [low, Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y)]
}

fn sides(low: Vec2, high: Vec2) -> [[Vec2; 2]; 4] {
    let corners = corners(low, high);
    std::array::from_fn(|side| [corners[side], corners[(side + 1) % 4]])
}
