//! The keys of a `[[group]]` that say how it comes in: `rate`, `party`, `companions` and `path`.

use super::tables::GroupTable;
use super::values::{Speed, Thousandths};
use serde::Deserialize;
use throng_layers::map::Map;
use throng_sim::{Companion, Group};

/// Arrivals a second.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a number, or times and rates such as [[0, 1], [60, 3]]")]
pub(super) enum Rate {
    Steady(f32),
    Varying(Varying),
}

#[derive(Deserialize)]
#[serde(try_from = "Vec<[f32; 2]>")]
pub(super) struct Varying(Vec<[f32; 2]>);

impl TryFrom<Vec<[f32; 2]>> for Varying {
    type Error = &'static str;

    fn try_from(points: Vec<[f32; 2]>) -> Result<Self, &'static str> {
        if points.is_empty() { Err("it is empty") } else { Ok(Self(points)) }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "a size from 1 to 12, or the least and the most, such as [2, 5]")]
pub(super) enum PartySize {
    One(u8),
    Between([u8; 2]),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CompanionTable {
    profession: Option<String>,
    radius: Option<Thousandths<50, 2_000>>,
    speed: Option<Speed>,
}

pub(super) fn fill(group: &mut Group, keys: &GroupTable, map: &Map) {
    // A larger crowd comes in over the same time.
    let scale = keys.count.map_or(1.0, |written| group.start.count() as f32 / written.0 as f32);
    group.rate = match &keys.rate {
        None => Vec::new(),
        Some(Rate::Steady(rate)) => vec![[0.0, rate * scale]],
        Some(Rate::Varying(points)) => {
            points.0.iter().map(|&[time, rate]| [time, rate * scale]).collect()
        }
    };
    group.party = keys.party.map(|party| match party {
        PartySize::One(size) => [size; 2],
        PartySize::Between(sizes) => sizes,
    });
    group.companions.extend(keys.companions.iter().map(|keys| {
        let mut companion = Companion::default();
        (companion.profession, companion.radius) =
            (keys.profession.clone(), keys.radius.map(f32::from));
        companion.speed =
            keys.speed.map(|it| throng_sim::Speed { mean: it.mean.into(), sd: it.sd.0 as f32 });
        companion
    }));
    group.path.extend(keys.path.iter().flatten().map(|point| point.local(map.plan())));
}
