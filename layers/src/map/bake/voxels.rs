//! Where someone can stand, by Recast's voxels and filters.

use super::Baking;
use super::spans::Spans;
use crate::Problem;
use glam::{Vec3, Vec3A, Vec3Swizzles};
use rerecast::{Aabb3d, AreaType, Heightfield, HeightfieldBuilder};

/// Metres along a column's side, until a level needs more columns than `USUAL_COLUMNS`.
const FINEST: f32 = 0.1;
const USUAL_COLUMNS: f32 = 9e6;
/// Metres in a voxel's height.
const LAYER: f32 = 0.05;
/// Columns left empty round the level.
const BORDER: f32 = 6.0;
/// Columns that all the triangles touch together, which is what baking takes time for.
const MOST_TOUCHED: f64 = 2e8;
/// Metres by which a navmesh is widened. It says where a centre may be, and a floor holds the body.
const BODY: f32 = 0.2;
/// Metres between two parts of a navmesh, one over the other, below which they are one; and between
/// neighbouring parts that join. Tiles agree only roughly along their edges.
const NAVMESH_HEADROOM: f32 = 1.4;
const NAVMESH_STEP: f32 = 0.65;

pub(super) fn bounds(triangles: &[[Vec3; 3]]) -> [Vec3; 2] {
    let corners = triangles.as_flattened().iter();
    corners
        .fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[low, high], &it| [low.min(it), high.max(it)])
}

pub(super) fn standing_room(triangles: &[[Vec3; 3]], baking: &Baking) -> Result<Spans, Problem> {
    let [low, high] = bounds(triangles);
    let side = ((high - low).truncate().element_product() / USUAL_COLUMNS).sqrt().max(FINEST);
    let (flattest, slope) = libm::sincosf(baking.slope_degrees.to_radians());
    // A slope must not look like a ledge, which is judged over two columns.
    let step = baking.step.max(2.0 * side * flattest / slope + LAYER).min(0.49 * baking.height);
    let (step, headroom) =
        if baking.baked { (NAVMESH_STEP, NAVMESH_HEADROOM) } else { (step, baking.height) };
    let layers = |metres: f32| (metres / LAYER - 0.01).ceil() as u16;

    refuse_overdraw(triangles, side)?;
    // Round heights then fall in the middle of a voxel, where rounding cannot lengthen a step.
    let margin = Vec3::new(BORDER * side, BORDER * side, 1.5 * LAYER);
    let aabb = Aabb3d { min: (low - margin).xzy(), max: (high + margin).xzy() };
    let builder = HeightfieldBuilder { aabb, cell_size: side, cell_height: LAYER };
    let mut field = builder.build().map_err(failed)?;
    for &[a, b, c] in triangles {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let is_floor = baking.baked || normal.z >= slope - 1e-4;
        let area = if is_floor { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
        let corners = reaching_last_row(&field, [a, b, c].map(|it| Vec3A::from(it.xzy())));
        field.rasterize_triangle(corners, area, layers(step)).map_err(failed)?;
    }
    if !baking.baked {
        field.filter_low_hanging_walkable_obstacles(layers(step));
        field.filter_ledge_spans(layers(headroom), layers(step));
    }
    field.filter_walkable_low_height_spans(layers(headroom));

    let mut spans = walkable(&field, (f32::from(layers(step)) + 0.5) * LAYER);
    drop(field);
    spans.drop_brinks();
    if baking.baked {
        (0..spans.steps(BODY)).for_each(|_| spans.thicken(headroom));
    } else if side < 1.5 * FINEST {
        spans.drop_strips();
    }
    Ok(spans)
}

/// rerecast 0.5 finds a triangle's last row by a division, and cuts rows off it at a sum. If rounding
/// leaves nothing for that row, it cuts up stale corners instead, and can panic. So
/// the corners that fall a hair short are moved onto the cut, which is worked out as it does there.
fn reaching_last_row(field: &Heightfield, corners: [Vec3A; 3]) -> [Vec3A; 3] {
    let (low, side) = (field.aabb.min.z, field.cell_size);
    let last = corners.iter().fold(f32::MIN, |last, corner| last.max(corner.z));
    let row = ((last - low) * (1.0 / side)) as i32;
    let cut = low + (row - 1) as f32 * side + side;
    corners.map(|corner| if corner.z == last { corner.with_z(last.max(cut)) } else { corner })
}

fn failed(error: impl std::fmt::Display) -> Problem {
    Problem::new(format!("the level cannot be baked: {error}"))
}

fn refuse_overdraw(triangles: &[[Vec3; 3]], side: f32) -> Result<(), Problem> {
    let touched = |corners: &[Vec3; 3]| {
        let [a, b, c] = corners.map(|it| it.truncate() / side);
        f64::from(
            (b - a).perp_dot(c - a).abs() / 2.0 + (a.max(b).max(c) - a.min(b).min(c)).element_sum(),
        )
    };
    if triangles.iter().map(touched).sum::<f64>() <= MOST_TOUCHED {
        return Ok(());
    }
    Err(Problem::new(format!(
        "the level's triangles cover more than the limit of {MOST_TOUCHED} cells of {side:.2} m; \
         check `scale`, or export its collision mesh or its navmesh"
    )))
}

fn walkable(field: &Heightfield, step: f32) -> Spans {
    let size = [field.width, field.height].map(u32::from);
    let mut spans = Spans::new(field.aabb.min.xz(), field.cell_size, size, step);
    for (column, &first) in (0..).zip(&field.spans) {
        let solids = std::iter::successors(first.map(|key| field.span(key)), |it| {
            it.next.map(|key| field.span(key))
        });
        for solid in solids.filter(|solid| solid.area.is_walkable()) {
            // A voxel's top is rounded up.
            spans.add(column, field.aabb.min.y + (f32::from(solid.max) - 0.5) * LAYER);
        }
    }
    spans
}
