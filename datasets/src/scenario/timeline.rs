//! The `[[viewer]]` and `[[event]]` tables.

use super::Reader;
use super::tables::{EventTable, LanesTable, ScenarioTable, ViewerTable};
use super::values::Point;
use crate::map::Frame;
use throng_layers::map::Map;
use throng_layers::{Problem, Vec2};
use throng_sim::{Happening, Scenario, TimedEvent, Viewer};

/// Metres a second along a viewer's path, unless it says.
const WALKING: f32 = 1.4;
/// Metres from the point `near` in which lanes close, unless the event says.
const USUAL_RADIUS: f32 = 1.0;
/// Metres from the map. Further is a mix-up of coordinate systems, and would put everyone to sleep.
const FARTHEST_VIEWER: f32 = 100_000.0;
const MOST_VIEWERS: usize = 64;
const MOST_EVENTS: usize = 10_000;
/// Counting each change, each time that it happens.
const MOST_REPEATED: usize = 100_000;

impl Reader<'_> {
    pub(super) fn timeline(&self, table: &ScenarioTable, to: &mut Scenario) -> Result<(), Problem> {
        if let Some(viewer) = table.viewer.get(MOST_VIEWERS) {
            return Err(
                self.refuse(viewer, format!("more than the limit of {MOST_VIEWERS} viewers"))
            );
        }
        if let Some(event) = table.event.get(MOST_EVENTS) {
            return Err(self.refuse(event, format!("more than the limit of {MOST_EVENTS} events")));
        }
        let ground = Ground {
            frame: Frame::of(to.map.plan()),
            axes: to.map.plan().axes,
            bounds: to.map.bounds(),
        };
        for table in &table.viewer {
            let viewer = viewer(table.get_ref(), &ground);
            to.viewers.push(viewer.map_err(|cause| self.refuse(table, cause))?);
        }
        for event in &table.event {
            let (keys, origin) = (event.get_ref(), self.origin(event));
            let mut all = happenings(keys, &ground, &to.map).map_err(|c| self.refuse(event, c))?;
            all.extend(self.changes(keys, table, to).map_err(|problem| problem.at(&origin))?);
            if all.is_empty() && keys.hand_back.is_none() {
                return Err(self.refuse(event, "an event needs `set`, `close`, `open`, `move_viewer`, `hand_back`, or a change to an obstacle, a place, a signal or an item"));
            }
            for at in times(keys, to.seconds).map_err(|cause| self.refuse(event, cause))? {
                to.events.extend(all.iter().map(|what| {
                    let mut event = TimedEvent::new(at as f32, what.clone());
                    event.origin = origin.clone();
                    event
                }));
            }
            if keys.every.is_some() && to.events.len() > MOST_REPEATED {
                return Err(self.refuse(
                    event,
                    format!("the events come to more than the limit of {MOST_REPEATED}"),
                ));
            }
        }
        Ok(())
    }
}

struct Ground {
    frame: Frame,
    axes: throng_sim::Axes,
    bounds: [Vec2; 2],
}

impl Ground {
    /// A relative point is in shares of the map's width and height, and so suits a map that grows.
    fn point(&self, point: Point, relative: bool) -> Vec2 {
        let [low, high] = self.bounds;
        let point = point.metres(self.axes).0;
        if relative { low + (high - low) * point.as_vec2() } else { self.frame.local(point) }
    }

    fn viewpoint(&self, point: Point, relative: bool) -> Result<Vec2, String> {
        let at = self.point(point, relative);
        if at.distance(at.clamp(self.bounds[0], self.bounds[1])) <= FARTHEST_VIEWER {
            return Ok(at);
        }
        let km = FARTHEST_VIEWER / 1000.0;
        Err(format!(
            "a viewer at {point} is over {km} km from the map; use the map's own coordinates"
        ))
    }
}

fn viewer(keys: &ViewerTable, ground: &Ground) -> Result<Viewer, String> {
    let mut viewer = match (keys.position, &keys.path, keys.speed, keys.facing_degrees) {
        (Some(position), None, None, _) => Viewer::at(ground.viewpoint(position, keys.relative)?),
        (None, Some(path), speed, None) if !path.is_empty() => {
            let path = path.iter().map(|&point| ground.viewpoint(point, keys.relative));
            Viewer::along(path.collect::<Result<_, _>>()?, speed.map_or(WALKING, f32::from))
        }
        _ => {
            return Err(
                "a viewer has a `position` (and `facing_degrees`), or a `path` (and `speed`)"
                    .to_owned(),
            );
        }
    };
    viewer.facing = (keys.facing_degrees.unwrap_or(0.0) % 360.0).to_radians();
    viewer.field_of_view = keys.field_of_view_degrees.map(|angle| f32::from(angle).to_radians());
    Ok(viewer)
}

/// When an event happens: once, or again and again up to `until` or the end.
fn times(keys: &EventTable, seconds: f32) -> Result<impl Iterator<Item = f64>, String> {
    let (at, until) = (keys.at.0, keys.until.map_or(seconds.into(), |it| it.0));
    let (every, repeats) = match keys.every {
        None if keys.until.is_some() => {
            return Err("`until` has no meaning without `every`".to_owned());
        }
        None => (0.0, 0),
        Some(every) => (every.0, ((until - at) / every.0 + 1e-9) as usize),
    };
    let times = (0..=repeats).map(move |repeat| at + every * repeat as f64);
    if repeats < MOST_EVENTS {
        Ok(times)
    } else {
        Err(format!("it repeats more than the limit of {MOST_EVENTS} times"))
    }
}

fn happenings(keys: &EventTable, ground: &Ground, map: &Map) -> Result<Vec<Happening>, String> {
    let mut all = Vec::new();
    for (key, value) in &keys.set {
        let number = value.as_bool().map(i64::from).or(value.as_integer());
        let Some(value) = number.and_then(|number| i32::try_from(number).ok()) else {
            return Err(format!("`{key}` must be set to a whole number, true or false"));
        };
        all.push(Happening::SetKey { key: key.clone(), value });
    }
    for (lanes, closed) in [(&keys.close, true), (&keys.open, false)] {
        all.extend(lanes.as_ref().map(|lanes| set_lanes(lanes, closed, map)).transpose()?);
    }
    if let Some(keys) = &keys.move_viewer {
        let to = ground.viewpoint(keys.to, keys.relative)?;
        all.push(Happening::MoveViewer { viewer: keys.viewer as usize, to });
    }

    Ok(all)
}

fn set_lanes(keys: &LanesTable, closed: bool, map: &Map) -> Result<Happening, String> {
    if keys.near.is_none() && (keys.tag.is_none() || keys.radius.is_some()) {
        return Err("name the lanes by `tag`, by `near` and `radius`, or by both".to_owned());
    }
    let radius = keys.radius.map_or(USUAL_RADIUS, f32::from);
    let (tag, near) = (
        keys.tag.clone().map(|tag| tag.0),
        keys.near.map(|point| (point.local(map.plan()), radius)),
    );
    let in_space =
        keys.near.filter(|point| keys.level.is_none() && point.metres(map.plan().axes).1.is_some());
    let found =
        in_space.map(|point| point.spot(map, 0)).transpose().map_err(|problem| problem.message)?;
    Ok(match keys.level.or(found.map(|spot| spot.1)) {
        Some(level) => Happening::SetLanesOn { level, tag, near, closed },
        None => Happening::SetLanes { tag, near, closed },
    })
}
