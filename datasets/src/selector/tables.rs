//! The selector tables as they are written. docs/selectors.md says what each key means.

use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Unexpected, Visitor};
use std::collections::BTreeMap;
use std::fmt;
use throng_layers::goal::Ending;
use toml::Spanned;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PolicyTables {
    pub(super) bt: Option<Spanned<TreeTable>>,
    pub(super) fsm: Option<Spanned<MachineTable>>,
    pub(super) utility: Option<Spanned<UtilityTable>>,
    pub(super) goap: Option<Spanned<AgendaTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TreeTable {
    pub(super) file: Option<Spanned<String>>,
    pub(super) xml: Option<Spanned<String>>,
    pub(super) tree: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MachineTable {
    pub(super) initial: Option<String>,
    #[serde(default)]
    pub(super) any: Vec<Spanned<TransitionTable>>,
    pub(super) state: Vec<Spanned<StateTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StateTable {
    pub(super) name: String,
    pub(super) parent: Option<String>,
    pub(super) initial: Option<String>,
    #[serde(default)]
    pub(super) goal: Names,
    pub(super) entry: Option<String>,
    pub(super) exit: Option<String>,
    #[serde(default)]
    pub(super) transitions: Vec<Spanned<TransitionTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TransitionTable {
    pub(super) to: String,
    pub(super) when: Option<String>,
    pub(super) on: Option<Ending>,
    pub(super) after: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct UtilityTable {
    pub(super) cooldown: Option<f32>,
    pub(super) option: Vec<Spanned<OptionTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OptionTable {
    pub(super) goal: Names,
    pub(super) weight: Option<f32>,
    #[serde(default)]
    pub(super) inertia: f32,
    pub(super) when: Option<String>,
    #[serde(default)]
    pub(super) consider: Vec<Spanned<ConsiderationTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ConsiderationTable {
    pub(super) key: String,
    pub(super) curve: Option<CurveName>,
    pub(super) from: Option<f32>,
    pub(super) to: Option<f32>,
    pub(super) exponent: Option<f32>,
    pub(super) steepness: Option<f32>,
    pub(super) points: Option<Vec<Vec<f32>>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum CurveName {
    Linear,
    Power,
    Logistic,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct AgendaTable {
    #[serde(default)]
    pub(super) flags: Vec<String>,
    pub(super) cooldown: Option<f32>,
    pub(super) aim: Vec<Spanned<AimTable>>,
    pub(super) step: Vec<Spanned<StepTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct AimTable {
    pub(super) want: String,
    pub(super) when: Option<String>,
    #[serde(rename = "while")]
    pub(super) during: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StepTable {
    pub(super) goal: String,
    pub(super) requires: Option<String>,
    pub(super) sets: BTreeMap<String, KeyValue>,
    pub(super) cost: Option<f32>,
}

/// One name, or a list of them.
#[derive(Default)]
pub(super) struct Names(pub(super) Vec<String>);

impl<'de> Deserialize<'de> for Names {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Names {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name or a list of names")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self, E> {
        Ok(Self(vec![name.to_owned()]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, names: A) -> Result<Self, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(names)).map(Self)
    }
}

/// A whole number, or true or false.
#[derive(Default)]
pub(super) struct KeyValue(pub(super) i32);

impl<'de> Deserialize<'de> for KeyValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl Visitor<'_> for KeyValue {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("true, false or a whole number that fits in 32 bits")
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<Self, E> {
        Ok(Self(flag.into()))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Self, E> {
        i32::try_from(value)
            .map(Self)
            .map_err(|_| E::invalid_value(Unexpected::Signed(value), &self))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Self, E> {
        let whole = Some(value as i32).filter(|&whole| f64::from(whole) == value);
        whole.map(Self).ok_or_else(|| E::invalid_value(Unexpected::Float(value), &self))
    }
}
