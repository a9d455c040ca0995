//! What has come, gone or changed on the map, and its rows. `scripts/rows.js` reads them back.

use super::frame::length_first;
use super::stage::steps;
use super::{Place, centimetres};

/// How the map differs from the [`Stage`](super::Stage).
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// All that stand.
    pub obstacles: Vec<Obstacle>,
    /// Each place that differs, by its index. One that is gone has no slots.
    pub places: Vec<(u32, Place)>,
    /// Each crossing whose signal is held, by its index, and whether it is held open.
    pub held_signals: Vec<(u32, bool)>,
}

/// Something put in people's way.
#[derive(Clone, Debug)]
pub struct Obstacle {
    /// What it is called.
    pub name: String,
    /// Metres.
    pub outline: Vec<[f32; 2]>,
    /// Which it is on.
    pub storey: u8,
}

/// Something that lies on the ground.
#[derive(Clone, Debug)]
pub struct Item {
    /// Such as `litter`.
    pub kind: String,
    /// Metres.
    pub position: [f32; 2],
    /// Which it is on.
    pub storey: u8,
}

fn text(text: &str) -> impl Iterator<Item = i32> + use<> {
    length_first(text.chars().map(|character| character as i32).collect())
}

impl Changes {
    pub(super) fn row(&self) -> Vec<i32> {
        let mut row = vec![self.obstacles.len() as i32];
        for Obstacle { name, outline, storey } in &self.obstacles {
            row.push((*storey).into());
            row.extend(text(name).chain(length_first(steps(outline))));
        }
        row.push(self.places.len() as i32);
        for (index, Place { name, storey, shut, queue, slots }) in &self.places {
            row.extend([*index as i32, (*storey).into(), (*shut).into()]);
            row.extend(text(name));
            row.extend([queue, slots].into_iter().flat_map(|points| length_first(steps(points))));
        }
        row.push(self.held_signals.len() as i32);
        row.extend(self.held_signals.iter().flat_map(|&(index, open)| [index as i32, open.into()]));
        row
    }
}

/// Each kind in order of name, with its items.
pub(super) fn items_row(items: &[Item]) -> Vec<i32> {
    let mut items: Vec<_> = items.iter().collect();
    items.sort_by_key(|item| &item.kind);
    let kinds = items.chunk_by(|a, b| a.kind == b.kind);
    let mut row = vec![kinds.clone().count() as i32];
    for alike in kinds {
        row.extend(text(&alike[0].kind).chain([alike.len() as i32]));
        for item in alike {
            row.extend(item.position.map(centimetres).into_iter().chain([item.storey.into()]));
        }
    }
    row
}
