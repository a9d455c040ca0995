//! Reading a file from memory or disk within a size limit, and decoding it as text.

use encoding_rs::{Encoding, UTF_8};
use std::io::{ErrorKind, Read};
use std::path::Path;
use throng_layers::{Origin, Problem};

/// The whole of a file that holds at least one byte and at most `most_mb` megabytes.
pub(crate) fn read(path: &Path, most_mb: u64) -> Result<Vec<u8>, Problem> {
    let refuse = |cause: String| Problem::new(cause).at(&Origin::new(path.to_string_lossy(), 0));
    let unreadable = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => refuse("no such file".to_owned()),
        ErrorKind::Unsupported if cfg!(target_family = "wasm") => {
            refuse("no such file among those given".to_owned())
        }
        _ => refuse(format!("cannot read the file: {error}")),
    };
    let too_large = || refuse(too_large(most_mb).message);
    let most = most_mb << 20;
    let checked = |bytes: Vec<u8>| match bytes.len() as u64 {
        0 => Err(refuse("the file is empty".to_owned())),
        length if length > most => Err(too_large()),
        _ => Ok(bytes),
    };

    if let Some(bytes) = super::in_memory(path) {
        return checked(bytes.to_vec());
    }
    let metadata = path.metadata().map_err(unreadable)?;
    if metadata.is_dir() {
        return Err(refuse("this is a folder; name a file in it".to_owned()));
    }
    if metadata.len() > most {
        return Err(too_large());
    }
    // A pipe or a device states no length, so the read is bounded too.
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    let file = std::fs::File::open(path).map_err(unreadable)?;
    file.take(most + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    checked(bytes)
}

pub(super) fn too_large(most_mb: u64) -> Problem {
    Problem::new(format!("the file is larger than the limit of {most_mb} MB"))
}

/// UTF-8, or what a byte order mark says. An error comes with its line, or 0.
pub(super) fn decode(bytes: &[u8]) -> Result<String, (u32, &'static str)> {
    let (text, encoding, damaged) = UTF_8.decode(bytes);
    if text.contains('\0') {
        Err((0, "this is not a text file, or is UTF-16 with no byte order mark; save it as UTF-8"))
    } else if !damaged {
        Ok(text.into_owned())
    } else if encoding == UTF_8 {
        let good = &bytes[..Encoding::utf8_valid_up_to(bytes)];
        let line = good.iter().filter(|&&byte| byte == b'\n').count() as u32 + 1;
        Err((line, "this line is not UTF-8; save the file as UTF-8"))
    } else {
        Err((0, "the file starts as UTF-16 but is cut off or damaged"))
    }
}
