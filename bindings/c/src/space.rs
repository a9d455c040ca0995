//! Between the engine's axes and units, and the map's metres.

use crate::boundary::{Failure, Outcome};
use glam::{DMat3, DVec2, DVec3, Mat3A, Vec2, Vec3, Vec3A};
use throng_layers::Problem;
use throng_sim::Map;

/// A point or a velocity, in the engine's axes and units.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct throng_vec3 {
    pub(crate) x: f32,
    pub(crate) y: f32,
    pub(crate) z: f32,
}

/// Each engine's directions for the map's x, its y and up; and the metres in its unit.
const ENGINES: [(&str, [DVec3; 3], f64); 5] = [
    ("map", [DVec3::X, DVec3::Y, DVec3::Z], 1.0),
    ("unity", [DVec3::X, DVec3::Z, DVec3::Y], 1.0),
    // Unity's glTF exporters mirror x, which turns the map half round.
    ("unity-gltf", [DVec3::NEG_X, DVec3::NEG_Z, DVec3::Y], 1.0),
    ("unreal", [DVec3::X, DVec3::NEG_Y, DVec3::Z], 0.01),
    ("godot", [DVec3::X, DVec3::NEG_Z, DVec3::Y], 1.0),
];

/// How the engine's space lies over the map's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Space {
    axes: [DVec3; 3],
    /// Metres in one of the engine's units.
    scale: f64,
    /// The point of the map's source that is the engine's origin.
    origin: DVec2,
    /// From metres along the map's axes to the engine's units along its own.
    to_engine: Mat3A,
}

impl Space {
    pub(crate) fn new(axes: &str, scale: Option<f64>, origin: [f64; 2]) -> Outcome<Self> {
        let found = ENGINES.into_iter().find(|engine| engine.0.eq_ignore_ascii_case(axes));
        let (_, axes, usual) =
            found.ok_or_else(|| Problem::unknown("axes", axes, ENGINES.map(|it| it.0)))?;
        match scale.unwrap_or(usual) {
            scale @ 1e-6..=1e6 => {
                let to_engine =
                    (DMat3::from_cols(axes[0], axes[1], axes[2]) / scale).as_mat3().into();
                Ok(Self { axes, scale, origin: origin.into(), to_engine })
            }
            scale => {
                Err(Failure::refused(format!("`scale` is {scale}; it must be from 1e-6 to 1e6")))
            }
        }
    }

    /// Metres along the map's x, its y and up.
    fn along_axes(&self, vector: throng_vec3) -> DVec3 {
        let vector = Vec3::new(vector.x, vector.y, vector.z).as_dvec3() * self.scale;
        self.axes.map(|axis| axis.dot(vector)).into()
    }

    /// From the engine's origin to the map's, which lies near the map to keep its numbers small.
    fn offset(&self, map: &Map) -> DVec3 {
        (DVec2::from(map.plan().origin) - self.origin).extend(0.0)
    }

    /// Whether the engine is left-handed.
    pub(crate) fn is_mirrored(&self) -> bool {
        self.axes[0].cross(self.axes[1]).dot(self.axes[2]) < 0.0
    }

    /// A point in a level file's usual axes: right-handed, y up, in metres.
    pub(crate) fn level_point(&self, point: throng_vec3) -> [f64; 3] {
        let at = self.along_axes(point) + self.origin.extend(0.0);
        [at.x, at.z, -at.y]
    }

    pub(crate) fn metres(&self, length: f32) -> f32 {
        (f64::from(length) * self.scale) as f32
    }

    pub(crate) fn units(&self, metres: f32) -> f32 {
        (f64::from(metres) / self.scale) as f32
    }

    /// A direction or a velocity, seen from above.
    pub(crate) fn flat_vector(&self, vector: throng_vec3) -> Vec2 {
        self.along_axes(vector).truncate().as_vec2()
    }

    /// A point seen from above, which need not be on the ground.
    pub(crate) fn flat_point(&self, map: &Map, point: throng_vec3) -> Vec2 {
        (self.along_axes(point) - self.offset(map)).truncate().as_vec2()
    }

    /// The ground near a point, and its level. A map with no heights lies under every point.
    pub(crate) fn find_ground(&self, map: &Map, point: throng_vec3) -> Option<(Vec2, i8)> {
        let at = (self.along_axes(point) - self.offset(map)).as_vec3();
        let height = if map.has_heights() { at.z } else { 0.0 };
        at.is_finite().then(|| map.ground_near(at.truncate(), height))?
    }

    pub(crate) fn ground(&self, map: &Map, point: throng_vec3) -> Outcome<(Vec2, i8)> {
        let throng_vec3 { x, y, z } = point;
        let cause = || format!("there is no walkable ground within 1 m of ({x}, {y}, {z})");
        self.find_ground(map, point).ok_or_else(|| Failure::refused(cause()))
    }

    /// Where the engine has the map's origin.
    pub(crate) fn map_origin(&self, map: &Map) -> Vec3A {
        self.to_engine * self.offset(map).as_vec3a()
    }

    /// What lies so many `metres` along the map's axes from a point of the engine's.
    #[inline]
    pub(crate) fn beyond(&self, point: Vec3A, metres: Vec3) -> throng_vec3 {
        let [x, y, z] = (point + self.to_engine * Vec3A::from(metres)).to_array();
        throng_vec3 { x, y, z }
    }

    #[inline]
    pub(crate) fn engine_vector(&self, vector: Vec2) -> throng_vec3 {
        self.beyond(Vec3A::ZERO, vector.extend(0.0))
    }

    /// The same for a direction, which has no unit.
    pub(crate) fn engine_direction(&self, direction: Vec2) -> throng_vec3 {
        self.engine_vector(direction * self.scale as f32)
    }

    pub(crate) fn engine_point(&self, map: &Map, point: Vec2, height: f32) -> throng_vec3 {
        self.beyond(self.map_origin(map), point.extend(height))
    }

    /// A point on the ground of a level.
    pub(crate) fn engine_ground(&self, map: &Map, point: Vec2, level: i8) -> throng_vec3 {
        self.engine_point(map, point, map.height(point, level))
    }
}
