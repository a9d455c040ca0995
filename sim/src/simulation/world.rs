//! What a game does to the world between ticks: obstacles, places, signals and items.

use super::Simulation;
use crate::changes::{self, Version};
use crate::decide::{self, Deciding};
use crate::sets::Surroundings;
use throng_layers::goap::Service;
use throng_layers::map::{Crossing, Obstacle, Overlay, Place};
use throng_layers::{Problem, Vec2};

/// A place as it is now.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlaceView {
    /// The map's places come first, in its order. An index is never used again.
    pub index: u32,
    /// Its kind, slots and line.
    pub place: Place,
    /// Whether anyone may use it.
    pub is_open: bool,
    /// Its slots that are taken.
    pub users: u32,
    /// The people in its line or queue.
    pub waiting: u32,
}

/// Something on the ground.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ItemView {
    /// Never used again.
    pub id: u32,
    /// As the behaviour names it.
    pub kind: String,
    /// Metres.
    pub position: Vec2,
    /// The level that it is on.
    pub level: i8,
}

impl Simulation {
    /// Puts down something solid, with from 3 to 64 corners. People go round it or take another way, anyone
    /// under it steps out, and slots under it go out of use.
    pub fn add_obstacle(&mut self, name: &str, outline: &[Vec2], level: i8) -> Result<(), Problem> {
        changes::add_obstacle(&self.world, self.map(), &Obstacle::new(name, outline, level))
    }

    /// Shifts an obstacle by so many metres. For something that moves all the time, see [`Self::move_body`].
    pub fn move_obstacle(&mut self, name: &str, by: Vec2) -> Result<(), Problem> {
        changes::move_obstacle(&self.world, self.map(), name, by)
    }

    /// Takes an obstacle away. Those who had no route try again.
    pub fn remove_obstacle(&mut self, name: &str) -> Result<(), Problem> {
        changes::remove_obstacle(&self.world, name)
    }

    /// Every obstacle, with those that stand for closures on floors.
    pub fn obstacles(&self) -> Vec<Obstacle> {
        self.world.fetch::<Overlay>().obstacles.iter().cloned().collect()
    }

    /// Adds an open place, and returns its index.
    pub fn add_place(&mut self, place: Place) -> Result<u32, Problem> {
        changes::add_place(&self.world, self.map(), place)
    }

    /// Moves a place and its line, so that the middle of its slots is at `to`. Those who used it, queued
    /// for it or made for it plan again.
    pub fn move_place(&mut self, place: u32, to: Vec2, level: i8) -> Result<(), Problem> {
        changes::move_place(&self.world, self.map(), place, to, level)
    }

    /// Opens or shuts a place. Shutting it ends the actions of all who use it, queue for it or make for it.
    pub fn set_place_open(&mut self, place: u32, open: bool) -> Result<(), Problem> {
        changes::set_service(
            &self.world,
            self.map(),
            place,
            if open { Service::Open } else { Service::Shut },
        )
    }

    /// Shuts a place for good, and frees its name.
    pub fn remove_place(&mut self, place: u32) -> Result<(), Problem> {
        changes::set_service(&self.world, self.map(), place, Service::Removed)
    }

    /// The index of the place with this name.
    pub fn find_place(&self, name: &str) -> Result<u32, Problem> {
        changes::find_place(&self.world, self.map(), name)
    }

    /// One place, unless it has been removed.
    pub fn place(&self, index: u32) -> Result<PlaceView, Problem> {
        let Some(deciding) = self.world.try_fetch::<Deciding>() else {
            let place = self.map().places().get(index as usize).cloned();
            let place =
                place.ok_or_else(|| Problem::new(format!("there is no place {index} now")))?;
            return Ok(PlaceView { index, place, is_open: true, users: 0, waiting: 0 });
        };
        let site = deciding.minds.site(self.map(), index)?;
        let [users, waiting] =
            deciding.minds.occupancy(&self.world.system_data::<Surroundings<'_>>().scene(), index);
        Ok(PlaceView {
            index,
            place: site.place,
            is_open: site.service == Service::Open,
            users,
            waiting,
        })
    }

    /// Every place that is there now. [`Self::map`] has them as they were at the start.
    pub fn places(&self) -> Vec<PlaceView> {
        let count = self
            .world
            .try_fetch::<Deciding>()
            .map_or(self.map().places().len() as u32, |it| it.minds.place_count());
        (0..count).filter_map(|index| self.place(index).ok()).collect()
    }

    /// The kind of a place, removed or not.
    #[doc(hidden)]
    pub fn place_kind(&self, index: u32) -> Option<String> {
        Some(self.world.try_fetch::<Deciding>()?.minds.place_kind(self.map(), index)?.to_owned())
    }

    /// Holds one of the map's signals open or shut, or with `None` lets it go back to its cycle.
    pub fn hold_signal(&mut self, signal: u32, open: Option<bool>) -> Result<(), Problem> {
        changes::hold_signal(&self.world, self.map(), signal, open)
    }

    /// The map's crossings, with their signals as they are now.
    pub fn crossings(&self) -> Vec<Crossing> {
        self.world.fetch::<Overlay>().crossings(self.map()).to_vec()
    }

    /// A number that changes whenever an obstacle, a place or a held signal does.
    pub fn world_version(&self) -> u64 {
        self.world.fetch::<Version>().0
    }

    /// Puts down an item of a kind that the behaviour drops or looks for, and returns its id.
    pub fn drop_item(&mut self, kind: &str, position: Vec2, level: i8) -> Result<u32, Problem> {
        changes::drop_item(&self.world, self.map(), kind, position, level)
    }

    /// Takes an item away. Whoever was fetching it plans again.
    pub fn remove_item(&mut self, item: u32) -> Result<(), Problem> {
        let removed = decide::with_minds(&self.world, |minds, _| minds.remove_item(item));
        removed
            .unwrap_or(false)
            .then_some(())
            .ok_or_else(|| Problem::new(format!("there is no item {item} now")))
    }

    /// Everything on the ground, oldest first.
    pub fn items(&self) -> Vec<ItemView> {
        let Some(deciding) = self.world.try_fetch::<Deciding>() else { return Vec::new() };
        let kinds = deciding.minds.item_kinds();
        let items = deciding.minds.items().iter();
        items
            .map(|it| ItemView {
                id: it.id,
                kind: kinds[usize::from(it.kind)].clone(),
                position: it.position,
                level: it.level,
            })
            .collect()
    }
}
