//! Degrees to metres east and north of a map's middle.

use crate::map::Frame;
use glam::{DVec2, Vec2};
use throng_layers::Problem;

/// The WGS 84 ellipsoid: its radius in metres, and its eccentricity squared.
const RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_2: f64 = 6.694_379_990_14e-3;

/// A plane that touches the globe. Lengths err by under 0.05% within 2 km at latitude 60.
pub(super) struct Projection {
    /// Longitude and latitude, in degrees.
    pub(super) middle: DVec2,
    metres_per_degree: DVec2,
}

impl Projection {
    /// Centred on the bounds of at least one point. Refuses points too far apart to be one map.
    pub(super) fn around(points: &[DVec2]) -> Result<Self, Problem> {
        let offsets = points.iter().map(|&point| degrees_between(points[0], point));
        let (low, high) =
            offsets.fold((DVec2::ZERO, DVec2::ZERO), |(low, high), at| (low.min(at), high.max(at)));
        let middle = degrees_between(DVec2::ZERO, points[0] + (low + high) / 2.0);
        let (sin, cos) = libm::sincos(middle.y.to_radians());
        let flattening = 1.0 - ECCENTRICITY_2 * sin * sin;
        let across = RADIUS.to_radians() / flattening.sqrt();
        let metres_per_degree = across * DVec2::new(cos, (1.0 - ECCENTRICITY_2) / flattening);
        Frame::around([low, high].map(|corner| corner * metres_per_degree))?;
        Ok(Self { middle, metres_per_degree })
    }

    pub(super) fn metres(&self, point: DVec2) -> Vec2 {
        (degrees_between(self.middle, point) * self.metres_per_degree).as_vec2()
    }
}

/// The short way round, across the date line if need be.
fn degrees_between(from: DVec2, to: DVec2) -> DVec2 {
    let offset = to - from;
    DVec2::new(offset.x - 360.0 * (offset.x / 360.0).round(), offset.y)
}
