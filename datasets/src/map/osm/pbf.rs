//! OpenStreetMap's binary format.

use super::extract::{Extract, Relation, Tags, Way};
use super::versions::{Kind, Versions};
use glam::DVec2;
use osmpbf::{BlobDecode, BlobError, BlobReader, Element, ErrorKind, HeaderBlock, RelMemberType};
use std::panic::{AssertUnwindSafe, catch_unwind};
use throng_layers::Problem;

/// Megabytes of text once unpacked, over all blocks.
const MOST_TEXT_MB: usize = 256;

/// Whether these bytes open as a PBF file does: with a length, and the name of its first block.
pub(in crate::map) fn is_pbf(bytes: &[u8]) -> bool {
    bytes.get(4..15) == Some(b"\n\tOSMHeader")
}

pub(super) fn read(bytes: &[u8], versions: &mut Versions) -> Result<Extract, Problem> {
    if !is_pbf(bytes) {
        return Err(Problem::new("this is not an OpenStreetMap PBF file"));
    }
    // osmpbf panics on a member type that it does not know, and on ids that overflow.
    catch_unwind(AssertUnwindSafe(|| read_blocks(bytes, versions)))
        .unwrap_or_else(|_| Err(damaged("a bad value")))
}

fn read_blocks(mut bytes: &[u8], versions: &mut Versions) -> Result<Extract, Problem> {
    let mut extract = Extract::default();
    let mut text = 0;
    while !bytes.is_empty() {
        // osmpbf takes a file that ends within a block's length to have ended well.
        let blob = BlobReader::new(&mut bytes).next().ok_or_else(|| damaged("it ends early"))?;
        match blob.map_err(damaged)?.decode().map_err(undecoded)? {
            BlobDecode::OsmHeader(header) => check_features(&header)?,
            BlobDecode::OsmData(block) => {
                text += block.raw_stringtable().iter().map(|text| text.len() + 8).sum::<usize>();
                if text > MOST_TEXT_MB << 20 {
                    return Err(Problem::new(format!(
                        "the file unpacks to more than the limit of {MOST_TEXT_MB} MB of text; \
                         cut out a smaller part, as with `osmium extract`"
                    )));
                }
                let mut current = block.elements().filter(|element| admit(versions, element));
                current.try_for_each(|element| add(&mut extract, element))?;
            }
            BlobDecode::Unknown(_) => {}
        }
    }
    Ok(extract)
}

fn damaged(cause: impl std::fmt::Display) -> Problem {
    Problem::new(format!("the PBF file is cut off or damaged ({cause})"))
}

/// osmpbf knows only zlib, and calls a block that is packed in any other way empty.
fn undecoded(error: osmpbf::Error) -> Problem {
    match error.kind() {
        ErrorKind::Blob(BlobError::Empty) => Problem::new(
            "the PBF file is packed with LZ4 or Zstandard, which is not supported; \
             repack it with `osmium cat FILE -o new.osm.pbf`",
        ),
        _ => damaged(error),
    }
}

fn admit(versions: &mut Versions, element: &Element<'_>) -> bool {
    let (kind, id, version) = match element {
        Element::Node(node) => (Kind::Node, node.id(), node.info().version()),
        Element::DenseNode(node) => (Kind::Node, node.id(), node.info().map(|it| it.version())),
        Element::Way(way) => (Kind::Way, way.id(), way.info().version()),
        Element::Relation(relation) => (Kind::Relation, relation.id(), relation.info().version()),
    };
    versions.admit(kind, id, version.and_then(|version| version.try_into().ok()))
}

fn check_features(header: &HeaderBlock) -> Result<(), Problem> {
    let known = ["OsmSchema-V0.6", "DenseNodes", "LocationsOnWays"];
    match header.required_features().iter().find(|feature| !known.contains(&feature.as_str())) {
        Some(feature) => Err(Problem::new(format!(
            "the file needs `{feature}`, which is not supported; use a plain extract of current data"
        ))),
        None => Ok(()),
    }
}

fn add(extract: &mut Extract, element: Element<'_>) -> Result<(), Problem> {
    // Dividing gives the very number that the same position has in XML.
    let degrees = |lon: i64, lat: i64| DVec2::new(lon as f64, lat as f64) / 1e9;
    match element {
        Element::Node(node) => {
            let at = degrees(node.nano_lon(), node.nano_lat());
            extract.add_node(node.id(), at, node.tags().collect())
        }
        Element::DenseNode(node) => {
            let at = degrees(node.nano_lon(), node.nano_lat());
            extract.add_node(node.id(), at, node.tags().collect())
        }
        Element::Way(way) => {
            for (id, node) in way.refs().zip(way.node_locations()) {
                // osmium marks a missing node with a position that is off the globe.
                let at = degrees(node.nano_lon(), node.nano_lat());
                if at.y.abs() <= 90.0 {
                    extract.add_node(id, at, Tags::default())?;
                }
            }
            let (nodes, tags) = (way.refs().collect(), way.tags().collect());
            extract.add_way(Way { id: way.id(), nodes, tags })
        }
        Element::Relation(relation) => {
            let mut kept = Relation {
                id: relation.id(),
                tags: relation.tags().collect(),
                ..Relation::default()
            };
            for member in relation.members().filter(|it| it.member_type != RelMemberType::Relation)
            {
                let is_way = member.member_type == RelMemberType::Way;
                kept.add_member(is_way, member.member_id, member.role().unwrap_or_default());
            }
            extract.add_relation(kept)
        }
    }
}
