//! How often and how deeply equal discs overlap, from positions alone, so that one measure serves
//! Throng and its peers.

use glam::Vec2;

/// The part of two summed radii by which discs may overlap without being counted.
const ALLOWED: f32 = 0.1;

/// Overlaps seen so far.
#[derive(Clone, Debug, Default)]
pub struct Overlaps {
    samples: u64,
    overlapping: u64,
    deepest: f32,
    /// Each disc, and whether it overlaps another.
    sorted: Vec<(Vec2, bool)>,
}

impl Overlaps {
    /// Adds one frame of discs of `radius` metres.
    pub fn sample(&mut self, positions: impl IntoIterator<Item = Vec2>, radius: f32) {
        let (discs, touching) = (&mut self.sorted, 2.0 * radius);
        discs.clear();
        discs.extend(positions.into_iter().map(|position| (position, false)));
        discs.sort_unstable_by(|a, b| a.0.x.total_cmp(&b.0.x));
        for first in 0..discs.len() {
            for second in first + 1..discs.len() {
                let offset = discs[second].0 - discs[first].0;
                if offset.x >= touching {
                    break;
                }
                if offset.length_squared() < touching * touching {
                    let depth = touching - offset.length();
                    self.deepest = self.deepest.max(depth);
                    if depth > ALLOWED * touching {
                        (discs[first].1, discs[second].1) = (true, true);
                    }
                }
            }
        }
        self.samples += discs.len() as u64;
        self.overlapping += discs.iter().filter(|disc| disc.1).count() as u64;
    }

    /// From 0 to 1: the samples in which a disc overlapped another by over a tenth of their radii.
    pub fn share(&self) -> f64 {
        self.overlapping as f64 / self.samples.max(1) as f64
    }

    /// Metres.
    pub fn deepest(&self) -> f64 {
        self.deepest.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_graze_is_measured_but_not_counted() {
        let mut overlaps = Overlaps::default();
        overlaps.sample([[5.0, 0.0], [0.1, 9.0], [5.37, 0.0], [0.0, 0.0]].map(Vec2::from), 0.2);
        assert!(overlaps.share() == 0.0 && (overlaps.deepest() - 0.03).abs() < 1e-6);
        overlaps.sample([[0.0, 0.3], [0.1, 9.0], [7.0, 0.0], [0.0, 0.0]].map(Vec2::from), 0.2);
        assert!(overlaps.share() == 0.25 && (overlaps.deepest() - 0.1).abs() < 1e-6);
    }
}
