//! Places that are added, moved, shut and removed while the crowd uses them.

use super::journal::Failure;
use super::knowledge::Scene;
use super::minds::Minds;
use super::places::NOBODY;
use crate::map::{Map, Obstacle, Place};
use crate::{Problem, Tick};
use serde::{Deserialize, Serialize};

const MOST_ADDED: usize = 100_000;

/// Whether a place can be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the words say")]
pub enum Service {
    Open,
    Shut,
    Removed,
}

/// A place that is not as the map has it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Site {
    /// The map's places come first, then those that were added.
    pub index: u32,
    /// As it is now.
    pub place: Place,
    /// Whether it can be used.
    pub service: Service,
}

impl Minds {
    /// The number of places that there have been.
    pub fn place_count(&self) -> u32 {
        self.known.places.len()
    }

    /// A place as it is now, unless there is none with that index.
    pub fn site(&self, map: &Map, index: u32) -> Result<Site, Problem> {
        let places = &self.known.places;
        match index < places.len() && places.service(index) != Service::Removed {
            true => Ok(Site {
                index,
                place: places.site(map, index).clone(),
                service: places.service(index),
            }),
            false => Err(Problem::new(format!("there is no place {index} now"))),
        }
    }

    /// The kind of a place, removed or not.
    pub fn place_kind<'a>(&'a self, map: &'a Map, index: u32) -> Option<&'a str> {
        (index < self.place_count()).then(|| &*self.known.places.site(map, index).kind)
    }

    /// The index of the place with this name.
    pub fn find_place(&self, map: &Map, name: &str) -> Result<u32, Problem> {
        let places = &self.known.places;
        let present = (0..places.len()).filter(|&index| places.service(index) != Service::Removed);
        let named =
            present.filter_map(|index| Some((index, places.site(map, index).name.as_deref()?)));
        let found = named.clone().find(|it| it.1 == name).map(|it| it.0);
        found.ok_or_else(|| Problem::unknown("place", name, named.map(|it| it.1)))
    }

    /// The seats that are taken at a place, and the people who wait there.
    pub fn occupancy(&self, scene: &Scene<'_>, index: u32) -> [u32; 2] {
        let places = &self.known.places;
        let taken =
            places.seats[places.seats_of(index)].iter().filter(|seat| seat.holder != NOBODY);
        [
            taken.count() as u32,
            places.queue(index).map(|slot| scene.parties.people(slot as usize)).sum(),
        ]
    }

    /// Every place that is not as the map has it.
    pub fn changed_sites(&self) -> Vec<Site> {
        self.known.places.sites.values().cloned().collect()
    }

    /// Adds a place, or changes one but not its number of slots. Those who used it or made for it look
    /// for another, unless it was only opened.
    pub fn set_site(&mut self, scene: &Scene<'_>, site: Site) -> Result<(), Problem> {
        let (places, index) = (&self.known.places, site.index);
        let is_new = index == places.len();
        if index >= places.len() || site.place != *places.site(scene.map, index) {
            site.place.check_on(scene.map)?;
        }
        if is_new && index as usize >= scene.map.places().len() + MOST_ADDED {
            return Err(Problem::new(format!(
                "{MOST_ADDED} places have been added, which is the limit"
            )));
        } else if !is_new
            && (index > places.len() || places.seats_of(index).len() != site.place.slots.len())
        {
            return Err(Problem::new(format!(
                "there is no place {index} with {} slots",
                site.place.slots.len()
            )));
        } else if !is_new
            && site.service == places.service(index)
            && site.place == *places.site(scene.map, index)
        {
            return Ok(());
        }
        self.evict(scene, index);
        self.known.places.set_site(scene.map, &self.known.logic, site);
        self.cover_seats(scene, index);
        Ok(())
    }

    /// Takes out of use the seats that an obstacle has come over, and gives back those that it has left.
    pub fn heed_obstacle(&mut self, scene: &Scene<'_>, obstacle: &Obstacle) {
        let [low, high] = crate::map::bounds(obstacle.outline.iter().copied());
        let places = &self.known.places;
        let mut near: Vec<u32> = places.near([low, high]).collect();
        near.sort_unstable();
        near.dedup();
        near.into_iter().for_each(|index| self.cover_seats(scene, index));
    }

    fn cover_seats(&mut self, scene: &Scene<'_>, index: u32) {
        /// Metres from an obstacle within which nobody can use a seat.
        const CLEAR: f32 = 0.1;
        for (seat, at) in self.known.places.seats_of(index).enumerate() {
            let (site, held) =
                (self.known.places.site(scene.map, index), self.known.places.seats[at]);
            let is_covered = !scene.obstacles.has_room(site.slots[seat], site.level, CLEAR);
            if is_covered && held.holder != NOBODY {
                self.break_off(scene, held.holder as usize, Failure::Spoiled);
            }
            if is_covered != (held.ready == Tick::NEVER) {
                self.known.places.seats[at].ready = if is_covered { Tick::NEVER } else { 0 };
                self.stir_queue(scene, index);
            }
        }
    }

    /// Ends the actions of those who hold, wait for or make for a place, in the order of ids.
    fn evict(&mut self, scene: &Scene<'_>, index: u32) {
        let hit = self
            .known
            .minds
            .iter()
            .enumerate()
            .filter(|(_, mind)| mind.claim.place() == Some(index));
        let mut slots: Vec<usize> = hit.map(|it| it.0).collect();
        slots.sort_unstable_by_key(|&slot| scene.ids[slot]);
        slots.into_iter().for_each(|slot| self.break_off(scene, slot, Failure::Spoiled));
    }
}
