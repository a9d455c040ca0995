//! The `[[floor]]`, `[[link]]` and `[[terrain]]` tables, and the points and areas that have a height.

use super::Reader;
use super::lanes::tag_mask;
use super::values::{Count, Name, Point, Thousandths};
use crate::map::{self, Frame, Outline};
use serde::Deserialize;
use std::collections::BTreeMap;
use throng_layers::map::{LinkKind, Map, MapPlan, OffMeshLink, Region, Terrain};
use throng_layers::{Problem, Vec2};
use toml::Spanned;

/// Points along each side of an area's box at which its level is looked for.
const SAMPLES: u32 = 12;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FloorTable {
    walkable: Spanned<String>,
    level: Option<i8>,
    height: Option<f64>,
    #[serde(default)]
    tags: Vec<Name>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LinkTable {
    kind: Spanned<Name>,
    from: Point,
    to: Point,
    #[serde(default)]
    from_level: i8,
    #[serde(default)]
    to_level: i8,
    seconds: Option<Thousandths<10, 3_600_000>>,
    capacity: Option<Count<1000>>,
    one_way: Option<bool>,
    #[serde(default)]
    tags: Vec<Name>,
    #[serde(default)]
    ended_by_game: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TerrainTable {
    tag: Spanned<Name>,
    cost: Option<Thousandths<100, 100_000>>,
    speed: Option<Thousandths<100, 4_000>>,
}

/// Each kind of link, with the metres that it covers in a second and its capacity, unless the table says.
const LINKS: [(&str, LinkKind, f32, u32); 4] = [
    ("lift", LinkKind::Lift, 0.8, 8),
    ("escalator", LinkKind::Escalator, 0.5, 20),
    ("ladder", LinkKind::Ladder, 0.5, 1),
    ("jump", LinkKind::Jump, 2.0, 1),
];

impl Point {
    /// Where it is on the map, seen from above.
    pub(super) fn local(self, plan: &MapPlan) -> Vec2 {
        Frame::of(plan).local(self.metres(plan.axes).0)
    }

    /// The point and its level: the ground near it if it has three numbers, or else itself on `level`.
    pub(super) fn spot(self, map: &Map, level: i8) -> Result<(Vec2, i8), Problem> {
        let (point, Some(height)) = (self.local(map.plan()), self.metres(map.plan().axes).1) else {
            return Ok((self.local(map.plan()), level));
        };
        map.ground_near(point, height as f32).ok_or_else(|| {
            Problem::new(format!("there is no walkable ground within 1 m of {self}"))
        })
    }
}

impl Reader<'_> {
    /// The outlines of the `[[floor]]` tables, in the map's metres.
    pub(super) fn floor_outlines(
        &self,
        tables: &[Spanned<FloorTable>],
        plan: &MapPlan,
    ) -> Result<Vec<(usize, Outline)>, Problem> {
        let mut outlines = Vec::new();
        for (at, table) in tables.iter().enumerate() {
            let keys = table.get_ref();
            for mut outline in self.polygons(&keys.walkable, plan.axes)? {
                match keys.height {
                    Some(height) if !(-1e5..=1e5).contains(&height) => {
                        return Err(self.refuse(table, "`height` must be within 100,000 m of 0"));
                    }
                    Some(_) if !outline.heights.is_empty() => {
                        return Err(self.refuse(
                            table,
                            "a floor has a `height`, or a Z at each corner, not both",
                        ));
                    }
                    Some(height) => outline.heights = vec![height; outline.points().count()],
                    None => {}
                }
                outlines.push((at, outline));
            }
        }
        Ok(outlines)
    }

    /// Adds the floors. Those of `[map]`, if it has `walkable`, come first and have no table.
    pub(super) fn floors(
        &self,
        tables: &[Spanned<FloorTable>],
        outlines: &[(Option<usize>, Outline)],
        plan: &mut MapPlan,
    ) -> Result<(), Problem> {
        let mut heights = BTreeMap::new();
        for (table, outline) in outlines {
            let level = table.map_or(Some(0), |at| tables[at].get_ref().level);
            heights.extend(
                level
                    .zip(outline.heights.first().copied())
                    .filter(|(level, _)| !heights.contains_key(level)),
            );
        }
        let mut storeys = Vec::new();
        for (table, outline) in outlines {
            let table = table.map(|at| &tables[at]);
            let tags = table.map_or(Ok(0), |it| {
                tag_mask(plan, &it.get_ref().tags).map_err(|p| p.at(&self.origin(it)))
            })?;
            let level =
                table.and_then(|it| it.get_ref().level).or(outline.heights.is_empty().then_some(0));
            // A floor with no height is at that of its level.
            let usual = level.map_or(0.0, |level| {
                heights.get(&level).copied().unwrap_or(map::STOREY * f64::from(level))
            });
            storeys.push(outline.storey(Frame::of(plan), usual, level, tags));
        }
        map::add_storeys(plan, &storeys).map_err(|(at, problem)| match outlines[at].0 {
            Some(table) => problem.at(&self.origin(&tables[table])),
            None => problem,
        })
    }

    /// Adds the links, whose ends are looked for on `bare`.
    pub(super) fn links(
        &self,
        tables: &[Spanned<LinkTable>],
        bare: &Map,
        plan: &mut MapPlan,
    ) -> Result<(), Problem> {
        for table in tables {
            let link = self
                .link(table.get_ref(), bare, plan)
                .map_err(|problem| problem.at(&self.origin(table)))?;
            plan.links.push(link);
        }
        Ok(())
    }

    fn link(
        &self,
        keys: &LinkTable,
        map: &Map,
        plan: &mut MapPlan,
    ) -> Result<OffMeshLink, Problem> {
        let name = &keys.kind.get_ref().0;
        let Some(&(_, kind, pace, capacity)) = LINKS.iter().find(|link| link.0 == name) else {
            return Err(Problem::unknown("kind of link", name, LINKS.map(|link| link.0))
                .at(&self.origin(&keys.kind)));
        };
        let spots = [keys.from.spot(map, keys.from_level)?, keys.to.spot(map, keys.to_level)?];
        for (point, (at, level)) in [keys.from, keys.to].into_iter().zip(spots) {
            if !map.contains(at, level) {
                return Err(Problem::new(format!(
                    "the link's end {point} is outside the walkable area of level {level}"
                )));
            }
        }
        if spots[0] == spots[1] {
            return Err(Problem::new(
                "the link ends where it starts; give its points a height, or give `from_level` and `to_level`",
            ));
        }
        let [from, to] = spots.map(|(point, level)| point.extend(map.meeting_height(point, level)));
        Ok(OffMeshLink {
            kind,
            ends: spots.map(|spot| spot.0),
            levels: spots.map(|spot| spot.1),
            seconds: keys.seconds.map_or((from.distance(to) / pace).clamp(0.5, 3600.0), f32::from),
            capacity: keys.capacity.map_or(capacity, |it| it.0),
            one_way: keys.one_way.unwrap_or(false),
            tags: tag_mask(plan, &keys.tags)?,
            ended_by_game: keys.ended_by_game,
            __non_exhaustive: (),
        })
    }

    pub(super) fn terrains(
        &self,
        tables: &[Spanned<TerrainTable>],
        plan: &mut MapPlan,
    ) -> Result<(), Problem> {
        for TerrainTable { tag, cost, speed } in tables.iter().map(Spanned::get_ref) {
            let Some(bit) = plan.tags.iter().position(|known| *known == tag.get_ref().0) else {
                return Err(Problem::unknown(
                    "tag",
                    &tag.get_ref().0,
                    plan.tags.iter().map(String::as_str),
                )
                .at(&self.origin(tag)));
            };
            let (cost, speed) = (cost.map_or(1.0, f32::from), speed.map_or(1.0, f32::from));
            plan.terrains.push(Terrain { tags: 1 << bit, cost, speed, __non_exhaustive: () });
        }
        Ok(())
    }

    /// Every ring of an area, and its level: the one whose ground it lies on if it has Z, or else `level`.
    pub(super) fn area(
        &self,
        wkt: &Spanned<String>,
        map: &Map,
        level: i8,
    ) -> Result<(Vec<Vec<Vec2>>, i8), Problem> {
        let (outlines, frame) = (self.polygons(wkt, map.plan().axes)?, Frame::of(map.plan()));
        let rings: Vec<Vec<Vec2>> =
            outlines.iter().flat_map(|outline| outline.local(frame)).collect();
        let heights = outlines.iter().flat_map(|outline| &outline.heights).map(|&it| it as f32);
        let (lowest, highest) =
            (heights.clone().fold(f32::MAX, f32::min), heights.fold(f32::MIN, f32::max));
        if !map.has_heights() || lowest > highest {
            return Ok((rings, level));
        }
        let fit = |level: i8| {
            let region = Region::new(map, &rings, level)?;
            let [low, high] = region.bounds();
            let shares = (0..SAMPLES * SAMPLES).map(|at| {
                (Vec2::new((at % SAMPLES) as f32, (at / SAMPLES) as f32) + 0.5) / SAMPLES as f32
            });
            let points = shares
                .map(|share| low + (high - low) * share)
                .filter(|&it| region.contains(it))
                .chain([region.entrance(low)]);
            let weight = |point: Vec2| match (lowest - 1.0..=highest + 1.0)
                .contains(&map.height(point, level))
            {
                true if map.owns(point, level) => 1.0,
                true => 0.5,
                false => 0.0,
            };
            let (sum, count) =
                points.fold((0.0, 0.0), |(sum, count), point| (sum + weight(point), count + 1.0));
            Some((region.size() * sum / count, level)).filter(|it| it.0 > 0.0)
        };
        let levels = map.areas().chunk_by(|a, b| a.level == b.level).map(|areas| areas[0].level);
        let best = levels.filter_map(fit).max_by(|a, b| a.0.total_cmp(&b.0));
        let (_, level) = best.ok_or_else(|| {
            self.refuse(wkt, "there is no walkable ground within 1 m of this area's height")
        })?;
        Ok((rings, level))
    }
}
