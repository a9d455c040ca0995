//! What the sweep and device files have in common: a version, and numbers above zero.

use throng_datasets::TextFile;
use throng_layers::Problem;
use toml::{Spanned, Value};

/// Refuses another version before its keys are looked at, since they may well be new ones.
pub(crate) fn check_format(file: &TextFile, newest: u32) -> Result<(), Problem> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: Option<Spanned<Value>>,
    }
    let Some(format) = file.toml::<Versioned>()?.format else { return Ok(()) };
    let cause = match format.get_ref().as_integer() {
        Some(version) if (1..=i64::from(newest)).contains(&version) => return Ok(()),
        Some(version @ 1..) => {
            format!("format {version} is newer than this Throng, which reads up to {newest}")
        }
        _ => format!("`format` must be {newest}, not {}", format.get_ref()),
    };
    Err(file.problem(format.span().start, cause))
}

/// Passes a value above zero and at most `most`; refuses any other by name.
pub(crate) fn positive(key: &str, value: f64, most: f64) -> Result<f64, Problem> {
    match value {
        _ if value > most => {
            Err(Problem::new(format!("`{key}` is {value}, which is past the limit of {most}")))
        }
        _ if value > 0.0 => Ok(value),
        _ => Err(Problem::new(format!("`{key}` must be a number above zero, not {value}"))),
    }
}
