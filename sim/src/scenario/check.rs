//! Refuses values that no simulation could run with, by name.

use super::{Errand, Group, Happening, MOST_AGENTS, Scenario, Start, TimedEvent, Viewer};
use std::collections::HashMap;
use std::ops::RangeInclusive;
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
        self.events
            .iter()
            .try_for_each(|event| self.check_event(event).map_err(|p| p.at(&event.origin)))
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

    fn check_event(&self, event: &TimedEvent) -> Result<(), Problem> {
        within("at", event.at, 0.0..=LONGEST_TIME)?;
        match &event.what {
            Happening::SetKey { .. } => Ok(()),
            Happening::SetLanes { tag, near, .. } => {
                crate::director::lanes(&self.map, tag.as_deref(), *near).map(drop)
            }
            Happening::MoveViewer { viewer, to } => {
                let viewers = self.viewers.len().max(1);
                require(*viewer < viewers, || {
                    format!("there is no viewer {viewer}; they count from 0 to {}", viewers - 1)
                })?;
                Viewer::at(*to).check()
            }
        }
    }
}

impl Group {
    fn check(&self) -> Result<(), Problem> {
        let standing_radius = self.standing_radius.unwrap_or(self.radius);
        body(&Body { radius: self.radius, standing_radius, speed: self.speed.mean })?;
        within("speed.sd", self.speed.sd, 0.0..=self.speed.mean)?;
        within("enters_at", self.enters_at, 0.0..=LONGEST_TIME)?;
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
