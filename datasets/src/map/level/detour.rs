//! Detour's tiled navmesh, as Recast's demo saves it: an `MSET` header, then each tile as it lies in
//! memory. The layout is that of `DetourNavMesh.h`, version 7.

use super::Level;
use throng_layers::Problem;

/// Bytes of the file's header, and of a tile's.
const SET_HEADER: usize = 40;
const TILE_HEADER: usize = 100;
/// Bytes of a vertex, polygon, detail mesh, detail triangle, tree node and off-mesh link.
const VERTEX: usize = 12;
const POLYGON: usize = 32;
const DETAIL: usize = 12;
const TRIANGLE: usize = 4;
const NODE: usize = 16;
const OFF_MESH: usize = 36;

fn damaged() -> Problem {
    Problem::new("the navmesh is cut off or damaged")
}

fn bytes<const N: usize>(data: &[u8], at: usize) -> Result<[u8; N], Problem> {
    data.get(at..).and_then(|rest| rest.first_chunk().copied()).ok_or_else(damaged)
}

fn word(data: &[u8], at: usize) -> Result<usize, Problem> {
    bytes(data, at).map(|it| u32::from_le_bytes(it) as usize)
}

fn point(data: &[u8], at: usize) -> Result<[f64; 3], Problem> {
    let axis = |axis: usize| bytes(data, at + 4 * axis).map(|it| f64::from(f32::from_le_bytes(it)));
    Ok([axis(0)?, axis(1)?, axis(2)?])
}

pub(in crate::map) fn read(file: &[u8]) -> Result<Level, Problem> {
    match (&bytes(file, 0)?, word(file, 4)?) {
        (b"TESM", 1) => {}
        (b"TESM" | b"MSET", _) => {
            return Err(Problem::new(
                "this navmesh is big-endian, or of recast4j's own version; save it little-endian and compatible with C++",
            ));
        }
        (b"TEST", _) => {
            return Err(Problem::new(
                "this is a tile cache (TSET); save the navmesh itself (MSET)",
            ));
        }
        _ => {
            return Err(Problem::new(
                "this is no Detour navmesh (MSET); if it belongs to a .gltf file, name that file",
            ));
        }
    }
    let (mut level, mut rest) =
        (Level { is_baked: true, ..Level::default() }, file.get(SET_HEADER..).ok_or_else(damaged)?);
    // A build with 64-bit references has a longer header before each tile, and the same version.
    let [size_at, data_at] = if rest.get(8..12) == Some(b"VAND") { [4, 8] } else { [8, 16] };
    let mut disabled = 0;
    for _ in 0..word(file, 8)? {
        let size = word(rest, size_at)?;
        let tile;
        (tile, rest) =
            rest.get(data_at..).and_then(|it| it.split_at_checked(size)).ok_or_else(damaged)?;
        disabled += read_tile(tile, &mut level)?;
    }
    level.notes.extend((disabled > 0).then(|| format!("polygons and links left out, as they have no flags and no search may use them: {disabled}")));
    Ok(level)
}

/// Returns how many of its polygons have no flags.
fn read_tile(tile: &[u8], level: &mut Level) -> Result<usize, Problem> {
    match (&bytes(tile, 0)?, word(tile, 4)?) {
        (b"VAND", 7) => {}
        (b"VAND", other) => {
            return Err(Problem::new(format!(
                "a tile is of Detour's version {other}, and only 7 is read"
            )));
        }
        _ => return Err(damaged()),
    }
    // Each is at most the tile's size, so no sum below overflows.
    let count = |field: usize| {
        word(tile, 4 * field)
            .and_then(|it| (it <= tile.len() / 4).then_some(it).ok_or_else(damaged))
    };
    let (polygons, details) = (count(6)?, count(9)?);
    let (polygons_at, vertices) = (TILE_HEADER + VERTEX * count(7)?, count(7)?);
    // The links between polygons differ in size between builds, so what follows them is found from the end.
    let mut end = tile.len();
    let mut before = |size: usize, count: usize| {
        end = size
            .checked_mul(count)
            .and_then(|it| end.checked_sub(it))
            .filter(|&it| it >= polygons_at)
            .ok_or_else(damaged)?;
        Ok::<_, Problem>(end)
    };
    let off_mesh_at = before(OFF_MESH, count(13)?)?;
    before(NODE, count(12)?)?;
    let (triangles_at, points_at, details_at) =
        (before(TRIANGLE, count(11)?)?, before(VERTEX, count(10)?)?, before(DETAIL, details)?);
    let links = (details_at - polygons_at).checked_sub(POLYGON.saturating_mul(polygons));
    if ![12, 16].iter().any(|size| count(8).is_ok_and(|count| links == Some(size * count))) {
        return Err(Problem::new(
            "a tile is not laid out as Detour's are; an engine's own variant, such as Unreal's, must be exported as a mesh",
        ));
    }

    let has_flags = |polygon: usize| {
        bytes(tile, polygons_at + POLYGON * polygon + 28).map(|flags| flags != [0; 2])
    };
    let mut disabled = 0;
    for polygon in 0..details.min(polygons) {
        if !has_flags(polygon)? {
            disabled += 1;
            continue;
        }
        let (own, detail) = (
            bytes::<POLYGON>(tile, polygons_at + POLYGON * polygon)?,
            details_at + DETAIL * polygon,
        );
        let (first_point, first_triangle, [points, triangles]) =
            (word(tile, detail)?, word(tile, detail + 4)?, bytes(tile, detail + 8)?);
        let corners = own[4..16]
            .as_chunks()
            .0
            .iter()
            .take(own[30].into())
            .map(|&it| usize::from(u16::from_le_bytes(it)));
        if corners.clone().any(|corner| corner >= vertices)
            || first_point.saturating_add(points.into()) > count(10)?
            || first_triangle.saturating_add(triangles.into()) > count(11)?
        {
            return Err(damaged());
        }
        let inner =
            (first_point..first_point + usize::from(points)).map(|it| points_at + VERTEX * it);
        let points =
            corners.map(|it| TILE_HEADER + VERTEX * it).chain(inner).map(|at| point(tile, at));
        let triangles =
            &tile[triangles_at + TRIANGLE * first_triangle..][..TRIANGLE * usize::from(triangles)];
        let triangles =
            triangles.as_chunks().0.iter().map(|&[a, b, c, _]| [a, b, c].map(u32::from));
        level.navmesh.add(points.collect::<Result<Vec<_>, _>>()?.into_iter(), triangles)?;
    }
    for at in (off_mesh_at..tile.len()).step_by(OFF_MESH) {
        let [low, high, flags] = bytes(tile, at + 28)?;
        if has_flags(u16::from_le_bytes([low, high]).into())? {
            level.links.push(([point(tile, at)?, point(tile, at + VERTEX)?], flags & 1 == 0));
        } else {
            disabled += 1;
        }
    }
    Ok(disabled)
}
