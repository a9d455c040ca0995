//! What every call goes through: it turns a failure or a panic into a status and a message.

use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, TryLockError};
use throng_layers::Problem;

/// How a call ended.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    /// It did what was asked.
    Ok = 0,
    /// Bad input, such as a faulty file, an unknown name or a point off the ground.
    Refused = 1,
    /// A pointer was null.
    NullPointer = 2,
    /// The agent has gone, or never was.
    StaleId = 3,
    /// It was made from inside a callback.
    InCallback = 4,
    /// Another thread is using the same object.
    Busy = 5,
    /// An array is too short. The count says how long it must be.
    TooSmall = 6,
    /// A fault in Throng, in this call or an earlier one. The object can only be released.
    Panicked = 7,
    /// The library was built without the feature.
    NotBuilt = 8,
}

#[derive(Debug)]
pub(crate) struct Failure(pub(crate) Status, pub(crate) String);

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub(crate) fn refused(message: impl Into<String>) -> Self {
        Self(Status::Refused, message.into())
    }

    #[cfg_attr(feature = "measure", expect(dead_code, reason = "every feature is built"))]
    pub(crate) fn not_built(feature: &str) -> Self {
        Self(Status::NotBuilt, format!("this library was built without the `{feature}` feature"))
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::refused(problem.to_string())
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
    static IN_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

/// Runs the body of a function that a callback may not call.
pub(crate) fn call(body: impl FnOnce() -> Outcome) -> i32 {
    call_anywhere(|| {
        if in_callback() {
            let cause =
                "this cannot be called from a callback; note what to do, and do it afterwards";
            return Err(Failure(Status::InCallback, cause.into()));
        }
        keep_to_this_thread();
        body()
    })
}

/// The geometry library would start rayon's global pool to build a map, and polyanya keeps that feature
/// on. A thread that is a pool of its own does such work itself. A C library shares its rayon with nobody.
fn keep_to_this_thread() {
    if rayon::current_thread_index().is_none() {
        std::mem::forget(
            rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build(),
        );
    }
}

pub(crate) fn call_anywhere(body: impl FnOnce() -> Outcome) -> i32 {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("with no message");
        Err(Failure(Status::Panicked, format!("Throng panicked: {text}")))
    });
    let Err(Failure(status, message)) = outcome else { return Status::Ok as i32 };
    let message = CString::new(message.replace('\0', "\\0")).unwrap_or_default();
    // A destructor may call us while the thread is ending, when the message has nowhere to go.
    LAST_ERROR.try_with(|last| last.replace(message)).ok();
    status as i32
}

pub(crate) fn in_callback() -> bool {
    IN_CALLBACK.get()
}

/// Runs the game's own code.
pub(crate) fn call_back<T>(callback: impl FnOnce() -> T) -> T {
    let before = IN_CALLBACK.replace(true);
    let answer = callback();
    IN_CALLBACK.set(before);
    answer
}

/// An object for one thread at a time. A panic while it is held poisons it.
pub(crate) fn hold<T>(object: &Mutex<T>) -> Outcome<MutexGuard<'_, T>> {
    object.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => Failure(Status::Busy, "another thread is using it".into()),
        TryLockError::Poisoned(_) => {
            Failure(Status::Panicked, "an earlier call panicked, so it can only be released".into())
        }
    })
}

/// The cause of this thread's last failure, in UTF-8; empty if there was none. It is valid until the
/// thread's next failure.
#[unsafe(no_mangle)]
pub(crate) extern "C" fn throng_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_the_object_stays_refused() {
        let object = Mutex::new(0);
        let status = call(|| {
            let _held = hold(&object)?;
            panic!("planted\0");
        });
        assert_eq!(status, Status::Panicked as i32);
        assert_eq!(LAST_ERROR.take().to_str(), Ok("Throng panicked: planted\\0"));
        assert_eq!(call(|| hold(&object).map(drop)), Status::Panicked as i32);
    }

    #[test]
    fn an_object_in_use_is_busy() {
        let object = Mutex::new(0);
        let _held = hold(&object).unwrap();
        assert_eq!(call(|| hold(&object).map(drop)), Status::Busy as i32);
    }
}
