//! Agents without a profession: they walk to a target or an exit, or roam.

use super::actor::{Orders, Outcome};
use super::pass::NextVisit;
use crate::behaviour::spec::Fate;
use crate::map::{Map, Region};
use crate::mind::knowledge::Scene;
use crate::navigation::Surveyor;
use crate::{Archive, Arrival, Body, Destination, MoveStatus, Problem, Random, Tick};
use glam::Vec2;

/// Seconds between looks for a nearer way into an exit, and between tries at somewhere to roam.
const RECONSIDER: f32 = 1.0;
/// Metres from a point in an exit, or one roamed to, that count as there.
const EXIT_RANGE: f32 = 0.05;
const ROAM_RANGE: f32 = 0.8;
/// Metres by which another way into an exit must differ to be worth a new order.
const WORTH_TURNING: f32 = 0.3;
/// Metres per second beyond its own pace at which a crowd may carry someone towards an exit.
const CARRIED: f32 = 2.0;

/// What a group does.
#[derive(Debug)]
pub enum Task {
    /// Nothing here: it stands, or has a profession.
    None,
    /// Each member walks to its target.
    Walk {
        /// One for each member in turn.
        targets: Vec<(Vec2, i8)>,
        /// Metres from it that count as there.
        range: f32,
        /// Whether it then leaves.
        leave: bool,
    },
    /// They leave on entering this.
    Exit(Region),
    /// They walk between points within this many metres of where they started.
    Roam(f32),
}

/// Every group's errand.
#[derive(Debug)]
pub struct Errands {
    /// Each group's task and level.
    tasks: Vec<(Task, i8)>,
    /// Where each slot started, for those who roam.
    homes: Vec<Vec2>,
    /// If an exit has several parts.
    surveyor: Option<Surveyor>,
}

impl Errands {
    /// From each group's task and the level that it is on.
    pub fn new(map: &Map, tasks: Vec<(Task, i8)>) -> Self {
        let has_choice = |(task, _): &(Task, i8)| matches!(task, Task::Exit(it) if it.entrances(Vec2::ZERO).nth(1).is_some());
        Self {
            surveyor: tasks.iter().any(has_choice).then(|| Surveyor::new(map)),
            tasks,
            homes: Vec::new(),
        }
    }

    /// Gives the `member`th agent of a group its first order, if it has one.
    pub fn begin(
        &mut self,
        (group, member): (usize, usize),
        (slot, position, from_level): (usize, Vec2, i8),
        (map, radius, avoided): (&Map, f32, u32),
        order: &mut Destination,
    ) {
        match &self.tasks[group] {
            (Task::None, _) => {}
            (Task::Walk { targets, range, leave }, _) => {
                let arrival = if *leave { Arrival::MoveOn } else { Arrival::Stand };
                let (target, level) = targets[member % targets.len()];
                order.go(target, level, *range, arrival);
            }
            (Task::Exit(region), level) => {
                let walked = self.surveyor.as_mut().and_then(|surveyor| {
                    let mut entrances: Vec<Vec2> = region.entrances(position).collect();
                    surveyor.nearest(
                        map,
                        (position, from_level),
                        (radius, avoided),
                        &mut entrances,
                        *level,
                    )
                });
                order.go(
                    walked.unwrap_or_else(|| region.entrance(position)),
                    *level,
                    EXIT_RANGE,
                    Arrival::MoveOn,
                )
            }
            (Task::Roam(_), _) => {
                self.homes.resize(self.homes.len().max(slot + 1), Vec2::ZERO);
                self.homes[slot] = position;
            }
        }
    }

    /// Visits the agent in `slot`, who is of `group`. The end of its walk is not in the answer.
    pub fn run(
        &self,
        scene: &Scene<'_>,
        (slot, group, body): (usize, usize, Body),
        orders: &mut Orders<'_>,
        report: &mut impl FnMut(usize, Outcome),
    ) -> NextVisit {
        let ((task, level), tick, id) = (&self.tasks[group], scene.tick, scene.ids[slot].0);
        let (position, status) = (scene.position(slot), orders.moves[slot]);
        let (arrived, period) = (status == MoveStatus::Arrived, tick.steps(RECONSIDER));
        let since_turn = tick.index.wrapping_add(id) % period;
        let mut next = NextVisit {
            event: Tick::NEVER,
            sense: Tick::NEVER,
            plan: Tick::NEVER,
            act: Tick::NEVER,
        };
        let mut go = |point: Vec2, level: i8, range: f32, orders: &mut Orders<'_>| {
            orders.destinations[slot].go(point, level, range, Arrival::MoveOn);
            orders.moves[slot] = MoveStatus::Routing;
            report(slot, Outcome::Ordered);
        };
        match task {
            Task::Walk { leave: true, .. } if arrived => {
                report(slot, Outcome::Leaves(Fate::Despawn))
            }
            Task::Exit(region)
                if arrived
                    || (region.contains(position)
                        && status != MoveStatus::OnLink
                        && scene.map.same_ground(position, [scene.levels[slot], *level])) =>
            {
                report(slot, Outcome::Leaves(Fate::Despawn));
            }
            Task::Exit(region) => {
                // A new order would cost a sleeper its place in the queue at a door.
                let reconsiders = match scene.whereabouts.sleeper_speed(slot) {
                    Some(speed) => speed > body.speed / 2.0,
                    None => since_turn == 0,
                };
                if let Some(point) = reconsiders.then(|| region.entrance(position))
                    && point.distance(orders.destinations[slot].point) > WORTH_TURNING
                    && scene.levels[slot] == *level
                    && scene.map.in_sight(position, point, *level)
                {
                    go(point, *level, EXIT_RANGE, orders);
                }
                let [low, high] = region.bounds();
                let soonest = position.clamp(low, high).distance(position)
                    / ((body.speed + CARRIED) * tick.dt);
                next.act = tick.index + (soonest as u32).min(period - since_turn);
            }
            Task::Roam(radius) => {
                let lost = status == MoveStatus::NoRoute;
                if arrived || status == MoveStatus::Idle || lost && since_turn == 0 {
                    let (home, level) =
                        (self.homes.get(slot).copied().unwrap_or(position), scene.levels[slot]);
                    let mut random = Random::keyed(tick.seed, "roam", &[id, tick.index]);
                    match scene.map.random_spot_near(home, (position, level), *radius, &mut random)
                    {
                        Some((point, level)) => go(point, level, ROAM_RANGE, orders),
                        None => next.act = 0,
                    }
                }
                if lost {
                    next.event = tick.index + period - since_turn;
                }
            }
            Task::None | Task::Walk { .. } => {}
        }
        next
    }

    /// Writes what lasts.
    pub fn save(&self, archive: &mut Archive) {
        archive.put_points("errands.home", self.homes.iter().copied());
    }

    /// Reads back what `save` wrote.
    pub fn load(&mut self, archive: &Archive) -> Result<(), Problem> {
        self.homes =
            archive.points("errands.home", archive.list::<f32>("errands.home")?.len() / 2)?;
        Ok(())
    }
}
