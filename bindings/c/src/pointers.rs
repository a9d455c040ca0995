//! The caller's pointers as Rust values, and the buffers that the library hands out.
//!
//! Each unsafe function here needs its pointer to be null, or valid as the header's rules say.

use crate::boundary::{Failure, Outcome, Status};
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::{ptr, slice};

pub(crate) fn null(name: &str) -> Failure {
    Failure(Status::NullPointer, format!("`{name}` is null"))
}

pub(crate) unsafe fn given<'a, T>(pointer: *const T, name: &str) -> Outcome<&'a T> {
    // SAFETY: see the top of this file.
    unsafe { pointer.as_ref() }.ok_or_else(|| null(name))
}

/// An empty array may be null.
pub(crate) unsafe fn array<'a, T>(first: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    match (count, first.is_null()) {
        (0, _) => Ok(&[]),
        (_, true) => Err(null(name)),
        // SAFETY: see the top of this file.
        _ => Ok(unsafe { slice::from_raw_parts(first, count) }),
    }
}

pub(crate) unsafe fn optional_text<'a>(
    text: *const c_char,
    name: &str,
) -> Outcome<Option<&'a str>> {
    // SAFETY: see the top of this file.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_str());
    text.transpose().map_err(|_| Failure::refused(format!("`{name}` is not UTF-8")))
}

pub(crate) unsafe fn text<'a>(text: *const c_char, name: &str) -> Outcome<&'a str> {
    // SAFETY: see the top of this file.
    unsafe { optional_text(text, name) }?.ok_or_else(|| null(name))
}

/// Somewhere to write a result. Take it first, so that a call with a null one changes nothing.
pub(crate) unsafe fn output<'a, T>(pointer: *mut T, name: &str) -> Outcome<&'a mut MaybeUninit<T>> {
    // SAFETY: see the top of this file.
    unsafe { pointer.cast::<MaybeUninit<T>>().as_mut() }.ok_or_else(|| null(name))
}

/// An array to write into, which is empty if the caller does not want it.
pub(crate) unsafe fn column<'a, T>(first: *mut T, capacity: usize) -> &'a mut [MaybeUninit<T>] {
    if first.is_null() {
        return &mut [];
    }
    // SAFETY: see the top of this file.
    unsafe { slice::from_raw_parts_mut(first.cast(), capacity) }
}

/// Tells the caller how many there are, and refuses arrays that would not hold them.
pub(crate) fn make_room(needed: usize, capacity: usize, count: &mut MaybeUninit<usize>) -> Outcome {
    count.write(needed);
    let cause = || format!("there are {needed} to copy, and `capacity` is {capacity}");
    if needed <= capacity { Ok(()) } else { Err(Failure(Status::TooSmall, cause())) }
}

/// Copies `items` into the caller's array, and says how many there are.
pub(crate) unsafe fn copy_out<T>(
    items: impl Iterator<Item = T> + Clone,
    (first, name): (*mut T, &str),
    capacity: usize,
    count: *mut usize,
) -> Outcome {
    if first.is_null() && capacity > 0 {
        return Err(null(name));
    }
    // SAFETY: see the top of this file.
    let (cells, count) = unsafe { (column(first, capacity), output(count, "count")?) };
    make_room(items.clone().count(), capacity, count)?;
    for (cell, item) in cells.iter_mut().zip(items) {
        cell.write(item);
    }
    Ok(())
}

/// Bytes that belong to the caller until `throng_buffer_free`. A zero byte follows them, so text can
/// be used as a C string.
#[repr(C)]
pub(crate) struct throng_buffer {
    /// The first byte.
    pub(crate) data: *mut u8,
    /// How many there are, without the zero.
    pub(crate) length: usize,
}

impl throng_buffer {
    pub(crate) fn new(bytes: impl Into<Vec<u8>>) -> Self {
        let mut bytes = bytes.into();
        let length = bytes.len();
        bytes.reserve_exact(1);
        bytes.push(0);
        Self { data: Box::into_raw(bytes.into_boxed_slice()).cast(), length }
    }
}

/// Releases a buffer's bytes, and empties it. It may be NULL, or empty already.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_buffer_free(buffer: *mut throng_buffer) {
    // SAFETY: the caller keeps the header's rules, so `data` is null or from `throng_buffer::new`.
    unsafe {
        if let Some(buffer) = buffer.as_mut().filter(|buffer| !buffer.data.is_null()) {
            drop(Box::from_raw(ptr::slice_from_raw_parts_mut(buffer.data, buffer.length + 1)));
            *buffer = throng_buffer { data: ptr::null_mut(), length: 0 };
        }
    }
}
