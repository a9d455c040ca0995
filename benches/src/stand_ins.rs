//! Stand-ins for the kinds of sensor and action that only a game has, so that its behaviour can be
//! timed without it. They are called as the game's own code would be, and do what the file says.

use glam::Vec2;
use std::collections::{BTreeMap, BTreeSet};
use throng_layers::Random;
use throng_layers::goap::{Action, Custom, Factory, Finding, KeySensor, Progress, Reading};
use throng_layers::goap::{TargetSensor, View};
use throng_sim::{Registry, Scenario};

/// What to start a scenario with.
pub(crate) struct StandIns {
    /// The given registry, and a stand-in for each custom kind that it lacks.
    pub(crate) registry: Registry,
    /// One for each stand-in.
    pub(crate) notes: Vec<String>,
}

impl StandIns {
    pub(crate) fn new(scenario: &Scenario, registry: &Registry) -> Self {
        let mut registry = registry.clone();
        let Some(behaviour) = &scenario.behaviour else { return Self { registry, notes: vec![] } };
        let actions = behaviour.actions.iter().filter_map(|action| action.custom.as_ref());
        let sensors = behaviour.sensors.iter().filter_map(|sensor| match &sensor.reads {
            Reading::Custom(custom) => Some(custom),
            _ => None,
        });
        let targets = behaviour.targets.iter().filter_map(|target| match &target.finds {
            Finding::Custom(custom) => Some(custom),
            _ => None,
        });
        let kinds = &mut registry.extensions;
        kinds.has_no_game = true;
        // A closure comes before a function of its kind, so those need no note.
        let closures = kinds.closure_kinds();
        let actions = fill(&mut kinds.actions, actions, |_, _| Ok(Box::new(StandIn)));
        let sensors = fill(&mut kinds.key_sensors, sensors, |_, _| Ok(Box::new(StandIn)));
        let targets = fill(&mut kinds.target_sensors, targets, |_, _| Ok(Box::new(StandIn)));
        let mut notes = Vec::new();
        for ((mut kinds, what, does), closures) in [
            (actions, "action", "takes the action's `seconds`"),
            (sensors, "sensor", "reads the key's `start`"),
            (targets, "target", "finds a random point `within` reach"),
        ]
        .into_iter()
        .zip(closures)
        {
            kinds.retain(|&kind| !closures.iter().any(|it| it == kind));
            notes.extend(kinds.into_iter().map(|kind| {
                format!(
                    "The custom {what} `{}` is timed with a stand-in that {does}; the cost of \
                     your own code is not in the times.",
                    kind.escape_debug()
                )
            }));
        }
        notes.extend(behaviour.actions.iter().filter(|action| action.ended_by_game).map(
            |action| {
                format!(
                    "The action `{}` is ended by the game; here it takes its `seconds`.",
                    action.name.escape_debug()
                )
            },
        ));
        Self { registry, notes }
    }
}

/// Registers `stand_in` for each of `named` that is not among `kinds`, and lists those.
fn fill<'a, T: ?Sized>(
    kinds: &mut BTreeMap<String, Factory<T>>,
    named: impl Iterator<Item = &'a Custom>,
    stand_in: Factory<T>,
) -> BTreeSet<&'a str> {
    let lacking: BTreeSet<_> =
        named.map(|custom| &*custom.kind).filter(|&kind| !kinds.contains_key(kind)).collect();
    kinds.extend(lacking.iter().map(|&kind| (kind.to_owned(), stand_in)));
    lacking
}

struct StandIn;

/// The same numbers for one agent, one sensor or action, and one `occasion`.
fn random(view: &View<'_>, purpose: &str, occasion: u32) -> Random {
    let who = view.agent.map_or(u32::MAX, |agent| agent.0);
    Random::keyed(view.tick.seed, purpose, &[who, view.written.number.into(), occasion])
}

impl Action for StandIn {
    fn perform(&self, view: &View<'_>, seconds: f32) -> Progress {
        let ([least, most], done) = (view.written.ticks, (seconds / view.tick.dt).round() as u32);
        let began = view.tick.index.wrapping_sub(done);
        match least + random(view, "stand-in action", began).below(most - least + 1) {
            ticks if done >= ticks => Progress::Complete,
            ticks => Progress::Wait((ticks - done) as f32 * view.tick.dt),
        }
    }
}

impl KeySensor for StandIn {
    fn sense(&self, view: &View<'_>) -> i32 {
        let [low, high] = view.written.start;
        let values = high.abs_diff(low).saturating_add(1);
        low.wrapping_add_unsigned(random(view, "stand-in sensor", 0).below(values))
    }
}

impl TargetSensor for StandIn {
    fn find(&self, view: &View<'_>) -> Option<(Vec2, i8)> {
        let ((centre, level), within) = (view.written.anchor, view.written.within);
        let mut random = random(view, "stand-in target", view.tick.index);
        Some((view.map.random_point_near(centre, level, within, &mut random)?, level))
    }
}
