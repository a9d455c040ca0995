//! The kinds of value in a scenario file. Each refuses what makes no sense as it is read, so that
//! the error has the key and the line.

use glam::DVec2;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use std::fmt;
use throng_layers::map::Axes;

/// A number over 0 and at most `MOST`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Positive<const MOST: u32>(pub(super) f64);

impl<const MOST: u32> TryFrom<f64> for Positive<MOST> {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        if value as f32 >= f32::MIN_POSITIVE && value <= f64::from(MOST) {
            return Ok(Self(value));
        }
        Err(format!("must be over 0 and at most {MOST}, not {value}"))
    }
}

impl<const MOST: u32> From<Positive<MOST>> for f32 {
    fn from(value: Positive<MOST>) -> Self {
        value.0 as f32
    }
}

/// A number from `LEAST` to `MOST` thousandths.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Thousandths<const LEAST: u32, const MOST: u32>(f32);

impl<const LEAST: u32, const MOST: u32> TryFrom<f64> for Thousandths<LEAST, MOST> {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        let [least, most] = [LEAST, MOST].map(|bound| f64::from(bound) / 1000.0);
        if (least..=most).contains(&value) {
            return Ok(Self(value as f32));
        }
        Err(format!("must be from {least} to {most}, not {value}"))
    }
}

impl<const LEAST: u32, const MOST: u32> From<Thousandths<LEAST, MOST>> for f32 {
    fn from(value: Thousandths<LEAST, MOST>) -> Self {
        value.0
    }
}

/// A number from 0 to `MOST`.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct NotNegative<const MOST: u32>(pub(super) f64);

impl<const MOST: u32> TryFrom<f64> for NotNegative<MOST> {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        if (0.0..=f64::from(MOST)).contains(&value) {
            return Ok(Self(value));
        }
        Err(format!("must be from 0 to {MOST}, not {value}"))
    }
}

/// A whole number from 1 to `MOST`, which a spreadsheet may have written as `80.0`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Count<const MOST: u32>(pub(super) u32);

impl<const MOST: u32> TryFrom<f64> for Count<MOST> {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        if value.fract() == 0.0 && (1.0..=f64::from(MOST)).contains(&value) {
            return Ok(Self(value as u32));
        }
        Err(format!("must be a whole number from 1 to {MOST}, not {value}"))
    }
}

/// The name of a signal or a lane tag, in lower case however it was typed.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub(super) struct Name(pub(super) String);

impl From<String> for Name {
    fn from(name: String) -> Self {
        Self(name.trim().to_lowercase())
    }
}

/// `[x, y]` in the map's metres, or three numbers in the axes and units of its file.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Vec<f64>")]
pub(super) struct Point(DVec2, Option<f64>);

impl Point {
    /// Where it is from above, and its height if it has one.
    pub(super) fn metres(self, axes: Axes) -> (DVec2, Option<f64>) {
        let Some(third) = self.1 else { return (self.0, None) };
        let [x, y, height] = axes.to_map([self.0.x, self.0.y, third]);
        (DVec2::new(x, y), Some(height))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let third = self.1.map(|it| format!(", {it}")).unwrap_or_default();
        write!(f, "({}, {}{third})", self.0.x, self.0.y)
    }
}

impl TryFrom<Vec<f64>> for Point {
    type Error = String;

    fn try_from(numbers: Vec<f64>) -> Result<Self, String> {
        match numbers[..] {
            [x, y] => Ok(Self(DVec2::new(x, y), None)),
            [x, y, z] => Ok(Self(DVec2::new(x, y), Some(z))),
            _ => Err(format!(
                "a point is two numbers, [x, y], or three in space, and this has {}",
                numbers.len()
            )),
        }
    }
}

/// Metres a second: one number, or a normal distribution.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub(super) struct Speed {
    pub(super) mean: Thousandths<10, 15_000>,
    #[serde(default)]
    pub(super) sd: NotNegative<15>,
}

impl<'de> Deserialize<'de> for Speed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(SpeedVisitor)
    }
}

struct SpeedVisitor;

impl<'de> Visitor<'de> for SpeedVisitor {
    type Value = Speed;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, or a table such as { mean = 1.4, sd = 0.17 }")
    }

    fn visit_f64<E: Error>(self, mean: f64) -> Result<Speed, E> {
        Ok(Speed { mean: mean.try_into().map_err(E::custom)?, sd: NotNegative(0.0) })
    }

    fn visit_i64<E: Error>(self, mean: i64) -> Result<Speed, E> {
        self.visit_f64(mean as f64)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Speed, A::Error> {
        Speed::deserialize(MapAccessDeserializer::new(table))
    }
}
