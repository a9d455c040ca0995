//! Target sensors.

use crate::Random;
use crate::goap::behaviour::Scope;
use crate::goap::compile::{Quest, Target};
use crate::goap::extend::{View, Written};
use crate::goap::mind::{Mind, NONE};
use crate::goap::minds::{Knowledge, Scene};
use crate::goap::places::NOBODY;
use glam::Vec2;

/// What a target sensor found.
#[derive(Clone, Copy, Debug)]
pub(in crate::goap) struct Found {
    pub(in crate::goap) point: Vec2,
    pub(in crate::goap) level: i8,
    /// A place, an agent's slot, or nobody.
    pub(in crate::goap) subject: u32,
}

impl Found {
    fn ground((point, level): (Vec2, i8)) -> Self {
        Self { point, level, subject: NOBODY }
    }
}

/// Whoever is looking: an agent, or the world.
pub(in crate::goap) struct Seeker<'a> {
    pub(super) known: &'a Knowledge,
    pub(super) scene: &'a Scene<'a>,
    pub(super) position: Vec2,
    level: i8,
    slot: Option<usize>,
    mind: &'a Mind,
    memory: &'a [Option<Found>],
}

impl<'a> Seeker<'a> {
    pub(in crate::goap) fn agent(
        known: &'a Knowledge,
        scene: &'a Scene<'a>,
        slot: usize,
        memory: &'a [Option<Found>],
    ) -> Self {
        let (position, level) = (scene.positions[slot], scene.levels[slot]);
        Self { known, scene, position, level, slot: Some(slot), mind: &known.minds[slot], memory }
    }

    pub(super) fn world(known: &'a Knowledge, scene: &'a Scene<'a>) -> Self {
        let [low, high] = scene.map.bounds();
        let position = low.midpoint(high);
        Self { known, scene, position, level: 0, slot: None, mind: &Mind::VACANT, memory: &[] }
    }

    pub(in crate::goap) fn view(&self) -> View<'a> {
        View {
            tick: self.scene.tick,
            map: self.scene.map,
            agent: self.slot.map(|slot| self.scene.ids[slot]),
            position: self.position,
            level: self.level,
            written: Written::default(),
            row: self.slot.map_or(&[], |slot| self.known.boards.row(slot)),
            world: &self.known.boards.world,
        }
    }

    pub(super) fn random(&self, purpose: &str, [when, what]: [u32; 2]) -> Random {
        let who = self.slot.map_or(NOBODY, |slot| self.scene.ids[slot].0);
        Random::keyed(self.scene.tick.seed, purpose, &[who, when, what])
    }

    /// The target as it stands now: remembered if its sensor has an interval, else searched for.
    pub(in crate::goap) fn target(&self, number: u8) -> Option<Found> {
        let target = &self.known.logic.targets[usize::from(number)];
        let held = match target.memory.and_then(|cell| self.memory.get(cell)) {
            Some(held) => (*held)?,
            None if target.scope == Scope::World => self.known.landmarks[usize::from(number)]?,
            None => return self.search(number),
        };
        match &target.finds {
            Quest::Place { queue, .. } => self.wait_at(held.subject, *queue).map(|_| held),
            Quest::Agent { .. } => {
                self.fits(target, held.subject).then(|| self.other(held.subject))
            }
            _ => Some(held),
        }
    }

    pub(super) fn search(&self, number: u8) -> Option<Found> {
        let target = &self.known.logic.targets[usize::from(number)];
        let (anchor, level) = self.anchor(target);
        // Keyed by the count of actions, so that `act` finds the point that was planned for.
        let kept = target.memory.is_some() || self.slot.is_none();
        let when = if kept { self.scene.tick.index } else { self.mind.draws.into() };
        let mut random = self.random("target", [when, number.into()]);
        let (map, reach) = (self.scene.map, (anchor, target.within));
        let mut point_near = |centre, radius| {
            Some(Found::ground((map.random_point_near(centre, level, radius, &mut random)?, level)))
        };
        match &target.finds {
            Quest::Point => point_near(anchor, target.within),
            Quest::Home => Some(Found::ground((self.mind.home, self.mind.home_level))),
            Quest::Place { queue, .. } => {
                let places = &self.known.places.by_target[usize::from(number)];
                let subject =
                    places.best(self.position, reach, |_, it| self.wait_at(it, *queue))?;
                let place = &map.places()[subject as usize];
                Some(Found { point: place.slots[0], level: place.level, subject })
            }
            Quest::Agent { .. } => {
                let fit = |_, other| self.fits(target, other).then_some(0.0);
                Some(self.other(self.known.neighbours.best(self.position, reach, fit)?))
            }
            Quest::AwayFrom(other) => {
                let away = (self.position - self.target(*other)?.point).normalize_or(Vec2::X);
                point_near(anchor + away * target.within * 0.75, target.within * 0.25)
                    .or_else(|| point_near(anchor, target.within))
            }
            Quest::Custom(code) => {
                let (number, anchor, within) = (number.into(), (anchor, level), target.within);
                let written = Written { number, anchor, within, ..Written::default() };
                code.as_ref()?.find(&View { written, ..self.view() }).map(Found::ground)
            }
        }
    }

    /// The range of a key's first value, for whoever is looking.
    pub(super) fn start(&self, key: u16) -> [i32; 2] {
        let (logic, key) = (&self.known.logic, usize::from(key));
        match key.checked_sub(logic.stride()) {
            None => logic.trades[usize::from(self.mind.profession)].start[key],
            Some(key) => {
                let mut shared = logic.behaviour.keys.iter().filter(|it| it.scope == Scope::World);
                shared.nth(key).map_or([0; 2], |it| it.start)
            }
        }
    }

    /// The point and level that `target` measures its reach from.
    pub(super) fn anchor(&self, target: &Target) -> (Vec2, i8) {
        match self.slot {
            Some(_) if target.around_home => (self.mind.home, self.mind.home_level),
            _ => (self.position, self.level),
        }
    }

    pub(super) fn wait_at(&self, place: u32, queue: u8) -> Option<f32> {
        let mind = self.mind;
        let own = self.known.place_of(mind) == Some(place);
        match mind.shunned {
            _ if own => Some(0.0),
            Mind::EVERY_PLACE => None,
            shunned if shunned == place => None,
            _ => self.known.places.crowding(place, queue, self.scene.tick.index),
        }
    }

    /// Whether the agent in slot `other` is what `target` looks for.
    pub(in crate::goap) fn fits(&self, target: &Target, other: u32) -> bool {
        let Quest::Agent { professions, with } = &target.finds else { return false };
        let other = other as usize;
        let profession = self.known.minds[other].profession;
        profession != NONE
            && self.slot != Some(other)
            && (professions.is_empty() || professions.contains(&profession))
            && self.known.boards.hold(other, with)
    }

    fn other(&self, subject: u32) -> Found {
        let slot = subject as usize;
        Found { point: self.scene.positions[slot], level: self.scene.levels[slot], subject }
    }
}
