//! The keys of an `[[event]]` that change obstacles, places, signals and items.

use super::Reader;
use super::tables::{EventTable, ScenarioTable};
use super::values::{Name, Point};
use serde::Deserialize;
use throng_layers::Problem;
use throng_sim::{Happening, Obstacle, Scenario};
use toml::Spanned;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct AddObstacleTable {
    name: String,
    area: Spanned<String>,
    #[serde(default)]
    level: i8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MoveObstacleTable {
    name: String,
    by: Point,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MovePlaceTable {
    name: String,
    to: Point,
    #[serde(default)]
    level: i8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct HoldSignalTable {
    name: Name,
    open: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DropItemTable {
    kind: String,
    position: Point,
    #[serde(default)]
    level: i8,
}

impl Reader<'_> {
    /// What goes comes before what is added, so that one event can use a name again.
    pub(super) fn changes(
        &self,
        keys: &EventTable,
        table: &ScenarioTable,
        scenario: &Scenario,
    ) -> Result<Vec<Happening>, Problem> {
        let (map, mut all) = (&*scenario.map, Vec::new());
        all.extend(keys.remove_obstacle.clone().map(|name| Happening::RemoveObstacle { name }));
        all.extend(keys.remove_place.clone().map(|name| Happening::RemovePlace { name }));
        if let Some(AddObstacleTable { name, area, level }) = &keys.add_obstacle {
            let (rings, level) = self.area(area, map, *level)?;
            let [outline] = &rings[..] else {
                return Err(self.refuse(area, "an obstacle is one polygon with no holes"));
            };
            all.push(Happening::AddObstacle(Obstacle::new(name, outline, level)));
        }
        if let Some(MoveObstacleTable { name, by }) = &keys.move_obstacle {
            all.push(Happening::MoveObstacle {
                name: name.clone(),
                by: by.metres(map.plan().axes).0.as_vec2(),
            });
        }
        if let Some(place) = &keys.add_place {
            if place.count.is_some() || place.per_agent.is_some() {
                return Err(Problem::new(
                    "`add_place` adds one place: give its `position` or `slots`",
                ));
            }
            all.push(Happening::AddPlace(super::places::fixed(place, map)?));
        }
        if let Some(MovePlaceTable { name, to, level }) = &keys.move_place {
            let (to, level) = to.spot(map, *level)?;
            all.push(Happening::MovePlace { name: name.clone(), to, level });
        }
        for (name, open) in [(&keys.shut_place, false), (&keys.open_place, true)] {
            all.extend(name.clone().map(|name| Happening::SetPlace { name, open }));
        }
        let held = keys.hold_signal.iter().map(|it| (&it.name, Some(it.open)));
        for (name, open) in keys.release_signal.iter().map(|name| (name, None)).chain(held) {
            let names = || table.signal.iter().map(|it| &*it.get_ref().name.0);
            let drawn = names()
                .position(|it| it == name.0)
                .ok_or_else(|| Problem::unknown("signal", &name.0, names()))?;
            // Those that are drawn come after the map's own.
            all.push(Happening::HoldSignal {
                signal: (map.plan().signals.len() - table.signal.len() + drawn) as u32,
                open,
            });
        }
        if let Some(DropItemTable { kind, position, level }) = &keys.drop_item {
            let (position, level) = position.spot(map, *level)?;
            all.push(Happening::DropItem { kind: kind.clone(), position, level });
        }
        if let Some(name) = &keys.hand_back {
            let names = || table.group.iter().filter_map(|it| it.get_ref().name.as_deref());
            names()
                .find(|it| it == name)
                .ok_or_else(|| Problem::unknown("group", name, names()))?;
            let named =
                scenario.groups.iter().enumerate().filter(|it| it.1.name.as_ref() == Some(name));
            all.extend(named.map(|(group, _)| Happening::HandBack { group }));
        }
        Ok(all)
    }
}
