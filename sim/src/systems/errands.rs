//! Groups without a profession: they walk to a target or an exit, or roam. This is their `act`.

use super::{Tiers, Turn};
use crate::components::{
    self, Destination, Id, Level, Membership, Position, Slice, SliceMut, Status,
};
use crate::{Errand, Scenario, placement};
use specs::{ReadExpect, ReadStorage, System, World, WorldExt, WriteStorage};
use std::sync::Arc;
use throng_layers::map::{Map, Region};
use throng_layers::{Archive, Arrival, MoveStatus, Outbox, Problem, Random, Tick, Vec2};

/// Seconds between looks for a nearer way into an exit, and between tries at somewhere to roam.
const RECONSIDER: f32 = 1.0;
/// Metres from a point in an exit, or one roamed to, that count as there.
const EXIT_RANGE: f32 = 0.05;
const ROAM_RANGE: f32 = 0.8;

enum Task {
    None,
    Walk { targets: Vec<Vec2>, range: f32, leave: bool },
    Exit(Region),
    Roam(f32),
}

pub(crate) struct Errands {
    map: Arc<Map>,
    /// Each group's task and level.
    tasks: Vec<(Task, i8)>,
    /// Where each slot started, for those who roam.
    homes: Vec<Vec2>,
    /// Slots to despawn once the tick is over.
    pub(crate) leavers: Outbox<u32>,
}

impl Errands {
    pub(crate) fn new(scenario: &Scenario) -> Result<Self, Problem> {
        let map = &scenario.map;
        let task = |errand: &Errand, level| match errand {
            Errand::Stand | Errand::Profession(_) => Ok(Task::None),
            Errand::Walk { targets, range, leave } => {
                targets
                    .iter()
                    .try_for_each(|&at| placement::walkable(map, "target", at, level).map(drop))?;
                Ok(Task::Walk { targets: targets.clone(), range: *range, leave: *leave })
            }
            Errand::Exit(rings) => placement::region(map, "exit", rings, level).map(Task::Exit),
            Errand::Roam(radius) => Ok(Task::Roam(*radius)),
        };
        let tasks = scenario.groups.iter().map(|group| {
            let level = errand_level(map, &group.errand, group.level);
            let task = task(&group.errand, level).map_err(|it| Problem::at(it, &group.origin))?;
            Ok((task, level))
        });
        let tasks = tasks.collect::<Result<_, Problem>>()?;
        Ok(Self { map: Arc::clone(map), tasks, homes: Vec::new(), leavers: Outbox::default() })
    }

    pub(crate) fn save(&self, archive: &mut Archive) {
        archive.put_points("errands.home", self.homes.iter().copied());
    }

    pub(crate) fn load(&mut self, archive: &Archive) -> Result<(), Problem> {
        self.homes =
            archive.points("errands.home", archive.list::<f32>("errands.home")?.len() / 2)?;
        Ok(())
    }
}

/// The group's own level, unless its targets lie on one other level alone.
fn errand_level(map: &Map, errand: &Errand, own: i8) -> i8 {
    let Errand::Walk { targets, .. } = errand else { return own };
    let holds = |&level: &i8| targets.iter().all(|&at| map.contains(at, level));
    if holds(&own) {
        return own;
    }
    match (i8::MIN..=i8::MAX).filter(holds).collect::<Vec<_>>()[..] {
        [only] => only,
        _ => own,
    }
}

/// Gives the `member`th agent of a group its first order.
pub(crate) fn begin(world: &World, slot: usize, group: usize, member: usize) {
    let errands = &mut *world.fetch_mut::<Errands>();
    let position = components::get::<Position>(world, slot);
    let (task, level) = &errands.tasks[group];
    let (point, range, arrival) = match task {
        Task::None => return,
        Task::Walk { targets, range, leave } => {
            let arrival = if *leave { Arrival::MoveOn } else { Arrival::Stand };
            (targets[member % targets.len()], *range, arrival)
        }
        Task::Exit(region) => (region.entrance(position), EXIT_RANGE, Arrival::MoveOn),
        Task::Roam(_) => {
            errands.homes.resize(errands.homes.len().max(slot + 1), Vec2::ZERO);
            errands.homes[slot] = position;
            return;
        }
    };
    errands.leavers.reserve(slot + 1);
    world.write_storage::<Destination>().slice_mut()[slot].go(point, *level, range, arrival);
    components::set::<Status>(world, slot, MoveStatus::Routing);
}

pub(crate) struct RunErrands;

impl<'a> System<'a> for RunErrands {
    type SystemData = (
        (ReadExpect<'a, Tick>, ReadExpect<'a, Tiers>, ReadExpect<'a, Errands>),
        (
            ReadStorage<'a, Id>,
            ReadStorage<'a, Membership>,
            ReadStorage<'a, Position>,
            ReadStorage<'a, Level>,
        ),
        (WriteStorage<'a, Destination>, WriteStorage<'a, Status>),
    );

    fn run(
        &mut self,
        ((tick, tiers, errands), crowd, (mut destinations, mut status)): Self::SystemData,
    ) {
        let busy =
            |(task, _): &(Task, i8)| !matches!(task, Task::None | Task::Walk { leave: false, .. });
        if !errands.tasks.iter().any(busy) {
            return;
        }
        let (ids, groups, positions, levels) =
            (crowd.0.slice(), crowd.1.slice(), crowd.2.slice(), crowd.3.slice());
        let (errands, tick, period) = (&*errands, &*tick, tick.steps(RECONSIDER));
        let columns = (destinations.slice_mut(), status.slice_mut());
        tick.each(tiers.due(Turn::Act), columns, |chunk, (destinations, status)| {
            for (slot, at) in chunk.indices() {
                let task = usize::from(groups[slot])
                    .checked_sub(1)
                    .and_then(|group| errands.tasks.get(group));
                let Some((task, level)) = task else { continue };
                let (position, arrived) = (positions[slot], status[at] == MoveStatus::Arrived);
                let reconsiders = || tick.index.wrapping_add(ids[slot].0).is_multiple_of(period);
                let order = match task {
                    Task::Walk { leave: true, .. } if arrived => {
                        errands.leavers.push(slot as u32);
                        None
                    }
                    Task::Exit(region)
                        if levels[slot] == *level && (arrived || region.contains(position)) =>
                    {
                        errands.leavers.push(slot as u32);
                        None
                    }
                    Task::Exit(region) if reconsiders() => Some(region.entrance(position))
                        .filter(|point| point.distance(destinations[at].point) > 0.3)
                        .filter(|&point| errands.map.in_sight(position, point, *level))
                        .map(|point| (point, *level, EXIT_RANGE)),
                    Task::Roam(radius)
                        if arrived
                            || status[at] == MoveStatus::Idle
                            || status[at] == MoveStatus::NoRoute && reconsiders() =>
                    {
                        let home = errands.homes.get(slot).copied().unwrap_or(position);
                        let mut random =
                            Random::keyed(tick.seed, "roam", &[ids[slot].0, tick.index]);
                        let point =
                            errands.map.random_point_near(home, levels[slot], *radius, &mut random);
                        point.map(|point| (point, levels[slot], ROAM_RANGE))
                    }
                    _ => None,
                };
                if let Some((point, level, range)) = order {
                    destinations[at].go(point, level, range, Arrival::MoveOn);
                    status[at] = MoveStatus::Routing;
                }
            }
        });
    }
}
