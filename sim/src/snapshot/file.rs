//! The snapshot file. All numbers are little-endian.
//!
//! | Bytes | Holds |
//! |---|---|
//! | 8 | `THRONGSS` |
//! | 4 | the format's version |
//! | 8 | the length of the body |
//! | 4 | the CRC-32 of the body |
//! | rest | the body, in postcard: the setting as a JSON string, then the named columns |

use super::Snapshot;
use atomic_write_file::AtomicWriteFile;
use std::io::{Read, Write};
use std::path::Path;
use throng_layers::{Archive, Origin, Problem};

const MAGIC: &[u8; 8] = b"THRONGSS";
const VERSION: u32 = 2;
const HEADER: usize = 24;
/// Bytes. The largest crowd takes about half of this.
const LARGEST: u64 = 4 << 30;

fn field<const N: usize>(header: &[u8], at: usize) -> [u8; N] {
    std::array::from_fn(|byte| header[at + byte])
}

/// Checks the header against the size of the whole file, and returns the body's checksum.
fn check_header(header: &[u8], size: u64) -> Result<u32, Problem> {
    if header.is_empty() {
        return Err(Problem::new("the file is empty, so it is not a snapshot"));
    } else if !MAGIC.starts_with(&header[..header.len().min(MAGIC.len())]) {
        return Err(Problem::new("not a Throng snapshot; `throng run --save` writes one"));
    } else if header.len() < HEADER {
        return Err(Problem::new("the snapshot is cut off inside its header"));
    }
    let version = u32::from_le_bytes(field(header, 8));
    let (expected, found) =
        (u64::from_le_bytes(field(header, 12)), size.saturating_sub(HEADER as u64));
    let fault = if version > VERSION {
        format!(
            "the snapshot has format {version}, from a newer Throng; this one reads up to {VERSION}"
        )
    } else if found < expected {
        format!("the snapshot is cut off: {found} of its {expected} bytes are there")
    } else if found > expected || version == 0 {
        "the snapshot was altered: its header does not match it".to_owned()
    } else if found > LARGEST {
        format!("the snapshot has {found} bytes; the limit is {LARGEST}")
    } else {
        return Ok(u32::from_le_bytes(field(header, 20)));
    };
    Err(Problem::new(fault))
}

impl Snapshot {
    /// Whether a file that begins with `start` claims to be a snapshot.
    #[doc(hidden)]
    pub fn recognises(start: &[u8]) -> bool {
        start.starts_with(MAGIC)
    }

    /// The contents of a snapshot file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let setting = serde_json::to_string(&self.setting).expect("a setting is plain data");
        let mut bytes =
            postcard::to_extend(&(setting, &self.state), vec![0; HEADER]).expect("a vector grows");
        let (header, body) = bytes.split_at_mut(HEADER);
        let (length, checksum) =
            ((body.len() as u64).to_le_bytes(), crc32fast::hash(body).to_le_bytes());
        header.copy_from_slice(&[&MAGIC[..], &VERSION.to_le_bytes(), &length, &checksum].concat());
        bytes
    }

    /// Reads what [`Self::to_bytes`] gave. One that is cut off, altered or newer is refused.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Problem> {
        let (header, body) = bytes.split_at(bytes.len().min(HEADER));
        if check_header(header, bytes.len() as u64)? != crc32fast::hash(body) {
            return Err(Problem::new("the snapshot was altered: its checksum does not match"));
        }
        let unreadable = |error: &dyn std::error::Error| {
            Problem::new(format!("the snapshot cannot be read: {error}"))
        };
        let (setting, state): (&str, Archive) =
            postcard::from_bytes(body).map_err(|e| unreadable(&e))?;
        Ok(Self { setting: serde_json::from_str(setting).map_err(|e| unreadable(&e))?, state })
    }

    /// Writes a file atomically: it holds the old snapshot or the new one, never a part. A file
    /// that is something else is left alone.
    pub fn write(&self, path: &Path) -> Result<(), Problem> {
        Self::check_destination(path)?;
        let write = || -> std::io::Result<()> {
            let bytes = self.to_bytes();
            let mut file = AtomicWriteFile::open(path)?;
            file.write_all(&bytes)?;
            file.commit()
        };
        write().map_err(|error| {
            Problem::new(format!("cannot write the snapshot: {error}")).at(&origin(path))
        })
    }

    /// Refuses now what [`Self::write`] would refuse after a long run.
    #[doc(hidden)]
    pub fn check_destination(path: &Path) -> Result<(), Problem> {
        let mut start = Vec::new();
        let read = std::fs::File::open(path).and_then(|file| file.take(8).read_to_end(&mut start));
        let fault = if !folder(path).is_dir() {
            "its folder does not exist".to_owned()
        } else if path.is_dir() || read.is_ok() && !start.is_empty() && !Self::recognises(&start) {
            "it exists and is not a snapshot; choose another name".to_owned()
        } else if let Err(error) = AtomicWriteFile::open(path).and_then(AtomicWriteFile::discard) {
            error.to_string()
        } else {
            return Ok(());
        };
        Err(Problem::new(format!("cannot save there: {fault}")).at(&origin(path)))
    }

    /// Reads a file.
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let read = || {
            let failed = |error| Problem::new(format!("cannot read the snapshot: {error}"));
            let (mut file, mut bytes) = (std::fs::File::open(path).map_err(failed)?, Vec::new());
            (&mut file).take(HEADER as u64).read_to_end(&mut bytes).map_err(failed)?;
            check_header(&bytes, file.metadata().map_err(failed)?.len())?;
            file.read_to_end(&mut bytes).map_err(failed)?;
            Self::from_bytes(&bytes)
        };
        read().map_err(|problem| problem.at(&origin(path)))
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn origin(path: &Path) -> Origin {
    Origin::new(path.display().to_string(), 0)
}
