//! TOML into a type, as people write it.

use super::letter_case::{self, is_header};
use super::toml_errors::Unknown;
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
