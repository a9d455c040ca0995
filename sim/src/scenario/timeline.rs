//! Refuses timed events that could not happen: each is tried against the world as the earlier ones leave it.

use super::{Happening, Scenario, TimedEvent, Viewer};
use crate::changes::Closure;
use crate::placement;
use std::collections::BTreeMap;
use throng_layers::Problem;
use throng_layers::map::{Obstacle, Place};

/// The obstacles and places that have names.
struct Named {
    obstacles: BTreeMap<String, Obstacle>,
    places: BTreeMap<String, Place>,
}

fn add<T>(all: &mut BTreeMap<String, T>, what: &str, name: &str, it: T) -> Result<(), Problem> {
    let twice = |_| Err(Problem::new(format!("there is {what} called `{name}` already")));
    all.insert(name.to_owned(), it).map_or(Ok(()), twice)
}

fn take<T>(all: &mut BTreeMap<String, T>, what: &str, name: &str) -> Result<T, Problem> {
    all.remove(name).ok_or_else(|| {
        let known = Problem::unknown(what, name, all.keys().map(|it| &**it));
        Problem::new(format!("at that time: {}", known.message))
    })
}

impl Scenario {
    pub(super) fn check_timeline(&self) -> Result<(), Problem> {
        let mut named = Named { obstacles: BTreeMap::new(), places: BTreeMap::new() };
        for place in self.map.places() {
            place
                .name
                .iter()
                .try_for_each(|name| add(&mut named.places, "a place", name, place.clone()))?;
        }
        let mut events: Vec<&TimedEvent> = self.events.iter().collect();
        events.sort_by_key(|event| self.tick_at(event.at));
        events.into_iter().try_for_each(|event| {
            self.rehearse(&event.what, &mut named).map_err(|it| it.at(&event.origin))
        })
    }

    /// The tick nearest to a time.
    pub(crate) fn tick_at(&self, seconds: f32) -> u32 {
        (f64::from(seconds) / f64::from(self.dt)).round() as u32
    }

    fn rehearse(
        &self,
        what: &Happening,
        Named { obstacles, places }: &mut Named,
    ) -> Result<(), Problem> {
        use Happening::*;
        let map = &*self.map;
        if self.behaviour.is_none()
            && matches!(
                what,
                AddPlace(_)
                    | MovePlace { .. }
                    | SetPlace { .. }
                    | RemovePlace { .. }
                    | DropItem { .. }
            )
        {
            return Err(Problem::new(
                "places and items can change only in a scenario that has a behaviour",
            ));
        }
        match what {
            SetKey { .. } => Ok(()),
            SetLanes { tag, near, .. } => {
                Closure { tag: tag.as_deref(), near: *near, level: None }.parts(map).map(drop)
            }
            SetLanesOn { level, tag, near, .. } => {
                Closure { tag: tag.as_deref(), near: *near, level: Some(*level) }
                    .parts(map)
                    .map(drop)
            }
            MoveViewer { viewer, to } => match self.viewers.len().max(1) {
                viewers if *viewer < viewers => Viewer::at(*to).check(),
                viewers => Err(Problem::new(format!(
                    "there is no viewer {viewer}; they count from 0 to {}",
                    viewers - 1
                ))),
            },
            AddObstacle(it) => {
                let obstacle = Obstacle::new(&it.name, &it.outline, it.level);
                obstacle.check(map).and_then(|()| add(obstacles, "an obstacle", &it.name, obstacle))
            }
            MoveObstacle { name, by } => {
                let mut obstacle = take(obstacles, "obstacle", name)?;
                obstacle.outline.iter_mut().for_each(|corner| *corner += *by);
                obstacle.check(map).and_then(|()| add(obstacles, "an obstacle", name, obstacle))
            }
            RemoveObstacle { name } => take(obstacles, "obstacle", name).map(drop),
            AddPlace(place) => {
                place.check_on(map)?;
                place.name.iter().try_for_each(|name| add(places, "a place", name, place.clone()))
            }
            MovePlace { name, to, level } => {
                let place = take(places, "place", name)?.moved_to(*to, *level);
                place.check_on(map).and_then(|()| add(places, "a place", name, place))
            }
            SetPlace { name, .. } => {
                take(places, "place", name).and_then(|place| add(places, "a place", name, place))
            }
            RemovePlace { name } => take(places, "place", name).map(drop),
            HoldSignal { signal, .. } if (*signal as usize) < map.plan().signals.len() => Ok(()),
            HoldSignal { signal, .. } => Err(Problem::new(format!("there is no signal {signal}"))),
            DropItem { kind, position, level } => {
                let kinds =
                    self.behaviour.iter().flat_map(|it| it.item_kinds()).collect::<Vec<_>>();
                if !kinds.contains(kind) {
                    return Err(Problem::unknown(
                        "kind of item",
                        kind,
                        kinds.iter().map(|it| &**it),
                    ));
                }
                placement::walkable(map, "item", *position, *level).map(drop)
            }
            HandBack { group } if *group < self.groups.len() => Ok(()),
            HandBack { group } => Err(Problem::new(format!("there is no group {group}"))),
        }
    }
}
