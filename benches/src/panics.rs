//! A layer's panic as a problem, so that it stops only its own trial.

use std::panic::{AssertUnwindSafe, catch_unwind};
use throng_layers::Problem;

pub(crate) fn unless_it_panics<T, E: From<Problem>>(
    attempt: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied());
        Err(Problem::new(format!("panicked: {}", text.unwrap_or("with no message"))).into())
    })
}
