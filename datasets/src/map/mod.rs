//! Every source of maps, each of which makes a [`MapPlan`].

mod frame;
mod furnish;
mod grid;
mod kinds;
mod level;
mod osm;
mod outline;
mod tags;

pub(crate) mod drawn;
pub(crate) mod roads;
pub(crate) mod town;
pub(crate) mod wkt;

pub(crate) use frame::{Frame, MOST_EXTENT};
pub(crate) use furnish::{TakenSlots, supply_missing_kinds};
pub(crate) use kinds::{SLOT_INSET, SLOT_PITCH};
pub(crate) use level::{Level, keep_main_ground};
pub(crate) use outline::{Outline, floor_area};

use crate::TextFile;
use throng_layers::map::{Axes, Baking, Floor, MapPlan, Storey};
use throng_layers::{Origin, Problem};

/// The largest map file, in megabytes.
pub(crate) const MOST_MB: u64 = 256;

/// Metres between two levels whose heights are not given.
pub(crate) const STOREY: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    OsmPbf,
    OsmXml,
    Wkt,
    Grid,
    Gltf,
    Obj,
    Detour,
}

/// What a map file holds.
pub(crate) enum Source {
    Plan(Box<MapPlan>),
    /// It is baked as the scenario says.
    Level(Box<Level>),
}

impl Format {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::OsmPbf => "An OpenStreetMap extract, in PBF",
            Self::OsmXml => "An OpenStreetMap extract, in XML",
            Self::Wkt => "A floor plan, in WKT",
            Self::Grid => "A Moving AI grid",
            Self::Gltf => "A 3D level, in glTF",
            Self::Obj => "A 3D level, in OBJ",
            Self::Detour => "A Detour navmesh",
        }
    }

    /// What a file's name says that it holds.
    fn named(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "pbf" => Some(Self::OsmPbf),
            "osm" => Some(Self::OsmXml),
            "wkt" => Some(Self::Wkt),
            "map" => Some(Self::Grid),
            "gltf" | "glb" => Some(Self::Gltf),
            "obj" => Some(Self::Obj),
            "bin" => Some(Self::Detour),
            _ => None,
        }
    }

    /// What a file's first bytes say that it holds, whatever it is called.
    pub(crate) fn sniffed(bytes: &[u8]) -> Option<Self> {
        let (head, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(2048)]);
        let head = head.replace(|c: char| !c.is_ascii_graphic(), "").to_ascii_lowercase();
        let wkt = ["polygon", "multipolygon", "geometrycollection", "srid="];
        if osm::is_pbf(bytes) {
            Some(Self::OsmPbf)
        } else if bytes.starts_with(b"glTF")
            || (head.starts_with('{') && head.contains("\"asset\":"))
        {
            Some(Self::Gltf)
        } else if bytes.starts_with(b"TESM") {
            Some(Self::Detour)
        } else if head.starts_with('<') && head.contains("<osm") {
            Some(Self::OsmXml)
        } else if wkt.iter().any(|word| head.starts_with(word)) {
            Some(Self::Wkt)
        } else {
            head.starts_with("typeoctile").then_some(Self::Grid)
        }
    }
}

/// Reads OpenStreetMap XML or PBF, a WKT floor plan, a Moving AI grid, or a 3D level, which is baked
/// with [`Baking::default`]. Messages call it `name`.
pub fn read_map(name: &str, bytes: Vec<u8>) -> Result<MapPlan, Problem> {
    match read(name, bytes)?.0 {
        Source::Plan(plan) => Ok(*plan),
        Source::Level(level) => {
            level.bake(Baking::default(), false).map_err(|it| it.at(&Origin::new(name, 0)))
        }
    }
}

/// The generated town for a crowd of this size.
pub fn town_map(agents: u32, seed: u64) -> MapPlan {
    town::generate(agents as f32 * town::AREA_PER_AGENT, seed)
}

/// What a map file holds, and a hash of its contents.
pub(crate) fn read(name: &str, bytes: Vec<u8>) -> Result<(Source, Format, u64), Problem> {
    let placed = |problem: Problem| problem.at(&Origin::new(name, 0));
    let Some(format) = Format::sniffed(&bytes).or(Format::named(name)) else {
        return Err(placed(Problem::new(if is_compressed(&bytes) {
            "this file is compressed; unpack it first"
        } else {
            "this is not a map; maps are 3D levels (.glb, .gltf, .obj, Detour's .bin), OpenStreetMap \
             (.osm, .osm.pbf), WKT (.wkt) or Moving AI (.map)"
        })));
    };
    read_as(format, name, bytes).map(|(source, digest)| (source, format, digest)).map_err(placed)
}

fn read_as(format: Format, name: &str, bytes: Vec<u8>) -> Result<(Source, u64), Problem> {
    let (plan, level) = (|it| Source::Plan(Box::new(it)), |it| Source::Level(Box::new(it)));
    let digest = |before: u64| crate::file::fold(before, &bytes);
    match format {
        Format::OsmPbf => return Ok((plan(osm::read_pbf(&bytes)?), digest(0))),
        Format::Detour => return Ok((level(level::read_detour(&bytes)?), digest(0))),
        Format::Gltf => {
            return level::read_gltf(name, &bytes).map(|(it, others)| (level(it), digest(others)));
        }
        _ => {}
    }
    let file = TextFile::decode(name, bytes)?;
    let source = match format {
        Format::Grid => plan(MapPlan { floors: grid::floors(&file)?, ..MapPlan::default() }),
        Format::Wkt => {
            plan(floor_plan(&wkt::polygons(file.text(), Axes::default(), |at| file.origin(at))?)?)
        }
        Format::Obj => level(level::read_obj(&file)?),
        _ => plan(osm::read_xml(&file)?),
    };
    Ok((source, file.digest()))
}

/// The signatures of gzip, bzip2, zip and xz.
fn is_compressed(bytes: &[u8]) -> bool {
    [&b"\x1f\x8b"[..], b"BZh", b"PK\x03\x04", b"\xfd7zXZ"]
        .iter()
        .any(|mark| bytes.starts_with(mark))
}

/// One floor for each outline, with the origin near them.
pub(crate) fn floor_plan(outlines: &[Outline]) -> Result<MapPlan, Problem> {
    let frame = Frame::around(outlines.iter().flat_map(Outline::points))?;
    let mut plan = MapPlan { origin: frame.0.to_array(), ..MapPlan::default() };
    let storeys: Vec<_> =
        outlines.iter().map(|outline| outline.storey(frame, 0.0, None, 0)).collect();
    add_storeys(&mut plan, &storeys).map_err(|(_, problem)| problem)?;
    Ok(plan)
}

/// Floors that are all at height 0 make a flat map, which has no heights to look up.
pub(crate) fn add_storeys(plan: &mut MapPlan, storeys: &[Storey]) -> Result<(), (usize, Problem)> {
    if storeys.iter().flat_map(|storey| storey.rings.iter().flatten()).any(|corner| corner.z != 0.0)
    {
        return plan.add_storeys(storeys);
    }
    plan.floors.extend(
        storeys.iter().map(|Storey { rings, level, tags }| Floor {
            rings: rings
                .iter()
                .map(|ring| ring.iter().map(|corner| corner.truncate()).collect())
                .collect(),
            level: level.unwrap_or(0),
            tags: *tags,
            ..Floor::default()
        }),
    );
    Ok(())
}
