//! Refuses values that no simulation could run with, by name.

use super::{Errand, Group, MOST_AGENTS, Scenario, Start, Viewer};
use std::collections::HashMap;
use std::ops::RangeInclusive;
use throng_layers::party::Parties;
use throng_layers::{Body, Problem};

const MOST_GROUPS: usize = 60_000;
/// Agents that may enter one square metre at once. A pile costs the square of its size.
const MOST_PILED: u32 = 2_000;
/// A year, in seconds.
const LONGEST_TIME: f32 = 3.2e7;

pub(crate) fn within(name: &str, value: f32, range: RangeInclusive<f32>) -> Result<(), Problem> {
    let (low, high) = (range.start(), range.end());
    require(range.contains(&value), || {
        format!("`{name}` is {value}; it must be from {low} to {high}")
    })
}

fn require(holds: bool, message: impl FnOnce() -> String) -> Result<(), Problem> {
    if holds { Ok(()) } else { Err(Problem::new(message())) }
}

impl Scenario {
    /// Refuses impossible values. [`Simulation::new`](crate::Simulation::new) calls it, and goes on
    /// to check that the groups fit the map.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Problem> {
        within("dt", self.dt, 0.001..=0.1)?;
        within("seconds", self.seconds, 0.001..=LONGEST_TIME)?;
        let (agents, groups) = (self.agents(), self.groups.len());
        require(agents <= MOST_AGENTS, || format!("{agents} agents; the limit is {MOST_AGENTS}"))?;
        require(groups <= MOST_GROUPS, || format!("{groups} groups; the limit is {MOST_GROUPS}"))?;
        let budgets = &self.budgets;
        let least = budgets.plan_expansions.min(budgets.route_expansions).min(budgets.spawns);
        require(least > 0, || "a budget is 0; to lift the budgets, set `enabled = false`".into())?;
        self.lod.check()?;
        self.avoidance.check()?;
        self.viewers.iter().try_for_each(Viewer::check)?;
        self.groups.iter().try_for_each(|group| group.check().map_err(|p| p.at(&group.origin)))?;
        self.check_piles()?;
        for group in &self.groups {
            let legs = group.path.iter().zip(group.path.iter().cycle().skip(1));
            let walls = legs.into_iter().position(|(&from, &to)| {
                !self.map.contains(from, group.level) || !self.map.in_sight(from, to, group.level)
            });
            let cause = || {
                format!(
                    "the `path` leaves the walkable area after its point {}, counting from 1",
                    walls.unwrap_or(0) + 1
                )
            };
            require(walls.is_none(), cause).map_err(|problem| problem.at(&group.origin))?;
        }
        self.events.iter().try_for_each(|it| {
            within("at", it.at, 0.0..=LONGEST_TIME).map_err(|p| p.at(&it.origin))
        })?;
        self.check_timeline()
    }

    fn check_piles(&self) -> Result<(), Problem> {
        let mut piles = HashMap::new();
        for group in &self.groups {
            let Start::Positions(positions) = &group.start else { continue };
            for square in positions.iter().map(|position| position.floor().as_ivec2()) {
                let pile =
                    piles.entry((square, group.level, group.enters_at.to_bits())).or_insert(0);
                *pile += 1;
                let cause = || {
                    format!(
                        "more than the limit of {MOST_PILED} `positions` are in one square metre"
                    )
                };
                require(*pile <= MOST_PILED, cause).map_err(|problem| problem.at(&group.origin))?;
            }
        }
        Ok(())
    }
}

impl Group {
    fn check(&self) -> Result<(), Problem> {
        let standing_radius = self.standing_radius.unwrap_or(self.radius);
        body(&Body { radius: self.radius, standing_radius, speed: self.speed.mean })?;
        within("speed.sd", self.speed.sd, 0.0..=self.speed.mean)?;
        within("enters_at", self.enters_at, 0.0..=LONGEST_TIME)?;
        self.check_arrivals()?;
        match &self.errand {
            Errand::Walk { targets, range, .. } => {
                require(!targets.is_empty(), || "a group that walks needs a target".into())?;
                require(targets.iter().all(|t| t.is_finite()), || "a target is not finite".into())?;
                within("range", *range, 0.01..=1e4)
            }
            Errand::Roam(radius) => within("roam", *radius, 1.0..=1e5),
            Errand::Stand | Errand::Exit(_) | Errand::Profession(_) => Ok(()),
        }
    }
}

impl Group {
    fn check_arrivals(&self) -> Result<(), Problem> {
        for &[time, rate] in &self.rate {
            within("the time of a rate", time, 0.0..=LONGEST_TIME).and(within(
                "rate",
                rate,
                0.0..=1e6,
            ))?;
        }
        require(self.rate.is_sorted_by(|a, b| a[0] <= b[0]), || {
            "the times of a `rate` must not go back".into()
        })?;
        require(self.start.count() == 0 || self.due_by(f64::INFINITY) > 0, || {
            "at this `rate` nobody ever comes".into()
        })?;
        let ([least, most], largest) = (self.party.unwrap_or([1; 2]), Parties::LARGEST);
        require(1 <= least && least <= most && usize::from(most) <= largest, || {
            format!("`party` is a size from 1 to {largest}, or the least and the most")
        })?;
        require(most > 1 || self.companions.is_empty(), || {
            "`companions` need a `party` of 2 or more".into()
        })?;
        for companion in &self.companions {
            let (radius, speed) =
                (companion.radius.unwrap_or(self.radius), companion.speed.unwrap_or(self.speed));
            body(&Body { radius, standing_radius: radius, speed: speed.mean })?;
            within("speed.sd", speed.sd, 0.0..=speed.mean)?;
            require(
                companion.profession.is_none() || matches!(self.errand, Errand::Profession(_)),
                || "a companion can have a `profession` only in a group that has one".into(),
            )?;
        }
        let Some(script) = self.script() else { return Ok(()) };
        require(self.start.count() == 1, || "a group with a `path` has one member".into())?;
        script.check()
    }
}

pub(crate) fn body(body: &Body) -> Result<(), Problem> {
    within("radius", body.radius, 0.05..=2.0)?;
    within("standing_radius", body.standing_radius, 0.05..=2.0)?;
    within("speed", body.speed, 0.01..=15.0)
}

impl Viewer {
    pub(crate) fn check(&self) -> Result<(), Problem> {
        let placed =
            !self.path.is_empty() && self.path.iter().all(|p| p.abs().cmple([1e7; 2].into()).all());
        require(placed, || "a viewer needs a finite position".into())?;
        within("viewer speed", self.speed, 0.0..=1e4)?;
        within("facing", self.facing, -1e3..=1e3)?;
        self.field_of_view.map_or(Ok(()), |angle| within("field_of_view", angle, 0.01..=6.3))
    }
}
