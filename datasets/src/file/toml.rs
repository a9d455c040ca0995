//! TOML into a type, with errors that give the line and suggest the word that was meant.

use super::letter_case::{self, is_header};
use super::{TextFile, overrides};
use serde::de::DeserializeOwned;
use throng_layers::Problem;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

/// Each word put right for its letter case costs another parse. This bounds them all, in bytes.
const MOST_REPARSED: usize = 32 << 20;
/// A parsed table takes about a kilobyte, however short its text.
const MOST_KEYS: usize = 500_000;

impl TextFile {
    /// Reads the text as TOML. Give `T` and its parts `#[serde(deny_unknown_fields)]`, so that a
    /// misspelt key is refused; wrap a field in `toml::Spanned` to find its line later.
    ///
    /// Keys and enum values may be in any letter case. NaN and infinity are always refused.
    #[doc(hidden)]
    pub fn toml<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        self.toml_with(&[])
    }

    /// As [`TextFile::toml`], with the value at each dotted key replaced.
    pub(crate) fn toml_with<T: DeserializeOwned>(
        &self,
        overrides: &[(String, String)],
    ) -> Result<T, Problem> {
        // An override lies at an offset past the text, by which an error in it is known.
        let offset = |index: usize| self.text().len() + 1 + index;
        let blame = |index: usize, problem: Problem| {
            let (key, value) = &overrides[index];
            Problem::new(format!("in `{key}={value}`: {}", problem.message)).at(&self.whole())
        };
        if most_keys(self.text()) > MOST_KEYS {
            let cause = format!("the file has more than the limit of {MOST_KEYS} keys and tables");
            return Err(Problem::new(cause).at(&self.whole()));
        }
        let mut text = self.text().to_owned();
        let mut reparsed = 0;
        loop {
            let mut table = DeTable::parse(&text).map_err(|error| self.explain_syntax(&error))?;
            self.refuse_non_finite(table.get_ref())?;
            table.get_mut().iter_mut().for_each(|(_, value)| make_whole(value, &text));
            for (index, (key, value)) in overrides.iter().enumerate() {
                overrides::apply(table.get_mut(), key, value, offset(index))
                    .and_then(|()| self.refuse_non_finite(table.get_ref()))
                    .map_err(|problem| blame(index, problem))?;
            }
            let error = match T::deserialize(Deserializer::from(table)) {
                Ok(value) => return Ok(value),
                Err(error) => error,
            };
            reparsed += text.len();
            let corrected =
                Unknown::parse(error.message()).zip(error.span()).and_then(|(it, span)| {
                    let meant =
                        it.known.into_iter().find(|known| known.eq_ignore_ascii_case(it.word))?;
                    letter_case::corrected(&text, span, it.word, meant)
                });
            let Some(corrected) = corrected.filter(|_| reparsed <= MOST_REPARSED) else {
                let problem = self.explain(&error);
                let index = error.span().and_then(|span| span.start.checked_sub(offset(0)));
                return Err(index
                    .into_iter()
                    .fold(problem, |problem, index| blame(index, problem)));
            };
            text = corrected;
        }
    }

    fn refuse_non_finite(&self, table: &DeTable<'_>) -> Result<(), Problem> {
        table.iter().try_for_each(|(key, value)| self.refuse_non_finite_in(key.get_ref(), value))
    }

    fn refuse_non_finite_in(&self, key: &str, value: &Spanned<DeValue<'_>>) -> Result<(), Problem> {
        match value.get_ref() {
            DeValue::Table(table) => self.refuse_non_finite(table),
            DeValue::Array(items) => {
                items.iter().try_for_each(|item| self.refuse_non_finite_in(key, item))
            }
            DeValue::Float(number) if !number.as_str().parse().is_ok_and(f32::is_finite) => {
                let cause = format!("`{key}` must be a finite number, not {}", number.as_str());
                Err(self.problem(value.span().start, cause))
            }
            _ => Ok(()),
        }
    }

    /// Text pasted from a web page or a word processor looks right and is not.
    fn explain_syntax(&self, error: &toml::de::Error) -> Problem {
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

    fn explain(&self, error: &toml::de::Error) -> Problem {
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
struct Unknown<'a> {
    what: &'static str,
    word: &'a str,
    known: Vec<&'a str>,
}

impl<'a> Unknown<'a> {
    fn parse(message: &'a str) -> Option<Self> {
        let (what, rest) = [("key", "unknown field `"), ("value", "unknown variant `")]
            .into_iter()
            .find_map(|(what, opening)| Some((what, message.strip_prefix(opening)?)))?;
        let (word, known) = rest.rsplit_once("`, expected ")?;
        Some(Self { what, word, known: known.split('`').skip(1).step_by(2).collect() })
    }
}

/// At least the number of keys and tables in `text`, found without parsing it.
fn most_keys(text: &str) -> usize {
    let words = text.split(|c: char| c.is_whitespace() || ",=[]{}()\"'".contains(c));
    let dotted = words.filter(|word| word.contains('.') && word.parse::<f64>().is_err());
    let openings =
        text.matches(['=', '{']).count() + text.lines().filter(|line| is_header(line)).count();
    openings + dotted.map(|word| word.matches('.').count()).sum::<usize>()
}

/// A spreadsheet writes 8 as `8.0`. Whatever takes a decimal takes a whole number too.
fn make_whole<'i>(value: &mut Spanned<DeValue<'i>>, text: &'i str) {
    let written = text.get(value.span()).and_then(|number| number.split_once('.'));
    match value.get_mut() {
        DeValue::Table(table) => table.iter_mut().for_each(|(_, value)| make_whole(value, text)),
        DeValue::Array(items) => items.iter_mut().for_each(|item| make_whole(item, text)),
        decimal @ DeValue::Float(_) => {
            let whole = written.filter(|(whole, rest)| {
                whole.len() < 16 && rest.bytes().all(|digit| digit == b'0')
            });
            if let Some(Ok(whole)) = whole.map(|(whole, _)| DeValue::parse(whole)) {
                *decimal = whole.into_inner();
            }
        }
        _ => {}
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
