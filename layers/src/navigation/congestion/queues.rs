//! Far agents queueing at doors. A door lets one through at a time, as often as it would awake.
//!
//! Whoever reaches the back of the queue is told when its turn is. It then shuffles forward as a
//! half disc of people does while it drains, so it is always where that queue would have it.

use super::leg::Leg;
use crate::map::{Doors, Map};
use crate::{Archive, Body, Problem, Tick};
use std::f32::consts::{FRAC_PI_2, PI};

/// People a second for each metre of a door and [`SHOULDERS`] more, at the usual size and speed.
const FLOW: f32 = 1.53;
/// Metres. People come at a door from the sides, so a narrow one passes more for its width.
const SHOULDERS: f32 = 0.45;
/// Bodies abreast below which a door jams, and passes less in proportion.
const JAMMING: f32 = 2.25;
const USUAL: Body = Body { radius: 0.2, standing_radius: 0.2, speed: 1.4 };
/// People to a square metre in a queue, at the usual size.
const PACKING: f32 = 3.0;
/// Metres from a door within which someone is going through it, and not waiting.
const DOORWAY: f32 = 0.6;
/// Metres from a door at which people ask for a turn when nobody is waiting.
const NEAREST_BACK: f32 = 1.5;
/// Seconds of waiting that are not worth a stop of their own.
const BRIEF: f32 = 1.0;
/// Metres from the back of a queue at which people slow their legs, since it may grow to meet them.
const WARY: f32 = 6.0;
const COLUMN: &str = "doors.free_at";

#[derive(Debug)]
pub(in crate::navigation) struct DoorQueues {
    pub(in crate::navigation) doors: Doors,
    /// By door: the time at which everyone who has a turn is through.
    free_at: Vec<f64>,
}

/// The queue at one door, for people like one agent.
struct Queue {
    width: f32,
    /// Seconds between two of them.
    headway: f32,
    /// Square metres for each.
    room: f32,
}

impl Queue {
    /// Seconds that someone this many metres from the door has to wait.
    fn wait_at(&self, metres: f32) -> f32 {
        let radius = (metres - DOORWAY).max(0.0);
        (FRAC_PI_2 * radius + self.width) * radius / self.room * self.headway
    }

    /// The reverse of [`Self::wait_at`].
    fn place_for(&self, seconds: f32) -> f32 {
        let area = seconds / self.headway * self.room;
        DOORWAY + ((self.width * self.width + 2.0 * PI * area).sqrt() - self.width) / PI
    }
}

impl DoorQueues {
    pub(super) fn new(map: &Map) -> Self {
        let doors = Doors::of(map);
        Self { free_at: vec![0.0; doors.all.len()], doors }
    }

    fn queue(&self, door: u32, body: Body) -> Queue {
        let (width, size) = (self.doors.all[door as usize].width(), body.radius / USUAL.radius);
        let unjammed = (width / (2.0 * body.radius * JAMMING)).min(1.0);
        let flow = FLOW * (width / size + SHOULDERS) * unjammed * (body.speed / USUAL.speed).sqrt();
        Queue { width, headway: flow.max(1e-3).recip(), room: size * size / PACKING }
    }

    fn wait(&self, door: u32, tick: &Tick) -> f32 {
        (self.free_at[door as usize] - tick.time()).max(0.0) as f32
    }

    /// Gives a party of `people` the next turn, and returns the seconds until then.
    pub(in crate::navigation) fn join(
        &mut self,
        door: u32,
        tick: &Tick,
        body: Body,
        people: u32,
    ) -> f32 {
        let wait = self.wait(door, tick);
        self.free_at[door as usize] =
            tick.time() + f64::from(wait + self.queue(door, body).headway * people as f32);
        wait
    }

    /// How far someone `metres` from a door may walk before looking again; `None` at the back of its queue.
    pub(in crate::navigation) fn approach(
        &self,
        door: u32,
        metres: f32,
        tick: &Tick,
        body: Body,
    ) -> Option<f32> {
        let gap =
            metres - self.queue(door, body).place_for(self.wait(door, tick)).max(NEAREST_BACK);
        (gap > 0.5).then(|| (gap - WARY).max(gap / 2.0).max(gap.min(1.0)))
    }

    /// The next leg of someone with a turn, `metres` from the door: up to where half its wait is left.
    /// Unless it has just been told its `wait`, that follows from where it stands.
    pub(in crate::navigation) fn shuffle(
        &self,
        door: u32,
        metres: f32,
        wait: Option<f32>,
        body: Body,
        free: Leg,
    ) -> Leg {
        let queue = self.queue(door, body);
        let wait = wait.unwrap_or_else(|| queue.wait_at(metres));
        let place = queue.place_for(wait / 2.0).min(metres);
        let left = Some(queue.wait_at(place)).filter(|&seconds| seconds >= BRIEF);
        let leg = free.cut_to(left.map_or(metres + DOORWAY / 2.0, |_| metres - place));
        Leg { seconds: leg.seconds.max(wait - left.unwrap_or(0.0)), ..leg }
    }

    pub(super) fn save(&self, archive: &mut Archive) {
        archive.put(COLUMN, self.free_at.iter().map(|time| time.to_bits()));
    }

    /// Another version may have found other doors, and then nobody is waiting.
    pub(super) fn load(&mut self, archive: &Archive) -> Result<(), Problem> {
        let doors = self.free_at.len();
        if archive.list::<u64>(COLUMN).is_ok_and(|times| times.len() == doors) {
            let times = archive
                .checked(COLUMN, doors, |bits: u64| (0.0..1e10).contains(&f64::from_bits(bits)))?;
            self.free_at = times.iter().copied().map(f64::from_bits).collect();
        }
        Ok(())
    }
}
