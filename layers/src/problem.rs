//! The one error type for bad input: where it is, and what is wrong.

use serde::{Deserialize, Serialize};
use std::fmt;

/// Where a definition was written. Empty for one built in code.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Origin {
    /// The path as the user gave it.
    pub file: String,
    /// From 1; 0 when the fault is not on any one line.
    pub line: u32,
}

impl Origin {
    /// A line of a file.
    pub fn new(file: impl Into<String>, line: u32) -> Self {
        Self { file: file.into(), line }
    }
}

/// Something wrong with an input, in words that a user can act on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// Where it is.
    pub origin: Origin,
    /// The cause, and the remedy if there is one.
    pub message: String,
}

impl Problem {
    /// A problem with no place yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self { origin: Origin::default(), message: message.into() }
    }

    /// `name` is not one of `known`; suggests the nearest, or lists them.
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const MOST_LISTED: usize = 12;
        let known: Vec<&str> = known.into_iter().collect();
        let typed = name.to_lowercase();
        let near = known
            .iter()
            .map(|known| (strsim::damerau_levenshtein(&typed, &known.to_lowercase()), *known))
            .min()
            .filter(|(edits, _)| *edits <= typed.chars().count().div_ceil(3).min(3));
        let hint = match near {
            Some((_, near)) => format!("did you mean `{near}`?"),
            None if known.is_empty() => "none is defined".to_owned(),
            None if known.len() <= MOST_LISTED => format!("the choices are {}", known.join(", ")),
            None => format!("the choices include {}", known[..MOST_LISTED].join(", ")),
        };
        Self::new(format!("unknown {what} `{name}`; {hint}"))
    }

    /// Places the problem, unless it already has a place.
    #[must_use]
    pub fn at(mut self, origin: &Origin) -> Self {
        if self.origin.file.is_empty() {
            self.origin = origin.clone();
        }
        self
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&*self.origin.file, self.origin.line) {
            ("", _) => write!(f, "{}", self.message),
            (file, 0) => write!(f, "{file}: {}", self.message),
            (file, line) => write!(f, "{file}:{line}: {}", self.message),
        }
    }
}

impl std::error::Error for Problem {}
