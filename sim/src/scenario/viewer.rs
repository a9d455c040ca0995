//! Viewers: the cameras or players that LOD measures from.

use serde::{Deserialize, Serialize};
use std::f32::consts::TAU;
use throng_layers::Vec2;
use throng_layers::lod::Viewpoint;

/// Someone who looks at the crowd, standing or going round a loop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Viewer {
    /// One point to stand at, or the corners of a closed loop. Walls do not stop a viewer.
    pub path: Vec<Vec2>,
    /// Metres per second along the loop.
    pub speed: f32,
    /// Radians anticlockwise from +x, while standing. On a loop it faces the way it goes.
    pub facing: f32,
    /// The whole angle that it sees, in radians. `None` is all round.
    pub field_of_view: Option<f32>,
}

impl Viewer {
    /// Stands at `position` and sees all round.
    pub fn at(position: Vec2) -> Self {
        Self::along(vec![position], 0.0)
    }

    /// Goes round `path` at `speed` metres per second and sees all round.
    pub fn along(path: Vec<Vec2>, speed: f32) -> Self {
        Self { path, speed, facing: 0.0, field_of_view: None }
    }

    pub(crate) fn viewpoint(&self, time: f64) -> Viewpoint {
        let view = self.field_of_view.filter(|&angle| angle < TAU);
        let mut viewpoint = Viewpoint {
            position: self.path[0],
            facing: Vec2::new(libm::cosf(self.facing), libm::sinf(self.facing)),
            cos_half_view: view.map_or(-1.0, |angle| libm::cosf(angle / 2.0)),
            __non_exhaustive: (),
        };
        let legs = || self.path.iter().zip(self.path.iter().cycle().skip(1));
        let lap: f32 = legs().map(|(from, to)| from.distance(*to)).sum();
        if lap > 0.0 && self.speed > 0.0 {
            let mut left = (time * f64::from(self.speed) % f64::from(lap)) as f32;
            for (&from, &to) in legs() {
                if left < from.distance(to) {
                    viewpoint.position = from.move_towards(to, left);
                    viewpoint.facing = (to - from).normalize();
                    break;
                }
                left -= from.distance(to);
            }
        }
        viewpoint
    }
}
