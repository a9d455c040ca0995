//! Which vector instructions the avoidances run with.

use crate::Simd;
use fearless_simd::Level;

/// The name of the instructions that `simd` selects on this processor, and their width in bits.
pub fn simd_in_use(simd: Simd) -> (&'static str, u32) {
    match instruction_set(simd) {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx512(_) => ("avx512", 512),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx2(_) => ("avx2", 256),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Sse4_2(_) => ("sse4.2", 128),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Sse2(_) => ("sse2", 128),
        #[cfg(target_arch = "aarch64")]
        Level::Neon(_) => ("neon", 128),
        Level::Fallback(_) => ("scalar", 0),
        _ => ("simd128", 128),
    }
}

/// What `simd` selects on this processor.
pub(super) fn instruction_set(simd: Simd) -> Level {
    match simd {
        // An agent has too few neighbours to fill a wider vector.
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Simd::Auto => Level::new().as_avx2().map_or_else(Level::new, Level::Avx2),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Simd::Narrow => Level::new().as_sse4_2().map_or(Level::baseline(), Level::Sse4_2),
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        Simd::Auto | Simd::Narrow => Level::new(),
        Simd::Off => Level::fallback(),
    }
}
