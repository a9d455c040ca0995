//! What every reader shares: getting a file's contents, and saying where in it a fault is.

mod bytes;
mod folding;
mod letter_case;
mod memory;
mod overrides;
mod text;
mod toml;
mod toml_errors;

pub use memory::MemoryFiles;
pub use text::TextFile;

pub(crate) use bytes::read as read_bytes;
pub(crate) use memory::find as in_memory;
pub(crate) use text::fold;
