//! A TOML error in plain words, with its line and the word that was probably meant.

use super::TextFile;
use std::fmt;
use std::ops::Range;
use throng_layers::Problem;

/// What is wrong with a TOML file, and where.
#[derive(Debug)]
pub(super) struct Fault {
    cause: String,
    span: Option<Range<usize>>,
    /// The keys that lead to it, innermost first. `None` if the cause names the word at fault.
    keys: Option<Vec<String>>,
}

impl Fault {
    /// Places the fault, unless it already has a place.
    pub(super) fn at(self, span: Range<usize>) -> Self {
        Self { span: self.span.or(Some(span)), ..self }
    }

    pub(super) fn under(mut self, key: &str) -> Self {
        self.keys.iter_mut().for_each(|keys| keys.push(key.to_owned()));
        self
    }

    /// Where it starts in the text, if anywhere.
    pub(super) fn offset(&self) -> Option<usize> {
        self.span.as_ref().filter(|span| span.end > 0).map(|span| span.start)
    }

    fn unknown(what: &str, word: &str, known: &[&str]) -> Self {
        let cause = Problem::unknown(what, word, known.iter().copied()).message;
        Self { cause, span: None, keys: None }
    }
}

impl serde::de::Error for Fault {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self { cause: in_plain_words(cause.to_string()), span: None, keys: Some(Vec::new()) }
    }

    fn unknown_field(word: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("key", word, known)
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("value", word, known)
    }
}

impl From<toml::de::Error> for Fault {
    fn from(error: toml::de::Error) -> Self {
        Self { span: error.span(), ..serde::de::Error::custom(error.message()) }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keys: Vec<&str> = self.keys.iter().flatten().rev().map(|key| &**key).collect();
        if !keys.is_empty() {
            write!(f, "`{}`: ", keys.join("."))?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Fault {}

impl TextFile {
    /// Text pasted from a web page or a word processor looks right and is not.
    pub(super) fn explain_syntax(&self, error: toml::de::Error) -> Problem {
        let mut problem = self.explain(error.into());
        let line = self.text().lines().nth((problem.origin.line as usize).wrapping_sub(1));
        let line = line.unwrap_or_default();
        if line.contains(['\u{a0}', '\u{3000}']) {
            problem.message += "; this line has a non-breaking or wide space, so retype its spaces";
        } else if line.contains(['“', '”', '‘', '’']) {
            problem.message += "; this line has curly quotes, so retype them as straight ones";
        } else if line.starts_with("```") {
            problem.message += "; delete the ``` lines that came with the pasted text";
        }
        problem
    }

    pub(super) fn explain(&self, fault: Fault) -> Problem {
        let origin = fault.offset().map_or_else(|| self.whole(), |offset| self.origin(offset));
        Problem::new(fault.to_string()).at(&origin)
    }
}

/// The message without Rust's type names.
fn in_plain_words(mut message: String) -> String {
    const WORDS: [(&str, &str); 13] = [
        ("missing field", "missing key"),
        ("invalid type: ", "found "),
        ("invalid value: ", "found "),
        ("floating point", "decimal"),
        ("found map", "found a table"),
        ("found sequence", "found a list"),
        ("expected a sequence", "expected a list"),
        ("expected f32", "expected a number"),
        ("expected f64", "expected a number"),
        ("expected u8", "expected a whole number from 0 to 255"),
        ("expected u32", "expected a whole number from 0 to 4294967295"),
        ("expected u64", "expected a whole number, 0 or more"),
        ("expected i8", "expected a whole number from -128 to 127"),
    ];
    if let Some((found, _)) = message.split_once("expected struct ") {
        message = format!("{found}expected a table");
    }
    WORDS.iter().fold(message, |message, (rust, plain)| message.replace(rust, plain))
}
