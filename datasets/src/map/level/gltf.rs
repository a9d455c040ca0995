//! glTF and GLB: every triangle of the scene, where its node puts it.

use super::Level;
use super::accessors::{Buffers, get};
use ::gltf::json::mesh::{Mode, Primitive, Semantic};
use ::gltf::json::validation::Checked::Valid;
use ::gltf::json::{Index, Node, Root};
use glam::{DAffine3, DMat4, DQuat, DVec3};
use std::collections::BTreeMap;
use std::path::Path;
use throng_layers::{Origin, Problem};

/// Nodes and instances. A node that is its own ancestor has no end of them.
const MOST_NODES: usize = 2_000_000;
const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// The level, and a hash of the other files that it names.
pub(in crate::map) fn read(name: &str, bytes: &[u8]) -> Result<(Level, u64), Problem> {
    let (json, blob) = split(bytes)?;
    let text = encoding_rs::UTF_8.decode(&json).0;
    let root: Root = serde_json::from_str(text.trim_end_matches('\0')).map_err(|error| {
        let line = if blob.is_some() { 0 } else { error.line() as u32 };
        Problem::new(format!("this is not valid glTF 2.0: {error}")).at(&Origin::new(name, line))
    })?;
    if root.extensions_required.iter().any(|it| it == "KHR_draco_mesh_compression") {
        return Err(Problem::new(
            "the meshes are compressed with Draco, which is not read; export them uncompressed, or with meshopt",
        ));
    }
    let mut buffers =
        Buffers::new(&root, blob.as_deref(), Path::new(name).parent().unwrap_or(Path::new("")));
    let (mut level, mut met, mut left_out) = (Level::default(), 0, 0);
    let mut stack: Vec<_> =
        first_nodes(&root)?.into_iter().map(|node| (node, DAffine3::IDENTITY)).collect();
    let mut decoded = BTreeMap::new();
    while let Some((index, parent)) = stack.pop() {
        let node = get(&root, index)?;
        let (place, instances) = (parent * transform(node), instances(node, &mut buffers)?);
        stack.extend(node.children.iter().flatten().map(|&child| (child, place)));
        let mesh = node.mesh.map(|mesh| get(&root, mesh)).transpose()?;
        met += instances.len() * mesh.map_or(1, |mesh| mesh.primitives.len().max(1))
            + node.children.as_ref().map_or(0, Vec::len);
        if met > MOST_NODES {
            return Err(Problem::new(format!(
                "the scene has more than the limit of {MOST_NODES} nodes and instances, or a node is inside itself"
            )));
        }
        let Some(mesh) = mesh else { continue };
        let part =
            level.part(&[&node.name, &mesh.name].map(|it| it.as_deref().unwrap_or("")).join("/"));
        for (at, primitive) in mesh.primitives.iter().enumerate() {
            let (vertices, indices) = match decoded.entry((node.mesh, at)) {
                std::collections::btree_map::Entry::Occupied(known) => known.into_mut(),
                std::collections::btree_map::Entry::Vacant(new) => {
                    new.insert(triangles(primitive, &mut buffers)?)
                }
            };
            left_out += usize::from(indices.is_empty());
            for place in instances.iter().map(|&instance| place * instance) {
                // A mirror turns each face over.
                let facing = |&[a, b, c]: &[u32; 3]| {
                    if place.matrix3.determinant() < 0.0 { [a, c, b] } else { [a, b, c] }
                };
                part.add(
                    vertices.iter().map(|&it| place.transform_point3(it.into()).into()),
                    indices.iter().map(facing),
                )?;
            }
        }
    }
    level
        .notes
        .extend((left_out > 0).then(|| format!("meshes of points or lines left out: {left_out}")));
    Ok((level, buffers.digest))
}

type Chunk<'a> = std::borrow::Cow<'a, [u8]>;

/// A file's JSON, and the buffer that a GLB holds.
fn split(bytes: &[u8]) -> Result<(Chunk<'_>, Option<Chunk<'_>>), Problem> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.into(), None));
    }
    // The library takes the header's own size from the length unchecked.
    let length =
        bytes.get(8..).and_then(|rest| rest.first_chunk()).map_or(0, |&it| u32::from_le_bytes(it));
    let damaged =
        |cause: String| Problem::new(format!("the GLB file is cut off or damaged: {cause}"));
    if length < 12 {
        return Err(damaged("it has no header".to_owned()));
    }
    let glb = ::gltf::Glb::from_slice(bytes).map_err(|error| damaged(error.to_string()))?;
    Ok((glb.json, Some(glb.bin.unwrap_or_default())))
}

/// Those of the default scene, or with no scene, each that has no parent.
fn first_nodes(root: &Root) -> Result<Vec<Index<Node>>, Problem> {
    if root.scenes.is_empty() {
        let children: std::collections::BTreeSet<_> =
            root.nodes.iter().flat_map(|node| node.children.iter().flatten()).collect();
        return Ok((0..root.nodes.len() as u32)
            .map(Index::new)
            .filter(|node| !children.contains(node))
            .collect());
    }
    Ok(get(root, root.scene.unwrap_or(Index::new(0)))?.nodes.clone())
}

fn placed(scale: [f64; 3], rotation: [f64; 4], translation: [f64; 3]) -> DAffine3 {
    DAffine3::from_scale_rotation_translation(
        scale.into(),
        DQuat::from_array(rotation).normalize(),
        DVec3::from(translation),
    )
}

fn transform(node: &Node) -> DAffine3 {
    if let Some(matrix) = node.matrix {
        return DAffine3::from_mat4(DMat4::from_cols_array(&matrix.map(f64::from)));
    }
    let rotation = node.rotation.unwrap_or_default().0.map(f64::from);
    placed(
        node.scale.unwrap_or([1.0; 3]).map(f64::from),
        rotation,
        node.translation.unwrap_or_default().map(f64::from),
    )
}

/// Where each copy of a node's mesh is within the node.
fn instances(node: &Node, buffers: &mut Buffers<'_>) -> Result<Vec<DAffine3>, Problem> {
    let Some(extension) = node.extensions.as_ref().and_then(|it| it.others.get(INSTANCING)) else {
        return Ok(vec![DAffine3::IDENTITY]);
    };
    let accessor =
        |name: &str| extension["attributes"][name].as_u64().map(|at| Index::new(at as u32));
    let scales = accessor("SCALE").map_or(Ok(Vec::new()), |it| buffers.read(it))?;
    let rotations = accessor("ROTATION").map_or(Ok(Vec::new()), |it| buffers.read(it))?;
    let translations = accessor("TRANSLATION").map_or(Ok(Vec::new()), |it| buffers.read(it))?;
    let instance = |at: usize| {
        let rotation = rotations.get(at).copied().unwrap_or([0.0, 0.0, 0.0, 1.0]);
        placed(
            scales.get(at).copied().unwrap_or([1.0; 3]),
            rotation,
            translations.get(at).copied().unwrap_or_default(),
        )
    };
    Ok((0..scales.len().max(rotations.len()).max(translations.len()).min(MOST_NODES + 1))
        .map(instance)
        .collect())
}

type Mesh = (Vec<[f64; 3]>, Vec<[u32; 3]>);

fn triangles(primitive: &Primitive, buffers: &mut Buffers<'_>) -> Result<Mesh, Problem> {
    let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else {
        return Ok(Mesh::default());
    };
    let vertices = buffers.read(positions)?;
    let order: Vec<u32> = match primitive.indices {
        Some(indices) => buffers.read(indices)?.into_iter().map(|[index]| index as u32).collect(),
        None => (0..vertices.len() as u32).collect(),
    };
    let threes = order.windows(3);
    let indices = match primitive.mode {
        Valid(Mode::Triangles) => order.as_chunks().0.to_vec(),
        Valid(Mode::TriangleStrip) => {
            threes.enumerate().map(|(at, it)| [it[0], it[1 + at % 2], it[2 - at % 2]]).collect()
        }
        Valid(Mode::TriangleFan) => threes.map(|it| [it[1], it[2], order[0]]).collect(),
        _ => return Ok(Mesh::default()),
    };
    Ok((vertices, indices))
}
