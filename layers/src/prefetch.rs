//! Asking for memory before it is needed.
//!
//! A large crowd does not fit in the cache. Asking for a whole group's data first lets the waits
//! overlap, where reading it agent by agent would take them one after another. At 100,000 agents
//! this takes about an eighth off `avoid` and a twelfth off `navigate`.

/// Hints that `items[index]` will be read soon. It changes no result, and any index is allowed.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "stable Rust has no safe prefetch")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch never faults, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
