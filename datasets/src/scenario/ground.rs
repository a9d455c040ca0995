//! The `[map]` table, and putting the map together.

use super::Reader;
use super::tables::{GrownTable, MapTable, ScenarioTable};
use crate::file::read_bytes;
use crate::map::{self, Format, Frame, Source, town};
use std::collections::BTreeSet;
use throng_layers::goap::{Behaviour, Finding, TargetSpec};
use throng_layers::map::{Axes, Baking, Floor, Map, MapPlan};
use throng_layers::{Origin, Problem, Vec2};
use throng_sim::TrafficSettings;
use toml::Spanned;

/// Square metres for each agent: on a field, and on a map file whose crowd is not given.
const ROOMY: f32 = 20.0;
const MOST_USUAL_CROWD: u32 = 4_000;
/// Square metres of a map that grows with its crowd.
const MOST_TOWN: f32 = 6e7;
const MOST_FIELD: f32 = 1e9;

/// A crowd that suits a map, for when the user names none.
pub(super) fn usual_crowd(plan: &MapPlan) -> u32 {
    let streets = plan.streets.iter().map(|street| {
        let [from, to] = street.ends.map(|node| plan.nodes[node as usize]);
        from.distance(to) * street.width
    });
    let area: f32 = streets.chain(plan.floors.iter().map(map::floor_area)).sum();
    ((area / ROOMY) as u32).clamp(1, MOST_USUAL_CROWD)
}

impl Reader<'_> {
    pub(super) fn map(
        &self,
        table: &ScenarioTable,
        given: Option<MapPlan>,
        agents: usize,
        behaviour: Option<&Behaviour>,
    ) -> Result<(Map, TrafficSettings), Problem> {
        let origin = table.map.as_ref().map_or(self.file.whole(), |map| self.origin(map));
        let keys = table.map.as_ref().map(Spanned::get_ref);
        let (mut plan, lacks_places) =
            self.ground(table, given, agents).map_err(|p| p.at(&origin))?;
        if !table.lane.is_empty() {
            let is_floor_plan = plan.streets.is_empty();
            let prefer = keys.and_then(|keys| keys.prefer_lanes).unwrap_or(is_floor_plan);
            plan.floors.iter_mut().for_each(|floor| floor.prefer_streets = prefer);
        }
        self.lanes(table, &mut plan).map_err(|problem| problem.at(&origin))?;
        let bare = |plan: &MapPlan| Map::new(plan.clone()).map_err(|problem| problem.at(&origin));
        if !table.link.is_empty() {
            self.links(&table.link, &bare(&plan)?, &mut plan)?;
        }
        self.terrains(&table.terrain, &mut plan)?;
        if !table.place.is_empty() {
            plan.places.extend(self.places(&table.place, &bare(&plan)?, agents)?);
        }
        let unasked = behaviour.is_some() && (lacks_places || self.uses_town_behaviour(table));
        if keys.and_then(|keys| keys.generate_places).unwrap_or(unasked) {
            map::supply_missing_kinds(&mut plan, self.options.seed).map_err(|p| p.at(&origin))?;
        }
        plan.notes.extend(behaviour.map(|it| missing_kinds(it, &plan, table)).unwrap_or_default());
        let traffic = self.traffic(table, &mut plan)?;
        let map = Map::new(plan).map_err(|problem| problem.at(&origin))?;
        self.check_crossings(table, &map)?;
        Ok((map, traffic))
    }

    /// The plan before its lanes, and whether it is a city or a level that may lack places.
    fn ground(
        &self,
        table: &ScenarioTable,
        given: Option<MapPlan>,
        agents: usize,
    ) -> Result<(MapPlan, bool), Problem> {
        let keys = table.map.as_ref().map(Spanned::get_ref);
        let named =
            keys.map(|keys| self.source(keys, agents, table.vehicles())).transpose()?.flatten();
        let walkable = keys.and_then(|keys| keys.walkable.as_ref());
        let walkable =
            walkable.map_or(Ok(Vec::new()), |wkt| self.polygons(wkt, Axes::default()))?;
        let is_drawn = given.is_none() && named.is_none();
        let (mut plan, lacks_places) = match (given, named) {
            (Some(plan), None) if walkable.is_empty() => (plan, true),
            (None, Some(named)) => named,
            (None, None) if walkable.len() + table.floor.len() + table.lane.len() > 0 => {
                keys.map_or(Ok(()), refuse_baking)?;
                Default::default()
            }
            _ => return Err(one_source()),
        };
        let floors = self
            .floor_outlines(&table.floor, &plan)?
            .into_iter()
            .map(|(table, it)| (Some(table), it));
        let outlines: Vec<_> = walkable.into_iter().map(|it| (None, it)).chain(floors).collect();
        if is_drawn {
            let lanes = table
                .lane
                .iter()
                .flat_map(|lane| &lane.get_ref().points)
                .filter(|_| outlines.is_empty());
            let points = outlines
                .iter()
                .flat_map(|it| it.1.points())
                .chain(lanes.map(|it| it.metres(plan.axes).0));
            plan.origin = Frame::around(points)?.0.to_array();
        }
        if let Some(floor) = table.floor.first().filter(|_| plan.keep_to_main_ground) {
            return Err(self.refuse(floor, "a 3D level has its own floors, and takes no [[floor]]"));
        }
        self.floors(&table.floor, &outlines, &mut plan)?;
        Ok((plan, lacks_places))
    }

    fn uses_town_behaviour(&self, table: &ScenarioTable) -> bool {
        let name = table.behaviour.as_ref().map(|name| name.get_ref().to_lowercase());
        name.is_some_and(|name| name == "town" || name.ends_with("town.toml"))
    }

    /// The plan that the table names, if any, and whether it is a city that may lack places.
    fn source(
        &self,
        keys: &MapTable,
        agents: usize,
        vehicles: Option<usize>,
    ) -> Result<Option<(MapPlan, bool)>, Problem> {
        let plan = match (&keys.walkable, &keys.file, &keys.town, &keys.field) {
            (_, None, None, None) => return Ok(None),
            (None, Some(path), None, None) => {
                return self
                    .map_file(path.get_ref(), keys)
                    .map(Some)
                    .map_err(|p| self.named_at(path, p));
            }
            (None, None, Some(town), None) => {
                let usual = vehicles.map_or(town::AREA_PER_AGENT, |_| town::AREA_AMONG_TRAFFIC);
                let area = grown_area(town, usual, agents, MOST_TOWN)?;
                let area = area.max(town::AREA_PER_VEHICLE * vehicles.unwrap_or(0) as f32);
                let mut plan = town::generate(area, self.options.seed);
                plan.roads.notes.push(format!(
                    "with its traffic the town has {:.1} m² of pavement for each agent; without, it has {}",
                    area / agents.max(1) as f32,
                    town.area_per_agent.map_or(town::AREA_PER_AGENT, f32::from)
                ));
                plan
            }
            (None, None, None, Some(field)) => {
                open_field(grown_area(field, ROOMY, agents, MOST_FIELD)?)
            }
            _ => return Err(one_source()),
        };
        refuse_baking(keys).map(|()| Some((plan, false)))
    }

    fn map_file(&self, path: &str, keys: &MapTable) -> Result<(MapPlan, bool), Problem> {
        let path = self.file.path_of(path)?;
        let (source, format, digest) =
            map::read(&path.to_string_lossy(), read_bytes(&path, map::MOST_MB)?)?;
        self.file.absorb(digest);
        let plan = plan_of(source, Some(keys))
            .map_err(|it| it.at(&Origin::new(path.to_string_lossy(), 0)))?;
        Ok((plan, matches!(format, Format::OsmPbf | Format::OsmXml)))
    }
}

/// A file's plan. A 3D level is baked as `keys` say.
pub(super) fn plan_of(source: Source, keys: Option<&MapTable>) -> Result<MapPlan, Problem> {
    let level = match source {
        Source::Plan(plan) => return keys.map_or(Ok(()), refuse_baking).map(|()| *plan),
        Source::Level(level) => level,
    };
    let mut baking = Baking::default();
    if let Some(MapTable { scale, up, walker, baked, .. }) = keys {
        let walker = walker.unwrap_or_default();
        baking.axes =
            Axes { scale: scale.map_or(1.0, |it| it.0), up: up.unwrap_or(baking.axes.up) };
        baking.height = walker.height.map_or(baking.height, f32::from);
        baking.step = walker.step.map_or(baking.step.min(0.45 * baking.height), f32::from);
        baking.slope_degrees = walker.slope_degrees.map_or(baking.slope_degrees, f32::from);
        baking.baked = baked.unwrap_or(false);
    }
    level.bake(baking, keys.is_some_and(|keys| keys.scale.is_some()))
}

fn refuse_baking(keys: &MapTable) -> Result<(), Problem> {
    match keys {
        MapTable { scale: None, up: None, walker: None, baked: None, .. } => Ok(()),
        _ => Err(Problem::new(
            "`scale`, `up`, `walker` and `baked` are for a `file` that is a 3D level",
        )),
    }
}

/// A note on each target that can never be found.
fn missing_kinds(behaviour: &Behaviour, plan: &MapPlan, table: &ScenarioTable) -> Vec<String> {
    let added: Vec<&str> =
        table.event.iter().filter_map(|it| Some(&*it.get_ref().add_place.as_ref()?.kind)).collect();
    let kinds: BTreeSet<&str> = plan.places.iter().map(|place| &*place.kind).collect();
    let has = match kinds.iter().map(|kind| format!("`{kind}`")).collect::<Vec<_>>() {
        names if names.is_empty() => "no places".to_owned(),
        names => format!("only {}", names.join(", ")),
    };
    let note = |target: &TargetSpec| match &target.finds {
        Finding::Place { kind, .. } | Finding::Exit(kind)
            if !kinds.contains(kind.as_str()) && !added.contains(&kind.as_str()) =>
        {
            Some(format!(
                "the target `{}` looks for a place of the kind `{kind}`, and the map has {has}",
                target.name
            ))
        }
        _ => None,
    };
    behaviour.targets.iter().filter_map(note).collect()
}

fn one_source() -> Problem {
    Problem::new(
        "a scenario needs a [map] with exactly one of `walkable`, `file`, `town` and `field`, or a [[floor]]",
    )
}

fn grown_area(keys: &GrownTable, usual: f32, agents: usize, most: f32) -> Result<f32, Problem> {
    let area = keys.area_per_agent.map_or(usual, f32::from) * agents as f32;
    if area > most {
        return Err(Problem::new(format!(
            "the map would cover {area:.0} m², and the limit is {most:.0}; \
             use fewer agents or a lower `area_per_agent`"
        )));
    }
    Ok(area)
}

/// A square round the origin, at least 10 m a side.
fn open_field(area: f32) -> MapPlan {
    let half = (area.sqrt() / 2.0).max(5.0);
    let corners = [[-half, -half], [half, -half], [half, half], [-half, half]].map(Vec2::from);
    let floor = Floor { rings: vec![corners.into()], ..Floor::default() };
    MapPlan { floors: vec![floor], ..MapPlan::default() }
}
