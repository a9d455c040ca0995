//! Where the town's blocks and roads lie.

use throng_layers::Random;

/// Metres.
pub(super) const PAVEMENT_WIDTH: f32 = 4.0;
/// Metres from kerb to kerb.
const ROAD_WIDTH: f32 = 6.0;
const AVENUE_WIDTH: f32 = 8.0;
/// One road in this many is an avenue, which has signals.
const AVENUE_EVERY: usize = 3;
/// Metres along one side of a usual block, on the pavement's centre line.
const USUAL_SIDE: f32 = 36.0;
/// Blocks differ from the mean by up to this share.
const SIDE_SPREAD: f32 = 0.15;
/// Each district of this many blocks a side has one square.
const DISTRICT: usize = 4;

/// A column or a row of blocks, between the centre lines of its two pavements.
#[derive(Clone, Copy)]
pub(super) struct Band {
    pub(super) from: f32,
    pub(super) to: f32,
    pub(super) after_avenue: bool,
}

/// The grid of blocks, centred on the origin, where `f32` is finest.
pub(super) struct Layout {
    pub(super) columns: Vec<Band>,
    pub(super) rows: Vec<Band>,
    seed: u64,
}

impl Layout {
    pub(super) fn new(area: f32, seed: u64) -> Self {
        let crossing = ROAD_WIDTH * PAVEMENT_WIDTH;
        let blocks = (area / (4.0 * (USUAL_SIDE * PAVEMENT_WIDTH + crossing))).max(2.0);
        let columns = blocks.sqrt().ceil();
        let rows = (blocks / columns).round().max(1.0);
        // Blocks come whole, so their size takes up the difference.
        let crossings = 2.0 * ((columns - 1.0) * rows + columns * (rows - 1.0));
        let side = (area - crossings * crossing) / (columns * rows * 4.0 * PAVEMENT_WIDTH);
        let side = side.max(0.8 * USUAL_SIDE);
        Self {
            columns: bands(columns as usize, side, 1, Random::keyed(seed, "town columns", &[])),
            rows: bands(rows as usize, side, 2, Random::keyed(seed, "town rows", &[])),
            seed,
        }
    }

    /// A town of under nine blocks has no square: one would thin its crowd too much.
    pub(super) fn is_square(&self, column: usize, row: usize) -> bool {
        let district = [column, row].map(|index| (index / DISTRICT) as u32);
        let mut random = Random::keyed(self.seed, "town square", &district);
        let mut chosen = |index: usize| index % DISTRICT == 1 + random.below(2) as usize;
        self.rows.len() >= 3 && chosen(column) && chosen(row)
    }
}

fn bands(count: usize, side: f32, first_avenue: usize, mut random: Random) -> Vec<Band> {
    let shares: Vec<f32> =
        (0..count).map(|_| random.between(1.0 - SIDE_SPREAD, 1.0 + SIDE_SPREAD)).collect();
    let scale = side * count as f32 / shares.iter().sum::<f32>();
    let road = (AVENUE_WIDTH - ROAD_WIDTH) / AVENUE_EVERY as f32 + ROAD_WIDTH + PAVEMENT_WIDTH;
    let mut edge = (-0.5 * (count as f32 * (side + road) + road)).round();
    let band = |(index, share): (usize, &f32)| {
        let after_avenue = index % AVENUE_EVERY == first_avenue;
        let from = edge + PAVEMENT_WIDTH + if after_avenue { AVENUE_WIDTH } else { ROAD_WIDTH };
        // Quarter metres are exact in `f32`, so walls come out exactly straight.
        edge = from + (share * scale * 4.0).round() / 4.0;
        Band { from, to: edge, after_avenue }
    };
    shares.iter().enumerate().map(band).collect()
}
