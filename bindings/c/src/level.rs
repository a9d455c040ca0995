//! A level given as arrays of vertices and triangles.

use crate::boundary::{Failure, Outcome};
use crate::options::{self, Options};
use crate::pointers::{array, given, text};
use crate::setup::{change, throng_setup};
use crate::simulation::{start, throng_simulation};
use crate::space::{Space, throng_vec3};
use std::ffi::c_char;
use throng_sim::{Baking, Map, MapPlan, Scenario, Simulation};

/// Triangles, in the engine's axes and units. For corners a, b and c as they are given, the cross
/// product of b - a and c - a points out of the solid, as it does in Unity.
#[repr(C)]
pub(crate) struct throng_mesh {
    pub(crate) vertices: *const throng_vec3,
    pub(crate) vertex_count: usize,
    /// Three for each triangle.
    pub(crate) indices: *const u32,
    pub(crate) index_count: usize,
}

/// A mesh in a level file's usual axes: right-handed, y up, in metres.
struct Mesh {
    vertices: Vec<[f64; 3]>,
    triangles: Vec<[u32; 3]>,
}

impl Mesh {
    unsafe fn read(mesh: *const throng_mesh, space: Space) -> Outcome<Self> {
        // SAFETY: the caller keeps the header's rules.
        let (vertices, indices) = unsafe {
            let mesh = given(mesh, "mesh")?;
            (
                array(mesh.vertices, mesh.vertex_count, "vertices")?,
                array(mesh.indices, mesh.index_count, "indices")?,
            )
        };
        let (triangles, []) = indices.as_chunks::<3>() else {
            return Err(Failure::refused("`index_count` must be a multiple of 3"));
        };
        if let Some(index) = indices.iter().find(|&&index| index as usize >= vertices.len()) {
            return Err(Failure::refused(format!(
                "an index is {index}, and there are {} vertices",
                vertices.len()
            )));
        }
        let facing_up =
            |&[a, b, c]: &[u32; 3]| if space.is_mirrored() { [a, c, b] } else { [a, b, c] };
        Ok(Self {
            vertices: vertices.iter().map(|&vertex| space.level_point(vertex)).collect(),
            triangles: triangles.iter().map(facing_up).collect(),
        })
    }

    fn to_obj(&self) -> String {
        let vertices = self.vertices.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n"));
        let faces = self.triangles.iter().map(|it| it.map(|index| u64::from(index) + 1));
        vertices.chain(faces.map(|[a, b, c]| format!("f {a} {b} {c}\n"))).collect()
    }
}

/// Starts on a level with nobody in it and no behaviour: spawn agents, and give them destinations.
/// With `baked` the mesh is a navmesh, and is taken as it is; otherwise one is baked from it.
/// `options` is as for `throng_open`, without agents, vehicles and set. This needs no file reader.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_open_level(
    mesh: *const throng_mesh,
    baked: bool,
    options: *const c_char,
    out: *mut *mut throng_simulation,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        start(std::ptr::null(), options, out, |_, options| {
            options.check_for_level()?;
            let (mesh, mut baking) = (Mesh::read(mesh, options.space()?)?, Baking::default());
            baking.baked = baked;
            let map = Map::new(MapPlan::from_triangles(&mesh.vertices, &mesh.triangles, &baking)?)?;
            Ok(Simulation::new(&Scenario::new("level", map), &options.config())?)
        })
    }
}

/// Adds a level as an OBJ file with this `path`, which should end in `.obj`. A scenario can name it as
/// its map, or it can be opened by itself. `options` gives the mesh's axes, scale and origin, and may
/// be the same as for `throng_open_with`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_setup_add_level(
    setup: *mut throng_setup,
    path: *const c_char,
    mesh: *const throng_mesh,
    options: *const c_char,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        change(setup, |setup| {
            let mesh = Mesh::read(mesh, options::parse::<Options>(options, "options")?.space()?)?;
            setup.add_file(text(path, "path")?, mesh.to_obj().as_bytes())
        })
    }
}
