//! The roads between the town's blocks, for vehicles.

use super::layout::{Band, Layout};
use glam::Vec2;
use throng_layers::map::{Road, Roads};

/// Metres that a road runs on beyond the town, where vehicles come and go.
const APPROACH: f32 = 45.0;
/// Km/h, on a road and on an avenue.
const LIMITS: [f32; 2] = [30.0, 50.0];

/// Where each road lies across some bands, and whether it is an avenue; with the edge of the map at each end.
fn lines(bands: &[Band]) -> Vec<(f32, bool)> {
    let between =
        bands.windows(2).map(|pair| (pair[0].to.midpoint(pair[1].from), pair[1].after_avenue));
    let [first, last] =
        [bands[0].from - APPROACH, bands[bands.len() - 1].to + APPROACH].map(|it| (it, false));
    [first].into_iter().chain(between).chain([last]).collect()
}

pub(super) fn roads(layout: &Layout) -> Roads {
    let (columns, rows, mut roads) =
        (lines(&layout.columns), lines(&layout.rows), Roads::default());
    let mut add = |ends: [[usize; 2]; 2], is_avenue: bool| {
        let points = ends.map(|[x, y]| Vec2::new(columns[x].0, rows[y].0));
        let mut road = Road::new(points.into(), ends.map(|[x, y]| (y * columns.len() + x) as u32));
        (road.speed, road.priority) =
            (LIMITS[usize::from(is_avenue)] / 3.6, 1 + u8::from(is_avenue));
        roads.all.push(road);
    };
    for (x, y) in (1..rows.len()).flat_map(|y| (1..columns.len()).map(move |x| (x, y))) {
        if y + 1 < rows.len() {
            add([[x - 1, y], [x, y]], rows[y].1);
        }
        if x + 1 < columns.len() {
            add([[x, y - 1], [x, y]], columns[x].1);
        }
    }
    roads.times_signals = true;
    roads
}
