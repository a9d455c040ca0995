//! Giving a map its places: where its source puts them, and made up where it has too few.

mod sites;

use super::kinds;
use glam::{IVec2, Vec2};
use rstar::RTree;
use rstar::primitives::GeomWithData;
use sites::Site;
use std::collections::HashMap;
use throng_layers::map::{Map, MapPlan, Place};
use throng_layers::{Problem, Random};

/// Metres of width that leave a way passable in both directions beside someone standing.
const ROOM: f32 = 2.4;
/// What is settled for on a map with no way that wide.
const LEAST_ROOM: f32 = 0.9;
/// Metres from a mapped thing to the slots that stand for it.
const REACH: f32 = 60.0;
/// Metres between the slots of different places.
const APART: f32 = 0.7;
/// A made-up kind takes one site in this many.
const SITES_PER_PLACE: usize = 16;
/// A kind is topped up when it has under this share of what would be made up.
const SCARCE: f32 = 0.1;

/// A café, a shop or a building as its source gives it, which may be off the walkable ground.
pub(super) struct Landmark {
    pub(super) kind: &'static str,
    pub(super) position: Vec2,
}

/// Puts each landmark on the free site nearest to it.
pub(super) fn place_landmarks(plan: &mut MapPlan, landmarks: &[Landmark]) {
    if landmarks.is_empty() {
        return;
    }
    let mut sites = Sites::new(plan);
    let at_ground_level = sites.all.iter().enumerate().filter(|(_, site)| site.level == 0);
    let free = at_ground_level
        .map(|(index, site)| GeomWithData::new(site.slots[site.slots.len() / 2].to_array(), index));
    let mut free = RTree::bulk_load(free.collect());
    let before = plan.places.len();
    for landmark in landmarks {
        let position = landmark.position.to_array();
        while let Some(&nearest) = free.nearest_neighbor(&position) {
            if landmark.position.distance(Vec2::from(*nearest.geom())) > REACH {
                break;
            }
            free.remove(&nearest);
            if let Some(place) = sites.take(nearest.data, landmark.kind) {
                plan.places.push(place);
                break;
            }
        }
    }
    let dropped = landmarks.len() - (plan.places.len() - before);
    if dropped > 0 {
        plan.notes
            .push(format!("places dropped, with no room to stand within {REACH} m: {dropped}"));
    }
}

/// Makes up places of each kind that the `town` behaviour needs and the map lacks.
pub(crate) fn supply_missing_kinds(plan: &mut MapPlan, seed: u64) -> Result<(), Problem> {
    if is_well_supplied(plan) {
        return Ok(());
    }
    // Surveying a tangle is slow, and it would be refused afterwards.
    plan.check()?;
    let mut sites = Sites::new(plan);
    if !plan.surfaces.is_empty() {
        sites.keep_to_real_ground(&Map::new(plan.clone())?);
    }
    let wanted = (sites.all.len() / SITES_PER_PLACE).max(1);
    let mut unused: Vec<usize> = (0..sites.all.len()).collect();
    let mut random = Random::keyed(seed, "places", &[]);
    for kind in kinds::ALL {
        let mapped = plan.places.iter().filter(|place| place.kind == kind).count();
        if mapped as f32 >= SCARCE * wanted as f32 {
            continue;
        }
        let mut made = 0;
        while mapped + made < wanted && !unused.is_empty() {
            let site = unused.swap_remove(random.below(unused.len() as u32) as usize);
            if let Some(place) = sites.take(site, kind) {
                plan.places.push(place);
                made += 1;
            }
        }
        plan.notes.push(format!("`{kind}` places generated, as the map has {mapped}: {made}"));
    }
    Ok(())
}

/// Whether every kind is so common that no survey of sites could find it scarce.
fn is_well_supplied(plan: &MapPlan) -> bool {
    let most_wanted = sites::most(plan) / SITES_PER_PLACE as f32;
    let count = |kind| plan.places.iter().filter(|place| place.kind == kind).count() as f32;
    kinds::ALL.into_iter().all(|kind| count(kind) >= (SCARCE * most_wanted).max(1.0))
}

/// The sites of a map, and the slots already in use.
struct Sites {
    all: Vec<Site>,
    taken: TakenSlots,
}

impl Sites {
    fn new(plan: &MapPlan) -> Self {
        let mut all = sites::find(plan, ROOM);
        if all.len() < kinds::ALL.len() {
            all = sites::find(plan, LEAST_ROOM);
        }
        Self { all, taken: TakenSlots::of(&plan.places) }
    }

    /// Drops the slots on islands, and those against the edge of a level where it runs on as another.
    fn keep_to_real_ground(&mut self, map: &Map) {
        let main = map.islands().first().map(|island| island.0);
        for Site { slots, level } in &mut self.all {
            slots.retain(|&slot| map.owns(slot, *level) && map.island(slot, *level) == main);
        }
        self.all.retain(|site| !site.slots.is_empty());
    }

    /// A place on those of a site's slots that are clear of other places.
    fn take(&mut self, site: usize, kind: &str) -> Option<Place> {
        let level = self.all[site].level;
        let mut slots = std::mem::take(&mut self.all[site].slots);
        slots.retain(|&slot| self.taken.is_free(slot, level));
        let place = (!slots.is_empty()).then(|| Place {
            kind: kind.to_owned(),
            level,
            slots,
            ..Place::default()
        })?;
        self.taken.add(&place);
        Some(place)
    }
}

/// The slots of the places made so far, by level and grid square. Only looked up, never iterated.
#[derive(Default)]
pub(crate) struct TakenSlots(HashMap<(i8, IVec2), Vec<Vec2>>);

impl TakenSlots {
    /// Metres across a square.
    const SQUARE: f32 = 4.0;

    pub(crate) fn of<'a>(places: impl IntoIterator<Item = &'a Place>) -> Self {
        let mut taken = Self::default();
        places.into_iter().for_each(|place| taken.add(place));
        taken
    }

    pub(crate) fn add(&mut self, place: &Place) {
        for &slot in &place.slots {
            self.0.entry((place.level, Self::square(slot))).or_default().push(slot);
        }
    }

    pub(crate) fn is_free(&self, slot: Vec2, level: i8) -> bool {
        let (low, high) = (Self::square(slot - APART), Self::square(slot + APART));
        let squares =
            (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y)));
        let mut near = squares.filter_map(|square| self.0.get(&(level, square))).flatten();
        near.all(|taken| taken.distance(slot) >= APART)
    }

    fn square(point: Vec2) -> IVec2 {
        (point / Self::SQUARE).floor().as_ivec2()
    }
}
