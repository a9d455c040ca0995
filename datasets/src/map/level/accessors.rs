//! The numbers of a glTF file: its buffers, meshopt compression, quantisation and sparse arrays.
//!
//! The `gltf` crate's own reader takes neither compressed views nor positions that are not floats.

use crate::file::{fold, read_bytes};
use base64::Engine;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::buffer::{Buffer, View};
use gltf::json::root::Get;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde::Deserialize;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;
use throng_layers::Problem;

/// Bytes of buffers, of what is decompressed and of the arrays read from those, together.
const MOST_BYTES: u64 = 1_500_000_000;
const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Meshopt {
    buffer: Index<Buffer>,
    #[serde(default)]
    byte_offset: u64,
    byte_length: u64,
    byte_stride: u16,
    count: u32,
    mode: String,
    #[serde(default)]
    filter: String,
}

pub(super) struct Buffers<'a> {
    root: &'a Root,
    folder: &'a Path,
    buffers: BTreeMap<usize, Cow<'a, [u8]>>,
    decompressed: BTreeMap<usize, Vec<u8>>,
    bytes: u64,
    /// Of the files that have been read.
    pub(super) digest: u64,
}

pub(super) fn get<T>(root: &Root, index: Index<T>) -> Result<&T, Problem>
where
    Root: Get<T>,
{
    let kind = std::any::type_name::<T>().rsplit(':').next().unwrap_or_default().to_lowercase();
    root.get(index).ok_or_else(|| {
        Problem::new(format!("{kind} {index} is named, and the file has no such {kind}"))
    })
}

fn damaged(what: &str) -> Problem {
    Problem::new(format!("{what}; is the file cut off or damaged?"))
}

/// One number of an array.
fn number(bytes: &[u8], kind: ComponentType, normalized: bool) -> f64 {
    let mut word = [0; 4];
    word[..kind.size()].copy_from_slice(&bytes[..kind.size()]);
    let word = u32::from_le_bytes(word);
    let (value, most) = match kind {
        ComponentType::F32 => return f32::from_bits(word).into(),
        ComponentType::U32 => return word.into(),
        ComponentType::I8 => (f64::from(word as i8), 127.0),
        ComponentType::U8 => (word.into(), 255.0),
        ComponentType::I16 => (f64::from(word as i16), 32_767.0),
        ComponentType::U16 => (word.into(), 65_535.0),
    };
    if normalized { (value / most).max(-1.0) } else { value }
}

impl<'a> Buffers<'a> {
    /// `blob` is the buffer inside a GLB file. Others are looked for in `folder`.
    pub(super) fn new(root: &'a Root, blob: Option<&'a [u8]>, folder: &'a Path) -> Self {
        let blob = blob.filter(|_| root.buffers.first().is_some_and(|first| first.uri.is_none()));
        let buffers = blob.map(|blob| (0, blob.into())).into_iter().collect();
        Self { root, folder, buffers, decompressed: BTreeMap::new(), bytes: 0, digest: 0 }
    }

    /// An accessor whose elements have `N` numbers each.
    pub(super) fn read<const N: usize>(
        &mut self,
        index: Index<Accessor>,
    ) -> Result<Vec<[f64; N]>, Problem> {
        let accessor = get(self.root, index)?;
        let (Valid(GenericComponentType(kind)), true) = (
            accessor.component_type,
            matches!(accessor.type_, Valid(it) if it.multiplicity() == N),
        ) else {
            return Err(Problem::new(format!(
                "accessor {index} does not hold {N} numbers in each element"
            )));
        };
        let (count, format) = (accessor.count.0, (kind, accessor.normalized));
        self.spend(count.saturating_mul(8 * N as u64))?;
        let mut values = match accessor.buffer_view {
            Some(view) => {
                self.elements(view, accessor.byte_offset.map_or(0, |it| it.0), count, format)?
            }
            None => vec![[0.0; N]; count as usize],
        };
        if let Some(sparse) = &accessor.sparse {
            let (Valid(IndexComponentType(kind)), count) =
                (sparse.indices.component_type, sparse.count.0.min(count))
            else {
                return Err(damaged("a sparse accessor's indices are of no known type"));
            };
            let places = self.elements(
                sparse.indices.buffer_view,
                sparse.indices.byte_offset.0,
                count,
                (kind, false),
            )?;
            for ([at], value) in places.into_iter().zip(self.elements(
                sparse.values.buffer_view,
                sparse.values.byte_offset.0,
                count,
                format,
            )?) {
                *values
                    .get_mut(at as usize)
                    .ok_or_else(|| damaged("a sparse accessor reaches past its end"))? = value;
            }
        }
        Ok(values)
    }

    fn spend(&mut self, bytes: u64) -> Result<(), Problem> {
        self.bytes = self.bytes.saturating_add(bytes);
        let cause = || {
            Problem::new(format!(
                "the meshes unpack to more than the limit of {} MB",
                MOST_BYTES / 1_000_000
            ))
        };
        (self.bytes <= MOST_BYTES).then_some(()).ok_or_else(cause)
    }

    fn elements<const N: usize>(
        &mut self,
        view: Index<View>,
        offset: u64,
        count: u64,
        (kind, normalized): (ComponentType, bool),
    ) -> Result<Vec<[f64; N]>, Problem> {
        let size = N * kind.size();
        let stride = get(self.root, view)?.byte_stride.map_or(size, |it| it.0.max(1));
        let data = self.view(view)?.get(offset as usize..).unwrap_or_default();
        let elements = data.windows(size).step_by(stride).take(count as usize);
        let values: Vec<_> = elements
            .map(|it| std::array::from_fn(|at| number(&it[at * kind.size()..], kind, normalized)))
            .collect();
        (values.len() as u64 == count)
            .then_some(values)
            .ok_or_else(|| damaged("an accessor reaches past the end of its buffer view"))
    }

    fn view(&mut self, index: Index<View>) -> Result<&[u8], Problem> {
        let view = get(self.root, index)?;
        let Some(packing) = view
            .extensions
            .as_ref()
            .and_then(|it| MESHOPT.into_iter().find_map(|name| it.others.get(name)))
        else {
            return self.slice(
                view.buffer,
                view.byte_offset.map_or(0, |it| it.0),
                view.byte_length.0,
            );
        };
        if !self.decompressed.contains_key(&index.value()) {
            let packing =
                Meshopt::deserialize(packing).map_err(|error| damaged(&error.to_string()))?;
            self.spend(u64::from(packing.count) * u64::from(packing.byte_stride.max(4)))?;
            let data = decompress(
                &packing,
                self.slice(packing.buffer, packing.byte_offset, packing.byte_length)?,
            );
            self.decompressed.insert(
                index.value(),
                data.ok_or_else(|| damaged("a meshopt buffer view does not unpack"))?,
            );
        }
        Ok(&self.decompressed[&index.value()])
    }

    fn slice(&mut self, index: Index<Buffer>, offset: u64, length: u64) -> Result<&[u8], Problem> {
        if !self.buffers.contains_key(&index.value()) {
            let data = self.fetch(
                get(self.root, index)?
                    .uri
                    .as_deref()
                    .ok_or_else(|| damaged("a buffer has no data"))?,
            )?;
            self.spend(data.len() as u64)?;
            self.buffers.insert(index.value(), data.into());
        }
        let data = self.buffers[&index.value()]
            .get(offset as usize..)
            .and_then(|rest| rest.get(..length as usize));
        data.ok_or_else(|| damaged("a buffer view reaches past the end of its buffer"))
    }

    fn fetch(&mut self, uri: &str) -> Result<Vec<u8>, Problem> {
        if let Some((_, text)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
            return base64::prelude::BASE64_STANDARD
                .decode(text)
                .map_err(|_| damaged("a buffer is not valid base64"));
        } else if uri.contains("://") {
            return Err(Problem::new(format!(
                "the buffer `{uri}` is not a file beside this one; export a single .glb file"
            )));
        }
        let path =
            self.folder.join(&*percent_encoding::percent_decode_str(uri).decode_utf8_lossy());
        let data = read_bytes(&path, crate::map::MOST_MB)
            .map_err(|problem| Problem::new(format!("its buffer cannot be read: {problem}")))?;
        self.digest = fold(self.digest, &data);
        Ok(data)
    }
}

fn decompress(packing: &Meshopt, packed: &[u8]) -> Option<Vec<u8>> {
    let (count, stride) = (packing.count as usize, usize::from(packing.byte_stride));
    if packing.mode != "ATTRIBUTES" {
        let mut indices = vec![0_u32; count];
        match packing.mode.as_str() {
            "TRIANGLES" if count % 3 == 0 => {
                indexcodec::decode_index_buffer(&mut indices, packed).ok()?
            }
            "INDICES" => indexcodec::decode_index_sequence(&mut indices, packed).ok()?,
            _ => return None,
        }
        return Some(
            indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect(),
        );
    }
    let mut data =
        ((4..=256).contains(&stride) && stride % 4 == 0).then(|| vec![0; count * stride])?;
    vertexcodec::decode_vertex_buffer(&mut data, count, stride, packed).ok()?;
    match packing.filter.as_str() {
        "" | "NONE" => Some(data),
        "EXPONENTIAL" => {
            let mut words: Vec<u32> =
                data.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it)).collect();
            vertexfilter::decode_filter_exp(&mut words);
            Some(words.into_iter().flat_map(u32::to_le_bytes).collect())
        }
        "QUATERNION" if stride == 8 => {
            let mut words: Vec<i16> =
                data.as_chunks().0.iter().map(|&it| i16::from_le_bytes(it)).collect();
            vertexfilter::decode_filter_quat(&mut words);
            Some(words.into_iter().flat_map(i16::to_le_bytes).collect())
        }
        // The others are for normals and colours, which are not read.
        _ => None,
    }
}
