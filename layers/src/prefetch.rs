//! Asking for memory before it is needed.
//!
//! A large crowd does not fit in the cache. Asking for a whole group's data first lets the waits
//! overlap, where reading it agent by agent would take them one after another. At 100,000 agents
//! this takes about an eighth off `avoid` and a twelfth off `navigate`.

/// Hints that `items[index]` will be read soon. It changes no result, and any index is allowed.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "stable Rust has no safe prefetch")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch never faults, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    #[expect(unsafe_code, reason = "stable Rust has no safe prefetch")]
    // SAFETY: `prfm` is in every AArch64 processor, writes nothing, and never faults.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address.addr(), options(nomem, nostack, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}

/// The same for `count` items in a row.
#[inline(always)]
pub(crate) fn prefetch_run<T>(items: &[T], first: usize, count: usize) {
    const LINE: usize = 64;
    let step = (LINE / size_of::<T>()).max(1);
    (0..count).step_by(step).for_each(|at| prefetch(items, first + at));
}
