//! Where each follower walks: abreast of its leader where there is room, and in file where there is not.

use crate::map::{Map, Obstacles};
use crate::navigation::NO_CROSSING;
use crate::{Arrival, MoveTarget};
use glam::Vec2;

/// People in a row. Larger parties break into rows, as they do in the street (Moussaïd et al. 2010).
const ABREAST: usize = 3;
/// Metres between two bodies side by side, and between the centres of two in file.
const ELBOW_ROOM: f32 = 0.2;
const IN_FILE: f32 = 0.75;
/// Metres ahead for which a place abreast must be clear.
const FORESIGHT: f32 = 2.0;
/// Metres round a leader that are looked at all at once.
const OPEN: f32 = 2.3;
/// Seconds in which a follower means to make up what it is out of place.
const CLOSING: f32 = 0.8;
/// It hurries at up to this multiple of its free speed.
const HURRY: f32 = 1.35;
/// Metres that a follower is behind its place in file when its leader slows, stops, turns back, and
/// goes back at full pace.
const LAGGING: [f32; 4] = [1.2, 3.0, 3.5, 5.0];
/// Metres from its place beyond which a follower walks straight at it.
const ASTRAY: f32 = 1.5;
/// Metres per second at which it moves sideways into place.
const SIDLING: f32 = 0.3;
/// Metres in front of its leader within which it keeps up this share of the pace, and from which it comes back.
const IN_FRONT: [f32; 2] = [1.5, 3.0];
const DAWDLING: f32 = 0.6;
/// A leader who makes less than this share of its pace is in a crowd, with no room abreast.
const HELD_UP: f32 = 0.7;
/// Metres from a leader who stands at which the first follower does, and what each further one adds.
const HUDDLE: [f32; 2] = [0.9, 0.15];

/// One member of a party, as it is now.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// 0 for the leader.
    pub rank: usize,
    /// Metres.
    pub position: Vec2,
    /// The level that it is on.
    pub level: i8,
    /// Metres.
    pub radius: f32,
    /// Its free speed, in metres per second.
    pub speed: f32,
}

/// A party's leader, and what is round it.
#[derive(Clone, Copy, Debug)]
pub struct Formation<'a> {
    /// The map.
    pub map: &'a Map,
    /// What stands on it.
    pub obstacles: &'a Obstacles,
    /// The leader.
    pub leader: Member,
    /// The unit vector along which it walks; zero if it stands.
    pub heading: Vec2,
    /// Metres per second that it makes along that, as if on the flat.
    pub pace: f32,
    /// Those that it tries for.
    pub wanted: f32,
    /// Whether nothing solid is near it; see [`Self::look_around`].
    pub is_in_the_open: bool,
}

impl Formation<'_> {
    fn middle(&self) -> Vec2 {
        self.leader.position + self.heading * (FORESIGHT / 4.0)
    }

    /// Most parties are in the open, and one look round the leader then spares each follower several.
    pub fn look_around(&mut self) {
        let (middle, level) = (self.middle(), self.leader.level);
        self.is_in_the_open = !self.map.walls.within(middle, level, OPEN)
            && self.obstacles.has_room(middle, level, OPEN);
    }

    fn is_clear(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        let is_within =
            |point: Vec2| point.distance_squared(self.middle()) < (OPEN - radius).powi(2);
        self.is_in_the_open && is_within(from) && is_within(to)
            || self.map.in_sight(from, to, self.leader.level)
                && self.obstacles.clear([from, to], self.leader.level, radius / 2.0)
    }

    /// The offset from the leader of a follower's place abreast, if that is clear for so many metres.
    fn abreast(&self, member: &Member, metres: f32) -> Option<Vec2> {
        let (from, side) =
            (self.leader.position, self.heading.perp() * [0.0, -1.0, 1.0][member.rank % ABREAST]);
        let offset = side * (self.leader.radius + member.radius + ELBOW_ROOM)
            - self.heading * (IN_FILE * (member.rank / ABREAST) as f32);
        let shoulder = from + offset + side * member.radius;
        (self.is_clear(from, shoulder, 0.0)
            && self.is_clear(
                shoulder,
                from + (shoulder - from).project_onto_normalized(self.heading.perp())
                    + self.heading * metres,
                0.0,
            ))
        .then_some(offset)
    }

    /// The level that a follower is on: its leader's, as soon as that is the same ground.
    pub fn level(&self, member: &Member) -> i8 {
        let (map, level) = (self.map, self.leader.level);
        let joins = || {
            map.same_ground(member.position, [member.level, level])
                && map.has_room(member.position, level, 0.9 * member.radius)
        };
        if member.level == level || joins() { level } else { member.level }
    }

    /// What a follower steers at. `station` is its own seat or place in a line. `None` if it has lost sight
    /// of its leader, and needs a route.
    pub fn target(&self, member: &Member, station: Option<Vec2>) -> Option<MoveTarget> {
        let (from, leader) = (member.position, self.leader.position);
        let sees = |point: &Vec2| self.is_clear(from, *point, member.radius);
        let stand = |point: Vec2, near: f32| {
            let speed = if from.distance(point) > near {
                member.speed * HURRY.min(1.0 + from.distance(point) / 8.0)
            } else {
                0.0
            };
            MoveTarget { point, speed, arrival: Arrival::Stand }
        };
        if member.level != self.leader.level {
            return None;
        } else if let Some(station) = station.filter(sees) {
            return Some(stand(station, 0.3));
        } else if self.heading == Vec2::ZERO {
            return sees(&leader).then(|| {
                stand(leader.move_towards(from, HUDDLE[0] + HUDDLE[1] * member.rank as f32), 0.3)
            });
        }
        let abreast =
            (self.pace > HELD_UP * self.wanted).then(|| self.abreast(member, FORESIGHT)).flatten();
        let behind = || {
            Some(leader - self.heading * (IN_FILE * member.rank as f32))
                .filter(|it| sees(it) && self.is_clear(*it, leader, member.radius))
        };
        let (ahead, error) =
            match abreast.map(|offset| leader + offset).filter(sees).or_else(behind) {
                Some(place)
                    if from.distance(place) < ASTRAY || (place - from).dot(self.heading) < 0.0 =>
                {
                    (self.heading, place - from)
                }
                Some(place) => ((place - from).normalize_or_zero(), place - from),
                None if sees(&leader) => {
                    let ahead = (leader - from).normalize_or_zero();
                    (ahead, leader - from - ahead * (IN_FILE * member.rank as f32))
                }
                None => return None,
            };
        // A hard pull into place would fight its avoidance, and going backwards would block those behind.
        let (along, aside) = (error.dot(ahead), error.dot(ahead.perp()));
        let slowest = match (from - leader).dot(self.heading) {
            lead if lead > IN_FRONT[1] => -member.speed / 2.0,
            // One who has got in front must not stop in its leader's way.
            lead if lead > 0.0 && lead < IN_FRONT[0] => self.wanted * DAWDLING,
            _ => 0.0,
        };
        let speed = (self.pace.midpoint(self.wanted) + along / CLOSING)
            .max(slowest)
            .min(member.speed * HURRY);
        let velocity = ahead * speed + ahead.perp() * (aside / CLOSING).clamp(-SIDLING, SIDLING);
        Some(MoveTarget {
            point: from + velocity,
            speed: velocity.length(),
            arrival: Arrival::MoveOn,
        })
    }

    /// The share of its pace that the leader keeps up, for this follower's sake. Below zero it goes back for
    /// it, since a crowd would carry off someone who only stood.
    pub fn patience(&self, member: &Member, is_in_sight: bool) -> f32 {
        let offset = member.position - self.leader.position;
        let lag = offset.length() - IN_FILE * member.rank as f32;
        let is_ahead = is_in_sight && offset.dot(self.heading) > 0.5 * offset.length();
        if is_ahead {
            1.0
        } else {
            ((LAGGING[1] - lag) / (LAGGING[1] - LAGGING[0])).clamp(0.0, 1.0)
                - ((lag - LAGGING[2]) / (LAGGING[3] - LAGGING[2]))
                    .clamp(0.0, f32::from(member.level == self.leader.level))
        }
    }

    /// Where the leg of a far follower starts and ends, beside its leader's leg to `end`.
    pub fn leg(&self, member: &Member, station: Option<Vec2>, end: Vec2) -> [Vec2; 2] {
        let leader = self.leader.position;
        let is_near = member.level == self.leader.level
            && member.position.distance(leader) < 4.0 + IN_FILE * member.rank as f32;
        let to = match station {
            Some(station) => station,
            None if end == leader && is_near => member.position,
            None if end == leader => leader,
            None => end + self.abreast(member, leader.distance(end)).unwrap_or_default(),
        };
        let starts = [is_near.then_some(member.position), Some(leader)].into_iter().flatten();
        let mut legs = starts.flat_map(|from| [[from, to], [from, end]]);
        legs.find(|&[from, to]| self.is_clear(from, to, 0.0)).unwrap_or([leader, end])
    }

    /// The crossing that someone at `point` is close to and not on, and so must not be pushed onto.
    pub fn crossing(&self, point: Vec2) -> u32 {
        let near = self.map.crossings.near(point, self.leader.level, 2.0).filter(|it| it.1 > 0.0);
        near.min_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)))
            .map_or(NO_CROSSING, |it| it.0 as u32)
    }

    /// Whether the leader is on a crossing, where it waits for nobody.
    pub fn is_on_the_road(&self) -> bool {
        !self.map.crossings().is_empty()
            && self.map.crossings.within(self.leader.position, self.leader.level, 0.0)
    }
}
