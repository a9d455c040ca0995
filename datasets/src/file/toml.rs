//! TOML into a type, as people write it.

use super::folding::Folding;
use super::letter_case::join_alike;
use super::{TextFile, overrides};
use serde::de::DeserializeOwned;
use throng_layers::Problem;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// A parsed table takes about a kilobyte, however short its text.
const MOST_KEYS: usize = 500_000;

impl TextFile {
    /// Reads the text as TOML. Give `T` and its parts `#[serde(deny_unknown_fields)]`, so that a
    /// misspelt key is refused; wrap a field in `toml::Spanned` to find its line later.
    ///
    /// Keys and enum values may be in any letter case, so name them in lower case in `T`. NaN and
    /// infinity are always refused.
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
        let parsed = DeTable::parse(self.text()).map_err(|error| self.explain_syntax(error))?;
        let (span, mut table) = (parsed.span(), parsed.into_inner());
        self.refuse_non_finite(&table)?;
        table.iter_mut().for_each(|(_, value)| make_whole(value, self.text()));
        join_alike(&mut table).map_err(|fault| self.explain(fault))?;
        for (index, (key, value)) in overrides.iter().enumerate() {
            overrides::apply(&mut table, key, value, offset(index))
                .and_then(|()| self.refuse_non_finite(&table))
                .map_err(|problem| blame(index, problem))?;
        }
        T::deserialize(Folding(Spanned::new(span, DeValue::Table(table)))).map_err(|fault| {
            let index = fault.offset().and_then(|at| at.checked_sub(offset(0)));
            index.into_iter().fold(self.explain(fault), |problem, index| blame(index, problem))
        })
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

fn is_header(line: &str) -> bool {
    let name = line.trim_start().strip_prefix('[').map(|rest| rest.trim_start_matches(['[', ' ']));
    name.is_some_and(|name| !name.starts_with(|c: char| c.is_ascii_digit() || c == '-'))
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
