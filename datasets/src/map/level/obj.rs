//! Wavefront OBJ.

use super::Level;
use crate::TextFile;
use throng_layers::Problem;

pub(in crate::map) fn read(file: &TextFile) -> Result<Level, Problem> {
    let options = tobj::LoadOptions {
        triangulate: true,
        ignore_points: true,
        ignore_lines: true,
        ..Default::default()
    };
    let mut unread = file.text().as_bytes();
    let no_materials = |_: &std::path::Path| Ok(Default::default());
    let (models, _) = tobj::load_obj_buf(&mut unread, &options, no_materials).map_err(|error| {
        use tobj::LoadError::{FaceNormalOutOfBounds, FaceTexCoordOutOfBounds, FaceVertexOutOfBounds};
        match error {
            // These are found at the end of an object, far from their line.
            FaceVertexOutOfBounds | FaceTexCoordOutOfBounds | FaceNormalOutOfBounds => {
                Problem::new("a face names a vertex, texture coordinate or normal that the file does not have; is it cut off?")
            }
            _ => file.problem((file.text().len() - unread.len()).saturating_sub(1), format!("this line is not valid OBJ: {error}")),
        }
    })?;
    let mut level = Level::default();
    for tobj::Model { name, mesh } in &models {
        level.part(name).add(
            mesh.positions.as_chunks().0.iter().copied(),
            mesh.indices.as_chunks().0.iter().copied(),
        )?;
    }
    Ok(level)
}
