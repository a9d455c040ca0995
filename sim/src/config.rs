//! The choice for each layer, and how to run it.

use serde::{Deserialize, Serialize};
use throng_layers::Simd;

/// How to simulate a scenario. Choices are names in a [`Registry`](crate::Registry).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Config {
    /// How goals are chosen.
    pub selector: String,
    /// How goals become actions.
    pub planner: String,
    /// How destinations become move targets.
    pub navigation: String,
    /// How agents keep off each other.
    pub avoidance: String,
    /// How agents get their tiers.
    pub lod: String,
    /// Changes the time taken, never the result.
    pub threads: usize,
    /// Changes the time taken, never the result.
    pub simd: Simd,
    /// Keys every random number.
    pub seed: u64,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            selector: "bt".into(),
            planner: "backward".into(),
            navigation: "lanes".into(),
            avoidance: throng_layers::avoidance::AVOIDANCES[0].0.into(),
            lod: "off".into(),
            threads: 1,
            simd: Simd::Auto,
            seed: 1,
        }
    }
}
