//! Making, moving and checking a [`Place`].

use super::{Map, Place};
use crate::Problem;
use glam::Vec2;

/// Of a place that has a line, or is added to a running simulation.
const MOST_SLOTS: usize = 1000;
const MOST_LINE_POINTS: usize = 1000;

impl Place {
    /// One with no name and no line.
    pub fn new(kind: impl Into<String>, slots: Vec<Vec2>, level: i8) -> Self {
        Self { kind: kind.into(), slots, level, ..Self::default() }
    }

    /// The same with the middle of its slots at `to`.
    #[doc(hidden)]
    #[must_use]
    pub fn moved_to(mut self, to: Vec2, level: i8) -> Self {
        let by = to - self.slots.iter().sum::<Vec2>() / self.slots.len() as f32;
        self.slots.iter_mut().chain(&mut self.line).for_each(|point| *point += by);
        Self { level, ..self }
    }

    /// Refuses one whose slots or line are off the map's ground.
    #[doc(hidden)]
    pub fn check_on(&self, map: &Map) -> Result<(), Problem> {
        let shown = |point: Vec2| {
            let [x, y] = [0, 1].map(|axis| map.plan().origin[axis] + f64::from(point[axis]));
            format!("({x:.2}, {y:.2})")
        };
        let outside =
            || self.slots.iter().chain(&self.line).find(|&&point| !map.contains(point, self.level));
        let blocked = || self.line.windows(2).find(|leg| !map.in_sight(leg[0], leg[1], self.level));
        let fault = if !(1..=MOST_SLOTS).contains(&self.slots.len()) {
            format!("needs from 1 to {MOST_SLOTS} slots")
        } else if self.line.len() == 1 || self.line.len() > MOST_LINE_POINTS {
            format!("needs from 2 to {MOST_LINE_POINTS} points in its line")
        } else if let Some(&point) = outside() {
            format!("has the point {} outside the walkable area", shown(point))
        } else if let Some(leg) = blocked() {
            format!(
                "has a line that goes through a wall between {} and {}",
                shown(leg[0]),
                shown(leg[1])
            )
        } else {
            return Ok(());
        };
        Err(Problem::new(format!("the `{}` place {fault}", self.kind)))
    }

    pub(crate) fn has_line(&self) -> bool {
        self.batch || !self.line.is_empty()
    }
}
