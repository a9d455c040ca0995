//! The awake agents, side by side in memory as they are on the map.

use super::shuffle::Shuffle;
use super::whereabouts::Residence;
use crate::avoidance::{AvoidBatch, Avoidance};
use crate::map::Map;
use crate::navigation::NO_CROSSING;
use crate::steer::Meeting;
use crate::{AgentId, Body, Motion, MoveTarget, Tick};
use glam::Vec2;

/// The slot of a row that holds nobody.
const VACANT: u32 = u32::MAX;
/// A smaller set stays in the cache in any order.
const FEWEST_SORTED: usize = 6000;
/// One window of the set is sorted in this many ticks, and is this many times smaller than the set.
/// A sweep then takes eight seconds, and no tick pays for a whole sort.
const SORT_EVERY: u32 = 4;
const WINDOWS: usize = 32;
/// Metres: the order runs along bands of the map that are this wide.
pub(crate) const BAND: f32 = 16.0;

/// One agent, as it joins the set.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each is as in the set's column")]
pub struct Awake {
    pub slot: usize,
    pub id: AgentId,
    pub position: Vec2,
    pub velocity: Vec2,
    pub level: i8,
    pub body: Body,
    pub target: MoveTarget,
    pub priority: i8,
}

macro_rules! awake_set {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $blank:expr,)*) => {
        /// What only the awake need, a row each. No result depends on who has which row.
        #[derive(Debug, Default)]
        pub struct AwakeSet {
            $($(#[$doc])* pub $name: Vec<$type>,)*
            /// The rows in use, ascending.
            pub rows: Vec<u32>,
            /// Whether the avoidance lets rows move. If not, each agent's row is its slot.
            dense: bool,
            holes: Vec<u32>,
            shuffle: Shuffle,
            sort_keys: Vec<u64>,
        }

        impl AwakeSet {
            fn resize(&mut self, len: usize) {
                $(self.$name.resize(len, $blank);)*
            }

            fn shuffle_columns(&mut self) {
                $(self.shuffle.apply(&mut self.$name);)*
            }
        }
    };
}

awake_set! {
    /// Whose each row is.
    slots: u32 = VACANT,
    /// Their ids.
    ids: AgentId = AgentId::default(),
    /// Metres.
    positions: Vec2 = Vec2::ZERO,
    /// Metres per second.
    velocities: Vec2 = Vec2::ZERO,
    /// As navigation last said.
    levels: i8 = 0,
    /// The height at which each meets others, as a byte, on a map whose levels meet.
    storeys: i8 = 0,
    /// The share of its speed that the ground allows; 0 until that is known.
    paces: f32 = 0.0,
    /// Higher goes first.
    priorities: i8 = 0,
    /// For how long it has been held up.
    stalls: u8 = 0,
    /// Sizes and speeds.
    bodies: Body = Body::default(),
    /// As navigation last said.
    targets: MoveTarget = MoveTarget::default(),
    /// The crossing that it is close to, and must not be pushed onto.
    crossings: u32 = NO_CROSSING,
    /// The velocity that it would take with nobody in the way.
    steering: Vec2 = Vec2::ZERO,
    /// What avoidance made of that.
    motions: Motion = Motion::default(),
}

impl AwakeSet {
    /// An empty set, with room for `room` in it and in `avoidance`.
    pub fn new(avoidance: &mut dyn Avoidance, room: usize) -> Self {
        let mut set = Self { dense: avoidance.can_rearrange(), ..Self::default() };
        if set.dense {
            set.cover(avoidance, room);
            set.rearrange(avoidance, &mut []);
            set.shuffle.reserve(room);
            set.rows.reserve(room);
            set.holes.reserve(crate::usual_room(room));
        }
        set
    }

    /// Whether rows move. If not, each agent's row is its slot.
    pub fn is_dense(&self) -> bool {
        self.dense
    }

    /// Adds vacant rows up to `len`.
    fn cover(&mut self, avoidance: &mut dyn Avoidance, len: usize) {
        let old = self.slots.len();
        if len > old {
            self.resize(len);
            (old..len).rev().for_each(|row| avoidance.reset(row));
        }
    }

    /// Adds an agent, and returns its row.
    pub fn add(&mut self, avoidance: &mut dyn Avoidance, agent: Awake) -> usize {
        let row = if self.dense { self.slots.len() } else { agent.slot };
        self.cover(avoidance, row + 1);
        avoidance.reset(row);
        self.put(row, agent);
        let place = self.rows.partition_point(|&other| (other as usize) < row);
        self.rows.insert(place, row as u32);
        row
    }

    fn put(&mut self, row: usize, agent: Awake) {
        (self.slots[row], self.ids[row]) = (agent.slot as u32, agent.id);
        (self.positions[row], self.velocities[row]) = (agent.position, agent.velocity);
        (self.levels[row], self.bodies[row]) = (agent.level, agent.body);
        (self.targets[row], self.crossings[row]) = (agent.target, NO_CROSSING);
        (self.paces[row], self.priorities[row], self.stalls[row]) = (0.0, agent.priority, 0);
        self.motions[row] = Motion::default();
    }

    /// Empties a row. It stays until [`Self::close_holes`].
    pub fn remove(&mut self, avoidance: &mut dyn Avoidance, row: usize) {
        self.slots[row] = VACANT;
        avoidance.reset(row);
        if self.dense {
            self.holes.push(row as u32);
        } else if let Ok(place) = self.rows.binary_search(&(row as u32)) {
            self.rows.remove(place);
        }
    }

    /// Tells an avoidance that keeps its state by slot of one that has come in asleep.
    pub fn note_sleeper(&mut self, avoidance: &mut dyn Avoidance, slot: usize) {
        if !self.dense {
            self.cover(avoidance, slot + 1);
            avoidance.reset(slot);
        }
    }

    /// Fills an empty set as a saved one was: `len` rows, some with an agent. `None` if two share one.
    pub fn restore(
        &mut self,
        avoidance: &mut dyn Avoidance,
        len: usize,
        agents: impl Iterator<Item = (usize, Awake)>,
    ) -> Option<()> {
        self.cover(avoidance, len);
        for (row, agent) in agents {
            (*self.slots.get(row)? == VACANT).then(|| self.put(row, agent))?;
        }
        let is_vacant = |&row: &u32| self.slots[row as usize] == VACANT;
        self.holes.extend((0..len as u32).filter(|row| self.dense && is_vacant(row)));
        self.rows.extend((0..len as u32).filter(|row| self.dense || !is_vacant(row)));
        Some(())
    }

    /// Closes the holes, and does this tick's share of keeping the spatial order.
    pub fn settle(
        &mut self,
        tick: &Tick,
        avoidance: &mut dyn Avoidance,
        residences: &mut [Residence],
    ) {
        self.close_holes(avoidance, residences);
        let len = self.slots.len();
        if !self.dense || len < FEWEST_SORTED || !tick.index.is_multiple_of(SORT_EVERY) {
            return;
        }
        // Windows overlap by half, and go up the set and down again, so anyone can get anywhere.
        let steps = 2 * WINDOWS - 2;
        let step = steps.abs_diff((tick.index / SORT_EVERY) as usize % (2 * steps));
        let window = step * len / (2 * WINDOWS)..(step + 2) * len / (2 * WINDOWS);
        let window = if tick.index == 0 { 0..len } else { window };
        let key = |row: usize| {
            let [x, y] = (self.positions[row] / Vec2::new(2.0, BAND) + 32_768.0).to_array();
            u64::from(y as u16) << 48 | u64::from(x as u16) << 32 | row as u64
        };
        self.sort_keys.clear();
        self.sort_keys.extend(window.clone().map(key));
        self.sort_keys.sort_unstable();
        self.shuffle.arrange(len, window.start, self.sort_keys.iter().map(|&key| key as u32));
        self.rearrange(avoidance, residences);
    }

    /// Fills the rows of those who have left.
    pub fn close_holes(&mut self, avoidance: &mut dyn Avoidance, residences: &mut [Residence]) {
        if !self.holes.is_empty() {
            self.shuffle.close(self.slots.len(), &self.holes);
            self.holes.clear();
            self.rearrange(avoidance, residences);
        }
    }

    /// Whether two rows are near enough in height to be in each other's way.
    pub(crate) fn meet(&self, map: &Map, row: usize, other: usize) -> bool {
        match map.levels_meet() {
            true => Meeting::of(map).holds(self.storeys[row], self.storeys[other]),
            false => self.levels[row] == self.levels[other],
        }
    }

    fn rearrange(&mut self, avoidance: &mut dyn Avoidance, residences: &mut [Residence]) {
        self.shuffle_columns();
        avoidance.rearrange(&self.shuffle);
        self.rows.truncate(self.slots.len());
        for row in self.shuffle.changed_rows() {
            residences[self.slots[row] as usize] = Residence::awake(row);
        }
    }

    /// The set as `avoid` takes it.
    pub fn batch(&mut self, map: &Map) -> AvoidBatch<'_> {
        let Self {
            rows: awake,
            ids,
            positions,
            velocities,
            levels,
            storeys,
            bodies,
            steering,
            motions,
            ..
        } = self;
        AvoidBatch {
            awake,
            ids,
            positions,
            velocities,
            levels,
            storeys: map.levels_meet().then_some(storeys),
            bodies,
            steering,
            motions,
            __non_exhaustive: (),
        }
    }

    /// The slot and row of everyone in the set.
    pub fn members(&self) -> impl Iterator<Item = (usize, usize)> {
        let rows = self.rows.iter().map(|&row| row as usize);
        rows.filter(|&row| self.slots[row] != VACANT).map(|row| (self.slots[row] as usize, row))
    }
}
