//! Finding an agent in the awake set or among the sleepers, and moving it between the two.

use crate::components::{Anchor, Body, Id, Level, Priority, Residence, Slice, SliceMut, Target};
use crate::movers::Avoiding;
use crate::wakes::{AT_ONCE, Wakes};
use specs::{ReadExpect, ReadStorage, WriteExpect, WriteStorage};
use std::sync::Arc;
use throng_layers::map::{Map, Overlay};
use throng_layers::navigation::Congestion;
use throng_layers::party::Parties;
use throng_layers::sets::{self, Awake, AwakeSet, Whereabouts};
use throng_layers::{Arrival, MoveTarget, Scene, Tick, Vec2};

/// What the sleepers share.
pub(crate) struct Sleepers {
    /// Whether the navigator lays legs.
    pub(crate) legs: bool,
    /// `None` if nobody can sleep, or agents pass through each other even when awake.
    pub(crate) congestion: Option<Congestion>,
}

/// Where an agent is and how fast it is going, on its way between the sets.
#[derive(Clone, Copy)]
pub(crate) struct Pose {
    pub(crate) position: Vec2,
    pub(crate) velocity: Vec2,
}

/// The [`Whereabouts`] of system data that has the fields of [`Surroundings`].
macro_rules! whereabouts {
    ($data:expr) => {
        Whereabouts {
            tick: &$data.tick,
            residences: $data.residences.slice(),
            anchors: $data.anchors.slice(),
            targets: $data.targets.slice(),
            awake: &$data.awake.positions,
            legs: $data.sleepers.legs,
        }
    };
}

system_data! {
    /// The crowd, to read.
    pub(crate) struct Surroundings<'a> {
        pub(crate) tick: ReadExpect<'a, Tick>,
        pub(crate) map: ReadExpect<'a, Arc<Map>>,
        pub(crate) awake: ReadExpect<'a, AwakeSet>,
        sleepers: ReadExpect<'a, Sleepers>,
        pub(crate) parties: ReadExpect<'a, Parties>,
        overlay: ReadExpect<'a, Overlay>,
        pub(crate) ids: ReadStorage<'a, Id>,
        pub(crate) levels: ReadStorage<'a, Level>,
        pub(crate) residences: ReadStorage<'a, Residence>,
        pub(crate) anchors: ReadStorage<'a, Anchor>,
        pub(crate) targets: ReadStorage<'a, Target>,
    }
}

impl Surroundings<'_> {
    #[inline]
    pub(crate) fn whereabouts(&self) -> Whereabouts<'_> {
        whereabouts!(self)
    }

    pub(crate) fn scene(&self) -> Scene<'_> {
        let (ids, levels) = (self.ids.slice(), self.levels.slice());
        let (parties, obstacles) = (&*self.parties, &self.overlay.obstacles);
        Scene {
            tick: &self.tick,
            map: &self.map,
            ids,
            whereabouts: self.whereabouts(),
            levels,
            parties,
            obstacles,
        }
    }
}

/// An agent's pose. `speed` is its free speed.
#[inline]
pub(crate) fn pose(
    whereabouts: &Whereabouts<'_>,
    awake: &AwakeSet,
    slot: usize,
    speed: f32,
) -> Pose {
    let row = whereabouts.residences[slot].row();
    let velocity = row.map_or_else(
        || whereabouts.sleeper_velocity(slot, 2.0 * speed),
        |row| awake.velocities[row],
    );
    Pose { position: whereabouts.position(slot), velocity }
}

system_data! {
    /// The crowd, to move between the sets.
    pub(crate) struct Sets<'a> {
        pub(crate) tick: ReadExpect<'a, Tick>,
        pub(crate) awake: WriteExpect<'a, AwakeSet>,
        pub(crate) sleepers: WriteExpect<'a, Sleepers>,
        pub(crate) avoiding: WriteExpect<'a, Avoiding>,
        pub(crate) wakes: WriteExpect<'a, Wakes>,
        pub(crate) ids: ReadStorage<'a, Id>,
        pub(crate) bodies: WriteStorage<'a, Body>,
        priorities: ReadStorage<'a, Priority>,
        pub(crate) levels: WriteStorage<'a, Level>,
        pub(crate) residences: WriteStorage<'a, Residence>,
        pub(crate) anchors: WriteStorage<'a, Anchor>,
        pub(crate) targets: WriteStorage<'a, Target>,
    }
}

impl Sets<'_> {
    #[inline]
    pub(crate) fn whereabouts(&self) -> Whereabouts<'_> {
        whereabouts!(self)
    }

    /// The ends of a sleeper's leg, and its level.
    #[inline]
    pub(crate) fn leg(&self, slot: usize) -> ([Vec2; 2], i8) {
        ([self.anchors.slice()[slot], self.targets.slice()[slot].point], self.levels.slice()[slot])
    }

    pub(crate) fn as_awake(&self, slot: usize, Pose { position, velocity }: Pose) -> Awake {
        let (id, level, body) =
            (self.ids.slice()[slot], self.levels.slice()[slot], self.bodies.slice()[slot]);
        Awake {
            slot,
            id,
            position,
            velocity,
            level,
            body,
            target: self.targets.slice()[slot],
            priority: self.priorities.slice()[slot],
        }
    }

    /// Counts a sleeper's leg in the far crowd's density.
    pub(crate) fn count_in(&mut self, slot: usize) {
        let (leg, level) = self.leg(slot);
        self.sleepers.congestion.iter_mut().for_each(|congestion| congestion.add(leg, level));
    }

    /// Puts an agent that is in neither set into one. Navigation visits it next.
    pub(crate) fn enter(&mut self, slot: usize, awake: bool, pose: Pose) {
        if !awake {
            return self.enter_on_leg(slot, pose.position, pose.position, 0.0);
        }
        self.anchors.slice_mut()[slot] = pose.position;
        let agent = self.as_awake(slot, pose);
        self.residences.slice_mut()[slot] =
            sets::Residence::awake(self.awake.add(&mut *self.avoiding.0, agent));
        self.wakes.walks.wake(slot, AT_ONCE);
    }

    /// The same for one who is to sleep on the way to `point`.
    pub(crate) fn enter_on_leg(&mut self, slot: usize, from: Vec2, point: Vec2, speed: f32) {
        self.anchors.slice_mut()[slot] = from;
        self.targets.slice_mut()[slot] = MoveTarget { point, speed, arrival: Arrival::Stand };
        self.count_in(slot);
        self.awake.note_sleeper(&mut *self.avoiding.0, slot);
        self.residences.slice_mut()[slot] = sets::Residence::asleep(self.tick.index);
        self.wakes.walks.wake(slot, AT_ONCE);
    }

    /// Has an agent that is in neither set stand at a point.
    pub(crate) fn stand(&mut self, slot: usize, point: Vec2) {
        self.targets.slice_mut()[slot] = MoveTarget { point, speed: 0.0, arrival: Arrival::Stand };
    }

    pub(crate) fn set_body(&mut self, slot: usize, body: throng_layers::Body) {
        self.bodies.slice_mut()[slot] = body;
        self.residences.slice()[slot]
            .row()
            .into_iter()
            .for_each(|row| self.awake.bodies[row] = body);
    }

    /// Sets the target of someone awake.
    pub(crate) fn set_target(&mut self, slot: usize, target: MoveTarget) {
        self.targets.slice_mut()[slot] = target;
        self.residences.slice()[slot]
            .row()
            .into_iter()
            .for_each(|row| self.awake.targets[row] = target);
    }

    /// Sets the level of someone who is awake, or in neither set.
    pub(crate) fn set_level(&mut self, slot: usize, level: i8) {
        self.levels.slice_mut()[slot] = level;
        self.residences.slice()[slot]
            .row()
            .into_iter()
            .for_each(|row| self.awake.levels[row] = level);
    }

    /// Takes an agent out of its set.
    pub(crate) fn leave(&mut self, slot: usize) -> Pose {
        let pose = pose(&self.whereabouts(), &self.awake, slot, self.bodies.slice()[slot].speed);
        let (leg, level) = self.leg(slot);
        match self.residences.slice()[slot].row() {
            Some(row) => self.awake.remove(&mut *self.avoiding.0, row),
            None => self
                .sleepers
                .congestion
                .iter_mut()
                .for_each(|congestion| congestion.remove(leg, level)),
        }
        pose
    }
}
