//! One connected polygon as a `polyanya` mesh.

use crate::map::{Area, triangles};
use crate::navigation::paths::Waypoint;
use crate::{Problem, Work};
use glam::Vec2;
use polyanya::{Layer, Mesh, Polygon, Vertex};
use std::task::{Context, Poll, Waker};

/// What one poll of a search, which expands three nodes, is charged as: the lane expansions that
/// take about as long.
const POLL: u64 = 30;
/// Polls allowed for each polygon, and for any mesh. A search that needs more is going in circles.
const MOST_POLLS: [usize; 2] = [4, 200];
/// Passes that merge triangles into convex polygons. Each about halves their number.
const MERGES: usize = 4;

pub(in crate::navigation) struct Island {
    level: i8,
    bounds: [Vec2; 2],
    mesh: Mesh,
}

impl Island {
    pub(super) fn new(area: &Area) -> Result<Self, Problem> {
        let (corners, triangles) = triangles(area)?;
        // A polygon's number has 24 bits.
        if triangles.len() >= 1 << 24 {
            return Err(Problem::new(format!(
                "`navmesh` takes under {} triangles in one connected area, and this map has {}",
                1 << 24,
                triangles.len()
            )));
        }
        let low = corners.iter().copied().fold(Vec2::INFINITY, Vec2::min);
        let high = corners.iter().copied().fold(Vec2::NEG_INFINITY, Vec2::max);
        // One step looks at the point alone. More would use the platform's trigonometry.
        let layers = vec![layer(&corners, &triangles)];
        let mesh = Mesh { layers, search_delta: 0.0, search_steps: 1 };
        Ok(Self { level: area.level, bounds: [low, high], mesh })
    }

    pub(super) fn holds(&self, Waypoint { point, level }: Waypoint) -> bool {
        let [low, high] = self.bounds;
        level == self.level && point.clamp(low, high) == point && self.mesh.point_in_mesh(point)
    }

    /// The corners of the shortest path, then `to`. Polling is the only way to count a search's
    /// steps, and to stop one that goes on too long.
    pub(super) fn search(&self, from: Vec2, to: Vec2, work: &mut Work) -> Option<Vec<Vec2>> {
        let mut search = std::pin::pin!(self.mesh.get_path(from, to));
        let mut context = Context::from_waker(Waker::noop());
        for _ in 0..MOST_POLLS[0] * self.mesh.layers[0].polygons.len() + MOST_POLLS[1] {
            work.route_expansions += POLL;
            if let Poll::Ready(path) = search.as_mut().poll(&mut context) {
                return path.map(|path| path.path);
            }
        }
        None
    }
}

/// Built field by field: `Layer::new` looks for islands, which there are none of here.
fn layer(corners: &[Vec2], triangles: &[[u32; 3]]) -> Layer {
    let mut layer = Layer::default();
    // Every vertex is on the rim, which `u32::MAX` among its polygons stands for.
    layer.vertices = corners.iter().map(|&corner| Vertex::new(corner, vec![u32::MAX])).collect();
    for (index, triangle) in triangles.iter().enumerate() {
        layer.polygons.push(Polygon::new(triangle.to_vec(), false));
        for &corner in triangle {
            layer.vertices[corner as usize].polygons.push(index as u32);
        }
    }
    for _ in 0..MERGES {
        layer.merge_polygons();
    }
    for vertex in &mut layer.vertices {
        vertex.polygons.sort_unstable();
        vertex.polygons.dedup();
        vertex.polygons.shrink_to_fit();
    }
    mark_dead_ends(&mut layer);
    layer.bake_polygon_finder();
    layer
}

/// A search skips a polygon with one neighbour, unless its goal is there.
fn mark_dead_ends(layer: &mut Layer) {
    for (index, polygon) in layer.polygons.iter_mut().enumerate() {
        let around = |corner: u32| &layer.vertices[corner as usize].polygons;
        let is_other = |&&other: &&u32| other != index as u32 && other != u32::MAX;
        let edges = polygon.vertices.iter().zip(polygon.vertices.iter().cycle().skip(1));
        let shared = edges.filter(|&(&from, &to)| {
            around(from).iter().filter(is_other).any(|other| around(to).contains(other))
        });
        polygon.is_one_way = shared.count() <= 1;
    }
}
