//! What each kind of sensor reads, and each kind of target finds.

use crate::behaviour::extend::{View, Written};
use crate::behaviour::logic::{Sensor, SensorKind, Target, TargetKind};
use crate::behaviour::spec::Scope;
use crate::mind::knowledge::{Found, Knowledge, Scene};
use crate::mind::minds::draw;
use crate::mind::places::NOBODY;
use crate::mind::sites::Service;
use crate::mind::state::{Mind, NONE};
use crate::{AgentId, Random};
use glam::Vec2;

/// Metres of walking that a metre of height is reckoned as, for want of a route.
const CLIMB: f32 = 8.0;
/// Metres that a random point keeps from obstacles.
const CLEAR: f32 = 0.5;

/// Whoever is looking: an agent, or the world.
pub(crate) struct Seeker<'a> {
    pub(super) known: &'a Knowledge,
    pub(super) scene: &'a Scene<'a>,
    pub(super) position: Vec2,
    level: i8,
    slot: Option<usize>,
    mind: &'a Mind,
    memory: &'a [Option<Found>],
}

impl<'a> Seeker<'a> {
    pub(crate) fn agent(
        known: &'a Knowledge,
        scene: &'a Scene<'a>,
        slot: usize,
        memory: &'a [Option<Found>],
    ) -> Self {
        let (position, level) = (scene.position(slot), scene.levels[slot]);
        Self { known, scene, position, level, slot: Some(slot), mind: &known.minds[slot], memory }
    }

    pub(super) fn world(known: &'a Knowledge, scene: &'a Scene<'a>) -> Self {
        let [low, high] = scene.map.bounds();
        let position = low.midpoint(high);
        Self { known, scene, position, level: 0, slot: None, mind: &Mind::VACANT, memory: &[] }
    }

    pub(crate) fn view(&self) -> View<'a> {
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

    pub(super) fn read(&self, sensor: &Sensor) -> i32 {
        let [low, high] = self.known.logic.ranges[usize::from(sensor.key)];
        let tick = self.scene.tick;
        let value = match &sensor.reads {
            SensorKind::Random => {
                draw(&mut self.random("sensor", [tick.index, sensor.key.into()]), [low, high])
            }
            SensorKind::Clock { start_hour, day_seconds } => {
                ((start_hour + 24.0 * tick.time() / day_seconds) as u64 % 24) as i32
            }
            SensorKind::Distance(target) => (self.target(*target))
                .map_or(high, |found| found.point.distance(self.position) as i32),
            SensorKind::Custom(code) => {
                let (number, start) = (sensor.key, self.start(sensor.key));
                let written = Written { number, start, ..Written::default() };
                code.as_ref().map_or(low, |code| code.sense(&View { written, ..self.view() }))
            }
        };
        value.clamp(low, high)
    }

    /// The target as it stands now: remembered if its sensor has an interval, else searched for.
    pub(crate) fn target(&self, number: u8) -> Option<Found> {
        let target = &self.known.logic.targets[usize::from(number)];
        let held = match target.memory.and_then(|cell| self.memory.get(cell)) {
            Some(held) => (*held)?,
            None if target.scope == Scope::World => self.known.landmarks[usize::from(number)]?,
            None => return self.search(number),
        };
        match &target.finds {
            TargetKind::Place { .. } | TargetKind::Exit(_)
                if self.known.places.service(held.subject) != Service::Open =>
            {
                None
            }
            TargetKind::Place { .. } => self.wait_at(held.subject, target).map(|_| held),
            TargetKind::Item(_) => self.item(held.subject),
            TargetKind::Agent { .. } => {
                let other = (held.agent, held.subject);
                self.still_fits(target, other).then(|| self.other(other))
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
        let (map, reach, own) =
            (self.scene.map, (anchor, target.within), (self.position, self.level));
        let mut point_near = |centre, radius| {
            Some(Found::ground((map.random_point_near(centre, level, radius, &mut random)?, level)))
        };
        match &target.finds {
            TargetKind::Point => {
                let spots = (0..4).map_while(|_| {
                    map.random_spot_near(anchor, (anchor, level), target.within, &mut random)
                });
                let mut last = None;
                for spot in spots
                    .filter(|&(point, level)| self.scene.obstacles.has_room(point, level, CLEAR))
                {
                    last = Some(Found::ground(spot));
                    let climb = self.climb((anchor, level), || spot);
                    if climb == 0.0 || spot.0.distance(anchor) + climb <= target.within {
                        break;
                    }
                }
                last
            }
            TargetKind::Item(kind) => {
                let penalty = |id| self.item(id).map(|it| self.climb(own, || (it.point, it.level)));
                self.item(self.known.items.by_kind[usize::from(*kind)].best(
                    self.position,
                    reach,
                    penalty,
                )?)
            }
            TargetKind::Exit(_) => self.exit(number, &mut random),
            TargetKind::Home => Some(Found::ground((self.mind.home, self.mind.home_level))),
            TargetKind::Place { .. } => {
                let spot = |place| {
                    let place = self.known.places.site(map, place);
                    (place.slots[0], place.level)
                };
                let penalty =
                    |place| Some(self.wait_at(place, target)? + self.climb(own, || spot(place)));
                let subject = self.known.places.by_target[usize::from(number)].best(
                    self.position,
                    reach,
                    penalty,
                )?;
                Some(Found { subject, ..Found::ground(spot(subject)) })
            }
            TargetKind::Agent { .. } => {
                let spot = |slot: u32| {
                    (self.scene.position(slot as usize), self.scene.levels[slot as usize])
                };
                let fit = |other| {
                    self.still_fits(target, other).then(|| self.climb(own, || spot(other.1)))
                };
                Some(self.other(self.known.neighbours.best(self.position, reach, fit)?))
            }
            TargetKind::AwayFrom(other) => {
                let away = (self.position - self.target(*other)?.point).normalize_or(Vec2::X);
                point_near(anchor + away * target.within * 0.75, target.within * 0.25)
                    .or_else(|| point_near(anchor, target.within))
            }
            TargetKind::Custom(code) => {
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
            None => self.slot.map_or([0; 2], |slot| self.known.profession(slot).start[key]),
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

    /// What the height of a spot adds to the way there, in metres.
    #[inline]
    fn climb(&self, from: (Vec2, i8), spot: impl Fn() -> (Vec2, i8)) -> f32 {
        let map = self.scene.map;
        let height = |(point, level)| map.height(point, level);
        if map.has_heights() { CLIMB * (height(spot()) - height(from)).abs() } else { 0.0 }
    }

    /// An item, while it is there and nobody else is fetching it.
    fn item(&self, id: u32) -> Option<Found> {
        let item = self
            .known
            .items
            .get(id)
            .filter(|it| it.holder == NOBODY || Some(it.holder as usize) == self.slot)?;
        let found = Found { subject: id, ..Found::ground((item.position, item.level)) };
        self.scene.obstacles.has_room(item.position, item.level, 0.0).then_some(found)
    }

    /// One of the slots of the nearest exit. After one that it could not reach, it tries any other.
    fn exit(&self, number: u8, random: &mut Random) -> Option<Found> {
        let (places, map, number) = (&self.known.places, self.scene.map, usize::from(number));
        let subject = match self.mind.shunned {
            NOBODY => places.exits[number].nearest(map, self.position, self.level)?,
            shunned => {
                let mut others = places.by_target[number]
                    .entries
                    .iter()
                    .map(|it| it.1)
                    .filter(|&it| it != shunned);
                let at = random.below(others.clone().count() as u32);
                others.nth(at as usize)?
            }
        };
        let place = places.site(map, subject);
        let slot = place.slots[random.below(place.slots.len() as u32) as usize];
        Some(Found { subject, ..Found::ground((slot, place.level)) })
    }

    pub(super) fn people(&self) -> u32 {
        self.slot.map_or(1, |slot| self.scene.parties.people(slot))
    }

    pub(super) fn wait_at(&self, place: u32, target: &Target) -> Option<f32> {
        let mind = self.mind;
        let own = mind.claim.place() == Some(place);
        match mind.shunned {
            _ if own => Some(0.0),
            Mind::EVERY_PLACE => None,
            shunned if shunned == place => None,
            _ => self.known.places.crowding(place, target, self.people(), self.scene.tick.index),
        }
    }

    /// Whether the agent in slot `other` is what `target` looks for.
    pub(crate) fn fits(&self, target: &Target, other: u32) -> bool {
        let TargetKind::Agent { professions, with } = &target.finds else { return false };
        let other = other as usize;
        let profession = self.known.professions[other];
        profession != NONE
            && self.slot != Some(other)
            && (professions.is_empty() || professions.contains(&profession))
            && self.known.boards.hold(other, with)
    }

    /// Whether an agent that was seen in a slot is still there, and is what `target` looks for.
    fn still_fits(&self, target: &Target, (agent, slot): (AgentId, u32)) -> bool {
        self.scene.ids[slot as usize] == agent && self.fits(target, slot)
    }

    fn other(&self, (agent, subject): (AgentId, u32)) -> Found {
        let slot = subject as usize;
        Found { point: self.scene.position(slot), level: self.scene.levels[slot], subject, agent }
    }
}
