//! The `[[lane]]` and `[[signal]]` tables.

use super::Reader;
use super::tables::{LaneTable, ScenarioTable};
use super::values::{Name, Point};
use crate::map::MOST_EXTENT;
use crate::map::drawn::{self, DrawnLane};
use std::collections::BTreeMap;
use throng_layers::map::{Map, MapPlan, Signal, Street};
use throng_layers::{Problem, Vec2};
use toml::Spanned;

/// Metres.
const USUAL_WIDTH: f32 = 3.0;
const LEAST_WIDTH: f32 = 0.5;
const MOST_TAGS: usize = u32::BITS as usize;

impl Reader<'_> {
    pub(super) fn lanes(&self, table: &ScenarioTable, plan: &mut MapPlan) -> Result<(), Problem> {
        let has_heights = !plan.surfaces.is_empty() && !table.lane.is_empty();
        let bare = has_heights.then(|| Map::new(plan.clone())).transpose()?;
        let mut signals = BTreeMap::new();
        for signal in &table.signal {
            let keys = signal.get_ref();
            let (cycle, open) = (f32::from(keys.cycle), f32::from(keys.open));
            if open > cycle {
                return Err(self.refuse(signal, "`open` is longer than the whole `cycle`"));
            }
            if signals.insert(keys.name.0.as_str(), plan.signals.len() as u32).is_some() {
                return Err(
                    self.refuse(signal, format!("two signals are called `{}`", keys.name.0))
                );
            }
            plan.signals.push(Signal {
                cycle,
                open,
                offset: keys.offset.0 as f32,
                __non_exhaustive: (),
            });
        }
        let Some(first) = table.lane.first() else { return Ok(()) };
        let lanes = table.lane.iter().map(|lane| {
            self.lane(lane.get_ref(), &signals, bare.as_ref(), plan)
                .map_err(|p| p.at(&self.origin(lane)))
        });
        let lanes: Vec<_> = lanes.collect::<Result<_, _>>()?;
        drawn::draw(plan, &lanes).map_err(|problem| problem.at(&self.origin(first)))
    }

    fn lane(
        &self,
        keys: &LaneTable,
        signals: &BTreeMap<&str, u32>,
        bare: Option<&Map>,
        plan: &mut MapPlan,
    ) -> Result<DrawnLane, Problem> {
        let mut points: Vec<Vec2> = keys.points.iter().map(|point| point.local(plan)).collect();
        if points.iter().any(|point| f64::from(point.abs().max_element()) > MOST_EXTENT) {
            return Err(Problem::new(format!("a point is over {MOST_EXTENT} m from the map")));
        }
        points.dedup_by(|point, before| point.distance(*before) <= drawn::SAME_PLACE);
        if points.len() < 2 {
            return Err(Problem::new("a lane needs two `points` over 0.25 m apart"));
        }
        let width = keys.width.map_or(USUAL_WIDTH, f32::from);
        if width < LEAST_WIDTH {
            return Err(Problem::new(format!(
                "`width` is {width}, and the least is {LEAST_WIDTH} m"
            )));
        }
        let signal = keys.signal.as_ref().map(|name| {
            signals.get(name.get_ref().0.as_str()).copied().ok_or_else(|| {
                let known = signals.keys().copied();
                Problem::unknown("signal", &name.get_ref().0, known).at(&self.origin(name))
            })
        });
        let (tags, one_way) = (tag_mask(plan, &keys.tags)?, keys.one_way);
        let level = keys
            .level
            .map_or_else(|| bare.map_or(Ok(0), |map| level_under(&keys.points, map)), Ok)?;
        let street = Street {
            ends: [0; 2],
            width,
            level,
            tags,
            one_way,
            signal: signal.transpose()?,
            __non_exhaustive: (),
        };
        Ok(DrawnLane { points: if keys.spline { drawn::spline(&points) } else { points }, street })
    }

    /// A drawn signal that stops nobody is a mistake, not something to run without.
    pub(super) fn check_crossings(&self, table: &ScenarioTable, map: &Map) -> Result<(), Problem> {
        let timings = &map.plan().signals[map.plan().signals.len() - table.signal.len()..];
        let bits = |signal: &Signal| [signal.cycle, signal.open, signal.offset].map(f32::to_bits);
        let mut in_use: Vec<_> = map.crossings().iter().map(|road| bits(&road.signal)).collect();
        in_use.sort_unstable();
        let is_idle = |(_, timing): &(&Spanned<_>, _)| in_use.binary_search(&bits(timing)).is_err();
        match table.signal.iter().zip(timings.iter().copied()).find(is_idle) {
            Some((signal, _)) => Err(self.refuse(
                signal,
                format!(
                    "signal `{}` stops nobody: it needs a lane that names it, with a stretch at \
                     least 1 m clear of every other lane",
                    signal.get_ref().name.0
                ),
            )),
            None => Ok(()),
        }
    }
}

/// The level of the ground at a lane's points.
fn level_under(points: &[Point], map: &Map) -> Result<i8, Problem> {
    let level = points[0].spot(map, 0)?.1;
    for point in points {
        let (at, own) = point.spot(map, 0)?;
        if own != level && (map.height(at, own) - map.height(at, level)).abs() > 0.5 {
            return Err(Problem::new(format!(
                "{point} is on another level than the lane's first point; draw stairs as a [[floor]] with Z"
            )));
        }
    }
    Ok(level)
}

/// The mask of some tags, which the plan gains if they are new.
pub(super) fn tag_mask(plan: &mut MapPlan, tags: &[Name]) -> Result<u32, Problem> {
    tags.iter().try_fold(0, |mask, tag| Ok(mask | tag_bit(plan, &tag.0)?))
}

fn tag_bit(plan: &mut MapPlan, tag: &str) -> Result<u32, Problem> {
    let bit = plan.tags.iter().position(|known| known == tag).unwrap_or(plan.tags.len());
    if bit == MOST_TAGS {
        return Err(Problem::new(format!(
            "`{tag}` is one more than the limit of {MOST_TAGS} tags"
        )));
    }
    plan.tags.extend((bit == plan.tags.len()).then(|| tag.to_owned()));
    Ok(1 << bit)
}
