//! Floors cut into triangular cells. The edges between cells are the gates that lanes run through.

use super::buckets::{Buckets, bounds};
use super::outline::{self, edges, encloses};
use super::{Area, MapPlan, Walls, nearest_on_segment};
use crate::Problem;
use glam::Vec2;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

/// Metres between a cell and the nearest wall: just under the default radius, so that a way too
/// narrow for a person has no cells in it.
pub(crate) const CLEARANCE: f32 = 0.19;

/// Metres. Routes are compared through the middles of gates, which misjudges the way round an
/// obstacle when cells are long, so walls near obstacles are cut to this length.
const LONGEST_EDGE: f32 = 4.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell {
    /// Anticlockwise.
    pub(crate) corners: [Vec2; 3],
    /// The gate on the edge from each corner to the next, where that edge is no wall.
    pub(crate) gates: [Option<u32>; 3],
    pub(crate) tags: u32,
    pub(crate) level: i8,
    pub(crate) prefer_streets: bool,
}

impl Cell {
    pub(crate) fn centre(&self) -> Vec2 {
        (self.corners[0] + self.corners[1] + self.corners[2]) / 3.0
    }

    pub(crate) fn size(&self) -> f32 {
        let [a, b, c] = self.corners;
        (b - a).perp_dot(c - a) / 2.0
    }

    #[inline]
    pub(crate) fn holds(&self, point: Vec2) -> bool {
        let [a, b, c] = self.corners;
        let is_left = |from: Vec2, to: Vec2| (to - from).perp_dot(point - from) >= 0.0;
        is_left(a, b) & is_left(b, c) & is_left(c, a)
    }

    /// `point`, or the nearest point of the cell if it is outside.
    #[inline]
    pub(crate) fn nearest(&self, point: Vec2) -> Vec2 {
        let [a, b, c] = self.corners;
        let mut nearest = (f32::INFINITY, point);
        for [from, to] in [[a, b], [b, c], [c, a]] {
            if (to - from).perp_dot(point - from) < 0.0 {
                let on_edge = nearest_on_segment(from, to, point);
                if on_edge.distance_squared(point) < nearest.0 {
                    nearest = (on_edge.distance_squared(point), on_edge);
                }
            }
        }
        nearest.1
    }

    /// The left and right end of one of its gates, for someone who leaves by it.
    #[inline]
    pub(crate) fn opening(&self, gate: u32) -> Option<[Vec2; 2]> {
        let side = self.gates.iter().position(|&side| side == Some(gate))?;
        Some([self.corners[(side + 1) % 3], self.corners[side]])
    }

    /// As [`Self::nearest`], but clear of the edges, so that it is surely on one side of each.
    #[inline]
    pub(crate) fn inside(&self, point: Vec2) -> Vec2 {
        self.nearest(point).move_towards(self.centre(), 0.02)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Mesh {
    pub(crate) cells: Vec<Cell>,
    /// The two ends of each gate.
    pub(crate) gates: Vec<[Vec2; 2]>,
    /// The edges of the meshed area. A line that meets none keeps [`CLEARANCE`] from the walls.
    pub(crate) rim: Walls,
    index: Buckets,
}

impl Mesh {
    pub(super) fn new(plan: &MapPlan) -> Result<Self, Problem> {
        let areas: Vec<Area> =
            outline::floors(plan).iter().flat_map(|area| area.shrunk(CLEARANCE)).collect();
        let mut mesh = Self { rim: Walls::of(&areas), ..Self::default() };
        for area in &areas {
            mesh.triangulate(area, &mesh.terrain_borders(plan, area))?;
        }
        mesh.take_tags(plan);
        mesh.index = Buckets::new(
            mesh.cells.len(),
            |cell| bounds(mesh.cells[cell].corners),
            |cell, point| mesh.cells[cell].nearest(point).distance(point),
        );
        Ok(mesh)
    }

    /// The cells on `level` within `reach` of `point`, and perhaps others, with their distances.
    #[inline]
    pub(crate) fn near(
        &self,
        point: Vec2,
        level: i8,
        reach: f32,
    ) -> impl Iterator<Item = (u32, f32)> {
        let cells = self.index.near(point, reach).map(|index| (index as u32, &self.cells[index]));
        cells
            .filter(move |(_, cell)| cell.level == level)
            .map(move |(index, cell)| (index, cell.nearest(point).distance(point)))
    }

    /// The cell that `point` is in, or else the nearest within `reach`.
    pub(crate) fn cell_at(&self, point: Vec2, level: i8, reach: f32) -> Option<u32> {
        let is_in = |&at: &usize| self.cells[at].level == level && self.cells[at].holds(point);
        if let Some(cell) = self.index.near(point, 0.0).find(is_in) {
            return Some(cell as u32);
        }
        let near = self.near(point, level, reach).filter(|it| it.1 < reach);
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    /// Points along the outlines of an area's terrains, so that no cell lies across one.
    fn terrain_borders(&self, plan: &MapPlan, area: &Area) -> Vec<Vec2> {
        const APART: f32 = 1.5;
        let tags = plan.terrains.iter().fold(0, |tags, terrain| tags | terrain.tags);
        let floors =
            plan.floors.iter().filter(|floor| floor.level == area.level && floor.tags & tags != 0);
        let points = floors.flat_map(|floor| &floor.rings).flat_map(|ring| edges(ring)).flat_map(
            |[from, to]| {
                let parts = (from.distance(to) / APART).ceil().min(2000.0);
                (0..parts as u32).map(move |part| from.lerp(to, part as f32 / parts))
            },
        );
        points
            .filter(|&it| !self.rim.within(it, area.level, 0.4) && encloses(&area.rings, it))
            .collect()
    }

    fn triangulate(&mut self, area: &Area, inner: &[Vec2]) -> Result<(), Problem> {
        let longest = if inner.is_empty() {
            longest_edge(area)
        } else {
            longest_edge(area).min(LONGEST_EDGE)
        };
        let (mesh, inside) = constrained(area, longest, inner)?;
        let point = |p: Point2<f64>| Vec2::new(p.x as f32, p.y as f32);
        let mut gate_of = vec![None; mesh.num_undirected_edges()];
        for face in mesh.inner_faces().filter(|face| inside[face.index()] == Some(true)) {
            let sides = face.adjacent_edges();
            let gates = sides.map(|edge| {
                (!edge.is_constraint_edge()).then(|| {
                    *gate_of[edge.as_undirected().index()].get_or_insert_with(|| {
                        self.gates.push(edge.positions().map(point));
                        self.gates.len() as u32 - 1
                    })
                })
            });
            let corners = sides.map(|edge| point(edge.from().position()));
            let level = area.level;
            self.cells.push(Cell { corners, gates, level, tags: 0, prefer_streets: false });
        }
        Ok(())
    }

    /// Gives each cell the tags of the floor that it lies on.
    fn take_tags(&mut self, plan: &MapPlan) {
        let marked: Vec<_> =
            plan.floors.iter().filter(|f| f.tags != 0 || f.prefer_streets).collect();
        let only = |level| {
            let mut floors = plan.floors.iter().filter(move |floor| floor.level == level);
            floors.next().is_some() && floors.next().is_none()
        };
        let alone: Vec<bool> = marked.iter().map(|floor| only(floor.level)).collect();
        let boxes: Vec<_> = marked.iter().map(|f| bounds(f.rings[0].iter().copied())).collect();
        let index = Buckets::new(marked.len(), |floor| boxes[floor], |_, _| 0.0);
        for cell in &mut self.cells {
            let centre = cell.centre();
            for at in index.near(centre, 0.0) {
                let floor = marked[at];
                if floor.level == cell.level && (alone[at] || encloses(&floor.rings, centre)) {
                    cell.tags |= floor.tags;
                    cell.prefer_streets |= floor.prefer_streets;
                }
            }
        }
    }
}

/// An area's corners, and anticlockwise triangles that cover it with no other points.
pub(crate) fn triangles(area: &Area) -> Result<(Vec<Vec2>, Vec<[u32; 3]>), Problem> {
    let (mesh, inside) = constrained(area, f32::INFINITY, &[])?;
    let corners =
        mesh.vertices().map(|at| Vec2::new(at.position().x as f32, at.position().y as f32));
    let faces = mesh.inner_faces().filter(|face| inside[face.index()] == Some(true));
    Ok((corners.collect(), faces.map(|face| face.vertices().map(|at| at.index() as u32)).collect()))
}

type Cdt = ConstrainedDelaunayTriangulation<Point2<f64>>;

/// A triangulation with the area's edges in it, cut to `longest` metres, and which faces are inside.
fn constrained(
    area: &Area,
    longest: f32,
    inner: &[Vec2],
) -> Result<(Cdt, Vec<Option<bool>>), Problem> {
    let (mut points, constraints) = cut_edges(area, longest);
    points.extend(inner.iter().map(|point| Point2::new(point.x.into(), point.y.into())));
    let mesh = Cdt::try_bulk_load_cdt(points, constraints, |_| {})
        .map_err(|error| Problem::new(format!("a floor cannot be triangulated: {error}")))?;

    // Flood inwards from outside: each wall crossed flips between void and floor.
    let mut inside = vec![None; mesh.num_all_faces()];
    let mut front: Vec<_> = mesh.convex_hull().map(|edge| (edge.rev(), false)).collect();
    while let Some((edge, from_inside)) = front.pop() {
        let Some(face) = edge.face().as_inner() else { continue };
        if inside[face.index()].is_none() {
            let here = from_inside != edge.is_constraint_edge();
            inside[face.index()] = Some(here);
            front.extend(face.adjacent_edges().map(|edge| (edge.rev(), here)));
        }
    }
    Ok((mesh, inside))
}

/// Without holes there is only one way to anywhere, and edges need no cutting.
fn longest_edge(area: &Area) -> f32 {
    let length: f32 = edges(&area.rings[0]).map(|[a, b]| a.distance(b)).sum();
    match area.rings.len() {
        1 => f32::INFINITY,
        rings => LONGEST_EDGE.max(length / (64 * rings) as f32),
    }
}

/// An area's edges as points and index pairs.
fn cut_edges(area: &Area, longest: f32) -> (Vec<Point2<f64>>, Vec<[usize; 2]>) {
    let (mut points, mut constraints) = (Vec::new(), Vec::new());
    for ring in &area.rings {
        let first = points.len();
        for [from, to] in edges(ring) {
            let parts = (from.distance(to) / longest).ceil().max(1.0);
            for part in 0..parts as u32 {
                let point = from.as_dvec2().lerp(to.as_dvec2(), f64::from(part as f32 / parts));
                constraints.push([points.len(), points.len() + 1]);
                points.push(Point2::new(point.x, point.y));
            }
        }
        if let Some(last) = constraints.last_mut() {
            last[1] = first;
        }
    }
    (points, constraints)
}
