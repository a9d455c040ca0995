//! A TOML error in plain words, with its line and the word that was probably meant.

use super::TextFile;
use throng_layers::Problem;

impl TextFile {
    /// Text pasted from a web page or a word processor looks right and is not.
    pub(super) fn explain_syntax(&self, error: &toml::de::Error) -> Problem {
        let mut problem = self.explain(error);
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

    pub(super) fn explain(&self, error: &toml::de::Error) -> Problem {
        let problem = match Unknown::parse(error.message()) {
            Some(unknown) => Problem::unknown(unknown.what, unknown.word, unknown.known),
            None => Problem::new(in_plain_words(error)),
        };
        match error.span() {
            Some(span) if span.end > 0 => problem.at(&self.origin(span.start)),
            _ => problem.at(&self.whole()),
        }
    }
}

/// Serde's complaint about a key or an enum value, taken apart.
pub(super) struct Unknown<'a> {
    what: &'static str,
    pub(super) word: &'a str,
    pub(super) known: Vec<&'a str>,
}

impl<'a> Unknown<'a> {
    pub(super) fn parse(message: &'a str) -> Option<Self> {
        let (what, rest) = [("key", "unknown field `"), ("value", "unknown variant `")]
            .into_iter()
            .find_map(|(what, opening)| Some((what, message.strip_prefix(opening)?)))?;
        let (word, known) = rest.rsplit_once("`, expected ")?;
        Some(Self { what, word, known: known.split('`').skip(1).step_by(2).collect() })
    }
}

/// The message without Rust's type names, and with the key that it is about.
fn in_plain_words(error: &toml::de::Error) -> String {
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
    let mut message = error.message().to_owned();
    if let Some((found, _)) = message.split_once("expected struct ") {
        message = format!("{found}expected a table");
    }
    let message = WORDS.iter().fold(message, |message, (rust, plain)| message.replace(rust, plain));
    // The error shows the path of keys only when it has no source text to quote.
    let mut bare = error.clone();
    bare.set_input(None);
    match bare.to_string().lines().last().and_then(|line| line.strip_prefix("in `")) {
        Some(keys) => format!("`{keys}: {message}"),
        None => message,
    }
}
