//! Parsed TOML into a type, with its keys and enum values in any letter case.
//!
//! Serde asks for a field or a variant as an identifier, and for a user's own name as a string. Only
//! identifiers are put in lower case.

use super::letter_case::join_alike;
use super::toml_errors::Fault;
use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde_spanned::de::{SpannedDeserializer, is_spanned};
use toml::Spanned;
use toml::de::{DeArray, DeString, DeTable, DeValue, ValueDeserializer};

pub(super) struct Folding<'i>(pub(super) Spanned<DeValue<'i>>);

impl<'i> Folding<'i> {
    /// A fault that has no place yet lies at this value.
    fn give<S: DeserializeSeed<'i>>(self, seed: S) -> Result<S::Value, Fault> {
        let span = self.0.span();
        seed.deserialize(self).map_err(|fault| fault.at(span))
    }
}

impl<'i> Deserializer<'i> for Folding<'i> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'i>>(self, visitor: V) -> Result<V::Value, Fault> {
        let span = self.0.span();
        match self.0.into_inner() {
            DeValue::Table(table) => visitor.visit_map(Entries::of(table)),
            DeValue::Array(items) => visitor.visit_seq(Items(items.into_iter())),
            single => {
                Ok(ValueDeserializer::from(Spanned::new(span, single)).deserialize_any(visitor)?)
            }
        }
    }

    fn deserialize_identifier<V: Visitor<'i>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0.get_ref() {
            DeValue::String(word) => visitor.visit_string(word.to_ascii_lowercase()),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'i>>(
        mut self,
        name: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if is_spanned(name) {
            let span = self.0.span();
            return visitor.visit_map(SpannedDeserializer::new(self, span));
        }
        if let DeValue::Table(table) = self.0.get_mut() {
            join_alike(table)?;
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'i>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.0.get_ref() {
            DeValue::String(word) => {
                visitor.visit_enum(word.to_ascii_lowercase().into_deserializer())
            }
            DeValue::Table(table) if table.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(Entries::of(table.clone())))
            }
            _ => Err(serde::de::Error::custom("expected a word in quotes")),
        }
    }

    fn deserialize_option<V: Visitor<'i>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'i>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'i>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map ignored_any
    }
}

impl<'i> IntoDeserializer<'i, Fault> for Folding<'i> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

struct Items<'i>(<DeArray<'i> as IntoIterator>::IntoIter);

impl<'i> SeqAccess<'i> for Items<'i> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'i>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        self.0.next().map(|item| Folding(item).give(seed)).transpose()
    }
}

struct Entries<'i> {
    rest: <DeTable<'i> as IntoIterator>::IntoIter,
    /// The entry whose key has just been read.
    open: Option<(DeString<'i>, Spanned<DeValue<'i>>)>,
}

impl<'i> Entries<'i> {
    fn of(table: DeTable<'i>) -> Self {
        Self { rest: table.into_iter(), open: None }
    }
}

impl<'i> MapAccess<'i> for Entries<'i> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'i>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let Some((key, value)) = self.rest.next() else { return Ok(None) };
        self.open = Some((key.get_ref().clone(), value));
        Folding(Spanned::new(key.span(), DeValue::String(key.into_inner()))).give(seed).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'i>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        let (key, value) = self.open.take().expect("serde reads a key before its value");
        Folding(value).give(seed).map_err(|fault| fault.under(&key))
    }
}
