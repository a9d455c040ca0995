//! Seeded normal noise.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

pub(crate) struct Noise(Pcg32);

impl Noise {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 7))
    }

    pub(crate) fn uniform(&mut self) -> f64 {
        (f64::from(self.0.next_u32()) + 0.5) / 2_f64.powi(32)
    }

    /// A factor around 1 whose logarithm has this standard deviation.
    pub(crate) fn factor(&mut self, spread: f64) -> f64 {
        let normal =
            (-2.0 * self.uniform().ln()).sqrt() * (std::f64::consts::TAU * self.uniform()).cos();
        (spread * normal).exp()
    }
}
