//! From the triangles of a 3D level, or of a navmesh, to a plan.
//!
//! Recast finds where someone can stand (`voxels`). That ground is cut into sheets that do not lie over
//! themselves (`sheets`) and that overlap where they join (`joins`). Each becomes a floor with heights
//! (`outlines`), so the rest of the simulation stays flat.

mod joins;
mod outlines;
mod sheets;
mod spans;
mod voxels;

use super::{Axes, MapPlan, Up};
use crate::Problem;
use glam::{DVec3, Vec3};

/// Triangles in one level.
#[doc(hidden)]
pub const MOST_TRIANGLES: usize = 10_000_000;
/// Metres across a level, and from its bottom to its top.
const MOST_EXTENT: f64 = 1_500.0;
/// A level within this many metres of its file's origin keeps it.
const NEAR: f64 = 1_000.0;
const FARTHEST: f64 = 1e6;

/// How triangles become walkable ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Baking {
    /// The axes and units of the vertices: y up and metres, by default.
    pub axes: Axes,
    /// Metres of headroom that a walker needs, from 0.5 to 5.
    pub height: f32,
    /// Metres that it can step up or down, under half of `height`.
    pub step: f32,
    /// The steepest ground that it walks on, from 1 to 70.
    pub slope_degrees: f32,
    /// The triangles are a navmesh: wherever they are, a walker's centre may be.
    pub baked: bool,
}

impl Default for Baking {
    fn default() -> Self {
        let axes = Axes { scale: 1.0, up: Up::Y };
        Self { axes, height: 1.8, step: 0.4, slope_degrees: 45.0, baked: false }
    }
}

impl Baking {
    fn check(&self) -> Result<(), Problem> {
        let cause = if !(1e-6..=1e6).contains(&self.axes.scale) {
            "`scale` must be from 0.000001 to 1,000,000"
        } else if !(0.5..=5.0).contains(&self.height) {
            "the walker's `height` must be from 0.5 to 5 m"
        } else if !(0.0..self.height / 2.0).contains(&self.step) {
            "the walker's `step` must be at least 0, and under half its `height`"
        } else if !(1.0..=70.0).contains(&self.slope_degrees) {
            "the walker's `slope_degrees` must be from 1 to 70"
        } else {
            return Ok(());
        };
        Err(Problem::new(cause))
    }
}

impl MapPlan {
    /// The ground of a 3D level. Each of `indices` is a triangle, walked on from the side on which
    /// its corners run anticlockwise in right-handed axes. A navmesh may face either way.
    ///
    /// ```
    /// use throng_layers::map::{Baking, Map, MapPlan};
    ///
    /// let ramp = [[0.0, 0.0, 0.0], [0.0, 0.0, 4.0], [10.0, 2.0, 4.0], [10.0, 2.0, 0.0]];
    /// let plan = MapPlan::from_triangles(&ramp, &[[0, 1, 2], [0, 2, 3]], &Baking::default())?;
    /// assert!((Map::new(plan)?.height([5.0, -2.0].into(), 0) - 1.0).abs() < 0.1);
    /// # Ok::<(), throng_layers::Problem>(())
    /// ```
    pub fn from_triangles(
        vertices: &[[f64; 3]],
        indices: &[[u32; 3]],
        baking: &Baking,
    ) -> Result<Self, Problem> {
        baking.check()?;
        let (origin, triangles) = placed(vertices, indices, baking.axes)?;
        let spans = voxels::standing_room(&triangles, baking)?;
        let mut sheets = sheets::cut(&spans);
        if sheets.is_empty() {
            return Err(Problem::new(
                "the level has nowhere to walk; check `up`, and `scale`, the metres in one of its \
                 units, and that its floors face upwards",
            ));
        }
        let landings = joins::overlap(&spans, &mut sheets);
        let mut plan = outlines::plan(&spans, &sheets, &landings)?;
        (plan.origin, plan.axes, plan.keep_to_main_ground) = (origin, baking.axes, true);
        plan.notes.extend(lies_on_its_side(&triangles).then(|| {
            let other = if baking.axes.up == Up::Y { "z" } else { "y" };
            format!("the level seems to lie on its side; if so, run it with `--set map.up={other}`, or set `up = \"{other}\"` under a scenario's [map]")
        }));
        plan.notes.extend((spans.side > 0.15).then(|| {
            format!("the level is so wide that it was baked in cells of {:.2} m, which narrows doors by about as much", spans.side)
        }));
        Ok(plan)
    }
}

/// The map's origin, and each triangle in metres from it, with z up.
fn placed(
    vertices: &[[f64; 3]],
    indices: &[[u32; 3]],
    axes: Axes,
) -> Result<([f64; 2], Vec<[Vec3; 3]>), Problem> {
    if indices.is_empty() || indices.len() > MOST_TRIANGLES {
        let cause = format!(
            "the level has {} triangles; it needs from 1 to the limit of {MOST_TRIANGLES}",
            indices.len()
        );
        return Err(Problem::new(cause));
    }
    let point = |index: u32| DVec3::from(axes.to_map(vertices[index as usize]));
    let (mut low, mut high) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
    for &index in indices.as_flattened() {
        if index as usize >= vertices.len() {
            return Err(Problem::new(format!(
                "a triangle names vertex {index}, and there are {}",
                vertices.len()
            )));
        } else if !point(index).abs().cmple(DVec3::splat(FARTHEST)).all() {
            return Err(Problem::new(format!(
                "vertex {index} is not within {FARTHEST} m of the origin; check `scale`"
            )));
        }
        (low, high) = (low.min(point(index)), high.max(point(index)));
    }
    let extent = (high - low).max_element();
    if extent > MOST_EXTENT {
        return Err(Problem::new(format!(
            "the level is {extent:.0} m across, and the limit is {MOST_EXTENT} m; if its unit is the \
             centimetre, run it with `--set map.scale=0.01` or set `scale = 0.01` under a scenario's \
             [map]; if not, leave out its sky and far scenery"
        )));
    }
    let is_near = high.max(-low).truncate().max_element() <= NEAR;
    let origin = if is_near { DVec3::ZERO } else { low.midpoint(high).round().with_z(0.0) };
    let triangles =
        indices.iter().map(|corners| corners.map(|index| (point(index) - origin).as_vec3()));
    Ok(([origin.x, origin.y], triangles.collect()))
}

/// Whether the level is thinnest along the map's y, and has more of its surface facing that way than up.
fn lies_on_its_side(triangles: &[[Vec3; 3]]) -> bool {
    let [low, high] = voxels::bounds(triangles);
    let facing: DVec3 =
        triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).abs().as_dvec3()).sum();
    let size = high - low;
    size.y < 0.8 * size.x.min(size.z) && facing.y > facing.z
}
