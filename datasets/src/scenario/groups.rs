//! The `[[group]]` tables.

use super::Reader;
use super::tables::{GroupTable, MOST_COUNT};
use super::values::Point;
use throng_layers::{Problem, Vec2};
use throng_sim::{Errand, Group, Map, Scenario, Speed, Start};
use toml::Spanned;

/// Metres from its target at which an agent has arrived, unless the group says.
const USUAL_RANGE: f32 = 0.3;

impl Reader<'_> {
    /// The size of each group, scaled to the crowd that was asked for.
    pub(super) fn counts(&self, groups: &[Spanned<GroupTable>]) -> Result<Vec<usize>, Problem> {
        let refuse = |cause: String| Err(Problem::new(cause).at(&self.file.whole()));
        let sizes =
            groups.iter().map(|group| size(group.get_ref()).map_err(|c| self.refuse(group, c)));
        let sizes: Vec<Size> = sizes.collect::<Result<_, _>>()?;
        let sum =
            |scales| sizes.iter().filter(|s| s.scales == scales).map(|s| s.count).sum::<usize>();
        let (fixed, written) = (sum(false), sum(true));
        match self.options.agents.map_or(fixed + written, |agents| agents as usize) {
            _ if groups.is_empty() => refuse("there is nobody in it: add a [[group]]".to_owned()),
            0 => refuse("`agents` must be at least 1, not 0".to_owned()),
            agents if agents > MOST_COUNT as usize => {
                refuse(format!("{agents} agents are more than the limit of {MOST_COUNT}"))
            }
            agents if agents < fixed || (agents > fixed && written == 0) => refuse(format!(
                "cannot make a crowd of {agents}: {fixed} agents have given `positions`, \
                 and only groups with a `count` can be scaled"
            )),
            agents => Ok(apportion(&sizes, agents - fixed, written)),
        }
    }

    pub(super) fn group(
        &self,
        table: &Spanned<GroupTable>,
        count: usize,
        scenario: &Scenario,
    ) -> Result<Group, Problem> {
        let (keys, origin, plan) = (table.get_ref(), self.origin(table), scenario.map.plan());
        let (map, mut level, mut position_levels) = (&*scenario.map, keys.level, Vec::new());
        let first = keys.path.as_ref().map(|path| path[..1].to_vec());
        let start = match (first.as_ref().or(keys.positions.as_ref()), &keys.start) {
            (Some(positions), _) => {
                let points;
                (points, position_levels) =
                    spots(positions, map, level).map_err(|p| p.at(&origin))?;
                level = position_levels.first().copied().unwrap_or(level);
                Start::Positions(points)
            }
            (None, Some(area)) => {
                let rings;
                (rings, level) = self.area(area, map, level)?;
                Start::Area { rings, count }
            }
            (None, None) => Start::Anywhere { count },
        };
        if keys.profession.is_some() && scenario.behaviour.is_none() {
            let cause = "a `profession` needs a behaviour: add `behaviour = \"town\"` at the top";
            return Err(self.refuse(table, cause));
        }
        if let Some(tag) = keys.avoid.iter().find(|tag| !plan.tags.contains(&tag.get_ref().0)) {
            let known = plan.tags.iter().map(String::as_str);
            return Err(Problem::unknown("lane tag", &tag.get_ref().0, known).at(&self.origin(tag)));
        }
        let (errand, goal_levels) = self.errand(keys, map, level).map_err(|p| p.at(&origin))?;
        let mut group = Group::new(start, errand);
        (group.origin, group.priority) = (origin, keys.priority);
        (group.level, group.position_levels, group.goal_levels) =
            (level, position_levels, goal_levels);
        group.enters_at = keys.enters_at.0 as f32;
        group.radius = keys.radius.map_or(group.radius, f32::from);
        group.standing_radius = keys.standing_radius.map(f32::from);
        if let Some(speed) = keys.speed {
            group.speed = Speed { mean: speed.mean.into(), sd: speed.sd.0 as f32 };
        }
        group.avoid = keys.avoid.iter().map(|tag| tag.get_ref().0.clone()).collect();
        group.name.clone_from(&keys.name);
        super::arrivals::fill(&mut group, keys, map);
        Ok(group)
    }

    /// What the group does, and the levels of its targets or exit where the file gives them.
    fn errand(
        &self,
        keys: &GroupTable,
        map: &Map,
        level: i8,
    ) -> Result<(Errand, Vec<i8>), Problem> {
        let (level, mut levels) = (keys.to_level.unwrap_or(level), Vec::from_iter(keys.to_level));
        let exit = keys.exit.as_ref().map(|exit| self.area(exit, map, level)).transpose()?;
        let exit = exit.map(|(rings, found)| {
            levels = vec![found];
            Errand::Exit(rings)
        });
        let mut walk = |targets: &[Point]| {
            let (targets, found) = spots(targets, map, level)?;
            if !found.is_empty() {
                levels = found;
            }
            let (range, leave) =
                (keys.range.map_or(USUAL_RANGE, f32::from), keys.leave.unwrap_or(false));
            Ok::<_, Problem>(Errand::Walk { targets, range, leave })
        };
        let errands = [
            exit,
            keys.target.map(|target| walk(&[target])).transpose()?,
            keys.targets.as_deref().map(walk).transpose()?,
            keys.roam.map(|metres| Errand::Roam(metres.into())),
            keys.profession.clone().map(Errand::Profession),
        ];
        let mut errands = errands.into_iter().flatten();
        let errand = errands.next().unwrap_or(Errand::Stand);
        if errands.next().is_some() {
            let cause = "a group takes one of `exit`, `target`, `targets`, `roam` and `profession`";
            return Err(Problem::new(cause));
        }
        if (keys.range.is_some() || keys.leave.is_some()) && !matches!(errand, Errand::Walk { .. })
        {
            return Err(Problem::new("`range` and `leave` need a `target` or `targets`"));
        }
        if keys.to_level.is_some() && !matches!(errand, Errand::Walk { .. } | Errand::Exit(_)) {
            return Err(Problem::new("`to_level` needs an `exit`, a `target` or `targets`"));
        }
        Ok((errand, levels))
    }
}

struct Size {
    count: usize,
    scales: bool,
}

fn size(keys: &GroupTable) -> Result<Size, &'static str> {
    if let Some(path) = &keys.path {
        let is_alone = keys.count.is_none() && keys.positions.is_none() && keys.start.is_none();
        let cause = "a `path` is two or more points for one person, in place of `count`, `start` and `positions`";
        return (is_alone && path.len() > 1)
            .then_some(Size { count: 1, scales: false })
            .ok_or(cause);
    }
    match (keys.count.map(|count| count.0 as usize), &keys.positions) {
        (Some(count), None) => Ok(Size { count, scales: true }),
        (None, None) => Err("a group needs a `count`, or `positions`"),
        (_, Some(_)) if keys.start.is_some() => {
            Err("a group takes `start` or `positions`, not both")
        }
        (_, Some(positions)) if positions.is_empty() => Err("`positions` is empty"),
        (Some(count), Some(positions)) if count != positions.len() => {
            Err("`count` differs from the number of `positions`; leave it out")
        }
        (_, Some(positions)) => Ok(Size { count: positions.len(), scales: false }),
    }
}

/// Shares `agents` between the groups that scale, by the largest remainder, so that the sum is exact.
fn apportion(sizes: &[Size], agents: usize, written: usize) -> Vec<usize> {
    let quota = |size: &Size| match size.scales {
        true => (size.count * agents / written, size.count * agents % written),
        false => (size.count, 0),
    };
    let (mut counts, remainders): (Vec<usize>, Vec<usize>) = sizes.iter().map(quota).unzip();
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&group| std::cmp::Reverse(remainders[group]));
    let left_over = remainders.iter().sum::<usize>() / written.max(1);
    order.into_iter().take(left_over).for_each(|group| counts[group] += 1);
    counts
}

/// Each point, and the level of each unless none has a height.
fn spots(points: &[Point], map: &Map, level: i8) -> Result<(Vec<Vec2>, Vec<i8>), Problem> {
    let (spots, mut levels): (_, Vec<i8>) =
        points.iter().map(|point| point.spot(map, level)).collect::<Result<_, _>>()?;
    if points.iter().all(|point| point.metres(map.plan().axes).1.is_none()) {
        levels.clear();
    }
    Ok((spots, levels))
}
