//! Every source of maps, each of which makes a [`MapPlan`].

mod frame;
mod furnish;
mod grid;
mod kinds;
mod osm;
mod outline;
mod tags;

pub(crate) mod drawn;
pub(crate) mod town;
pub(crate) mod wkt;

pub(crate) use frame::{Frame, MOST_EXTENT};
pub(crate) use furnish::{TakenSlots, supply_missing_kinds};
pub(crate) use kinds::{SLOT_INSET, SLOT_PITCH};
pub(crate) use outline::{Outline, floor_area};

use crate::TextFile;
use throng_layers::map::{Floor, MapPlan};
use throng_layers::{Origin, Problem};

/// The largest map file, in megabytes.
pub(crate) const MOST_MB: u64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    OsmPbf,
    OsmXml,
    Wkt,
    Grid,
}

impl Format {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::OsmPbf => "An OpenStreetMap extract, in PBF",
            Self::OsmXml => "An OpenStreetMap extract, in XML",
            Self::Wkt => "A floor plan, in WKT",
            Self::Grid => "A Moving AI grid",
        }
    }

    /// What a file's name says that it holds.
    fn named(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "pbf" => Some(Self::OsmPbf),
            "osm" => Some(Self::OsmXml),
            "wkt" => Some(Self::Wkt),
            "map" => Some(Self::Grid),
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
        } else if head.starts_with('<') && head.contains("<osm") {
            Some(Self::OsmXml)
        } else if wkt.iter().any(|word| head.starts_with(word)) {
            Some(Self::Wkt)
        } else {
            head.starts_with("typeoctile").then_some(Self::Grid)
        }
    }
}

/// Reads OpenStreetMap XML or PBF, a WKT floor plan or a Moving AI grid. Messages call it `name`.
pub fn read_map(name: &str, bytes: Vec<u8>) -> Result<MapPlan, Problem> {
    read(name, bytes).map(|(plan, ..)| plan)
}

/// The generated town for a crowd of this size.
pub fn town_map(agents: u32, seed: u64) -> MapPlan {
    town::generate(agents as f32 * town::AREA_PER_AGENT, seed)
}

/// A map file's plan, and a hash of its contents.
pub(crate) fn read(name: &str, bytes: Vec<u8>) -> Result<(MapPlan, Format, u64), Problem> {
    let placed = |problem: Problem| problem.at(&Origin::new(name, 0));
    let Some(format) = Format::sniffed(&bytes).or(Format::named(name)) else {
        return Err(placed(Problem::new(if is_compressed(&bytes) {
            "this file is compressed; unpack it first"
        } else {
            "this is not a map; maps are OpenStreetMap (.osm, .osm.pbf), WKT (.wkt) or Moving AI (.map)"
        })));
    };
    if format == Format::OsmPbf {
        return Ok((osm::read_pbf(&bytes).map_err(placed)?, format, crate::file::fold(0, &bytes)));
    }
    let file = TextFile::decode(name, bytes)?;
    let plan = match format {
        Format::Grid => grid::floors(&file).map(|floors| MapPlan { floors, ..MapPlan::default() }),
        Format::Wkt => {
            wkt::polygons(file.text(), |at| file.origin(at)).and_then(|o| floor_plan(&o))
        }
        _ => osm::read_xml(&file),
    };
    Ok((plan.map_err(placed)?, format, file.digest()))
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
    let floor = |outline: &Outline| Floor { rings: outline.local(frame), ..Floor::default() };
    let floors = outlines.iter().map(floor).collect();
    Ok(MapPlan { origin: frame.0.to_array(), floors, ..MapPlan::default() })
}
