//! Which storey a thing is on, and the heights of the ground.
//!
//! A mesh is cut into levels that do not match its storeys, so this goes by height.

use glam::{IVec2, Vec2};
use throng_layers::map::{Map, Surface};
use throng_reports::replay::Relief;

/// Cells of ground that a page holds. A larger level is drawn with larger cells.
const MOST_CELLS: usize = 1_000_000;

pub(super) struct Storeys {
    /// Metres, ascending. Empty on a map with no heights.
    pub(super) floors: Vec<f32>,
}

impl Storeys {
    pub(super) fn new(map: &Map) -> Self {
        Self { floors: if map.has_heights() { map.storeys() } else { Vec::new() } }
    }

    /// The storey whose floor is nearest.
    pub(super) fn of(&self, height: f32) -> u8 {
        let passed = self.floors.windows(2).take_while(|pair| 2.0 * height > pair[0] + pair[1]);
        u8::try_from(passed.count()).unwrap_or(u8::MAX)
    }

    pub(super) fn at(&self, map: &Map, point: Vec2, level: i8) -> u8 {
        self.of(map.height(point, level))
    }

    pub(super) fn relief(&self, map: &Map) -> Vec<Relief> {
        let surfaces = &map.plan().surfaces;
        let cells: usize = surfaces.iter().map(|surface| surface.patches().count()).sum();
        let stride = (cells / MOST_CELLS).isqrt() as i32 + 1;
        surfaces.iter().map(|surface| self.relief_of(surface, stride)).collect()
    }

    /// Every `stride`th cell each way, without those that another level owns.
    fn relief_of(&self, surface: &Surface, stride: i32) -> Relief {
        let corner = surface.patches().map(|(at, _)| at).reduce(Vec2::min).unwrap_or_default();
        let mut runs: Vec<[i32; 5]> = Vec::new();
        for (at, patch) in surface.patches().filter(|(_, patch)| patch.owned) {
            let cell =
                surface.side().map_or(IVec2::ZERO, |it| ((at - corner) / it).round().as_ivec2());
            if cell % stride != IVec2::ZERO {
                continue;
            }
            let IVec2 { x, y } = cell / stride;
            let look = [(patch.height * 10.0).round() as i32, self.of(patch.height).into()];
            match runs.last_mut() {
                Some(run) if [run[0] + run[2], run[1]] == [x, y] && run[3..] == look => run[2] += 1,
                _ => runs.push([x, y, 1, look[0], look[1]]),
            }
        }
        let side = surface.side().map_or(0.0, |side| side * stride as f32);
        Relief { level: surface.level(), corner: corner.into(), side, runs }
    }
}
