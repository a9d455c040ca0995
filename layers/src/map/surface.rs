//! The heights of a level's ground.

use glam::{IVec2, Vec2};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A cell with no ground. Any other holds centimetres, doubled, plus one if another level owns it.
const VOID: i32 = i32::MIN;
/// Cells of one surface.
const MOST_CELLS: usize = 1 << 24;
/// Metres between neighbouring cells from which they are two sides of a drop, and are not blended.
const DROP: f32 = 0.5;

/// The height of a level, or of a part of it. One level may have several that do not overlap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Surface {
    level: i8,
    /// The corner of the first cell.
    low: Vec2,
    /// Metres along a cell's side; 0 if one cell covers everything.
    side: f32,
    columns: u32,
    #[serde(serialize_with = "write_runs", deserialize_with = "read_runs")]
    cells: Vec<i32>,
}

/// One cell of a [`Surface`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct Patch {
    /// Metres.
    pub height: f32,
    /// Levels overlap where they join. One of them owns that ground, and the rest borrow it.
    pub owned: bool,
}

impl Patch {
    fn pack(self) -> i32 {
        2 * (self.height.clamp(-1e6, 1e6) * 100.0).round() as i32 + i32::from(!self.owned)
    }

    #[inline]
    fn unpack(cell: i32) -> Option<Self> {
        (cell != VOID).then_some(Self { height: (cell >> 1) as f32 * 0.01, owned: cell & 1 == 0 })
    }
}

impl Surface {
    /// A whole level at one height, in metres.
    pub fn flat(level: i8, height: f32) -> Self {
        Self {
            level,
            columns: 1,
            cells: vec![Patch { height, owned: true }.pack()],
            ..Self::default()
        }
    }

    /// Rows of `columns` square cells, from the corner `low`.
    pub(crate) fn raster(
        level: i8,
        low: Vec2,
        side: f32,
        columns: u32,
        cells: &[Option<Patch>],
    ) -> Self {
        let cells = cells.iter().map(|cell| cell.map_or(VOID, Patch::pack)).collect();
        Self { level, low, side, columns, cells }
    }

    /// The level whose height it gives.
    pub fn level(&self) -> i8 {
        self.level
    }

    /// The side of a cell in metres, unless it is flat.
    #[doc(hidden)]
    pub fn side(&self) -> Option<f32> {
        (self.side > 0.0).then_some(self.side)
    }

    /// Each cell that has ground, with its lowest corner, row by row.
    #[doc(hidden)]
    pub fn patches(&self) -> impl Iterator<Item = (Vec2, Patch)> {
        (0_u32..).zip(&self.cells).filter_map(|(at, &cell)| {
            let place = Vec2::new((at % self.columns) as f32, (at / self.columns) as f32);
            Some((self.low + place * self.side, Patch::unpack(cell)?))
        })
    }

    pub(super) fn is_sound(&self) -> bool {
        let has_size = self.side == 0.0 || (0.01..=10.0).contains(&self.side);
        has_size && self.low.is_finite() && self.columns > 0 && !self.cells.is_empty()
    }

    #[inline]
    fn cell(&self, at: IVec2) -> Option<Patch> {
        let is_inside = (at.x as u32) < self.columns && at.y >= 0;
        let index = (at.y as usize).wrapping_mul(self.columns as usize).wrapping_add(at.x as usize);
        self.cells.get(index).filter(|_| is_inside).copied().and_then(Patch::unpack)
    }

    /// The ground at a point, blended from the four cells round it.
    #[inline]
    pub(super) fn at(&self, point: Vec2) -> Option<Patch> {
        if self.side == 0.0 {
            return Patch::unpack(self.cells[0]);
        }
        let place = (point - self.low) / self.side;
        let own = place.as_ivec2();
        let patch = self.cell(own).filter(|_| place.min_element() >= 0.0)?;
        let off = place - own.as_vec2() - 0.5;
        let (towards, share) = (off.signum().as_ivec2(), off.abs());
        let rise = |step: IVec2| {
            let rise = self.cell(own + step).map_or(0.0, |it| it.height - patch.height);
            if rise.abs() < DROP { rise } else { 0.0 }
        };
        let rises = Vec2::new(rise(towards * IVec2::X), rise(towards * IVec2::Y));
        Some(Patch { height: patch.height + rises.dot(share), ..patch })
    }
}

/// Most of a surface is flat or void, so it is stored as lengths and values.
fn write_runs<S: Serializer>(cells: &[i32], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(cells.chunk_by(i32::eq).map(|run| (run.len(), run[0])))
}

fn read_runs<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<i32>, D::Error> {
    let runs = Vec::<(u32, i32)>::deserialize(deserializer)?;
    if runs.iter().map(|run| run.0 as usize).sum::<usize>() > MOST_CELLS {
        return Err(serde::de::Error::custom("a surface has too many cells"));
    }
    Ok(runs.into_iter().flat_map(|(len, cell)| std::iter::repeat_n(cell, len as usize)).collect())
}
