//! What every reader shares: getting a file's contents, and saying where in it a fault is.

mod bytes;
mod text;
mod toml;

pub use text::TextFile;
