//! The map and the names of a run, as its page shows them.

use super::storeys::Storeys;
use super::{minds, traffic};
use glam::Vec2;
use throng_layers::map::{self, LinkKind, Map};
use throng_reports::replay::{Crossing, Ground, Lane, Link, Place, Stage, Viewer};
use throng_sim::{Errand, Group, MoveStatus, Scenario, Simulation, Tier};

pub(super) fn of(simulation: &Simulation, storeys: &Storeys, frame_s: f64) -> Stage {
    let scenario = simulation.scenario();
    let viewer = |viewer: &throng_sim::Viewer| Viewer {
        facing: viewer.facing,
        field_of_view: viewer.field_of_view,
    };
    let tiered = simulation.config().lod != "off";
    let mut stage = Stage {
        title: scenario.name.clone(),
        settings: settings(simulation),
        start_s: simulation.time(),
        frame_s,
        viewers: scenario.viewers.iter().map(viewer).collect(),
        tier_distances: if tiered { scenario.lod.distances.to_vec() } else { Vec::new() },
        tiers: Tier::ALL.map(|tier| tier.name().to_owned()).to_vec(),
        statuses: MoveStatus::ALL.map(|status| in_words(status).to_owned()).to_vec(),
        kinds: scenario.groups.iter().enumerate().map(group_name).collect(),
        has_parties: scenario.groups.iter().any(|group| group.party.is_some()),
        kinds_in_use: kinds_in_use(simulation.scenario()),
        ..scenery(simulation.map(), storeys)
    };
    minds::introduce(simulation, &mut stage);
    stage
}

fn group_name((index, group): (usize, &Group)) -> String {
    group.name.clone().unwrap_or_else(|| format!("group {index}"))
}

/// Every profession, and each group that has none.
fn kinds_in_use(scenario: &Scenario) -> Vec<u32> {
    let professions = scenario.behaviour.as_ref().map_or(0, |it| it.professions.len());
    let is_used = |kind: &usize| {
        scenario.groups.get(*kind).is_none_or(|it| !matches!(it.errand, Errand::Profession(_)))
    };
    (0..scenario.groups.len() + professions).filter(is_used).map(|kind| kind as u32).collect()
}

fn settings(simulation: &Simulation) -> Vec<(String, String)> {
    let config = simulation.config();
    let deciding = [("selector", &config.selector), ("planner", &config.planner)];
    let deciding = deciding.into_iter().filter(|_| simulation.scenario().behaviour.is_some());
    let seed = config.seed.to_string();
    let rest = [
        ("navigation", &config.navigation),
        ("avoidance", &config.avoidance),
        ("lod", &config.lod),
        ("seed", &seed),
    ];
    deciding.chain(rest).map(|(name, value)| (name.to_owned(), value.clone())).collect()
}

fn scenery(map: &Map, storeys: &Storeys) -> Stage {
    let ground = map.areas().iter().map(|area| Ground {
        level: area.level,
        rings: area.rings.iter().map(|ring| points(ring)).collect(),
    });
    let crossings = map.crossings().iter().map(|crossing| Crossing {
        ends: [crossing.from, crossing.to].map(Vec2::into),
        width: crossing.width,
        cycle_s: crossing.signal.cycle.into(),
        open_s: crossing.signal.open.into(),
        offset_s: crossing.signal.offset.into(),
        storey: storeys.at(map, crossing.from, crossing.level),
    });
    let lanes = map.lanes().iter().map(|lane| {
        let [from, to] = map.lane_ends(lane);
        Lane([from, to].map(Vec2::into), storeys.at(map, from.midpoint(to), lane.level))
    });
    let links = map.plan().links.iter().map(|link| Link {
        kind: link_name(link.kind).to_owned(),
        ends: link.ends.map(Vec2::into),
        storeys: [0, 1].map(|end| storeys.at(map, link.ends[end], link.levels[end])),
        one_way: link.one_way,
    });
    Stage {
        credit: map.plan().credit.clone(),
        origin: map.plan().origin,
        ground: ground.collect(),
        buildings: map.plan().scenery.iter().map(|building| points(&building.outline)).collect(),
        lanes: lanes.collect(),
        links: links.collect(),
        roads: traffic::roads(map),
        stop_lines: traffic::stop_lines(map),
        storeys: storeys.floors.clone(),
        relief: storeys.relief(map),
        crossings: crossings.collect(),
        places: map.places().iter().map(|it| place(map, storeys, it)).collect(),
        ..Stage::default()
    }
}

pub(super) fn place(map: &Map, storeys: &Storeys, place: &map::Place) -> Place {
    Place {
        name: place.name.as_ref().unwrap_or(&place.kind).clone(),
        storey: place.slots.first().map_or(0, |&slot| storeys.at(map, slot, place.level)),
        slots: points(&place.slots),
        queue: points(&place.line),
        shut: false,
    }
}

fn link_name(kind: LinkKind) -> &'static str {
    match kind {
        LinkKind::Lift => "lift",
        LinkKind::Escalator => "escalator",
        LinkKind::Ladder => "ladder",
        _ => "jump",
    }
}

pub(super) fn points(points: &[Vec2]) -> Vec<[f32; 2]> {
    points.iter().map(Vec2::to_array).collect()
}

fn in_words(status: MoveStatus) -> &'static str {
    match status {
        MoveStatus::Routing => "awaiting a route",
        MoveStatus::UnderWay => "under way",
        MoveStatus::AtSignal => "at a signal",
        MoveStatus::Arrived => "arrived",
        MoveStatus::NoRoute => "no route",
        MoveStatus::AtLink => "waiting to ride",
        MoveStatus::OnLink => "riding",
        _ => "nowhere to go",
    }
}
