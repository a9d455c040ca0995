//! The time, where the standard library may have none.
//!
//! In a browser `std::time::Instant::now` panics. There, time stands still until the page supplies
//! a clock.

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub use supplied::Instant;

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub use std::time::Instant;

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
mod supplied {
    use std::sync::OnceLock;
    use std::time::Duration;

    static CLOCK: OnceLock<fn() -> Duration> = OnceLock::new();

    /// A reading of the supplied clock.
    #[derive(Clone, Copy, Debug)]
    pub struct Instant(Duration);

    impl Instant {
        /// Gives the clock, which counts from any fixed moment. Only the first call counts.
        pub fn supply(clock: fn() -> Duration) {
            CLOCK.get_or_init(|| clock);
        }

        /// The time now.
        pub fn now() -> Self {
            Self(CLOCK.get().map_or(Duration::ZERO, |clock| clock()))
        }

        /// The time since this reading.
        pub fn elapsed(&self) -> Duration {
            Self::now() - *self
        }
    }

    impl std::ops::Sub for Instant {
        type Output = Duration;

        fn sub(self, earlier: Self) -> Duration {
            self.0.saturating_sub(earlier.0)
        }
    }
}
