//! A text file in memory, which knows its name, its lines and its neighbours.

use super::bytes;
use crate::built_in;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use throng_layers::{Origin, Problem};

/// The largest scenario, behaviour, tree or sweep file, in megabytes. Parsed TOML takes up to a
/// hundred times the memory of its text.
const MOST_MB: u64 = 8;

/// A text file with no byte order mark and with `\n` line ends, however it was saved.
#[derive(Clone, Debug)]
pub struct TextFile {
    name: String,
    text: String,
    home: Home,
    line_starts: OnceLock<Vec<usize>>,
    /// Shared with every file opened through [`TextFile::beside`].
    digest: Arc<AtomicU64>,
}

/// Where the files that this one names are looked for.
#[derive(Clone, Debug)]
enum Home {
    Disk(PathBuf),
    BuiltIn(PathBuf),
    Nowhere,
}

impl TextFile {
    /// Reads up to 8 MB from disk: UTF-8, or UTF-16 with a byte order mark.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Problem> {
        let path = path.as_ref();
        Self::from_disk(path, bytes::read(path, MOST_MB)?)
    }

    /// Decodes bytes that have been read from `path`.
    pub(crate) fn from_disk(path: &Path, bytes: Vec<u8>) -> Result<Self, Problem> {
        if bytes.len() as u64 > MOST_MB << 20 {
            return Err(bytes::too_large(MOST_MB).at(&Origin::new(path.to_string_lossy(), 0)));
        }
        let file = Self::decode(path.to_string_lossy(), bytes)?;
        Ok(Self { home: Home::Disk(path.parent().unwrap_or(path).to_owned()), ..file })
    }

    /// Decodes bytes that are not on disk. Messages call them `name`.
    pub fn decode(name: impl Into<String>, bytes: Vec<u8>) -> Result<Self, Problem> {
        match bytes::decode(&bytes) {
            Ok(text) => Ok(Self::new(name, text)),
            Err((line, cause)) => Err(Problem::new(cause).at(&Origin::new(name, line))),
        }
    }

    /// Text that is not on disk, and so can name no other file. Messages call it `name`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text = text.into();
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        let digest = Arc::new(AtomicU64::new(fold(0, text.as_bytes())));
        Self { name: name.into(), text, home: Home::Nowhere, line_starts: OnceLock::new(), digest }
    }

    /// A file compiled into the binary, such as `behaviours/town.toml`.
    #[doc(hidden)]
    pub fn built_in(path: &str) -> Result<Self, Problem> {
        let files = built_in::FILES.iter();
        let Some((name, text)) = files.clone().find(|file| Path::new(file.0) == Path::new(path))
        else {
            return Err(Problem::unknown("built-in file", path, files.map(|file| file.0)));
        };
        let folder = Path::new(name).parent().unwrap_or(Path::new(""));
        Ok(Self { home: Home::BuiltIn(folder.to_owned()), ..Self::new(*name, *text) })
    }

    /// Opens a file that this one names by a path relative to itself.
    #[doc(hidden)]
    pub fn beside(&self, path: &str) -> Result<Self, Problem> {
        let file = match &self.home {
            Home::BuiltIn(folder) => Self::built_in(&folder.join(path).to_string_lossy())?,
            _ => Self::read(self.path_of(path)?)?,
        };
        self.absorb(file.digest());
        Ok(Self { digest: Arc::clone(&self.digest), ..file })
    }

    /// Where on disk a path written in this file leads. `\` separates folders as `/` does.
    #[doc(hidden)]
    pub fn path_of(&self, path: &str) -> Result<PathBuf, Problem> {
        match &self.home {
            Home::Disk(folder) => Ok(folder.join(path.replace('\\', "/"))),
            _ => Err(Problem::new(format!("`{path}` is named by a file that is not on disk"))),
        }
    }

    /// The path as the user gave it.
    #[doc(hidden)]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The contents. Byte offsets refer to this text.
    #[doc(hidden)]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line that holds a byte offset; no line, for an offset past the end.
    #[doc(hidden)]
    pub fn origin(&self, offset: usize) -> Origin {
        if offset > self.text.len() {
            return self.whole();
        }
        let starts = self
            .line_starts
            .get_or_init(|| self.text.match_indices('\n').map(|(at, _)| at + 1).collect());
        Origin::new(&self.name, starts.partition_point(|&start| start <= offset) as u32 + 1)
    }

    /// The file, and no line of it.
    #[doc(hidden)]
    pub fn whole(&self) -> Origin {
        Origin::new(&self.name, 0)
    }

    /// A problem on the line that holds a byte offset.
    #[doc(hidden)]
    pub fn problem(&self, offset: usize, message: impl Into<String>) -> Problem {
        Problem::new(message).at(&self.origin(offset))
    }

    /// A hash of this text and of every file opened beside it so far.
    pub(crate) fn digest(&self) -> u64 {
        self.digest.load(Ordering::Relaxed)
    }

    /// Adds another input's hash to [`TextFile::digest`].
    pub(crate) fn absorb(&self, digest: u64) {
        self.digest.store(fold(self.digest(), &digest.to_le_bytes()), Ordering::Relaxed);
    }
}

/// FNV-1a, continued from `hash`: the same on every machine, and only for telling inputs apart.
pub(crate) fn fold(hash: u64, bytes: &[u8]) -> u64 {
    bytes.iter().fold(hash ^ 0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}
