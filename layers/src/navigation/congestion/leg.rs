//! A stretch of a far agent's way, walked at one speed.

/// It may be of no length, for one who waits.
#[derive(Clone, Copy, Debug)]
pub(in crate::navigation) struct Leg {
    pub(in crate::navigation) metres: f32,
    pub(in crate::navigation) seconds: f32,
}

impl Leg {
    pub(in crate::navigation) fn at(metres: f32, speed: f32) -> Self {
        Self { metres, seconds: metres / speed.max(1e-3) }
    }

    pub(in crate::navigation) fn speed(self) -> f32 {
        self.metres / self.seconds.max(1e-6)
    }

    /// Its first `metres`, if it is longer.
    pub(in crate::navigation) fn cut_to(self, metres: f32) -> Self {
        if metres < self.metres {
            Self { metres, seconds: self.seconds * metres / self.metres }
        } else {
            self
        }
    }
}
