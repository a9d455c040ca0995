//! The map and the names of a run, as its page shows them.

use super::minds;
use glam::Vec2;
use throng_layers::map::Map;
use throng_reports::replay::{Crossing, Ground, Lane, Place, Stage, Viewer};
use throng_sim::{MoveStatus, Simulation, Tier};

pub(super) fn of(simulation: &Simulation, frame_s: f64) -> Stage {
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
        kinds: (0..scenario.groups.len()).map(|group| format!("group {group}")).collect(),
        ..scenery(simulation.map())
    };
    minds::introduce(simulation, &mut stage);
    stage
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

fn scenery(map: &Map) -> Stage {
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
    });
    let places = map.places().iter();
    Stage {
        credit: map.plan().credit.clone(),
        origin: map.plan().origin,
        ground: ground.collect(),
        buildings: map.plan().scenery.iter().map(|building| points(&building.outline)).collect(),
        lanes: map.lanes().iter().map(|lane| Lane(map.lane_ends(lane).map(Vec2::into))).collect(),
        crossings: crossings.collect(),
        places: places
            .map(|at| Place { kind: at.kind.clone(), slots: points(&at.slots) })
            .collect(),
        ..Stage::default()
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
        _ => "nowhere to go",
    }
}
