//! Random numbers that depend on who asks and when, never on the order of asking.

use glam::Vec2;
use rand_pcg::{Pcg32, rand_core::Rng};

/// A short portable stream. Make one where it is needed and drop it: there is no state to save.
#[derive(Clone, Debug)]
pub struct Random(Pcg32);

impl Random {
    /// The stream for a seed, a purpose and any keys, such as an agent's id and the tick.
    #[inline]
    pub fn keyed(seed: u64, purpose: &str, keys: &[u32]) -> Self {
        // FNV-1a over the purpose, which folds to a constant for a literal.
        let purpose = purpose.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        let state =
            keys.iter().fold(mix(seed ^ purpose), |state, &key| mix(state ^ u64::from(key)));
        Self(Pcg32::new(state, purpose))
    }

    /// Uniform in `0..bound`; 0 when `bound` is 0.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        ((u64::from(self.0.next_u32()) * u64::from(bound)) >> 32) as u32
    }

    /// Uniform in `[0, 1)`.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    /// Uniform in `[low, high)`.
    #[inline]
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// Standard normal, by Box and Muller's method.
    pub fn normal(&mut self) -> f32 {
        let radius = (-2.0 * libm::logf(1.0 - self.unit())).sqrt();
        radius * libm::cosf(std::f32::consts::TAU * self.unit())
    }

    /// Uniform in the unit disc.
    pub fn in_disc(&mut self) -> Vec2 {
        loop {
            let point = Vec2::new(self.between(-1.0, 1.0), self.between(-1.0, 1.0));
            if point.length_squared() <= 1.0 {
                return point;
            }
        }
    }
}

/// SplitMix64's step: every input bit reaches every output bit.
#[inline]
pub(crate) fn mix(value: u64) -> u64 {
    let mut z = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}
