//! The `[map]` table, and putting the map together.

use super::Reader;
use super::tables::{GrownTable, MapTable, ScenarioTable};
use crate::file::read_bytes;
use crate::map::{self, Format, Frame, town};
use std::collections::BTreeSet;
use throng_layers::goap::{Behaviour, Finding, TargetSpec};
use throng_layers::map::{Floor, Map, MapPlan};
use throng_layers::{Problem, Vec2};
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
    ) -> Result<Map, Problem> {
        let origin = table.map.as_ref().map_or(self.file.whole(), |map| self.origin(map));
        let keys = table.map.as_ref().map(Spanned::get_ref);
        let named = keys.map(|keys| self.source(keys, agents)).transpose();
        let (mut plan, lacks_places) = match (given, named.map_err(|p| p.at(&origin))?.flatten()) {
            (Some(plan), None) => (plan, true),
            (None, Some(named)) => named,
            (None, None) if !table.lane.is_empty() => {
                let points = table.lane.iter().flat_map(|lane| &lane.get_ref().points);
                let frame =
                    Frame::around(points.map(|point| point.0)).map_err(|p| p.at(&origin))?;
                (MapPlan { origin: frame.0.to_array(), ..MapPlan::default() }, false)
            }
            _ => return Err(one_source().at(&origin)),
        };
        if !table.lane.is_empty() {
            let is_floor_plan = plan.streets.is_empty();
            let prefer = keys.and_then(|keys| keys.prefer_lanes).unwrap_or(is_floor_plan);
            plan.floors.iter_mut().for_each(|floor| floor.prefer_streets = prefer);
        }
        self.lanes(table, &mut plan)?;
        if !table.place.is_empty() {
            let bare = Map::new(plan.clone()).map_err(|problem| problem.at(&origin))?;
            plan.places.extend(self.places(&table.place, &bare, agents)?);
        }
        let unasked = behaviour.is_some() && (lacks_places || self.uses_town_behaviour(table));
        if keys.and_then(|keys| keys.generate_places).unwrap_or(unasked) {
            map::supply_missing_kinds(&mut plan, self.options.seed).map_err(|p| p.at(&origin))?;
        }
        plan.notes.extend(behaviour.map(|it| missing_kinds(it, &plan)).unwrap_or_default());
        let map = Map::new(plan).map_err(|problem| problem.at(&origin))?;
        self.check_crossings(table, &map)?;
        Ok(map)
    }

    fn uses_town_behaviour(&self, table: &ScenarioTable) -> bool {
        let name = table.behaviour.as_ref().map(|name| name.get_ref().to_lowercase());
        name.is_some_and(|name| name == "town" || name.ends_with("town.toml"))
    }

    /// The plan that the table names, if any, and whether it is a city that may lack places.
    fn source(&self, keys: &MapTable, agents: usize) -> Result<Option<(MapPlan, bool)>, Problem> {
        let plan = match (&keys.walkable, &keys.file, &keys.town, &keys.field) {
            (None, None, None, None) => return Ok(None),
            (Some(wkt), None, None, None) => map::floor_plan(&self.polygons(wkt)?)?,
            (None, Some(path), None, None) => {
                return self.map_file(path.get_ref()).map(Some).map_err(|p| self.named_at(path, p));
            }
            (None, None, Some(town), None) => {
                let area = grown_area(town, town::AREA_PER_AGENT, agents, MOST_TOWN)?;
                town::generate(area, self.options.seed)
            }
            (None, None, None, Some(field)) => {
                open_field(grown_area(field, ROOMY, agents, MOST_FIELD)?)
            }
            _ => return Err(one_source()),
        };
        Ok(Some((plan, false)))
    }

    fn map_file(&self, path: &str) -> Result<(MapPlan, bool), Problem> {
        let path = self.file.path_of(path)?;
        let (plan, format, digest) =
            map::read(&path.to_string_lossy(), read_bytes(&path, map::MOST_MB)?)?;
        self.file.absorb(digest);
        Ok((plan, matches!(format, Format::OsmPbf | Format::OsmXml)))
    }
}

/// A note on each target that can never be found.
fn missing_kinds(behaviour: &Behaviour, plan: &MapPlan) -> Vec<String> {
    let kinds: BTreeSet<&str> = plan.places.iter().map(|place| &*place.kind).collect();
    let has = match kinds.iter().map(|kind| format!("`{kind}`")).collect::<Vec<_>>() {
        names if names.is_empty() => "no places".to_owned(),
        names => format!("only {}", names.join(", ")),
    };
    let note = |target: &TargetSpec| match &target.finds {
        Finding::Place { kind, .. } if !kinds.contains(kind.as_str()) => Some(format!(
            "the target `{}` looks for a place of the kind `{kind}`, and the map has {has}",
            target.name
        )),
        _ => None,
    };
    behaviour.targets.iter().filter_map(note).collect()
}

fn one_source() -> Problem {
    Problem::new(
        "a scenario needs a [map] with exactly one of `walkable`, `file`, `town` and `field`",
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
