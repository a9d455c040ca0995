//! Setting up the errands of groups that have no profession.

use crate::placement;
use crate::scenario::{Errand, Group, Scenario};
use throng_layers::Problem;
use throng_layers::act::{Errands, Task};
use throng_layers::map::Map;

pub(crate) fn of(scenario: &Scenario) -> Result<Errands, Problem> {
    let map = &scenario.map;
    let task = |Group { errand, goal_levels, .. }: &Group, level| match errand {
        Errand::Stand | Errand::Profession(_) => Ok(Task::None),
        Errand::Walk { targets, range, leave } => {
            let levels = placement::in_turn(goal_levels, level);
            let targets = targets
                .iter()
                .zip(levels)
                .map(|(&at, level)| placement::walkable(map, "target", at, level));
            Ok(Task::Walk {
                targets: targets.collect::<Result<_, _>>()?,
                range: *range,
                leave: *leave,
            })
        }
        Errand::Exit(rings) => placement::region(map, "exit", rings, level).map(Task::Exit),
        Errand::Roam(radius) => Ok(Task::Roam(*radius)),
    };
    let tasks = scenario.groups.iter().map(|group| {
        let given = group.goal_levels.first().copied();
        let level = given.unwrap_or_else(|| errand_level(map, &group.errand, group.level));
        let task = task(group, level).map_err(|it| Problem::at(it, &group.origin))?;
        Ok((task, level))
    });
    Ok(Errands::new(map, tasks.collect::<Result<_, Problem>>()?))
}

/// The group's own level, or else the nearest that holds its targets.
fn errand_level(map: &Map, errand: &Errand, own: i8) -> i8 {
    let Errand::Walk { targets, .. } = errand else { return own };
    let holds = |&level: &i8| targets.iter().all(|&at| map.contains(at, level));
    let others = || (i8::MIN..=i8::MAX).filter(holds).min_by_key(|level| level.abs_diff(own));
    Some(own).filter(holds).or_else(others).unwrap_or(own)
}
