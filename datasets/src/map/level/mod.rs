//! 3D levels and navmeshes: the triangles of a file, and baking them.

mod accessors;
mod detour;
mod gltf;
mod obj;

pub(super) use {detour::read as read_detour, gltf::read as read_gltf, obj::read as read_obj};

use glam::{DVec3, Vec2};
use throng_layers::Problem;
use throng_layers::map::{Baking, LinkKind, MOST_TRIANGLES, Map, MapPlan, OffMeshLink};

/// Metres a second over a link that a file gives no time for.
const JUMPING: f32 = 2.0;

/// Triangles in a file's own axes and units.
#[derive(Default)]
struct Triangles {
    vertices: Vec<[f64; 3]>,
    indices: Vec<[u32; 3]>,
}

impl Triangles {
    fn add(
        &mut self,
        vertices: impl Iterator<Item = [f64; 3]>,
        indices: impl Iterator<Item = [u32; 3]>,
    ) -> Result<(), Problem> {
        let first = self.vertices.len() as u32;
        self.vertices.extend(vertices);
        let count = self.vertices.len() as u32 - first;
        for corners in indices {
            if let Some(corner) = corners.into_iter().find(|&corner| corner >= count) {
                return Err(Problem::new(format!(
                    "a triangle names vertex {corner} of a mesh that has {count}"
                )));
            }
            self.indices.push(corners.map(|corner| first + corner));
        }
        if self.indices.len().max(self.vertices.len() / 3) > MOST_TRIANGLES {
            return Err(Problem::new(format!(
                "the level has more than the limit of {MOST_TRIANGLES} triangles"
            )));
        }
        Ok(())
    }

    /// Whether it is wide and tall with nothing of a person's size in it, as a level in centimetres is.
    fn looks_like_centimetres(&self) -> bool {
        let point = |at: u32| DVec3::from(self.vertices[at as usize]);
        let shortest = |&[a, b, c]: &[u32; 3]| {
            point(a)
                .distance(point(b))
                .min(point(b).distance(point(c)))
                .min(point(c).distance(point(a)))
        };
        let small =
            self.indices.iter().filter(|corners| (1e-3..4.0).contains(&shortest(corners))).count();
        let corners = self.indices.as_flattened().iter().map(|&at| point(at));
        let (low, high) = corners
            .fold((DVec3::INFINITY, DVec3::NEG_INFINITY), |(low, high), it| {
                (low.min(it), high.max(it))
            });
        (high - low).max_element() > 400.0
            && (high - low).min_element() >= 100.0
            && small < self.indices.len().div_ceil(2)
    }
}

/// What a level's file holds.
#[derive(Default)]
pub(crate) struct Level {
    geometry: Triangles,
    /// Those that the file calls a navmesh.
    navmesh: Triangles,
    /// Whether the format holds nothing but navmeshes.
    is_baked: bool,
    /// The ends of each off-mesh link, and whether it goes one way.
    links: Vec<([[f64; 3]; 2], bool)>,
    notes: Vec<String>,
}

impl Level {
    /// Where the triangles of a part with this name go.
    fn part(&mut self, name: &str) -> &mut Triangles {
        let name = name.to_lowercase().replace(['_', '-', ' ', '.'], "");
        if name.contains("navmesh") || name.contains("navigationmesh") {
            &mut self.navmesh
        } else {
            &mut self.geometry
        }
    }

    /// `has_scale` if the user has said what its unit is.
    pub(crate) fn bake(mut self, mut baking: Baking, has_scale: bool) -> Result<MapPlan, Problem> {
        baking.baked |= self.is_baked;
        let (triangles, note) = match (
            baking.baked,
            self.geometry.indices.is_empty(),
            self.navmesh.indices.is_empty(),
        ) {
            (_, _, true) => (&self.geometry, None),
            (true, true, _) => (&self.navmesh, None),
            (true, false, _) => {
                (&self.navmesh, Some("only the part that is named as a navmesh is used"))
            }
            (false, false, _) => (
                &self.geometry,
                Some(
                    "the part that is named as a navmesh is left out; to use that instead, give `--set map.baked=true`, or set `baked = true` under a scenario's [map]",
                ),
            ),
            (false, true, _) => (
                &self.navmesh,
                Some(
                    "this is named as a navmesh, so baking narrows its ways twice; to take it as it is, give `--set map.baked=true`, or set `baked = true` under a scenario's [map]",
                ),
            ),
        };
        if !has_scale && triangles.looks_like_centimetres() {
            return Err(Problem::new(
                "the level looks as if its unit is the centimetre; run it with `--set map.scale=0.01`, or set `scale = 0.01` under a scenario's [map]; if its unit is the metre, make that 1",
            ));
        }
        let mut plan = MapPlan::from_triangles(&triangles.vertices, &triangles.indices, &baking)?;
        plan.notes.append(&mut self.notes);
        plan.notes.extend(note.map(str::to_owned));
        if !self.links.is_empty() {
            self.add_links(&mut plan)?;
        }
        Ok(plan)
    }

    fn add_links(&self, plan: &mut MapPlan) -> Result<(), Problem> {
        let map = Map::new(plan.clone())?;
        let ground = |end: [f64; 3]| {
            let [x, y, height] = plan.axes.to_map(end);
            map.ground_near(
                Vec2::new((x - plan.origin[0]) as f32, (y - plan.origin[1]) as f32),
                height as f32,
            )
        };
        let link = |&([from, to], one_way): &([[f64; 3]; 2], bool)| {
            let metres = DVec3::from(from).distance(to.into()) * plan.axes.scale;
            let (ends, seconds) =
                ([ground(from)?, ground(to)?], (metres as f32 / JUMPING).max(0.5));
            let (ends, levels) = (ends.map(|it| it.0), ends.map(|it| it.1));
            Some(OffMeshLink {
                kind: LinkKind::Jump,
                ends,
                levels,
                seconds,
                one_way,
                ..OffMeshLink::default()
            })
        };
        plan.links = self.links.iter().filter_map(link).collect();
        if let dropped @ 1.. = self.links.len() - plan.links.len() {
            plan.notes.push(format!(
                "off-mesh links dropped, with an end over 1 m from the navmesh: {dropped}"
            ));
        }
        Ok(())
    }
}

/// Drops the ground that no way joins to the largest, such as roofs.
pub(crate) fn keep_main_ground(plan: &mut MapPlan) -> Result<(), Problem> {
    let map = Map::new(plan.clone())?;
    let islands = map.islands();
    let is_main =
        |point: Vec2, level: i8| map.island(point, level) == islands.first().map(|it| it.0);
    let mut are_main = map.main_floors().into_iter();
    plan.floors.retain(|_| are_main.next() == Some(true));
    plan.landings.retain(|landing| is_main(landing.point, landing.levels[0]));
    plan.links.retain(|link| is_main(link.ends[0], link.levels[0]));
    let MapPlan { floors, surfaces, .. } = plan;
    surfaces.retain(|surface| floors.iter().any(|floor| floor.level == surface.level()));
    if let Some(others @ [_, ..]) = islands.get(1..) {
        let area: f32 = others.iter().map(|island| island.1).sum();
        plan.notes.push(format!(
            "islands left out, as no way leads to them: {}, of {area:.0} m² together",
            others.len()
        ));
    }
    Ok(())
}
