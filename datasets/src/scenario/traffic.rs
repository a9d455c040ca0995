//! The `[traffic]` and `[[road]]` tables.

use super::Reader;
use super::tables::ScenarioTable;
use super::values::{Name, NotNegative, Point, Thousandths};
use crate::map::drawn::{self, DrawnLane};
use crate::map::roads::{Piece, assemble};
use serde::Deserialize;
use throng_layers::map::{MapPlan, Road, Roads, Street};
use throng_layers::traffic::{MOST_VEHICLES, TrafficSettings};
use throng_layers::{Problem, Vec2};
use toml::Spanned;

/// Metres from a junction within which a point of `lights` means it.
const AT_A_JUNCTION: f32 = 5.0;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TrafficTable {
    count: Option<NotNegative<{ MOST_VEHICLES as u32 }>>,
    per_km: Option<NotNegative<100>>,
    side: Option<Spanned<Name>>,
    vans: Option<NotNegative<1>>,
    lorries: Option<NotNegative<1>>,
    #[serde(default)]
    lights: Vec<Point>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RoadTable {
    points: Vec<Point>,
    lanes: Option<Thousandths<1_000, 6_000>>,
    #[serde(default)]
    one_way: bool,
    #[serde(default)]
    spline: bool,
    speed_kmh: Option<Thousandths<5_000, 200_000>>,
    priority: Option<u8>,
    #[serde(default)]
    level: i8,
}

impl ScenarioTable {
    /// The vehicles that it asks for by number, if it asks for any in any way.
    pub(super) fn vehicles(&self) -> Option<usize> {
        let keys = self.traffic.as_ref()?.get_ref();
        let (count, per_km) = (keys.count.map(|it| it.0), keys.per_km.map(|it| it.0));
        (count.or(per_km)? > 0.0).then_some(count.unwrap_or(0.0) as usize)
    }
}

impl Reader<'_> {
    /// Adds the drawn roads, and has the map build lanes if there are vehicles.
    pub(super) fn traffic(
        &self,
        table: &ScenarioTable,
        plan: &mut MapPlan,
    ) -> Result<TrafficSettings, Problem> {
        let mut settings = TrafficSettings::default();
        self.roads(&table.road, plan)?;
        let Some(spanned) = &table.traffic else {
            plan.roads = Roads::default();
            return Ok(settings);
        };
        let keys = spanned.get_ref();
        let by_length = keys
            .per_km
            .map_or(0.0, |it| (it.0 * f64::from(plan.roads.lane_metres()) / 1000.0).ceil());
        let count = keys.count.map_or(by_length, |it| it.0);
        let [vans, lorries] = settings.large_shares;
        settings.large_shares = [
            keys.vans.map_or(vans, |it| it.0 as f32),
            keys.lorries.map_or(lorries, |it| it.0 as f32),
        ];
        settings.count = count as usize;
        if count.fract() != 0.0 {
            return Err(
                self.refuse(spanned, format!("`count` must be a whole number, not {count}"))
            );
        } else if plan.roads.all.is_empty() && table.vehicles().is_some() {
            return Err(self.refuse(
                spanned,
                "vehicles need roads: the generated town, OpenStreetMap, or a [[road]]",
            ));
        }
        if let Some(side) = &keys.side {
            let sides = ["left", "right"];
            let unknown = || {
                Problem::unknown("side of the road", &side.get_ref().0, sides)
                    .at(&self.origin(side))
            };
            plan.roads.keep_left =
                sides.iter().position(|&it| it == side.get_ref().0).ok_or_else(unknown)? == 0;
        }
        for point in &keys.lights {
            let ends = plan.roads.all.iter().flat_map(|it| {
                [(it.ends[0], it.points[0]), (it.ends[1], it.points[it.points.len() - 1])]
            });
            let junction =
                ends.into_iter().find(|end| end.1.distance(point.local(plan)) <= AT_A_JUNCTION);
            let junction = junction.ok_or_else(|| {
                self.refuse(spanned, format!("there is no junction at {point} to put lights on"))
            })?;
            plan.roads.lights.push(junction.0);
        }
        if settings.count == 0 {
            plan.roads = Roads::default();
            return Ok(settings);
        }
        plan.roads.is_driven = true;
        plan.notes.append(&mut plan.roads.notes);
        Ok(settings)
    }

    /// Roads join where they share a point, cross on one level, or one ends on another, as lanes do.
    fn roads(&self, tables: &[Spanned<RoadTable>], plan: &mut MapPlan) -> Result<(), Problem> {
        let Some(first) = tables.first() else { return Ok(()) };
        let (mut lines, mut likes, mut drawing) = (Vec::new(), Vec::new(), MapPlan::default());
        for (table, tags) in tables.iter().zip(0..) {
            let (keys, mut like) = (table.get_ref(), Road::new(Vec::new(), [0; 2]));
            let mut points: Vec<Vec2> = keys.points.iter().map(|point| point.local(plan)).collect();
            points.dedup_by(|point, before| point.distance(*before) <= drawn::SAME_PLACE);
            let lanes = keys.lanes.map_or(1.0, f32::from);
            if points.len() < 2
                || !points
                    .iter()
                    .all(|it| f64::from(it.abs().max_element()) <= crate::map::MOST_EXTENT)
            {
                return Err(self.refuse(
                    table,
                    "a road needs two `points` over 0.25 m apart, and all near the map",
                ));
            } else if lanes.fract() != 0.0 || keys.priority.is_some_and(|it| it > 9) {
                return Err(
                    self.refuse(table, "`lanes` is a whole number, and `priority` is from 0 to 9")
                );
            }
            like.lanes = [lanes as u8, if keys.one_way { 0 } else { lanes as u8 }];
            like.speed = keys.speed_kmh.map_or(like.speed, |it| f32::from(it) / 3.6);
            (like.level, like.priority) = (keys.level, keys.priority.unwrap_or(like.priority));
            likes.push(like);
            let street = Street { width: 2.0, level: keys.level, tags, ..Street::default() };
            lines.push(DrawnLane {
                points: if keys.spline { drawn::spline(&points) } else { points },
                street,
            });
        }
        drawn::draw(&mut drawing, &lines).map_err(|problem| problem.at(&self.origin(first)))?;
        let pieces: Vec<_> = drawing
            .streets
            .iter()
            .map(|it| Piece { ends: it.ends, like: likes[it.tags as usize].clone() })
            .collect();
        let unused =
            plan.roads.all.iter().flat_map(|road| road.ends).max().map_or(0, |last| last + 1);
        for mut road in assemble(&drawing.nodes, &pieces).0 {
            road.ends = road.ends.map(|end| unused + end);
            plan.roads.all.push(road);
        }
        Ok(())
    }
}
