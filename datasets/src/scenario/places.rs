//! The `[[place]]` tables: places at given points, or scattered over the map.

use super::Reader;
use super::tables::PlaceTable;
use crate::map::{Frame, SLOT_INSET, SLOT_PITCH, TakenSlots};
use throng_layers::map::{Map, Place, Region};
use throng_layers::{Problem, Random, Vec2};
use toml::Spanned;

/// Misses in a row after which there is taken to be no room.
const PATIENCE: usize = 2_000;
const MOST_SCATTERED_SLOTS: usize = 2_000_000;

impl Reader<'_> {
    pub(super) fn places(
        &self,
        tables: &[Spanned<PlaceTable>],
        map: &Map,
        agents: usize,
    ) -> Result<Vec<Place>, Problem> {
        let mut places = Vec::new();
        let mut scattered = Vec::new();
        let mut slots = 0;
        for table in tables {
            let keys = table.get_ref();
            match (&keys.slots, keys.position, keys.count, keys.per_agent, &keys.area) {
                (None, None, Some(count), None, _) => scattered.push((table, count.0 as usize)),
                (None, None, None, Some(share), _) => {
                    scattered.push((table, ((share.0 * agents as f64).round() as usize).max(1)));
                }
                _ => places.push(fixed(keys, map).map_err(|p| p.at(&self.origin(table)))?),
            }
        }
        for &(table, count) in &scattered {
            if !table.get_ref().line.is_empty() {
                return Err(self.refuse(
                    table,
                    "a `line` belongs to one place: give its `position` or `slots`",
                ));
            }
            slots += count * capacity(table.get_ref());
            if slots > MOST_SCATTERED_SLOTS {
                let cause =
                    format!("more than the limit of {MOST_SCATTERED_SLOTS} scattered slots");
                return Err(self.refuse(table, cause));
            }
        }
        let mut taken = TakenSlots::of(map.places().iter().chain(&places));
        for ((table, count), index) in scattered.into_iter().zip(0..) {
            let random = Random::keyed(self.options.seed, "scattered places", &[index]);
            let more = self.scatter(table.get_ref(), count, map, &mut taken, random);
            places.extend(more.map_err(|problem| problem.at(&self.origin(table)))?);
        }
        Ok(places)
    }

    fn scatter(
        &self,
        keys: &PlaceTable,
        count: usize,
        map: &Map,
        taken: &mut TakenSlots,
        mut random: Random,
    ) -> Result<Vec<Place>, Problem> {
        let region = keys.area.as_ref().map(|wkt| {
            let (rings, level) = self.area(wkt, map, keys.level)?;
            let region = Region::new(map, &rings, level).map(|region| (region, level));
            region.ok_or_else(|| self.refuse(wkt, "`area` does not overlap the walkable area"))
        });
        let region = region.transpose()?;
        let mut draw = || match &region {
            Some((region, level)) => {
                let [low, high] = region.bounds();
                let point = low + (high - low) * Vec2::new(random.unit(), random.unit());
                region.contains(point).then_some((point, *level))
            }
            None => Some(map.random_point(&mut random)),
        };
        let place = |made: usize| {
            let mut tries = (0..PATIENCE).filter_map(|_| draw());
            let fits = |(centre, level)| {
                let slots = huddle(centre, capacity(keys));
                let is_free = |&slot: &Vec2| {
                    taken.is_free(slot, level) && map.has_room(slot, level, SLOT_INSET)
                };
                slots.iter().all(is_free).then(|| Place {
                    kind: keys.kind.clone(),
                    batch: keys.batch,
                    level,
                    slots,
                    ..Place::default()
                })
            };
            let place = tries.find_map(fits).ok_or_else(|| {
                Problem::new(format!(
                    "there is room for only {made} of {count} `{}` places",
                    keys.kind
                ))
            })?;
            taken.add(&place);
            Ok(place)
        };
        (0..count).map(place).collect()
    }
}

fn capacity(keys: &PlaceTable) -> usize {
    keys.capacity.map_or(1, |capacity| capacity.0 as usize)
}

pub(super) fn fixed(keys: &PlaceTable, map: &Map) -> Result<Place, Problem> {
    let frame = Frame::of(map.plan());
    let is_scattered = keys.count.is_some() || keys.per_agent.is_some() || keys.area.is_some();
    let (slots, level): (Vec<Vec2>, i8) = match (&keys.slots, keys.position) {
        (Some(slots), None) if !is_scattered && !slots.is_empty() && keys.capacity.is_none() => {
            let spots = slots.iter().map(|slot| slot.spot(map, keys.level).map(|spot| spot.0));
            (spots.collect::<Result<_, _>>()?, slots[0].spot(map, keys.level)?.1)
        }
        (None, Some(centre)) if !is_scattered => centre
            .spot(map, keys.level)
            .map(|(centre, level)| (huddle(centre, capacity(keys)), level))?,
        _ => {
            return Err(Problem::new(
                "a place needs exactly one of `slots`, `position`, `count` and `per_agent`; \
                 `capacity` goes with the last three, and `area` with the last two",
            ));
        }
    };
    if let Some(outside) = slots.iter().find(|&&slot| !map.contains(slot, level)) {
        let [x, y] = (frame.0 + outside.as_dvec2()).to_array();
        let of_level = if level == 0 { String::new() } else { format!(" of level {level}") };
        return Err(Problem::new(format!(
            "the slot ({x:.2}, {y:.2}) is outside the walkable area{of_level}"
        )));
    }
    let line = keys.line.iter().map(|point| point.local(map.plan())).collect();
    let place = Place {
        name: keys.name.clone(),
        line,
        batch: keys.batch,
        ..Place::new(&keys.kind, slots, level)
    };
    if place.batch || !place.line.is_empty() {
        place.check_on(map)?;
    }
    Ok(place)
}

/// Slots in a ring, so that each can be reached while the others are in use.
fn huddle(centre: Vec2, slots: usize) -> Vec<Vec2> {
    if slots == 1 {
        return vec![centre];
    }
    let step = std::f32::consts::TAU / slots as f32;
    let radius = SLOT_PITCH / 2.0 / libm::sinf(step / 2.0);
    let angles = (0..slots).map(|slot| slot as f32 * step);
    angles.map(|angle| centre + radius * Vec2::new(libm::cosf(angle), libm::sinf(angle))).collect()
}
