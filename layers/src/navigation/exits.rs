//! Which of several ways out is nearest by walking.

use super::lanes::search::{Query, Search};
use super::router::Trip;
use crate::AgentId;
use crate::map::Map;
use glam::Vec2;

/// Measures walks over the lane graph, with nothing closed.
pub(crate) struct Surveyor {
    search: Search,
    closed: Vec<bool>,
}

impl std::fmt::Debug for Surveyor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Surveyor")
    }
}

impl Surveyor {
    pub(crate) fn new(map: &Map) -> Self {
        Self { search: Search::new(map), closed: vec![false; map.lanes().len()] }
    }

    /// Of `goals` on a level, the one with the shortest walk for a body that keeps off some tags.
    pub(crate) fn nearest(
        &mut self,
        map: &Map,
        (position, level): (Vec2, i8),
        (radius, avoided): (f32, u32),
        goals: &mut [Vec2],
        goal_level: i8,
    ) -> Option<Vec2> {
        goals.sort_by(|a, b| a.distance_squared(position).total_cmp(&b.distance_squared(position)));
        let mut best = (f32::INFINITY, None);
        for &goal in goals.iter() {
            let straight = position.distance(goal);
            if straight >= best.0 {
                break;
            }
            let trip = Trip {
                id: AgentId(0),
                position,
                level,
                radius,
                avoided,
                goal,
                goal_level,
                far: false,
            };
            let Some(query) = Query::new(map, &self.closed, &trip) else { continue };
            let metres = if query.is_local(map)
                || (level == goal_level && map.in_sight(position, goal, level))
            {
                straight
            } else if self
                .search
                .run(map, &self.closed, &Query { rides: true, ..query })
                .0
                .is_empty()
            {
                continue;
            } else {
                // The search rounds its ends, by more than a near tie can bear.
                if self.search.cost < straight + 1.5 { straight } else { self.search.cost }
            };
            if metres < best.0 {
                best = (metres, Some(goal));
            }
        }
        best.1
    }
}
