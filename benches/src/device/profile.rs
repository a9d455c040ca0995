//! Device profiles, and how far a projection from one can be trusted.

use crate::stored::{check_format, positive};
use serde::{Deserialize, Serialize};
use std::path::Path;
use throng_datasets::{Kind, TextFile};
use throng_layers::{Origin, Problem};
use throng_reports::results::{Calibration, Device};
use toml::Spanned;

pub(crate) const BUILT_IN_DEVICES: &str = include_str!("../../data/devices.toml");
const FORMAT: u32 = 1;
const MOST_DEVICES: usize = 100;
/// Far below and above any processor, so that a slowdown is always finite.
const SCORES: std::ops::RangeInclusive<f64> = 1.0..=1e6;

// The range of a projection. These factors are judgement, since no phone has been measured.
/// A crowd may suit the device's core and caches this much better than its score says.
const LUCK: f64 = 1.3;
/// Or this much worse, if the score is our own workload's.
const CALIBRATED_MISMATCH: f64 = 1.3;
/// Or this much, if it is another benchmark's.
const PUBLISHED_MISMATCH: f64 = 1.5;
/// The slowing by heat that is allowed for when no soak has measured it.
const THROTTLING: f64 = 1.4;

/// How fast one core of a device is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DeviceProfile {
    /// Such as "Snapdragon 855".
    pub name: String,
    /// Such as "2019 flagship".
    #[serde(default)]
    pub class: String,
    /// Its speed when cool, on the scale of Geekbench 5's single-core test.
    pub score: f64,
    /// Its speed at the end of a soak, on the same scale.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sustained_score: Option<f64>,
    /// Whether the scores come from the calibration workload, run on the device.
    #[serde(default)]
    pub calibrated: bool,
    /// Where the score came from.
    #[serde(default)]
    pub source: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct DeviceFile {
    format: Spanned<u32>,
    device: Vec<Spanned<DeviceProfile>>,
}

impl DeviceProfile {
    /// The file name under which `throng calibrate` writes a profile.
    pub const FILE_NAME: &str = "device.toml";

    /// The profiles inside the binary.
    pub fn built_in() -> Vec<Self> {
        Self::read(&TextFile::new("devices.toml", BUILT_IN_DEVICES)).unwrap_or_default()
    }

    /// The profiles that `source` names: `all`, a built-in's name, `FILE` or `FILE#NAME`.
    pub fn find(source: &str) -> Result<Vec<Self>, Problem> {
        let is_file =
            |path: &str| Path::new(path).is_file() || path.to_lowercase().ends_with(".toml");
        match source.rsplit_once('#') {
            _ if source.eq_ignore_ascii_case("all") => Ok(Self::built_in()),
            _ if is_file(source) => Self::read(&TextFile::read(source)?),
            Some((path, name)) if is_file(path) => named(Self::read(&TextFile::read(path)?)?, name)
                .map_err(|problem| problem.at(&Origin::new(path, 0))),
            _ => named(Self::built_in(), source),
        }
    }

    /// Reads a file of profiles.
    pub fn read(file: &TextFile) -> Result<Vec<Self>, Problem> {
        check_format(file, FORMAT)?;
        let DeviceFile { device, .. } =
            file.toml().map_err(|problem| Kind::Devices.mistaken(file).unwrap_or(problem))?;
        if !(1..=MOST_DEVICES).contains(&device.len()) {
            let cause = format!("a file holds from 1 to {MOST_DEVICES} `[[device]]` tables");
            return Err(Problem::new(cause).at(&file.whole()));
        }
        let mut profiles = Vec::new();
        for table in device {
            let origin = file.origin(table.span().start);
            let mut profile = table.into_inner();
            profile.check(&profiles).map_err(|problem| problem.at(&origin))?;
            if profile.source.is_empty() {
                profile.source = format!("the score given in {}", file.name());
            }
            profiles.push(profile);
        }
        Ok(profiles)
    }

    /// The name as it is typed: `snapdragon-855`.
    pub fn short_name(&self) -> String {
        short(&self.name)
    }

    /// The factor that takes the host's times, on one thread and 128-bit SIMD, to this device.
    pub fn projected_from(&self, host: &Calibration) -> Device {
        let slowdown = host.score / self.score;
        let mismatch = if self.calibrated { CALIBRATED_MISMATCH } else { PUBLISHED_MISMATCH };
        let throttling = self.sustained_score.map_or(THROTTLING, |hot| (self.score / hot).max(1.0));
        Device {
            name: self.name.clone(),
            class: self.class.clone(),
            score: self.score,
            source: self.source.clone(),
            host: host.machine.clone(),
            slowdown,
            slowdown_low: slowdown / LUCK,
            slowdown_high: slowdown * mismatch * throttling,
        }
    }

    pub(super) fn to_toml(&self) -> Result<String, Problem> {
        let device = vec![Spanned::new(0..0, self.clone())];
        toml::to_string(&DeviceFile { format: Spanned::new(0..0, FORMAT), device })
            .map_err(|error| Problem::new(error.to_string()))
    }

    pub(super) fn check(&self, earlier: &[Self]) -> Result<(), Problem> {
        if self.short_name().is_empty() {
            return Err(Problem::new("a device's `name` needs a letter or a digit"));
        }
        if earlier.iter().any(|other| other.short_name() == self.short_name()) {
            return Err(Problem::new(format!("there are two devices named `{}`", self.name)));
        }
        for (key, score) in [("score", Some(self.score)), ("sustained_score", self.sustained_score)]
        {
            let Some(score) = score else { continue };
            if positive(key, score, *SCORES.end())? < *SCORES.start() {
                return Err(Problem::new(format!("`{key}` must be at least 1, not {score}")));
            }
        }
        Ok(())
    }
}

fn named(profiles: Vec<DeviceProfile>, name: &str) -> Result<Vec<DeviceProfile>, Problem> {
    let names: Vec<String> = profiles.iter().map(DeviceProfile::short_name).collect();
    let squeezed = |name: &str| short(name).replace('-', "");
    match profiles.into_iter().find(|profile| squeezed(&profile.name) == squeezed(name)) {
        Some(profile) => Ok(vec![profile]),
        None => Err(Problem::unknown("device", name, names.iter().map(String::as_str))),
    }
}

fn short(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}
